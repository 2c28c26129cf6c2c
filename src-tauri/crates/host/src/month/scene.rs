//! Four bots, what they watch, and the person whom they serve.

use std::{collections::BTreeSet, sync::Arc};

use jiff::{SignedDuration, Timestamp, civil::Date};
use parking_lot::Mutex;
use serde_json::json;
use whittle_api::{
    TaskState,
    commands::{Call, GetCheckInSettings, GetItem, GetTask, HideItem, TaskDone, TaskStart},
};
use whittle_e2e::{Mailbox, World, wait_until};
use whittle_items::ItemId;
use whittle_scripted_model::{ScriptedModel, Turn};

use super::{
    clocked::{Clocked, local},
    model::CheckIn,
    record::{NUMBER, Record, Visit},
};

pub const STEP: SignedDuration = SignedDuration::from_mins(20);

/// Each one's name, the word that marks its mail, its minutes and its sources. Inbox and Money race for the same mail,
/// and nothing ever changes for the other two.
pub const BOTS: [(&str, &str, &str, &[&str]); 4] = [
    ("Inbox", "reply", "60", &["Mail"]),
    ("Money", "pay", "80", &["Mail", "bills"]),
    ("House", "repair", "60", &["repairs"]),
    ("Club", "meeting", "240", &["Newsletters"]),
];

const BILLS: &str = "create table bills (
  id integer primary key, name text not null, due date not null, paid boolean not null default false
);";
const PAGE: &str = r#"import { page, Table } from "whittle";
export const home = page("/", "Bills", () => <Table id="bills" table="bills" />);"#;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Weather {
    #[default]
    Fine,
    /// The model fails once it has listed the mail, so that a check-in has read and not raised.
    Failing,
    /// At the same point it stops answering.
    Hanging,
}

/// What the model's server and the story share.
#[derive(Default)]
struct Desk {
    weather: Weather,
    is_hung: bool,
    /// The bots that have come to the model since the last step.
    came: Vec<&'static str>,
}

pub struct Scene {
    pub host: Option<Clocked>,
    pub now: Timestamp,
    pub record: Record,
    pub mail: Mailbox,
    is_mail_down: bool,
    /// The matters that are bills: each one's row, and the day from which it is due soon.
    bills: Vec<(usize, u64, Date)>,
    /// The bots that have a reason to go to the model again.
    stirred: BTreeSet<&'static str>,
    desk: Arc<Mutex<Desk>>,
    _model: ScriptedModel,
    world: World,
}

impl Scene {
    pub fn new(now: Timestamp) -> Self {
        let (world, model, desk) = (World::headless(), ScriptedModel::start([]), Arc::<Mutex<Desk>>::default());
        world.configure(&model.config());
        let shared = desk.clone();
        model.answer_with(move |request| match CheckIn::of(request) {
            Some(check_in) => shared.lock().answer(&check_in),
            None => Turn::text("I have looked into it."),
        });
        let host = Some(Clocked::start(&world, now));
        let mail = Mailbox::add(&world, "Mail");
        Mailbox::add(&world, "Newsletters").deliver_at(now, "club@example.com", "Our autumn", "It rained.");
        for app in ["bills", "repairs"] {
            world.write(format!("{app}/app.toml"), &format!("name = \"{app}\""));
            world.write(format!("{app}/migrations/001_bills.sql"), BILLS);
            world.write(format!("{app}/app.tsx"), PAGE);
            world.json(&["install", app]);
        }
        for (name, word, minutes, sources) in BOTS {
            let focus = format!("Mail marked {word}. Bills that fall due.");
            let mut add = vec!["bot", "add", name, "--focus", &focus, "--every", minutes, "--on"];
            add.extend(sources.iter().flat_map(|source| ["--watch", source]));
            world.json(&add);
        }
        let (record, bills, stirred) = Default::default();
        Self { host, now, record, mail, is_mail_down: false, bills, stirred, desk, _model: model, world }
    }

    pub fn host(&mut self) -> &mut Clocked {
        self.host.get_or_insert_with(|| Clocked::start(&self.world, self.now))
    }

    /// With no words, it is mail that needs nobody.
    pub fn mail_arrives(&mut self, words: &str, ago: SignedDuration) {
        let subject = if words.is_empty() { "Offers".into() } else { format!("{words} {NUMBER}{}", self.new_matter()) };
        self.mail.deliver_at(self.now.checked_sub(ago).unwrap(), "ada@example.com", &subject, "By Friday, please.");
        self.stir("Mail");
    }

