//! The person's commands on a build, and the work that each calls for.

use std::sync::Arc;

use whittle_gate::Place;
use whittle_runner::Conversation;
use whittle_store::{Code, Error, ProjectId, Result};

use crate::{
    Build, BuildId, BuildStatus, BuildSummary, Engineer, NewBuild, PlanGo, Question, Retry, STOP_WAIT, Work, interview,
    job::Job,
    needs_no_retry,
    state::{Stage, State},
    words,
};

/// Where a job leaves its build.
pub enum Outcome {
    Asked(Question),
    Ready,
    Review,
    Live,
}

impl Engineer {
    /// Those that were begun in a project, and are not yet live.
    pub fn builds_in(&self, project: ProjectId) -> Result<Vec<BuildId>> {
        let db = self.store.db.lock();
        let mut open = db.prepare_cached("select id from builds where open and state ->> 'project' = ?")?;
        Ok(open.query_map([project], |row| row.get(0).map(BuildId))?.collect::<Result<_, _>>()?)
    }

    /// Fails before anything is stored or sent if the routing policy does not allow the model.
    pub fn start(self: &Arc<Self>, place: Place, new: NewBuild) -> Result<Build> {
        let request = words(&new.request, "Say what you would like to build.")?;
        let build = Build {
            id: BuildId(0),
            request: request.to_owned(),
            status: BuildStatus::Interviewing,
            conversation: Vec::new(),
            question: None,
            spec: None,
            capabilities: Vec::new(),
            schedules: Vec::new(),
            app: None,
            criteria: Vec::new(),
            requests: Vec::new(),
            summaries: Vec::new(),
            work: Work::new(&self.models, &new.terms, self.store.clock.now_ms())?,
        };
        let mut state = State {
            build,
            project: new.project,
            stage: Stage::Interview,
            yes: new.terms.yes.then_some(place),
            asked: 0,
            enough: new.terms.yes || interview::says_just_build(request),
            no_tools: false,
            interview: Conversation::default(),
            reviewed: None,
            footing: Default::default(),
        };
        state.interview = Conversation::new(interview::recap(&state, self)?);
        let id = BuildId(self.builds.insert(state)?);
        self.go_on(id, None, &Retry::default(), |_| Ok(()))
    }

    /// The builds that are not yet live, newest first.
    pub fn list(&self) -> Result<Vec<BuildSummary>> {
        Ok(self.builds.open()?.iter().map(|state| state.build.summary()).collect())
    }

    pub fn get(&self, id: BuildId) -> Result<Build> {
        let mut build = self.builds.shown(id.0)?.build;
        self.assign(&mut build.work);
        Ok(build)
    }

    /// Answers the open question, or gives feedback on the spec, also after a failure.
    pub fn reply(self: &Arc<Self>, id: BuildId, text: &str) -> Result<Build> {
        let text = words(text, "Type an answer first.")?;
        if let Some(build) = self.hint_build_plan(id, text)? {
            return Ok(build);
        }
        self.go_on(id, None, &Retry::default(), |state| {
            interview::hear(state, text);
            Ok(())
        })
    }

    /// Ends the interview. The spec still waits for approval.
    pub fn just_build(self: &Arc<Self>, id: BuildId) -> Result<Build> {
        let waiting = self.builds.update(id.0, |state| {
            state.enough = true;
            Ok(state.build.question.is_some() && !state.build.work.working)
        })?;
        if waiting { self.reply(id, "Just build it.") } else { self.get(id) }
    }

    /// The one click: a standing answer for this run's edits to the draft, and for the app's first activation
    /// with the capabilities that the spec lists.
    pub fn approve(self: &Arc<Self>, place: Place, id: BuildId) -> Result<Build> {
        self.go_on(id, Some(place), &Retry::default(), |state| {
            state.approve()?;
            let work = &mut state.build.work;
            if work.plan.is_some() { self.set_going(work, place, &PlanGo::default()) } else { Ok(()) }
        })
    }

