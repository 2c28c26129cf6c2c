//! Adds up a column. Whole numbers, and so money, are added exactly.

use rusqlite::types::ValueRef;
use serde_json::Value;

use super::{
    column::Column,
    field::Field,
    values::{compare, json},
};
use crate::{
    Kind,
    view::{Aggregate, ColumnTotal},
};

pub(super) fn total(
    field: &Field<'_>,
    column: &Column,
    aggregate: Aggregate,
    slots: impl Iterator<Item = usize>,
) -> ColumnTotal {
    let values = slots.map(|slot| column.values.get(column.codes[slot])).filter(|&value| !field.is_empty(value));
    let is_unticked = |value: ValueRef<'_>| field.kind == Kind::Boolean && value == ValueRef::Integer(0);
    // The sum or average of ratings is no rating.
    let worked_out = if matches!(field.kind, Kind::Money | Kind::Percent) { field.kind } else { Kind::Real };
    let (value, kind) = match aggregate {
        Aggregate::Count => (values.filter(|&value| !is_unticked(value)).count().into(), Kind::Integer),
        Aggregate::Min => (values.min_by(|&a, &b| compare(a, b)).map(json).into(), field.kind),
        Aggregate::Max => (values.max_by(|&a, &b| compare(a, b)).map(json).into(), field.kind),
        Aggregate::Sum => (Sum::of(values).value(), worked_out),
        Aggregate::Average => (Sum::of(values).average(field.kind), worked_out),
    };
    ColumnTotal { text: if value == Value::Null { "—".into() } else { field.locale.show(&value, kind) }, value }
}

#[derive(Default)]
struct Sum {
    count: u32,
    whole: i128,
    real: f64,
    /// What rounding has taken from `real`.
    lost: f64,
}

impl Sum {
    fn of<'a>(values: impl Iterator<Item = ValueRef<'a>>) -> Self {
        values.fold(Self::default(), |mut sum, value| {
            match value {
                ValueRef::Integer(number) => sum.whole += i128::from(number),
                ValueRef::Real(number) => {
                    let (large, small) =
                        if sum.real.abs() > number.abs() { (sum.real, number) } else { (number, sum.real) };
                    sum.real = large + small;
                    sum.lost += (large - sum.real) + small;
                }
                _ => return sum,
            }
            sum.count += 1;
            sum
        })
    }

    fn approximate(&self) -> f64 {
        self.whole as f64 + self.real + self.lost
    }

    fn value(&self) -> Value {
        let exact = i64::try_from(self.whole).ok().filter(|_| self.real == 0.0);
        json(exact.map_or(ValueRef::Real(self.approximate()), ValueRef::Integer))
    }

    /// That of amounts is to the nearest minor unit.
    fn average(&self, kind: Kind) -> Value {
        let count = i128::from(self.count);
        match self.count {
            0 => Value::Null,
            _ if kind == Kind::Money && self.real == 0.0 => {
                (((2 * self.whole + self.whole.signum() * count) / (2 * count)) as i64).into()
            }
            count => json(ValueRef::Real(self.approximate() / f64::from(count))),
        }
    }
}
