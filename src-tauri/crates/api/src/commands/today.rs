//! The briefing on Today, and pins.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::LatestChange;
use whittle_ask::ConversationId;
use whittle_items::BotId;
use whittle_lab::experiment::ExperimentId;
use whittle_schedule::ScheduleId;
use whittle_store::{AppId, ProjectId};
use whittle_traces::TraceRow;
use whittle_workflows::WorkflowId;

use super::AutomationStatus;
use crate::table::commands;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TodaySection {
    Needs,
    Commitments,
    Apps,
    LeftOff,
    Inbox,
}

/// A piece of the sentence of counts. One with no section only joins two others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TodayWords {
    pub text: String,
    pub section: Option<TodaySection>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LeftOff {
    pub subject: LeftOffSubject,
    pub name: String,
    /// What was last done there.
    pub note: String,
    pub changed_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LeftOffSubject {
    Project { project: ProjectId, branch: Option<String> },
    App { app: AppId, icon: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SystemKind {
    Route,
    Connection,
    Channel,
    Collector,
    Feeds,
    Bots,
    Automations,
    Backups,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct System {
    pub kind: SystemKind,
    pub name: String,
    pub status: AutomationStatus,
    pub note: Option<String>,
    /// Where in the window it is set up.
    pub address: String,
}

/// Newest first.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TodayRuns {
    pub running: Vec<TraceRow>,
    /// Those that have ended.
    pub recent: Vec<TraceRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PinId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum PinTarget {
    /// `path` is the page's, with its query.
    App {
        app: AppId,
        path: String,
    },
    Project {
        project: ProjectId,
    },
    Conversation {
        conversation: ConversationId,
    },
    Bot {
        bot: BotId,
    },
    Workflow {
        workflow: WorkflowId,
    },
    Experiment {
        experiment: ExperimentId,
    },
    /// Any other place in the window, such as a search of the library.
    Screen {
        address: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Pin {
    pub id: PinId,
    pub target: PinTarget,
    pub title: String,
}

commands! {
    TodayCommands:

    today_sentence: GetTodaySentence { project: Option<ProjectId> } -> Vec<TodayWords>;
    /// The projects and apps that changed last, newest first.
    left_off: ListLeftOff { project: Option<ProjectId> } -> Vec<LeftOff>;
    app_latest_change: GetLatestChange { app: AppId } -> LatestChange;
    /// Opens the person's terminal in the app's workspace, and gives its name.
    app_terminal: OpenAppTerminal { app: AppId } -> String;
    /// The worst first.
    systems: ListSystems {} -> Vec<System>;
    today_runs: GetTodayRuns { project: Option<ProjectId> } -> TodayRuns;

    /// Asks the route for its models. If it answers, it leaves Needs you.
    route_try: TryRoute { route: String } -> ();
    /// Takes it out of Needs you until a call on it fails again.
    route_dismiss: DismissRoute { route: String } -> ();
    /// Takes its last failure, or that it is off, out of Needs you.
    automation_dismiss: DismissAutomation { id: ScheduleId } -> ();

    /// In the order of pinning.
    pins: ListPins {} -> Vec<Pin>;
    /// Only a screen takes a `title`.
    pin_add: AddPin { target: PinTarget, title: Option<String> } -> Pin;
    pin_remove: RemovePin { pin: PinId } -> ();
}
