//! SQLite forgets a column's type once it is added up. Shown as a plain number, a sum of cents would read a hundred
//! times too large, so the sums and products that can only be money are recognised.

use crate::{
    Kind,
    data::{
        schema::{Schema, Table},
        tokens::{Token, tokens},
    },
};

/// Functions whose result is of the unit that all their arguments have.
const KEEPS_THE_UNIT: [&str; 8] = ["sum", "total", "min", "max", "avg", "coalesce", "ifnull", "abs"];
const MAX_TOKENS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Money,
    /// Such as a quantity or a rate.
    Number,
    /// Zero and null, which go with either.
    Any,
}

/// For each of these result columns, whether it adds up or picks among amounts, each perhaps times a plain number.
pub(super) fn amounts<'n>(schema: &Schema, query: &str, names: impl Iterator<Item = &'n str>) -> Vec<bool> {
    let all: Vec<_> = tokens(query).collect();
    let tables = schema.tables.iter().filter(|table| all.iter().any(|token| token.names(&table.name))).collect();
    let (units, aliases) = (Units { tables }, (1..all.len()).filter(|&at| all[at - 1].is("as")).collect::<Vec<_>>());
    let is_amount = |name: &str| {
        // With no alias, a column's name is its expression.
        let unaliased: Vec<_> = tokens(name).collect();
        let aliased = aliases.iter().find(|&&at| all[at].names(name)).map(|at| last_item(&all[..at - 1]));
        let expression = aliased.unwrap_or(&unaliased);
        expression.len() <= MAX_TOKENS && units.of(expression) == Some(Unit::Money)
    };
    names.map(is_amount).collect()
}

/// Each answer is None where the unit cannot be told.
struct Units<'a> {
    tables: Vec<&'a Table>,
}

impl Units<'_> {
    fn of(&self, expression: &[Token<'_>]) -> Option<Unit> {
        let terms = parts(expression, &["+", "-"]).into_iter().filter(|(_, term)| !term.is_empty());
        shared(terms.map(|(_, term)| self.of_product(term)))
    }

    fn of_product(&self, term: &[Token<'_>]) -> Option<Unit> {
        let factors = parts(term, &["*", "/"]);
        let first = self.of_value(factors[0].1);
        factors[1..].iter().try_fold(first?, |unit, &(sign, factor)| match (unit, sign, self.of_value(factor)?) {
            (Unit::Number, "*", other) => Some(other),
            (_, _, Unit::Number) => Some(unit),
            _ => None,
        })
    }

    fn of_value(&self, value: &[Token<'_>]) -> Option<Unit> {
        let is_digits = |token: &Token<'_>| token.text.bytes().all(|byte| byte.is_ascii_digit());
        match parts(value, &["filter", "over"])[0].1 {
            [word] if word.is_any(&["0", "null"]) => Some(Unit::Any),
            number @ [first, ..]
                if is_digits(first) && number.iter().all(|token| is_digits(token) || token.is(".")) =>
            {
                let number: f64 = number.iter().map(|token| token.text).collect::<String>().parse().ok()?;
                // These turn minor units into whole ones, or a share into a percentage.
                (![0.001, 0.01, 100.0, 1000.0].contains(&number)).then_some(Unit::Number)
            }
            [column] => self.of_column(column),
            [_, dot, column] if dot.is(".") => self.of_column(column),
            [open, select, query @ .., _] if open.is("(") && select.is("select") => {
                self.of(parts(query, &["from"])[0].1)
            }
            [open, inner @ .., close] if open.is("(") && close.is(")") => self.of(inner),
            [case, arms @ .., end] if case.is("case") && end.is("end") => {
                let results = parts(arms, &["when", "then", "else"]).into_iter().skip(1);
                shared(results.filter(|(word, _)| !word.eq_ignore_ascii_case("when")).map(|(_, arm)| self.of(arm)))
            }
            [function, open, inner @ .., close] if open.is("(") && close.is(")") => {
                let mut each = parts(inner, &[","]).into_iter().map(|(_, argument)| self.of(argument));
                match function {
                    _ if function.is("count") => Some(Unit::Number),
                    _ if function.is("round") => each.next()?,
                    _ if function.is("iif") => shared(each.skip(1)),
                    _ if function.is("cast") => self.of(parts(inner, &["as"])[0].1),
                    _ if function.is_any(&KEEPS_THE_UNIT) => shared(each),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn of_column(&self, name: &Token<'_>) -> Option<Unit> {
        let columns = self.tables.iter().filter_map(|table| table.column(&name.unquoted()));
        shared(columns.map(|column| match column.kind {
            Kind::Money => Some(Unit::Money),
            Kind::Integer | Kind::Real | Kind::Boolean => Some(Unit::Number),
            _ => None,
        }))
    }
}

fn shared(units: impl Iterator<Item = Option<Unit>>) -> Option<Unit> {
    units.reduce(|one, other| match (one?, other?) {
        (Unit::Any, unit) | (unit, Unit::Any) => Some(unit),
        (one, other) => (one == other).then_some(one),
    })?
}

/// Splits at those of `marks` that are in no brackets and no `case`. Each part comes with the mark before it.
fn parts<'t, 'a>(all: &'t [Token<'a>], marks: &[&str]) -> Vec<(&'a str, &'t [Token<'a>])> {
    let (mut found, mut depth, mut mark, mut start) = (Vec::new(), 0, "", 0);
    for (at, token) in all.iter().enumerate() {
        depth += i32::from(token.is_any(&["(", "case"])) - i32::from(token.is_any(&[")", "end"]));
        if depth == 0 && token.is_any(marks) {
            found.push((mark, &all[start..at]));
            (mark, start) = (token.text, at + 1);
        }
    }
    found.push((mark, &all[start..]));
    found
}

/// The last item of a select list.
fn last_item<'t, 'a>(list: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let before = list.iter().rposition(|token| {
        depth += i32::from(token.is(")")) - i32::from(token.is("("));
        depth == 0 && token.is_any(&[",", "select", "distinct"])
    });
    &list[before.map_or(0, |at| at + 1)..]
}
