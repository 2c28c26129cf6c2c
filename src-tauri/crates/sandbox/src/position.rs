//! Places in the original source, and the problems found at them.

use std::fmt;

/// Lines and columns start at 1. Columns count UTF-16 units, as editors and TypeScript do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub at: Position,
    pub message: String,
    pub help: Option<String>,
    /// TypeScript's error number.
    pub code: Option<u32>,
}

/// Turns byte offsets in one file into positions.
pub(crate) struct Lines<'a> {
    file: &'a str,
    text: &'a str,
    starts: Vec<usize>,
    /// The end of each character that is not ASCII, and how many more bytes than UTF-16 units there are up to it.
    /// Counting along a line for each place in it would take the square of its length.
    surplus: Vec<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(index, _)| index + 1)).collect();
        let wide = text.char_indices().filter(|(_, letter)| !letter.is_ascii());
        let surplus = wide.scan(0, |sum, (at, letter)| {
            *sum += letter.len_utf8() - letter.len_utf16();
            Some((at + letter.len_utf8(), *sum))
        });
        Self { file, text, starts, surplus: surplus.collect() }
    }

    pub fn at(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset as usize);
        let column = self.units(self.text.floor_char_boundary(offset as usize)) - self.units(self.starts[line - 1]) + 1;
        Position { file: self.file.into(), line: line as u32, column: column as u32 }
    }

    /// The UTF-16 length of the text before `offset`.
    fn units(&self, offset: usize) -> usize {
        let passed = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - passed.last().map_or(0, |(_, sum)| *sum)
    }

    pub fn diagnostic(&self, offset: u32, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic { at: self.at(offset), message: message.into(), help: Some(help.into()), code: None }
    }
}

/// The UTF-16 length of the first `bytes` of `line`.
pub(crate) fn utf16_column(line: &str, bytes: usize) -> u32 {
    let before = &line[..line.floor_char_boundary(bytes)];
    (if before.is_ascii() { before.len() } else { before.encode_utf16().count() }) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_the_utf16_units_of_its_own_line() {
        let text = "é日\na😀é b\n";
        let lines = Lines::new("a.ts", text);
        for offset in 0..text.len() + 2 {
            let before = &text[..text.floor_char_boundary(offset)];
            let column = before.rsplit('\n').next().unwrap().encode_utf16().count() + 1;
            assert_eq!(lines.at(offset as u32).column as usize, column, "{offset}");
        }
    }
}
