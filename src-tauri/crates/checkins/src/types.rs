//! What the window and the command line see of bots and check-ins, and what they send.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_items::{BotId, Counts};
use whittle_models::{ModelId, RoutingPreview};
use whittle_store::{AppId, Classification, ProjectId, RunId, sql_as_serde_text};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bot {
    pub id: BotId,
    pub name: String,
    pub focus: String,
    /// With none, the default model.
    pub model: Option<ModelId>,
    pub sources: Vec<Source>,
    /// For the highest classification among its sources.
    pub routing: RoutingPreview,
    /// Whether it checks in by itself.
    pub is_on: bool,
    pub minutes: u32,
    pub paused: bool,
    /// Why, if Whittle paused it.
    pub pause_reason: Option<String>,
    pub muted: bool,
    /// The one under way, or else the latest.
    pub last: Option<CheckIn>,
    pub next: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "BotSourceId")]
pub enum SourceId {
    App {
        app: AppId,
    },
    Connection {
        connection: u32,
    },
    Project {
        project: ProjectId,
    },
    Feed {
        feed: u32,
    },
    /// One that it may search. Unlike the others, it need not be read at each check-in.
    Corpus {
        corpus: u32,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "BotSource")]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub classification: Classification,
    /// Why a check-in cannot read it, and what to do.
    pub problem: Option<String>,
}

/// Only the fields that are sent change.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(rename = "BotForm", optional_fields)]
pub struct Form {
    pub name: Option<String>,
    pub focus: Option<String>,
    /// `ROUTE:MODEL`, or empty for the default model.
    pub model: Option<String>,
    pub sources: Option<Vec<SourceId>>,
    pub is_on: Option<bool>,
    pub minutes: Option<u32>,
    pub paused: Option<bool>,
    pub muted: Option<bool>,
    /// The person's yes to the bot's cloud route.
    pub cloud_confirmed: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CheckIn {
    pub id: u32,
    pub bot: BotId,
    /// Gone once retention has pruned it.
    pub run: Option<RunId>,
    pub at: i64,
    /// By Run now.
    pub by_hand: bool,
    pub outcome: Outcome,
    pub skip: Option<Skip>,
    /// What came of it, in Whittle's words and never the model's.
    pub text: String,
    pub raised: u32,
    pub cleared: u32,
    /// The sources that it could not reach, which `text` names too.
    pub unreached: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CheckInOutcome")]
pub enum Outcome {
    Running,
    Raised,
    Quiet,
    Skipped,
    Failed,
    /// By the person.
    Stopped,
}

/// The gate that kept a check-in from the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CheckInSkip")]
pub enum Skip {
    AllOff,
    Paused,
    DailyCap,
    Budget,
    NothingToRead,
    /// The policy forbids it, or the person has not confirmed it.
    RouteForbidden,
    RouteUnavailable,
    AlreadyRunning,
    /// Run now, within ten minutes of one that reached the model.
    TooSoon,
    NothingNew,
    /// A source could not be reached, and nothing is new in the others.
    Unreachable,
}

sql_as_serde_text!(Outcome, Skip);

/// For all bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CheckInSettings")]
pub struct Settings {
    pub is_on: bool,
    /// How many check-ins may reach a model in a day.
    pub daily_cap: u32,
    pub used_today: u32,
}

/// What one bot did in the last days, today included.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BotNumbers")]
pub struct Numbers {
    pub days: u32,
    /// Most frequent first.
    pub runs: Vec<Tally>,
    pub reached_model: u32,
    pub items: Counts,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "CheckInTally")]
pub struct Tally {
    pub outcome: Outcome,
    pub skip: Option<Skip>,
    /// Such as "Quiet" or "Skipped: nothing new".
    pub label: String,
    pub count: u32,
}
