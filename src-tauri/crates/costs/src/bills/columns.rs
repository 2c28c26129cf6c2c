//! Which columns of a provider's export hold the amounts and the days.

use whittle_sheets::{Column, Sheet, Type};
use whittle_store::Result;

use super::{BillReading, invalid};
use crate::budget::filled;

/// Words of a column's name, the most telling first.
/// Google's subtotal is its cost less credits, and is rounded to the cent in every row.
const AMOUNT_WORDS: [&str; 11] =
    ["unrounded", "subtotal", "cost", "costs", "amount", "charge", "spend", "billed", "usd", "total", "price"];
/// A column with one of these holds something else, whatever else its name says.
const OTHER_WORDS: [&str; 9] = ["token", "tokens", "type", "currency", "requests", "unit", "per", "id", "cents"];
const DAY_WORDS: [&str; 6] = ["start", "date", "day", "created", "time", "timestamp"];

pub(super) fn amount_column(sheet: &Sheet, how: &BillReading) -> Result<usize> {
    let is_plain = |column: &Column| !words(column).iter().any(|word| OTHER_WORDS.contains(&word.as_str()));
    let is_number = |column: &Column| matches!(column.kind, Type::Integer | Type::Real | Type::Money);
    let rank = |column: &Column| {
        let named = rank(column, &AMOUNT_WORDS).or(column.currency.is_some().then_some(AMOUNT_WORDS.len()))?;
        // Among several costs, the total.
        is_plain(column).then(|| (!is_number(column), named, !words(column).contains(&"total".into())))
    };
    choose(sheet, how.amount_column.as_deref(), rank, "amounts", "amountColumn")
}

pub(super) fn day_column(sheet: &Sheet, how: &BillReading) -> Result<usize> {
    let rank = |column: &Column| {
        let is_date = matches!(column.kind, Type::Date | Type::Datetime);
        let named = rank(column, &DAY_WORDS).or(is_date.then_some(DAY_WORDS.len()))?;
        Some((!is_date, named))
    };
    choose(sheet, how.day_column.as_deref(), rank, "days", "dayColumn")
}

/// The column that was named, or else the one that ranks first. A tie is never guessed at.
fn choose<R: Ord>(
    sheet: &Sheet,
    named: Option<&str>,
    rank: impl Fn(&Column) -> Option<R>,
    what: &str,
    field: &str,
) -> Result<usize> {
    let columns = sheet.columns.iter().enumerate();
    let found = match named.and_then(filled) {
        Some(name) => sheet.columns.iter().position(|column| column.name.to_lowercase() == name.to_lowercase()),
        None => {
            let mut ranked: Vec<_> = columns.filter_map(|(at, column)| Some((rank(column)?, at))).collect();
            ranked.sort();
            ranked.first().filter(|first| ranked.get(1).is_none_or(|next| next.0 != first.0)).map(|first| first.1)
        }
    };
    found.ok_or_else(|| {
        let names: Vec<_> = sheet.columns.iter().take(20).map(|column| column.name.as_str()).collect();
        let otherwise = if what == "days" { " If none does, give the bill's month." } else { "" };
        invalid(format!("Say which column holds the {what}: {}.{otherwise}", names.join(", "))).on_field(field)
    })
}

fn rank(column: &Column, telling: &[&str]) -> Option<usize> {
    let words = words(column);
    telling.iter().position(|word| words.iter().any(|own| own == word))
}

pub(super) fn words(column: &Column) -> Vec<String> {
    column.name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}
