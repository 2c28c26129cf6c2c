//! Claiming a firing, running it, and what follows from how it ended.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread::{self, JoinHandle},
};

use rusqlite::params;
use whittle_gate::{Channel, NewRun, Place, RunKind};
use whittle_store::{Change, Code, Error, Result, RunId};

use crate::{
    Cause, Firing, Outcome, Schedule, ScheduleId, Scheduler, State, Terms, Turn,
    history::{self, add},
    timeline,
};

const FAILURES_TO_PAUSE: u32 = 3;

/// A firing that is on disk as running. Its schedule starts no other until this is dropped.
struct Claim {
    scheduler: Arc<Scheduler>,
    /// With the consent that this firing runs under.
    schedule: Schedule,
    firing: u32,
    cause: Cause,
}

impl Scheduler {
    /// Starts whatever is due, each on a thread of its own.
    pub fn fire_due(self: &Arc<Self>) -> Result<Vec<JoinHandle<()>>> {
        let mut started = Vec::new();
        for schedule in self.list()?.into_iter().filter(|schedule| schedule.state.fires()) {
            let now = self.store.clock.local();
            if let Some(mark) = timeline::rewound(&schedule.cadence, schedule.claimed, &now) {
                let rewind = "update schedules set claimed = ? where id = ? and claimed = ?";
                self.store.db.lock().execute(rewind, params![mark, schedule.id.0, schedule.claimed])?;
                self.store.changes.announce(Change::Schedules);
            } else if schedule.rests_until(&now).is_none()
                && timeline::due(&schedule.cadence, schedule.claimed, &now).is_some()
            {
                let terms = self.examine(&schedule);
                if let Some(claim) = self.claim_due(schedule.id, terms.as_ref().ok())? {
                    started.push(thread::spawn(move || drop(claim.run(terms))));
                }
            }
        }
        Ok(started)
    }

    /// Runs it once, whatever its state, and returns when that has ended. It moves no later firing.
    pub fn run_now(self: &Arc<Self>, place: Place, id: ScheduleId) -> Result<Firing> {
        let stored = self.get(id)?;
        let terms = self.terms_of(&stored.subject)?;
        let mut schedule = stored;
        (schedule.place, schedule.fingerprint) = (place, terms.fingerprint.clone());
        let firing = {
            let mut live = self.live.lock();
            if live.stopping {
                return Err(Error::new(Code::Unavailable, "Whittle is stopping, so this did not run. Try again."));
            }
            if live.running.contains(&id) {
                return Err(Error::new(Code::Conflict, format!("{} is running already. Wait for it.", terms.title)));
            }
            let firing = add(&self.store.db.lock(), id, Cause::Person, Outcome::Running, 1, self.store.clock.now_ms())?;
            live.running.insert(id);
            firing
        };
        Claim { scheduler: self.clone(), schedule, firing, cause: Cause::Person }.run(Ok(terms))
    }

    /// The mark moves and the history is written in one durable commit, so no crash can bring a firing back.
    fn claim_due(self: &Arc<Self>, id: ScheduleId, terms: Option<&Terms>) -> Result<Option<Claim>> {
        let mut live = self.live.lock();
        let mut db = self.store.db.lock();
        let (transaction, now) = (db.transaction()?, self.store.clock.local());
        // The person may have paused, changed or removed it since it was listed.
        let schedule = Schedule::get(&transaction, id).ok().filter(|schedule| schedule.state.fires() && !live.stopping);
        let Some(schedule) = schedule else { return Ok(None) };
        let Some(due) = timeline::due(&schedule.cadence, schedule.claimed, &now) else { return Ok(None) };
        transaction.execute("update schedules set claimed = ? where id = ?", params![due.mark, id.0])?;
        if live.running.contains(&id) {
            add(&transaction, id, Cause::Clock, Outcome::Skipped, due.missed + u32::from(due.on_time), due.first_at)?;
            transaction.commit()?;
            drop((db, live));
            self.store.changes.announce(Change::Schedules);
            if self.job.keeps_own_runs(&schedule.subject) {
                let scheduler = self.clone();
                thread::spawn(move || scheduler.job.run_alone(&schedule));
                return Ok(None);
            }
            self.gate.ledger.skip(
                &new_run(&schedule, terms),
                id.0,
                due.first_at,
                "The run before it was still going.",
            )?;
            return Ok(None);
        }
        if due.missed > 0 {
            add(&transaction, id, Cause::Clock, Outcome::Missed, due.missed, due.first_at)?;
        }
        let cause = if due.missed > 0 { Cause::CatchUp } else { Cause::Clock };
        let firing = add(&transaction, id, cause, Outcome::Running, 1, now.timestamp().as_millisecond())?;
        transaction.commit()?;
        live.running.insert(id);
        Ok(Some(Claim { scheduler: self.clone(), schedule, firing, cause }))
    }
}

