//! What the window and the command line are shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Usage;
use whittle_store::{AppId, Classification, RunId, sql_as_serde_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LessonStatus {
    /// A model wrote it, and the person has not judged it.
    Provisional,
    Confirmed,
    Retired,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    pub id: u32,
    /// The words that call it up, with a space between them.
    pub cues: String,
    pub advice: String,
    pub status: LessonStatus,
    /// The model that distilled it. The person wrote one that has none.
    pub model: Option<String>,
    /// Its case is from a run that read the web, so it is not served until it is confirmed.
    pub read_web: bool,
    /// Whether a turn can be given it.
    pub servable: bool,
    pub mistake: Option<String>,
    /// None once that has gone.
    pub case: Option<u32>,
    pub replaced_by: Option<u32>,
    pub at: i64,
    pub tally: LessonTally,
    /// Newest first.
    pub replays: Vec<Replay>,
}

/// What came of the servings that are still on record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LessonTally {
    pub served: u32,
    /// The mistake was avoided or mended.
    pub well: u32,
    /// The mistake was made anyway, or stayed.
    pub badly: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LessonCase")]
pub struct Case {
    pub id: u32,
    pub app: AppId,
    pub classification: Classification,
    pub read_web: bool,
    /// The one that made the mistake.
    pub model: String,
    pub mistake: String,
    pub replayable: bool,
    /// The newest that was drawn from it.
    pub lesson: Option<u32>,
    pub at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CaseEvidence {
    /// As the model read it.
    pub problem: String,
    /// The diff that the problem went away with.
    pub repair: String,
}

/// A mistake that has been made more than once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecurringMistake {
    pub mistake: String,
    pub times: u32,
    pub apps: u32,
    /// How many of those times came after there was a lesson about it.
    pub despite_lesson: u32,
    pub newest_case: u32,
    pub last_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WorkKind {
    Build,
    Change,
}

/// What one of the engineer's turns was given.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TurnKnowledge {
    pub id: u32,
    pub run: RunId,
    pub app: AppId,
    pub title: String,
    /// Of the SDK's reference.
    pub topics: Vec<String>,
    pub servings: Vec<Serving>,
    pub at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Serving {
    pub lesson: u32,
    pub why: ServingReason,
    pub outcome: ServingOutcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ServingReason {
    /// The lesson's cues that were found.
    pub cues: Vec<String>,
    /// The mistake whose problem had them. With none, the request did.
    pub mistake: Option<String>,
}

/// What followed, which is not proof that the lesson caused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ServingOutcome {
    /// The turn is still going on.
    Pending,
    /// The turn finished without the lesson's mistake.
    Avoided,
    /// The lesson's mistake was made anyway.
    Recurred,
    /// The problem that it was served for went away.
    Mended,
    /// That problem was there again after another edit.
    Persisted,
    /// The turn finished, and the lesson names no mistake to look for.
    Finished,
    /// The turn ended before anything could be told.
    Unknown,
}

/// A case, run once with a lesson and once without.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Replay {
    pub model: String,
    pub with: ReplayTrial,
    pub without: ReplayTrial,
    pub verdict: ReplayVerdict,
    pub at: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReplayTrial {
    pub made_mistake: bool,
    /// The check passed in the end.
    pub passed: bool,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplayVerdict {
    Better,
    Same,
    Worse,
}

impl ReplayVerdict {
    /// Passing counts most, since a model that writes nothing makes no mistake.
    pub fn of(with: &ReplayTrial, without: &ReplayTrial) -> Self {
        let merit = |trial: &ReplayTrial| (trial.passed, trial.passed && !trial.made_mistake);
        match merit(with).cmp(&merit(without)) {
            std::cmp::Ordering::Greater => Self::Better,
            std::cmp::Ordering::Equal => Self::Same,
            std::cmp::Ordering::Less => Self::Worse,
        }
    }
}

sql_as_serde_text!(LessonStatus, WorkKind, ServingOutcome);
