//! Spreadsheets: import, export, and an app made from one.

mod attachments;
mod book;
mod export;
mod import;
mod job;
mod known;
mod load;
mod mapping;
pub(crate) mod names;
mod piles;
mod plan;
mod references;
mod rows;
mod scaffold;
mod signs;
mod types;

use serde_json::Value;
use whittle_gate::Caller;
use whittle_store::{Code, Error, Result};

pub(crate) use book::cell_type;
pub use export::ExportRequest;
pub(crate) use export::{EachRow, Listed};
pub use import::ImportRequest;
pub use job::Job;
pub use types::*;

use crate::{
    Apps, Target,
    builtin::Verb,
    data::{Data, schema::Table, tokens::quote},
    locale::label,
    problem::suggest,
    running::Running,
};

#[derive(Default)]
pub(crate) struct State {
    stopped: job::Stopped,
    last: book::LastBook,
}

impl Apps {
    /// In the order of the schema.
    pub fn stored_tables<'a>(&self, caller: Caller, app: impl Into<Target<'a>>) -> Result<Vec<StoredTable>> {
        self.read(caller, app, "data:tables", &Value::Null, |running| {
            let describe = |table: &Table| {
                let importable = running.release.manifest.offers(&table.name, Verb::Create);
                let rows = count(&running.data, table)?;
                Ok(StoredTable { name: table.name.clone(), label: label(&table.name), rows, importable })
            };
            running.data.schema.tables.iter().map(describe).collect()
        })
    }
}

fn table<'a>(running: &'a Running, name: &str) -> Result<&'a Table> {
    let schema = &running.data.schema;
    let unknown = || format!("There is no table {name}. {}", suggest(name, schema.table_names()));
    schema.table(name).ok_or_else(|| Error::new(Code::NotFound, unknown()))
}

fn count(data: &Data, table: &Table) -> Result<u64> {
    let mut count = 0;
    data.walk(&format!("select count(*) from {}", quote(&table.name)), |row| {
        count = row.get::<_, i64>(0)?.unsigned_abs();
        Ok(())
    })?;
    Ok(count)
}
