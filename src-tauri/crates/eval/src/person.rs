//! Plays the person for one stage, the same way every time. It never retries, hints or edits.

use whittle_apps::{Accepted, Activation};
use whittle_engineer::{
    Advice, Approach, BuildStatus, ChangeMessage, ChangeStatus, Engineer, MOST_STEPS, NewBuild, NewChange,
    PlanDecision, PlanGo, PlanOwner, Terms, Work,
};
use whittle_gate::Place;
use whittle_models::{Cleared, ModelError};
use whittle_store::{AppId, Code, Error, Result};

use crate::{Condition, StageResult, scratch::Scratch, worker::Worker};

pub(crate) const PLACE: Place = Place::CommandLine;
/// Enough to answer every question and accept at every step. An engineer that wants more is going round.
const MOST_MOVES: usize = 2 * MOST_STEPS;

pub(crate) struct Person<'a> {
    pub worker: &'a Worker<'a>,
    pub engineer: &'a std::sync::Arc<Engineer>,
    pub cleared: &'a Cleared,
    pub condition: Condition,
    pub subject: &'a str,
}

impl Person<'_> {
    /// Succeeds once the stage is live.
    pub fn play(&self, scratch: &mut Scratch, stage: usize, result: &mut StageResult) -> Result<()> {
        let request = scratch.case.stages[stage].request.clone();
        let Some(app) = &scratch.app else { return self.build(request, &mut scratch.app, result) };
        self.change(request, app, result)?;

        let unchanged = || Error::new(Code::CheckFailed, "The change left the app as it was.");
        let review = scratch.apps.review(PLACE, app, false)?.ok_or_else(unchanged)?;
        // A rule that no longer holds takes no value away, and is often the very thing asked for.
        if review.impact.tables.iter().any(|table| table.loses_values()) && !scratch.case.stages[stage].accepts_loss {
            let refusal = "The review showed a loss that the request did not ask for, so it was not activated.";
            return Err(Error::new(Code::DataLoss, format!("{refusal}\n{}", review.impact.to_string().trim_end())));
        }
        let accepted = Accepted { loss: review.impact.loss.as_deref(), terms: review.comparison.terms.as_deref() };
        live(self.engineer.activate(PLACE, app, &review.comparison.draft, accepted)?)
    }

    fn build(&self, request: String, app: &mut Option<AppId>, result: &mut StageResult) -> Result<()> {
        let (model, classification, confirmed, approach) = self.choices();
        let new = NewBuild {
            request,
            terms: Terms { model, classification, confirmed, approach, yes: true, ..Terms::default() },
            ..NewBuild::default()
        };
        let id = self.engineer.start(PLACE, new)?.id;
        for _ in 0..MOST_MOVES {
            let build = self.at_rest(result, || self.engineer.get(id), |build| &build.work)?;
            app.clone_from(&build.app);
            match build.status {
                BuildStatus::Live => return Ok(()),
                BuildStatus::Review => return live(self.engineer.activate_build(PLACE, id, None)?),
                BuildStatus::Ready => drop(self.engineer.approve(PLACE, id)?),
                BuildStatus::Interviewing => {
                    let answer = build.question.as_ref().map_or("Just build it.", |question| &question.recommended);
                    self.engineer.reply(id, answer)?;
                }
                _ => self.stopped(&PlanOwner::Build { build: id }, &build.work, result)?,
            }
        }
        Err(endless())
    }

    /// Succeeds at the review.
    fn change(&self, request: String, app: &AppId, result: &mut StageResult) -> Result<()> {
        let (model, classification, confirmed, approach) = self.choices();
        let said = |request| ChangeMessage { request, ..ChangeMessage::default() };
        let new = NewChange {
            message: said(request),
            terms: Terms { model, classification, confirmed, approach, ..Terms::default() },
        };
        self.engineer.start_change(PLACE, app, new)?;
        let owner = PlanOwner::Change { app: app.clone() };
        let look = || self.engineer.last_change(app)?.ok_or_else(|| Error::new(Code::Internal, "The change is gone."));
        for _ in 0..MOST_MOVES {
            let change = self.at_rest(result, look, |change| &change.work)?;
            match (change.status, change.questions.first()) {
                (ChangeStatus::Review, _) => return Ok(()),
                (ChangeStatus::Planned, Some(question)) => {
                    self.engineer.send_change(PLACE, app, said(question.recommended.clone()))?;
                }
                (ChangeStatus::Planned, None) => drop(self.engineer.run_plan(PLACE, &owner, &PlanGo::default())?),
                _ => self.stopped(&owner, &change.work, result)?,
            }
        }
        Err(endless())
    }

    fn choices(&self) -> (Option<whittle_models::ModelId>, whittle_store::Classification, bool, Option<Approach>) {
        let approach = self.condition.planned.map(|planned| if planned { Approach::Planned } else { Approach::Direct });
        (Some(self.cleared.model().clone()), self.cleared.classification(), self.cleared.confirmed(), approach)
    }

    /// A step that only waits for a yes to a changed example gets it, as a review would. Anything else is the end.
    fn stopped(&self, owner: &PlanOwner, work: &Work, result: &mut StageResult) -> Result<()> {
        let stop = work.plan.as_ref().and_then(|plan| plan.stop.as_ref());
        if let Some(stop) = stop.filter(|stop| stop.advice == Advice::Accept) {
            result.accepted.extend(stop.changed.iter().map(|example| example.name.clone()));
            let go = PlanGo { decision: PlanDecision::Accept, ..PlanGo::default() };
            return self.engineer.run_plan(PLACE, owner, &go).map(drop);
        }
        let failure = work.failure.as_ref().ok_or_else(endless)?;
        result.tried.clone_from(&failure.tried);
        Err(Error::new(failure.code, &failure.message))
    }

    /// Waits for as long as the model takes. Only the route's own limit on silence ends a call.
    fn at_rest<T>(&self, result: &mut StageResult, look: impl Fn() -> Result<T>, work: fn(&T) -> &Work) -> Result<T> {
        loop {
            let seen = look()?;
            let Work { working, log, plan, not_done, .. } = work(&seen);
            result.steps = plan.as_ref().map(|plan| plan.steps.len() as u32);
            result.not_done.clone_from(not_done);
            if !working {
                return Ok(seen);
            }
            let doing = log.last().map_or("Asking the model.", |entry| &entry.text);
            self.worker.say(format!("{}: {doing}", self.subject));
            if self.worker.handle.is_stopped() || self.worker.woken.recv().is_err() {
                return Err(ModelError::Cancelled.into());
            }
        }
    }
}

fn live(activation: Activation) -> Result<()> {
    let Activation::Stopped { reason, review } = activation else { return Ok(()) };
    let failures: String = review.failures.iter().map(|failure| format!("\n{}", failure.outline)).collect();
    Err(Error::new(Code::CheckFailed, reason + &failures))
}

fn endless() -> Error {
    Error::new(Code::Limit, "The engineer kept asking, and never came to a review.")
}
