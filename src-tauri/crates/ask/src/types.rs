//! What the window and the command line send to Ask, and what they are shown.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_gate::Tier;
use whittle_models::{ModelId, RoutingPreview};
use whittle_store::{AppId, Classification, Error, ProjectId, RunId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ConversationId(pub u32);

/// Something that the person is looking at, named by id. The host finds what it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[ts(rename = "AskChip")]
pub enum Chip {
    App {
        app: AppId,
    },
    /// As rendered when the message is sent. `path` includes its `?query`.
    Page {
        app: AppId,
        path: String,
    },
    /// `within` is where it was selected, which gives it its classification.
    Selection {
        text: String,
        within: Option<Box<Chip>>,
    },
    /// Only as the place of a selection.
    Conversation {
        conversation: ConversationId,
    },
    Run {
        run: RunId,
    },
    Build {
        build: u32,
    },
    Connection {
        connection: u32,
    },
    Workflow {
        workflow: u32,
    },
    /// Of the library.
    Entry {
        entry: String,
    },
    Project {
        project: ProjectId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChipLabel {
    pub chip: Chip,
    pub label: String,
    pub classification: Classification,
    pub untrusted: bool,
}

/// Whose conversation it is, unless it is Ask's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "AskOwner")]
pub enum Owner {
    Bot {
        bot: u32,
    },
    /// A task that was made of the app's reminder.
    App {
        app: AppId,
    },
}

/// The header and the chips. What is left out stays as the conversation has it, or takes its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct AskChoice {
    pub chips: Vec<Chip>,
    /// The bot that a new conversation is with.
    pub bot: Option<u32>,
    /// The project of a new conversation, unless a chip names one.
    pub project: Option<ProjectId>,
    pub model: Option<ModelId>,
    pub classification: Option<Classification>,
    pub tier: Option<Tier>,
    /// The person's yes to a cloud route, which holds for the rest of the conversation.
    pub cloud_confirmed: bool,
    /// The person's yes to a classification below the suggested one.
    pub lowering_confirmed: bool,
}

/// What sending would do.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AskPreview {
    /// The model and the classification. A route that this conversation has confirmed is `allowed`.
    pub routing: RoutingPreview,
    /// The classification that holds unless the person chooses another.
    pub suggested: Classification,
    /// Nothing lower can be chosen.
    pub floor: Classification,
    /// Why, unless the floor is the lowest there is.
    pub floor_reason: Option<String>,
    /// Whether sending needs `loweringConfirmed`.
    pub lowering: bool,
    pub tier: Tier,
    /// False for a reader that has read untrusted content, which can only continue as an actor from a summary.
    pub may_act: bool,
    /// Those that could be found.
    pub chips: Vec<ChipLabel>,
    /// Why nothing can be sent, whatever is confirmed.
    pub refusal: Option<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AskState {
    Idle,
    /// Waiting for other runs to end.
    Queued,
    Working,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AskConversation {
    pub id: ConversationId,
    pub title: String,
    pub owner: Option<Owner>,
    /// The owner's name, or "Ask".
    pub speaker: String,
    /// The item that it works on, if it is a task.
    pub task: Option<u32>,
    pub project: Option<ProjectId>,
    pub model: ModelId,
    /// The highest of what it holds. It only rises.
    pub classification: Classification,
    pub tier: Tier,
    /// Whether it has read untrusted content.
    pub untrusted: bool,
    pub state: AskState,
    /// The run of the turn under way, whose approvals belong in the thread.
    pub run: Option<RunId>,
    /// Why the model is being asked again, while it is.
    pub retrying: Option<String>,
    /// What the person has said during this turn, and the model has yet to be told.
    pub steering: Vec<String>,
    /// Whether the last turn ended short of an answer.
    pub can_retry: bool,
    /// Whether Claude Code has a session of it to resume.
    pub can_resume: bool,
    /// The conversation whose reviewed summary this one began with.
    pub continues: Option<ConversationId>,
    #[ts(type = "number")]
    pub updated_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConversationMatch {
    #[serde(flatten)]
    pub conversation: AskConversation,
    /// In a search, the words around the match.
    pub excerpt: Option<String>,
}

/// Consecutive entries, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadPage {
    pub entries: Vec<ThreadEntry>,
    pub earlier: bool,
    pub later: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadEntry {
    /// Counts from 1 in each conversation, with no gaps.
    pub number: u32,
    #[ts(type = "number")]
    pub at: i64,
    #[serde(flatten)]
    pub said: Said,
}

/// Only a tool's entry changes once it is written.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[ts(rename = "ThreadContent")]
pub enum Said {
    Person {
        text: String,
        chips: Vec<ChipLabel>,
    },
    /// What the person reviewed and carried over from another conversation.
    Summary {
        text: String,
    },
    /// The item that a task begins with. The person chose it, but did not write it.
    Task {
        title: String,
        why: String,
        source: String,
        address: Option<String>,
    },
    /// Markdown. `cut` if it broke off.
    Answer {
        text: String,
        cut: bool,
    },
    Tool {
        name: String,
        input: Value,
        status: ToolStatus,
        /// Its beginning, if it is long.
        result: Option<String>,
    },
    /// From Whittle: a budget, a raised classification, a shortened history.
    Notice {
        text: String,
        warning: bool,
    },
    /// Ends every turn. A stopped one has the code `cancelled`.
    End {
        run: Option<RunId>,
        model: ModelId,
        failure: Option<Error>,
        cost: Option<Cost>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "AskToolStatus")]
pub enum ToolStatus {
    Running,
    Succeeded,
    Failed,
    /// It did not run: it was refused, or its question was never answered.
    Denied,
    /// Whittle closed while it ran.
    Unknown,
}

/// How much of the answer being written a reader has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct AnswerMark {
    pub attempt: u32,
    pub bytes: u32,
}

/// What is new of the answer being written.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AnswerPart {
    /// The entry that it will become.
    pub number: u32,
    /// Whether `text` follows what the reader has. Otherwise it replaces it.
    pub follows: bool,
    pub text: String,
    pub mark: AnswerMark,
}
