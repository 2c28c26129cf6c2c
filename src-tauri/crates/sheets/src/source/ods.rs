//! ODS, as a stream of XML. Calamine would hold every sheet in memory, with each repeated cell written out.

use std::{cell::Cell, collections::HashSet, io::BufReader};

use iso_currency::Currency;
use jiff::SignedDuration;
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};
use whittle_store::Result;
use zip::ZipArchive;

use super::{Counted, Rationed, Source};
use crate::{
    block::{Look, Sink, Tag},
    limits,
};

pub(super) fn scan(source: &Source, sink: &mut Sink) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(source.file()?)).map_err(|cause| source.damaged(cause))?;
    let content = zip.by_name("content.xml").map_err(|cause| source.damaged(cause))?;
    let (size, count, left) = (content.size().max(1), Cell::new(0), Cell::new(limits::ROW_BYTES));
    let input = Rationed { inner: Counted { inner: content, count: &count }, left: &left };
    let mut xml = Reader::from_reader(BufReader::new(input));
    xml.config_mut().expand_empty_elements = true;
    let (mut table, mut buffer, mut depth, mut ignored_from) = (Table::default(), Vec::new(), 0, None);
    loop {
        buffer.clear();
        let event = xml.read_event_into(&mut buffer);
        match event.map_err(|cause| if left.get() == 0 { limits::long_row(sink.row) } else { source.damaged(cause) })? {
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(source.damaged("it ends too soon")),
            Event::Start(element) => {
                depth += 1;
                if ignored_from.is_none() && !table.open(&element, source, sink)? {
                    ignored_from = Some(depth);
                }
            }
            Event::End(element) => {
                if element.name().as_ref() == "table:table-row" {
                    left.set(limits::ROW_BYTES);
                    sink.done = count.get() as f32 / size as f32;
                }
                if ignored_from.is_none() {
                    table.close(element.name().as_ref(), sink)?;
                }
                ignored_from.take_if(|from| *from == depth);
                depth -= 1;
            }
            Event::Text(text) if ignored_from.is_none() => table.write(&text.xml10_content()),
            Event::CData(text) if ignored_from.is_none() => table.write(&text.xml10_content()),
            Event::GeneralRef(name) if ignored_from.is_none() => {
                table.write(&unescape(&format!("&{};", name.xml10_content())).map_err(|cause| source.damaged(cause))?);
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Table {
    style: String,
    hidden_styles: HashSet<String>,
    /// The filled cells of the row that is open, each with its first column and its repeats.
    cells: Vec<(u64, u64, String, Tag)>,
    row_repeats: u64,
    row_bytes: usize,
    column: u64,
    column_repeats: u64,
    /// The open cell's value, if it is not the text that it shows.
    value: Option<(String, Tag)>,
    shown: String,
    paragraphs: usize,
    is_in_paragraph: bool,
    copies: u64,
}

impl Table {
    /// Says whether what is inside the element matters.
    fn open(&mut self, element: &BytesStart, source: &Source, sink: &mut Sink) -> Result<bool> {
        let get = |name: &str| {
            Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
        };
        let times = |name| get(name).and_then(|count| count.parse::<u32>().ok()).map_or(1, u64::from).max(1);
        match element.name().as_ref() {
            "style:style" => self.style = get("style:name").unwrap_or_default(),
            "style:table-properties" if get("table:display").is_some_and(|shown| shown == "false") => {
                self.hidden_styles.insert(self.style.clone());
            }
            "table:table" => {
                let is_hidden = get("table:style-name").is_some_and(|style| self.hidden_styles.contains(&style));
                return source.sheet(sink, &get("table:name").unwrap_or_default(), is_hidden);
            }
            "table:table-row" => {
                (self.row_repeats, self.column, self.row_bytes) = (times("table:number-rows-repeated"), 0, 0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                (self.column_repeats, self.paragraphs) = (times("table:number-columns-repeated"), 0);
                let number = |look| get("office:value").map(|value| (shortest(value), Tag::Number(look)));
                let text = |name| get(name).map(|value| (value, Tag::Text));
                self.value = match get("office:value-type").as_deref() {
                    _ if get("calcext:value-type").is_some_and(|kind| kind == "error") => None,
                    Some("float") => number(Look::Plain),
                    Some("percentage") => number(Look::Percent),
                    Some("currency") => {
                        number(Look::Money(get("office:currency").and_then(|code| Currency::from_code(&code))))
                    }
                    Some("date") => text("office:date-value"),
                    Some("boolean") => text("office:boolean-value"),
                    Some("time") => get("office:time-value")
                        .and_then(|time| time.parse::<SignedDuration>().ok())
                        .map(|time| (clock(time.as_secs_f64().round() as i64), Tag::Text)),
                    _ => text("office:string-value"),
                };
            }
            "text:p" => {
                self.is_in_paragraph = true;
                self.write(if self.paragraphs > 0 { "\n" } else { "" });
                self.paragraphs += 1;
            }
            "text:s" => self.write(&" ".repeat(times("text:c").min(1 << 15) as usize)),
            "text:tab" => self.write("\t"),
            "text:line-break" => self.write("\n"),
            name => {
                return Ok(!(name.starts_with("draw:")
                    || matches!(
                        name,
                        "office:annotation" | "table:tracked-changes" | "table:content-validations" | "table:dde-links"
                    )));
            }
        }
        Ok(true)
    }

    /// Stops growing once the cell is sure to be refused.
    fn write(&mut self, text: &str) {
        if self.is_in_paragraph && self.shown.len() <= limits::CELL_BYTES {
            self.shown.push_str(text);
        }
    }

    fn close(&mut self, name: &str, sink: &mut Sink) -> Result<()> {
        match name {
            "text:p" => self.is_in_paragraph = false,
            "table:table-cell" | "table:covered-table-cell" => {
                let shown = std::mem::take(&mut self.shown);
                self.row_bytes += shown.len();
                if shown.len() > limits::CELL_BYTES || self.row_bytes > limits::ROW_BYTES {
                    return Err(sink.refusal(self.column as usize, &shown));
                }
                // A number that is shown as 00042 is a code.
                let is_code =
                    shown.len() > 1 && shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
                let (text, tag) =
                    self.value.take().filter(|_| !is_code).unwrap_or_else(|| (shown.trim().to_owned(), Tag::Text));
                if !text.is_empty() {
                    self.cells.push((self.column, self.column_repeats, text, tag));
                }
                self.column += self.column_repeats;
            }
            "table:table-row" if self.cells.is_empty() => sink.row += self.row_repeats,
            "table:table-row" => {
                let copies = |(_, repeats, text, _): &(u64, u64, String, Tag)| {
                    (repeats * self.row_repeats - 1).saturating_mul(text.len() as u64)
                };
                self.copies = self.cells.iter().map(copies).fold(self.copies, u64::saturating_add);
                if self.copies > limits::ODS_REPEAT_BYTES {
                    return Err(limits::passed(format!(
                        "By row {}, the file repeats its cells past the limit for ODS. Save it as CSV.",
                        sink.row
                    )));
                }
                for _ in 0..self.row_repeats {
                    for (first, repeats, text, tag) in &self.cells {
                        (*first..first + repeats).try_for_each(|column| sink.cell(column as usize, text, *tag))?;
                    }
                    sink.end_row(None)?;
                }
                self.cells.clear();
            }
            _ => {}
        }
        Ok(())
    }
}

/// A time of day or a duration, which is read as text.
pub(super) fn clock(seconds: i64) -> String {
    let (sign, all) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
    let short = format!("{sign}{:02}:{:02}", all / 3600, all / 60 % 60);
    if all.is_multiple_of(60) { short } else { format!("{short}:{:02}", all % 60) }
}

/// Gnumeric writes 4.8 as 4.80000000000000000017.
fn shortest(value: String) -> String {
    let is_long = value.len() > 17 && value.contains('.') && !value.contains(['e', 'E']);
    value.parse::<f64>().ok().filter(|_| is_long).map_or(value, |number| number.to_string())
}
