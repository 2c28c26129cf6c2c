//! A scheduler on a stopped clock, with a job that records what it is asked to do.

use std::sync::{Arc, mpsc};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use whittle_gate::{Gate, Place};
use whittle_schedule::{Cause, Job, Outcome, Schedule, ScheduleId, Scheduler, State, Terms, Turn};
use whittle_store::{Clock, Error, Result, Root, Store};

pub const LONDON: &str = "GMT0BST,M3.5.0/1,M10.5.0";
pub const NEW_YORK: &str = "EST5EDT,M3.2.0,M11.1.0";

pub struct Script {
    /// Each run's subject, time and cause.
    pub ran: Vec<(String, Timestamp, Cause)>,
    pub notices: Vec<State>,
    pub terms: Result<Option<Terms>>,
    pub failure: Option<Error>,
    /// The next run waits for this.
    pub hold: Option<mpsc::Receiver<()>>,
}

struct Scripted(Arc<Mutex<Script>>, Clock);

impl Job for Scripted {
    fn terms(&self, _: &str) -> Result<Option<Terms>> {
        self.0.lock().terms.clone()
    }

    fn check(&self, _: &str, _: &Value) -> Result<()> {
        Ok(())
    }

    fn run(&self, turn: &Turn<'_>) -> Result<()> {
        let hold = {
            let mut script = self.0.lock();
            script.ran.push((turn.schedule.subject.clone(), self.1.now(), turn.cause));
            script.hold.take()
        };
        hold.map(|hold| hold.recv());
        self.0.lock().failure.clone().map_or(Ok(()), Err)
    }

    fn halted(&self, schedule: &Schedule) {
        self.0.lock().notices.push(schedule.state);
    }
}

pub struct Rig {
    pub scheduler: Arc<Scheduler>,
    pub gate: Arc<Gate>,
    pub clock: Clock,
    pub script: Arc<Mutex<Script>>,
    store: Arc<Store>,
    _folder: TempDir,
}

impl Rig {
    /// In London.
    pub fn at(utc: &str) -> Self {
        let clock = Clock::stopped(time(utc).to_zoned_datetime(TimeZone::posix(LONDON).unwrap()));
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), clock.clone()).unwrap();
        let terms = Ok(Some(Terms::default()));
        let script = Arc::new(Mutex::new(Script { ran: vec![], notices: vec![], terms, failure: None, hold: None }));
        let gate = Gate::open(store.clone()).unwrap();
        let scheduler = Scheduler::open(store.clone(), gate.clone(), Scripted(script.clone(), clock.clone())).unwrap();
        Self { scheduler, gate, clock, script, store, _folder: folder }
    }

    /// With no warning to the old scheduler, so only the database carries over.
    pub fn restart(&mut self) {
        self.gate = Gate::open(self.store.clone()).unwrap();
        let job = Scripted(self.script.clone(), self.clock.clone());
        self.scheduler = Scheduler::open(self.store.clone(), self.gate.clone(), job).unwrap();
    }

    /// The cadence is also the subject.
    pub fn set(&self, cadence: &str) -> ScheduleId {
        self.scheduler.set(Place::Window, cadence, &json!({}), &cadence.parse().unwrap()).unwrap().id
    }

    pub fn look(&self) {
        self.scheduler.fire_due().unwrap().into_iter().for_each(|run| run.join().unwrap());
    }

    pub fn jump(&self, to: Timestamp) {
        self.clock.set(to.to_zoned_datetime(self.clock.local().time_zone().clone()));
    }

    /// As after a sleep.
    pub fn wake_at(&self, utc: &str) {
        self.jump(time(utc));
        self.look();
    }

    pub fn travel(&self, zone: &str) {
        self.clock.set(self.clock.now().to_zoned_datetime(TimeZone::posix(zone).unwrap()));
        self.look();
    }

    /// Looks at each moment that the scheduler says is next, and at the end.
    pub fn stay_awake_until(&self, end: Timestamp) {
        while self.clock.now() < end {
            let (now, all) = (self.clock.local(), self.scheduler.list().unwrap());
            let next = all.iter().flat_map(|schedule| schedule.next(&now, 1)).min();
            self.jump(next.map_or(end, |next| Timestamp::from_millisecond(next).unwrap().min(end)));
            self.look();
        }
    }

    pub fn stay_awake(&self, minutes: i64) {
        self.stay_awake_until(self.clock.now() + SignedDuration::from_mins(minutes));
    }

    /// The times of the runs since the last call, in UTC.
    pub fn ran(&self) -> Vec<String> {
        self.script.lock().ran.drain(..).map(|(_, at, _)| spelled(at)).collect()
    }

    /// Oldest first.
    pub fn history(&self, id: ScheduleId) -> Vec<(Outcome, u32)> {
        self.scheduler.history(id, u32::MAX).unwrap().iter().rev().map(|it| (it.outcome, it.count)).collect()
    }

    pub fn state(&self, id: ScheduleId) -> State {
        self.scheduler.get(id).unwrap().state
    }
}

/// From "2027-01-01 09:00".
pub fn time(utc: &str) -> Timestamp {
    format!("{utc}:00Z").parse().unwrap()
}

pub fn spelled(at: Timestamp) -> String {
    at.to_string()[..16].replace('T', " ")
}
