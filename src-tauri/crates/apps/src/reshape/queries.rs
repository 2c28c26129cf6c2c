//! The app's SQL, with fragments put in, and which of its names mean one column.
//!
//! SQLite decides. The column is renamed in a scratch database, and names are changed until the statement compiles to
//! the program that it had before.

use std::{collections::BTreeSet, ops::Range};

use whittle_sandbox::{Position, Shape, Template, compile};

use super::tree::{Node, Tree};
use crate::{
    check::SAMPLE,
    data::{
        Data, Probe,
        tokens::{Token, bracketed, statements, tokens},
    },
};

/// What the column is called in the scratch database.
pub(super) const STAND_IN: &str = "whittle_stand_in";
const MAX_FRAGMENT_DEPTH: usize = 8;
const MAX_PIECES: usize = 2_000;
/// How many names may be tried where SQLite does not say which is at fault.
const MAX_GUESSES: usize = 3;

#[derive(Default)]
pub(super) struct Query<'s> {
    pub file: &'s str,
    pub sql: String,
    /// Its tagged template. A statement of sample.sql has none.
    pub node: Option<Node>,
    /// Each run of `sql` that stands in the file, and where.
    pieces: Vec<(Range<usize>, usize)>,
}

pub(super) fn all<'s>(tree: &Tree<'s>) -> Vec<Query<'s>> {
    let sample = tree.source.get(SAMPLE).unwrap_or_default();
    let of_sample = |statement: Vec<Token<'_>>| {
        let (start, end) = (statement[0].start, statement[statement.len() - 1].end());
        Query { file: SAMPLE, sql: sample[start..end].to_owned(), node: None, pieces: vec![(0..end - start, start)] }
    };
    let mut found: Vec<_> = statements(sample).into_iter().map(of_sample).collect();
    for (file, text) in tree.source.code() {
        let templates = compile(file, text, "whittle").facts.templates;
        for template in templates.iter().filter(|template| template.tag == "sql") {
            let start = offset(text, &template.parts[0].0);
            let holds = |&node: &Node| tree.file(node) == file && tree[node].range.contains(&start);
            let Some(node) = tree.of(Shape::Tagged).filter(holds).last() else { continue };
            // The rows of a migration example are written for an older schema.
            let is_old = |at: Node| {
                let call = tree[at].parent;
                tree.name(call) == "migration" && tree.argument(call, 2) == Some(at)
            };
            if tree.ancestors(node).any(is_old) {
                continue;
            }
            for choice in 0..template.holes.iter().map(Vec::len).max().unwrap_or(0).max(2) {
                let mut query = Query { file, node: Some(node), ..Query::default() };
                query.add(text, &templates, template, choice, 0);
                if found.last().is_none_or(|last| (last.node, &last.sql) != (query.node, &query.sql)) {
                    found.push(query);
                }
            }
        }
    }
    found
}

