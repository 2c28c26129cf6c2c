//! A conversation in `whittle.db`. Every change to one is an [`Edit`], which is one commit.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, ToSql, params};
use serde::{Deserialize, Serialize};
use whittle_gate::Tier;
use whittle_locale::fold;
use whittle_models::{Confirmation, ModelId};
use whittle_runner::Source;
use whittle_store::{Change, Classification, Code, Error, ProjectId, Result, RunId};

use crate::{Ask, AskConversation, AskState, ChipLabel, ConversationId, Owner, Said};

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub title: String,
    pub owner: Option<Owner>,
    /// Who answers, as they were called at the last turn.
    pub speaker: String,
    /// The item, if this is a task.
    pub task: Option<u32>,
    pub project: Option<ProjectId>,
    pub model: ModelId,
    /// It has a column of its own, where a trigger raises it with the apps that were read.
    #[serde(skip)]
    pub classification: Classification,
    #[serde(skip)]
    pub updated_at: i64,
    pub tier: Tier,
    pub untrusted: bool,
    /// The person's yes to each cloud route, by its name.
    pub confirmed: BTreeMap<String, Confirmation>,
    pub continues: Option<ConversationId>,
    /// The number of the last entry.
    pub entries: u32,
    pub turn: Option<Underway>,
    /// Whether no terminal follows the last turn, so that its end may be news.
    pub unwatched: bool,
    pub can_retry: bool,
    pub can_resume: bool,
}

/// What the next host needs to close a turn that was cut off.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Underway {
    pub run: Option<RunId>,
    pub steering: Vec<(String, Vec<ChipLabel>)>,
    /// The answer being written, as it was at most a second ago.
    pub partial: String,
}

impl Record {
    pub fn new(title: String, model: ModelId, classification: Classification, tier: Tier) -> Self {
        Self {
            title,
            owner: None,
            speaker: "Ask".into(),
            task: None,
            project: None,
            model,
            classification,
            updated_at: 0,
            tier,
            untrusted: false,
            confirmed: BTreeMap::new(),
            continues: None,
            entries: 0,
            turn: None,
            unwatched: false,
            can_retry: false,
            can_resume: false,
        }
    }

    pub fn load(db: &Connection, id: ConversationId) -> Result<Self> {
        let mut query =
            db.prepare_cached("select record, classification, updated_at from conversations where id = ?")?;
        let row: Option<(String, _, _)> = query.query_row([id.0], |row| row.try_into()).optional()?;
        let missing = format!("There is no conversation {}. `whittle conversations` lists them.", id.0);
        let (record, classification, updated_at) = row.ok_or_else(|| Error::new(Code::NotFound, missing))?;
        Ok(Self { classification, updated_at, ..serde_json::from_str(&record)? })
    }

    /// The yes that this conversation has for a model's route.
    pub fn confirmation(&self, model: &ModelId) -> Option<&Confirmation> {
        self.confirmed.get(model.route())
    }

    pub fn shown(self, id: ConversationId) -> AskConversation {
        let state = if self.turn.is_some() { AskState::Working } else { AskState::Idle };
        let Underway { run, steering, .. } = self.turn.unwrap_or_default();
        AskConversation {
            id,
            title: self.title,
            owner: self.owner,
            speaker: self.speaker,
            task: self.task,
            project: self.project,
            model: self.model,
            classification: self.classification,
            tier: self.tier,
            untrusted: self.untrusted,
            state,
            run,
            retrying: None,
            steering: steering.into_iter().map(|(text, _)| text).collect(),
            can_retry: self.can_retry,
            can_resume: self.can_resume,
            continues: self.continues,
            updated_at: self.updated_at,
        }
    }
}

/// Where one kind of [`Source`] is noted.
struct Sources {
    table: &'static str,
    column: &'static str,
}

const APPS: Sources = Sources { table: "conversation_apps", column: "app" };
const CONNECTIONS: Sources = Sources { table: "conversation_connections", column: "connection" };
const CORPORA: Sources = Sources { table: "conversation_corpora", column: "corpus" };
const FACTS: Sources = Sources { table: "conversation_facts", column: "fact" };

