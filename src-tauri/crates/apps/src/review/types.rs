//! What the person is shown before they activate a change.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::ReleaseId;

use crate::{Impact, PageLink, Problem, Report, grants::Asked};

/// How a draft differs from the live release. It is made from source and sample rows alone, so a model may see it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// The app has never been live, so the draft is set against nothing.
    pub first: bool,
    pub live: ReleaseId,
    pub draft: ReleaseId,
    pub report: Report,
    pub evidence: Evidence,
    /// Every example of either side.
    pub examples: Vec<ExampleChange>,
    pub added: Vec<Part>,
    pub gone: Vec<Part>,
    /// Those that are new or wider.
    pub capabilities: Vec<Asked>,
    /// What a yes to them is bound to. There is none if there are none.
    pub terms: Option<String>,
    /// Those that the draft gives up, and so their grants.
    pub dropped_capabilities: Vec<Asked>,
    /// The schedules that it newly proposes, in words.
    pub schedules: Vec<String>,
    /// The new migrations that convert stored rows and have no passing migration example.
    pub unproven_conversions: Vec<String>,
    pub files: Vec<FileDiff>,
    /// The fields and choices that were edited by hand, in plain words.
    #[serde(default)]
    pub by_hand: Vec<String>,
    /// Nothing else differs, so there is nothing for an example to prove.
    #[serde(default)]
    pub only_by_hand: bool,
}

impl Comparison {
    /// No example can show such a change, and yet it is more than one of look.
    pub fn changes_reach(&self) -> bool {
        self.capabilities.len() + self.dropped_capabilities.len() + self.schedules.len() > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// A new or changed example fails on the live release and passes on the draft.
    Proven,
    /// The schema, the SQL, the operations and the values on every page are as they were.
    LookOnly,
    /// Behaviour may have changed, and no example shows it.
    Unproven,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExampleChange {
    pub name: String,
    pub state: ExampleState,
    /// On the draft. For a removed example: whether it still would.
    pub passes: bool,
    pub fails_on_live: bool,
    /// Its source on each side, where it is not the same.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExampleState {
    New,
    Changed,
    Removed,
    Same,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Part {
    pub kind: PartKind,
    /// A page's path, an operation's or reminder's name, or a component's page and id.
    pub id: String,
    /// For the person.
    pub label: String,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            PartKind::Reminder => write!(f, "The reminder “{}”", self.label),
            _ => f.write_str(&self.label),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    Page,
    Operation,
    Component,
    Reminder,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub path: String,
    /// Runs of changed lines, each with a few lines around it.
    pub hunks: Vec<Vec<DiffLine>>,
}

/// An added line has no `before`, and a removed one no `after`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DiffLine {
    pub before: Option<u32>,
    pub after: Option<u32>,
    pub text: String,
}

/// A draft tried on a copy of the person's data. It holds their values, so it is for them alone.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub comparison: Comparison,
    pub impact: Impact,
    /// Migrations, pages and reminders that failed on the copy.
    pub failures: Vec<CopyFailure>,
    /// The preview's pages. There are none if the check or a migration failed, and then there is no preview.
    pub pages: Vec<PageLink>,
    /// When the copy was made.
    pub copied_at: i64,
    /// When it was first put before the person. One that a model asked for has been shown to nobody.
    pub shown_at: Option<i64>,
}

impl Review {
    /// A page that fails on the copy is the person's to weigh, as it may fail on the live release too.
    pub fn can_activate(&self) -> bool {
        !self.pages.is_empty()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CopyFailure {
    pub problem: Problem,
    /// Its kind and place, with none of the person's values.
    pub outline: String,
}

/// What the person said yes to in a review, beyond the change itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accepted<'a> {
    /// Its [`Impact::loss`].
    pub loss: Option<&'a str>,
    /// Its [`Comparison::terms`].
    pub terms: Option<&'a str>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Activation {
    Live {
        app: Box<crate::App>,
    },
    /// Nothing was changed: the draft, the live release or the loss is no longer what the person saw.
    Stopped {
        reason: String,
        review: Box<Review>,
    },
}
