//! CSV and its relatives, a field at a time: a whole record would not say which fields were quoted, nor how many
//! blank lines came before it.

use std::{
    cell::Cell,
    io::{self, BufRead, BufReader, Read},
};

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use whittle_store::Result;

use super::{CHUNK, Source, dialect};
use crate::{block::Sink, guard::unguard, invalid, limits};

pub(super) fn scan(source: &Source, sink: &mut Sink) -> Result<()> {
    sink.sheet(&source.stem())?;
    let count = Cell::new(0);
    let mut text = source.text(&count)?;
    // One read may give no more than the three bytes in which a byte-order mark was looked for.
    let start = source.start(&mut text)?;
    // A spreadsheet does not show this line, or count it.
    let declaration = dialect::declared(&start).map_or(0, |(_, length)| length);
    let input = BufReader::with_capacity(CHUNK, start[declaration..].chain(text));
    let mut fields = Fields::new(input, source.delimiter);
    while let Some(blank_lines) = fields.start_record().map_err(source.unreadable())? {
        sink.row += blank_lines;
        for column in 0.. {
            let field = fields.next().map_err(source.unreadable())?;
            match field.shape {
                Shape::TooLong => return Err(limits::long_cell(sink.row, column)),
                Shape::Unclosed => {
                    return Err(invalid(format!(
                        "Row {}, column {} opens a quote that is not closed, or not within 1 MB. Close it or remove it, then try again.",
                        sink.row,
                        column + 1
                    )));
                }
                _ => {}
            }
            let text = str::from_utf8(field.bytes).map_err(|_| {
                invalid(format!(
                    "Row {}, column {} is not UTF-8, as the rows above are. Save the file again as UTF-8.",
                    sink.row,
                    column + 1
                ))
            })?;
            let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
            let is_kept = field.shape == Shape::Quoted || (is_bare(field.bytes.first()) && is_bare(field.bytes.last()));
            let text = if is_kept { text } else { text.trim() };
            // Old programs end a file with Ctrl-Z.
            let is_end_mark = text == "\x1a" && field.shape == Shape::Bare;
            if !text.is_empty() && !is_end_mark {
                let (text, tag) = unguard(text);
                sink.cell(column, &text, tag)?;
            }
            if field.is_last {
                sink.done = source.fraction(&count);
                sink.end_row(Some(column + 1))?;
                break;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Bare,
    Quoted,
    Unclosed,
    TooLong,
}

pub(super) struct Field<'a> {
    pub bytes: &'a [u8],
    pub shape: Shape,
    pub is_last: bool,
}

pub(super) struct Fields<R> {
    input: R,
    parser: Reader,
    output: Vec<u8>,
    /// A quoted field as it was written.
    raw: Vec<u8>,
    last_byte: u8,
}

impl<R: BufRead> Fields<R> {
    pub fn new(input: R, delimiter: Option<u8>) -> Self {
        // One column has no delimiter, and UTF-8 has no 0xFF.
        let parser = ReaderBuilder::new().delimiter(delimiter.unwrap_or(0xff)).build();
        Self { input, parser, output: vec![0; limits::CELL_BYTES + 2], raw: Vec::new(), last_byte: 0 }
    }

    /// Moves to the next record, and says how many blank lines it passed. None at the end.
    pub fn start_record(&mut self) -> io::Result<Option<u64>> {
        let mut blank_lines = 0;
        while let Some(&byte) = self.input.fill_buf()?.first() {
            match byte {
                b'\n' if self.last_byte == b'\r' => {}
                b'\n' | b'\r' => blank_lines += 1,
                b' ' => {}
                _ => return Ok(Some(blank_lines)),
            }
            self.last_byte = byte;
            self.input.consume(1);
        }
        Ok(None)
    }

    #[inline]
    pub fn next(&mut self) -> io::Result<Field<'_>> {
        while self.input.fill_buf()?.first() == Some(&b' ') {
            self.input.consume(1);
        }
        let is_quoted = self.input.fill_buf()?.first() == Some(&b'"');
        let mut length = 0;
        self.raw.clear();
        let (is_last, is_ended) = loop {
            let input = self.input.fill_buf()?;
            let (result, read, written) = self.parser.read_field(input, &mut self.output[length..]);
            if is_quoted {
                self.raw.extend_from_slice(&input[..read]);
            }
            self.last_byte = input[..read].last().copied().unwrap_or(0);
            self.input.consume(read);
            length += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => break (record_end, read > 0),
                ReadFieldResult::End => break (true, false),
                ReadFieldResult::OutputFull => {
                    return Ok(Field {
                        bytes: &[],
                        shape: if is_quoted { Shape::Unclosed } else { Shape::TooLong },
                        is_last: true,
                    });
                }
            }
        };
        if !is_quoted {
            return Ok(Field { bytes: &self.output[..length], shape: Shape::Bare, is_last });
        }
        let written = &self.raw[..self.raw.len() - usize::from(is_ended)];
        let raw = written.trim_ascii_end();
        let (quotes, kept) = (count_quotes(raw), count_quotes(&self.output[..length]));
        let (bytes, shape) = if raw.ends_with(b"\"") && quotes == 2 + 2 * kept {
            (&self.output[..length - (written.len() - raw.len())], Shape::Quoted)
        } else if quotes.is_multiple_of(2) && memchr::memchr2(b'\n', b'\r', raw).is_none() {
            // `"Big" Al` only starts with a quote.
            (raw, Shape::Bare)
        } else {
            (raw, Shape::Unclosed)
        };
        Ok(Field { bytes, shape, is_last })
    }
}

fn count_quotes(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'"').count()
}
