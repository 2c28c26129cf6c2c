//! A task as it is shown. It joins an item to a conversation, whose features do not know each other.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_ask::ConversationId;
use whittle_gate::ApprovalId;
use whittle_items::Item;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub item: Item,
    pub conversation: ConversationId,
    pub state: TaskState,
    #[ts(type = "number")]
    pub started_at: i64,
    #[ts(type = "number | null")]
    pub done_at: Option<i64>,
}

/// It is derived each time. Each `text` is one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TaskState {
    NeedsInput { wanted: Wanted, text: String },
    Working,
    ReadyForReview { text: String },
    Failed { text: String },
    Done,
}

/// What a task needs from the person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "TaskWants")]
pub enum Wanted {
    Approval {
        approval: ApprovalId,
    },
    /// To its question, in its conversation.
    Answer,
    /// Of a cloud route.
    Confirmation,
    /// It was stopped, or nobody answered its approval in time.
    GoAhead,
}

impl TaskState {
    /// What it waits for, or what it came to.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::NeedsInput { text, .. } | Self::ReadyForReview { text } | Self::Failed { text } => Some(text),
            Self::Working | Self::Done => None,
        }
    }
}
