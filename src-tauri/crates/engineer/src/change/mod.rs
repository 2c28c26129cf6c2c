//! The person's commands on a change. An app has at most one that is open.

pub mod brief;
mod planning;
mod pointing;
pub mod revise;
mod stepwise;
pub mod types;
mod verdict;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whittle_apps::{Accepted, Activation, Apps, Source};
use whittle_gate::Place;
use whittle_locale::line;
use whittle_store::{AppId, Change, Code, Error, ReleaseId, Result};

use crate::{
    AppChange, ChangeMessage, ChangeStatus, Engineer, LogLevel, NewChange, PlanState, Retry, STOP_WAIT, Work,
    job::Job,
    needs_no_retry,
    plan::site::Footing,
    records::{Record, Records},
    words,
};

const LONGEST_OUTLINE: usize = 2_000;
/// Stands as a release's request where the engineer made no edit.
const BY_HAND: &str = "Edited outside Whittle";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    change: AppChange,
    /// Where the person last asked or retried.
    place: Place,
    yes: bool,
    /// How many of the requests the model has been sent, and how many it had been sent at its last saved edit.
    heard: usize,
    answered: usize,
    /// The draft as it last came to the review.
    reviewed: Option<Source>,
    /// How many of the requests that draft answers.
    #[serde(default)]
    proven: usize,
    /// The model has had its one round of questions.
    #[serde(default)]
    asked: bool,
    #[serde(default)]
    footing: Footing,
}

impl State {
    fn has_news(&self) -> bool {
        self.heard < self.change.requests.len()
    }

    fn close(&mut self, status: ChangeStatus) {
        (self.change.status, self.change.work.failure, self.reviewed) = (status, None, None);
    }

    /// What the release is recorded as answering.
    fn request(&self) -> String {
        let answered = self.change.requests[..self.answered].iter().map(|message| message.request.as_str());
        if self.answered == 0 { BY_HAND.to_owned() } else { answered.collect::<Vec<_>>().join("\n") }
    }
}

impl Record for State {
    const TABLE: &'static str = "changes";
    const NOUN: &'static str = "change";

    fn all(engineer: &Engineer) -> &Records<Self> {
        &engineer.changes
    }

    fn set_id(&mut self, id: u32) {
        self.change.id = id;
    }

    fn is_open(&self) -> bool {
        !matches!(self.change.status, ChangeStatus::Live | ChangeStatus::Discarded)
    }

    fn news(&self) -> Change {
        Change::Draft { app: self.change.app.clone() }
    }

    fn subject(&self) -> (String, Option<AppId>) {
        (format!("A change to {}", self.change.app), Some(self.change.app.clone()))
    }

    fn work(&mut self) -> &mut Work {
        &mut self.change.work
    }

    fn origin(&self, apps: &Apps) -> Result<Source> {
        let begun = self.footing.base.as_ref().map(|base| &base.source).or(self.reviewed.as_ref());
        begun.cloned().map_or_else(|| apps.live_source(&self.change.app), Ok)
    }

    fn fail(&mut self, error: &Error) {
        self.change.status = ChangeStatus::Failed;
        self.change.work.fail(error);
    }

    fn decline(&mut self, reason: &str) {
        self.change.work.tried.push(format!("The engineer said that it cannot be done: {reason}"));
    }
}

impl Engineer {
    /// Fails before anything is stored or sent if the routing policy does not allow the model.
    pub fn start_change(self: &Arc<Self>, place: Place, app: &AppId, new: NewChange) -> Result<AppChange> {
        let name = self.apps.get(app)?.name;
        if new.message.says_go_on() {
            return self.go_on_changing(place, app)?.ok_or_else(crate::go_on::nothing_left);
        }
        let requests = vec![self.admit(app, new.message)?];
        let work = Work::new(&self.models, &new.terms, self.store.clock.now_ms())?;
        let (app_id, status, (summaries, taken_back, questions)) =
            (app.clone(), ChangeStatus::Failed, Default::default());
        let change =
            AppChange { id: 0, app: app_id, build: None, status, requests, summaries, taken_back, questions, work };
        let state = State {
            change,
            place,
            yes: new.terms.yes,
            heard: 0,
            answered: 0,
            asked: false,
            reviewed: None,
            proven: 0,
            footing: Footing::default(),
        };
        let id = self.changes.insert(state).map_err(|error| match self.open_change(app) {
            Ok(Some(_)) => {
                let message = format!("{name} has a change open already. Add to that one, activate it or discard it.");
                Error::new(Code::Conflict, message)
            }
            _ => error,
        })?;
        self.revise(id, place, &Retry::default(), |_| Ok(()))
    }

