//! A change as the person sees it: their requests on one live app, from the first until its draft is activated.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::AppId;

use crate::{BuildId, Question, Terms, Work};

/// One thing that the person asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ChangeMessage {
    /// May be empty beside an `outline`.
    pub request: String,
    #[ts(optional = nullable)]
    pub pointed: Option<Pointed>,
    /// The outline of the error to fix.
    #[ts(optional = nullable)]
    pub outline: Option<String>,
}

/// A page, or a component on it. Only what stands in the app's source is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Pointed {
    /// An address is replaced by its page's pattern, such as `/books/:id`.
    pub page: String,
    #[serde(rename = "type")]
    #[ts(optional = nullable)]
    pub kind: Option<String>,
    #[ts(optional = nullable)]
    pub id: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct NewChange {
    #[serde(flatten)]
    pub message: ChangeMessage,
    #[serde(flatten)]
    pub terms: Terms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeStatus {
    Working,
    /// A plan waits: for the answers to its open questions, and then to be edited and started.
    Planned,
    Review,
    /// Also after Stop, when the failure's code is `cancelled`. Retry or a message goes on from here.
    Failed,
    Live,
    Discarded,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AppChange {
    pub id: u32,
    pub app: AppId,
    /// The app has never been live, and this is its build, from the review on.
    pub build: Option<BuildId>,
    pub status: ChangeStatus,
    /// Oldest first.
    pub requests: Vec<ChangeMessage>,
    /// What changed, in the model's plain words.
    pub summaries: Vec<String>,
    /// Each page, operation, reminder or example that the engineer owned up to removing or changing, as a sentence.
    #[serde(default, rename = "takenBack")]
    pub taken_back: Vec<String>,
    /// A plan's open questions. A message answers the first.
    #[serde(default)]
    pub questions: Vec<Question>,
    #[serde(flatten)]
    pub work: Work,
}

impl AppChange {
    /// One line: the failure, what waits for the person, or the last thing done.
    pub fn note(&self) -> &str {
        let failure = self.work.failure.as_ref().map(|failure| failure.message.as_str());
        let waiting = (self.status == ChangeStatus::Planned).then_some("The plan is ready for you to read and start.");
        let question = self.questions.first().map(|question| question.text.as_str());
        failure.or(question).or(waiting).or(self.work.log.last().map(|entry| entry.text.as_str())).unwrap_or_default()
    }
}
