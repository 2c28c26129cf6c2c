//! Adding, changing and ticking off commitments.

use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension, Row, params, types::FromSqlError};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, ProjectId, Result};

use crate::{Due, Inbox, calendar::Calendar, known_project, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CommitmentId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Commitment {
    pub id: CommitmentId,
    pub text: String,
    pub notes: String,
    pub due: Option<Due>,
    pub project: Option<ProjectId>,
    pub done_at: Option<i64>,
}

/// A commitment as the person typed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TypedCommitment {
    pub text: String,
    /// With none, a date is looked for in the text. Blank is no date.
    pub due: Option<String>,
    pub notes: String,
    pub project: Option<ProjectId>,
}

/// What would be made of the typing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CommitmentReading {
    pub text: String,
    pub due: Option<Due>,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CommitmentEdit {
    pub text: Option<String>,
    pub notes: Option<String>,
    /// As typed. Blank takes the date away.
    pub due: Option<String>,
    pub project: Option<ProjectChoice>,
    pub done: Option<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "InboxProjectChoice")]
pub struct ProjectChoice {
    pub id: Option<ProjectId>,
}

impl Commitment {
    pub(crate) fn read(row: &Row<'_>, calendar: &Calendar) -> rusqlite::Result<Self> {
        let day = row.get::<_, Option<String>>("due")?.map(|day| day.parse::<Date>()).transpose();
        Ok(Self {
            id: CommitmentId(row.get("id")?),
            text: row.get("text")?,
            notes: row.get("notes")?,
            due: day.map_err(FromSqlError::other)?.map(|day| calendar.due(day)),
            project: row.get("project")?,
            done_at: row.get("done_at")?,
        })
    }

    fn find(db: &Connection, id: CommitmentId, calendar: &Calendar) -> Result<Self> {
        let found = db.query_row("select * from commitments where id = ?", [id.0], |row| Self::read(row, calendar));
        found.optional()?.ok_or_else(|| Error::new(Code::NotFound, format!("There is no commitment {}.", id.0)))
    }

    pub(crate) fn insert(db: &Connection, typed: &TypedCommitment, calendar: &Calendar) -> Result<Self> {
        let CommitmentReading { text, due } = reading(calendar, &typed.text, typed.due.as_deref())?;
        let insert = "insert into commitments (text, notes, due, project) values (?, ?, ?, ?) returning *";
        let (notes, project) = (words::notes(&typed.notes)?, known_project(db, typed.project)?);
        let values = params![words::one_line(&text)?, notes, stored(&due), project];
        Ok(db.query_row(insert, values, |row| Self::read(row, calendar))?)
    }

    fn save(&self, db: &Connection) -> Result<()> {
        let (text, notes) = (words::one_line(&self.text)?, words::notes(&self.notes)?);
        let values = params![self.id.0, text, notes, stored(&self.due), known_project(db, self.project)?, self.done_at];
        db.execute(
            "replace into commitments (id, text, notes, due, project, done_at) values (?, ?, ?, ?, ?, ?)",
            values,
        )?;
        Ok(())
    }
}

impl Inbox {
    pub fn read_commitment(&self, text: &str, due: Option<&str>) -> Result<CommitmentReading> {
        reading(&self.calendar(), text, due)
    }

    pub fn commitment(&self, id: CommitmentId) -> Result<Commitment> {
        let calendar = self.calendar();
        Commitment::find(&self.store.db.lock(), id, &calendar)
    }

    pub fn commit(&self, typed: &TypedCommitment) -> Result<Commitment> {
        let calendar = self.calendar();
        self.write(|db| Commitment::insert(db, typed, &calendar))
    }

    pub fn edit_commitment(&self, id: CommitmentId, edit: CommitmentEdit) -> Result<Commitment> {
        let (calendar, now) = (self.calendar(), self.store.clock.now_ms());
        let due = edit.due.map(|typed| calendar.typed(&typed)).transpose()?;
        self.write(|db| {
            let before = Commitment::find(db, id, &calendar)?;
            let after = Commitment {
                id,
                text: edit.text.unwrap_or(before.text),
                notes: edit.notes.unwrap_or(before.notes),
                due: due.map_or(before.due, |day| day.map(|day| calendar.due(day))),
                project: edit.project.map_or(before.project, |choice| choice.id),
                done_at: edit.done.map_or(before.done_at, |done| done.then(|| before.done_at.unwrap_or(now))),
            };
            after.save(db)?;
            Commitment::find(db, id, &calendar)
        })
    }

    /// Nothing of it is kept. Whoever wants to offer undo holds what this gives.
    pub fn delete_commitment(&self, id: CommitmentId) -> Result<Commitment> {
        let calendar = self.calendar();
        self.write(|db| {
            let deleted = Commitment::find(db, id, &calendar)?;
            db.execute("delete from commitments where id = ?", [id.0])?;
            Ok(deleted)
        })
    }

    pub fn restore_commitment(&self, deleted: &Commitment) -> Result<()> {
        let calendar = self.calendar();
        self.write(|db| Commitment::find(db, deleted.id, &calendar).map(drop).or_else(|_| deleted.save(db)))
    }
}

fn reading(calendar: &Calendar, text: &str, due: Option<&str>) -> Result<CommitmentReading> {
    let text = if text.trim().is_empty() { String::new() } else { words::one_line(text)? };
    let (text, day) = match due {
        Some(typed) => (text, calendar.typed(typed)?),
        None => calendar.split(&text).map_or((text, None), |(rest, day)| (rest, Some(day))),
    };
    Ok(CommitmentReading { text, due: day.map(|day| calendar.due(day)) })
}

fn stored(due: &Option<Due>) -> Option<String> {
    due.as_ref().map(|due| due.day.to_string())
}