pub struct Edit<'a> {
    pub db: &'a Connection,
    pub id: ConversationId,
    pub record: Record,
    now: i64,
}

impl Edit<'_> {
    /// Adds an entry to the thread, and gives its number.
    pub fn add(&mut self, said: &Said) -> Result<u32> {
        self.record.entries += 1;
        self.record.updated_at = self.now;
        let (words, said) = (said.text().map(fold), serde_json::to_string(said)?);
        let mut insert = self.db.prepare_cached("insert into conversation_entries values (?, ?, ?, ?, ?)")?;
        insert.execute(params![self.id.0, self.record.entries, self.now, words.as_deref(), said])?;
        Ok(self.record.entries)
    }

    /// Before any of it reaches the model, so that no crash leaves a conversation holding more than it knows of.
    pub fn hold(&mut self, classification: Classification, untrusted: bool, sources: &[Source]) -> Result<()> {
        self.record.classification = self.record.classification.max(classification);
        self.record.untrusted |= untrusted;
        for source in sources {
            let (Sources { table, .. }, source): (_, &dyn ToSql) = match source {
                Source::App(app) => (APPS, app),
                Source::Connection(connection) => (CONNECTIONS, connection),
                Source::Corpus(corpus) => (CORPORA, corpus),
                Source::Fact(fact) => (FACTS, fact),
            };
            let insert = format!("insert or ignore into {table} values (?, ?)");
            self.db.prepare_cached(&insert)?.execute(params![self.id.0, source])?;
        }
        Ok(())
    }

    /// For words that are carried over: this is as private as their conversation, and rises with all that it has read.
    pub fn inherit(&mut self, from: ConversationId) -> Result<()> {
        self.hold(Record::load(self.db, from)?.classification, false, &[])?;
        for Sources { table, column } in [APPS, CONNECTIONS, CORPORA, FACTS] {
            let copy = format!("insert or ignore into {table} select ?, {column} from {table} where conversation = ?");
            self.db.execute(&copy, [self.id.0, from.0])?;
        }
        Ok(())
    }
}

/// Which conversation an edit is of.
pub enum Which {
    Kept(ConversationId),
    New(Box<Record>),
}

impl From<ConversationId> for Which {
    fn from(id: ConversationId) -> Self {
        Self::Kept(id)
    }
}

impl Ask {
    pub(crate) fn record(&self, id: ConversationId) -> Result<Record> {
        Record::load(&self.store.db.lock(), id)
    }

    pub(crate) fn edit<T>(
        &self,
        which: impl Into<Which>,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T>,
    ) -> Result<T> {
        let (id, made) = self.edit_quietly(which, |edit| Ok((edit.id, change(edit)?)))?;
        self.announce(id);
        Ok(made)
    }

    pub(crate) fn edit_quietly<T>(
        &self,
        which: impl Into<Which>,
        change: impl FnOnce(&mut Edit<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        let (id, record) = match which.into() {
            Which::Kept(id) => (id, Record::load(&transaction, id)?),
            Which::New(record) => {
                let insert = "insert into conversations values (null, 0, false, '', '', '') returning id";
                (ConversationId(transaction.query_row(insert, [], |row| row.get(0))?), *record)
            }
        };
        let mut edit = Edit { db: &transaction, id, record, now: self.store.clock.now_ms() };
        let made = change(&mut edit)?;
        let record = edit.record;
        let (working, words, json) = (record.turn.is_some(), fold(&record.title), serde_json::to_string(&record)?);
        transaction
            .prepare_cached(
                "update conversations set updated_at = ?, working = ?, classification = ?, words = ?, record = ?
                 where id = ?",
            )?
            .execute(params![record.updated_at, working, record.classification, &*words, json, id.0])?;
        transaction.commit()?;
        Ok(made)
    }

    /// For when a turn begins or ends, which is when a task's state changes.
    pub(crate) fn announce_turn(&self, id: ConversationId) {
        self.announce(id);
        if self.record(id).is_ok_and(|record| record.task.is_some()) {
            self.store.changes.announce(Change::Items);
        }
    }

    pub(crate) fn announce(&self, id: ConversationId) {
        self.store.changes.announce(Change::Conversation { conversation: id.0 });
        self.store.changes.announce(Change::Conversations);
    }
}
