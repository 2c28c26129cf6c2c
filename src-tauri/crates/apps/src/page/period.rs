//! Days, weeks, months, quarters and years, as figures group by them and filters step through them.

use jiff::{
    Span, ToSpan,
    civil::{Date, Weekday},
};
use serde::Deserialize;

use crate::{Kind, kind, locale::Locale};

/// Empty periods are drawn only while an axis stays readable.
const MAX_FILLED: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Period {
    pub fn length(self) -> Span {
        match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Quarter => 3.months(),
            Self::Year => 1.year(),
        }
    }

    /// The first day of the period that `day` is in.
    pub fn start(self, day: Date, week_start: Weekday) -> Date {
        match self {
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().since(week_start).days()),
            Self::Month => day.first_of_month(),
            Self::Quarter => day.first_of_month().saturating_sub(((day.month() - 1) % 3).months()),
            Self::Year => day.first_of_year(),
        }
    }

    /// What names the period that begins on `start`, and sorts in order: `2027-03-15`, `2027-03`, `2027-Q1` or `2027`.
    pub fn key(self, start: Date) -> String {
        match self {
            Self::Day | Self::Week => start.to_string(),
            Self::Month => start.strftime("%Y-%m").to_string(),
            Self::Quarter => start.strftime("%Y-Q%q").to_string(),
            Self::Year => start.strftime("%Y").to_string(),
        }
    }

    /// SQL for the key of the period that a date or datetime is in.
    pub fn key_of(self, date: &str, week_start: Weekday) -> String {
        // A stored date is already local, and `substr` is many times faster than a date function.
        let day = format!("iif(length({date}) > 10, date({date}), {date})");
        match self {
            Self::Day => day,
            Self::Week => format!("_whittle_week({day}, {})", week_start.to_monday_zero_offset()),
            Self::Month => format!("substr({day}, 1, 7)"),
            Self::Quarter => format!("(substr({day}, 1, 5) || 'Q' || ((substr({day}, 6, 2) + 2) / 3))"),
            Self::Year => format!("substr({day}, 1, 4)"),
        }
    }

    pub fn label(self, key: &str, locale: &Locale) -> String {
        match key.split_once("-Q") {
            Some((year, quarter)) => format!("Q{quarter} {year}"),
            None => locale.show(&key.into(), Kind::Date),
        }
    }

    /// Of the period that a key names.
    pub fn first_day(key: &str) -> Option<Date> {
        match key.split_once("-Q") {
            Some((year, quarter)) => {
                Date::new(year.parse().ok()?, quarter.parse::<i8>().ok()?.checked_sub(1)?.checked_mul(3)? + 1, 1).ok()
            }
            None => kind::date(format!("{key}-01-01").get(..10)?),
        }
    }

    /// Every key from one to another, unless there are too many.
    pub fn between(self, first: &str, last: &str) -> Option<Vec<String>> {
        let last = Self::first_day(last)?;
        let starts = Self::first_day(first)?.series(self.length()).take_while(|day| *day <= last).take(MAX_FILLED + 1);
        Some(starts.map(|day| self.key(day)).collect::<Vec<_>>()).filter(|all| all.len() <= MAX_FILLED)
    }
}