impl Claim {
    fn run(self, terms: Result<Terms>) -> Result<Firing> {
        let Scheduler { store, gate, job, .. } = &*self.scheduler;
        if job.keeps_own_runs(&self.schedule.subject) {
            job.run_alone(&self.schedule);
            return Ok(self.settle(None, None)?.0);
        }
        let begun = gate.ledger.begin_for(&new_run(&self.schedule, terms.as_ref().ok()), self.schedule.id.0);
        store.changes.announce(Change::Schedules);
        let result = begun.clone().and_then(|run| {
            let turn = Turn { schedule: &self.schedule, run, cause: self.cause };
            let result = terms.and_then(|_| catch_unwind(AssertUnwindSafe(|| job.run(&turn))).unwrap_or_else(panicked));
            if let Err(error) = gate.ledger.end(run, result.as_ref().err()) {
                tracing::error!(code = ?error.code, "could not record the end of a run");
            }
            result
        });
        let (firing, paused) = self.settle(begun.ok(), result.err()).inspect_err(|error| {
            tracing::error!(code = ?error.code, "could not record the end of a firing");
        })?;
        if let Some(schedule) = paused {
            job.halted(&schedule);
        }
        Ok(firing)
    }

    /// Also gives the schedule, if this is the failure that pauses it.
    fn settle(&self, run: Option<RunId>, error: Option<Error>) -> Result<(Firing, Option<Schedule>)> {
        let (store, id) = (&self.scheduler.store, self.schedule.id);
        let (now, message) = (store.clock.now_ms(), error.as_ref().map(|error| &error.message));
        let outcome = match &error {
            None => Outcome::Succeeded,
            Some(error) if error.code == Code::Cancelled => Outcome::Cancelled,
            Some(error) if error.code == Code::Busy => Outcome::Skipped,
            Some(error) if error.code == Code::Held => Outcome::Held,
            Some(_) => Outcome::Failed,
        };
        let mut db = store.db.lock();
        let transaction = db.transaction()?;
        transaction.execute(
            "update firings set outcome = ?, ended_at = ?, run = ?, error = ? where id = ?",
            params![outcome, now, run.map(|run| run.0), message, self.firing],
        )?;
        let before = Schedule::get(&transaction, id)?;
        let mut state = before.state;
        if outcome == Outcome::Succeeded {
            state = if state == State::Offline { State::On } else { state };
            transaction.execute(
                "update schedules set failures = 0, state = ?1, reason = iif(?1 = 'on', null, reason) where id = ?2",
                params![state, id.0],
            )?;
        } else if outcome == Outcome::Failed && self.cause != Cause::Person && state.fires() {
            if before.failures + 1 >= FAILURES_TO_PAUSE {
                let offline = error.as_ref().is_some_and(|error| error.code == Code::Unavailable);
                state = if offline { State::Offline } else { State::Failing };
            }
            transaction.execute(
                "update schedules set failures = failures + 1, failed_at = ?, state = ?, reason = ? where id = ?",
                params![now, state, message.filter(|_| state != State::On), id.0],
            )?;
        }
        let paused = (before.state == State::On && state != State::On).then(|| Schedule::get(&transaction, id));
        let firing = history::recent(&transaction, id, 2)?.into_iter().find(|firing| firing.id == self.firing);
        let firing = firing.ok_or_else(|| Error::new(Code::Internal, "A firing is missing from its history."))?;
        transaction.commit()?;
        Ok((firing, paused.transpose()?))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.scheduler.live.lock().running.remove(&self.schedule.id);
        self.scheduler.changed();
    }
}

fn new_run(schedule: &Schedule, terms: Option<&Terms>) -> NewRun {
    NewRun {
        kind: RunKind::Schedule,
        title: terms.map_or(&schedule.title, |terms| &terms.title).clone(),
        channel: Channel::Scheduled,
        app: terms.and_then(|terms| terms.app.clone()),
        classification: terms.and_then(|terms| terms.classification),
        route: None,
        model: None,
    }
}

fn panicked<T>(_: T) -> Result<()> {
    Err(Error::new(Code::Internal, "This failed inside Whittle. Please report it, with the log from the data root."))
}
