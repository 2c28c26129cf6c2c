//! SQLite's errors, as sentences for the person or for the app's author.

use rusqlite::{ErrorCode, ffi};
use whittle_store::{Code, Error};

use super::{
    Data, MAX_GROWTH_BYTES,
    guard::MAX_VALUE_BYTES,
    schema::{Column, Schema},
    tokens::tokens,
};
use crate::{
    Kind,
    locale::{label, plain},
    problem::{fault, suggest},
};

impl Data {
    /// `sql` is the statement that failed.
    pub fn explain(&self, error: rusqlite::Error, sql: &str) -> Error {
        let (objection, allowed) = {
            let mut watch = self.watch.lock();
            (watch.objection.take(), watch.allowed)
        };
        if let Some(objection) = objection {
            return objection;
        }
        let (failure, said) = match error {
            rusqlite::Error::SqliteFailure(failure, said) => (failure, said.unwrap_or_default()),
            rusqlite::Error::SqlInputError { error, msg, .. } => (error, msg),
            rusqlite::Error::MultipleStatement => return fault("Each `sql` holds one statement. Split this one."),
            other => return fault(format!("SQL failed: {other}.")),
        };
        let limit = |message: String| Error { outline: Some(message.clone()), ..Error::new(Code::Limit, message) };
        match failure.code {
            ErrorCode::ConstraintViolation => constraint(failure.extended_code.get(), &said, sql, &self.schema),
            ErrorCode::OperationInterrupted => limit(format!(
                "The SQL ran past the limit of {} seconds, and was stopped. Narrow the query, or add an index.",
                allowed.as_secs()
            )),
            ErrorCode::TooBig => limit(format!("A value or row is over the limit of {} MB.", MAX_VALUE_BYTES >> 20)),
            ErrorCode::OutOfMemory => {
                limit("The SQL needed too much memory, and was stopped. Narrow the query.".into())
            }
            // SQLite has one code for a full disk and for the cap on growth.
            ErrorCode::DiskFull if self.has_room_to_grow() => {
                limit(format!("Nothing was saved, as this added over {} MB at once.", MAX_GROWTH_BYTES >> 20))
            }
            ErrorCode::Unknown | ErrorCode::TypeMismatch | ErrorCode::AuthorizationForStatementDenied => {
                fault(format!(
                    "SQL: {said}.{}",
                    advice(&said, sql, &self.schema).map_or_else(String::new, |a| format!(" {a}"))
                ))
            }
            _ => rusqlite::Error::SqliteFailure(failure, Some(said)).into(),
        }
    }

    fn has_room_to_grow(&self) -> bool {
        let file = self.db.path().filter(|path| !path.is_empty());
        file.is_none_or(|file| super::ensure_room(file.as_ref(), 16 << 20).is_ok())
    }
}

/// Its words come from the schema alone, so they are its outline too.
pub(super) fn wrong_type(table: &str, column: &Column) -> Error {
    let message = format!("Afterwards, every value of {table}.{} must be {}.", column.name, column.expectation());
    Error { outline: Some(message.clone()), ..Error::new(Code::Constraint, message).on_field(&column.name) }
}

fn advice(said: &str, sql: &str, schema: &Schema) -> Option<String> {
    let last_name = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
    if let Some(table) = said.strip_prefix("no such table: ") {
        return Some(suggest(&last_name(table), schema.table_names()));
    }
    let (_, column) = said.split_once("no such column: ").or_else(|| said.split_once("has no column named "))?;
    let mentioned = schema.tables.iter().filter(|table| tokens(sql).any(|token| token.names(&table.name)));
    let columns: Vec<_> = mentioned.flat_map(|table| table.column_names()).collect();
    (!columns.is_empty()).then(|| suggest(&last_name(column), columns))
}

