//! The public names that files define, as the index holds them. Generated bindings define millions, so each is only a
//! word in a full-text table, and a file's declarations are one compressed text that is read for results alone.

use std::{collections::HashSet, fmt::Write};

use crate::Symbol;

/// One word for SQLite's tokenizer, which takes `+` and `#` for letters.
fn word(parts: &[&str]) -> String {
    parts.join("#").to_lowercase().replace(|it: char| !it.is_alphanumeric() && it != '#', "+")
}

fn parts(name: &str) -> Vec<&str> {
    name.split([':', '.']).filter(|part| !part.is_empty()).collect()
}

/// Each name alone, and with what holds it.
pub(crate) fn words(symbols: &[Symbol]) -> String {
    let mut words = HashSet::new();
    for symbol in symbols {
        let parts = parts(&symbol.qualified);
        words.extend([1, 2].map(|last| word(&parts[parts.len().saturating_sub(last)..])));
    }
    Vec::from_iter(words).join(" ")
}

/// A line for each.
pub(crate) fn declarations(symbols: &[Symbol]) -> String {
    symbols.iter().fold(String::new(), |mut text, Symbol { qualified, line, signature, .. }| {
        let _ = writeln!(text, "{qualified}\t{line}\t{signature}");
        text
    })
}

pub(crate) struct Declaration<'a> {
    pub name: &'a str,
    pub line: u32,
    pub signature: &'a str,
}

/// A query that could be a name, such as `send`, `Client.send()` or `tokio::time::sleep`.
pub(crate) struct Name<'a> {
    parts: Vec<&'a str>,
    /// A plain word may be meant as one.
    pub is_code: bool,
}

impl<'a> Name<'a> {
    pub fn typed(text: &'a str) -> Option<Self> {
        let parts = parts(text.trim().trim_end_matches("()").trim_end_matches('!'));
        let is_code = parts.len() > 1 || text.contains(|it: char| it.is_uppercase() || it == '_' || it == '(');
        let is_name = parts.iter().all(|part| part.chars().all(|it| it.is_alphanumeric() || it == '_'));
        (is_name && !parts.is_empty()).then_some(Self { parts, is_code })
    }

    /// For FTS5, each with the leading parts that the file's path must then have.
    pub fn readings(&self) -> impl Iterator<Item = (String, &[&'a str])> {
        (self.parts.len().saturating_sub(2)..self.parts.len())
            .map(|from| (format!("\"{}\"", word(&self.parts[from..])), &self.parts[..from]))
    }

    /// The one that is most like what was typed.
    pub fn among<'d>(&self, declarations: &'d str) -> Option<Declaration<'d>> {
        let last = *self.parts.last()?;
        let read = |line: &'d str| {
            let (name, rest) = line.split_once('\t')?;
            let own = name.rsplit([':', '.']).next().filter(|own| own.eq_ignore_ascii_case(last))?;
            let (line, signature) = rest.split_once('\t')?;
            let (theirs, typed) = (parts(name).into_iter().rev(), self.parts.iter().rev());
            let unlike =
                typed.len() - theirs.zip(typed).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
            Some(((unlike, own != last, name.len()), Declaration { name, line: line.parse().ok()?, signature }))
        };
        declarations.lines().filter_map(read).min_by_key(|(distance, _)| *distance).map(|(_, found)| found)
    }
}
