//! A build as the person sees it: one request, from the interview to a live app.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::grants::Asked;
use whittle_store::{AppId, ProjectId};

use crate::{ChangeMessage, Spec, Terms, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct BuildId(pub u32);

impl fmt::Display for BuildId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewBuild {
    pub request: String,
    #[serde(flatten)]
    pub terms: Terms,
    /// Its runs belong to this project, and so will its app.
    #[ts(optional = nullable)]
    pub project: Option<ProjectId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BuildStatus {
    Interviewing,
    /// The spec waits for approval or feedback.
    Ready,
    Building,
    Checking,
    /// The draft is complete, and waits for the person to try it and activate it.
    Review,
    Live,
    /// Also after Stop, when the failure's code is `cancelled`. Retry goes on from here.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Build {
    pub id: BuildId,
    pub request: String,
    pub status: BuildStatus,
    /// What was said after the request, without the open question.
    pub conversation: Vec<Remark>,
    pub question: Option<Question>,
    pub spec: Option<Spec>,
    /// The spec's capabilities and schedules, in the words that the person is shown.
    pub capabilities: Vec<Asked>,
    pub schedules: Vec<String>,
    /// Known once the spec is approved.
    pub app: Option<AppId>,
    pub criteria: Vec<Criterion>,
    /// What the person has asked for since it first came to its review, and what the model says that it changed.
    #[serde(default)]
    pub requests: Vec<ChangeMessage>,
    #[serde(default)]
    pub summaries: Vec<String>,
    #[serde(flatten)]
    pub work: Work,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BuildSummary {
    pub id: BuildId,
    /// The spec's name, or the request until there is one.
    pub title: String,
    pub icon: Option<String>,
    pub app: Option<AppId>,
    pub status: BuildStatus,
    pub working: bool,
    /// One line: the open question, the failure, or the last thing done.
    pub note: String,
    pub started_at: i64,
}

impl Build {
    /// Puts the spec's capabilities and schedules into words.
    pub(crate) fn word_reach(&mut self) {
        let Some(spec) = &self.spec else { return };
        self.capabilities = spec.capabilities.asked();
        self.schedules = spec.schedules.iter().map(|schedule| schedule.words()).collect();
    }

    pub fn summary(&self) -> BuildSummary {
        let waiting = match self.status {
            BuildStatus::Ready if self.work.plan.is_some() => Some("The spec and its plan are ready for you to read."),
            BuildStatus::Ready => Some("The spec is ready for you to read."),
            BuildStatus::Review => Some("Try it, and activate it when it is right."),
            _ => None,
        };
        let note = (self.work.failure.as_ref().map(|failure| failure.message.as_str()))
            .or(self.question.as_ref().map(|question| question.text.as_str()))
            .or(waiting)
            .or(self.work.log.last().map(|entry| entry.text.as_str()));
        BuildSummary {
            id: self.id,
            title: self.spec.as_ref().map_or(&self.request, |spec| &spec.name).clone(),
            icon: self.spec.as_ref().map(|spec| spec.icon.clone()),
            app: self.app.clone(),
            status: self.status,
            working: self.work.working,
            note: note.unwrap_or_default().to_owned(),
            started_at: self.work.started_at,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    Person,
    Engineer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Remark {
    pub speaker: Speaker,
    pub text: String,
}

/// The person may pick a choice or type anything else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Question {
    /// From 1 to `limit`.
    pub number: u32,
    pub limit: u32,
    pub text: String,
    pub choices: Vec<String>,
    /// One of the choices.
    pub recommended: String,
    /// Why it is recommended. May be empty.
    pub reason: String,
}

/// One acceptance criterion of the approved spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Criterion {
    pub number: u32,
    pub text: String,
    pub state: CriterionState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CriterionState {
    /// No example shows it. In a live build, the app is the scaffold alone and may not do this.
    NotShown,
    Failing,
    Met,
}
