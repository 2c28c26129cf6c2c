//! SQLite forgets a column's type once it is computed. Shown as a plain number, a sum of cents would read a hundred
//! times too large, and the week `2027-05` would read as May. So a query is read for what its columns can only be.

mod select;

use std::cell::Cell;

use self::select::{Named, Scope};
use crate::data::{
    schema::Schema,
    tokens::{Token, tokens},
};

/// Functions whose result is of the unit that all their arguments have.
const KEEPS_THE_UNIT: [&str; 8] = ["sum", "total", "min", "max", "avg", "coalesce", "ifnull", "abs"];
const MAX_TOKENS: usize = 400;
const MAX_SELECTS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    /// It adds up or picks among amounts, each perhaps times a plain number.
    Money,
    /// Such as a quantity or a rate.
    Number,
    /// Text with a week's number in it.
    Week,
    /// Zero and null, which go with any other.
    Any,
}

/// Of a query's result columns.
pub(super) struct Units(Vec<Named>);

impl Units {
    pub fn new(schema: &Schema, query: &str) -> Self {
        let selects_left = Cell::new(MAX_SELECTS);
        Self(Scope::new(schema, &selects_left).results(&Vec::from_iter(tokens(query))))
    }

    pub fn of(&self, column: &str) -> Option<Unit> {
        // With no alias, a column's name is its expression.
        let unaliased: String = tokens(column).map(|token| token.text).collect();
        select::named(&self.0, column).or_else(|| select::named(&self.0, &unaliased))?.unit
    }
}

/// Each answer is None where the unit cannot be told.
impl Scope<'_> {
    fn of_item(&self, expression: &[Token<'_>]) -> Option<Unit> {
        // A figure that is written out may as well be cents.
        let is_figure = expression.iter().all(|token| !token.text.contains(char::is_alphabetic));
        let unit = (expression.len() <= MAX_TOKENS).then(|| self.of(expression))?;
        unit.filter(|&unit| !(is_figure && unit == Unit::Number))
    }

    fn of(&self, expression: &[Token<'_>]) -> Option<Unit> {
        match (&parts(expression, &["|"])[..], &parts(expression, &["+", "-"])[..]) {
            ([_], [_]) => self.of_product(expression),
            ([_], terms) => {
                let terms = terms.iter().filter(|(_, term)| !term.is_empty());
                shared(terms.map(|(_, term)| self.of_product(term))).filter(is_numeric)
            }
            (joined, _) => text_of(joined.iter().map(|(_, part)| self.of(part))),
        }
    }

    fn of_product(&self, term: &[Token<'_>]) -> Option<Unit> {
        let factors = parts(term, &["*", "/"]);
        let first = self.of_value(factors[0].1);
        factors[1..].iter().try_fold(first?, |unit, &(sign, factor)| match (unit, sign, self.of_value(factor)?) {
            (Unit::Number, "*", other) => Some(other).filter(is_numeric),
            (_, _, Unit::Number) => Some(unit).filter(is_numeric),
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
            [column] => self.of_column(None, column),
            [owner, dot, column] if dot.is(".") => self.of_column(Some(owner), column),
            [open, query @ .., _] if open.is("(") && select::is_query(query) => self.results(query).first()?.unit,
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
                    _ if function.is("cast") => self.of(parts(inner, &["as"])[0].1).filter(is_numeric),
                    _ if function.is("strftime") => {
                        let format = inner.first()?.text;
                        ["%W", "%U", "%V"].iter().any(|week| format.contains(week)).then_some(Unit::Week)
                    }
                    _ if function.is_any(&["printf", "format", "concat", "concat_ws"]) => text_of(each),
                    _ if function.is_any(&KEEPS_THE_UNIT) => shared(each),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn is_numeric(unit: &Unit) -> bool {
    *unit != Unit::Week
}

/// Of text that is put together from these.
fn text_of(mut units: impl Iterator<Item = Option<Unit>>) -> Option<Unit> {
    units.find(|unit| *unit == Some(Unit::Week))?
}

fn shared(units: impl Iterator<Item = Option<Unit>>) -> Option<Unit> {
    units.reduce(|one, other| match (one?, other?) {
        (Unit::Any, unit) | (unit, Unit::Any) => Some(unit),
        (one, other) => (one == other).then_some(one),
    })?
}

/// Splits at those of `marks` that are in no brackets and no `case`. Each part comes with the mark before it.
fn parts<'t, 'a>(all: &'t [Token<'a>], marks: &[&str]) -> Vec<(&'a str, &'t [Token<'a>])> {
    let (mut found, mut closers, mut mark, mut start) = (Vec::new(), Vec::new(), "", 0);
    for (at, token) in all.iter().enumerate() {
        let is_comparison = at > 0 && all[at - 1].is("distinct") && token.is("from");
        if token.is_any(&["(", "case"]) {
            closers.push(if token.is("(") { ")" } else { "end" });
        } else if closers.last().is_some_and(|closer| token.is(closer)) {
            closers.pop();
        } else if closers.is_empty() && token.is_any(marks) && !is_comparison {
            found.push((mark, &all[start..at]));
            (mark, start) = (token.text, at + 1);
        }
    }
    found.push((mark, &all[start..]));
    found
}
