//! Doing a batch's runs, a few at a time: the answer, then the checks, then the rubrics.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, AtomicUsize, Ordering},
    },
    thread,
};

use parking_lot::Mutex;
use whittle_gate::RunKind;
use whittle_models::{ModelError, ModelId};
use whittle_runner::{Event, Launch, Tier};
use whittle_store::{Code, Error, Result};

use super::{
    State,
    keeper::Keeper,
    plan::Slot,
    prompt,
    record::{Need, Record, Records, position},
    shelf::Shelf,
    thoughts,
    under_way::{Batch, Places},
    work::{Clearances, Work},
};
use crate::{
    Lab, agent,
    checks::{self, Grader, Outcome, Verdict},
    transcript::Transcript,
};

/// A model that fails this often in a row is not tried again in the batch, as each failure can take minutes.
const MOST_FAILURES: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Answers,
    Grades,
}

struct Worker<'a> {
    lab: &'a Lab,
    work: &'a Work,
    clearances: &'a Clearances,
    batch: &'a Arc<Batch>,
    keeper: Keeper<'a>,
    next: AtomicUsize,
    /// No run starts after it, and those in hand are finished.
    halt: OnceLock<Error>,
    failures_in_a_row: Mutex<HashMap<(ModelId, Role), u32>>,
    gave_up: OnceLock<String>,
    made: Mutex<Records>,
}

/// Blocks until the batch has ended, and gives the results that it made.
pub(super) fn run(lab: &Lab, work: &Work, clearances: &Clearances, batch: &Arc<Batch>, places: Arc<Places>) -> Records {
    let worker = Worker {
        lab,
        work,
        clearances,
        batch,
        keeper: Keeper::new(Shelf(&lab.parts.store, work.plan.experiment.id), work),
        next: AtomicUsize::new(0),
        halt: OnceLock::new(),
        failures_in_a_row: Mutex::default(),
        gave_up: OnceLock::new(),
        made: Mutex::default(),
    };
    batch.tell(&lab.parts.store);
    worker.until_halt(|| {
        worker.shelf().make_room(&work.plan)?;
        thread::scope(|scope| {
            for _ in 0..work.lacking.len().min(places.count as usize) {
                scope.spawn(|| worker.until_halt(|| worker.take_turns(&places)));
            }
        });
        Ok(())
    });
    drop(places);
    let (state, reason) = match (worker.halt.into_inner(), worker.keeper.unreplaced().or(worker.gave_up.into_inner())) {
        (Some(error), _) if error.code == Code::Cancelled => (State::Stopped, None),
        (Some(error), _) if error.code == Code::Held => (State::Held, Some(error.message)),
        (Some(Error { message: reason, .. }), _) | (None, Some(reason)) => (State::Failed, Some(reason)),
        (None, None) => (State::Finished, None),
    };
    batch.end(&lab.parts.store, state, reason);
    worker.made.into_inner()
}

