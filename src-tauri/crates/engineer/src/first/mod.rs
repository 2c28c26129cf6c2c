//! The review of an app that has never been live. Its build then stands as the app's open change, so the one review
//! serves both.

mod further;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whittle_apps::{Accepted, Activation, Problem, Review, Source, grants::Declared};
use whittle_gate::Place;
use whittle_store::{AppId, Code, Error, ReleaseId, Result};

use crate::{
    AppChange, Build, BuildId, BuildStatus, ChangeMessage, ChangeStatus, Engineer, LogLevel, Retry, job::Job,
    state::State,
};

/// The draft as it last came to the review, and how many of the person's requests it answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reviewed {
    pub source: Source,
    answered: usize,
    /// What the model has since owned up to taking back.
    retired: Vec<String>,
}

impl Build {
    /// Nothing until it has come to its review.
    pub fn as_change(&self) -> Option<AppChange> {
        let status = match self.status {
            BuildStatus::Review => ChangeStatus::Review,
            BuildStatus::Live => ChangeStatus::Live,
            _ if self.requests.is_empty() => return None,
            BuildStatus::Failed => ChangeStatus::Failed,
            _ => ChangeStatus::Working,
        };
        Some(AppChange {
            id: self.id.0,
            app: self.app.clone()?,
            build: Some(self.id),
            status,
            requests: self.requests.clone(),
            summaries: self.summaries.clone(),
            taken_back: Vec::new(),
            questions: Vec::new(),
            work: self.work.clone(),
        })
    }

    fn app_in_review(&self) -> Result<AppId> {
        let message = match self.as_change() {
            Some(change) if change.status != ChangeStatus::Live => return Ok(change.app),
            Some(_) => "This app is already live. Open it from Apps.".into(),
            None => {
                format!("This build has not come to its review. Follow it with `whittle build --resume {}`.", self.id)
            }
        };
        Err(Error::new(Code::Conflict, message))
    }

    /// What `draft` asks for beyond the approved spec.
    fn overreach(&self, draft: &Source) -> Vec<Problem> {
        let approved = self.spec.as_ref().map(|spec| spec.capabilities.clone()).unwrap_or_default();
        let problem = |title| {
            Problem::in_file("app.toml", format!("It asks for more than the approved spec: {title}."))
                .fix("Put `[capabilities]` back as it was. A change can add one once the app is live.".to_owned())
        };
        Declared::of(draft).beyond(&approved).iter().map(|more| problem(more.asked().title)).collect()
    }
}

impl State {
    fn went_live(&mut self) {
        (self.build.status, self.build.work.failure, self.reviewed) = (BuildStatus::Live, None, None);
    }
}

impl Engineer {
    /// The newest build of this app, live or not.
    pub fn build_of(&self, app: &AppId) -> Result<Option<Build>> {
        let id = self.builds.newest("state ->> '$.build.app' = ?", [app])?;
        id.map(|id| self.get(BuildId(id))).transpose()
    }

    /// The approved spec has said yes to the capabilities, so the review lists them and has no terms.
    pub fn review_build(&self, place: Place, id: BuildId, fresh: bool) -> Result<Option<Review>> {
        let build = self.get(id)?;
        let app = build.app_in_review()?;
        self.apps.review(place, &app, fresh)?.map(|review| self.as_approved(&build, &app, review)).transpose()
    }

    /// Activates the draft that was reviewed, or with none named the draft as it stands.
    pub fn activate_build(&self, place: Place, id: BuildId, draft: Option<&ReleaseId>) -> Result<Activation> {
        let (build, _) = self.builds.begin(id.0, |state| Ok(state.build.clone()))?;
        let activation = build.app_in_review().and_then(|app| self.activate_new(place, &build, &app, draft));
        self.builds.finish(id.0, |state| {
            if let Ok(Activation::Live { app }) = &activation {
                state.build.work.note(self.store.clock.now_ms(), LogLevel::Ok, format!("{} is live.", app.name));
                state.went_live();
            }
        })?;
        activation
    }

    /// Another request on the same draft, which comes back to the review.
    pub fn keep_working(self: &Arc<Self>, place: Place, id: BuildId, message: ChangeMessage) -> Result<Build> {
        let app = self.get(id)?.app_in_review()?;
        if message.says_go_on()
            && let Some(build) = self.go_on_building(place, id)?
        {
            return Ok(build);
        }
        let (message, source) = (self.admit(&app, message)?, self.apps.draft(&app)?);
        self.go_on(id, Some(place), &Retry::default(), |state| {
            if state.build.status == BuildStatus::Review {
                state.reviewed = Some(Reviewed { source, answered: state.build.requests.len(), retired: Vec::new() });
                state.build.work.tried.clear();
            }
            state.build.requests.push(message);
            Ok(())
        })
    }

    /// The last host may have ended between an activation and the closing of its build.
    pub(crate) fn recover_reviews(&self) -> Result<()> {
        for State { build, .. } in self.builds.open()? {
            if !build.work.working && build.app_in_review().is_ok_and(|app| self.apps.get(&app).is_ok()) {
                self.builds.update(build.id.0, |state| {
                    state.went_live();
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn activate_new(&self, place: Place, build: &Build, app: &AppId, seen: Option<&ReleaseId>) -> Result<Activation> {
        let empty = || Error::new(Code::Conflict, "The draft has no files left. Discard this build.");
        let review = self.apps.review(place, app, false)?.ok_or_else(empty)?;
        let (draft, terms) = (review.comparison.draft.clone(), review.comparison.terms.clone());
        let review = Box::new(self.as_approved(build, app, review)?);
        let reason = if seen.is_some_and(|seen| *seen != draft) || self.apps.draft(app)?.id() != draft {
            "The draft has changed since this review. Look again."
        } else if !review.can_activate() {
            "The draft has problems, so it cannot be activated."
        } else {
            let accepted = Accepted { loss: None, terms: terms.as_deref() };
            return match self.apps.activate_draft(place, app, &draft, accepted, "The first release")? {
                Activation::Stopped { reason, review } => {
                    Ok(Activation::Stopped { reason, review: Box::new(self.as_approved(build, app, *review)?) })
                }
                live => Ok(live),
            };
        };
        Ok(Activation::Stopped { reason: reason.into(), review })
    }

    fn as_approved(&self, build: &Build, app: &AppId, mut review: Review) -> Result<Review> {
        let source = self.apps.draft(app)?;
        let overreach = build.overreach(&source);
        if !overreach.is_empty() || source.id() != review.comparison.draft {
            review.pages.clear();
        }
        review.comparison.report.problems.extend(overreach);
        review.comparison.terms = None;
        Ok(review)
    }
}

impl Job<State> {
    /// The person's own yes, given ahead. False leaves the build at its review.
    pub fn go_live(&self, place: Place) -> Result<bool> {
        let build = self.state()?.build;
        let Some(app) = &build.app else { return Ok(false) };
        self.unless_stopped()?;
        match self.engineer.activate_new(place, &build, app, None)? {
            Activation::Live { app } => self.log(LogLevel::Ok, format!("{} is live.", app.name), None).map(|()| true),
            Activation::Stopped { reason, .. } => {
                self.log(LogLevel::Warn, format!("The app was not activated. {reason}"), None).map(|()| false)
            }
        }
    }
}
