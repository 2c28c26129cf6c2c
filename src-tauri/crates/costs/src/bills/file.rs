//! A provider's export of its charges. Only the day and the amount of each row matter.

use std::{collections::BTreeMap, path::Path};

use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_sheets::{Column, Mark, Options, Order, Question, Settings, Sheet, Type, Value, Want};
use whittle_store::{Error, Result};

use super::{BillPeriod, BillSaved, Line, invalid};
use crate::{Costs, Money, budget::filled};

/// Words of a column's name, the most telling first.
const AMOUNT_WORDS: [&str; 9] = ["cost", "costs", "amount", "charge", "spend", "billed", "usd", "total", "price"];
/// A column with one of these holds something else, whatever else its name says.
const OTHER_WORDS: [&str; 9] = ["token", "tokens", "type", "currency", "requests", "unit", "per", "id", "cents"];
const DAY_WORDS: [&str; 6] = ["start", "date", "day", "created", "time", "timestamp"];
const LONGEST_DAYS: usize = 3 * 366;

/// The person's answers, where a file leaves something open.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct BillReading {
    pub amount_column: Option<String>,
    pub day_column: Option<String>,
    pub order: Option<Order>,
    pub mark: Option<Mark>,
}

impl Costs {
    /// With a period, the file's whole sum is the bill for those days, as on an invoice. Without, each row has a day.
    /// A failure that an answer would mend names that answer as its field.
    pub fn import_bill(&self, route: &str, file: &Path, period: &BillPeriod, how: &BillReading) -> Result<BillSaved> {
        let period = period.days()?;
        let book = whittle_sheets::inspect(file, &Options::default(), &mut |_| true)?;
        let found = book.sheets.iter().enumerate().map(|(at, sheet)| Ok((at, sheet, amount_column(sheet, how)?)));
        let (at, sheet, amount) = found
            .reduce(|first: Result<_>, next| first.or_else(|why| next.or(Err(why))))
            .expect("a book has a sheet")?;
        let day = if period.is_none() { Some(day_column(sheet, how)?) } else { None };
        let currency = sheet.columns.iter().position(|column| words(column).contains(&"currency".into()));
        let columns = [(Some(amount), Type::Real), (day, Type::Date), (currency, Type::Text)];
        let wants = columns.into_iter().filter_map(|(column, kind)| Some(want(sheet, column?, kind, how)));
        let wants = wants.collect::<Result<Vec<_>>>()?;
        if let Some(code) = sheet.columns[amount].currency.as_deref().filter(|code| *code != "USD") {
            return Err(foreign(code));
        }

        // Providers bill by the day in UTC, and a charge stays on the day that they gave it.
        let settings = Settings { zone: TimeZone::UTC, decimals: 2 };
        let mut days = BTreeMap::<Option<Date>, i64>::new();
        book.read(at, &wants, &settings, &mut |_| true, &mut |row, values| {
            let (mut dollars, mut on) = (None, None);
            for value in values {
                match *value {
                    Value::Real(amount) => dollars = Some(amount),
                    Value::Date(day) => on = Some(day),
                    Value::Text(code) if !["", "USD", "$", "US$"].contains(&&*code.trim().to_uppercase()) => {
                        return Err(foreign(code));
                    }
                    Value::Bad(why) => return Err(invalid(format!("Row {row}: {why} Mend it, and import again."))),
                    _ => {}
                }
            }
            if dollars.is_some() && day.is_some() && on.is_none() {
                return Err(invalid(format!("Row {row} has an amount but no day. Mend it, or give the bill's month.")));
            }
            // Some exports have twenty decimals. Each row is rounded once, and the sums are whole numbers.
            let sum = days.entry(on).or_default();
            *sum = sum.saturating_add((dollars.unwrap_or(0.0) * 1e9).round() as i64);
            if sum.saturating_abs() > Money::MOST.0 {
                return Err(invalid(format!(
                    "At row {row} the sum is over a million dollars. Name the column of amounts."
                ))
                .on_field("amountColumn"));
            }
            Ok(())
        })?;

        let name = |at: usize| &sheet.columns[at].name;
        let dated = day.map(|day| format!(", and days from “{}”", name(day))).unwrap_or_default();
        let mut notes = vec![format!("Amounts are from the column “{}”{dated}.", name(amount))];
        notes.extend(sheet.left_out.iter().take(5).map(ToString::to_string));
        notes.extend(sheet.warnings.iter().cloned());
        notes.extend((book.sheets.len() > 1).then(|| format!("Only the sheet “{}” was read.", sheet.name)));
        self.save_bill(route, &lines(&days, period)?, notes)
    }
}

/// A day between two others that has no row was billed nothing.
fn lines(days: &BTreeMap<Option<Date>, i64>, period: Option<(Date, Date)>) -> Result<Vec<Line>> {
    if let Some((first, last)) = period {
        return Ok(days.values().map(|&amount| Line { first, last, amount: Money(amount) }).collect());
    }
    let (first, last) = (days.keys().flatten().next().copied(), days.keys().flatten().next_back().copied());
    let each = std::iter::successors(first, |day| day.tomorrow().ok().filter(|next| Some(*next) <= last));
    let line = |day| Line { first: day, last: day, amount: Money(days.get(&Some(day)).copied().unwrap_or(0)) };
    let lines: Vec<_> = each.take(LONGEST_DAYS + 1).map(line).collect();
    if lines.len() > LONGEST_DAYS {
        return Err(invalid("The file's days span over three years. Look for a mistyped date, or export less."));
    }
    Ok(lines)
}

fn want(sheet: &Sheet, at: usize, kind: Type, how: &BillReading) -> Result<Want> {
    let column = &sheet.columns[at];
    let open = |question: Question, advice, field| {
        Err(invalid(format!("In the column “{}”, {question} {advice}", column.name)).on_field(field))
    };
    match column.question(kind) {
        Some(question @ Question::Order { .. }) if how.order.is_none() => {
            open(question, "Say which comes first.", "order")
        }
        Some(question @ Question::Mark { .. }) if how.mark.is_none() => {
            open(question, "Say which mark is decimal.", "mark")
        }
        _ => Ok(Want { column: at, kind, mark: how.mark, order: how.order }),
    }
}

fn amount_column(sheet: &Sheet, how: &BillReading) -> Result<usize> {
    let is_plain = |column: &Column| !words(column).iter().any(|word| OTHER_WORDS.contains(&word.as_str()));
    let is_number = |column: &Column| matches!(column.kind, Type::Integer | Type::Real | Type::Money);
    let rank = |column: &Column| {
        let named = rank(column, &AMOUNT_WORDS).or(column.currency.is_some().then_some(AMOUNT_WORDS.len()))?;
        // Among several costs, the total.
        is_plain(column).then(|| (!is_number(column), named, !words(column).contains(&"total".into())))
    };
    choose(sheet, how.amount_column.as_deref(), rank, "amounts", "amountColumn")
}

fn day_column(sheet: &Sheet, how: &BillReading) -> Result<usize> {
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

fn words(column: &Column) -> Vec<String> {
    column.name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect()
}

fn foreign(code: &str) -> Error {
    let code: String = code.trim().chars().take(12).collect();
    invalid(format!("The bill is in {code}, and prices are in US dollars. Enter its total in dollars instead."))
}
