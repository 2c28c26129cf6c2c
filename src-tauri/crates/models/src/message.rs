//! What is said to a model and what comes back, in one shape for every provider.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use whittle_gate::Usage;

/// Keep `system`, `tools` and earlier messages the same from call to call: providers cache by prefix.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// Constrains the reply's text to JSON of this schema. For a request without tools.
    pub schema: Option<Value>,
    /// Without it, each model has its own limit.
    pub max_output_tokens: Option<u32>,
    /// Asks for the words that are spoken in it. Nothing else of the request is sent.
    pub audio: Option<Audio>,
}

/// A whole sound file.
#[derive(Clone, Debug)]
pub struct Audio {
    pub bytes: Arc<[u8]>,
    pub extension: &'static str,
    pub media_type: &'static str,
    /// Where it is known without decoding.
    pub seconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema for an object.
    pub parameters: Value,
}

/// A call left without a result, as after Stop, is sent as not run, so a conversation can always go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Message {
    User {
        text: String,
    },
    /// Made by [`Reply::message`].
    Assistant {
        text: String,
        calls: Vec<ToolCall>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        echo: Option<Echo>,
    },
    Tool {
        /// The id of the call that this answers.
        call: String,
        text: String,
    },
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into() }
    }

    pub fn result(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::Tool { call: call.id.clone(), text: text.into() }
    }
}

/// What a provider wants back with its own turn, such as signed reasoning. Only the model that made it is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Echo {
    pub(crate) model: crate::ModelId,
    pub(crate) parts: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// A JSON object. For a call that was cut off or malformed, a sentence to give the model as the call's result.
    pub arguments: Result<Value, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub usage: Usage,
    pub ending: Ending,
    pub(crate) echo: Option<Echo>,
}

impl Reply {
    /// This reply as the conversation's next message.
    pub fn message(&self) -> Message {
        Message::Assistant { text: self.text.clone(), calls: self.calls.clone(), echo: self.echo.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The model said all it meant to, with or without tool calls.
    Finished,
    /// The model reached its limit of output tokens.
    CutOff,
    /// The model or its provider's filter declined to go on.
    Refused,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// More of the reply's text.
    Text(String),
    /// Something other than text arrived: reasoning, part of a tool call or a keep-alive.
    Alive,
    /// The attempt failed and another follows after `wait`. The text so far is void.
    Retrying { cause: String, wait: Duration },
}
