//! The first pass: where a sheet's data is, and what its columns hold.

mod direction;
mod foot;
mod guess;
mod head;
mod heading;
mod readings;
mod tally;
mod words;

use std::{collections::HashSet, path::Path};

use whittle_store::Result;

pub use self::direction::is_money_out;
pub(crate) use self::words::{currency, is_totals_label};
use self::{foot::Verdict, tally::Tally};
use crate::{
    Book, Format, LeftOut, Reason, Sheet, Watch,
    block::{self, Block, Event, Row, Sink},
    excerpt, invalid,
    source::Source,
};

const SAMPLE_ROWS: usize = 20;
/// The header is looked for in this many rows.
const HEAD_ROWS: usize = 60;
/// Totals and notes are looked for in this many of the last rows.
const FOOT_ROWS: usize = 20;
/// Past this many, rows that look like subtotals or headers are data.
const LEFT_OUT_ROWS: usize = 10_000;
const SKIPPED_PARTS: usize = 20;

/// The person's corrections to how a file is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// 0 says that there is no header.
    pub header_row: Option<u64>,
    /// Reads every row below the header as data, totals, notes and rows longer than the header included.
    pub keep_all: bool,
    pub hidden_sheets: bool,
    /// A label such as `windows-1252`, for text with no byte-order mark.
    pub encoding: Option<String>,
}

/// Reads the whole file, and says what it holds.
pub fn inspect(path: &Path, options: &Options, watch: Watch) -> Result<Book> {
    let source = Source::open(path, options)?;
    let (mut sheets, mut skipped, mut open, mut count) = (Vec::new(), Vec::new(), None::<Survey>, 0);
    let mut close = |survey: Option<Survey>, skipped: &mut Vec<String>| -> Result<()> {
        match survey.map(|survey| survey.finish(source.delimiter)).transpose()? {
            Some(sheet) if sheet.columns.is_empty() => {
                skipped.push(format!("The sheet “{}” is empty.", excerpt(&sheet.name)))
            }
            sheet => sheets.extend(sheet),
        }
        Ok(())
    };
    block::pipe(
        |send| source.scan(&mut Sink::new(None, &mut |event| send(event))),
        |event| {
            match (event, &mut open) {
                (Event::Sheet(name), _) => {
                    close(open.replace(Survey::new(name, count, options)), &mut skipped)?;
                    count += 1;
                }
                (Event::Skipped(sentence), _) if skipped.len() < SKIPPED_PARTS => skipped.push(sentence),
                (Event::Key(key), Some(survey)) => survey.key(key),
                (Event::Rows(_, done), _) if !watch(done) => return Err(block::cancelled()),
                (Event::Rows(block, _), Some(survey)) => block.rows().try_for_each(|row| survey.row(row))?,
                _ => {}
            }
            Ok(())
        },
    )?;
    close(open, &mut skipped)?;
    let is_text = matches!(source.format, Format::Csv | Format::Tsv);
    if sheets.is_empty() {
        let why: String = skipped.iter().filter(|_| !is_text).take(3).map(|sentence| format!(" {sentence}")).collect();
        return Err(invalid(format!("{} has no rows.{why} Choose another file.", source.name())));
    }
    Ok(Book { format: source.format, encoding: is_text.then(|| source.encoding.name()), sheets, skipped, source })
}

/// One sheet, while its rows go by.
struct Survey<'a> {
    options: &'a Options,
    sheet: Sheet,
    /// The first rows, until there are enough to tell which is the header.
    head: Option<Block>,
    names: Vec<String>,
    /// How many fields the header's line has.
    fields: Option<usize>,
    /// The columns are named apart from the rows, so every row is data.
    is_keyed: bool,
    tallies: Vec<Tally>,
    /// Rows that are left out if no data follows them, and are data otherwise.
    foot: Block,
    foot_reasons: Vec<Reason>,
    previous_row: u64,
    /// The last row of data, if it is called "Total" and is not one.
    namesake: Option<u64>,
    /// How many lines have fewer fields than the header has names, and the first.
    short: (u64, u64),
}

