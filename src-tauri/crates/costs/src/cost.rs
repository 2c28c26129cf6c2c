//! The cost of some model calls, which knows how sure it is.

use std::{
    fmt,
    iter::Sum,
    ops::{Add, AddAssign, Sub},
};

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Money;

/// In the order of [`Cost::figures`].
pub(crate) const COLUMNS: [&str; 9] =
    ["amount", "calls", "estimated", "unpriced", "local", "cut", "input_tokens", "cached_tokens", "output_tokens"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// Of the calls that have a price.
    pub amount: Money,
    #[ts(type = "number")]
    pub calls: i64,
    /// How many of the calls were priced from the table, and not by their provider.
    #[ts(type = "number")]
    pub estimated: i64,
    /// How many have no price, and so are missing from the amount.
    #[ts(type = "number")]
    pub unpriced: i64,
    /// How many ran on this machine.
    #[ts(type = "number")]
    pub local: i64,
    /// How many priced ones were cut off or are still going, and so may have cost more.
    #[ts(type = "number")]
    pub cut: i64,
    #[ts(type = "number")]
    pub input_tokens: i64,
    /// The part of the input that was read from a cache.
    #[ts(type = "number")]
    pub cached_tokens: i64,
    #[ts(type = "number")]
    pub output_tokens: i64,
}

impl Cost {
    pub(crate) fn figures(self) -> [i64; 9] {
        let Self { amount, calls, estimated, unpriced, local, cut, input_tokens, cached_tokens, output_tokens } = self;
        [amount.0, calls, estimated, unpriced, local, cut, input_tokens, cached_tokens, output_tokens]
    }

    fn of(figures: [i64; 9]) -> Self {
        let [amount, calls, estimated, unpriced, local, cut, input_tokens, cached_tokens, output_tokens] = figures;
        let amount = Money(amount);
        Self { amount, calls, estimated, unpriced, local, cut, input_tokens, cached_tokens, output_tokens }
    }

    /// From a row that starts with [`COLUMNS`] or [`sums`].
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let mut figures = [0; 9];
        for (at, figure) in figures.iter_mut().enumerate() {
            *figure = row.get::<_, Option<i64>>(at)?.unwrap_or(0);
        }
        Ok(Self::of(figures))
    }

    fn with(self, other: Self, join: fn(i64, i64) -> i64) -> Self {
        let (ours, theirs) = (self.figures(), other.figures());
        Self::of(std::array::from_fn(|at| join(ours[at], theirs[at])))
    }
}

pub(crate) fn sums() -> String {
    COLUMNS.map(|column| format!("sum({column})")).join(", ")
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, i64::saturating_add)
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, i64::saturating_sub)
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}

/// As in "at least $0.42 estimated + 3 unpriced calls".
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.calls > 0 && self.calls == self.local + self.unpriced {
            return f.pad(if self.unpriced > 0 { "unpriced" } else { "local" });
        }
        let least = if self.cut > 0 { "at least " } else { "" };
        let estimated = if self.estimated > 0 { " estimated" } else { "" };
        let rest = match self.unpriced {
            0 => String::new(),
            1 => " + 1 unpriced call".into(),
            calls => format!(" + {calls} unpriced calls"),
        };
        f.pad(&format!("{least}{}{estimated}{rest}", self.amount))
    }
}
