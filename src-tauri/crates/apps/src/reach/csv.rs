//! `csv()`: rows as text that a spreadsheet opens, written as an export is.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use whittle_sheets::{Format, Settings, Value as Cell, Writer};
use whittle_store::Result;

use crate::{
    Kind, SqlRows,
    data::Sql,
    kind,
    locale::is_true,
    problem::{fault, suggest},
    running::Running,
    sheets::cell_type,
    view::Object,
};

#[derive(Deserialize)]
pub(crate) struct Request {
    query: Option<Sql>,
    #[serde(default)]
    rows: Vec<Object>,
    formats: BTreeMap<String, Kind>,
}

pub(crate) fn write(app: &Running, Request { query, rows, formats }: Request) -> Result<String> {
    let SqlRows { columns, rows } =
        query.as_ref().map_or_else(|| Ok(tabulate(rows)), |query| app.data.select(query))?;
    if columns.is_empty() {
        return Ok(String::new());
    }
    if let Some(stray) = formats.keys().find(|name| !columns.contains(name)) {
        return Err(fault(format!("The rows given to csv have no column {stray}. {}", suggest(stray, &columns))));
    }
    let origins = query.map(|query| app.data.origins(&query)).transpose()?.unwrap_or_default();
    let stored = |at: usize| {
        let (table, column) = origins.get(at)?.1.as_ref()?;
        Some(app.data.schema.table(table)?.column(column)?.kind)
    };
    let kind = |(at, name)| formats.get(name).copied().or_else(|| stored(at)).unwrap_or_default();
    let kinds: Vec<_> = columns.iter().enumerate().map(kind).collect();
    let headers: Vec<_> = columns.into_iter().zip(kinds.iter().copied().map(cell_type)).collect();

    let (locale, mut text) = (app.locale(), Vec::new());
    let settings = Settings { zone: locale.zone.clone(), decimals: locale.decimals() as u32 };
    let mut writer = Writer::new(&mut text, Format::Csv, "", &headers, &settings)?;
    for row in &rows {
        writer.row(&row.iter().zip(&kinds).map(|(value, &kind)| cell(value, kind)).collect::<Result<Vec<_>>>()?)?;
    }
    writer.finish()?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn tabulate(objects: Vec<Object>) -> SqlRows {
    let names: Object = objects.iter().flat_map(Object::keys).map(|name| (name.clone(), Value::Null)).collect();
    let row = |mut object: Object| names.keys().map(|name| object.remove(name).unwrap_or_default()).collect();
    SqlRows { rows: objects.into_iter().map(row).collect(), columns: names.keys().cloned().collect() }
}

fn cell(value: &Value, kind: Kind) -> Result<Cell<'_>> {
    Ok(match (value, kind) {
        (Value::Null, _) => Cell::Null,
        (Value::Bool(_), _) | (Value::Number(_), Kind::Boolean) => Cell::Boolean(is_true(value)),
        (Value::Number(minor), Kind::Money) => Cell::Money(minor.as_f64().unwrap_or_default().round() as i64),
        (Value::Number(number), _) => {
            number.as_i64().map_or(Cell::Real(number.as_f64().unwrap_or_default()), Cell::Integer)
        }
        (Value::String(text), Kind::Date) => kind::date(text).map_or(Cell::Text(text), Cell::Date),
        (Value::String(text), Kind::Datetime) => text.parse().map_or(Cell::Text(text), Cell::Datetime),
        (Value::String(text), _) => Cell::Text(text),
        _ => return Err(fault("A cell given to csv is a list or an object. Make it text first.")),
    })
}
