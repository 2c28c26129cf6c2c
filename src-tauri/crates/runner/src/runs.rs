//! The one place where a model's run starts and ends: the ledger, the budget and the queue.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use serde_json::json;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use whittle_costs::{Costs, Urgency};
use whittle_gate::{ASK, Channel, Decision, EventKind, Gate, ModelRun, NewRun, RunKind, Status, Tier};
use whittle_models::{Cleared, ModelError, Models};
use whittle_store::{AppId, Change, Code, Error, Result, RunId, Store, config::Config};

use crate::{
    Event, Overheard, Runner,
    apart::Payer,
    queue::{Queue, Ticket},
};

/// Unless the config says otherwise.
pub const DEFAULT_AT_ONCE: u32 = 3;

pub struct Launch<'a> {
    pub kind: RunKind,
    /// It goes in the ledger, so it holds none of the person's words.
    pub title: String,
    pub app: Option<AppId>,
    pub conversation: Option<u32>,
    /// The id of the build or change that it works on.
    pub subject: Option<u32>,
    pub cleared: Cleared,
    pub tier: Tier,
    /// It goes on from a conversation that has read untrusted content.
    pub untrusted: bool,
    /// Whether the standing answers given to Ask cover it, and its questions can give one.
    pub standing: bool,
    pub urgency: Urgency,
    pub stop: &'a CancellationToken,
    pub watch: &'a (dyn Fn(Event<'_>) + Sync),
}

type Listener = Box<dyn Fn(&Overheard<'_>) + Send + Sync>;

/// What a feature works with that both starts runs and accounts for them.
pub struct Parts {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub models: Arc<Models>,
    pub costs: Arc<Costs>,
    pub runs: Arc<Runs>,
    pub runtime: Handle,
}

pub struct Runs {
    pub(crate) store: Arc<Store>,
    pub(crate) gate: Arc<Gate>,
    pub(crate) models: Arc<Models>,
    pub(crate) costs: Arc<Costs>,
    pub(crate) runtime: Handle,
    pub(crate) listener: OnceLock<Listener>,
    pub(crate) payer: OnceLock<Payer>,
    queue: Queue,
}

impl Runs {
    /// Touches no file.
    pub fn new(
        store: Arc<Store>,
        gate: Arc<Gate>,
        models: Arc<Models>,
        costs: Arc<Costs>,
        runtime: Handle,
    ) -> Arc<Self> {
        let (listener, payer, queue) = Default::default();
        let runs = Arc::new(Self { store, gate, models, costs, runtime, listener, payer, queue });
        let weak = Arc::downgrade(&runs);
        runs.store.changes.listen(move |change| {
            if *change == Change::Config
                && let Some(runs) = weak.upgrade().filter(|runs| !runs.queue.is_empty())
            {
                runs.runtime.clone().spawn_blocking(move || runs.read_setting());
            }
            weak.strong_count() > 0
        });
        runs
    }

    pub fn parts(self: &Arc<Self>) -> Parts {
        Parts {
            store: self.store.clone(),
            gate: self.gate.clone(),
            models: self.models.clone(),
            costs: self.costs.clone(),
            runs: self.clone(),
            runtime: self.runtime.clone(),
        }
    }

    /// Shows `listener` the text of every model call, which nothing stores. Only the first call counts.
    pub fn overhear(&self, listener: impl Fn(&Overheard<'_>) + Send + Sync + 'static) {
        self.listener.get_or_init(|| Box::new(listener));
    }

    /// Stops a model's run, whether it works or waits. False if there is no such run under way.
    pub fn stop(&self, run: RunId) -> bool {
        self.queue.stopper(run).map(|stop| stop.cancel()).is_some()
    }

    /// Whether the run was stopped or cut off while it waited for the person's answer, so that the call never began.
    pub fn ended_asking(&self, run: RunId) -> Result<bool> {
        let question = self.gate.ledger.events(run)?.into_iter().rfind(|event| event.kind == EventKind::Approval);
        Ok(question.is_some_and(|question| matches!(question.status, Status::Cancelled | Status::Unknown)))
    }

    /// Does `work` as one run, once its turn has come. Blocks until it has ended.
    pub fn run<T>(&self, launch: Launch<'_>, work: impl FnOnce(&Runner<'_>) -> Result<T>) -> Result<T> {
        let run = self.begin(&launch)?;
        // It takes a moment, and the person cannot go on typing until it has.
        let waits = launch.kind != RunKind::Transcription;
        let runner = Runner::new(self, run, launch);
        let end = |error: Option<&Error>| {
            if let Err(error) = self.gate.ledger.end(run, error) {
                tracing::error!(%error, "could not record the end of a run");
            }
        };
        let _ticket = self.admit(&runner, waits).inspect_err(|error| end(Some(error)))?;
        let (gate, stop) = (self.gate.clone(), runner.stop.clone());
        let withdrawal = self.runtime.spawn(async move {
            stop.cancelled().await;
            gate.approvals.withdraw(run);
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            (runner.watch)(Event::Started(run));
            work(&runner)
        }));
        withdrawal.abort();
        let outcome =
            outcome.unwrap_or_else(|_| Err(Error::new(Code::Internal, "Whittle hit a fault of its own. Retry.")));
        match &outcome {
            // It had begun, so it was not skipped.
            Err(Error { code: Code::Held | Code::Busy, message, .. }) => end(Some(&Error::new(Code::Limit, message))),
            _ => end(outcome.as_ref().err()),
        }
        outcome
    }

    fn begin(&self, launch: &Launch<'_>) -> Result<RunId> {
        let &Launch { kind, tier, untrusted, conversation, subject, ref cleared, .. } = launch;
        let (model, classification) = (cleared.model(), cleared.classification());
        let run = NewRun {
            kind,
            title: launch.title.clone(),
            channel: Channel::Ai,
            app: launch.app.clone(),
            classification: Some(classification),
            route: Some(model.route().to_owned()),
            model: Some(model.model().to_owned()),
        };
        let decision = Decision {
            location: cleared.location(),
            classification,
            confirmed: cleared.confirmed(),
            reason: cleared.reason(),
        };
        let source = launch.standing.then_some(ASK);
        self.gate.ledger.begin_model(&run, &ModelRun { tier, untrusted, source, conversation, subject, decision })
    }

    /// Asks the budget first, so that work which is held does not wait to be told.
    fn admit(&self, runner: &Runner<'_>, waits: bool) -> Result<Ticket<'_>> {
        runner.alert(self.costs.admit(runner.urgency, &runner.cleared())?.as_ref());
        self.read_setting();
        let (run, ticket) = (runner.run, self.queue.join(runner.run, runner.stop));
        if let Some(ahead) = ticket.ahead().filter(|_| waits) {
            let wait = self.gate.ledger.begin_span(run, EventKind::Queue, "queue", &json!({ "ahead": ahead }))?;
            let turn = ticket.turn(|ahead| (runner.watch)(Event::Queued { run, ahead }));
            let stopped = self.runtime.block_on(runner.stop.run_until_cancelled(turn)).is_none();
            self.gate.ledger.end_span(wait, &json!({}), stopped.then(|| ModelError::Cancelled.into()).as_ref())?;
        }
        runner.unless_stopped()?;
        Ok(ticket)
    }

    fn read_setting(&self) {
        let at_once = Config::load(&self.store.root).ok().and_then(|config| config.runs.at_once);
        self.queue.allow(at_once.map_or(DEFAULT_AT_ONCE, u32::from) as usize);
    }
}
