//! The one scheduler. It knows when things are due and what became of them. What they are is the [`Job`]'s business.

mod firing;
mod history;
mod schedule;
mod timeline;
mod timer;

use std::{collections::HashSet, sync::Arc};

use parking_lot::{Condvar, Mutex};
use rusqlite::params;
use serde_json::Value;
use whittle_gate::{Channel, Gate, Place};
use whittle_store::{AppId, Cadence, Change, Classification, Code, Error, Result, RunId, Store};

pub use history::{Cause, Firing, HISTORY_KEPT, Outcome};
pub use schedule::{Schedule, ScheduleId, State};
pub use timeline::preview;

const MAX_INPUT_BYTES: usize = 64 * 1024;

/// The work that schedules stand for. A subject is any text that the job knows it by.
pub trait Job: Send + Sync {
    /// Nothing, if the person removed it. [`Code::NotFound`], if it went away otherwise.
    fn terms(&self, subject: &str) -> Result<Option<Terms>>;
    /// Refuses what could only fail.
    fn check(&self, subject: &str, input: &Value) -> Result<()>;
    /// Blocks. [`Code::Unavailable`] says that a service could not be reached, which may pass, and
    /// [`Code::Busy`] that somebody else is doing the same work.
    fn run(&self, turn: &Turn<'_>) -> Result<()>;
    /// Whether the job records each firing of this subject in the ledger, and deals with its failures and with one
    /// that comes while another runs. It is then run by [`Self::run_alone`].
    fn keeps_own_runs(&self, _subject: &str) -> bool {
        false
    }
    /// Blocks.
    fn run_alone(&self, _schedule: &Schedule) {}
    /// The one notice, when a schedule stops by itself.
    fn halted(&self, schedule: &Schedule);
}

/// A subject as it is now.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub title: String,
    /// Changes whenever what it can reach does.
    pub fingerprint: String,
    /// For the ledger.
    pub app: Option<AppId>,
    pub classification: Option<Classification>,
}

/// One firing, already in the ledger as `run`.
pub struct Turn<'a> {
    pub schedule: &'a Schedule,
    pub run: RunId,
    pub cause: Cause,
}

pub struct Scheduler {
    store: Arc<Store>,
    gate: Arc<Gate>,
    job: Box<dyn Job>,
    /// Taken before the database, and never held while a change is announced.
    live: Mutex<Live>,
    stir: Condvar,
}

#[derive(Default)]
struct Live {
    running: HashSet<ScheduleId>,
    /// The thread has to look again.
    stirred: bool,
    /// And at the subjects too.
    doubtful: bool,
    stopping: bool,
}

impl Scheduler {
    pub fn open(store: Arc<Store>, gate: Arc<Gate>, job: impl Job + 'static) -> Result<Arc<Self>> {
        store.db.lock().execute("update firings set outcome = 'unknown' where outcome = 'running'", [])?;
        let live = Mutex::new(Live { doubtful: true, ..Live::default() });
        Ok(Arc::new(Self { store, gate, job: Box::new(job), live, stir: Condvar::new() }))
    }

    pub fn list(&self) -> Result<Vec<Schedule>> {
        Schedule::all(&self.store.db.lock())
    }

    /// It has one for each input.
    pub fn of(&self, subject: &str) -> Result<Vec<Schedule>> {
        Schedule::of(&self.store.db.lock(), subject)
    }

    pub fn get(&self, id: ScheduleId) -> Result<Schedule> {
        Schedule::get(&self.store.db.lock(), id)
    }

    /// Newest first.
    pub fn history(&self, id: ScheduleId, count: u32) -> Result<Vec<Firing>> {
        history::recent(&self.store.db.lock(), id, count)
    }

    /// Turns on the one schedule of this subject and input. This is the person's answer for it, as it is now.
    pub fn set(&self, place: Place, subject: &str, input: &Value, cadence: &Cadence) -> Result<Schedule> {
        self.save(place, subject, input, cadence, State::On)
    }

    /// Stores it without turning it on.
    pub fn keep_off(&self, place: Place, subject: &str, input: &Value, cadence: &Cadence) -> Result<Schedule> {
        self.save(place, subject, input, cadence, State::Off)
    }

