//! Forward-only migrations, applied together in one transaction.

use std::time::Duration;

use iso_currency::Currency;
use rusqlite::{Connection, params};
use whittle_store::{Code, Error, Result, content_hash, crash_point};

use super::{
    Data, additions,
    guard::{Author, Touch},
    impact::{self, Impact, Sampling},
    lineage::{Lineage, dropped_column},
    schema::{Breach, Schema},
    statement::offset_of,
    tokens::{Token, statements, tokens},
    upkeep,
};
use crate::{CopyFailure, Problem, Source, locale::Locale, release::LIMITS};

const FIRST_WORDS: [&str; 8] = ["create", "alter", "drop", "insert", "update", "delete", "replace", "with"];

#[derive(Clone, Copy)]
pub(crate) struct Migration<'a> {
    pub file: &'a str,
    pub sql: &'a str,
}

impl<'a> Migration<'a> {
    /// In the order of their numbers.
    pub fn all(source: &'a Source) -> Result<Vec<Self>, Problem> {
        let mut numbered = Vec::new();
        for (file, sql) in source.files().filter(|(file, _)| file.starts_with("migrations/") && file.ends_with(".sql"))
        {
            let digits = file["migrations/".len()..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            let unnumbered =
                |_| Problem::in_file(file, "A migration's name starts with its number, as in 001_plants.sql.");
            numbered.push((digits.parse::<u64>().map_err(unnumbered)?, Self { file, sql }));
        }
        numbered.sort_by_key(|(number, _)| *number);
        if let Some(pair) = numbered.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let problem = Problem::in_file(pair[1].1.file, format!("{} has the same number.", pair[0].1.file));
            return Err(problem.fix("Remove one of them, or give this one the next number.".to_owned()));
        }
        Ok(numbered.into_iter().map(|(_, migration)| migration).collect())
    }

    fn problem(&self, offset: usize, message: impl Into<String>) -> Problem {
        Problem::at_offset(self.file, self.sql, offset, message)
    }
}

pub(crate) enum Refused {
    /// The migrations are at fault.
    Failures(Vec<CopyFailure>),
    Error(Error),
}

impl Refused {
    pub fn failures(self) -> Result<Vec<CopyFailure>> {
        match self {
            Self::Failures(failures) => Ok(failures),
            Self::Error(error) => Err(error),
        }
    }

    /// For an error that came of the rows, whose message may hold their values.
    fn on_rows(problem: Problem, error: Error) -> Self {
        if error.code == Code::Storage {
            return Self::Error(error);
        }
        let kind = error.outline.unwrap_or_else(|| "an SQL error".to_owned());
        let outline =
            Problem { message: format!("On a copy of the person's data: {kind}"), ..problem.clone() }.to_string();
        Self::Failures(vec![CopyFailure { problem: Problem { message: error.message, ..problem }, outline }])
    }
}

impl From<Vec<Problem>> for Refused {
    fn from(problems: Vec<Problem>) -> Self {
        Self::Failures(
            problems.into_iter().map(|problem| CopyFailure { outline: problem.to_string(), problem }).collect(),
        )
    }
}

impl From<Problem> for Refused {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

impl From<Refused> for Error {
    fn from(refused: Refused) -> Self {
        refused.failures().map_or_else(|error| error, |mut failures| failures.swap_remove(0).problem.into())
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<rusqlite::Error> for Refused {
    fn from(error: rusqlite::Error) -> Self {
        Self::Error(error.into())
    }
}

impl Data {
    /// The migrations not yet applied. Those that were must be there, unchanged.
    pub fn pending<'m, 'a>(&self, all: &'m [Migration<'a>]) -> Result<&'m [Migration<'a>], Refused> {
        let applied: Vec<(String, String)> = self.acting_as(Author::Host, |db| {
            let mut applied = db.prepare("select file, checksum from _whittle_migrations order by rowid")?;
            applied.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()
        })?;
        for (at, (file, checksum)) in applied.iter().enumerate() {
            if all.get(at).is_none_or(|now| now.file != file || content_hash([now.sql.trim()]) != *checksum) {
                let problem = Problem::in_file(
                    file,
                    "This migration has been applied, and is now changed, gone or out of order.",
                );
                return Err(problem
                    .fix("Put it back as it was, and make the change in a new last migration.".to_owned())
                    .into());
            }
        }
        Ok(&all[applied.len()..])
    }