    /// The app's open change.
    pub fn change(&self, app: &AppId) -> Result<Option<AppChange>> {
        self.open_change(app)?.map(|id| self.shown_change(id)).transpose()
    }

    /// The app's newest change, open or not.
    pub fn last_change(&self, app: &AppId) -> Result<Option<AppChange>> {
        self.changes.newest("app = ?", [app])?.map(|id| self.shown_change(id)).transpose()
    }

    /// Every open change, newest first. Those that are not working wait for the person.
    pub fn changes(&self) -> Result<Vec<AppChange>> {
        Ok(self.changes.open()?.into_iter().map(|state| state.change).collect())
    }

    /// Steers the next step, or takes the draft up again. An earlier `yes` was not given for this, so it lapses.
    pub fn send_change(self: &Arc<Self>, place: Place, app: &AppId, message: ChangeMessage) -> Result<AppChange> {
        if message.says_go_on()
            && let Some(change) = self.go_on_changing(place, app)?
        {
            return Ok(change);
        }
        let (id, message) = (self.required_change(app)?, self.admit(app, message)?);
        if let Some(change) = self.answer_question(place, id, &message.request)? {
            return Ok(change);
        }
        let hear = |state: &mut State| {
            state.change.requests.push(message.clone());
            (state.place, state.yes) = (place, false);
        };
        let steered = self.changes.update(id, |state| {
            Ok(state.change.work.working.then(|| {
                hear(state);
                state.change.clone()
            }))
        })?;
        let resume = |state: &mut State| {
            let plan = &mut state.change.work.plan;
            // Nothing came of such a plan, so the message starts afresh.
            plan.take_if(|plan| plan.undo.is_none() && plan.steps.iter().all(|step| step.state.is_left_out()));
            let stopped = plan.as_mut().filter(|plan| plan.state == PlanState::Stopped);
            match stopped.is_some_and(|plan| plan.hear(&brief::said(&message))) {
                true => state.yes = false,
                false => hear(state),
            }
            self.retry_plan(&mut state.change.work, place, &Retry::default())
        };
        steered.map_or_else(|| self.revise(id, place, &Retry::default(), resume), Ok)
    }

    pub fn stop_change(&self, app: &AppId) -> Result<AppChange> {
        let id = self.required_change(app)?;
        self.changes.stop(id, Some(STOP_WAIT));
        Ok(self.changes.shown(id)?.change)
    }

    /// Goes on from the draft as it stands, in a new run.
    pub fn retry_change(self: &Arc<Self>, place: Place, app: &AppId, retry: &Retry) -> Result<AppChange> {
        self.revise(self.required_change(app)?, place, retry, |state| match state.change.status {
            ChangeStatus::Failed => {
                // It was given for one run, and the draft may have been edited since.
                state.yes = false;
                self.retry_plan(&mut state.change.work, place, retry)
            }
            _ => Err(needs_no_retry("change")),
        })
    }

    /// Activates the draft that was reviewed, whoever made it, and closes its change.
    pub fn activate(&self, place: Place, app: &AppId, draft: &ReleaseId, accepted: Accepted<'_>) -> Result<Activation> {
        self.decide(app, |request| {
            let activation = self.apps.activate_draft(place, app, draft, accepted, request)?;
            Ok((matches!(activation, Activation::Live { .. }).then_some(ChangeStatus::Live), activation))
        })
    }

    /// Stops any work, puts the workspace back to the live source, and closes the change.
    pub fn discard_draft(&self, place: Place, app: &AppId) -> Result<()> {
        self.stop_fully(app)?;
        self.decide(app, |_| Ok((Some(ChangeStatus::Discarded), self.apps.discard_draft(place, app)?)))
    }

    /// Stops and closes the change of an app that is about to be removed. Its draft is left as it is.
    pub fn abandon_change(&self, app: &AppId) -> Result<()> {
        self.stop_fully(app)?;
        self.decide(app, |_| Ok((Some(ChangeStatus::Discarded), ())))
    }

