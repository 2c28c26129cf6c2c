//! The SQL that takes a column out of a table, or makes the table again with other definitions.

use std::ops::Range;

use super::{
    Subject,
    queries::{span, with_comma},
};
use crate::{
    data::tokens::{Token, bracketed, find, quote, statements},
    sheets::names::Names,
};

/// A name, in quotes only if it needs them.
pub(super) fn name(name: &str) -> String {
    let is_plain = name == "id" || name.ends_with("_at") && name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_');
    if is_plain || Names::new("field").is_ok_and(|mut names| names.give(name) == name) {
        name.into()
    } else {
        quote(name)
    }
}

/// The schema's `create` statements.
pub(super) struct Objects<'a> {
    pub sql: &'a str,
    pub all: Vec<Vec<Token<'a>>>,
    subject: &'a Subject<'a>,
}

impl<'a> Objects<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        Self { sql: &subject.schema_sql, all: statements(&subject.schema_sql), subject }
    }

    pub fn table(&self) -> &[Token<'a>] {
        let is_it = |object: &&Vec<Token<'_>>| object[1].is("table") && object[2].names(&self.subject.table.name);
        self.all.iter().find(is_it).expect("the schema has the table")
    }

    fn indexes(&self) -> impl Iterator<Item = &Vec<Token<'a>>> {
        self.all.iter().filter(|object| {
            let on = find(object, &["on"]).filter(|_| object[1].is_any(&["index", "unique"]));
            on.is_some_and(|on| object[on + 1].names(&self.subject.table.name))
        })
    }

    /// The views and triggers that lean on the table, even through a view.
    pub fn dependents(&self) -> Vec<&Vec<Token<'a>>> {
        let mut names = vec![self.subject.table.name.clone()];
        loop {
            let leans = |object: &&Vec<Token<'_>>| {
                object[1].is_any(&["view", "trigger"])
                    && object[3..].iter().any(|token| names.iter().any(|name| token.names(name)))
            };
            let found: Vec<_> = self.all.iter().filter(leans).collect();
            if found.len() < names.len() {
                return found;
            }
            names.truncate(1);
            names.extend(found.iter().map(|object| object[2].unquoted()));
        }
    }

    /// The error holds each rule that ties the column to another.
    pub fn drop_column(&self, column: &str) -> Result<String, Vec<String>> {
        let table = self.subject.table;
        let names = |tokens: &[Token<'_>], column: &str| {
            let is_call = |at: usize| tokens.get(at + 1).is_some_and(|next| next.is("(") && !tokens[at].is("in"));
            let is_type = |at: usize| at == 1 && table.column(&tokens[0].unquoted()).is_some();
            let own = find(tokens, &["references"]).filter(|_| find(tokens, &["check"]).is_none());
            (0..own.unwrap_or(tokens.len())).any(|at| tokens[at].names(column) && !is_call(at) && !is_type(at))
        };
        let is_shared =
            |tokens: &[Token<'_>]| table.column_names().any(|other| other != column && names(tokens, other));
        let bracket = |tokens: &[Token<'_>]| find(tokens, &["("]).unwrap_or(tokens.len());
        let definitions = bracketed(self.table());
        let (mut ties, mut drops, mut gone, mut is_plain) = (Vec::new(), Vec::new(), Vec::new(), true);
        for (at, definition) in definitions.iter().enumerate() {
            if definition[0].names(column) {
                is_plain &= find(definition, &["unique"]).is_none();
                gone.push(at);
            } else if names(&definition[bracket(definition)..], column) {
                if table.column(&definition[0].unquoted()).is_some() || is_shared(&definition[bracket(definition)..]) {
                    ties.push(self.sql[span(definition)].to_owned());
                }
                is_plain = false;
                gone.push(at);
            }
        }
        let mut skipped = Vec::new();
        for index in self.indexes().filter(|index| names(&index[bracket(index)..], column)) {
            let is_unique = index[1].is("unique");
            if is_unique && is_shared(&index[bracket(index)..]) {
                ties.push(self.sql[span(index)].to_owned());
            }
            drops.push(format!("drop index {};\n", index[2 + usize::from(is_unique)].text));
            skipped.push(index[0].start);
        }
        if !ties.is_empty() {
            return Err(ties);
        }
        if is_plain {
            return Ok(format!("{}alter table {} drop column {};\n", drops.concat(), name(&table.name), name(column)));
        }
        let cut = |&at: &usize| match at.checked_sub(1) {
            Some(before) => (span(definitions[before]).end..span(definitions[at]).end, String::new()),
            None => (with_comma(&definitions, at), String::new()),
        };
        Ok(self.rebuild(gone.iter().map(cut).collect(), &skipped, (column, None)))
    }

    /// `changes` are to the schema's text, and `skipped` holds where each unwanted index begins. `column` is copied
    /// by its expression, or left out.
    pub fn rebuild(
        &self,
        mut changes: Vec<(Range<usize>, String)>,
        skipped: &[usize],
        column: (&str, Option<String>),
    ) -> String {
        let table = self.subject.table;
        let mut free = (1..).map(|count| format!("{}{}", table.name, "_new".repeat(count)));
        let is_free = |name: &String| !self.all.iter().flatten().any(|token| token.names(name));
        let (old, new) = (name(&table.name), name(&free.find(is_free).unwrap_or_default()));
        changes.push((span(&self.table()[2..3]), new.clone()));
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        changes.dedup();
        let create = |object: &[Token<'_>]| {
            let (whole, mut sql) = (span(object), self.sql[span(object)].to_owned());
            for (range, text) in changes.iter().rev().filter(|(range, _)| whole.contains(&range.start)) {
                sql.replace_range(range.start - whole.start..range.end - whole.start, text);
            }
            sql.replace_range(..span(&object[..2]).len(), &self.sql[span(&object[..2])].to_lowercase());
            format!("{sql};\n")
        };
        let copied = |own: &str| if own == column.0 { column.1.clone() } else { Some(name(own)) };
        let stored = table.columns.iter().filter(|column| !column.generated);
        let (names, values): (Vec<_>, Vec<_>) =
            stored.filter_map(|column| Some((name(&column.name), copied(&column.name)?))).unzip();
        let dependents = self.dependents();
        let drop = |object: &&Vec<Token<'_>>| format!("drop {} {};\n", object[1].text.to_lowercase(), object[2].text);
        let mut sql: String = dependents.iter().rev().map(drop).collect();
        sql += &create(self.table());
        sql += &format!("insert into {new} ({})\nselect {} from {old};\n", names.join(", "), values.join(", "));
        sql += &format!("drop table {old};\nalter table {new} rename to {old};\n");
        let kept = self.indexes().filter(|index| !skipped.contains(&index[0].start));
        sql.extend(kept.chain(dependents).map(|object| create(object)));
        sql
    }
}