    pub fn bill_arrives(&mut self, days: i64) {
        let (matter, day) = (self.new_matter(), |days| SignedDuration::from_hours(24 * days));
        let [soon, due] = [days - 3, days].map(|days| local(self.now).date().checked_add(day(days)).unwrap());
        let row = self.on_bills("bills.create", json!({ "name": format!("Bill {NUMBER}{matter}"), "due": due }));
        self.bills.push((matter, row["id"].as_u64().unwrap(), soon));
    }

    pub fn set_mail_down(&mut self, is_down: bool) {
        if is_down {
            self.mail.go_down()
        } else {
            self.mail.come_back()
        }
        self.is_mail_down = is_down;
        if !is_down {
            self.stir("Mail");
        }
    }

    pub fn set_weather(&mut self, weather: Weather) {
        self.desk.lock().weather = weather;
    }

    /// The host does what is due, and what came of it goes into the record.
    pub fn step(&mut self) {
        let now = self.now;
        let pings = self.host().reach(now);
        self.record.pings.extend(pings.into_iter().map(|items| (now, items)));
        self.take_stock();
    }

    /// The host is killed in the middle of a check-in, which must be due now.
    pub fn crash(&mut self) {
        self.set_weather(Weather::Hanging);
        let (now, desk) = (self.now, self.desk.clone());
        self.host().crash_at(now, || wait_until("a check-in to hang", || desk.lock().is_hung));
        self.host = None;
        self.take_stock();
        self.set_weather(Weather::Fine);
    }

    pub fn hide(&mut self, item: ItemId) {
        self.host().call(HideItem { item }).unwrap();
    }

    pub fn start(&mut self, item: ItemId) {
        let host = self.host();
        host.call(TaskStart { item, cloud_confirmed: None }).unwrap();
        let mut state = || host.call(GetTask { item }).unwrap().state;
        wait_until("the task's answer", || matches!(state(), TaskState::ReadyForReview { .. }));
    }

    pub fn finish(&mut self, item: ItemId) {
        self.start(item);
        self.host().call(TaskDone { item }).unwrap();
        let matter = self.record.items.iter().find(|(id, _)| *id == item).unwrap().1;
        if let Some(&(_, row, _)) = self.bills.iter().find(|(bill, ..)| *bill == matter) {
            self.on_bills("bills.update", json!({ "id": row, "paid": true }));
        }
    }

    fn take_stock(&mut self) {
        let (came, weather) = {
            let mut desk = self.desk.lock();
            (std::mem::take(&mut desk.came), desk.weather)
        };
        let mut raised = Vec::new();
        while let item = ItemId(self.record.items.len() as u32 + 1)
            && let Ok(item) = self.host().call(GetItem { item })
        {
            let number = item.title.split_once(NUMBER).unwrap().1.split([',', '!']).next().unwrap();
            self.record.items.push((item.id, number.parse().unwrap()));
            raised.push(item.raiser_name);
        }
        for bot in came {
            let visit = Visit { at: self.now, has_cause: self.stirred.remove(bot) };
            self.record.visits.entry(bot).or_default().push(visit);
            if weather != Weather::Fine || raised.iter().filter(|name| *name == bot).count() == 5 {
                self.stirred.insert(bot);
            }
        }
        let cap = self.host().call(GetCheckInSettings {}).unwrap();
        if weather == Weather::Fine && cap.used_today < cap.daily_cap {
            for matter in 0..self.record.matters.len() {
                let bill = self.bills.iter().find(|(bill, ..)| *bill == matter);
                let can_be_found = bill.map_or(!self.is_mail_down, |(.., soon)| local(self.now).date() >= *soon);
                if can_be_found && !self.record.is_raised(matter) {
                    self.record.matters[matter] += STEP;
                }
            }
        }
    }

    fn on_bills(&mut self, operation: &str, input: serde_json::Value) -> serde_json::Value {
        self.stir("bills");
        let call = Call { app: "bills".parse().unwrap(), stage: None, operation: operation.into(), input };
        serde_json::to_value(self.host().call(call).unwrap()).unwrap()
    }

    fn new_matter(&mut self) -> usize {
        self.record.matters.push(SignedDuration::ZERO);
        self.record.matters.len() - 1
    }

    fn stir(&mut self, source: &str) {
        self.stirred.extend(BOTS.iter().filter(|(.., sources)| sources.contains(&source)).map(|(name, ..)| name));
    }
}

impl Desk {
    fn answer(&mut self, check_in: &CheckIn<'_>) -> Turn {
        if check_in.is_new() {
            self.came.extend(BOTS.iter().find(|(_, word, ..)| *word == check_in.word()).map(|(name, ..)| name));
            return check_in.answer();
        }
        self.is_hung = self.weather == Weather::Hanging;
        match self.weather {
            Weather::Fine => check_in.answer(),
            Weather::Failing => Turn::error(400, "The model has had enough."),
            Weather::Hanging => Turn::hang(),
        }
    }
}
