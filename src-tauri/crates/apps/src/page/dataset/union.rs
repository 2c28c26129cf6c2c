//! Tells whether a query's keys can be trusted. SQLite names one origin for a column of a union, whatever its other
//! selects put there.

use crate::data::{
    schema::{Schema, Table},
    tokens::{Token, tokens},
};

/// Whether what seem to be keys of `table` may, in some rows, be something else.
pub(super) fn may_mix(schema: &Schema, sql: &str, table: &Table) -> bool {
    has_union(schema, sql, schema.views.len()) && !selects_keys(sql, table)
}

/// Follows views this deep.
fn has_union(schema: &Schema, sql: &str, depth: usize) -> bool {
    let mut views = schema.views.iter().filter(|(name, own)| own != sql && tokens(sql).any(|token| token.names(name)));
    tokens(sql).any(|token| token.is("union")) || (depth > 0 && views.any(|(_, sql)| has_union(schema, sql, depth - 1)))
}

/// Whether the query is one select that reads `table` itself, and gives its keys under their own names.
fn selects_keys(sql: &str, table: &Table) -> bool {
    let mut depth = 0;
    let is_outer = |token: &Token<'_>| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    };
    let outer: Vec<_> = tokens(sql).filter(is_outer).collect();
    let place = |word: &str| outer.iter().position(|token| token.is(word));
    let (Some(select), Some(from), None) = (place("select"), place("from"), place("union")) else { return false };
    let is_shadowed = outer[..select].iter().any(|token| token.names(&table.name));
    let sources = outer[from..].split(|token| token.is_any(&["where", "group", "order"])).next().unwrap_or_default();
    let is_read = |&at: &usize| sources[at - 1].is_any(&["from", "join", ","]) && sources[at].names(&table.name);
    let mut names = Vec::new();
    for at in (1..sources.len()).filter(is_read) {
        names.push(match sources[at + 1..] {
            [word, alias, ..] if word.is("as") => alias,
            [alias, ..] if !alias.is_any(&AFTER_A_TABLE) => alias,
            _ => sources[at],
        });
    }
    let gives = |key: &str| {
        let is_key = |token: &Token<'_>| token.is("*") || token.names(key);
        outer[select..from].split(|token| token.is_any(&["select", "distinct", ","])).any(|item| match item {
            // Were it another's too, SQLite would call it ambiguous.
            [column] => is_key(column) && !names.is_empty(),
            [owner, _, column] => {
                item[1].is(".") && is_key(column) && names.iter().any(|name| owner.names(&name.unquoted()))
            }
            _ => false,
        })
    };
    !is_shadowed && table.keys().all(|key| gives(&key.name))
}

const AFTER_A_TABLE: [&str; 10] = ["join", "left", "right", "full", "inner", "cross", "natural", "on", "using", ","];
