//! Turning a capture into something else. It leaves the inbox only once that exists, and is kept for a while after.

use jiff::SignedDuration;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Code, Error, Result};

use crate::{Capture, CaptureId, Commitment, CommitmentId, Inbox, TypedCommitment, words::titled};

const KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What a capture became.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "as", rename_all = "snake_case")]
#[ts(rename = "CaptureFiled")]
pub enum Filed {
    Commitment { commitment: CommitmentId },
    Note { entry: String },
    Row { app: AppId },
    Idea,
}

impl Capture {
    /// Its first line, and all else that it says, with its source.
    pub fn parts(&self) -> (String, String) {
        let (title, rest) = titled(&self.text);
        let source = self.source.as_ref().map(|source| format!("From {}", source.title));
        (title, format!("{rest}\n\n{}", source.unwrap_or_default()).trim().to_owned())
    }

    /// The commitment that it would be, unless the person rewords it.
    pub fn as_commitment(&self) -> TypedCommitment {
        let (text, notes) = self.parts();
        TypedCommitment { text, due: None, notes, project: self.project }
    }

    fn waiting(db: &Connection, id: CaptureId) -> Result<Self> {
        let capture = Self::find(db, id)?;
        let message = || format!("Capture {} is already filed. Put it back in the inbox to file it again.", id.0);
        if capture.filed.is_some() { Err(Error::new(Code::Conflict, message())) } else { Ok(capture) }
    }
}

impl Inbox {
    /// A capture that has yet to be filed.
    pub fn waiting(&self, id: CaptureId) -> Result<Capture> {
        Capture::waiting(&self.store.db.lock(), id)
    }

    pub fn file_as_commitment(&self, id: CaptureId, typed: &TypedCommitment) -> Result<Commitment> {
        let calendar = self.calendar();
        self.write(|db| {
            Capture::waiting(db, id)?;
            let commitment = Commitment::insert(db, typed, &calendar)?;
            self.mark(db, id, &Filed::Commitment { commitment: commitment.id })?;
            Ok(commitment)
        })
    }

    /// `make` puts it somewhere else. If that fails, or the host does, it stays in the inbox.
    pub fn file(&self, id: CaptureId, make: impl FnOnce(&Capture) -> Result<Filed>) -> Result<Capture> {
        let _one_at_a_time = self.filing.lock();
        let filed = make(&self.waiting(id)?)?;
        self.write(|db| self.mark(db, id, &filed).and_then(|()| Capture::find(db, id)))
    }

    /// What was made of it stays.
    pub fn put_back(&self, id: CaptureId) -> Result<Capture> {
        self.write(|db| {
            db.execute("update captures set filed = null, filed_at = null where id = ?", [id.0])?;
            Capture::find(db, id)
        })
    }

    pub(crate) fn mark(&self, db: &Connection, id: CaptureId, filed: &Filed) -> Result<()> {
        db.execute("delete from captures where filed_at < ?", [self.kept_since()])?;
        let values = params![serde_json::to_string(filed)?, self.store.clock.now_ms(), id.0];
        db.execute("update captures set filed = ?, filed_at = ? where id = ?", values)?;
        Ok(())
    }

    pub(crate) fn kept_since(&self) -> i64 {
        self.store.clock.now_ms() - KEPT.as_millis() as i64
    }
}
