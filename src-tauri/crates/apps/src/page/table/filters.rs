//! A table's column filters as the person types them and reads them.

use jiff::civil::Date;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::Sql,
    kind,
    locale::label,
    order::{Field, NOTHING, Source},
    page::listing::Lister,
    view::{ColumnFilter, ColumnTest, FilterWords},
};

/// Past this, the rest are only counted.
const NAMED_VALUES: usize = 3;

impl Lister<'_> {
    pub fn read_range(&self, column: &str, from: &str, to: &str) -> Result<ColumnTest> {
        let source = self.source()?;
        let field = &source.fields[source.index(column)?];
        let invalid = |message: String| Error::new(Code::Invalid, message);
        if !field.is_number() && !field.is_chronological() {
            return Err(invalid(format!("A range needs numbers, amounts or dates, and {} has none.", label(column))));
        }
        let end = |typed: &str, name: &str| {
            let wrong = |expected| invalid(format!("{} must be {expected}.", label(name))).on_field(name);
            read_end(field, typed.trim(), name == "to").map_err(wrong)
        };
        let (from, to) = (end(from, "from")?, end(to, "to")?);
        let is_backwards = match (&from, &to) {
            (Value::Null, Value::Null) => return Err(invalid("Fill in From, To or both.".into()).on_field("from")),
            (Value::String(from), Value::String(to)) => from > to,
            _ => from.as_f64().zip(to.as_f64()).is_some_and(|(from, to)| from > to),
        };
        if is_backwards {
            let order = if field.is_chronological() { "before" } else { "less than" };
            return Err(invalid(format!("To is {order} From, so nothing would match. Swap them.")).on_field("to"));
        }
        Ok(ColumnTest::Range { from, to })
    }

    pub fn filter_words(&self, source: &Source<'_>, filter: &ColumnFilter) -> Result<FilterWords> {
        let field = &source.fields[source.index(&filter.column)?];
        let (is, is_not) = if field.kind == Kind::Tags { ("has", "does not have") } else { ("is", "is not") };
        let text = match &filter.test {
            ColumnTest::Contains { text } => format!("contains “{}”", text.trim()),
            ColumnTest::OneOf { values } => format!("{is} {}", self.listed(field, values)?),
            ColumnTest::NoneOf { values } => format!("{is_not} {}", self.listed(field, values)?),
            ColumnTest::Empty => "is empty".into(),
            ColumnTest::NotEmpty => "is not empty".into(),
            ColumnTest::Range { from, to } => return Ok(range_words(field, from, to)),
        };
        Ok(FilterWords { text, from: String::new(), to: String::new() })
    }

    fn listed(&self, field: &Field<'_>, values: &[Value]) -> Result<String> {
        let show = |value: &Value| match field.references {
            _ if value.is_null() => Ok(NOTHING.to_owned()),
            Some((table, _)) => {
                let name = Sql::new(format!("select {}", table.name_of("?")), [value.clone()]);
                Ok(field.show(value, &self.app.data.value(&name, Effect::Read)?))
            }
            None => Ok(field.show(value, &Value::Null)),
        };
        let named = if values.len() > NAMED_VALUES { NAMED_VALUES - 1 } else { values.len() };
        let mut words: Vec<_> = values[..named].iter().map(show).collect::<Result<_>>()?;
        words.extend((named < values.len()).then(|| format!("{} others", values.len() - named)));
        Ok(match &words[..] {
            [] => "anything chosen".into(),
            [only] => only.clone(),
            [first @ .., last] => format!("{} or {last}", first.join(", ")),
        })
    }
}

/// The kind of a range's ends. Datetimes are chosen by the day.
fn end_kind(field: &Field<'_>) -> Kind {
    match field.kind {
        Kind::Datetime => Kind::Date,
        Kind::Rating => Kind::Integer,
        kind => kind,
    }
}

/// The value, or what it must be instead. A year or a month stands for its first day, or its last.
fn read_end(field: &Field<'_>, typed: &str, is_last: bool) -> Result<Value, String> {
    let spans = [("-01-01", Date::last_of_year as fn(Date) -> Date), ("-01", Date::last_of_month)];
    let span = spans.into_iter().find_map(|(rest, last)| {
        kind::date(&format!("{typed}{rest}")).map(|first| if is_last { last(first) } else { first })
    });
    match span.filter(|_| field.is_time()) {
        _ if typed.is_empty() => Ok(Value::Null),
        Some(day) => Ok(day.to_string().into()),
        // The cells show percentages, so a bare 25 is one too.
        None if field.kind == Kind::Percent => {
            let percent = field.locale.read(typed.trim_end_matches('%'), Kind::Real)?;
            Ok(moved(&percent, -2))
        }
        None => field.locale.read(typed, end_kind(field)),
    }
}

/// The number with its point moved, which multiplying would not do exactly.
fn moved(number: &Value, places: i32) -> Value {
    number.as_f64().and_then(|number| format!("{number}e{places}").parse::<f64>().ok()).into()
}

fn range_words(field: &Field<'_>, from: &Value, to: &Value) -> FilterWords {
    let (locale, kind) = (field.locale, end_kind(field));
    let (start, end) = (locale.show(from, kind), locale.show(to, kind));
    let text = match (from.is_null(), to.is_null(), field.is_time()) {
        (true, true, _) => "is not empty".into(),
        _ if from == to => format!("is {start}"),
        (false, false, _) => format!("is from {start} to {end}"),
        (false, true, _) if kind == Kind::Time => format!("is at or after {start}"),
        (true, false, _) if kind == Kind::Time => format!("is at or before {end}"),
        (false, true, true) => format!("is on or after {start}"),
        (true, false, true) => format!("is on or before {end}"),
        (false, true, false) => format!("is at least {start}"),
        (true, false, false) => format!("is at most {end}"),
    };
    let typed = |end: &Value| match kind {
        Kind::Percent => locale.editable(&moved(end, 2), Kind::Real),
        _ => locale.editable(end, kind),
    };
    FilterWords { text, from: typed(from), to: typed(to) }
}
