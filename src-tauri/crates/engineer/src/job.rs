//! One stretch of background work on a build or a change: from the person's command until it next needs them.

use std::{
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use whittle_gate::{RunKind, Tier};
use whittle_locale::line;
use whittle_models::Cleared;
use whittle_runner::{Event, Launch, Runner, Step, Tool, ToolError, Urgency};
use whittle_store::{Code, Error, Result};

use crate::{
    Engineer, LogEntry, LogLevel, Retry, StepState,
    learning::Learning,
    records::{Record, Records},
    sight::Sight,
};

const LONGEST_DETAIL: usize = 8_000;
pub const ASK_AGAIN: &str = "Reply with what to do instead.";

pub struct Job<S> {
    pub engineer: Arc<Engineer>,
    pub id: u32,
    cleared: Cleared,
    stop: CancellationToken,
    /// Of the turn in hand.
    pub sight: Mutex<Sight>,
    pub(crate) learning: Learning,
    kind: PhantomData<fn() -> S>,
}

impl Engineer {
    /// Applies the person's command, then runs `work` in the background and gives its outcome to `settle`.
    /// If that leaves the record working, `work` runs again.
    pub(crate) fn launch<S: Record + Clone, T>(
        self: &Arc<Self>,
        id: u32,
        choice: &Retry,
        command: impl FnOnce(&mut S) -> Result<()>,
        work: impl Fn(&Job<S>) -> Result<T> + Send + 'static,
        settle: impl Fn(&Job<S>, &mut S, Result<T>) + Send + 'static,
    ) -> Result<S> {
        let records = S::all(self);
        let before = records.load(id)?.work().clone();
        let model = choice.model.as_ref().unwrap_or(&before.model);
        let earlier = before.confirmation.as_ref();
        let cleared = self.models.resume(Some(model), before.classification, earlier, choice.confirmed)?;
        let (state, stop) = records.begin(id, |state| {
            command(state)?;
            state.work().resume(&cleared, self.store.clock.now_ms());
            Ok(state.clone())
        })?;
        let job = Job {
            engineer: self.clone(),
            id,
            cleared,
            stop,
            sight: Mutex::default(),
            learning: Learning::default(),
            kind: PhantomData,
        };
        self.runtime.spawn_blocking(move || {
            loop {
                let crashed = |_| Err(Error::new(Code::Internal, "The engineer hit a fault in Whittle itself. Retry."));
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&job))).unwrap_or_else(crashed);
                match job.records().finish(id, |state| settle(&job, state, outcome)) {
                    Ok(false) => {}
                    Ok(true) => break,
                    Err(error) => break tracing::error!(%error, "could not record the end of a {}", S::NOUN),
                }
            }
        });
        Ok(state)
    }

    /// Marks work that the last host left in flight as failed.
    pub(crate) fn interrupt<S: Record>(state: &mut S) {
        let work = state.work();
        work.rest(work.log.last().map_or(0, |entry| entry.at));
        state.fail(&interrupted());
    }
}

impl<S: Record> Job<S> {
    fn records(&self) -> &Records<S> {
        S::all(&self.engineer)
    }

    /// For `settle`, so that the status and `working` change together. A failure is recorded, and gives nothing.
    pub fn end<T>(&self, state: &mut S, outcome: Result<T>) -> Option<T> {
        let now = self.engineer.store.clock.now_ms();
        state.work().rest(now);
        let failed = |error: Error| {
            let error = if self.engineer.closing.is_cancelled() { interrupted() } else { error };
            let level = if error.code == Code::Cancelled { LogLevel::Info } else { LogLevel::Fail };
            state.work().note(now, level, &error.message);
            state.fail(&error);
        };
        outcome.map_err(failed).ok()
    }