    fn save(&self, place: Place, subject: &str, input: &Value, cadence: &Cadence, state: State) -> Result<Schedule> {
        let mut input = if input.is_null() { Value::Object(Default::default()) } else { input.clone() };
        input.sort_all_objects();
        if input.to_string().len() > MAX_INPUT_BYTES {
            let message = "A schedule's input is at most 64 KB. Keep the rest in the app.";
            return Err(Error::new(Code::Limit, message).on_field("input"));
        }
        self.job.check(subject, &input)?;
        let Terms { title, fingerprint, .. } = self.terms_of(subject)?;
        let mark = timeline::reading(cadence, &self.store.clock.local());
        let id = self.store.db.lock().query_row(
            "insert into schedules (subject, input, title, cadence, state, fingerprint, place, claimed)
             values (?1, ?2, ?3, ?4, ?8, ?5, ?6, ?7)
             on conflict (subject, input) do update set
               title = ?3, cadence = ?4, state = ?8, reason = null, fingerprint = ?5, place = ?6, failures = 0,
               claimed = iif(state = 'on' and cadence = ?4, claimed, ?7)
             returning id",
            params![subject, input, title, cadence, fingerprint, place, mark, state],
            |row| row.get(0),
        )?;
        self.acknowledge(ScheduleId(id))?;
        self.get(ScheduleId(id))
    }

    /// The person knows how it stands: that it is off, or how its firings so far have ended.
    pub fn acknowledge(&self, id: ScheduleId) -> Result<()> {
        self.store.db.lock().execute(
            "update schedules set acknowledged =
               (select coalesce(max(id), 0) from firings where schedule = ?1 and outcome != 'running') where id = ?1",
            [id.0],
        )?;
        self.changed();
        Ok(())
    }

    /// Sets it again. What came due meanwhile is not caught up.
    pub fn resume(&self, place: Place, id: ScheduleId) -> Result<Schedule> {
        let Schedule { subject, input, cadence, .. } = self.get(id)?;
        self.set(place, &subject, &input, &cadence)
    }

    pub fn pause(&self, id: ScheduleId) -> Result<Schedule> {
        self.rest(id, State::Paused)
    }

    /// It keeps its cadence and its history.
    pub fn turn_off(&self, id: ScheduleId) -> Result<Schedule> {
        self.rest(id, State::Off)
    }

    /// Its runs stay in the ledger.
    pub fn remove(&self, id: ScheduleId) -> Result<()> {
        let Schedule { title, .. } = self.get(id)?;
        {
            let live = self.live.lock();
            if live.running.contains(&id) {
                return Err(Error::new(Code::Conflict, format!("{title} is running. Remove it once that has ended.")));
            }
            self.store.db.lock().execute("delete from schedules where id = ?", [id.0])?;
        }
        self.changed();
        self.gate.standing.forget(Channel::Scheduled, id.0)
    }

    /// Stops each schedule whose subject is no longer what the person agreed to.
    pub fn review(&self) -> Result<()> {
        for schedule in self.list()?.iter().filter(|schedule| schedule.state != State::Off) {
            // A subject that cannot be looked at fails its next firing, which says why.
            let _ = self.examine(schedule);
        }
        Ok(())
    }

    /// The terms that it may run under. If there are none, it is stopped.
    fn examine(&self, schedule: &Schedule) -> Result<Terms> {
        let (state, reason) = match self.job.terms(&schedule.subject) {
            Ok(Some(terms)) if terms.fingerprint == schedule.fingerprint => {
                if terms.title != schedule.title {
                    let rename = "update schedules set title = ? where id = ?";
                    self.store.db.lock().execute(rename, params![terms.title, schedule.id.0])?;
                    self.changed();
                }
                return Ok(terms);
            }
            Ok(Some(_)) => (State::Changed, "What it may do or reach has changed since you turned it on.".to_owned()),
            Ok(None) => (State::Off, "What it ran was removed.".to_owned()),
            Err(error) if error.code == Code::NotFound => (State::Gone, error.message),
            Err(error) => return Err(error),
        };
        // Only if the person has not set it again meanwhile.
        let stopped = (schedule.state.fires() || state == State::Off)
            && self.store.db.lock().execute(
                "update schedules set state = ?, reason = ? where id = ? and state = ? and fingerprint = ?",
                params![state, reason, schedule.id.0, schedule.state, schedule.fingerprint],
            )? > 0;
        if stopped {
            self.changed();
            if state != State::Off {
                self.job.halted(&self.get(schedule.id)?);
            }
        }
        Err(Error::new(Code::Cancelled, reason))
    }

    fn terms_of(&self, subject: &str) -> Result<Terms> {
        let removed = || Error::new(Code::NotFound, "What this ran was removed. Restore that, or remove the schedule.");
        self.job.terms(subject)?.ok_or_else(removed)
    }

    fn rest(&self, id: ScheduleId, state: State) -> Result<Schedule> {
        // Turning off one that had stopped by itself settles the matter.
        self.store.db.lock().execute(
            "update schedules set state = ?, reason = null, acknowledged = iif(state = 'on', null, acknowledged)
             where id = ?",
            params![state, id.0],
        )?;
        self.changed();
        self.get(id)
    }

    fn changed(&self) {
        self.live.lock().stirred = true;
        self.stir.notify_all();
        self.store.changes.announce(Change::Schedules);
    }
}
