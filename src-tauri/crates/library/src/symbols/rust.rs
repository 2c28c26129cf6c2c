//! Rust: what is `pub`, the members of a public trait, and exported macros.

use super::{Found, LONGEST_NAME, SymbolKind, is_word, through_quote, word_length};

/// A block whose items are read. Any other is skipped whole.
#[derive(Default)]
struct Scope {
    owner: String,
    of_type: bool,
    /// A trait's members are as public as it is.
    all_public: bool,
}

/// What comes before an item's body.
#[derive(Default)]
struct Head<'t> {
    /// Without attributes, or anything in round or square brackets.
    tokens: Vec<&'t str>,
    start: usize,
    end: usize,
    /// `#[doc(hidden)]`, or only for tests.
    hidden: bool,
    exported: bool,
}

pub(super) fn read(found: &mut Found<'_>) {
    let mut tokens = Tokens { text: found.text, at: 0 };
    let mut scopes = vec![Scope::default()];
    let mut head = Head::default();
    while let Some(token) = tokens.next() {
        let start = tokens.at - token.len();
        match token {
            "#" if head.tokens.is_empty() => {
                if tokens.by_ref().find(|token| *token != "!") == Some("[") {
                    tokens.skip_group();
                    let attribute: String = found.text[start..tokens.at].split_whitespace().collect();
                    head.hidden |= matches!(&*attribute, "#[doc(hidden)]" | "#[cfg(test)]");
                    head.exported |= attribute.starts_with("#[macro_export");
                }
            }
            "{" | ";" => {
                let inner = scopes.last().and_then(|scope| item(&std::mem::take(&mut head), scope, found));
                match inner {
                    _ if token == ";" => {}
                    Some(inner) if inner.owner.len() < LONGEST_NAME => scopes.push(inner),
                    _ => tokens.skip_group(),
                }
            }
            "}" => {
                head = Head::default();
                scopes.truncate((scopes.len() - 1).max(1));
            }
            _ => {
                if matches!(token, "(" | "[") {
                    tokens.skip_group();
                }
                if head.tokens.is_empty() {
                    head.start = start;
                }
                head.tokens.push(token);
                head.end = tokens.at;
            }
        }
    }
}

/// Notes the item if it is public, and gives the scope of its body if that holds items.
fn item(head: &Head<'_>, scope: &Scope, found: &mut Found<'_>) -> Option<Scope> {
    let (public, mut rest) = match &head.tokens[..] {
        _ if head.hidden => return None,
        ["pub", "(", rest @ ..] => (false, rest),
        ["pub", rest @ ..] => (true, rest),
        rest => (scope.all_public, rest),
    };
    let same = || Scope { owner: scope.owner.clone(), ..*scope };
    loop {
        rest = match rest {
            ["extern"] | ["extern", _] if rest.get(1).is_none_or(|abi| abi.starts_with('"')) => return Some(same()),
            ["async" | "unsafe" | "safe" | "extern" | "default", rest @ ..] => rest,
            ["const", "fn" | "async" | "unsafe" | "extern", ..] => &rest[1..],
            [abi, rest @ ..] if abi.starts_with('"') => rest,
            _ => break,
        };
    }
    let within = |name: &str| format!("{}{name}::", scope.owner);
    let (kind, name) = match *rest {
        ["impl", ..] => {
            return Some(Scope { owner: within(implemented(&rest[1..])?), of_type: true, all_public: false });
        }
        ["macro_rules", "!", name] => (SymbolKind::Macro, name),
        // Crates wrap whole items in macros, to give them a `cfg` or a derive.
        [.., "!"] | ["if" | "else", ..] => return Some(same()),
        ["fn", name, ..] => (if scope.of_type { SymbolKind::Method } else { SymbolKind::Function }, name),
        ["struct" | "union", name, ..] => (SymbolKind::Struct, name),
        ["enum", name, ..] => (SymbolKind::Enum, name),
        ["trait", name, ..] => (SymbolKind::Trait, name),
        ["type", name, ..] => (SymbolKind::Type, name),
        ["static", "mut" | "ref", name, ..] | ["const" | "static", name, ..] => (SymbolKind::Constant, name),
        ["mod", name] => (SymbolKind::Module, name),
        _ => return None,
    };
    let name = name.trim_start_matches("r#");
    let public = if kind == SymbolKind::Macro { head.exported } else { public };
    if public && name != "_" && name.starts_with(is_word) {
        found.add(if kind == SymbolKind::Macro { "" } else { &scope.owner }, name, kind, head.start..head.end);
    }
    match kind {
        SymbolKind::Trait if public => Some(Scope { owner: within(name), of_type: true, all_public: true }),
        SymbolKind::Module if public => Some(Scope { owner: within(name), ..Scope::default() }),
        // What is public in a private module is there to be exported by its parent.
        SymbolKind::Module => Some(same()),
        _ => None,
    }
}

/// The type of an inherent `impl`. That of a trait adds no name.
fn implemented<'t>(tokens: &[&'t str]) -> Option<&'t str> {
    let (mut depth, mut name) = (0, None);
    for &token in tokens {
        match token {
            "<" => depth += 1,
            ">" => depth -= 1,
            _ if depth != 0 => {}
            "for" => return None,
            "where" | "+" => break,
            _ if token.starts_with(is_word) => name = Some(token),
            _ => {}
        }
    }
    name
}

/// Words, whole literals and single marks, without comments.
struct Tokens<'t> {
    text: &'t str,
    at: usize,
}

impl Tokens<'_> {
    /// Moves past the end of the bracket that was just opened.
    fn skip_group(&mut self) {
        let mut depth = 1;
        while depth > 0 {
            match self.next() {
                Some("(" | "[" | "{") => depth += 1,
                Some(")" | "]" | "}") => depth -= 1,
                Some(_) => {}
                None => break,
            }
        }
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        loop {
            let rest = self.text[self.at..].trim_start();
            let (length, is_comment) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), true),
                [b'/', b'*', ..] => (block_comment(rest.as_bytes()), true),
                _ => (token_length(rest), false),
            };
            self.at = self.text.len() - rest.len() + length;
            if !is_comment {
                return Some(&rest[..length]);
            }
        }
    }
}

fn token_length(text: &str) -> usize {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let (word, after) = text.split_at(word_length(text));
    match text.as_bytes() {
        [b'"', ..] => 1 + through_quote(&text[1..], "\""),
        // A lifetime has no second quote.
        [b'\'', b'\\', ..] => 1 + through_quote(&text[1..], "'"),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => 1 + through_quote(&text[1..], "'"),
        [b'-', b'>', ..] => 2,
        _ if matches!(word, "r" | "br" | "cr") => {
            let body = after.trim_start_matches('#');
            let hashes = &after[..after.len() - body.len()];
            let rest = match body.strip_prefix('"') {
                Some(body) => body.split_once(&format!("\"{hashes}")).map_or("", |(_, rest)| rest),
                None => &body[word_length(body)..],
            };
            text.len() - rest.len()
        }
        _ => word.len().max(first),
    }
}

/// They nest.
fn block_comment(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}
