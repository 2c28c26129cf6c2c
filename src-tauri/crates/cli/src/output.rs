//! Everything that is printed passes here, so no text from an app or a model can drive the terminal.

use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;
use whittle_api::wire::Reply;
use whittle_store::{Error, Result};

/// Results go to standard output, as text or as one JSON value.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub(crate) fn done<T: Serialize>(self, value: &T, as_text: impl FnOnce(&T) -> String) -> Result<ExitCode> {
        self.report(value, as_text, true)
    }

    /// For a result that says for itself whether it is a failure.
    pub(crate) fn report<T: Serialize>(
        self,
        value: &T,
        as_text: impl FnOnce(&T) -> String,
        passed: bool,
    ) -> Result<ExitCode> {
        self.show(value, as_text).map(|()| if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// For a command that stopped short, and has something to show for why. In JSON the error joins the value.
    pub(crate) fn stopped(self, value: &impl Serialize, text: &str, error: &Error) -> Result<ExitCode> {
        let mut value = serde_json::to_value(value)?;
        value["error"] = serde_json::to_value(error)?;
        if self.json || !text.is_empty() {
            self.show(&value, |_| text.into())?;
        }
        Ok(if self.json { ExitCode::FAILURE } else { self.failure(error) })
    }

    pub fn show<T: Serialize>(self, value: &T, as_text: impl FnOnce(&T) -> String) -> Result<()> {
        let text = if self.json { inert_json(&serde_json::to_string(value)?) } else { inert(&as_text(value)) };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            // The reader has all that it wants.
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(Error::file("write to", "standard output".as_ref())),
        }
    }

    /// Text as it comes, which JSON has no place for. A reader that has gone is no reason to stop the work.
    pub(crate) fn stream(self, text: &str) {
        if !self.json {
            let mut stdout = io::stdout();
            let _ = stdout.write_all(inert(text).as_bytes()).and_then(|()| stdout.flush());
        }
    }

    pub fn failure(self, error: &Error) -> ExitCode {
        if !self.json || self.show(&Reply::<()>::Error(error.clone()), |_| String::new()).is_err() {
            tell(&format!("whittle: {error}"));
        }
        ExitCode::FAILURE
    }
}

/// Progress and questions go to standard error.
pub(crate) fn tell(text: &str) {
    prompt(&format!("{text}\n"));
}

pub(crate) fn prompt(text: &str) {
    // There is nowhere left to report this to.
    let _ = io::stderr().write_all(inert(text).as_bytes());
}

/// Aligned columns, one line to a row.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    const MAX_PADDED_WIDTH: usize = 60;
    let rows: Vec<Vec<_>> = rows.into_iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
    let widths: Vec<_> = (0..).map_while(width).map(|width| width.min(MAX_PADDED_WIDTH)).collect();
    let mut text = String::new();
    for row in &rows {
        let pad = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2);
        text += row.iter().zip(&widths).map(pad).collect::<String>().trim_end();
        text.push('\n');
    }
    text
}

pub(crate) fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

pub(crate) fn one_line(text: &str) -> String {
    escape(text, |_| false, |control| control.escape_default().to_string())
}

fn inert(text: &str) -> String {
    escape(text, |control| matches!(control, '\n' | '\t'), |control| control.escape_default().to_string())
}

/// JSON escapes only the controls below the space. The others can occur only in strings, so the value is unchanged.
fn inert_json(json: &str) -> String {
    escape(json, |control| control < ' ', |control| format!("\\u{:04x}", control as u32))
}

fn escape(text: &str, keep: impl Fn(char) -> bool, spell: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // The two overrides of direction can make a line read as something else.
        if (character.is_control() || matches!(character, '\u{202d}' | '\u{202e}')) && !keep(character) {
            escaped += &spell(character);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\r\u{9b}\u{202e}\né"), "a\\u{1b}[2J\\r\\u{9b}\\u{202e}\né");
    }

    #[test]
    fn escaped_json_has_the_same_value() {
        let text = "\x1b\x7f\u{9b}é";
        let json = inert_json(&serde_json::to_string(text).unwrap());
        assert!(!json.contains(char::is_control));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn a_table_lines_up_wide_characters_and_keeps_a_row_to_a_line() {
        let rows = [["name", "n"], ["読書", "1"], ["a\nb", "2"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(table(rows), "name  n\n読書  1\na\\nb  2\n");
    }
}
