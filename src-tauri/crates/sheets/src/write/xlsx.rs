//! Rows as an XLSX sheet. They wait in a temporary file, not in memory.

use std::io::Write;

use jiff::civil::{self, Date};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use whittle_store::Result;

use super::{text::unambiguous, unwritten};
use crate::{
    Settings, Value, excerpt,
    guard::{EXACT_FORMAT, loses_digits},
    limits,
    value::DAY_ZERO,
};

/// A spreadsheet keeps 15 digits.
const EXACT_BELOW: u64 = 10u64.pow(15);
/// Before this, Excel counts a leap day that never was, and other spreadsheets do not.
const FIRST_DAY: Date = civil::date(1900, 3, 1);

pub(super) struct Sheet {
    book: Workbook,
    sheet: Worksheet,
    row: u32,
    widths: Vec<usize>,
    formats: Formats,
}

struct Formats {
    /// Stays text even when the cell is edited.
    text: Format,
    exact: Format,
    whole: Format,
    money: Format,
    date: Format,
    datetime: Format,
}

impl Sheet {
    pub fn new(name: &str, names: &[String], exact: &[bool], settings: &Settings) -> Result<Self> {
        let mut book = Workbook::new();
        let mut sheet = book.new_worksheet_with_constant_memory().map_err(unwritten)?;
        let name: String = name.chars().filter(|c| !"[]:*?/\\'".contains(*c) && !c.is_control()).take(31).collect();
        // A name that Excel reserves leaves the sheet its usual one.
        let _ = sheet.set_name(name);
        sheet.set_freeze_panes(1, 0).map_err(unwritten)?;
        for ((column, name), &is_exact) in (0..).zip(names).zip(exact) {
            let format = Format::new().set_bold().set_num_format(if is_exact { EXACT_FORMAT } else { "@" });
            sheet.write_string_with_format(0, column, name, &format).map_err(unwritten)?;
        }
        let format = |code: &str| Format::new().set_num_format(code);
        let formats = Formats {
            text: format("@"),
            exact: format(EXACT_FORMAT),
            whole: format("0"),
            money: format(format!("#,##0.{}", "0".repeat(settings.decimals as usize)).trim_end_matches('.')),
            date: format("yyyy-mm-dd"),
            datetime: format("yyyy-mm-dd hh:mm:ss"),
        };
        // The filter's button takes some of a heading's room.
        Ok(Self { book, sheet, row: 0, widths: names.iter().map(|name| width(name) + 2).collect(), formats })
    }

    pub fn row(&mut self, names: &[String], values: &[Value], exact: &[bool], settings: &Settings) -> Result<()> {
        self.row += 1;
        if self.row == limits::XLSX_ROWS {
            return Err(limits::passed(
                "An XLSX sheet holds at most 1,048,575 rows, and there are more. Export CSV or JSON instead.",
            ));
        }
        for (column, (value, &is_exact)) in values.iter().zip(exact).enumerate() {
            let most = limits::XLSX_CELL_CHARACTERS;
            if matches!(value, Value::Text(text) if text.len() > most && text.encode_utf16().count() > most) {
                let (row, name) = (self.row + 1, excerpt(&names[column]));
                return Err(limits::passed(format!(
                    "Row {row}, column “{name}” is longer than the 32,767 characters that an XLSX cell holds. Export CSV or JSON instead."
                )));
            }
            let width = self.cell(column as u16, value, is_exact, settings).map_err(unwritten)?;
            self.widths[column] = self.widths[column].max(width);
        }
        Ok(())
    }

    /// Writes a cell, and says how wide it is. A value that a spreadsheet's own type would change is written as text.
    fn cell(&mut self, column: u16, value: &Value, is_exact: bool, settings: &Settings) -> Result<usize, XlsxError> {
        let (sheet, row, formats) = (&mut self.sheet, self.row, &self.formats);
        let serial = |local: civil::DateTime| local.duration_since(DAY_ZERO.at(0, 0, 0, 0)).as_secs_f64() / 86_400.0;
        let digits = |whole: i64| whole.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 2;
        let local = |moment| {
            let local = settings.zone.to_datetime(moment);
            // When the clocks go back, an hour happens twice.
            let is_same = settings.zone.to_timestamp(local).is_ok_and(|read| read == moment);
            (is_same && local.date() >= FIRST_DAY && local.subsec_nanosecond() == 0).then_some(local)
        };
        let (number, format, width) = match *value {
            Value::Null | Value::Text("") if is_exact => {
                return sheet.write_blank(row, column, &formats.exact).map(|_| 0);
            }
            Value::Null | Value::Text("") => return Ok(0),
            Value::Text(text) => {
                if is_exact || text.trim().len() < text.len() {
                    sheet.write_string_with_format(row, column, text, &formats.exact)?;
                } else if text.starts_with(['=', '+', '-', '@']) || loses_digits(text) {
                    sheet.write_string_with_format(row, column, text, &formats.text)?;
                } else {
                    sheet.write_string(row, column, text)?;
                }
                return Ok(width(text));
            }
            Value::Boolean(is) => return sheet.write_boolean(row, column, is).map(|_| 6),
            Value::Real(real) if real.is_finite() => return sheet.write_number(row, column, real).map(|_| 11),
            Value::Integer(whole) if whole.unsigned_abs() < EXACT_BELOW => {
                (whole as f64, &formats.whole, digits(whole))
            }
            Value::Money(minor) if minor.unsigned_abs() < EXACT_BELOW => {
                (minor as f64 / 10u64.pow(settings.decimals) as f64, &formats.money, digits(minor) * 4 / 3 + 2)
            }
            Value::Date(date) if date >= FIRST_DAY => (serial(date.at(0, 0, 0, 0)), &formats.date, 10),
            Value::Datetime(moment) if let Some(local) = local(moment) => (serial(local), &formats.datetime, 19),
            _ => {
                let text = unambiguous(value, settings);
                return sheet.write_string_with_format(row, column, &text, &formats.text).map(|_| text.len());
            }
        };
        sheet.write_number_with_format(row, column, number, format).map(|_| width)
    }

    pub fn save(mut self, out: impl Write + Send) -> Result<()> {
        for (column, &width) in (0..).zip(&self.widths) {
            self.sheet.set_column_width(column, (width + 2).clamp(8, 60) as f64).map_err(unwritten)?;
        }
        self.sheet.autofilter(0, 0, self.row, self.widths.len().saturating_sub(1) as u16).map_err(unwritten)?;
        self.book.push_worksheet(self.sheet);
        self.book.save_to_writer(out).map_err(unwritten)
    }
}

fn width(text: &str) -> usize {
    text.lines().map(unicode_width::UnicodeWidthStr::width).max().unwrap_or(0)
}
