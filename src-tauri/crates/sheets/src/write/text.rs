//! Rows as delimited text and as JSON.

use std::io::{Result, Write};

use whittle_locale::read::{self, Mark};

use crate::{Settings, Value, guard::guard};

pub(super) fn line(
    out: &mut impl Write,
    delimiter: u8,
    values: &[Value],
    exact: &[bool],
    settings: &Settings,
) -> Result<()> {
    for (column, (value, &is_exact)) in values.iter().zip(exact).enumerate() {
        if column > 0 {
            out.write_all(&[delimiter])?;
        }
        match value {
            Value::Text(text) => field(out, &guard(text, is_exact))?,
            Value::Null => field(out, &guard("", is_exact))?,
            // With no commas between cells to vouch for the point, 1.234 could be read as 1234.
            Value::Real(_) | Value::Money(_) if delimiter != b',' || values.len() == 1 => {
                out.write_all(unambiguous(value, settings).as_bytes())?
            }
            _ => spell(out, value, settings)?,
        }
    }
    out.write_all(b"\r\n")
}

/// Quotes whatever a spreadsheet in any locale might cut at, and spaces that a reader might trim.
fn field(out: &mut impl Write, text: &str) -> Result<()> {
    if text.bytes().any(|byte| matches!(byte, b',' | b';' | b'|' | b'"' | ..b' ')) || text.trim().len() < text.len() {
        write!(out, "\"{}\"", text.replace('"', "\"\""))
    } else {
        out.write_all(text.as_bytes())
    }
}

pub(super) fn object(
    out: &mut impl Write,
    is_first: bool,
    names: &[String],
    values: &[Value],
    settings: &Settings,
) -> Result<()> {
    out.write_all(if is_first { b"[\n  {" } else { b",\n  {" })?;
    for (column, (name, value)) in names.iter().zip(values).enumerate() {
        out.write_all(if column > 0 { b", " } else { b"" })?;
        serde_json::to_writer(&mut *out, name)?;
        out.write_all(b": ")?;
        match value {
            Value::Null => out.write_all(b"null")?,
            Value::Real(real) if !real.is_finite() => out.write_all(b"null")?,
            Value::Text(text) => serde_json::to_writer(&mut *out, text)?,
            Value::Date(date) => write!(out, "\"{date}\"")?,
            Value::Datetime(moment) => write!(out, "\"{moment}\"")?,
            _ => spell(out, value, settings)?,
        }
    }
    out.write_all(b"}")
}

fn spell(out: &mut impl Write, value: &Value, settings: &Settings) -> Result<()> {
    match *value {
        Value::Null | Value::Bad(_) => Ok(()),
        Value::Text(text) => out.write_all(text.as_bytes()),
        Value::Money(whole) if settings.decimals == 0 => write!(out, "{whole}"),
        Value::Money(minor) => {
            let (unit, size, places) = (10u64.pow(settings.decimals), minor.unsigned_abs(), settings.decimals as usize);
            write!(out, "{}{}.{:0places$}", if minor < 0 { "-" } else { "" }, size / unit, size % unit)
        }
        Value::Integer(whole) => write!(out, "{whole}"),
        Value::Real(real) => write!(out, "{real:?}"),
        Value::Boolean(is) => write!(out, "{is}"),
        Value::Date(date) => write!(out, "{date}"),
        Value::Datetime(moment) => write!(out, "{moment}"),
    }
}

/// A value as text that can be read only one way.
pub(super) fn unambiguous(value: &Value, settings: &Settings) -> String {
    let mut bytes = Vec::new();
    let _ = spell(&mut bytes, value, settings);
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if read::number(&text, Mark::Point).is_some_and(|number| number.is_ambiguous) { text + "0" } else { text }
}
