//! A connection as `whittle.db` has it.

use rusqlite::{OptionalExtension, Row, params, types::FromSqlError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use url::Url;
use whittle_platform::shell;
use whittle_store::{Classification, Code, Error, Result};

use crate::{Connection, Connections, Fault, FaultKind, State, Target, ValueName};

/// It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub target: Target,
    pub values: Vec<ValueName>,
    pub timeout: u32,
}

impl Setup {
    /// The program or the origin, whatever its arguments or path.
    pub fn server(&self) -> String {
        match &self.target {
            Target::Program { command, .. } => shell::words(command).into_iter().flatten().next().unwrap_or_default(),
            Target::Http { url } => {
                Url::parse(url).map_or_else(|_| url.clone(), |url| url.origin().ascii_serialization())
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Record {
    pub id: u32,
    pub name: String,
    pub setup: Setup,
    pub classification: Classification,
    pub is_on: bool,
    pub values_account: Option<String>,
    pub tokens_account: Option<String>,
    pub tried_at: Option<i64>,
    pub fault: Option<Fault>,
}

impl Record {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            setup: from_json(row, "setup")?,
            classification: row.get("classification")?,
            is_on: row.get("is_on")?,
            values_account: row.get("values_account")?,
            tokens_account: row.get("tokens_account")?,
            tried_at: row.get("tried_at")?,
            fault: from_json(row, "fault")?,
        })
    }
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> rusqlite::Result<T> {
    Ok(serde_json::from_value(row.get::<_, Value>(column)?).map_err(FromSqlError::other)?)
}

impl Connections {
    pub(crate) fn records(&self) -> Result<Vec<Record>> {
        let db = self.store.db.lock();
        let mut all = db.prepare_cached("select * from connections order by name")?;
        Ok(all.query_map([], Record::read)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn record(&self, id: u32) -> Result<Record> {
        let found = self.store.db.lock().query_row("select * from connections where id = ?", [id], Record::read);
        let missing = || format!("There is no connection {id}. It may have been removed.");
        found.optional()?.ok_or_else(|| Error::new(Code::NotFound, missing()))
    }

    /// For one that is about to be used.
    pub(crate) fn record_if_on(&self, id: u32) -> Result<Record> {
        let record = self.record(id)?;
        if !record.is_on {
            return Err(Error::new(Code::Conflict, format!("{} is turned off. Turn it on first.", record.name)));
        }
        Ok(record)
    }

    /// Records how it fared just now.
    pub(crate) fn note(&self, id: u32, fault: Option<&Fault>) -> Result<()> {
        let values = params![self.store.clock.now_ms(), fault.map(|fault| json!(fault)), id];
        self.store.db.lock().execute("update connections set tried_at = ?, fault = ? where id = ?", values)?;
        self.announce();
        Ok(())
    }

    pub(crate) fn describe(&self, record: Record) -> Result<Connection> {
        let Record { id, name, setup, classification, is_on, tokens_account, tried_at, fault, .. } = record;
        let count = "select count(*), count(*) filter (where is_on and reviewed_hash is not hash)
                     from connection_tools where connection = ? and is_listed";
        let (tools, unreviewed) = self.store.db.lock().query_row(count, [id], |row| row.try_into())?;
        let link = self.links.lock().get(&id).cloned();
        let sign_in_page = link.as_ref().and_then(|link| link.sign_in_page());
        let state = match fault.as_ref().map(|fault| fault.kind) {
            _ if !is_on => State::Off,
            _ if link.is_some_and(|link| link.is_testing()) => State::Testing,
            _ if sign_in_page.is_some() => State::SigningIn,
            Some(FaultKind::SignedOut) => State::SignedOut,
            Some(_) => State::Failed,
            None if tried_at.is_none() => State::NotRun,
            None => State::Ok,
        };
        let (Setup { target, values, timeout }, is_signed_in) = (setup, tokens_account.is_some());
        Ok(Connection {
            id,
            name,
            target,
            values,
            timeout,
            classification,
            is_on,
            is_signed_in,
            state,
            sign_in_page,
            tried_at,
            fault,
            tools,
            unreviewed,
        })
    }
}