impl Worker<'_> {
    fn shelf(&self) -> Shelf<'_> {
        Shelf(&self.lab.parts.store, self.work.plan.experiment.id)
    }

    fn until_halt(&self, work: impl FnOnce() -> Result<()>) {
        let fault = |_| Err(Error::new(Code::Internal, "Whittle hit a fault of its own. Run it again to go on."));
        if let Err(error) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault) {
            self.halt.get_or_init(|| error);
        }
    }

    fn take_turns(&self, places: &Places) -> Result<()> {
        let (parts, plan) = (&self.lab.parts, &self.work.plan);
        while let Some(&(at, need)) = self.work.lacking.get(self.next.fetch_add(1, Ordering::SeqCst)) {
            let place = parts.runtime.block_on(self.batch.stop.run_until_cancelled(places.free.acquire()));
            let (_place, slot) = (place.ok_or(ModelError::Cancelled)?, &plan.slots[at]);
            if self.halt.get().is_some() {
                break;
            }
            self.unless_raised()?;
            if need != Need::Grade && self.gives_up(plan.model(slot), Role::Answers) {
                continue;
            }
            self.batch.advance(parts, |standing| _ = standing.running.insert(slot.key.clone()));
            let outcome = self.fill(slot, need);
            self.batch.advance(parts, |standing| {
                standing.running.remove(&slot.key);
                standing.progress.done += u32::from(outcome.is_ok());
            });
            outcome?;
        }
        Ok(())
    }

    /// Its clearances are from its start, so a batch cannot go on once its experiment is made more private.
    fn unless_raised(&self) -> Result<()> {
        match self.shelf().classification()? {
            Some(now) if now > self.work.plan.experiment.classification => Err(Error::new(
                Code::Denied,
                format!("The experiment has become {}. Run it again to go on.", now.word()),
            )),
            _ => Ok(()),
        }
    }

    fn fared(&self, model: &ModelId, role: Role, well: bool) {
        let mut failures = self.failures_in_a_row.lock();
        let failures = failures.entry((model.clone(), role)).or_default();
        *failures = if well { 0 } else { *failures + 1 };
    }

    fn gives_up(&self, model: &ModelId, role: Role) -> bool {
        let failures = self.failures_in_a_row.lock().get(&(model.clone(), role)).copied();
        let gives_up = failures >= Some(MOST_FAILURES);
        if gives_up {
            let work = if role == Role::Answers { "its runs were" } else { "the grading was" };
            let advice = format!("so the rest of {work} left. Mend that, then run it again");
            self.gave_up.get_or_init(|| format!("{model} failed {MOST_FAILURES} times in a row, {advice}."));
        }
        gives_up
    }

    /// The answer is kept before it is graded, so that a stop between the two does not lose it.
    fn fill(&self, slot: &Slot, need: Need) -> Result<()> {
        let mut record = self.work.start_of(slot, need);
        let transcript =
            if need == Need::Grade { self.shelf().transcript(&slot.key)? } else { self.answer(slot, &mut record)? };
        let graded = transcript.map_or(Ok(()), |transcript| self.grade(slot, &mut record, &transcript));
        self.made.lock().insert(slot.key.clone(), record);
        graded
    }

    /// Nothing, if the provider gave no answer.
    fn answer(&self, slot: &Slot, record: &mut Record) -> Result<Option<Transcript>> {
        let (parts, plan, run) = (&self.lab.parts, &self.work.plan, OnceLock::new());
        let (experiment, variant, input) = (&plan.experiment, plan.variant(slot), plan.input(slot));
        // A provider that is busy must not make a run fail its limit on time.
        let waited = AtomicU32::new(0);
        let watch = |event: Event<'_>| match event {
            Event::Started(started) => _ = run.set(started),
            Event::Retrying { wait, .. } => _ = waited.fetch_add(wait.as_millis() as u32, Ordering::SeqCst),
            _ => {}
        };
        let launch = Launch {
            kind: RunKind::Lab,
            title: format!("Variant {}, input {}, repeat {}", slot.variant + 1, slot.input + 1, slot.repeat),
            app: None,
            conversation: None,
            subject: experiment.id.map(|id| id.0),
            cleared: self.clearances[plan.model(slot)].clone(),
            tier: if plan.stand_ins.is_some() { Tier::Actor } else { Tier::Reader },
            untrusted: false,
            standing: false,
            urgency: self.work.urgency(),
            stop: &self.batch.stop,
            watch: &watch,
        };
        let answered = parts.runs.run(launch, |runner| {
            let transcript = match &plan.stand_ins {
                Some(stand_ins) => agent::run(runner, &self.lab.scratch, experiment, variant, input, stand_ins),
                None => prompt::run(runner, variant, input),
            };
            record.classification = runner.classification();
            transcript
        });
        (record.run, record.position) = (run.get().copied(), position(plan, slot));
        record.cost = record.run.map(|run| parts.costs.of_run(run)).transpose()?.unwrap_or_default();
        let transcript = match answered {
            Ok(mut transcript) => {
                thoughts::drop_from(&mut transcript);
                let ms = transcript.ms.saturating_sub(waited.into_inner());
                Some(Transcript { cost: record.cost, ms, ..transcript })
            }
            Err(error) if matches!(error.code, Code::Cancelled | Code::Held | Code::Storage) => return Err(error),
            Err(error) => {
                record.failure = Some(error.message);
                None
            }
        };
        if let Some(transcript) = &transcript {
            record.ms = transcript.ms;
            record.judge(plan, slot, transcript);
        }
        self.keeper.keep(slot, record, transcript.as_ref())?;
        self.fared(plan.model(slot), Role::Answers, transcript.is_some());
        Ok(transcript)
    }

    fn grade(&self, slot: &Slot, record: &mut Record, transcript: &Transcript) -> Result<()> {
        let (parts, plan, stop) = (&self.lab.parts, &self.work.plan, &self.batch.stop);
        for (key, check, model) in record.ungraded(plan, slot) {
            if self.gives_up(model, Role::Grades) {
                break;
            }
            parts.costs.admit(self.work.urgency(), &self.clearances[model])?;
            let verdict = match parts.models.raise(&self.clearances[model], record.classification, false) {
                Ok(cleared) => {
                    let (classification, confirmed) = (cleared.classification(), cleared.confirmed());
                    let urgency = self.work.urgency();
                    checks::judge(
                        check,
                        transcript,
                        Some(&Grader {
                            parts,
                            experiment: plan.experiment.id,
                            model,
                            classification,
                            confirmed,
                            urgency,
                            stop,
                        }),
                    )
                }
                Err(refusal) => Verdict::not_run(refusal.message),
            };
            self.fared(model, Role::Grades, verdict.outcome != Outcome::NotRun);
            record.verdicts.retain(|kept, _| plan.checks(slot).any(|(key, _)| key == kept));
            record.verdicts.insert(key.clone(), verdict);
            self.shelf().amend(&slot.key, record)?;
            if stop.is_cancelled() {
                return Err(ModelError::Cancelled.into());
            }
        }
        Ok(())
    }
}
