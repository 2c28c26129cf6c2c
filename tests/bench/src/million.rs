//! A hundred rows of a million, with their count, beside Datasette. Whittle also adds up a column, formats each cell
//! and makes each row's edit form.

use std::path::Path;

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::{Value, json};
use whittle_api::{
    Client,
    commands::{Call, Rows},
    wire::Channel,
};
use whittle_e2e::World;

use crate::{
    datasette::Datasette,
    figures::{Row, Unit, in_turns, median, print_aside, timed},
};

const ROWS: usize = 1_000_000;
const WINDOW: usize = 100;
const TURNS: usize = 6;
const BURST: usize = 6;
const SCHEMA: &str = "create table costs (
    id integer primary key, title text not null, owner text not null, day date not null, amount money not null)";
const CODE: &str = r#"import { page, sql, Table } from "whittle";
export const home = page("/", "Home", () => "A million costs");
export const table = page("/table", "Table", () => <Table id="costs" table="costs" editable />);
export const query = page("/query", "Query", () => (
  <Table id="costs" query={sql`select id, title, owner, day, amount from costs where amount > ${0} order by id`} editable />
));"#;
/// Each column, and whether it descends. There are more than Whittle keeps, so in a round of them each is made anew.
const ORDERS: [(&str, bool); 6] =
    [("title", false), ("amount", true), ("day", false), ("title", true), ("amount", false), ("day", true)];

struct Cost {
    id: usize,
    title: String,
    day: String,
    amount: i64,
}

/// The rows that either side must give.
struct Truth {
    costs: Vec<Cost>,
    words: Vec<String>,
    /// Places among the costs, in each of [`ORDERS`].
    orders: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Question {
    /// Among [`ORDERS`].
    order: Option<usize>,
    /// Among the words.
    word: Option<usize>,
    offset: usize,
}

/// From how many have been asked before. No two are alike.
type Questions = fn(usize) -> Question;

const FIRST: Questions = |turn| Question { offset: turn, ..Question::default() };
const SORTED: Questions = |turn| Question { order: Some(turn % ORDERS.len()), word: None, offset: turn };
const FILTERED: Questions = |turn| Question { word: Some(turn), ..Question::default() };
const SCROLLED: Questions = |turn| Question { order: Some(0), word: None, offset: 100_000 + turn * 611_953 % 800_000 };

pub fn beside_datasette() {
    let (world, mut truth) = (World::headless(), Truth::new());
    world.write("costs/app.toml", "name = \"Costs\"\ncurrency = \"EUR\"");
    world.write("costs/migrations/001_costs.sql", SCHEMA);
    world.write("costs/app.tsx", CODE);
    let host = world.serve();
    world.json(&["install", "costs"]);
    drop(host);
    let (own, file) = (world.root().app(&"costs".parse().unwrap()).join("data.db"), world.home().join("million.db"));
    Connection::open(&file).unwrap().execute_batch(SCHEMA).unwrap();
    truth.fill(&own);
    truth.fill(&file);

    for page in ["table", "query"] {
        let (_host, peer) = (world.serve(), Datasette::start(&world, &file));
        let client = &mut world.client(Channel::User);
        for (work, questions) in [("first", FIRST), ("sorted", SORTED), ("filter", FILTERED)] {
            let (whittle, datasette) =
                (truth.in_whittle(client, page, questions(0)), truth.in_datasette(&peer, questions(0)));
            print_aside(
                &format!("100 of 1M, {page}: {work}, cold"),
                Unit::Milliseconds,
                whittle,
                ("Datasette", datasette),
            );
        }
        for (work, questions) in [("first", FIRST), ("sorted", SORTED), ("filter", FILTERED), ("mid-scroll", SCROLLED)]
        {
            let (mut ours, mut theirs) = ((1..).map(questions), (1..).map(questions));
            let [whittle, datasette] = in_turns(
                TURNS,
                BURST,
                [&mut || truth.in_whittle(client, page, ours.next().unwrap()), &mut || {
                    truth.in_datasette(&peer, theirs.next().unwrap())
                }],
            );
            let (work, peers) = (&format!("100 of 1M, {page}: {work}"), &[("Datasette", datasette)]);
            Row { work, unit: Unit::Milliseconds, whittle, peers, target: datasette / 2.0 }.print();
        }
        let mut times = Vec::new();
        for turn in 0..TURNS {
            let (id, title) = truth.retitle(turn);
            Connection::open(&file)
                .unwrap()
                .execute("update costs set title = ? where id = ?", (&title, id as i64))
                .unwrap();
            let input = json!({ "id": id, "title": title });
            client
                .call(Call { app: "costs".parse().unwrap(), stage: None, operation: "costs.update".into(), input })
                .unwrap();
            let question = Question { order: Some(0), word: None, offset: 0 };
            times.push([truth.in_whittle(client, page, question), truth.in_datasette(&peer, question)]);
        }
        let [whittle, datasette] = [0, 1].map(|side| median(times.iter().map(|times| times[side])));
        print_aside(
            &format!("100 of 1M, {page}: after an edit"),
            Unit::Milliseconds,
            whittle,
            ("Datasette", datasette),
        );
    }
}

impl Truth {
    /// Titles are in small letters, which both sides put in the same order.
    fn new() -> Self {
        let mut rng = Rng::with_seed(1);
        let words: Vec<String> = (0..2_000).map(|_| (0..6).map(|_| rng.lowercase()).collect()).collect();
        let cost = |id| Cost {
            id,
            title: [(); 4].map(|()| words[rng.usize(..words.len())].as_str()).join(" "),
            day: format!("{}-{:02}-{:02}", rng.u32(2018..2028), rng.u32(1..=12), rng.u32(1..=28)),
            amount: rng.i64(1..200_000),
        };
        let costs: Vec<_> = (1..=ROWS).map(cost).collect();
        let orders = ORDERS.iter().map(|&order| sorted(&costs, order, (0..ROWS).collect())).collect();
        Self { costs, words, orders }
    }

