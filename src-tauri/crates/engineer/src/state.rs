//! All that is stored of a build: what the person sees, and what the engineer needs to go on.

use serde::{Deserialize, Serialize};
use whittle_apps::{Apps, Source};
use whittle_gate::Place;
use whittle_runner::Conversation;
use whittle_store::{AppId, Change, Code, Error, ProjectId, Result};

use crate::{
    Build, BuildId, BuildStatus, Criterion, CriterionState, Engineer, Remark, Speaker, Work,
    plan::site::Footing,
    records::{Record, Records},
    scaffold::scaffold,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Interview,
    /// The spec is approved.
    Construction,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub build: Build,
    pub project: Option<ProjectId>,
    pub stage: Stage,
    /// Where the person approved the first spec ahead of seeing it.
    pub yes: Option<Place>,
    pub asked: u32,
    /// The person wants no more questions.
    pub enough: bool,
    /// The model cannot call tools, so the app will be the scaffold alone.
    pub no_tools: bool,
    pub interview: Conversation,
    #[serde(default)]
    pub footing: Footing,
    /// Once the person has asked for more at the review.
    pub reviewed: Option<crate::first::Reviewed>,
}

impl State {
    pub fn approve(&mut self) -> Result<()> {
        let (BuildStatus::Ready, Some(spec)) = (self.build.status, &self.build.spec) else {
            return Err(Error::new(Code::Conflict, "This build has no spec waiting for approval."));
        };
        let unmet =
            |(text, number): (&String, u32)| Criterion { number, text: text.clone(), state: CriterionState::NotShown };
        self.build.criteria = spec.criteria.iter().zip(1..).map(unmet).collect();
        (self.stage, self.build.status) = (Stage::Construction, BuildStatus::Building);
        Ok(())
    }
}

impl Record for State {
    const TABLE: &'static str = "builds";
    const NOUN: &'static str = "build";

    fn all(engineer: &Engineer) -> &Records<Self> {
        &engineer.builds
    }

    fn set_id(&mut self, id: u32) {
        self.build.id = BuildId(id);
    }

    fn is_open(&self) -> bool {
        self.build.status != BuildStatus::Live
    }

    fn news(&self) -> Change {
        Change::Build { build: self.build.id.0 }
    }

    fn subject(&self) -> (String, Option<AppId>) {
        (self.build.spec.as_ref().map_or("A new app", |spec| &spec.name).into(), self.build.app.clone())
    }

    fn work(&mut self) -> &mut Work {
        &mut self.build.work
    }

    fn origin(&self, _: &Apps) -> Result<Source> {
        let begun = self.footing.base.as_ref().map(|base| &base.source);
        match begun.or(self.reviewed.as_ref().map(|reviewed| &reviewed.source)) {
            Some(source) => Ok(source.clone()),
            None => Ok(self.build.spec.as_ref().map(scaffold).transpose()?.unwrap_or_default()),
        }
    }

    fn fail(&mut self, error: &Error) {
        self.build.status = BuildStatus::Failed;
        self.build.work.fail(error);
    }

    fn decline(&mut self, reason: &str) {
        self.build.conversation.push(Remark { speaker: Speaker::Engineer, text: reason.to_owned() });
    }
}
