//! A bot as it is stored.

use rusqlite::{Connection, Row, ToSql, params};
use whittle_items::BotId;
use whittle_models::{Confirmation, ModelId};
use whittle_store::{Code, Error, Result};

use crate::{Bots, SourceId};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub id: BotId,
    pub name: String,
    pub focus: String,
    pub model: Option<ModelId>,
    pub confirmation: Option<Confirmation>,
    pub sources: Vec<SourceId>,
    pub minutes: u32,
    pub paused: bool,
    pub pause_reason: Option<String>,
    pub muted: bool,
}

impl Record {
    pub fn save(&self, db: &Connection) -> Result<()> {
        let Self { id, name, focus, model, confirmation, minutes, paused, pause_reason, muted, .. } = self;
        db.execute(
            "update bots set name = ?, focus = ?, model = ?, confirmation = ?, minutes = ?, paused = ?,
               pause_reason = ?, muted = ? where id = ?",
            params![name, focus, model, confirmation, minutes, paused, pause_reason, muted, id.0],
        )?;
        db.execute("delete from bot_sources where bot = ?", [id.0])?;
        for source in &self.sources {
            let (column, value): (_, &dyn ToSql) = match source {
                SourceId::App { app } => ("app", app),
                SourceId::Connection { connection } => ("connection", connection),
                SourceId::Project { project } => ("project", project),
                SourceId::Feed { feed } => ("feed", feed),
                SourceId::Corpus { corpus } => ("corpus", corpus),
            };
            db.execute(&format!("insert into bot_sources (bot, {column}) values (?, ?)"), params![id.0, value])?;
        }
        Ok(())
    }

    fn read(db: &Connection, row: &Row<'_>) -> rusqlite::Result<Self> {
        let id = BotId(row.get("id")?);
        let source = |row: &Row<'_>| match (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?) {
            (Some(app), ..) => Ok(SourceId::App { app }),
            (_, Some(connection), ..) => Ok(SourceId::Connection { connection }),
            (.., Some(project), _) => Ok(SourceId::Project { project }),
            (.., Some(feed)) => Ok(SourceId::Feed { feed }),
            _ => row.get(4).map(|corpus| SourceId::Corpus { corpus }),
        };
        let mut sources =
            db.prepare_cached("select app, connection, project, feed, corpus from bot_sources where bot = ?")?;
        Ok(Self {
            id,
            name: row.get("name")?,
            focus: row.get("focus")?,
            model: row.get("model")?,
            confirmation: row.get("confirmation")?,
            sources: sources.query_map([id.0], source)?.collect::<Result<_, _>>()?,
            minutes: row.get("minutes")?,
            paused: row.get("paused")?,
            pause_reason: row.get("pause_reason")?,
            muted: row.get("muted")?,
        })
    }
}

impl Bots {
    /// By name.
    pub(crate) fn records(&self) -> Result<Vec<Record>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached("select * from bots order by name")?;
        Ok(rows.query_map([], |row| Record::read(&db, row))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn record(&self, id: BotId) -> Result<Record> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached("select * from bots where id = ?")?;
        let found = rows.query_map([id.0], |row| Record::read(&db, row))?.next().transpose()?;
        found.ok_or_else(|| Error::new(Code::NotFound, format!("There is no bot {}. `whittle bot` lists them.", id.0)))
    }
}
