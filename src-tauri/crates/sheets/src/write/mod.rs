//! Writes rows so that a spreadsheet shows them as they are, and so that reading them gives the same values.

mod text;
mod xlsx;

use std::{
    fmt::Display,
    io::{BufWriter, Write},
};

use whittle_locale::read::{self, Mark, Order};
use whittle_store::{Code, Error, Result};

use crate::{Format, Settings, Type, Value, inspect::is_totals_label, invalid};

pub struct Writer<W: Write + Send> {
    out: BufWriter<W>,
    body: Body,
    names: Vec<String>,
    settings: Settings,
    rows: u64,
    has_had_unnamed_row: bool,
    /// Which cells of the row in hand are marked as exact text.
    exact: Vec<bool>,
}

enum Body {
    Delimited(u8),
    Json,
    Xlsx(Box<xlsx::Sheet>),
}

impl<W: Write + Send> Writer<W> {
    pub fn new(
        out: W,
        format: Format,
        sheet_name: &str,
        columns: &[(String, Type)],
        settings: &Settings,
    ) -> Result<Self> {
        let names: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let header: Vec<_> = names.iter().map(|name| Value::Text(name)).collect();
        // A name such as 2026 could make the header pass for data.
        let exact: Vec<_> =
            names.iter().map(|name| is_number(name) || read::moment(name, Order::DayFirst).is_some()).collect();
        let body = match format {
            Format::Csv | Format::Tsv => {
                let delimiter = if format == Format::Csv { b',' } else { b'\t' };
                // Without the byte-order mark, Excel does not take the file for UTF-8.
                out.write_all("\u{feff}".as_bytes()).map_err(unwritten)?;
                text::line(&mut out, delimiter, &header, &exact, settings).map_err(unwritten)?;
                Body::Delimited(delimiter)
            }
            Format::Json => Body::Json,
            Format::Xlsx => Body::Xlsx(Box::new(xlsx::Sheet::new(sheet_name, &names, &exact, settings)?)),
            Format::Ods => {
                return Err(invalid("Whittle does not write ODS. Export XLSX, which every spreadsheet opens."));
            }
        };
        Ok(Self { out, body, names, settings: settings.clone(), rows: 0, has_had_unnamed_row: false, exact })
    }

    /// Takes a value for each column.
    pub fn row(&mut self, values: &[Value]) -> Result<()> {
        if values.len() != self.names.len() || values.iter().any(|value| matches!(value, Value::Bad(_))) {
            return Err(Error::new(Code::Internal, "A row does not match its header. Please report this."));
        }
        self.mark_exact(values);
        self.rows += 1;
        match &mut self.body {
            Body::Delimited(delimiter) => {
                text::line(&mut self.out, *delimiter, values, &self.exact, &self.settings).map_err(unwritten)
            }
            Body::Json => {
                text::object(&mut self.out, self.rows == 1, &self.names, values, &self.settings).map_err(unwritten)
            }
            Body::Xlsx(sheet) => sheet.row(&self.names, values, &self.exact, &self.settings),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        match self.body {
            Body::Delimited(_) => {}
            Body::Json => self.out.write_all(if self.rows == 0 { b"[]\n" } else { b"\n]\n" }).map_err(unwritten)?,
            Body::Xlsx(sheet) => sheet.save(&mut self.out)?,
        }
        self.out.flush().map_err(unwritten)
    }

    /// Marks what would make a reader take the row for a blank one, a totals line or the header.
    fn mark_exact(&mut self, values: &[Value]) {
        let is_empty = |value: &Value| matches!(value, Value::Null | Value::Text(""));
        for (exact, value) in self.exact.iter_mut().zip(values) {
            *exact = matches!(value, Value::Text(text) if is_totals_label(text));
        }
        let Some(first) = values.first() else { return };
        // Only the first row with an empty first cell can pass for a totals line with no label.
        let is_unnamed = is_empty(first) && !std::mem::replace(&mut self.has_had_unnamed_row, true);
        let is_wordy = |value: &Value| matches!(value, Value::Text(text) if text.len() > 8 && !is_number(text));
        self.exact[0] |= values.iter().all(is_empty)
            || (is_unnamed && !values.iter().any(is_wordy))
            || values.iter().zip(&self.names).all(|(value, name)| *value == Value::Text(name));
    }
}

fn is_number(text: &str) -> bool {
    read::number(text, Mark::Point).or_else(|| read::number(text, Mark::Comma)).is_some()
}

fn unwritten(cause: impl Display) -> Error {
    Error::new(
        Code::Storage,
        format!("Could not write the file: {cause}. See that there is room for it, then try again."),
    )
}