    /// For a database that holds nobody's data.
    pub fn migrate(&mut self, all: &[Migration<'_>], allowed: Duration) -> Result<(), Refused> {
        self.migrate_from(None, all, allowed, Currency::USD, |_, _| Ok(()))
    }

    /// Applies what is pending, then runs `finish` in the same transaction. On any error, nothing has changed.
    /// `before` is a second connection to this database, against which the impact is measured.
    pub fn migrate_from<T>(
        &mut self,
        before: Option<&Self>,
        all: &[Migration<'_>],
        allowed: Duration,
        currency: Currency,
        finish: impl FnOnce(&Self, Impact) -> Result<T>,
    ) -> Result<T, Refused> {
        let finish = |data: &Self, mut impact: Impact| {
            data.measure_currency(&mut impact, currency)?;
            finish(data, impact)
        };
        let pending = self.pending(all)?;
        self.begin_call(allowed);
        let Some(last) = pending.last() else { return Ok(self.atomically(|| finish(self, Impact::default()))?) };
        // Dropping a table to rebuild it would delete its children. This pragma does nothing inside a transaction.
        self.page_limit.set(0);
        self.host_batch("pragma foreign_keys = off; pragma max_page_count = 4294967294; begin immediate")?;
        crash_point("activate:begun");
        let outcome = self.apply(pending).and_then(|lineage| {
            crash_point("activate:migrated");
            let locale = Locale::new(self.region(), currency, &self.now());
            let measured = impact::measure(
                before,
                self,
                &lineage,
                Sampling { most: impact::NAMED_FOR_MIGRATION, locale: &locale },
            )
            .and_then(|impact| {
                self.verify_references(&lineage)?;
                Ok(impact)
            });
            let finished =
                finish(self, measured.map_err(|error| Refused::on_rows(Problem::in_file(last.file, ""), error))?)?;
            // See `checkpoint_behind`.
            self.host_batch("pragma wal_autocheckpoint = 0; commit")?;
            Ok(finished)
        });
        if self.in_transaction() {
            self.host_batch("rollback")?;
        }
        self.host_batch("pragma foreign_keys = on; pragma wal_autocheckpoint = 1000")?;
        self.db.flush_prepared_statement_cache();
        if outcome.is_err() {
            self.schema = self.acting_as(Author::Host, Schema::read)?.0;
        }
        outcome
    }

    /// How the schema of `earlier` became that of `later`, if the one leads to the other.
    pub(super) fn trace(&self, earlier: &[Migration<'_>], later: &[Migration<'_>]) -> Option<Lineage> {
        let mut scratch = Self::scratch(self.clock.clone()).ok()?;
        scratch.migrate(earlier, LIMITS.time).ok()?;
        scratch.host_batch("pragma foreign_keys = off").ok()?;
        scratch.apply(scratch.pending(later).ok()?).ok()
    }

    fn apply(&mut self, pending: &[Migration<'_>]) -> Result<Lineage, Refused> {
        self.acting_as(Author::Host, upkeep::end)?;
        let highest_ids = self.acting_as(Author::Host, |db| additions::highest_ids(db, &self.schema))?;
        let host_tables = self.acting_as(Author::Host, count_host_tables)?;
        let mut lineage = Lineage::new(&self.schema);
        for migration in pending {
            for statement in statements(migration.sql) {
                lineage.follow(&statement, &self.execute(migration, &statement)?);
                self.acting_as(Author::Host, |db| lineage.follow_rebuilds(db))?;
                if statement[0].is("alter") && self.acting_as(Author::Host, count_host_tables)? != host_tables {
                    return Err(migration
                        .problem(statement[0].start, "A name that starts with _whittle belongs to the host.")
                        .into());
                }
            }
            let record = "insert into _whittle_migrations values (?, ?)";
            let checksum = content_hash([migration.sql.trim()]);
            self.acting_as(Author::Host, |db| db.execute(record, params![migration.file, checksum]))?;
        }

        let (schema, breaches) = self.acting_as(Author::Host, Schema::read)?;
        self.schema = schema;
        if !breaches.is_empty() {
            return Err(breaches.into_iter().map(|breach| locate(breach, pending)).collect::<Vec<_>>().into());
        }
        self.acting_as(Author::Host, |db| {
            additions::keep_ids_used(db, &self.schema, &lineage, &highest_ids)?;
            additions::index_references(db, &self.schema)?;
            super::imports::follow(db, &lineage)?;
            super::layout::follow(db, &lineage)?;
            upkeep::begin(db, &self.schema)
        })?;
        Ok(lineage)
    }

    fn execute(&self, migration: &Migration<'_>, statement: &[Token<'_>]) -> Result<Vec<(String, Touch)>, Refused> {
        let start = statement[0].start;
        if !statement[0].is_any(&FIRST_WORDS) {
            let problem = migration.problem(start, format!("A migration cannot use `{}`.", statement[0].text));
            let fix = "Remove it. The host runs migrations in one transaction, with foreign keys off until the end.";
            return Err(problem.fix(fix.to_owned()).into());
        }
        if let Some(column) = dropped_column(statement) {
            self.acting_as(Author::Host, |db| additions::drop_reference_indexes(db, &column))?;
        }
        let mut sql = migration.sql[start..statement[statement.len() - 1].end()].to_owned();
        let additions = additions::to_statement(statement);
        additions.iter().rev().for_each(|(at, text)| sql.insert_str(at - start, text));
        let done = self.acting_as(Author::Migration, |db| {
            let mut prepared = db.prepare(&sql)?;
            let mut rows = prepared.raw_query();
            while rows.next()?.is_some() {}
            Ok(())
        });
        let touched = std::mem::take(&mut self.watch.lock().touched);
        done.map(|()| touched).map_err(|error| {
            let unshift =
                |at: usize, (place, text): &(usize, &str)| if at > *place { at.saturating_sub(text.len()) } else { at };
            let offset = additions.iter().fold(start + offset_of(&error).unwrap_or(0), unshift);
            Refused::on_rows(migration.problem(offset, ""), self.explain(error, &sql))
        })
    }

    /// Foreign keys were off while the migrations ran. Only tables on either end of a change can have been harmed.
    fn verify_references(&self, lineage: &Lineage) -> Result<()> {
        let is_untouched = |name: &str| {
            lineage
                .tables
                .iter()
                .any(|table| !table.rewritten && table.claim(0).is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        self.acting_as(Author::Host, |db| {
            let mut keys = db.prepare(r#"select "table", "from" from pragma_foreign_key_list(?)"#)?;
            let mut orphans = db.prepare("select parent from pragma_foreign_key_check(?)")?;
            for table in &self.schema.tables {
                let links: Vec<(String, String)> = keys.query_map([&table.name], |row| row.try_into())?.collect::<Result<_, _>>()?;
                // A reference that was added with a default points every row somewhere.
                let has_default = |from: &str| table.column(from).is_some_and(|column| column.default.is_some());
                if links.iter().all(|(parent, from)| is_untouched(&table.name) && is_untouched(parent) && !has_default(from)) {
                    continue;
                }
                let found = orphans.query_map([&table.name], |row| row.get::<_, String>(0)).and_then(|mut found| found.next().transpose());
                if let Some(parent) = found.map_err(|error| self.explain(error, ""))? {
                    let message = format!("Afterwards, rows of {} refer to rows of {parent} that do not exist. Cascades are off in a migration.", table.name);
                    return Err(Error { outline: Some(message.clone()), ..Error::new(Code::Constraint, message) });
                }
            }
            Ok(())
        })
    }

    /// The app's own tables, indexes, triggers and views.
    pub fn schema_sql(&self) -> Result<String> {
        let select = "select coalesce(group_concat(sql || ';', char(10)), '') from sqlite_schema
                      where sql not null and name not glob '_whittle*' and tbl_name not glob '_whittle*' and name not glob 'sqlite_*'";
        let sql: String = self.acting_as(Author::Host, |db| db.query_row(select, [], |row| row.get(0)))?;
        Ok(sql.replace(" autoincrement", ""))
    }

    fn host_batch(&self, sql: &str) -> Result<()> {
        self.acting_as(Author::Host, |db| db.execute_batch(sql)).map_err(|error| self.explain(error, sql))
    }
}

fn count_host_tables(db: &Connection) -> rusqlite::Result<u32> {
    db.query_row(
        "select count(*) from sqlite_schema where type = 'table' and lower(name) glob '_whittle*'",
        [],
        |row| row.get(0),
    )
}

/// Points at the last statement that defines what is at fault.
fn locate(breach: Breach, pending: &[Migration<'_>]) -> Problem {
    let part = breach.part.as_ref().unwrap_or(&breach.table);
    let place = pending.iter().rev().find_map(|migration| {
        let defines = |statement: &&Vec<Token<'_>>| {
            statement[0].is_any(&["create", "alter"])
                && statement.iter().take(6).any(|token| token.names(&breach.table))
        };
        let all = statements(migration.sql);
        let found = all.iter().filter(defines).find_map(|statement| statement.iter().find(|token| token.names(part)));
        let anywhere = || tokens(migration.sql).find(|token| token.names(part)).map(|token| token.start);
        Some((migration, found.map(|token| token.start).or_else(anywhere)?))
    });
    let (migration, offset) = place.unwrap_or((&pending[pending.len() - 1], 0));
    migration.problem(offset, breach.message).fix(breach.fix)
}
