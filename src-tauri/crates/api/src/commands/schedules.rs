//! Automations: what runs on a clock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::view::Typed;
use whittle_schedule::{Firing, ScheduleId, State};
use whittle_store::{AppId, Cadence};

use crate::table::commands;

/// What a schedule runs. Its JSON is the subject that the scheduler stores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ScheduledWork {
    Operation { app: AppId, operation: String },
    Workflow { workflow: u32 },
    Feeds,
    Clones,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AutomationStatus {
    Ok,
    Warn,
    Fail,
    Off,
    NotRun,
    Running,
    NeedsYou,
}

/// A schedule that the person has set, or one that an app proposes.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Automation {
    /// Nothing while it is only proposed.
    pub id: Option<ScheduleId>,
    pub work: ScheduledWork,
    pub input: Value,
    pub title: String,
    pub cadence: Cadence,
    /// The cadence, in words.
    pub words: String,
    pub state: State,
    pub status: AutomationStatus,
    /// What the status does not say.
    pub note: Option<String>,
    pub next: Vec<i64>,
    /// The last firing that started.
    pub last: Option<Firing>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CadencePreview {
    pub words: String,
    pub next: Vec<i64>,
    pub zone: Option<String>,
}

commands! {
    ScheduleCommands:

    /// By title.
    automations: ListAutomations {} -> Vec<Automation>;
    /// With no cadence, the one that it has or that its app proposes.
    automation_set: AutomationSet { work: ScheduledWork, input: Option<Value>, cadence: Option<String> } -> Automation;
    /// The input that a form's fields stand for.
    automation_input: AutomationInput { work: ScheduledWork, typed: BTreeMap<String, Typed> } -> Value;
    /// Keeps a proposal off, and stops offering it.
    automation_decline: AutomationDecline { work: ScheduledWork } -> Automation;
    automation_pause: AutomationPause { id: ScheduleId } -> Automation;
    automation_resume: AutomationResume { id: ScheduleId } -> Automation;
    automation_off: AutomationOff { id: ScheduleId } -> Automation;
    automation_remove: AutomationRemove { id: ScheduleId } -> ();
    /// Answers once the run has ended.
    automation_run: AutomationRun { id: ScheduleId } -> Firing;
    /// Newest first.
    automation_history: AutomationHistory { id: ScheduleId } -> Vec<Firing>;
    cadence_preview: PreviewCadence { cadence: String } -> CadencePreview;
}
