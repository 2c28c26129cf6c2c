//! The limits on what is typed, and a text's title.

use whittle_locale::line;
use whittle_store::{Code, Error, Result};

pub const LONGEST_COMMITMENT: usize = 500;
/// In characters. A commitment's notes may be as long, and a little more for the source.
pub const LONGEST_CAPTURE: usize = 100_000;
const LONGEST_TITLE: usize = 120;

pub(crate) fn one_line(text: &str) -> Result<String> {
    within(text, LONGEST_COMMITMENT, "A commitment", "Put the rest in its notes.")?;
    filled(line(text, LONGEST_COMMITMENT), "Type the commitment first.")
}

pub(crate) fn notes(text: &str) -> Result<String> {
    within(text, 2 * LONGEST_CAPTURE, "A commitment's note", "Shorten it.").map_err(|error| error.on_field("notes"))?;
    Ok(tidy(text))
}

pub(crate) fn captured(text: &str) -> Result<String> {
    within(text, LONGEST_CAPTURE, "A capture", "Save it as a file, and add its folder to the Library.")?;
    let text = tidy(text);
    filled(line(&text, 2), "There is nothing to capture. Type or say something first.").map(|_| text)
}

/// A title, and whatever of the text that leaves out.
pub fn titled(text: &str) -> (String, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let title = line(first.trim_start_matches('#').strip_prefix(' ').unwrap_or(first), LONGEST_TITLE);
    (title, if first.chars().count() > LONGEST_TITLE { text } else { rest.trim_start_matches('\n') })
}

/// Piped text brings a terminal's colour codes, and a file its byte order mark and line endings.
fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut pieces = text.trim_start_matches('\u{feff}').split("\x1b[");
    let first = pieces.next();
    let rest = pieces.map(|piece| {
        let after = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        after.strip_prefix(['m', 'K']).unwrap_or(piece)
    });
    let kept = first.into_iter().chain(rest).flat_map(str::chars).filter(|c| !c.is_control() || c.is_whitespace());
    kept.collect::<String>().trim().to_owned()
}

fn within(text: &str, most: usize, what: &str, advice: &str) -> Result<()> {
    match text.chars().nth(most) {
        Some(_) => {
            Err(Error::new(Code::Limit, format!("{what} has {most} characters at most. {advice}")).on_field("text"))
        }
        None => Ok(()),
    }
}

fn filled(text: String, otherwise: &str) -> Result<String> {
    if text.is_empty() { Err(Error::new(Code::Invalid, otherwise).on_field("text")) } else { Ok(text) }
}
