//! Python: classes, functions, methods and constants whose names have no leading underscore, or that `__all__` lists.
//!
//! A name that `__all__` leaves out still counts, as packages often export such names from another module.

use std::collections::HashSet;

use super::{Found, LONGEST_NAME, SymbolKind, is_word, through_quote, word_length};

/// One logical line.
struct Statement<'t> {
    start: usize,
    indent: usize,
    text: &'t str,
    /// Where the first colon outside any bracket is.
    colon: Option<usize>,
}

pub(super) fn read(found: &mut Found<'_>) {
    let statements = statements(found.text);
    let listed: HashSet<_> = (statements.iter().filter(|statement| statement.text.starts_with("__all__")))
        .flat_map(|statement| statement.text.split(['"', '\'']).skip(1).step_by(2))
        .collect();
    // The definitions around a line, each with its name if what it holds can be public.
    let mut around: Vec<(usize, Option<String>)> = Vec::new();
    // Overloads, setters and the branches of an `if` define one name again.
    let mut seen = HashSet::new();
    for Statement { start, indent, text, colon } in statements {
        while around.pop_if(|(outer, _)| *outer >= indent).is_some() {}
        let owner = match around.last() {
            Some((_, Some(owner))) => owner.clone(),
            Some((_, None)) => continue,
            None => String::new(),
        };
        let Some((kind, name)) = defined(text, !owner.is_empty()) else { continue };
        let public = !name.starts_with('_') || (owner.is_empty() && listed.contains(name));
        let qualified = format!("{owner}{name}");
        let mut end = text.trim_end().len();
        if !matches!(kind, SymbolKind::Constant | SymbolKind::Type) {
            let open = public && kind == SymbolKind::Class && qualified.len() < LONGEST_NAME;
            around.push((indent, open.then(|| format!("{qualified}."))));
            end = colon.unwrap_or(end);
        }
        if public && seen.insert(qualified) {
            found.add(&owner, name, kind, start..start + end);
        }
    }
}

fn defined(statement: &str, in_class: bool) -> Option<(SymbolKind, &str)> {
    let (first, rest) = word(statement);
    let (first, rest) = if first == "async" { word(rest) } else { (first, rest) };
    let assigns = rest.starts_with(':') || (rest.starts_with('=') && !rest.starts_with("=="));
    let (kind, name) = match first {
        "def" => (if in_class { SymbolKind::Method } else { SymbolKind::Function }, word(rest).0),
        "class" => (SymbolKind::Class, word(rest).0),
        "type" if word(rest).1.starts_with(['=', '[']) => (SymbolKind::Type, word(rest).0),
        _ if assigns
            && first.len() > 1
            && first.contains(char::is_uppercase)
            && !first.contains(char::is_lowercase) =>
        {
            (SymbolKind::Constant, first)
        }
        _ => return None,
    };
    name.starts_with(is_word).then_some((kind, name))
}

fn word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(word_length(text));
    (word, rest.trim_start())
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let bytes = text.as_bytes();
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length);
    let (mut all, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let indent = bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let start = at + indent;
        let (mut depth, mut colon, mut end) = (0u32, None, start);
        at = start;
        while at < text.len() && (bytes[at] != b'\n' || depth > 0) {
            let byte = bytes[at];
            at = match bytes[at..] {
                [b'#', ..] => line_end(at),
                [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
                    at + 3 + through_quote(&text[at + 3..], &text[at..at + 3])
                }
                [b'"' | b'\'', ..] => short_string(bytes, at),
                [b'\\', b'\n', ..] => at + 2,
                [b'\\', b'\r', b'\n', ..] => at + 3,
                _ => at + 1,
            };
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b':' if depth == 0 => colon = colon.or(Some(at - 1 - start)),
                _ => {}
            }
            if byte != b'#' && !byte.is_ascii_whitespace() {
                end = at;
            }
        }
        if end > start {
            all.push(Statement { start, indent, text: &text[start..end], colon });
        }
        at += 1;
    }
    all
}

/// Where the string that opens at `start` ends. One that is never closed ends with its line.
fn short_string(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at += match bytes[at..] {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [byte, ..] if byte == bytes[start] => return at + 1,
            _ => 1,
        };
    }
}
