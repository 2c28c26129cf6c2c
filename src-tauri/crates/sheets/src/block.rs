//! Untyped rows, which every format is read into, and the thread that carries them a block at a time.

use std::{ops::Range, sync::mpsc, thread};

use iso_currency::Currency;
use whittle_store::{Code, Error, Result};

use crate::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tag {
    #[default]
    Empty,
    /// As a person wrote it, so it may be a number or a date. A spreadsheet's own dates come as ISO text.
    Text,
    /// The file insists that this is text, as with `="0042"`.
    Exact,
    /// The file says that this is a number. It is spelled with a point.
    Number(Look),
}

/// How a spreadsheet shows a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    Plain,
    Percent,
    Money(Option<Currency>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Cell<'a> {
    pub text: &'a str,
    pub tag: Tag,
}

impl Cell<'_> {
    pub fn is_filled(&self) -> bool {
        !self.text.is_empty()
    }

    /// Stands for "no value" in a column that is not text: a dash, `NULL`, or a formula's error.
    pub fn is_placeholder(&self) -> bool {
        match self.text.as_bytes() {
            [b'0'..=b'9', ..] => false,
            [b'#', b'A'..=b'Z', .., b'!' | b'?'] => true,
            _ => matches!(
                self.text,
                "-" | "--" | "–" | "—" | "#N/A" | "#NV" | "N/A" | "n/a" | "NA" | "NaN" | "NULL" | "null" | "\\N"
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
    tag: Tag,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    number: u64,
    start: usize,
    end: usize,
    fields: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// As the person's spreadsheet numbers it.
    pub number: u64,
    /// How many fields a line of delimited text has, empty ones included.
    pub fields: Option<usize>,
    text: &'a str,
    spans: &'a [Span],
}

impl<'a> Row<'a> {
    #[inline]
    pub fn get(&self, column: usize) -> Cell<'a> {
        let cell = |span: &Span| Cell { text: &self.text[span.start as usize..span.end as usize], tag: span.tag };
        self.spans.get(column).map(cell).unwrap_or_default()
    }

    /// Where a cell is in its block's text.
    pub fn range(&self, column: usize) -> Range<u32> {
        self.spans.get(column).map_or(0..0, |span| span.start..span.end)
    }

    /// One past the last cell that holds anything.
    pub fn extent(&self) -> usize {
        self.spans.len()
    }

    pub fn filled(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        (0..self.extent()).map(move |column| (column, self.get(column))).filter(|(_, cell)| cell.is_filled())
    }

    pub fn is_exact(&self) -> bool {
        self.spans.iter().any(|span| span.tag == Tag::Exact)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub text: String,
    spans: Vec<Span>,
    lines: Vec<Line>,
}

impl Block {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.lines.iter().map(|&Line { number, start, end, fields }| Row {
            number,
            fields,
            text: &self.text,
            spans: &self.spans[start..end],
        })
    }

    pub fn push(&mut self, row: Row) {
        let start = self.spans.len();
        for column in 0..row.extent() {
            let span = self.span(row.get(column));
            self.spans.push(span);
        }
        self.lines.push(Line { number: row.number, start, end: self.spans.len(), fields: row.fields });
    }

    #[inline]
    fn span(&mut self, cell: Cell) -> Span {
        let start = self.text.len() as u32;
        self.text.push_str(cell.text);
        Span { start, end: self.text.len() as u32, tag: cell.tag }
    }
}

pub(crate) enum Event {
    /// The rows that follow belong to this sheet.
    Sheet(String),
    /// The sheet names its columns apart from its rows, and this is the next of them.
    Key(String),
    /// With the fraction of the file that is done.
    Rows(Block, f32),
    /// A sentence about a part of the file that is not read.
    Skipped(String),
}

/// What a format's reader writes to.
pub(crate) struct Sink<'a> {
    send: &'a mut dyn FnMut(Event) -> Result<()>,
    /// The one sheet that is wanted, counting those that are offered to [`Self::sheet`].
    only: Option<usize>,
    sheets: usize,
    block: Block,
    /// Where the row being written starts, in the block's spans and in its text.
    start: (usize, usize),
    pub row: u64,
    pub done: f32,
}

