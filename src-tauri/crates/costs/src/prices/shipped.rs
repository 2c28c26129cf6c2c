//! The table in `prices.tsv`.

use std::sync::LazyLock;

use jiff::civil::Date;

use super::Tariff;
use crate::Mark;

pub(super) static SHIPPED: LazyLock<Shipped> = LazyLock::new(|| Shipped::parse(include_str!("../../prices.tsv")));

pub(super) struct Shipped {
    pub dated: &'static str,
    pub source: &'static str,
    /// A model's rows are oldest first.
    pub rows: Vec<Listing>,
}

pub(super) struct Listing {
    pub provider: &'static str,
    pub model: &'static str,
    /// Separated by spaces.
    other_names: &'static str,
    /// Empty, or the day from which it holds.
    from: &'static str,
    /// Read only when needed, so that the first call does not wait for the whole table.
    cells: &'static str,
}

impl Shipped {
    fn parse(text: &'static str) -> Self {
        let heading = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        let rows = text.lines().filter(|line| !line.starts_with('#')).map(|line| {
            let mut cells = line.splitn(5, '\t');
            let [provider, model, other_names, from, cells] = std::array::from_fn(|_| cells.next().unwrap_or_default());
            Listing { provider, model, other_names, from, cells }
        });
        Self { dated: heading("# Dated: "), source: heading("# Source: "), rows: rows.collect() }
    }

    pub fn on(&self, day: Date) -> impl DoubleEndedIterator<Item = &Listing> {
        let day = day.to_string();
        self.rows.iter().filter(move |row| row.from <= day.as_str())
    }

    /// A model is known by a whole name and never by how it starts, as `-pro` can cost ten times as much.
    pub fn find(&self, provider: &str, model: &str, day: Date) -> Option<&Listing> {
        let model = model.strip_prefix("models/").unwrap_or(model);
        [model, undated(model)].into_iter().find_map(|name| {
            let is_named =
                |row: &Listing| row.model == name || row.other_names.split_whitespace().any(|other| other == name);
            self.on(day).rfind(|row| row.provider == provider && is_named(row))
        })
    }
}

impl Listing {
    pub fn tariff(&self) -> Tariff {
        let cells: Vec<_> = self.cells.split('\t').collect();
        let cell = |at: usize| cells.get(at).copied().unwrap_or_default();
        Tariff::parse([0, 1, 2, 3].map(cell), cell(4), [5, 6, 7, 8].map(cell), Mark::Point)
            .expect("a test reads every shipped row")
    }
}

/// Without the `-20250929` or `-2025-09-29` of a snapshot.
pub(super) fn undated(model: &str) -> &str {
    let without = |length: usize| {
        let (name, day) = model.split_at_checked(model.len().checked_sub(length)?)?;
        day.strip_prefix('-')?.parse::<Date>().ok().map(|_| name)
    };
    without(9).or_else(|| without(11)).unwrap_or(model)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Money, Rates};

    #[test]
    fn every_shipped_row_is_whole_and_none_is_free() {
        assert!(SHIPPED.dated.parse::<Date>().is_ok() && !SHIPPED.source.is_empty());
        for row in &SHIPPED.rows {
            let Rates { input, output, .. } = row.tariff().rates;
            assert!(input.0 > 0 && output.0 > 0 && (row.from.is_empty() || row.from.parse::<Date>().is_ok()));
        }
    }

    #[test]
    fn a_model_is_found_by_its_whole_name_or_its_snapshot_at_the_price_of_the_day() {
        let table = Shipped::parse("p\tm\tm-latest\t\t1\t\t\t2\np\tm\tm-latest\t2030-01-01\t3\t\t\t4");
        let input =
            |model, year| table.find("p", model, Date::constant(year, 1, 1)).map(|row| row.tariff().rates.input);
        for model in ["m", "m-latest", "models/m", "m-20250929", "m-2025-09-29"] {
            assert_eq!([input(model, 2029), input(model, 2030)], [1, 3].map(|rate| Some(Money::dollars(rate))));
        }
        for model in ["m-pro", "m-12345678", "mm", "", "é-é-é-é-é-é"] {
            assert_eq!(input(model, 2030), None);
        }
    }
}
