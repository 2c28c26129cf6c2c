//! What happened in one run of a cell. Checks read nothing else.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_costs::Cost;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabTranscript")]
pub struct Transcript {
    pub moments: Vec<Moment>,
    /// The model's last words.
    pub answer: String,
    /// The tools that an agent had, as checks name them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub tools: Option<Vec<String>>,
    /// Without what grading cost.
    pub cost: Cost,
    /// Without the waits for its turn, and before a retry.
    pub ms: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Moment {
    /// Since the run began.
    pub at_ms: u32,
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    /// The input, or a scripted turn.
    Told {
        text: String,
    },
    Said {
        text: String,
    },
    /// The model chose to load the artifact.
    Triggered {
        how: String,
    },
    /// The model put a question to the person.
    Asked {
        question: String,
    },
    /// Whittle's own remark, such as why a tool is absent or why the run ended.
    Noted {
        text: String,
    },
    /// A stand-in or one of the agent's own tools answered. `tool` is spelled as checks name it.
    Called {
        tool: String,
        arguments: Value,
        result: String,
        write: bool,
        failed: bool,
        /// What the person should know of how it was answered.
        note: Option<String>,
    },
}
