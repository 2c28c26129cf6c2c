//! One model within one run: what it was granted, and what it has read.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use whittle_costs::{BudgetAlert, Urgency};
use whittle_gate::{Caller, Gate, Tier, Trust};
use whittle_models::{Cleared, ModelError};
use whittle_store::{AppId, Classification, Code, Error, Result, RunId};

use crate::{Event, Launch, Runs};

const INTERRUPT_AGAIN: Duration = Duration::from_millis(100);

/// Something that the person can make more private after it was read.
#[derive(Clone, Debug)]
pub enum Source {
    App(AppId),
    Connection(u32),
    Fact(u32),
    Corpus(u32),
}

pub struct Runner<'a> {
    pub run: RunId,
    pub stop: &'a CancellationToken,
    pub(crate) runs: &'a Runs,
    pub(crate) watch: &'a (dyn Fn(Event<'_>) + Sync),
    pub(crate) urgency: Urgency,
    /// The runs that share its cap for one build, itself included, if any others do.
    pub(crate) capped_with: OnceLock<Vec<RunId>>,
    tier: Tier,
    state: Arc<Mutex<State>>,
}

struct State {
    cleared: Cleared,
    has_read: Option<Classification>,
    untrusted: bool,
    /// Whether the budget was spent, at the last warning of it.
    alerted: Option<bool>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(runs: &'a Runs, run: RunId, launch: Launch<'a>) -> Self {
        let Launch { cleared, tier, untrusted, urgency, stop, watch, .. } = launch;
        let state = Arc::new(Mutex::new(State { cleared, has_read: None, untrusted, alerted: None }));
        Self { run, stop, runs, watch, urgency, capped_with: OnceLock::new(), tier, state }
    }

    /// Does `work` within this run, and shows `also` the events of it.
    pub fn watched<T>(&self, also: &(dyn Fn(Event<'_>) + Sync), work: impl FnOnce(&Runner<'_>) -> T) -> T {
        let (first, capped_with, state) = (self.watch, self.capped_with.clone(), self.state.clone());
        let watch = &|event: Event<'_>| [first, also].iter().for_each(|watch| watch(event));
        work(&Runner { watch, capped_with, state, ..*self })
    }

    /// For work that takes several runs: what the `earlier` ones cost counts towards this one's cap.
    pub fn share_cap(&self, earlier: &[RunId]) {
        // Runs that another pays for are not known to the costs.
        if self.runs.payer.get().is_none() {
            self.capped_with.get_or_init(|| [earlier, &[self.run]].concat());
        }
    }

    pub fn caller(&self) -> Caller {
        Caller::Ai(self.run)
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    pub fn gate(&self) -> &'a Gate {
        &self.runs.gate
    }

    pub fn runtime(&self) -> &'a Handle {
        &self.runs.runtime
    }

    pub fn cleared(&self) -> Cleared {
        self.state.lock().cleared.clone()
    }

    pub fn classification(&self) -> Classification {
        self.state.lock().cleared.classification()
    }

    /// The highest classification that it has been given, which may be lower than the one it was launched with.
    pub fn has_read(&self) -> Option<Classification> {
        self.state.lock().has_read
    }

    pub fn untrusted(&self) -> bool {
        self.state.lock().untrusted
    }

    pub fn may_see(&self, classification: Classification) -> bool {
        self.cleared_for(classification).is_ok()
    }

    /// Call it before anything is given to the model. It refuses what the route may not see, and otherwise the run
    /// carries that classification and trust from here on.
    pub fn reads(&self, classification: Classification, trust: Trust) -> Result<()> {
        self.reads_from(&[], classification, trust)
    }

    /// As [`Self::reads`], for an app's data.
    pub fn reads_app(&self, app: &AppId, classification: Classification, trust: Trust) -> Result<()> {
        self.reads_from(&[Source::App(app.clone())], classification, trust)
    }

    pub fn unless_stopped(&self) -> Result<()> {
        if self.stop.is_cancelled() { Err(ModelError::Cancelled.into()) } else { Ok(()) }
    }

    /// Does `work`, which blocks. At Stop `interrupt` is called until it returns, as it may not be listening yet.
    pub fn interruptible<T>(&self, interrupt: impl Fn() + Send + 'static, work: impl FnOnce() -> T) -> T {
        let (stop, done) = (self.stop.clone(), CancellationToken::new());
        let _ending = done.clone().drop_guard();
        self.runtime().spawn(done.run_until_cancelled_owned(async move {
            stop.cancelled().await;
            loop {
                interrupt();
                tokio::time::sleep(INTERRUPT_AGAIN).await;
            }
        }));
        work()
    }

    /// Warns once that the budget is nearly spent, and once that it is.
    pub(crate) fn alert(&self, alert: Option<&BudgetAlert>) {
        let Some(alert) = alert else { return };
        let before = self.state.lock().alerted.replace(alert.spent);
        if before != Some(alert.spent) {
            (self.watch)(Event::Warned(&alert.to_string()));
        }
    }

    fn cleared_for(&self, classification: Classification) -> Result<Cleared> {
        match self.cleared() {
            cleared if classification <= cleared.classification() => Ok(cleared),
            cleared => self.runs.models.raise(&cleared, classification, false).map_err(|error| match error.code {
                // A plain retry would begin as low as this run did, and so be asked nothing.
                Code::Unconfirmed => {
                    let (model, word) = (cleared.model(), classification.word());
                    let next = format!("Retry as {word} to confirm that.");
                    Error::new(error.code, format!("{model} runs in the cloud, and would be given {word} data. {next}"))
                }
                _ => error,
            }),
        }
    }

    /// As [`Self::reads`], and its conversation rises with `sources` from here on.
    pub fn reads_from(&self, sources: &[Source], classification: Classification, trust: Trust) -> Result<()> {
        let (cleared, untrusted) = (self.cleared_for(classification)?, trust == Trust::Untrusted);
        if classification > self.classification() || untrusted && !self.untrusted() {
            self.runs.gate.ledger.raise(self.run, classification, trust)?;
        }
        {
            let mut state = self.state.lock();
            if classification > state.cleared.classification() {
                state.cleared = cleared;
            }
            state.has_read = state.has_read.max(Some(classification));
            state.untrusted |= untrusted;
        }
        (self.watch)(Event::Read { classification, untrusted, sources });
        Ok(())
    }
}
