//! The rules of items, on a real `whittle.db`.

use std::{sync::Barrier, thread};

use jiff::SignedDuration;
use whittle_items::*;
use whittle_store::{Classification, Classification::*, Clock, Code, Root, Store};

const MAIL: BotId = BotId(1);
const BILLS: BotId = BotId(2);

struct Desk {
    items: Items,
    _folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let clock = Clock::stopped("2027-03-01T09:00[UTC]".parse().unwrap());
        let items = Items(Store::open(Root::locate(Some(folder.path().into())).unwrap(), clock).unwrap());
        let desk = Self { items, _folder: folder };
        desk.sql(
            "insert into bots (name) values ('Mail'), ('Bills');
             insert into apps (id, classification, created_at) values ('bills', 'internal', 0);
             insert into connections (name, setup, classification) values ('Inbox', '{}', 'internal')",
        );
        desk
    }

    fn sql(&self, statements: &str) {
        self.items.0.db.lock().execute_batch(statements).unwrap();
    }

    fn pass(&self, days: i64) {
        self.items.0.clock.advance(SignedDuration::from_hours(24 * days));
        self.items.prune().unwrap();
    }

    /// Nothing, if it is a repeat.
    fn raise(&self, bot: BotId, title: &str, link: Option<&str>) -> Option<ItemId> {
        self.raise_new(bot, found(title, link))
    }

    fn raise_new(&self, bot: BotId, new: NewItem) -> Option<ItemId> {
        match self.items.raise(bot, new).unwrap() {
            Raised::New(item) => Some(item.id),
            Raised::Repeat(_) => None,
        }
    }

    fn start(&self, ItemId(id): ItemId) {
        let now = self.items.0.clock.now_ms();
        self.sql(&format!(
            "insert into conversations (id, updated_at, working, classification, words, record)
             values ({id}, 0, false, 'internal', '', '{{}}');
             update items set conversation = {id}, started_at = {now} where id = {id}"
        ));
    }

    fn state(&self, id: ItemId) -> State {
        self.items.get(id).unwrap().state
    }

    fn told(&self, bot: BotId, may_see: Classification) -> (Vec<String>, u32) {
        let Known { items, left_out } = self.items.known_to(bot, may_see).unwrap();
        (items.into_iter().map(|item| item.title).collect(), left_out)
    }
}

fn found(title: &str, link: Option<&str>) -> NewItem {
    NewItem {
        title: title.into(),
        why: "It is due on Friday.".into(),
        source: Source { name: "Inbox".into(), link: link.map(|link| Link::parse(link).unwrap()) },
        read: vec![Origin::Connection(1)],
        classification: Internal,
        untrusted: true,
        run: None,
    }
}

#[test]
fn a_title_in_another_spelling_is_a_repeat_and_another_title_is_not() {
    let desk = Desk::new();
    for (first, second, repeats) in [
        ("Pay Zoë’s invoice #12", "  RE: Fwd: pay zoes INVOICE 12! 💸", true),
        ("Renew the pass\u{200b}port", "Renew the passport.", true),
        ("請求書を支払う。", "請求書を支払う", true),
        ("Pay invoice 13", "Pay invoice 14", false),
        ("Refund $1.50", "Refund $150", false),
        ("かき", "かぎ", false),
        ("🔥", "💧", false),
    ] {
        assert!(desk.raise(MAIL, first, None).is_some(), "{first}");
        assert_eq!(desk.raise(BILLS, second, None).is_none(), repeats, "{second}");
    }
}

#[test]
fn a_link_is_a_repeat_only_if_it_names_one_thing() {
    let desk = Desk::new();
    let pairs = [
        ("https://a.example/m/41", "http://www.A.example/m/41/?utm_source=x#top", true),
        ("https://b.example/read?id=abc&box=in", "https://b.example/read?box=in&id=abc", true),
        (
            "https://c.example/mail/u/0/#inbox/FMfcgzQbfLdRkwXn",
            "https://c.example/mail/u/0/#inbox/FMfcgzQbfLdRkwXn",
            true,
        ),
        ("whittle://apps/bills/bills/3", "whittle://apps/bills/bills/3/", true),
        ("whittle://apps/bills?id=3", "whittle://apps/bills/?id=3", true),
        ("https://d.example/m/41", "https://d.example/m/42", false),
        ("https://e.example/#/m/1", "https://e.example/#/m/2", false),
        ("https://f.example/m/aB1", "https://f.example/m/Ab1", false),
        ("https://g.example/mail/u/0/#inbox", "https://g.example/mail/u/0/#inbox", false),
        ("https://h.example/inbox?page=2", "https://h.example/inbox?page=2", false),
        ("https://i.example/invoices/2027", "https://i.example/invoices/2027", false),
        ("https://j.example/invoices/2027/01/15", "https://j.example/invoices/2027/01/15", false),
        ("https://k.example/invoices?month=2027-01", "https://k.example/invoices?month=2027-01", false),
        ("https://l.example/invoices?paid=no&unread=1", "https://l.example/invoices?paid=no&unread=1", false),
        ("https://m.example/invoices/2027/118", "https://m.example/invoices/2027/118", true),
        ("https://n.example/invoices/2027-118", "https://n.example/invoices/2027-118", true),
        ("https://o.example/invoices?id=2027", "https://o.example/invoices?id=2027", true),
        ("whittle://apps/bills2/", "whittle://apps/bills2/", false),
        ("whittle://apps/bills/overdue", "whittle://apps/bills/overdue", false),
    ];
    for (number, (first, second, repeats)) in pairs.into_iter().enumerate() {
        assert!(desk.raise(MAIL, &format!("First {number}"), Some(first)).is_some(), "{first}");
        assert_eq!(desk.raise(BILLS, &format!("Second {number}"), Some(second)).is_none(), repeats, "{second}");
    }
}

