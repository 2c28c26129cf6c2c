//! Facts that Ask keeps from one conversation to the next, once the person turns that on.

mod toolbox;

use std::sync::Arc;

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Change, Classification, Code, Error, Result, Store, config::Config};

/// Every fact that a conversation may see is in its prompt, so they stay few and short.
pub const MOST_FACTS: usize = 100;
pub const LONGEST_FACT: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Fact {
    pub id: u32,
    pub text: String,
    pub classification: Classification,
    /// Where a model learnt it. The person wrote one that has none.
    pub conversation: Option<u32>,
    /// The person has since reworded it.
    pub edited: bool,
    pub at: i64,
}

impl Fact {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            text: row.get("text")?,
            classification: row.get("classification")?,
            conversation: row.get("conversation")?,
            edited: row.get("edited")?,
            at: row.get("at")?,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Remembered {
    pub on: bool,
    /// Oldest first. They are kept while memory is off.
    pub facts: Vec<Fact>,
}

pub struct Memory(pub Arc<Store>);

impl Memory {
    pub fn get(&self) -> Result<Remembered> {
        Ok(Remembered { on: self.is_on()?, facts: self.facts()? })
    }

    pub fn turn(&self, on: bool) -> Result<()> {
        Config::edit(&self.0, |config| {
            config.set_key("memory", "on", Some(on));
            Ok(())
        })
    }

    /// A fact that is already known at that classification is not added again.
    pub fn add(&self, text: &str, classification: Classification, conversation: Option<u32>) -> Result<Fact> {
        let text = worded(text)?;
        let db = self.0.db.lock();
        let select = "select * from facts where text = ? and classification = ?";
        if let Some(known) = db.query_row(select, params![text, classification], Fact::read).optional()? {
            return Ok(known);
        }
        if db.query_row("select count(*) >= ? from facts", [MOST_FACTS as u32], |row| row.get(0))? {
            return Err(Error::new(Code::Limit, format!("Memory holds {MOST_FACTS} facts at most. Forget one first.")));
        }
        let insert = "insert into facts (text, classification, conversation, at) values (?, ?, ?, ?) returning *";
        let fact =
            db.query_row(insert, params![text, classification, conversation, self.0.clock.now_ms()], Fact::read)?;
        drop(db);
        self.0.changes.announce(Change::Memory);
        Ok(fact)
    }

    /// What is left out stays as it is. Lowering the classification needs `confirmed`.
    pub fn edit(
        &self,
        id: u32,
        text: Option<&str>,
        classification: Option<Classification>,
        confirmed: bool,
    ) -> Result<Fact> {
        let before = self.fact(id)?;
        let text = text.map_or(Ok(before.text.clone()), worded)?;
        let classification = classification.unwrap_or(before.classification);
        if classification < before.classification && !confirmed {
            let message =
                format!("As {}, this fact may go to more routes. Confirm to lower it.", classification.word());
            return Err(Error::new(Code::Unconfirmed, message));
        }
        let update = "update facts set text = ?, classification = ?, edited = edited or ? where id = ?";
        self.0.db.lock().execute(update, params![text, classification, text != before.text, id])?;
        self.0.changes.announce(Change::Memory);
        self.fact(id)
    }

    pub fn forget(&self, id: u32) -> Result<()> {
        self.fact(id)?;
        self.delete("delete from facts where id = ?", [id])
    }

    pub fn forget_all(&self) -> Result<()> {
        self.delete("delete from facts", [])
    }

    fn delete(&self, statement: &str, values: impl rusqlite::Params) -> Result<()> {
        self.0.db.lock().execute(statement, values)?;
        self.0.changes.announce(Change::Memory);
        Ok(())
    }

    fn is_on(&self) -> Result<bool> {
        Ok(Config::load(&self.0.root)?.memory.on)
    }

    fn fact(&self, id: u32) -> Result<Fact> {
        let found = self.0.db.lock().query_row("select * from facts where id = ?", [id], Fact::read).optional()?;
        found.ok_or_else(|| no_fact(id))
    }

    fn facts(&self) -> Result<Vec<Fact>> {
        let db = self.0.db.lock();
        let mut facts = db.prepare_cached("select * from facts order by id")?;
        Ok(facts.query_map([], Fact::read)?.collect::<Result<_, _>>()?)
    }
}

fn no_fact(id: u32) -> Error {
    Error::new(Code::NotFound, format!("There is no fact {id}."))
}

/// On one line, so that a fact cannot pass for another part of the prompt.
fn worded(text: &str) -> Result<String> {
    let words: Vec<_> = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect();
    let text = words.join(" ");
    let problem = match text.chars().count() {
        0 => "Type the fact first.".into(),
        1..=LONGEST_FACT => return Ok(text),
        _ => format!("A fact has {LONGEST_FACT} characters at most. Shorten it, or make it two."),
    };
    Err(Error::new(Code::Invalid, problem).on_field("text"))
}
