//! What has been said in a task or a talk. Every call in it has its result, so it can be stored and taken up again.

use serde::{Deserialize, Serialize};
use whittle_models::{Message, ModelId};

/// Stands for the model's turn where the person spoke before it could.
pub(crate) const INTERRUPTED: &str = "(Interrupted.)";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub(crate) messages: Vec<Message>,
    /// How many bytes of messages a model was found to take, after it refused more.
    pub(crate) room: Option<(ModelId, usize)>,
    /// The latest message that leans on earlier ones: its place, and its text in full.
    abridged: Option<(usize, String)>,
    pub(crate) claude: Option<crate::claude::Session>,
}

impl Conversation {
    pub fn new(opening: impl Into<String>) -> Self {
        Self { messages: vec![Message::user(opening)], ..Self::default() }
    }

    /// Joins the last message unless that is the model's: some providers refuse two turns in a row from our side.
    pub fn say(&mut self, more: &str) {
        match self.messages.last_mut() {
            Some(Message::User { text } | Message::Tool { text, .. }) => *text = format!("{text}\n\n{more}"),
            Some(Message::Assistant { .. }) | None => self.messages.push(Message::user(more)),
        }
    }

    /// Adds the person's words. They never join a tool's result, which is not trusted and may be removed, or an
    /// unanswered message, which may have been too long and can then be summarised.
    pub fn hear(&mut self, words: &str) {
        if let Some(Message::Tool { .. } | Message::User { .. }) = self.messages.last() {
            self.messages.push(plain(INTERRUPTED));
        }
        self.say(words);
    }

    /// As [`Self::hear`], for words that leave out what was said before. If that is summarised, `whole` replaces them.
    pub fn hear_abridged(&mut self, brief: &str, whole: String) {
        self.hear(brief);
        if whole != brief {
            self.abridged = Some((self.messages.len() - 1, whole));
        }
    }

    pub(crate) fn unabridged(&self) -> Vec<Message> {
        let mut messages = self.messages.clone();
        if let Some((place, whole)) = &self.abridged
            && let Some(message) = messages.get_mut(*place)
        {
            *message = Message::user(whole);
        }
        messages
    }

    /// Puts a shorter history in the place of this one.
    pub(crate) fn replace(&mut self, messages: Vec<Message>) {
        (self.messages, self.abridged) = (messages, None);
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The text of the model's last reply.
    pub fn last_said(&self) -> Option<&str> {
        self.messages.iter().rev().find_map(|message| match message {
            Message::Assistant { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn has_calls(&self) -> bool {
        self.messages.iter().any(|message| matches!(message, Message::Tool { .. }))
    }
}

/// A turn of the model's that calls nothing.
pub(crate) fn plain(text: impl Into<String>) -> Message {
    Message::Assistant { text: text.into(), calls: Vec::new(), echo: None }
}
