//! The results that belong to no one feature, because the host makes them from several.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_engineer::BuildId;
use whittle_gate::{Approval, ApprovalId, Run};
use whittle_store::{AppId, Error};

/// How a host shows itself, which also decides how long it stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// In the window or the tray, until it is told to stop.
    Desktop,
    /// With no window, until it is told to stop.
    Serving,
    /// With no window, until soon after its last client and its last work.
    Transient,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HostStatus {
    pub version: String,
    pub pid: u32,
    pub root: String,
    pub presence: Presence,
    pub started_at: i64,
    /// Connections to the socket, the asker's included.
    pub clients: u32,
    pub apps: u32,
    pub builds_running: u32,
    pub changes_running: u32,
    /// Turns in Ask.
    pub answers_running: u32,
    pub evaluations_running: u32,
    pub batches_running: u32,
}

impl HostStatus {
    /// Whether a model is at work, which stopping the host would cut short.
    pub fn working(&self) -> bool {
        let measuring = self.evaluations_running + self.batches_running;
        self.builds_running + self.changes_running + self.answers_running + measuring > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Whittle works without it.
    Warn,
    Fail,
}

/// One thing that `doctor` looked at.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Finding {
    pub subject: String,
    pub health: Health,
    /// What was found, and how to mend it.
    pub detail: String,
}

/// Ordered from most to least severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Fail,
    NeedsYou,
    Warn,
    Off,
}

/// One entry of Needs you. Any entry can be drawn from its first three fields; the subject says what can be done.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Need {
    pub severity: Severity,
    pub title: String,
    pub detail: String,
    pub subject: NeedSubject,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NeedSubject {
    Approval {
        approval: Box<Approval>,
    },
    UnknownRun {
        run: Run,
    },
    /// An unattended run whose question expired.
    LapsedRun {
        run: Run,
    },
    /// One that has stopped by itself.
    Automation {
        schedule: u32,
    },
    /// One that is still on, and whose last run failed.
    AutomationFailed {
        schedule: u32,
    },
    /// One that the person paused or turned off.
    AutomationOff {
        schedule: u32,
    },
    RouteFailing {
        route: String,
    },
    ConnectionFailing {
        connection: u32,
        name: String,
    },
    /// A channel for pings.
    ChannelFailing {
        channel: String,
    },
    /// It is `paused` if its server said that it is gone.
    FeedFailing {
        feed: whittle_research::FeedId,
        paused: bool,
    },
    /// A clone that is behind its upstream, and has diverged if it has commits of its own too.
    Clone {
        clone: whittle_clones::CloneId,
        name: String,
        diverged: bool,
    },
    Item {
        item: Box<whittle_items::Item>,
    },
    Task {
        task: Box<crate::Task>,
    },
    /// A bot that has paused itself.
    Bot {
        bot: whittle_items::BotId,
        name: String,
    },
    SignedOut {
        connection: u32,
        name: String,
    },
    BrokenConfig,
    BuildFailed {
        build: BuildId,
    },
    BuildQuestion {
        build: BuildId,
    },
    BuildSpec {
        build: BuildId,
    },
    BuildReview {
        build: BuildId,
        app: AppId,
    },
    ChangeReview {
        app: AppId,
    },
    /// Its plan has a question, or waits to be started.
    ChangePlan {
        app: AppId,
    },
    ChangeFailed {
        app: AppId,
    },
    Permissions {
        app: AppId,
    },
    Backups,
    Budget {
        budget: whittle_costs::BudgetKind,
    },
}

/// What came of answering one of several approvals.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AnswerOutcome {
    pub approval: ApprovalId,
    /// Why the answer did not count.
    pub failure: Option<Error>,
}

/// Where a click on a notification leads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "at", rename_all = "snake_case")]
pub enum Destination {
    Today,
    Build {
        build: BuildId,
    },
    App {
        app: AppId,
    },
    Review {
        app: AppId,
    },
    /// The palette, for quick entry.
    Palette,
    /// The dialog that takes a capture.
    Capture,
    /// Any place in the window, by its address.
    Address {
        address: String,
    },
}