fn constraint(code: i32, said: &str, sql: &str, schema: &Schema) -> Error {
    let detail = said.split_once(": ").map_or(said, |(_, detail)| detail);
    // Several tables may have a column of one name, so those that the statement names come first.
    let mut tables: Vec<_> = schema.tables.iter().collect();
    tables.sort_by_key(|table| tokens(sql).position(|token| token.names(&table.name)).unwrap_or(usize::MAX));
    let named = tables.iter().flat_map(|table| &table.rules).find(|(name, _)| name == detail);
    let detail = named.map_or(detail, |(_, expression)| expression);
    let words: Vec<_> = tokens(detail).collect();
    let columns: Vec<_> = (0..words.len())
        .filter(|&at| words.get(at + 1).is_none_or(|next| !next.is_any(&[".", "("])))
        .filter_map(|at| {
            tables.iter().find_map(|table| table.columns.iter().find(|column| words[at].names(&column.name)))
        })
        .collect();
    let labels: Vec<_> = columns.iter().map(|column| label(&column.name)).collect();
    let message = match (code, columns.first()) {
        _ if let Some((sentence, _)) = named.filter(|(name, _)| name.contains(' ')) => sentence.clone(),
        // `on delete restrict` is reported as a trigger.
        (ffi::SQLITE_CONSTRAINT_TRIGGER, _) if !said.starts_with("FOREIGN KEY") => {
            return Error::new(Code::Constraint, said);
        }
        (ffi::SQLITE_CONSTRAINT_FOREIGNKEY | ffi::SQLITE_CONSTRAINT_TRIGGER, _) => {
            let is_delete = tokens(sql).next().is_some_and(|first| first.is("delete"));
            let why = if is_delete {
                "Other rows still use this one. Change or delete them first."
            } else {
                "This refers to a row that does not exist."
            };
            return Error::new(Code::Constraint, why);
        }
        (ffi::SQLITE_CONSTRAINT_NOTNULL, Some(_)) => format!("{} is required.", labels[0]),
        (ffi::SQLITE_CONSTRAINT_UNIQUE | ffi::SQLITE_CONSTRAINT_PRIMARYKEY, Some(_)) => {
            format!("There is already one with this {}.", labels.join(" and ").to_lowercase())
        }
        (ffi::SQLITE_CONSTRAINT_UNIQUE, None) => "There is already one like this.".to_owned(),
        (_, Some(column))
            if !column.choices.is_empty() && words.iter().any(|word| word.is("in")) && columns.len() == 1 =>
        {
            format!(
                "{} must be one of: {}.",
                labels[0],
                column.choices.iter().map(plain).collect::<Vec<_>>().join(", ")
            )
        }
        _ => rule_in_words(detail, &columns).unwrap_or_else(|| format!("This breaks the rule: {detail}.")),
    };
    // Only a trigger's own message can hold a value, and that was dealt with above.
    let (field, outline) =
        (columns.first().map(|column| column.name.clone()), Some(format!("a constraint failed ({detail})")));
    Error { field, outline, ..Error::new(Code::Constraint, message) }
}

/// The commonest checks, as a person would say them.
fn rule_in_words(rule: &str, columns: &[&Column]) -> Option<String> {
    let lower = rule.to_lowercase();
    let rule = lower.rsplit_once(" is null or ").map_or(lower.as_str(), |(_, rest)| rest);
    let column = |name: &str| columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    let words: Vec<_> = rule.split_whitespace().collect();
    let subject = column(words.first()?)?;
    // A bound on money is in minor units, which would be misread.
    let is_plain = |word: &str| word == "0" || (subject.kind != Kind::Money && word.parse::<f64>().is_ok());
    let term = |word: &str| column(word).map(|column| label(&column.name)).or(is_plain(word).then(|| word.to_owned()));
    let (less, more) = if subject.kind.is_number() { ("below", "above") } else { ("before", "after") };
    let must = match words[1..] {
        [">", other] => format!("be {more} {}", term(other)?),
        [">=", other] => format!("not be {less} {}", term(other)?),
        ["<", other] => format!("be {less} {}", term(other)?),
        ["<=", other] => format!("not be {more} {}", term(other)?),
        ["<>" | "!=", other] => format!("differ from {}", term(other)?),
        ["between", low, "and", high] => format!("be from {} to {}", term(low)?, term(high)?),
        _ => return None,
    };
    Some(format!("{} must {must}.", label(&subject.name)))
}
