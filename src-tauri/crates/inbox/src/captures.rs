//! Captures: notes that wait in the inbox, each with the classification that the person gave it.

use rusqlite::{Connection, OptionalExtension, Row, params, types::FromSqlError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;
use whittle_locale::line;
use whittle_store::{Classification, Code, Error, ProjectId, Result};

use crate::{Filed, Inbox, commitments::ProjectChoice, known_project, words};

const LONGEST_SOURCE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CaptureId(pub u32);

/// Where a capture was taken from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CaptureSource {
    pub title: String,
    /// Its place in the window, such as `#/agents/ask/3`.
    #[ts(optional = nullable)]
    pub address: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "InboxCapture")]
pub struct Capture {
    pub id: CaptureId,
    pub text: String,
    pub classification: Classification,
    pub project: Option<ProjectId>,
    pub source: Option<CaptureSource>,
    pub at: i64,
    pub filed: Option<Filed>,
}

/// There is no default classification, so nothing is filed until the person has given one.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NewCapture {
    pub text: String,
    pub classification: Classification,
    pub project: Option<ProjectId>,
    pub source: Option<CaptureSource>,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CaptureEdit {
    pub text: Option<String>,
    pub classification: Option<Classification>,
    pub project: Option<ProjectChoice>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CaptureList {
    /// Latest first.
    pub captures: Vec<Capture>,
    /// How many the limit left out.
    pub more: u32,
}

impl Capture {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: CaptureId(row.get("id")?),
            text: row.get("text")?,
            classification: row.get("classification")?,
            project: row.get("project")?,
            source: json(row, "source")?,
            at: row.get("at")?,
            filed: json(row, "filed")?,
        })
    }

    pub(crate) fn find(db: &Connection, id: CaptureId) -> Result<Self> {
        let found = db.query_row("select * from captures where id = ?", [id.0], Self::read).optional()?;
        found.ok_or_else(|| Error::new(Code::NotFound, format!("There is no capture {}.", id.0)))
    }

    fn insert(db: &Connection, id: Option<CaptureId>, new: NewCapture, at: i64) -> Result<Self> {
        let source = new.source.map(|CaptureSource { title, address }| {
            // Only a place in the window, so that a source is never a link that leads out of it.
            let address = address.filter(|address| address.starts_with("#/") && address.len() <= LONGEST_SOURCE);
            serde_json::to_string(&CaptureSource { title: line(&title, LONGEST_SOURCE), address })
        });
        let insert = "insert into captures (id, text, classification, project, source, at) values (?, ?, ?, ?, ?, ?) returning *";
        let (text, project) = (words::captured(&new.text)?, known_project(db, new.project)?);
        let values = params![id.map(|id| id.0), text, new.classification, project, source.transpose()?, at];
        Ok(db.query_row(insert, values, Self::read)?)
    }
}

impl Inbox {
    pub fn capture(&self, new: NewCapture) -> Result<Capture> {
        self.write(|db| Capture::insert(db, None, new, self.store.clock.now_ms()))
    }

    /// Those that wait, or else those that were `filed` lately.
    pub fn captures(&self, project: Option<ProjectId>, filed: bool, limit: Option<u32>) -> Result<CaptureList> {
        let which = if filed { format!("filed_at >= {}", self.kept_since()) } else { "filed_at is null".into() };
        let (db, from) =
            (self.store.db.lock(), format!("from captures where {which} and (?1 is null or project = ?1)"));
        let total: u32 = db.query_row(&format!("select count(*) {from}"), [project], |row| row.get(0))?;
        let mut select = db.prepare(&format!("select * {from} order by filed_at desc, id desc limit ?2"))?;
        let rows = select.query_map(params![project, limit.unwrap_or(u32::MAX)], Capture::read)?;
        let captures: Vec<_> = rows.collect::<Result<_, _>>()?;
        Ok(CaptureList { more: total - captures.len() as u32, captures })
    }

    pub fn get_capture(&self, id: CaptureId) -> Result<Capture> {
        Capture::find(&self.store.db.lock(), id)
    }

    /// Lowering the classification needs `confirmed`.
    pub fn edit_capture(&self, id: CaptureId, edit: CaptureEdit, confirmed: bool) -> Result<Capture> {
        self.write(|db| {
            let before = Capture::find(db, id)?;
            let classification = edit.classification.unwrap_or(before.classification);
            if classification < before.classification && !confirmed {
                let message =
                    format!("As {}, this capture may go to more routes. Confirm to lower it.", classification.word());
                return Err(Error::new(Code::Unconfirmed, message));
            }
            let text = words::captured(&edit.text.unwrap_or(before.text))?;
            let project = known_project(db, edit.project.map_or(before.project, |choice| choice.id))?;
            let update = "update captures set text = ?, classification = ?, project = ? where id = ? returning *";
            Ok(db.query_row(update, params![text, classification, project, id.0], Capture::read)?)
        })
    }

    /// Nothing of it is kept. Whoever wants to offer undo holds what this gives.
    pub fn delete_capture(&self, id: CaptureId) -> Result<Capture> {
        self.write(|db| {
            let deleted = Capture::find(db, id)?;
            db.execute("delete from captures where id = ?", [id.0])?;
            Ok(deleted)
        })
    }

    pub fn restore_capture(&self, deleted: Capture) -> Result<()> {
        let Capture { id, text, classification, project, source, at, filed } = deleted;
        self.write(|db| {
            if Capture::find(db, id).is_err() {
                Capture::insert(db, Some(id), NewCapture { text, classification, project, source }, at)?;
                filed.map(|filed| self.mark(db, id, &filed)).transpose()?;
            }
            Ok(())
        })
    }
}

fn json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<T>> {
    let text: Option<String> = row.get(column)?;
    Ok(text.map(|text| serde_json::from_str(&text)).transpose().map_err(FromSqlError::other)?)
}
