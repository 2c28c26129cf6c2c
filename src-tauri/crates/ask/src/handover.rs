//! Taking a conversation elsewhere: to a new one as an actor, by way of a summary that the person reviews, or to
//! Claude Code.

use whittle_gate::Tier;
use whittle_runner::{Conversation, Event, Talk};
use whittle_store::{Code, Error, Result};

use crate::{
    Ask, AskChoice, AskConversation, ConversationId, Said, message, prompt,
    record::{Record, Which},
    thread::entries,
    turn::launch,
    words::clip,
};

/// In bytes, of the thread that a summary is made from. The latest of it is kept.
const LONGEST_ACCOUNT: usize = 16_000;

impl Ask {
    /// Blocks until the model has written it. Nothing is added to the conversation.
    pub fn summary(&self, id: ConversationId, choice: &AskChoice) -> Result<String> {
        let (mut record, decided, stop) = {
            let _deciding = self.turns.deciding.lock();
            self.turns.require_idle(id)?;
            let record = self.record(id)?;
            let decided = self.decide(Some(&record), &AskChoice { chips: Vec::new(), tier: None, ..choice.clone() })?;
            self.edit(id, |edit| decided.apply(edit))?;
            (record, decided, self.turns.begin(id))
        };
        record.tier = Tier::Reader;
        let summary = self.runs.run(launch(id, &record, &decided.cleared, &stop, &|_: Event<'_>| {}), |runner| {
            self.holds(id, runner)?;
            let talk = Talk { system: prompt::SUMMARY, tools: &[], steps: 2, news: &|| Ok(None), save: &|_| Ok(()) };
            Ok(runner.converse(&talk, &mut Conversation::new(self.account(id, record.entries)?))?)
        });
        self.turns.end(id);
        Ok(summary?.trim().into())
    }

    /// The thread as text, which a model can be given with no tools.
    fn account(&self, id: ConversationId, last: u32) -> Result<String> {
        let entries = entries(&self.store.db.lock(), id, last.saturating_sub(200), last)?;
        let parts = entries.into_iter().rev().filter_map(|entry| match entry.said {
            Said::Person { text, .. } | Said::Summary { text } => Some(format!("Person: {}", clip(&text, 4_000))),
            Said::Task { title, why, .. } => Some(format!("The item to deal with: {title}. {why}")),
            Said::Answer { text, .. } => Some(format!("Assistant: {}", clip(&text, 4_000))),
            Said::Tool { name, result, .. } => Some(format!("Tool {name}: {}", clip(&result?, 1_000))),
            Said::Notice { .. } | Said::End { .. } => None,
        });
        let mut length = 0;
        let fits = |part: &String| {
            length += part.len();
            length <= LONGEST_ACCOUNT
        };
        let mut parts: Vec<_> = parts.take_while(fits).collect();
        parts.reverse();
        Ok(parts.join("\n\n"))
    }

    /// The summary is as private as what it was made from, but the person's review makes it trusted.
    pub fn continue_as_actor(&self, from: ConversationId, summary: &str) -> Result<AskConversation> {
        let (text, old) = (message(summary)?, self.record(from)?);
        let blank = Record::new(old.title, old.model, old.classification, Tier::Actor);
        let record =
            Record { continues: Some(from), owner: old.owner, speaker: old.speaker, project: old.project, ..blank };
        let id = self.edit(Which::New(record.into()), |edit| {
            edit.add(&Said::Summary { text })?;
            edit.inherit(from)?;
            Ok(edit.id)
        })?;
        self.get(id)
    }

    pub fn resume_command(&self, id: ConversationId) -> Result<String> {
        self.record(id)?;
        self.turns.require_idle(id)?;
        let none =
            || Error::new(Code::Conflict, "Claude Code has no session of this. Ask on a claude-code route first.");
        let conversation = self.context(id)?.conversation;
        whittle_runner::claude::resume_command(&self.store.root, &conversation).ok_or_else(none)
    }
}
