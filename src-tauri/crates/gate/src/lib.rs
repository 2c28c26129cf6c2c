//! The one gate. Every call that can touch an app passes here, and gets a [`Permit`] or does not run.

mod approvals;
mod card;
mod events;
mod ledger;
mod model_run;
mod policy;
mod row_changes;
mod standing;
mod tool;
mod usage;
mod web;

use std::{cell::Cell, sync::Arc};

use serde_json::{Value, json};
use whittle_store::{AppId, Code, Error, ReleaseId, Result, RunId, Store};

pub use approvals::{Answer, Approvals, Attendance, MAX_WAITING, MAX_WAITING_FOR_ONE};
pub use card::{Approval, ApprovalId, Labelled, Proposal, Wording};
pub use events::{Event, EventId, EventKind};
pub use ledger::{Ledger, NewRun, Run, RunKind, Status};
pub use model_run::{ASK, Decision, ModelRun};
pub use policy::{Caller, Channel, ClientId, Effect, Place, Stage, Tier, Trust};
pub use row_changes::{CellChange, RowChange, RowChanges, RowVerb, TableChanges};
pub use standing::{GivenAnswer, Lasting, Span, Standing, StandingAnswer};
pub use tool::{ToolPermit, ToolUse};
pub use usage::Usage;
pub use web::{Seen, WebPermit, WebQuestion, WebRead, WebTarget};

use approvals::Question;
use policy::Verdict;
use standing::Binding;

/// How often one call is put to the person while the rows that it would change keep changing.
const MAX_ASKINGS: u32 = 3;

/// What a caller wants done.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub caller: Caller,
    pub app: &'a AppId,
    pub release: Option<&'a ReleaseId>,
    pub stage: Stage,
    pub operation: &'a str,
    pub effect: Effect,
    pub input: &'a Value,
}

/// Leave to do one call. Only the gate makes one, and it does not outlive the call.
///
/// ```compile_fail
/// fn forge(call: whittle_gate::Call<'_>) -> whittle_gate::Permit<'_> {
///     whittle_gate::Permit::own(call)
/// }
/// ```
#[derive(Debug)]
pub struct Permit<'a> {
    call: Call<'a>,
    /// The run that records it, and who answered. The person's own read or write has neither.
    record: Option<(RunId, Option<&'a Answer>)>,
    approved: Option<&'a RowChanges>,
    overtaken: Cell<bool>,
}

impl<'a> Permit<'a> {
    fn own(call: Call<'a>) -> Self {
        Self { call, record: None, approved: None, overtaken: Cell::new(false) }
    }

    /// Gated work reads what to do from here, so it cannot differ from what was allowed.
    pub fn call(&self) -> &Call<'a> {
        &self.call
    }

    /// The run that records the call, unless it is the person's own read or write.
    pub fn run(&self) -> Option<RunId> {
        self.record.map(|(run, _)| run)
    }

    /// Where the person was, if they were asked about this very call.
    pub fn place(&self) -> Option<Place> {
        match self.record? {
            (_, Some(Answer::Approved { place })) => Some(*place),
            _ => None,
        }
    }

    /// The rows that the person was shown, which are all that the call may change.
    pub fn approved_rows(&self) -> Option<&RowChanges> {
        self.approved
    }

    /// Fails unless `hash` is that of the approved rows. The work must then roll back, and the gate asks again.
    pub fn holds_for(&self, hash: &str) -> Result<()> {
        if self.approved.is_none_or(|rows| rows.hash == hash) {
            return Ok(());
        }
        self.overtaken.set(true);
        let operation = self.call.operation;
        let message = format!("{operation} did not run, because it would change other rows than were approved.");
        Err(Error::new(Code::Conflict, message))
    }
}

/// Leave to try a call and roll it back, in order to show the person what it would do.
#[derive(Debug)]
pub struct DryPermit<'a>(Call<'a>);

impl<'a> DryPermit<'a> {
    pub fn call(&self) -> &Call<'a> {
        &self.0
    }
}

/// Where the words of a question come from.
#[derive(Clone, Copy)]
enum Asking<'a> {
    Plainly,
    Showing(&'a dyn Fn(&DryPermit<'_>) -> Result<Proposal>),
    Confirming(&'a Wording),
}

pub struct Gate {
    pub ledger: Arc<Ledger>,
    pub approvals: Approvals,
    pub standing: Standing,
    store: Arc<Store>,
}