#[test]
fn open_leads_only_to_the_web_or_an_app_and_names_the_real_site() {
    let long = format!("https://a.example/{}", "a".repeat(2000));
    for bad in [
        "javascript:alert(1)",
        "file:///a",
        "mailto:a@b.example",
        "https://bank.example@b.example",
        "/m/1",
        "whittle://apps/../x",
        "",
        &long,
    ] {
        assert_eq!(Link::parse(bad).unwrap_err().code, Code::Invalid, "{bad}");
    }
    let desk = Desk::new();
    let mut new = found("Look\nat \u{202e}this", None);
    new.source.link = Some(Link::Web { url: "https://www.b\u{430}nk.example/x".into(), site: "bank.example".into() });
    let item = desk.items.get(desk.raise_new(MAIL, new).unwrap()).unwrap();
    assert_eq!(item.title, "Look at this");
    assert!(matches!(item.source.link, Some(Link::Web { site, .. }) if site.starts_with("xn--")));
    assert_eq!(desk.items.raise(MAIL, found(" \u{200b}", None)).unwrap_err().code, Code::Invalid);
}

#[test]
fn of_bots_that_race_one_raises_it() {
    let (desk, start) = (Desk::new(), Barrier::new(8));
    thread::scope(|scope| {
        for bot in [MAIL, BILLS].repeat(4) {
            let (desk, start) = (&desk, &start);
            scope.spawn(move || {
                start.wait();
                for number in 0..20 {
                    desk.raise(bot, &format!("Pay invoice {number}"), None);
                }
            });
        }
    });
    assert_eq!(desk.items.open().unwrap().len(), 20);
}

#[test]
fn retention_keeps_whatever_stops_a_repeat_and_a_hidden_item_stops_one_for_thirty_days() {
    let desk = Desk::new();
    let [open, task, hidden, cleared] =
        ["Open", "Task", "Hidden", "Cleared"].map(|title| desk.raise(MAIL, title, None).unwrap());
    desk.start(task);
    desk.items.clear(MAIL, cleared).unwrap();
    desk.pass(100);
    assert_eq!(desk.items.get(cleared).unwrap_err().code, Code::NotFound);
    assert_eq!(desk.items.hide(task).unwrap_err().code, Code::Conflict);

    desk.items.hide(hidden).unwrap();
    assert_eq!(desk.items.unhide(hidden).unwrap().state, State::Open);
    desk.items.hide(hidden).unwrap();
    desk.pass(29);
    for title in ["Open", "Task", "Hidden"] {
        assert_eq!(desk.raise(BILLS, title, None), None, "{title}");
    }
    let month_ago = desk.items.0.clock.now_ms() - HIDDEN_FOR;
    assert_eq!(desk.items.counts(MAIL, month_ago).unwrap(), Counts { raised: 0, started: 0, hidden: 1 });
    assert_eq!(desk.items.counts(MAIL, 0).unwrap(), Counts { raised: 3, started: 1, hidden: 1 });
    assert_eq!(desk.items.hidden(Some(MAIL)).unwrap().len(), 1);

    desk.pass(1);
    assert!(desk.items.hidden(None).unwrap().is_empty());
    assert!(desk.raise(BILLS, "Hidden", None).is_some());
    assert_eq!(desk.items.unhide(hidden).unwrap_err().code, Code::Conflict);
    desk.pass(2);
    assert_eq!(desk.items.get(hidden).unwrap_err().code, Code::NotFound);

    desk.sql("delete from conversations");
    assert_eq!([open, task].map(|id| desk.state(id)), [State::Open; 2]);
}

#[test]
fn a_message_that_was_dealt_with_is_not_raised_again_but_a_chore_is() {
    let desk = Desk::new();
    let (message, fern) = (Some("https://mail.example/m/7"), Some("whittle://apps/plants/plants/1"));
    desk.start(desk.raise(MAIL, "Reply to Ann", message).unwrap());
    desk.start(desk.raise(MAIL, "Water the fern", fern).unwrap());
    desk.sql("update items set done_at = started_at");
    desk.pass(6);
    assert_eq!(desk.raise(BILLS, "Ann waits for an answer", message), None);
    assert!(desk.raise(MAIL, "Water the fern", fern).is_some());
    desk.pass(1);
    assert!(desk.raise(BILLS, "Ann waits for an answer", message).is_some());
}