    fn fill(&self, file: &Path) {
        let mut db = Connection::open(file).unwrap();
        let transaction = db.transaction().unwrap();
        for Cost { id, title, day, amount } in &self.costs {
            let mut insert = transaction.prepare_cached("insert into costs values (?, ?, ?, ?, ?)").unwrap();
            insert.execute((*id as i64, title, format!("Person {}", id % 7), day, amount)).unwrap();
        }
        transaction.commit().unwrap();
    }

    /// Moves a row from the middle to among the first by title.
    fn retitle(&mut self, turn: usize) -> (usize, String) {
        let at = self.orders[0][ROWS / 2 + turn];
        self.costs[at].title.insert_str(0, "a ");
        for order in [0, 3] {
            self.orders[order] = sorted(&self.costs, ORDERS[order], std::mem::take(&mut self.orders[order]));
        }
        (self.costs[at].id, self.costs[at].title.clone())
    }

    fn matching(&self, question: Question) -> Vec<&Cost> {
        let all = (0..ROWS).map(|at| &self.costs[question.order.map_or(at, |order| self.orders[order][at])]);
        all.filter(|cost| question.word.is_none_or(|word| cost.title.contains(&self.words[word]))).collect()
    }

    fn in_whittle(&self, client: &mut Client, page: &str, question: Question) -> f64 {
        let window = json!({
            "search": question.word.map_or("", |word| &self.words[word]),
            "sort": question.order.map(|order| json!({ "column": ORDERS[order].0, "descending": ORDERS[order].1 })),
            "totals": { "amount": "sum" },
            "offset": question.offset,
            "limit": WINDOW,
        });
        let (app, window) = ("costs".parse().unwrap(), serde_json::from_value(window).unwrap());
        let call = Rows { app, stage: None, path: format!("/{page}"), table: "costs".into(), window };
        let (found, time) = timed(|| client.call(call).unwrap());
        let matching = self.matching(question);
        assert_eq!(found.totals["amount"].value, matching.iter().map(|cost| cost.amount).sum::<i64>());
        assert!(found.rows.iter().all(|row| row.edit.is_some()));
        let rows = found.rows.iter().map(|row| json!([row.values["id"], row.values["title"]]));
        verify(&matching, question, rows.collect(), found.total.into());
        time
    }

    /// With no facets, which would be more work than Whittle's. It takes no offset, but the row to go on from.
    fn in_datasette(&self, peer: &Datasette, question: Question) -> f64 {
        let matching = self.matching(question);
        let mut address = format!("/million/costs.json?_size={WINDOW}&_nofacet=1&_nosuggest=1");
        let order = question.order.map(|order| ORDERS[order]);
        address.extend(
            order.map(|(column, descending)| format!("&_sort{}={column}", if descending { "_desc" } else { "" })),
        );
        address.extend(question.word.map(|word| format!("&title__contains={}", self.words[word])));
        if let Some(last) = matching[..question.offset].last() {
            let value = order.map(|(column, _)| match column {
                "title" => format!("{},", last.title.replace(' ', "%2B")),
                "day" => format!("{},", last.day),
                _ => format!("{},", last.amount),
            });
            address += &format!("&_next={}{}", value.unwrap_or_default(), last.id);
        }
        let (found, time) = peer.get(&address);
        let rows = found["rows"].as_array().unwrap().iter().map(|row| json!([row[0], row[1]]));
        verify(&matching, question, rows.collect(), found["filtered_table_rows_count"].as_u64().unwrap());
        time
    }
}

fn sorted(costs: &[Cost], (column, descending): (&str, bool), mut places: Vec<usize>) -> Vec<usize> {
    places.sort_by(|&a, &b| {
        let order = match column {
            "title" => costs[a].title.cmp(&costs[b].title),
            "day" => costs[a].day.cmp(&costs[b].day),
            _ => costs[a].amount.cmp(&costs[b].amount),
        };
        if descending { order.reverse() } else { order }.then(a.cmp(&b))
    });
    places
}

fn verify(matching: &[&Cost], question: Question, rows: Vec<Value>, count: u64) {
    let expected: Vec<_> =
        matching[question.offset..][..WINDOW].iter().map(|cost| json!([cost.id, cost.title])).collect();
    assert_eq!((rows, count), (expected, matching.len() as u64));
}