impl Gate {
    /// Also closes whatever the last host left open.
    pub fn open(store: Arc<Store>) -> Result<Arc<Self>> {
        let (ledger, standing) = (Arc::new(Ledger::open(store.clone())?), Standing::new(store.clone()));
        let approvals = Approvals::open(store.clone(), ledger.clone(), standing.outdated.clone())?;
        Ok(Arc::new(Self { ledger, approvals, standing, store }))
    }

    /// Runs `work` if the policy or the person allows it. Blocks while the person is asked.
    pub fn pass<T>(&self, call: Call<'_>, work: impl FnOnce(&Permit<'_>) -> Result<T>) -> Result<T> {
        // What leaves the machine is recorded before it does, whoever sends it.
        if call.caller.channel() != Channel::User || call.effect == Effect::External {
            return self.in_run(call.caller, call.operation, Some(call.app), |run| {
                self.attempt(run, call, Asking::Plainly, false, work)
            });
        }
        if call.effect == Effect::Read {
            return work(&Permit::own(call));
        }
        let started_at = self.store.clock.now_ms();
        let outcome = work(&Permit::own(call));
        self.ledger.note(
            NewRun::of_call(Channel::User, call.operation, Some(call.app)),
            started_at,
            outcome.as_ref().err(),
        );
        outcome
    }

    /// As [`Self::pass`], but a question shows what `propose` gives, and if that fails nobody is asked. Where the work
    /// finds that it would change other rows than were shown, the person is asked again.
    pub fn pass_shown<T>(
        &self,
        call: Call<'_>,
        propose: impl Fn(&DryPermit<'_>) -> Result<Proposal>,
        work: impl Fn(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        if call.caller.channel() == Channel::User {
            return self.pass(call, work);
        }
        self.in_run(call.caller, call.operation, Some(call.app), |run| {
            let mut askings = 0;
            loop {
                let mut overtaken = false;
                let outcome = self.attempt(run, call, Asking::Showing(&propose), askings > 0, |permit| {
                    work(permit).inspect_err(|_| overtaken = permit.overtaken.get())
                });
                askings += 1;
                if !overtaken || askings == MAX_ASKINGS {
                    return outcome;
                }
            }
        })
    }

    /// Asks in the caller's own words, whatever the effect. No standing answer covers it.
    pub fn confirm<T>(
        &self,
        call: Call<'_>,
        wording: Wording,
        work: impl FnOnce(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        self.in_run(call.caller, call.operation, Some(call.app), |run| {
            self.attempt(run, call, Asking::Confirming(&wording), false, work)
        })
    }

    /// For a granted call that an allowed operation makes: it is recorded under the same answer, and asks nobody.
    pub fn pass_within<T>(
        &self,
        outer: &Permit<'_>,
        call: Call<'_>,
        work: impl FnOnce(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        if outer.call.effect != Effect::External || outer.call.caller != call.caller {
            return Err(Error::new(Code::Denied, "Only an external operation can call another app."));
        }
        match outer.record {
            Some((run, answer)) => self.record(run, call, answer, None, work),
            None => self.pass(call, work),
        }
    }

    /// Records an answer that the person gives ahead of a run's questions.
    pub fn stand(&self, answer: &StandingAnswer<'_>) -> Result<()> {
        self.standing.give_for_run(answer.run, answer.app.as_str(), answer.operations, answer.reason, answer.place)
    }

    /// Approves a question, and makes that the standing answer to its asker for the operation.
    pub fn allow_always(&self, id: ApprovalId, span: Span, place: Place) -> Result<()> {
        self.approvals.settle(id, true, place, |Question { approval, binding, .. }| {
            let Some(binding) = binding else {
                let verb = if approval.task { "Allow" } else { "Approve" };
                return Err(Error::new(Code::Invalid, format!("That is asked each time. {verb} it once, or deny it.")));
            };
            // Held until the answer is saved, so that an edit either comes first or takes it away.
            let outdated = self.standing.outdated.lock();
            if outdated.contains(&approval.run) {
                let message = format!("{} has changed since it asked. Approve this once, or deny it.", approval.asker);
                return Err(Error::new(Code::Conflict, message));
            }
            self.standing.keep(approval, binding, span, place)
        })
    }

    /// In the caller's run, or else in one of the call's own.
    fn in_run<T>(
        &self,
        caller: Caller,
        operation: &str,
        app: Option<&AppId>,
        work: impl FnOnce(RunId) -> Result<T>,
    ) -> Result<T> {
        let own = || NewRun::of_call(caller.channel(), operation, app);
        let run = match (caller.run(), caller) {
            (Some(run), _) => return work(run),
            (None, Caller::Mcp(client)) => self.ledger.begin_for(&own(), client.0)?,
            (None, _) => self.ledger.begin(&own())?,
        };
        let outcome = work(run);
        if let Err(error) = self.ledger.end(run, outcome.as_ref().err()) {
            tracing::error!(%error, "could not record the end of a run");
        }
        outcome
    }

    fn attempt<T>(
        &self,
        run: RunId,
        call: Call<'_>,
        asking: Asking<'_>,
        again: bool,
        work: impl FnOnce(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        let run = self.running(run)?;
        let is_confirmation = matches!(asking, Asking::Confirming(_));
        if !policy::grants(run.tier, if is_confirmation { Effect::Write } else { call.effect }) {
            return self.record(run.id, call, Some(&Answer::Reader), None, work);
        }
        let standing = match (policy::decide(call.caller.channel(), call.effect, call.stage), asking) {
            (Verdict::Refuse, _) => return Err(refusal(&call)),
            (_, Asking::Confirming(_)) => None,
            (Verdict::Run, _) => return self.record(run.id, call, None, None, work),
            (Verdict::Ask, _) => self.standing.covering(&run, &call)?,
        };
        if standing.is_some() {
            return self.record(run.id, call, standing.as_ref(), None, work);
        }
        let fingerprint = self.standing.fingerprint(call.app)?;
        let asker = self.approvals.asker(&run);
        let (mut approval, relay) = match asking {
            Asking::Plainly => (Approval::plain(&call, asker), false),
            Asking::Showing(propose) => (Approval::showing(&call, asker, propose(&DryPermit(call))?, again), true),
            Asking::Confirming(wording) => (Approval::worded(&call, asker, wording), wording.relay),
        };
        if self.standing.could_leak(&run, call.app)? {
            approval.warn(&format!(
                "It has read private data, and could copy that into {}, which is classified lower.",
                approval.app_name
            ));
        }
        let can_stand = approval.warning.is_none()
            && matches!(asking, Asking::Showing(_))
            && call.stage == Stage::Live
            && policy::can_stand(run.untrusted, call.effect);
        let source = run.source.filter(|_| can_stand);
        let binding = source.map(|source| Binding { source, fingerprint: fingerprint.clone(), toolbox: None });
        let rows = approval.rows.clone();
        let answer = self.approvals.ask(&run, call.release, Question { approval, binding, relay })?;
        self.record(run.id, call, Some(&answer), rows.as_ref(), |permit| {
            // Both may have changed while the question waited.
            self.running(run.id)?;
            if call.effect == Effect::External && self.standing.fingerprint(call.app)? != fingerprint {
                let message = "What the app may reach changed after this call was allowed. Make it again.";
                return Err(Error::new(Code::Conflict, message));
            }
            work(permit)
        })
    }

    /// `answer` is who answered, or nobody where the policy needs no answer.
    fn record<T>(
        &self,
        run: RunId,
        call: Call<'_>,
        answer: Option<&Answer>,
        approved: Option<&RowChanges>,
        work: impl FnOnce(&Permit<'_>) -> Result<T>,
    ) -> Result<T> {
        let detail = json!({
            "app": call.app,
            "release": call.release,
            "effect": call.effect,
            "inputHash": approvals::input_hash(call.input),
            "allowedBy": answer,
        });
        let permit = Permit { call, record: Some((run, answer)), approved, overtaken: Cell::new(false) };
        self.recorded(run, call.operation, &detail, answer, || work(&permit))
    }

    /// Does `work` unless `answer` denies it, and has it in the ledger first.
    fn recorded<T>(
        &self,
        run: RunId,
        name: &str,
        detail: &Value,
        answer: Option<&Answer>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let event = self.ledger.begin_span(run, EventKind::Call, name, detail)?;
        let outcome = answer.and_then(|answer| answer.denial(name)).map_or_else(work, Err);
        // The work is done either way: a failure to say so leaves it unknown, and must not look like a failed call.
        if let Err(error) = self.ledger.end_event(event, outcome.as_ref().err()) {
            tracing::error!(%error, "could not record the end of a call");
        }
        outcome
    }

    fn running(&self, run: RunId) -> Result<Run> {
        let ended = || Error::new(Code::Cancelled, "This run has ended, so nothing more is done for it.");
        Some(self.ledger.run(run)?).filter(|run| run.status == Status::Running).ok_or_else(ended)
    }
}

fn refusal(call: &Call<'_>) -> Error {
    let message = format!("{} reaches outside the app, which a preview may not. Activate it first.", call.operation);
    Error::new(Code::Denied, message)
}
