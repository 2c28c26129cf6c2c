//! Claude Code keeps its own copy of a conversation. This is how much that copy holds, and how it catches up.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;
use whittle_models::Message;
use whittle_store::{Root, content_hash, files::remove_folder};

use crate::{
    Conversation,
    conversation::{INTERRUPTED, plain},
};

const GO_ON: &str = "Go on.";
/// About half of the smallest window that Claude has.
const MAX_RECORD_BYTES: usize = 300_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Session {
    pub id: String,
    conversation: u32,
    /// How many messages it holds, and their hash, which shows whether another route has shortened them since.
    heard: usize,
    hash: String,
}

impl Session {
    pub(super) fn new(id: String, conversation: u32, messages: &[Message]) -> Self {
        Self { id, conversation, heard: messages.len(), hash: hash(messages) }
    }

    /// None if the session cannot go on from these messages.
    pub(super) fn unheard<'a>(&self, conversation: u32, messages: &'a [Message]) -> Option<&'a [Message]> {
        let (heard, unheard) = messages.split_at_checked(self.heard)?;
        (conversation == self.conversation && hash(heard) == self.hash).then_some(unheard)
    }
}

impl Conversation {
    pub fn has_claude_session(&self) -> bool {
        self.claude.is_some()
    }
}

fn hash(messages: &[Message]) -> String {
    content_hash([json!(messages).to_string()])
}

/// Claude Code takes only the person's messages, so turns that it missed come as a record before the latest.
pub(super) fn opening(unheard: &[Message]) -> String {
    let (latest, missed) = match unheard {
        [missed @ .., Message::User { text }] => (text.as_str(), missed),
        missed => (GO_ON, missed),
    };
    let (placeholder, mut room) = (plain(INTERRUPTED), MAX_RECORD_BYTES);
    // As JSON, so that no tool's result can pass for the person's words.
    let lines = missed.iter().rev().filter(|message| **message != placeholder).map(|message| match message {
        Message::User { text } => json!({ "person": text }),
        Message::Assistant { text, calls, .. } => {
            let calls = calls.iter().map(|call| json!({ "tool": call.name, "input": call.arguments.as_ref().ok() }));
            json!({ "you": text, "called": calls.collect::<Vec<_>>() })
        }
        Message::Tool { text, .. } => json!({ "tool_result": text }),
    });
    let fits = |line: &String| room.checked_sub(line.len()).inspect(|left| room = *left).is_some();
    let mut lines: Vec<_> = lines.map(|line| line.to_string()).take_while(fits).collect();
    if lines.is_empty() {
        return latest.into();
    }
    lines.reverse();
    let record = lines.join("\n");
    format!(
        "A record of this conversation's latest turns, a JSON value on each line:\n{record}\n(End of record.)\n\n{latest}"
    )
}

/// Where Claude Code works. Outside a conversation it has no tools of its own, and the folder stays empty.
pub(super) fn folder(root: &Root, conversation: Option<u32>) -> PathBuf {
    root.path().join("conversations").join(conversation.map_or("none".into(), |number| number.to_string()))
}

/// For a POSIX shell. Claude Code looks for a session by the folder that it ran in.
pub fn resume_command(root: &Root, conversation: &Conversation) -> Option<String> {
    let session = conversation.claude.as_ref()?;
    let folder = folder(root, Some(session.conversation));
    let [folder, id] = [folder.to_str()?, &session.id].map(|word| shlex::try_quote(word).ok());
    Some(format!("cd {} && claude --resume {}", folder?, id?))
}

/// Removes what Claude Code wrote in a conversation's folder.
pub fn forget(root: &Root, conversation: u32) {
    if let Err(error) = remove_folder(&folder(root, Some(conversation))) {
        tracing::warn!(%error, "could not remove a conversation's folder");
    }
}