impl<'a> Sink<'a> {
    pub fn new(only: Option<usize>, send: &'a mut dyn FnMut(Event) -> Result<()>) -> Self {
        Self { send, only, sheets: 0, block: Block::default(), start: (0, 0), row: 1, done: 0.0 }
    }

    /// Starts a sheet, and says whether its rows are wanted.
    pub fn sheet(&mut self, name: &str) -> Result<bool> {
        self.flush()?;
        if self.sheets == limits::SHEETS {
            return Err(limits::passed(format!(
                "The file has more than {} sheets, which is the limit. Split it.",
                limits::SHEETS
            )));
        }
        let is_wanted = self.only.is_none_or(|only| only == self.sheets);
        (self.sheets, self.row) = (self.sheets + 1, 1);
        self.tell(Event::Sheet(name.to_owned())).map(|()| is_wanted)
    }

    pub fn tell(&mut self, event: Event) -> Result<()> {
        (self.send)(event)
    }

    pub fn has(&self, column: usize) -> bool {
        self.block.spans.get(self.start.0 + column).is_some_and(|span| span.tag != Tag::Empty)
    }

    #[inline]
    pub fn cell(&mut self, column: usize, text: &str, tag: Tag) -> Result<()> {
        if column >= limits::COLUMNS
            || text.len() > limits::CELL_BYTES
            || self.block.text.len() - self.start.1 > limits::ROW_BYTES
        {
            return Err(self.refusal(column, text));
        }
        let (span, at) = (self.block.span(Cell { text, tag }), self.start.0 + column);
        if at == self.block.spans.len() {
            self.block.spans.push(span);
        } else {
            self.block.spans.resize(self.block.spans.len().max(at + 1), Span::default());
            self.block.spans[at] = span;
        }
        Ok(())
    }

    #[cold]
    pub fn refusal(&self, column: usize, text: &str) -> Error {
        if column >= limits::COLUMNS {
            limits::passed(format!(
                "Row {} has more than 2,000 columns, which is the limit. Remove some, then try again.",
                self.row
            ))
        } else if text.len() > limits::CELL_BYTES {
            limits::long_cell(self.row, column)
        } else {
            limits::long_row(self.row)
        }
    }

    /// Ends the row and counts it. A blank one goes no further.
    pub fn end_row(&mut self, fields: Option<usize>) -> Result<()> {
        if self.block.spans.len() > self.start.0 {
            let line = Line { number: self.row, start: self.start.0, end: self.block.spans.len(), fields };
            self.block.lines.push(line);
            self.start = (line.end, self.block.text.len());
        }
        self.row += 1;
        if self.block.spans.len() > 1 << 13 || self.block.text.len() > 1 << 18 { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        let next = Block {
            text: String::with_capacity(self.block.text.capacity().min(1 << 19)),
            spans: Vec::with_capacity(self.block.spans.capacity()),
            lines: Vec::with_capacity(self.block.lines.capacity()),
        };
        let block = std::mem::replace(&mut self.block, next);
        self.start = (0, 0);
        self.tell(Event::Rows(block, self.done.min(1.0)))
    }
}

pub(crate) fn cancelled() -> Error {
    Error::new(Code::Cancelled, "Reading the file was stopped.")
}

/// Runs `produce` on a thread of its own, a few items ahead of `consume`. An error in either stops both.
pub(crate) fn pipe<T: Send>(
    produce: impl FnOnce(&dyn Fn(T) -> Result<()>) -> Result<()> + Send,
    consume: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(8);
    thread::scope(|scope| {
        let producer = scope.spawn(move || produce(&|item| sender.send(item).map_err(|_| cancelled())));
        let consumed = receiver.into_iter().try_for_each(consume);
        let damaged = |_| Err(crate::invalid("The file is damaged. Open it in a spreadsheet and save it again."));
        consumed.and(producer.join().unwrap_or_else(damaged))
    })
}