    pub fn state(&self) -> Result<S> {
        self.records().load(self.id)
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut S) -> T) -> Result<T> {
        self.records().update(self.id, |state| Ok(change(state)))
    }

    pub fn log(&self, level: LogLevel, text: impl Into<String>, detail: Option<&str>) -> Result<()> {
        let detail = detail.map(|detail| detail[..detail.floor_char_boundary(LONGEST_DETAIL)].to_owned());
        let entry = LogEntry { at: self.engineer.store.clock.now_ms(), level, text: text.into(), detail };
        self.update(|state| state.work().log.push(entry))
    }

    /// Logs an attempt that came to nothing, and keeps it for the account of a failure.
    pub fn setback(&self, text: &str, detail: &str) -> Result<()> {
        self.update(|state| state.work().tried.push(format!("{text} {}", line(detail, 200))))?;
        self.log(LogLevel::Warn, text, Some(detail))
    }

    pub fn unless_stopped(&self) -> Result<()> {
        if self.stop.is_cancelled() { Err(whittle_models::ModelError::Cancelled.into()) } else { Ok(()) }
    }

    /// Does `work` as one run, once its turn has come.
    pub fn run<T>(&self, kind: RunKind, work: impl FnOnce(&Runner<'_>) -> Result<T>) -> Result<T> {
        self.run_on(self.cleared.clone(), kind, "", work)
    }

    /// As [`Self::run`], on a model of its own. `part` follows the title.
    pub fn run_on<T>(
        &self,
        cleared: Cleared,
        kind: RunKind,
        part: &str,
        work: impl FnOnce(&Runner<'_>) -> Result<T>,
    ) -> Result<T> {
        let (title, app) = self.state()?.subject();
        let watch = |event: Event<'_>| {
            if let Err(error) = self.watch(event) {
                tracing::error!(%error, "could not record the progress of a {}", S::NOUN);
            }
        };
        let launch = Launch {
            kind,
            title: line(&title, 80) + part,
            app,
            conversation: None,
            subject: Some(self.id),
            cleared,
            tier: Tier::Actor,
            untrusted: self.state()?.work().read_web,
            standing: false,
            urgency: Urgency::Build,
            stop: &self.stop,
            watch: &watch,
        };
        self.engineer.runs.run(launch, work)
    }

    fn watch(&self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Queued { ahead, .. } => {
                if self.update(|state| state.work().queued.replace(ahead as u32))?.is_none() {
                    self.log(LogLevel::Info, "Waiting for other runs to finish.", None)?;
                }
            }
            Event::Started(_) => {
                if self.update(|state| state.work().queued.take())?.is_some() {
                    self.log(LogLevel::Info, "Its turn has come.", None)?;
                }
            }
            Event::Warned(warning) => self.log(LogLevel::Warn, warning, None)?,
            Event::Said(_) | Event::ToolStarted { .. } | Event::ToolEnded { .. } | Event::Read { .. } => {}
            Event::Streaming(text) => self.records().stream(self.id, text),
            Event::Replied(usage) => {
                self.records().stream(self.id, "");
                self.update(|state| {
                    let work = state.work();
                    work.usage += usage;
                    let steps = work.plan.iter_mut().flat_map(|plan| &mut plan.steps);
                    steps.filter(|step| step.state == StepState::Running).for_each(|step| step.usage += usage);
                })?;
            }
            Event::Retrying { cause, wait } => {
                let text = format!("The model did not answer. Asking again in {} s.", wait.as_secs().max(1));
                self.log(LogLevel::Warn, text, Some(cause))?;
            }
            Event::Unusable { cause } => self.setback("The model's reply could not be used.", cause)?,
            Event::Shortened => {
                self.log(LogLevel::Info, "The conversation grew too long for the model, so it got a summary.", None)?;
            }
        }
        Ok(())
    }
}

fn interrupted() -> Error {
    Error::new(Code::Unavailable, "Whittle closed before this finished. Retry to go on from where it was.")
}

/// The model's way to give up honestly.
pub struct Cannot<'a, S, T>(&'a Job<S>, PhantomData<T>);

impl<S: Record> Job<S> {
    pub fn cannot<T>(&self) -> Cannot<'_, S, T> {
        Cannot(self, PhantomData)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reason {
    /// For the person: what cannot be done, why, and what they could ask for instead.
    reason: String,
}

impl<S: Record, T> Tool for Cannot<'_, S, T> {
    type Input = Reason;
    type Output = T;
    const NAME: &'static str = "cannot";
    const DESCRIPTION: &'static str = "Stop, and tell the person that this cannot be built in Whittle.";
    const EXAMPLE: &'static str = r#"{"reason": "An app cannot send texts. It could remind you in Whittle instead."}"#;

    fn run(&self, input: Reason) -> Result<Step<T>, ToolError> {
        let reason = line(&input.reason, 1_000);
        self.0.update(|state| state.decline(&reason))?;
        let message = format!("The engineer cannot {} this as asked. {reason} {ASK_AGAIN}", S::NOUN);
        Err(ToolError::Fatal(Error::new(Code::Refused, message)))
    }
}
