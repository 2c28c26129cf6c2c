//! A request in genai's terms, with its cache marks and the reasoning that a provider wants back.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use genai::chat::{self, CacheControl, ChatMessage, ChatRequest, ContentPart, Tool, ToolResponse};
use serde::{Deserialize, Serialize};

use crate::{Message, ModelId, Request, RouteKind, ToolCall, ToolSpec};

/// The inside of an [`crate::Echo`].
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Kept {
    pub reasoning: Vec<ContentPart>,
    /// One for each call, in order.
    pub signatures: Vec<Option<Vec<String>>>,
}

pub(super) fn of(request: &Request, model: &ModelId, kind: RouteKind) -> ChatRequest {
    let system = (!request.system.is_empty()).then(|| ChatMessage::system(request.system.as_str()));
    let history = if kind == RouteKind::Anthropic {
        Cow::Owned(with_plain_ids(&request.messages))
    } else {
        Cow::from(&request.messages)
    };
    let turns = history.iter().map(|message| match message {
        Message::User { text } => ChatMessage::user(text.as_str()),
        Message::Tool { call, text } => ToolResponse::new(call, text).into(),
        Message::Assistant { text, calls, echo } => {
            let own = echo.as_ref().filter(|echo| echo.model == *model);
            assistant(text, calls, own.and_then(|echo| Kept::deserialize(&echo.parts).ok()).unwrap_or_default())
        }
    });
    let mut messages: Vec<_> = system.into_iter().chain(turns).collect();
    // Anthropic caches only up to a mark: the first is shared by every conversation, the last by the next turn.
    if let (RouteKind::Anthropic, Some(last)) = (kind, messages.len().checked_sub(1)) {
        for index in [0, last] {
            messages[index].options = Some(CacheControl::Ephemeral.into());
        }
    }
    let tool = |tool: &ToolSpec| {
        Tool::new(tool.name.as_str()).with_description(&tool.description).with_schema(tool.parameters.clone())
    };
    let mut prompt = ChatRequest::new(messages);
    prompt.tools = (!request.tools.is_empty()).then(|| request.tools.iter().map(tool).collect());
    prompt
}

/// Anthropic wants each call's id plain and unique in the conversation, which another model may have begun.
fn with_plain_ids(messages: &[Message]) -> Vec<Message> {
    let (mut messages, mut seen, mut latest) = (messages.to_vec(), HashSet::new(), HashMap::new());
    for message in &mut messages {
        match message {
            Message::Assistant { calls, .. } => {
                for ToolCall { id, .. } in calls {
                    let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
                    let sent =
                        if is_plain && !seen.contains(id) { id.clone() } else { format!("renamed_{}", seen.len()) };
                    seen.insert(sent.clone());
                    latest.insert(std::mem::replace(id, sent.clone()), sent);
                }
            }
            Message::Tool { call, .. } => *call = latest.get(call).unwrap_or(call).clone(),
            Message::User { .. } => {}
        }
    }
    messages
}

fn assistant(text: &str, calls: &[ToolCall], kept: Kept) -> ChatMessage {
    let (mut parts, mut signatures) = (kept.reasoning, kept.signatures.into_iter());
    if !text.trim().is_empty() {
        parts.push(text.into());
    }
    parts.extend(calls.iter().map(|call| {
        ContentPart::ToolCall(chat::ToolCall {
            call_id: call.id.clone(),
            fn_name: call.name.clone(),
            fn_arguments: call.sendable_arguments(),
            thought_signatures: signatures.next().flatten(),
        })
    }));
    ChatMessage::assistant(parts)
}
