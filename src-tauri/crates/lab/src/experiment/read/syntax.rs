//! The file's text as TOML.

use serde::Deserialize;
use toml::{Table, de::DeTable};

use super::{Fault, Harm};

/// As much as can be made of it, and the first slip of syntax.
pub(super) fn parse(source: &str) -> (Table, Option<Fault>) {
    let (top, errors) = DeTable::parse_recoverable(source);
    let top = Table::deserialize(toml::de::Deserializer::from(top));
    let offset = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    let first = errors.iter().min_by_key(|error| offset(error)).or(top.as_ref().err());
    let fault = first.map(|error| {
        let (before, after) = source.split_at(source.floor_char_boundary(offset(error)));
        let fix = fix(before.rsplit('\n').next().unwrap_or_default(), after.lines().next().unwrap_or_default());
        let message = format!("This is not TOML: {}.", error.message().trim());
        Fault { offset: Some(before.len()), fix: fix.map(String::from), ..Fault::new(Harm::Unread, "", message) }
    });
    (top.unwrap_or_default(), fault)
}

/// For the slips that come of pasting, given the line up to the slip and from it.
fn fix(start: &str, rest: &str) -> Option<&'static str> {
    match rest.chars().next() {
        _ if start.ends_with('\\') => Some("Put a pattern or a path in 'single quotes', where a backslash is itself."),
        Some('“' | '”' | '‘' | '’') => Some("Use straight quotes: \"like these\"."),
        Some('`') if start.is_empty() => Some("Remove the lines of ``` around it."),
        _ if rest.contains('\u{a0}') => Some("This line has a no-break space. Type a plain one in its place."),
        _ => None,
    }
}
