//! The public API of a source file, by name.
//!
//! Each language is read in one pass with no recursion and no tree. So a file that does not parse still gives its
//! names, and no nesting can make one slow.

mod python;
mod rust;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Generated bindings can have far more, and would drown every other result.
const MOST_IN_A_FILE: usize = 5000;
const LONGEST_NAME: usize = 200;
const LONGEST_SIGNATURE: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Trait,
    Type,
    Constant,
    Macro,
    Module,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ApiSymbol")]
pub struct Symbol {
    pub name: String,
    /// With what holds it in its file, as the language spells that: `Client::send`, `Session.get`.
    pub qualified: String,
    pub kind: SymbolKind,
    /// From 1.
    pub line: u32,
    /// Its declaration on one line, without its body.
    pub signature: String,
}

/// In the order of the file. There are none unless `path` names Python or Rust.
pub fn of(path: &Path, text: &str) -> Vec<Symbol> {
    let text = text.trim_start_matches('\u{feff}');
    let mut found = Found { text, at: 0, line: 1, symbols: Vec::new() };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => rust::read(&mut found),
        Some("py" | "pyi") => python::read(&mut found),
        _ => {}
    }
    found.symbols
}

struct Found<'t> {
    text: &'t str,
    /// How far lines have been counted.
    at: usize,
    line: u32,
    symbols: Vec<Symbol>,
}

impl Found<'_> {
    /// `owner` ends with its separator, or is empty. Declarations come in the order of the file.
    fn add(&mut self, owner: &str, name: &str, kind: SymbolKind, declaration: std::ops::Range<usize>) {
        if self.symbols.len() == MOST_IN_A_FILE || owner.len() + name.len() > LONGEST_NAME {
            return;
        }
        self.line += self.text[self.at..declaration.start].matches('\n').count() as u32;
        self.at = declaration.start;
        let mut signature = String::new();
        for word in self.text[declaration].split_whitespace() {
            if signature.len() + word.len() > LONGEST_SIGNATURE {
                signature += " …";
                break;
            }
            if word.starts_with(')') {
                signature.truncate(signature.trim_end_matches(',').len());
            } else if !signature.is_empty() && !signature.ends_with('(') {
                signature.push(' ');
            }
            signature += word;
        }
        let qualified = format!("{owner}{name}");
        self.symbols.push(Symbol { name: name.into(), qualified, kind, line: self.line, signature });
    }
}

fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

/// The length of the word that `text` starts with.
fn word_length(text: &str) -> usize {
    text.find(|character| !is_word(character)).unwrap_or(text.len())
}

/// The length of `text` through the first `quote` that no backslash escapes, or all of it.
fn through_quote(text: &str, quote: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        if bytes[at..].starts_with(quote.as_bytes()) {
            return at + quote.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    text.len()
}
