//! XLSX, a cell at a time. A formula is read as the value that was saved with it.

use std::{fmt::Write, fs::File, io::BufReader, iter};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use whittle_store::Result;

use super::Source;
use crate::{
    block::{Event, Look, Sink, Tag},
    excerpt,
    guard::EXACT_FORMAT,
    inspect::currency,
};

/// What a cell's number format says about its value.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Number(Look),
    /// `00000` shows 42 as 00042, as for a postcode.
    Padded(usize),
    Exact,
}

impl Style {
    fn of(code: &str) -> Self {
        let positive = code.split(';').next().unwrap_or_default();
        // `[$€-407]` is a sign and a locale, and `[$-407]` only a locale.
        let unit = match positive.split_once("[$") {
            Some((_, rest)) => rest.split(['-', ']']).next().filter(|unit| !unit.is_empty()),
            None => positive.split(|c| "\"\\#0?,._*()- ".contains(c)).find(|unit| currency(unit).is_some()),
        };
        match unit {
            _ if code == EXACT_FORMAT => Self::Exact,
            _ if code.len() > 1 && code.bytes().all(|byte| byte == b'0') => Self::Padded(code.len()),
            Some(unit) => Self::Number(Look::Money(currency(unit))),
            None if positive.ends_with('%') && !positive.ends_with("\\%") => Self::Number(Look::Percent),
            None => Self::Number(Look::Plain),
        }
    }
}

pub(super) fn scan(source: &Source, sink: &mut Sink) -> Result<()> {
    let mut book = Xlsx::new(BufReader::new(source.file()?)).map_err(|cause| source.damaged(cause))?;
    let sheets: Vec<_> =
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect();
    let mut spelled = String::new();
    for (at, sheet) in sheets.iter().enumerate() {
        if !source.sheet(sink, &sheet.name, sheet.visible != SheetVisible::Visible)? {
            continue;
        }
        let mut cells = book.worksheet_cells_reader(&sheet.name).map_err(|cause| source.damaged(cause))?;
        let style =
            |style: &calamine::Style| Style::of(style.number_format.as_ref().map_or("", |format| &format.format_code));
        let styles: Vec<_> = cells.styles().iter().map(style).collect();
        let mut has_empty_cell = false;
        let rows = cells.dimensions().end.0 as f32 + 1.0;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|cause| source.damaged(cause))? {
            let (row, column) = cell.get_position();
            if u64::from(row) + 1 != sink.row {
                if u64::from(row) < sink.row {
                    return Err(source.damaged("its rows are out of order"));
                }
                sink.done = (at as f32 + (row as f32 / rows).min(1.0)) / sheets.len() as f32;
                sink.end_row(None)?;
                sink.row = u64::from(row) + 1;
            }
            let style = styles.get(style).copied().unwrap_or(Style::Number(Look::Plain));
            has_empty_cell |= *cell.get_value() == DataRef::Empty;
            spelled.clear();
            let (text, tag) = spell(cell.get_value(), style, &mut spelled);
            if tag == Tag::Exact || !text.is_empty() {
                sink.cell(column as usize, text, tag)?;
            }
        }
        sink.end_row(None)?;
        drop(cells);
        if has_empty_cell && let Some(row) = unworked_formula(&mut book, &sheet.name) {
            let name = excerpt(&sheet.name);
            sink.tell(Event::Skipped(format!(
                "In the sheet “{name}”, formulas from row {row} were saved with no value, and are read as empty. \
                 Open the file in a spreadsheet and save it to get them."
            )))?;
        }
    }
    Ok(())
}

/// A program that writes formulas often leaves them for a spreadsheet to work out. Such a file shows it early.
fn unworked_formula(book: &mut Xlsx<BufReader<File>>, sheet: &str) -> Option<u32> {
    let mut cells = book.worksheet_cells_reader(sheet).ok()?;
    let mut early = iter::from_fn(|| cells.next_cell_with_formula().ok()?).take(50_000);
    early.find(|cell| cell.formula.is_some() && cell.value == DataRef::Empty).map(|cell| cell.pos.0 + 1)
}

fn spell<'a>(value: &'a DataRef, style: Style, spelled: &'a mut String) -> (&'a str, Tag) {
    let text = |text: &'a str| if style == Style::Exact { (text, Tag::Exact) } else { (text.trim(), Tag::Text) };
    let number = Tag::Number(if let Style::Number(look) = style { look } else { Look::Plain });
    let (_, tag) = match (value, style) {
        (DataRef::Empty, _) => return text(""),
        (DataRef::SharedString(value), _) => return text(value),
        (DataRef::String(value) | DataRef::DateTimeIso(value) | DataRef::DurationIso(value), _) => return text(value),
        (DataRef::Float(value), Style::Padded(width)) => (write!(spelled, "{value:0width$}"), Tag::Text),
        (DataRef::Float(value), _) if *value != 0.0 && !(1e-9..1e30).contains(&value.abs()) => {
            (write!(spelled, "{value:e}"), number)
        }
        (DataRef::Float(value), _) => (write!(spelled, "{value}"), number),
        (DataRef::Int(value), _) => (write!(spelled, "{value}"), number),
        (DataRef::Bool(value), _) => (write!(spelled, "{value}"), Tag::Text),
        (DataRef::Error(value), _) => (write!(spelled, "{value}"), Tag::Text),
        (DataRef::DateTime(value), _) => (spell_time(value, spelled), Tag::Text),
    };
    (spelled, tag)
}

fn spell_time(value: &ExcelDateTime, spelled: &mut String) -> std::fmt::Result {
    let days = value.as_f64();
    if value.is_duration() || (0.0..1.0).contains(&days) {
        return spelled.write_str(&super::ods::clock((days * 86_400.0).round() as i64));
    }
    if !(0.0..2_958_466.0).contains(&days) {
        return write!(spelled, "{days}");
    }
    let (year, month, day, hour, minute, second, milli) = value.to_ymd_hms_milli();
    write!(spelled, "{year:04}-{month:02}-{day:02}")?;
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => Ok(()),
        (.., 0) => write!(spelled, " {hour:02}:{minute:02}:{second:02}"),
        _ => write!(spelled, " {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