#[test]
fn a_bot_knows_and_clears_only_its_own_and_is_told_none_that_has_become_too_private() {
    let desk = Desk::new();
    let reply = desk.raise(MAIL, "Reply to Ann", None).unwrap();
    let from_app = NewItem { read: vec![Origin::App("bills".parse().unwrap())], ..found("Pay the rent", None) };
    let rent = desk.raise_new(MAIL, from_app).unwrap();
    desk.raise(BILLS, "Pay the gas", None).unwrap();
    desk.items.hide(reply).unwrap();
    assert_eq!(desk.items.clear(BILLS, rent).unwrap_err().code, Code::NotFound);
    desk.start(rent);
    assert_eq!(desk.items.clear(MAIL, rent).unwrap_err().code, Code::NotFound);
    assert_eq!(desk.told(MAIL, Internal), (vec!["Pay the rent".into(), "Reply to Ann".into()], 0));

    desk.sql("update apps set classification = 'private_sensitive'; update apps set classification = 'low_sensitive'");
    assert_eq!(desk.told(MAIL, Internal), (vec!["Reply to Ann".into()], 1));
    let of_task = desk.items.0.db.lock().query_row("select classification from conversations", [], |row| row.get(0));
    assert_eq!(of_task, Ok(PrivateSensitive));

    desk.sql("update connections set classification = 'private_sensitive'");
    desk.raise(MAIL, "Read before it was private", None).unwrap();
    desk.sql("delete from connections");
    assert_eq!(desk.told(MAIL, Internal), (vec![], 3));
    assert_eq!(desk.told(MAIL, PrivateSensitive).0.len(), 3);
}

#[test]
fn open_items_leave_with_their_bot_or_app_while_tasks_and_hidden_ones_stay() {
    let desk = Desk::new();
    let [open, task, hidden] = ["Open", "Task", "Hidden"].map(|title| desk.raise(MAIL, title, None).unwrap());
    let [row, started_row] = [1, 2].map(|row| {
        desk.raise(BILLS, &format!("Bill {row}"), Some(&format!("whittle://apps/bills/bills/{row}"))).unwrap()
    });
    desk.start(task);
    desk.start(started_row);
    desk.items.hide(hidden).unwrap();
    desk.sql("update bots set name = 'Post' where id = 1; delete from bots where id = 1; delete from apps");

    let states = [open, task, hidden, row, started_row].map(|id| desk.state(id));
    assert_eq!(states, [State::Cleared, State::Started, State::Hidden, State::Cleared, State::Started]);
    assert_eq!(desk.items.get(task).unwrap().raiser_name, "Post");
    assert_eq!(desk.items.get(started_row).unwrap().source.link, None);
    assert_eq!(desk.raise(BILLS, "Hidden", None), None);
    assert!(desk.raise(BILLS, "Open", None).is_some());
    assert_eq!(desk.items.raise(MAIL, found("Late", None)).unwrap_err().code, Code::NotFound);
}

#[test]
fn a_done_task_is_listed_for_seven_days_and_can_be_reopened_after_that() {
    let desk = Desk::new();
    let id = desk.raise(MAIL, "Reply to Ana", None).unwrap();
    desk.start(id);
    desk.items.set_done(id, true).unwrap();
    let listed = || (desk.items.unfinished_tasks().unwrap().len(), desk.items.done_tasks().unwrap().len());
    desk.pass(6);
    desk.items.set_done(id, true).unwrap();
    assert_eq!(listed(), (0, 1));
    desk.pass(1);
    assert_eq!(listed(), (0, 0));
    desk.items.set_done(id, false).unwrap();
    assert_eq!(listed(), (1, 0));
}

#[test]
fn a_reminder_waits_while_a_bot_has_raised_its_row_in_other_words() {
    let desk = Desk::new();
    let said = desk.raise(BILLS, "Pay for the gas", Some("whittle://apps/bills/bills/3")).unwrap();
    let remind = || {
        let row = |id| reminders::Row {
            key: format!("{id}"),
            title: format!("Bill {id} is due"),
            link: Some(format!("/bills/{id}")),
            ..Default::default()
        };
        let reminders = vec![reminders::Reminder {
            name: "due".into(),
            description: "Bills due".into(),
            rows: Ok(vec![row(3), row(4)]),
        }];
        let (app, app_name) = ("bills".parse().unwrap(), "Bills".into());
        desk.items.remind(&reminders::Reminding { app, app_name, untrusted: false, reminders }).unwrap();
        let mut titles: Vec<_> = desk.items.open().unwrap().into_iter().map(|item| item.title).collect();
        titles.sort();
        titles
    };
    assert_eq!(remind(), ["Bill 4 is due", "Pay for the gas"]);
    desk.items.clear(BILLS, said).unwrap();
    assert_eq!(remind(), ["Bill 3 is due", "Bill 4 is due"]);
}