    pub(crate) fn recover_changes(&self) -> Result<()> {
        for State { change, reviewed, answered, .. } in self.changes.open()? {
            // The last host may have ended between an activation and the closing of its change.
            let proven = reviewed.filter(|_| answered == change.requests.len());
            let went_live =
                proven.is_some_and(|draft| self.apps.live_source(&change.app).is_ok_and(|live| live == draft));
            if change.work.working || went_live {
                self.changes.update(change.id, |state| {
                    Self::interrupt(state);
                    if went_live {
                        state.close(ChangeStatus::Live);
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn stop_fully(&self, app: &AppId) -> Result<()> {
        self.open_change(app)?.into_iter().for_each(|id| self.changes.stop(id, None));
        Ok(())
    }

    /// Holds the open change, if there is one, so that no message starts an edit while `act` runs.
    /// `act` is given the release's request, and says how the change is closed, if it is.
    fn decide<T>(&self, app: &AppId, act: impl FnOnce(&str) -> Result<(Option<ChangeStatus>, T)>) -> Result<T> {
        let Some(id) = self.open_change(app)? else { return Ok(act(BY_HAND)?.1) };
        let (request, _) = self.changes.begin(id, |state| Ok(state.request()))?;
        let outcome = act(&request);
        self.changes.finish(id, |state| {
            if let Ok((Some(status), _)) = outcome {
                state.close(status);
            }
        })?;
        Ok(outcome?.1)
    }

    fn revise(
        self: &Arc<Self>,
        id: u32,
        place: Place,
        choice: &Retry,
        command: impl FnOnce(&mut State) -> Result<()>,
    ) -> Result<AppChange> {
        let command = |state: &mut State| {
            if !state.is_open() {
                return Err(none_open(&state.change.app));
            }
            command(state)?;
            (state.change.status, state.place) = (ChangeStatus::Working, place);
            Ok(())
        };
        Ok(self.launch(id, choice, command, Job::revise, Job::<State>::settle)?.change)
    }

    /// The message as it may be stored and sent.
    pub(crate) fn admit(&self, app: &AppId, message: ChangeMessage) -> Result<ChangeMessage> {
        let outline = message.outline.map(|text| line(&text, LONGEST_OUTLINE)).filter(|text| !text.is_empty());
        let request = match outline.is_some() && message.request.trim().is_empty() {
            true => "Fix this error.",
            false => words(&message.request, "Say what you would like to change.")?,
        };
        let pointed = match message.pointed {
            Some(pointed) => pointed.within(&self.apps.draft(app)?).or(pointed.within(&self.apps.released(app)?)),
            None => None,
        };
        Ok(ChangeMessage { request: request.to_owned(), pointed, outline })
    }

    pub fn shown_change(&self, id: u32) -> Result<AppChange> {
        let mut change = self.changes.shown(id)?.change;
        self.assign(&mut change.work);
        Ok(change)
    }

    fn open_change(&self, app: &AppId) -> Result<Option<u32>> {
        self.changes.newest("app = ? and open", [app])
    }

    fn required_change(&self, app: &AppId) -> Result<u32> {
        self.open_change(app)?.ok_or_else(|| none_open(app))
    }
}

impl Job<State> {
    /// A message that came too late for the last step keeps the job working.
    fn settle(&self, state: &mut State, outcome: Result<revise::Outcome>) {
        let now = self.engineer.store.clock.now_ms();
        let stops_plan = state.change.work.running_plan().is_some();
        let had_its_say = outcome.as_ref().err().is_none_or(|error| error.code == Code::Refused && !stops_plan);
        let planned = matches!(outcome, Ok(revise::Outcome::Planned));
        if planned && self.await_start(state) {
            return;
        }
        if outcome.is_ok() && !planned {
            // The model made the change in one edit after all.
            state.change.work.plan.take_if(|plan| plan.state == PlanState::Proposed);
        }
        if had_its_say && state.has_news() {
            if let Ok(revise::Outcome::Live) = outcome {
                state.change.requests.drain(..state.heard);
                state.change.summaries.clear();
                state.change.work.not_done.clear();
                (state.heard, state.answered, state.proven, state.reviewed) = (0, 0, 0, None);
            }
            return;
        }
        match self.end(state, outcome) {
            Some(revise::Outcome::Live) => state.close(ChangeStatus::Live),
            Some(revise::Outcome::Planned) => state.change.status = ChangeStatus::Planned,
            Some(revise::Outcome::Review) => {
                (state.change.status, state.yes) = (ChangeStatus::Review, false);
                state.change.work.note(now, LogLevel::Ok, "The change is ready for you to review.");
            }
            None => {}
        }
        self.engineer.rest_plan(&mut state.change.work);
    }
}

fn none_open(app: &AppId) -> Error {
    Error::new(Code::NotFound, format!("{app} has no open change. Ask for one first."))
}