impl<'a> Survey<'a> {
    fn new(name: String, at: usize, options: &'a Options) -> Self {
        Self {
            options,
            sheet: Sheet { name, at, ..Sheet::default() },
            head: Some(Block::default()),
            names: Vec::new(),
            fields: None,
            is_keyed: false,
            tallies: Vec::new(),
            foot: Block::default(),
            foot_reasons: Vec::new(),
            previous_row: 0,
            namesake: None,
            short: (0, 0),
        }
    }

    fn key(&mut self, key: String) {
        self.is_keyed = true;
        self.names.push(key);
    }

    fn row(&mut self, row: Row) -> Result<()> {
        let Some(head) = &mut self.head else { return self.body(row) };
        if self.options.header_row.is_some_and(|header| row.number < header) && !self.is_keyed {
            self.leave_out(row, Reason::Title);
            return Ok(());
        }
        head.push(row);
        if head.len() == HEAD_ROWS || head.text.len() > 1 << 22 { self.settle_head() } else { Ok(()) }
    }

    fn settle_head(&mut self) -> Result<()> {
        let Some(head) = self.head.take() else { return Ok(()) };
        let rows: Vec<_> = head.rows().collect();
        let (start, is_header) = match self.options.header_row {
            _ if self.is_keyed || rows.is_empty() => (0, false),
            Some(0) => (0, false),
            Some(header) if rows[0].number == header => (0, true),
            Some(header) => {
                return Err(invalid(format!("Row {header} is blank, so it is not the header. Choose another row.")));
            }
            None => head::find(&rows),
        };
        rows[..start].iter().for_each(|&row| self.leave_out(row, Reason::Title));
        if let Some(first) = rows.get(start) {
            (self.sheet.first_row, self.previous_row) = (first.number + u64::from(is_header), first.number);
            if is_header {
                self.names = (0..first.extent()).map(|column| first.get(column).text.to_owned()).collect();
                (self.sheet.header_row, self.fields) = (Some(first.number), first.fields);
            }
        }
        let mut body = &rows[start + usize::from(is_header)..];
        if is_header && !self.options.keep_all && head::is_units(body) {
            self.leave_out(body[0], Reason::Note);
            body = &body[1..];
        }
        body.iter().try_for_each(|&row| self.body(row))
    }

    fn body(&mut self, row: Row) -> Result<()> {
        let is_apart = row.number > self.previous_row + 1 || !self.foot_reasons.is_empty();
        self.previous_row = row.number;
        let is_data = self.is_keyed || self.options.keep_all || self.sheet.left_out.len() >= LEFT_OUT_ROWS;
        let verdict = if is_data { Verdict::Data } else { foot::judge(row, is_apart, self) };
        match verdict {
            Verdict::Never(reason) => {
                self.keep_foot()?;
                self.leave_out(row, reason);
                self.tallies.iter_mut().for_each(Tally::start_section);
                // What follows a totals line stands apart from the table.
                self.previous_row -= u64::from(reason == Reason::Totals);
            }
            Verdict::UnlessLast(reason) if self.foot.len() < FOOT_ROWS => {
                self.foot.push(row);
                self.foot_reasons.push(reason);
            }
            _ => {
                self.keep_foot()?;
                self.namesake = (verdict == Verdict::Namesake).then_some(row.number);
                self.data(row)?;
            }
        }
        Ok(())
    }

    fn keep_foot(&mut self) -> Result<()> {
        if self.foot_reasons.is_empty() {
            return Ok(());
        }
        self.foot_reasons.clear();
        std::mem::take(&mut self.foot).rows().try_for_each(|row| self.data(row))
    }

