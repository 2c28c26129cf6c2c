//! Typed values, and how a cell becomes one.

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::read::{self, Mark, Moment, Number, Order};

use crate::{
    Column,
    block::{Cell, Tag},
    excerpt,
    inspect::currency,
};

/// Spreadsheets count their days from here.
pub(crate) const DAY_ZERO: Date = Date::constant(1899, 12, 30);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SheetType")]
pub enum Type {
    #[default]
    Text,
    Integer,
    Real,
    Money,
    Boolean,
    Date,
    Datetime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Text(&'a str),
    Integer(i64),
    Real(f64),
    /// In minor units.
    Money(i64),
    Boolean(bool),
    Date(Date),
    Datetime(Timestamp),
    /// A cell that is not of the wanted type, as a sentence with its value and what was expected.
    Bad(&'a str),
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// Of times that have no offset.
    pub zone: TimeZone,
    /// How many of an amount's digits are minor units.
    pub decimals: u32,
}

/// One column of a sheet, and the type to read it as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    pub column: usize,
    pub kind: Type,
    /// The person's answer, which wins over what the file suggests.
    pub mark: Option<Mark>,
    /// Likewise.
    pub order: Option<Order>,
}

/// A [`Want`] with its questions answered.
pub(crate) struct Reading<'a> {
    pub column: &'a Column,
    pub kind: Type,
    mark: Mark,
    order: Order,
    settings: &'a Settings,
}

impl<'a> Reading<'a> {
    pub fn new(column: &'a Column, want: &Want, settings: &'a Settings) -> Self {
        let mark = want.mark.or(column.mark).unwrap_or(Mark::Point);
        let order = want.order.or(column.order).unwrap_or(Order::DayFirst);
        Self { column, kind: want.kind, mark, order, settings }
    }

    /// Whether the cell's value is its text. Only JSON can say "empty text", and not mean "no value".
    #[inline]
    pub fn is_text(&self, cell: Cell) -> bool {
        self.kind == Type::Text && (cell.is_filled() || cell.tag == Tag::Text)
    }

    /// The value of any other cell. None for a bad one.
    #[inline]
    pub fn parse(&self, cell: Cell) -> Option<Value<'static>> {
        let value = match self.kind {
            Type::Text => None,
            Type::Integer => self.number(cell).and_then(|number| scaled(&number, cell.tag, 0)).map(Value::Integer),
            Type::Real => self.number(cell).map(|number| Value::Real(number.to_f64())),
            Type::Money => {
                let number = self.number(cell).filter(|number| !number.is_percent);
                number.and_then(|number| scaled(&number, cell.tag, self.settings.decimals)).map(Value::Money)
            }
            Type::Boolean => read::boolean(cell.text).map(Value::Boolean),
            Type::Date => read::moment(cell.text, self.order)
                .and_then(|moment| self.day(moment))
                .or_else(|| numbered_date(cell.text).filter(|_| self.column.is_numbered || cell.text.len() == 8))
                .map(Value::Date),
            Type::Datetime => read::moment(cell.text, self.order)
                .and_then(|moment| moment.timestamp(&self.settings.zone))
                .map(Value::Datetime),
        };
        value.or_else(|| (cell.text.trim().is_empty() || cell.is_placeholder()).then_some(Value::Null))
    }

    /// The day as it is written, or the person's own day for a time of day in another zone.
    #[inline]
    fn day(&self, moment: Moment) -> Option<Date> {
        if moment.offset.is_none() || moment.is_whole_day() {
            return Some(moment.date);
        }
        Some(self.settings.zone.to_datetime(moment.timestamp(&self.settings.zone)?).date())
    }

    #[inline]
    fn number<'c>(&self, cell: Cell<'c>) -> Option<Number<'c>> {
        let mark = if matches!(cell.tag, Tag::Number(_)) { Mark::Point } else { self.mark };
        // Dollars among euros would add up to nonsense.
        let is_own = |unit| {
            currency(unit).is_some_and(|found| self.column.currency.as_deref().is_none_or(|own| own == found.code()))
        };
        read::number(cell.text, mark).filter(|number| number.currency.is_none_or(is_own))
    }

    /// What is wrong with a bad cell.
    pub fn complaint(&self, cell: Cell) -> String {
        let mark = if self.mark == Mark::Point { '.' } else { ',' };
        let day = match self.order {
            Order::DayFirst => "31/12/2026 or 2026-12-31",
            Order::MonthFirst => "12/31/2026 or 2026-12-31",
            Order::YearFirst => "2026-12-31",
        };
        let unit = self.column.currency.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        let expected = match (self.kind, self.settings.decimals as usize) {
            (Type::Text, _) => "text".to_owned(),
            (Type::Integer, _) => "a whole number".to_owned(),
            (Type::Real, _) => format!("a number, such as 12{mark}5"),
            (Type::Money, 0) => format!("an amount{unit} with no decimals"),
            (Type::Money, places) => {
                format!("an amount{unit} with at most {places} decimals, such as 12{mark}{:0<places$}", 5)
            }
            (Type::Boolean, _) => "yes or no".to_owned(),
            (Type::Date, _) => format!("a date, such as {day}"),
            (Type::Datetime, _) => format!("a date and time, such as {day} 14:30"),
        };
        format!("“{}” is not {expected}.", excerpt(cell.text))
    }
}

/// Exact, except that a spreadsheet's float may carry the dust of its own arithmetic: 0.30000000000000004.
#[inline]
pub(crate) fn scaled(number: &Number, tag: Tag, places: u32) -> Option<i64> {
    number.scaled(places).or_else(|| {
        let near = number.to_f64() * 10f64.powi(places as i32);
        let is_dust = matches!(tag, Tag::Number(_)) && number.places() > places + 4 && near.abs() < 1e15;
        (is_dust && (near - near.round()).abs() < 1e-7_f64.max(near.abs() * 1e-15)).then(|| near.round() as i64)
    })
}

/// `20260305`, or `46086`, which is that day in a spreadsheet that has lost its date format.
pub(crate) fn numbered_date(text: &str) -> Option<Date> {
    let digits: i32 = matches!(text.len(), 5 | 8).then(|| text.parse().ok())??;
    if (20_000..60_000).contains(&digits) {
        return DAY_ZERO.checked_add(SignedDuration::from_hours(i64::from(digits) * 24)).ok();
    }
    let year = Some(digits / 10_000).filter(|year| (1900..2200).contains(year))?;
    Date::new(year as i16, (digits / 100 % 100) as i8, (digits % 100) as i8).ok()
}