    /// Goes on from the conversation or the draft as it stands, in a new run.
    pub fn retry(self: &Arc<Self>, place: Place, id: BuildId, retry: &Retry) -> Result<Build> {
        self.go_on(id, Some(place), retry, |state| {
            if state.build.status != BuildStatus::Failed {
                return Err(needs_no_retry("build"));
            }
            if retry.model.as_ref().is_some_and(|model| *model != state.build.work.model) {
                // One provider's messages may carry what another refuses.
                state.interview = Conversation::new(interview::recap(state, self)?);
                state.no_tools = false;
            }
            // It was given for one run.
            state.yes = None;
            self.retry_plan(&mut state.build.work, place, retry)
        })
    }

    pub fn stop(&self, id: BuildId) -> Result<Build> {
        self.builds.stop(id.0, Some(STOP_WAIT));
        self.get(id)
    }

    /// Forgets the build and its draft. An app that went live is never touched.
    pub fn discard(&self, id: BuildId) -> Result<()> {
        self.builds.stop(id.0, None);
        let app = self.builds.remove(id.0)?.build.app;
        app.map_or(Ok(()), |app| self.apps.unreserve(&app))
    }

    /// `place` is where the person approved.
    pub(crate) fn go_on(
        self: &Arc<Self>,
        id: BuildId,
        place: Option<Place>,
        choice: &Retry,
        command: impl FnOnce(&mut State) -> Result<()>,
    ) -> Result<Build> {
        let command = |state: &mut State| {
            if state.build.status == BuildStatus::Live {
                return Err(Error::new(Code::Conflict, "This app is already live. Open it from Apps."));
            }
            command(state)?;
            state.build.status = match state.stage {
                Stage::Interview => BuildStatus::Interviewing,
                Stage::Construction => BuildStatus::Building,
            };
            Ok(())
        };
        Ok(self.launch(id.0, choice, command, move |job| job.build(place), Job::<State>::settle)?.build)
    }

    pub(crate) fn recover_builds(&self) -> Result<()> {
        for State { build, .. } in self.builds.open()?.iter().filter(|state| state.build.work.working) {
            let went_live = build.app.as_ref().is_some_and(|app| self.apps.get(app).is_ok());
            self.builds.update(build.id.0, |state| {
                Self::interrupt(state);
                if went_live {
                    (state.build.status, state.build.work.failure) = (BuildStatus::Live, None);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl Job<State> {
    fn build(&self, place: Option<Place>) -> Result<Outcome> {
        if let (Some(reviewed), Some(place)) = (self.state()?.reviewed, place) {
            return self.go_further(place, &reviewed);
        }
        if let (Stage::Construction, Some(place)) = (self.state()?.stage, place) {
            return self.construct(place, "Approved the spec");
        }
        let outcome = self.interview()?;
        let Outcome::Ready = outcome else { return Ok(outcome) };
        self.unless_stopped()?;
        let approved = self.update(|state| {
            state.build.status = BuildStatus::Ready;
            let yes = state.yes.take().filter(|_| state.build.capabilities.is_empty());
            let yes =
                yes.filter(|&place| self.engineer.start_ahead(&mut state.build.work, place) && state.approve().is_ok());
            // At the end of a plan, it may stand for the review too.
            state.yes = yes.filter(|_| state.build.work.plan.is_some());
            yes
        })?;
        approved.map_or(Ok(outcome), |place| self.construct(place, "Approved the spec ahead, with --yes"))
    }

    fn settle(&self, state: &mut State, outcome: Result<Outcome>) {
        match self.end(state, outcome) {
            Some(Outcome::Asked(question)) => state.build.question = Some(question),
            Some(Outcome::Ready) => state.build.status = BuildStatus::Ready,
            Some(Outcome::Review) => state.build.status = BuildStatus::Review,
            Some(Outcome::Live) => state.build.status = BuildStatus::Live,
            None => {}
        }
        self.engineer.rest_plan(&mut state.build.work);
    }
}
