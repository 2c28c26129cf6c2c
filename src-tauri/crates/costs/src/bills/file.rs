//! A provider's export of its charges. Only the day and the amount of each row matter.

use std::{collections::BTreeMap, path::Path};

use jiff::{civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_sheets::{LeftOut, Mark, Options, Order, Question, Reason, Settings, Sheet, Type, Value, Want};
use whittle_store::{Error, Result};

use super::{
    BillPeriod, BillSaved, Line,
    columns::{amount_column, day_column, words},
    invalid,
};
use crate::{Costs, Money};

const DOLLARS: [&str; 4] = ["", "USD", "$", "US$"];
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
        if let Some(code) = sheet.columns[amount].currency.as_deref().filter(|code| *code != "USD") {
            return Err(foreign(code));
        }
        let as_written = |column| Want { column, kind: Type::Text, mark: None, order: None };
        let mut wants = vec![want(sheet, amount, Type::Real, how)?, as_written(amount)];
        wants.extend(day.map(|day| want(sheet, day, Type::Date, how)).transpose()?);
        let texts = (0..sheet.columns.len()).filter(|&at| sheet.columns[at].kind == Type::Text);
        let texts = texts.filter(|&at| at != amount && Some(at) != day);
        wants.extend(texts.map(as_written));
        let currency = wants.iter().position(|want| words(&sheet.columns[want.column]).contains(&"currency".into()));

        // Providers bill by the day in UTC, and a charge stays on the day that they gave it.
        let settings = Settings { zone: TimeZone::UTC, decimals: 2 };
        let mut sums = Sums { is_dated: day.is_some(), ..Sums::default() };
        book.read(at, &wants, &settings, &mut |_| true, &mut |row, values| match currency.map(|at| values[at]) {
            Some(Value::Text(code)) if !DOLLARS.contains(&&*code.trim().to_uppercase()) => Err(foreign(code)),
            _ => sums.add(row, values),
        })?;

        let name = |at: usize| &sheet.columns[at].name;
        let dated = day.map(|day| format!(", and days from “{}”", name(day))).unwrap_or_default();
        let mut notes = vec![format!("Amounts are from the column “{}”{dated}.", name(amount))];
        notes.extend(sheet.left_out.iter().chain(&sums.left_out).take(5).map(ToString::to_string));
        let is_read =
            |warning: &&String| {
                !sheet.columns.iter().enumerate().any(|(at, column)| {
                    at != amount && Some(at) != day && warning.contains(&format!("“{}”", column.name))
                })
            };
        notes.extend(sheet.warnings.iter().filter(is_read).cloned());
        notes.extend((book.sheets.len() > 1).then(|| format!("Only the sheet “{}” was read.", sheet.name)));
        self.save_bill(route, &lines(&sums.days, period)?, notes)
    }
}

#[derive(Default)]
struct Sums {
    is_dated: bool,
    days: BTreeMap<Option<Date>, i64>,
    total: i64,
    left_out: Vec<LeftOut>,
}

impl Sums {
    /// The values start with the amount, as a number and as it was written.
    fn add(&mut self, row: u64, values: &[Value<'_>]) -> Result<()> {
        // A dash is nothing, but “n/a” or “#REF!” is a charge that is missing.
        if let [Value::Null, Value::Text(text), ..] = values
            && text.contains(char::is_alphabetic)
        {
            return Err(invalid(format!("Row {row}: “{text}” is not an amount. Mend it, and import again.")));
        }
        let (mut amount, mut day, mut label) = (0, None, None);
        for value in values {
            match *value {
                // Some exports have twenty decimals. Each row is rounded once, and the sums are whole numbers.
                Value::Real(dollars) => amount = (dollars * 1e9).round() as i64,
                Value::Date(on) => day = Some(on),
                Value::Text(text) if names_a_total(text) => label = Some(text),
                Value::Bad(why) => return Err(invalid(format!("Row {row}: {why} Mend it, and import again."))),
                _ => {}
            }
        }
        if day.is_none() && amount == 0 {
            return Ok(());
        }
        // The rows above may each have been rounded.
        let repeats_the_sum = amount.abs_diff(self.total) <= self.total.unsigned_abs() / 100;
        if let Some(label) = label.filter(|_| day.is_none() && repeats_the_sum) {
            self.left_out.push(LeftOut { row, reason: Reason::Totals, text: label.into() });
            return Ok(());
        }
        if self.is_dated && day.is_none() {
            let message = format!("Row {row} has an amount but no day. Mend it, or give the bill's month.");
            return Err(invalid(message).on_field("month"));
        }
        self.total = self.total.saturating_add(amount);
        if self.total.saturating_abs() > Money::MOST.0 {
            let message = format!("At row {row} the sum is over a million dollars. Name the column of amounts.");
            return Err(invalid(message).on_field("amountColumn"));
        }
        *self.days.entry(day).or_default() += amount;
        Ok(())
    }
}

/// As in "Filtered total" or "Amount due", which come below a line of tax.
fn names_a_total(text: &str) -> bool {
    let is_telling = |word: &str| word.eq_ignore_ascii_case("total") || word.eq_ignore_ascii_case("due");
    text.len() <= 40 && text.split(|c: char| !c.is_alphabetic()).any(is_telling)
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

fn foreign(code: &str) -> Error {
    let code: String = code.trim().chars().take(12).collect();
    invalid(format!("The bill is in {code}, and prices are in US dollars. Enter its total in dollars instead."))
}
