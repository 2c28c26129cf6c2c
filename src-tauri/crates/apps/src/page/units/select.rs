//! Follows each name in a query to what gives it: a table, a view, a `with` or a select in brackets.

use std::cell::Cell;

use super::{Unit, parts, shared};
use crate::{
    Kind,
    data::{
        schema::Schema,
        tokens::{Token, bracketed, tokens},
    },
};

const AFTER_THE_SOURCES: [&str; 10] =
    ["where", "group", "having", "window", "order", "limit", "union", "intersect", "except", ";"];
const AFTER_A_SOURCE: [&str; 8] = ["left", "right", "full", "inner", "cross", "natural", "on", "using"];

#[derive(Clone)]
pub(super) struct Named {
    name: String,
    pub unit: Option<Unit>,
}

/// Rows that a select may read, under the name that it has for them.
struct Source {
    name: String,
    columns: Vec<Named>,
}

pub(super) struct Scope<'a> {
    schema: &'a Schema,
    selects_left: &'a Cell<usize>,
    outer: Option<&'a Scope<'a>>,
    /// What its `with` defines.
    defined: Vec<Source>,
    /// What its `from` reads.
    read: Vec<Source>,
}

impl<'a> Scope<'a> {
    pub fn new(schema: &'a Schema, selects_left: &'a Cell<usize>) -> Self {
        Self { schema, selects_left, outer: None, defined: Vec::new(), read: Vec::new() }
    }

    fn inner(&self) -> Scope<'_> {
        Scope { outer: Some(self), ..Scope::new(self.schema, self.selects_left) }
    }

    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    pub fn results(&self, query: &[Token<'_>]) -> Vec<Named> {
        let Some(left) = self.selects_left.get().checked_sub(1) else { return Vec::new() };
        self.selects_left.set(left);
        let (mut scope, selects) = (self.inner(), parts(query, &["select"]));
        for (_, definition) in parts(selects[0].1, &["with", "recursive", ","]) {
            let Some(name) = definition.first().map(Token::unquoted) else { continue };
            // Within itself its name is already its own, and nothing is known of its columns.
            scope.defined.push(Source { name: name.clone(), columns: Vec::new() });
            let columns = scope.defined_as(definition);
            scope.defined.push(Source { name, columns });
        }
        let each = selects[1..].iter().map(|(_, select)| scope.selected(select));
        let united = each.reduce(|mut first, other| {
            for (at, column) in first.iter_mut().enumerate() {
                column.unit = shared([column.unit, other.get(at).and_then(|other| other.unit)].into_iter());
            }
            first
        });
        united.unwrap_or_default()
    }

    /// The columns of `name (columns) as query`, which is how both a `with` and a view are written.
    fn defined_as(&self, definition: &[Token<'_>]) -> Vec<Named> {
        let head = parts(definition, &["as"])[0].1;
        let body = definition.get(head.len() + 1..).unwrap_or_default();
        let mut columns = self.results(if is_query(body) { body } else { inside(body) });
        columns.iter_mut().zip(bracketed(head)).for_each(|(column, name)| column.name = name[0].unquoted());
        columns
    }

    /// The columns of what follows one `select`.
    fn selected(&self, select: &[Token<'_>]) -> Vec<Named> {
        let clauses = parts(parts(select, &AFTER_THE_SOURCES)[0].1, &["from"]);
        let sources = clauses[1..].iter().flat_map(|(_, from)| parts(from, &[",", "join"]));
        let scope = Scope { read: sources.filter_map(|(_, source)| self.source(source)).collect(), ..self.inner() };
        let items = match clauses[0].1 {
            [word, items @ ..] if word.is_any(&["distinct", "all"]) => items,
            items => items,
        };
        parts(items, &[","]).into_iter().flat_map(|(_, item)| scope.item(item)).collect()
    }

    fn source(&self, source: &[Token<'_>]) -> Option<Source> {
        let source = parts(source, &AFTER_A_SOURCE)[0].1;
        let first = source.first()?;
        let columns = if first.is("(") { self.results(inside(source)) } else { self.columns_of(first) };
        Some(Source { name: source.last()?.unquoted(), columns })
    }

    fn columns_of(&self, name: &Token<'_>) -> Vec<Named> {
        let mut defined = self.outwards().flat_map(|scope| scope.defined.iter().rev());
        if let Some(source) = defined.find(|source| name.names(&source.name)) {
            return source.columns.clone();
        }
        if let Some((_, sql)) = self.schema.views.iter().find(|(view, _)| name.names(view)) {
            return Scope::new(self.schema, self.selects_left).defined_as(&Vec::from_iter(tokens(sql)));
        }
        let unit = |kind| match kind {
            Kind::Money => Some(Unit::Money),
            Kind::Integer | Kind::Real | Kind::Boolean => Some(Unit::Number),
            _ => None,
        };
        let stored = self.schema.tables.iter().filter(|table| name.names(&table.name)).flat_map(|table| &table.columns);
        stored.map(|column| Named { name: column.name.clone(), unit: unit(column.kind) }).collect()
    }

    /// One column, or for a `*` many.
    fn item(&self, item: &[Token<'_>]) -> Vec<Named> {
        let is_sign = |token: &Token<'_>| token.text.len() == 1 && token.text.as_bytes()[0].is_ascii_punctuation();
        let ends_a_value = |token: &Token<'_>| token.is_any(&[")", "?"]) || !is_sign(token);
        let (name, expression) = match item {
            [owner @ .., star] if star.is("*") => {
                return self.owned_by(owner.first()).flat_map(|source| source.columns.clone()).collect();
            }
            [expression @ .., word, alias] if word.is("as") => (alias.unquoted(), expression),
            [column] => (column.unquoted(), item),
            [_, dot, column] if dot.is(".") => (column.unquoted(), item),
            [.., last, alias] if ends_a_value(last) && !is_sign(alias) && !alias.is("end") => {
                (alias.unquoted(), &item[..item.len() - 1])
            }
            _ => (item.iter().map(|token| token.text).collect(), item),
        };
        vec![Named { name, unit: self.of_item(expression) }]
    }

    fn owned_by(&self, owner: Option<&Token<'_>>) -> impl Iterator<Item = &Source> {
        self.read.iter().filter(move |source| owner.is_none_or(|owner| owner.names(&source.name)))
    }

    pub fn of_column(&self, owner: Option<&Token<'_>>, column: &Token<'_>) -> Option<Unit> {
        let name = Some(column.unquoted()).filter(|name| column.names(name))?;
        self.outwards().flat_map(|scope| scope.owned_by(owner)).find_map(|source| named(&source.columns, &name))?.unit
    }
}

pub(super) fn named<'c>(columns: &'c [Named], name: &str) -> Option<&'c Named> {
    columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
}

pub(super) fn is_query(tokens: &[Token<'_>]) -> bool {
    tokens.first().is_some_and(|first| first.is_any(&["select", "with"]))
}

/// What the outermost brackets hold.
fn inside<'t, 'a>(all: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let ends = all.iter().position(|token| token.is("(")).zip(all.iter().rposition(|token| token.is(")")));
    ends.and_then(|(open, close)| all.get(open + 1..close)).unwrap_or_default()
}
