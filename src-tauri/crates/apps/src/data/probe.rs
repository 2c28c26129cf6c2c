//! Asks SQLite what a statement means, without running it. For scratch databases alone.

use whittle_store::Result;

use super::{Data, guard::Author, statement::offset_of, upkeep};

pub(crate) struct Probe {
    /// Its bytecode, without names. Two statements with the same program do the same thing.
    pub program: Vec<(String, i64, i64, i64)>,
    /// The name of each result, and the table and column that it comes straight from.
    pub columns: Vec<(String, Option<(String, String)>)>,
}

impl Data {
    /// Takes away the host's triggers, which would be part of each program, and then runs `sql`.
    pub fn prepare_to_probe(&self, sql: &str) -> Result<()> {
        self.begin_call(crate::activate::MIGRATION_TIME);
        let done = self.acting_as(Author::Host, |db| upkeep::end(db).and_then(|()| db.execute_batch(sql)));
        done.map_err(|error| self.explain(error, sql))
    }

    /// The error is the offset at fault, where SQLite gives one.
    pub fn probe(&self, sql: &str) -> Result<Probe, Option<usize>> {
        self.acting_as(Author::Host, |db| {
            let statement = db.prepare(sql).map_err(|error| offset_of(&error))?;
            let columns = statement.columns_with_metadata().map(|column| {
                let origin = column.table_name().zip(column.origin_name());
                (column.name().to_owned(), origin.map(|(table, column)| (table.to_owned(), column.to_owned())))
            });
            let mut explained = db.prepare(&format!("explain {sql}")).map_err(|_| None)?;
            let steps = explained.raw_query().mapped(|row| Ok((row.get(1)?, row.get(2)?, row.get(3)?, row.get(4)?)));
            let mut program: Vec<(String, i64, i64, i64)> = steps.collect::<Result<_, _>>().map_err(|_| None)?;
            // It holds the schema's version.
            program.retain(|step| step.0 != "Transaction");
            Ok(Probe { program, columns: columns.collect() })
        })
    }
}