    fn data(&mut self, row: Row) -> Result<()> {
        // An unquoted comma has probably moved the rest of the row, so there is no safe way to read it.
        if let Some(fields) = self.fields.filter(|&fields| row.extent() > fields && !self.options.keep_all) {
            let (number, cells, extra) = (row.number, row.extent(), excerpt(row.get(row.extent() - 1).text));
            return Err(invalid(format!(
                "Row {number} has {cells} cells but the header has {fields}, so “{extra}” in column {cells} has no place. \
                 Put quotes round a cell that holds the separator, or keep every row (--keep-all) to give it a column of its own."
            )));
        }
        if row.fields.is_some_and(|fields| fields < self.names.len()) {
            self.short = (self.short.0 + 1, if self.short.0 == 0 { row.number } else { self.short.1 });
        }
        if row.extent() > self.tallies.len() {
            self.tallies.resize_with(row.extent(), Tally::default);
        }
        for (column, cell) in row.filled() {
            self.tallies[column].add(cell, row.number);
        }
        if self.sheet.sample.len() < SAMPLE_ROWS {
            self.sheet.sample.push(row);
        }
        self.sheet.rows += 1;
        Ok(())
    }

    fn leave_out(&mut self, row: Row, reason: Reason) {
        if self.sheet.left_out.len() < LEFT_OUT_ROWS || reason != Reason::Title {
            let cells: Vec<_> = row.filled().take(12).map(|(_, cell)| cell.text).collect();
            self.sheet.left_out.push(LeftOut { row: row.number, reason, text: excerpt(&cells.join(" · ")) });
        }
    }

    fn finish(mut self, delimiter: Option<u8>) -> Result<Sheet> {
        self.settle_head()?;
        for (row, reason) in std::mem::take(&mut self.foot).rows().zip(std::mem::take(&mut self.foot_reasons)) {
            self.leave_out(row, reason);
        }
        let mut sheet = self.sheet;
        sheet
            .warnings
            .extend(self.namesake.map(|row| {
                format!("Row {row} is named like a totals line but does not look like one, so it is kept.")
            }));
        sheet.warnings.extend(match self.short {
            (0, _) => None,
            (1, row) => Some(format!("Row {row} has fewer cells than the header. Its last columns are left empty.")),
            (count, row) => Some(format!(
                "{count} rows, from row {row}, have fewer cells than the header. Their last columns are left empty."
            )),
        });
        self.tallies.resize_with(self.tallies.len().max(self.names.len()), Tally::default);
        self.names.resize(self.tallies.len(), String::new());
        let is_used = |&at: &usize| !self.names[at].is_empty() || self.tallies[at].longest > 0;
        let used: Vec<_> = (0..self.names.len()).filter(is_used).collect();
        let names = unique(used.iter().map(|&at| (at, self.names[at].as_str())).collect());
        let tallies: Vec<_> = used.iter().map(|&at| &self.tallies[at]).collect();
        let columns = used.into_iter().zip(names).map(|(at, name)| (at, name, &self.tallies[at])).collect();
        sheet.columns = guess::columns(columns, delimiter, &mut sheet.warnings);
        direction::find(&mut sheet, &tallies);
        Ok(sheet)
    }
}

/// A second "Title" is "Title 2", unless another column has that name.
fn unique(names: Vec<(usize, &str)>) -> Vec<String> {
    let tidy = |&(at, name): &(usize, &str)| match name.split_whitespace().collect::<Vec<_>>().join(" ") {
        name if name.is_empty() => format!("Column {}", at + 1),
        name => name,
    };
    let names: Vec<_> = names.iter().map(tidy).collect();
    let written: HashSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut taken = HashSet::new();
    let mut free = |name: String| {
        if taken.insert(name.to_lowercase()) {
            return name;
        }
        let mut others = (2..).map(|count| format!("{name} {count}"));
        others
            .find(|other| !written.contains(&other.to_lowercase()) && taken.insert(other.to_lowercase()))
            .unwrap_or_default()
    };
    names.into_iter().map(&mut free).collect()
}