fn offset(text: &str, at: &Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(at.line as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(at.column as usize - 1).map(char::len_utf8).sum::<usize>()
}

impl Query<'_> {
    fn add(&mut self, file: &str, templates: &[Template], template: &Template, choice: usize, depth: usize) {
        for (index, (at, text)) in template.parts.iter().enumerate() {
            let (mut raw, mut cooked) = (offset(file, at), 0);
            // An escape such as \` is longer in the file. Past any other, nothing can be placed.
            loop {
                let is_same = |(a, b): &(u8, u8)| a == b && *a != b'\\';
                let same = file[raw..].bytes().zip(text[cooked..].bytes()).take_while(is_same).count();
                self.pieces.push((self.sql.len() + cooked..self.sql.len() + cooked + same, raw));
                (raw, cooked) = (raw + same + 2, cooked + same + 1);
                if cooked > text.len() || !matches!(file.get(raw - 2..raw), Some("\\`" | "\\$" | "\\\\")) {
                    break;
                }
            }
            self.sql += text;
            let Some(fragments) = template.holes.get(index) else { break };
            match fragments.get(choice).or(fragments.last()) {
                Some(&fragment) if depth < MAX_FRAGMENT_DEPTH && self.pieces.len() < MAX_PIECES => {
                    self.add(file, templates, &templates[fragment], choice, depth + 1);
                    self.sql.push('\n');
                }
                _ => self.sql += if tokens(text).last().is_some_and(|token| token.is("in")) { "(?)" } else { "?" },
            }
        }
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        tokens(&self.sql).collect()
    }

    /// Where a range of `sql` stands in the file, if both its ends do.
    pub fn place(&self, range: Range<usize>) -> Option<Range<usize>> {
        let byte = |offset: usize| {
            let (piece, start) = self.pieces.iter().find(|(piece, _)| piece.contains(&offset))?;
            Some(start + offset - piece.start)
        };
        let end = byte(range.end.checked_sub(1)?)? + 1;
        Some(if range.is_empty() { end } else { byte(range.start)? }..end).filter(|place| place.start <= place.end)
    }

    pub fn place_of(&self, token: &Token<'_>) -> Option<Range<usize>> {
        self.place(token.start..token.end())
    }

    /// Where it begins in the file.
    pub fn start(&self) -> usize {
        self.pieces[0].1
    }

    /// The tokens that could be a column of this name.
    pub fn spelled(&self, name: &str) -> Vec<usize> {
        let all = self.tokens();
        let is_column = |at: usize| all.get(at + 1).is_none_or(|next| !next.is_any(&["(", "."]));
        (0..all.len()).filter(|&at| all[at].names(name) && is_column(at)).collect()
    }

    /// Whether it has `as name`.
    pub fn aliases(&self, name: &str) -> bool {
        self.tokens().windows(2).any(|pair| pair[0].is("as") && pair[1].names(name))
    }

    /// The statement with `name` in place of these tokens.
    pub fn with(&self, chosen: &BTreeSet<usize>, name: &str) -> String {
        let (all, mut sql) = (self.tokens(), self.sql.clone());
        chosen.iter().rev().for_each(|&at| sql.replace_range(all[at].start..all[at].end(), name));
        sql
    }

    /// The tokens that mean the column which `renamed` calls [`STAND_IN`], and the statement as it is there.
    pub fn resolve(&self, name: &str, before: &Probe, renamed: &Data) -> Option<(BTreeSet<usize>, Probe)> {
        let spelled = self.spelled(name);
        (0..=MAX_GUESSES).find_map(|guesses| self.search(&spelled, BTreeSet::new(), guesses, before, renamed))
    }

    fn search(
        &self,
        spelled: &[usize],
        mut chosen: BTreeSet<usize>,
        guesses: usize,
        before: &Probe,
        renamed: &Data,
    ) -> Option<(BTreeSet<usize>, Probe)> {
        let all = self.tokens();
        loop {
            let sql = self.with(&chosen, STAND_IN);
            let fault = match renamed.probe(&sql) {
                Ok(after) if after.program == before.program => return Some((chosen, after)),
                Err(Some(offset)) => tokens(&sql).position(|token| token.start == offset),
                _ => None,
            };
            // The fault in `a.name` is at `a`.
            let is_at_fault = |&&at: &&usize| fault.is_some_and(|f| at == f || (at == f + 2 && all[f + 1].is(".")));
            if !spelled.iter().find(is_at_fault).is_some_and(|&at| chosen.insert(at)) {
                break;
            }
        }
        let guess = |&at: &usize| {
            let more = chosen.iter().copied().chain([at]).collect();
            self.search(spelled, more, guesses.checked_sub(1)?, before, renamed)
        };
        spelled.iter().filter(|at| !chosen.contains(at)).find_map(guess)
    }
}

/// The index of the bracket or the clause's first word that the token at `at` stands after.
pub(super) fn opener(all: &[Token<'_>], at: usize) -> Option<usize> {
    let mut depth = 0;
    (0..at).rev().find(|&before| {
        depth += i32::from(all[before].is(")")) - i32::from(all[before].is("("));
        depth < 0
            || (depth == 0 && all[before].is_any(&["select", "from", "where", "by", "set", "having", "returning"]))
    })
}

/// The items of one bracketed list.
pub(super) type Items<'t, 'a> = Vec<&'t [Token<'a>]>;

/// For a column in an insert's list: its position, then that list and each row of values.
pub(super) fn inserted<'t, 'a>(all: &'t [Token<'a>], at: usize) -> Option<(usize, Vec<Items<'t, 'a>>)> {
    let open = opener(all, at).filter(|&open| open > 1 && all[open - 2].is("into"))?;
    let mut lists = vec![bracketed(&all[open..])];
    let position = lists[0].iter().position(|item| item[0].start == all[at].start)?;
    let close = |list: &Items<'_, '_>| {
        let end = list.last()?.last()?.start;
        Some(all.iter().position(|token| token.start == end)? + 1)
    };
    while let Some([word, open, ..]) = all.get(close(lists.last()?)? + 1..)
        && word.is(if lists.len() == 1 { "values" } else { "," })
        && open.is("(")
    {
        lists.push(bracketed(&all[close(lists.last()?)? + 2..]));
    }
    (lists.len() > 1 && lists.iter().all(|list| list.len() == lists[0].len())).then_some((position, lists))
}

pub(super) fn span(tokens: &[Token<'_>]) -> Range<usize> {
    tokens[0].start..tokens[tokens.len() - 1].end()
}

/// An item of a list of several, with one of its commas.
pub(super) fn with_comma(list: &[&[Token<'_>]], at: usize) -> Range<usize> {
    match list.get(at + 1) {
        Some(next) => list[at][0].start..next[0].start,
        None => span(list[at.saturating_sub(1)]).end..span(list[at]).end,
    }
}
