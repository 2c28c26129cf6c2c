//! What a form shows of its operation's result: a value, a record or rows.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use crate::{
    Kind,
    locale::{Locale, label},
    page::dataset::kind_of,
    problem::{fault, suggest},
    running::Running,
    view::{Object, ResultColumn, ResultFormat, Returned, ReturnedColumn},
};

const MAX_ROWS: usize = 200;

/// `result`, as the app gave it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`result` is true, a format, or a format for each column")]
pub(in crate::page) enum Prop {
    Shown(bool),
    Format(Kind),
    Columns(BTreeMap<String, Style>),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(in crate::page) enum Style {
    Format(Kind),
    Both(ResultColumn),
}

impl Prop {
    pub fn format(&self) -> Option<ResultFormat> {
        let column = |(name, style): (&String, &Style)| match style {
            Style::Format(format) => (name.clone(), ResultColumn { format: Some(*format), label: None }),
            Style::Both(column) => (name.clone(), column.clone()),
        };
        match self {
            Self::Shown(shown) => shown.then(ResultFormat::default),
            Self::Format(format) => Some(ResultFormat { format: Some(*format), ..ResultFormat::default() }),
            Self::Columns(styles) => Some(ResultFormat { format: None, columns: styles.iter().map(column).collect() }),
        }
    }
}

impl Running {
    pub fn returned(&self, operation: &str, result: &Value, format: &ResultFormat) -> Result<Returned> {
        let locale = self.locale();
        let rows: Vec<&Object> = match result {
            Value::Null => Vec::new(),
            Value::Object(record) => vec![record],
            Value::Array(rows) if rows.iter().all(Value::is_object) => {
                rows.iter().filter_map(Value::as_object).collect()
            }
            value => {
                let kind = format.format.unwrap_or_else(|| kind_of(value));
                return Ok(Returned::Value { text: show(&locale, value, kind), kind });
            }
        };
        if rows.is_empty() {
            return Ok(Returned::Nothing);
        }
        let first = &rows[..rows.len().min(MAX_ROWS)];
        let all: Object = first.iter().flat_map(|row| row.keys()).map(|name| (name.clone(), Value::Null)).collect();
        if let Some(stray) = format.columns.keys().find(|&name| !all.contains_key(name)) {
            return Err(fault(format!(
                "`result` names {stray}, which {operation} did not return. {}",
                suggest(stray, all.keys())
            )));
        }
        let table = self.operation(operation)?.builtin.as_ref().and_then(|(table, _)| self.data.schema.table(table));
        let is_id = |name: &str| name == "id" || name.ends_with("_id");
        let is_shown = |name: &&String| !is_id(name) || format.columns.contains_key(*name) || all.len() == 1;
        let names: Vec<_> = all.keys().filter(is_shown).collect();
        let column = |&name: &&String| {
            let style = format.columns.get(name).cloned().unwrap_or_default();
            let declared = table.and_then(|table| table.column(name)).map(|column| column.kind);
            let seen = first.iter().filter_map(|row| row.get(name)).find(|value| !value.is_null()).map(kind_of);
            let for_numbers = format.format.filter(|_| seen == Some(Kind::Real));
            let kind = style.format.or(declared).or(for_numbers).or(seen).unwrap_or_default();
            ReturnedColumn { label: style.label.unwrap_or_else(|| label(name)), kind }
        };
        let columns: Vec<_> = names.iter().map(column).collect();
        let cells = |row: &&Object| -> Vec<String> {
            let values = names.iter().map(|&name| row.get(name).unwrap_or(&Value::Null));
            values.zip(&columns).map(|(value, column)| show(&locale, value, column.kind)).collect()
        };
        Ok(match result {
            Value::Object(record) => Returned::Record { cells: cells(&record), columns },
            _ => Returned::Rows { rows: first.iter().map(cells).collect(), columns, total: rows.len() as u32 },
        })
    }
}

fn show(locale: &Locale, value: &Value, kind: Kind) -> String {
    match value {
        Value::Array(items) => items.iter().map(|item| show(locale, item, kind)).collect::<Vec<_>>().join(", "),
        value => locale.show(value, kind),
    }
}

impl Display for Returned {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => writeln!(f, "Nothing found."),
            Self::Value { text, .. } => writeln!(f, "{text}"),
            Self::Record { columns, cells } => {
                columns.iter().zip(cells).try_for_each(|(column, cell)| writeln!(f, "{}: {cell}", column.label))
            }
            Self::Rows { columns, rows, .. } => {
                writeln!(f, "{}", columns.iter().map(|column| column.label.as_str()).collect::<Vec<_>>().join(" | "))?;
                rows.iter().try_for_each(|cells| writeln!(f, "{}", cells.join(" | ")))
            }
        }
    }
}
