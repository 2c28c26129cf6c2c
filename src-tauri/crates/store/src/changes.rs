//! Change events: the host says what went stale, and whoever shows it asks again. Nothing polls.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::AppId;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Change {
    /// The list of apps, or an app's name, release or classification.
    Apps,
    /// An app's rows or pages.
    AppData {
        app: AppId,
    },
    Build {
        build: u32,
    },
    /// An app's draft, its review, or where it is kept.
    Draft {
        app: AppId,
    },
    /// Snapshots, backups or the trash.
    Copies,
    /// Approvals or standing answers.
    Approvals,
    /// What an app may reach.
    Grants {
        app: AppId,
    },
    /// A schedule, or one of its runs.
    Schedules,
    /// A workflow, or how far one of its runs has come.
    Workflows,
    /// The MCP clients, and what they may see.
    Clients,
    /// The list of conversations.
    Conversations,
    /// What has been said in one conversation, or its state.
    Conversation {
        conversation: u32,
    },
    /// The text of the answer that is being written.
    Answering {
        conversation: u32,
    },
    /// A connection, its state or its tools.
    Connections,
    /// The ledger.
    Runs,
    /// Spending, prices or bills.
    Costs,
    Memory,
    /// A bot, or one of its check-ins.
    Bots,
    /// An item or a task.
    Items,
    /// Where pings go, or what came of one.
    Pings,
    /// A lesson, a case, or what a turn was given.
    Lessons,
    /// How far an evaluation has come.
    Evaluations,
    /// The projects, or what git says of one.
    Projects,
    /// A commitment or a capture.
    Inbox,
    /// A corpus, or how far its index has come.
    Library,
    /// A feed, or the staged review.
    Research,
    Skills,
    /// A cloned repository.
    Clones,
    /// An experiment, or its files.
    Experiments,
    /// How far the runs of an experiment have come.
    Cells {
        experiment: u32,
    },
    Pins,
    /// A route has begun to fail, or to answer.
    Routes,
    Config,
    /// The desktop's settings, or the recent apps.
    Desktop,
    /// What a check for a newer version found, or how far its install has come.
    Updates,
    /// How far an import or export has come. A long one has several stages, each from 0 to 100.
    Progress {
        job: String,
        /// Such as "Reading".
        doing: String,
        rows: u64,
        percent: u8,
    },
}

type Listener = Box<dyn Fn(&Change) -> bool + Send>;

#[derive(Default)]
pub struct Changes {
    listeners: Mutex<Vec<Listener>>,
}

impl Changes {
    /// The listener runs on the thread that made the change, so it must only pass the news on.
    /// It is dropped once it returns false.
    pub fn listen(&self, listener: impl Fn(&Change) -> bool + Send + 'static) {
        self.listeners.lock().push(Box::new(listener));
    }

    pub fn announce(&self, change: Change) {
        self.listeners.lock().retain(|listener| listener(&change));
    }
}
