//! A task's conversation: how it begins, what its last turn came to, and its one automatic retry.

use std::sync::Arc;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use whittle_gate::{Effect, Tier};
use whittle_locale::line;
use whittle_runner::{Offered, ToolError};
use whittle_store::{Classification, Code, Error, Result, RunId};

use crate::{
    Ask, AskChoice, ConversationId, Owner, Said, ThreadEntry, ToolStatus,
    record::{Record, Underway, Which},
    thread::{LONGEST_TITLE, entries},
};

const ASK_PERSON: &str = "ask_person";
/// How far back a turn is looked through, in entries.
const LOOKED_THROUGH: u32 = 200;
/// In characters, of a question or an answer outside its conversation.
const LONGEST_GIST: usize = 240;

/// An item that the person has pressed Start on.
pub struct NewTask {
    pub item: u32,
    pub owner: Owner,
    pub title: String,
    pub why: String,
    pub source: String,
    /// Where in its source it is, as the model is told.
    pub address: Option<String>,
    pub classification: Classification,
    pub untrusted: bool,
}

/// What a conversation's last turn came to.
#[derive(Clone, Debug)]
pub enum Outcome {
    Underway,
    /// With a question for the person, on one line.
    Asked(String),
    /// `gist` is the first paragraph of the answer, on one line.
    Answered {
        gist: String,
        run: Option<RunId>,
    },
    Short(Error),
}

#[derive(Deserialize, JsonSchema)]
struct AskPerson {
    /// One short question, which makes sense by itself.
    question: String,
}

impl Ask {
    /// `claim` runs in the commit that makes the conversation, which is undone if it fails. So an item never has two,
    /// and no crash leaves one without the other. A route that refuses, or needs a yes, is dealt with in the thread.
    pub fn start_task(
        self: &Arc<Self>,
        task: NewTask,
        cloud_confirmed: bool,
        claim: impl FnOnce(&Connection, ConversationId) -> Result<Classification>,
    ) -> Result<()> {
        let NewTask { item, owner, title, why, source, address, classification, untrusted } = task;
        let _deciding = self.turns.deciding.lock();
        let profile = self.subjects.profile(&owner)?;
        let model = match self.models.preview_resumed(profile.model.as_ref(), classification, None).model {
            Some(model) => model,
            None => self.models.clear(None, classification, false)?.model().clone(),
        };
        let record = Record {
            untrusted,
            owner: Some(owner),
            speaker: profile.name,
            task: Some(item),
            unwatched: true,
            ..Record::new(line(&title, LONGEST_TITLE), model, classification, Tier::Actor)
        };
        let decided = self.decide(Some(&record), &AskChoice { cloud_confirmed, ..AskChoice::default() });
        let id = self.edit_quietly(Which::New(record.into()), |edit| {
            edit.hold(claim(edit.db, edit.id)?, untrusted, &[])?;
            edit.add(&Said::Task { title, why, source, address })?;
            edit.record.turn = Some(Underway::default());
            match &decided {
                Ok(decided) => decided.apply(edit)?,
                Err(refusal) => edit.close(Some(refusal.clone()), false).map(drop)?,
            }
            Ok(edit.id)
        })?;
        if let Ok(decided) = decided {
            self.launch(id, decided.cleared);
        }
        self.announce_turn(id);
        Ok(())
    }

    /// As [`Self::retry`], but it also follows an answer, as when a question expired and the model said so.
    pub fn try_again(self: &Arc<Self>, id: ConversationId, cloud_confirmed: bool) -> Result<()> {
        let _deciding = self.turns.deciding.lock();
        self.turns.require_idle(id)?;
        let record = self.record(id)?;
        let decided = self.decide(Some(&record), &AskChoice { cloud_confirmed, ..AskChoice::default() })?;
        let said = (!record.can_retry).then(|| Said::Person { text: "Try again.".into(), chips: Vec::new() });
        self.begin(true, id.into(), &decided, said).map(drop)
    }

    pub fn outcome(&self, id: ConversationId) -> Result<Outcome> {
        let (record, mut since) = self.since_the_person_spoke(id)?;
        let (run, failure) = match since.pop().map(|entry| entry.said) {
            Some(Said::End { run, failure, .. }) if record.turn.is_none() => (run, failure),
            _ => return Ok(Outcome::Underway),
        };
        let latest = || since.iter().rev().map(|entry| &entry.said);
        let question = latest().find_map(|said| match said {
            Said::Tool { name, input, status: ToolStatus::Succeeded, .. } if name == ASK_PERSON => {
                input["question"].as_str()
            }
            _ => None,
        });
        Ok(match (failure, question) {
            (Some(failure), _) => Outcome::Short(failure),
            (None, Some(question)) => Outcome::Asked(line(question, LONGEST_GIST)),
            (None, None) => {
                let answer = latest().find_map(Said::text).unwrap_or_default().trim();
                let first = answer.split("\n\n").next().unwrap_or_default().replace("**", "");
                Outcome::Answered { gist: line(first.trim_start_matches('#'), LONGEST_GIST), run }
            }
        })
    }

    /// In the automatic retry the person has not spoken, so what they allowed or denied before it is not put again.
    pub(crate) fn not_again<'a>(&'a self, id: ConversationId, tool: Offered<'a>) -> Offered<'a> {
        let Offered { spec, effect, run } = tool;
        let name = spec.name.clone();
        let guarded = move |input: Value| {
            let earlier = if effect == Effect::Read { None } else { self.before_the_retry(id, &name, &input)? };
            match earlier {
                Some(result) => {
                    let message =
                        format!("This very call was made before the retry, and is not repeated. It gave: {result}");
                    Err(ToolError::Denied(Error::new(Code::Denied, message)))
                }
                None => run(input),
            }
        };
        Offered { spec, effect, run: Box::new(guarded) }
    }

    /// What came of this call, if the turn that failed had made it.
    fn before_the_retry(&self, id: ConversationId, tool: &str, wanted: &Value) -> Result<Option<String>> {
        let since = self.since_the_person_spoke(id)?.1.into_iter().rev().map(|entry| entry.said);
        Ok(since.skip_while(|said| !matches!(said, Said::End { .. })).find_map(|said| match said {
            Said::Tool { name, input, result, .. } if name == tool && input == *wanted => result,
            _ => None,
        }))
    }

    fn since_the_person_spoke(&self, id: ConversationId) -> Result<(Record, Vec<ThreadEntry>)> {
        let db = self.store.db.lock();
        let record = Record::load(&db, id)?;
        let mut last = entries(&db, id, record.entries.saturating_sub(LOOKED_THROUGH), record.entries)?;
        let start = last.iter().rposition(|entry| entry.said.is_the_persons()).map_or(0, |at| at + 1);
        Ok((record, last.split_off(start)))
    }
}

/// With this, code can tell a task that waits for an answer from one that has finished.
pub(crate) fn ask_person<'a>() -> Offered<'a> {
    let description =
        "Use this when you cannot go on without a fact or a decision from the person. Never for approval.";
    Offered::new(ASK_PERSON, description, Effect::Read, |AskPerson { question }| match question.trim() {
        "" => Err(ToolError::tell("Give the question.".to_owned())),
        _ => Ok("They will see it in Needs you. End your reply with the question, and wait for their answer.".into()),
    })
}

/// Whether a failure may be gone a moment later. A refusal, a budget or a bad key would only come again.
pub(crate) fn may_pass(failure: &Error) -> bool {
    matches!(failure.code, Code::Model | Code::Unavailable)
}
