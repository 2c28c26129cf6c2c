//! How often something runs: its spelling, and its words. The check of an app and the scheduler both read it.

use std::{collections::BTreeSet, fmt, str::FromStr};

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Error, Result};

const WEEK: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const EVERY_DAY: u8 = 0b111_1111;
const WEEKDAYS: u8 = 0b001_1111;
const WEEKENDS: u8 = 0b110_0000;
const UNITS: [(&str, u32); 4] = [("week", 7 * 24 * 60), ("day", 24 * 60), ("hour", 60), ("minute", 1)];
const MAX_MINUTES: u32 = 366 * 24 * 60;
const MAX_TIMES: usize = 24;
const MAX_LENGTH: usize = 300;
/// For days that are named with no time.
const MORNING: Time = Time::constant(9, 0, 0, 0);
const EXAMPLES: &str =
    r#"Write it like "30 minutes", "hourly", "daily 07:00", "friday 17:00", "weekdays 08:30" or "day 1 09:00"."#;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub enum Cadence {
    /// Elapsed time, whatever the wall clock does.
    Interval { minutes: u32 },
    /// On the person's wall clock. There is at least one time.
    Calendar { days: Days, times: BTreeSet<Time> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Days {
    /// One bit for each day, from Monday.
    OfWeek(u8),
    /// In a month that is too short, its last day.
    OfMonth(i8),
}

crate::sql_as_serde_text!(Cadence);

impl Days {
    pub fn include(self, date: Date) -> bool {
        match self {
            Self::OfWeek(bits) => bits >> date.weekday().to_monday_zero_offset() & 1 == 1,
            Self::OfMonth(day) => date.day() == day.min(date.days_in_month()),
        }
    }
}

impl Cadence {
    /// Such as "Every 30 minutes" or "Fridays at 17:00".
    pub fn words(&self) -> String {
        let (days, times) = match self {
            Self::Interval { minutes } => {
                return match in_units(*minutes) {
                    (1, unit) => format!("Every {unit}"),
                    (count, unit) => format!("Every {count} {unit}s"),
                };
            }
            Self::Calendar { days, times } => (*days, listed(times.iter().map(spelled).collect())),
        };
        match days {
            Days::OfWeek(EVERY_DAY) => format!("Every day at {times}"),
            Days::OfWeek(WEEKDAYS) => format!("Weekdays at {times}"),
            Days::OfWeek(WEEKENDS) => format!("Weekends at {times}"),
            Days::OfWeek(bits) => format!("{} at {times}", listed(named(bits).map(|day| format!("{day}s")).collect())),
            Days::OfMonth(31) => format!("The last day of each month at {times}"),
            Days::OfMonth(day @ 29..) => format!("Day {day} of each month, or the last of February, at {times}"),
            Days::OfMonth(day) => format!("Day {day} of each month at {times}"),
        }
    }
}

/// The one spelling that is stored: "90 minutes", "monday,friday 08:00,17:00" or "day 1 09:00".
impl fmt::Display for Cadence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interval { minutes } => {
                let (count, unit) = in_units(*minutes);
                write!(f, "{count} {unit}{}", if count == 1 { "" } else { "s" })
            }
            Self::Calendar { days, times } => {
                let times = times.iter().map(spelled).collect::<Vec<_>>().join(",");
                match *days {
                    Days::OfWeek(bits) => write!(f, "{} {times}", Vec::from_iter(named(bits)).join(",").to_lowercase()),
                    Days::OfMonth(day) => write!(f, "day {day} {times}"),
                }
            }
        }
    }
}

impl FromStr for Cadence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(invalid(format!("That is too long for a cadence. {EXAMPLES}")));
        }
        let unknown = || invalid(format!("{text:?} is not a cadence. {EXAMPLES}"));
        let lower = text.to_lowercase();
        let all = lower.split(|c: char| c.is_whitespace() || c == ',');
        let (times, words): (Vec<_>, Vec<_>) = all
            .filter(|word| !matches!(*word, "" | "every" | "at" | "on" | "and"))
            .partition(|word| word.contains(':'));
        let days = match (words.as_slice(), times.is_empty()) {
            (["hourly" | "hour"], true) => return interval(1, "hour").ok_or_else(unknown)?,
            (["minute"], true) => return interval(1, "minute").ok_or_else(unknown)?,
            ([count, unit], true) if let Ok(count) = count.parse() => {
                return interval(count, unit).ok_or_else(unknown)?;
            }
            ([], true) => return Err(unknown()),
            ([] | ["daily" | "day"], _) => Days::OfWeek(EVERY_DAY),
            (["weekly" | "week"], _) => Days::OfWeek(1),
            (["monthly" | "month"], _) => Days::OfMonth(1),
            (["last", "day"], _) => Days::OfMonth(31),
            (["day", day], _) => match day.parse() {
                Ok(day @ 1..=31) => Days::OfMonth(day),
                _ => return Err(invalid(format!("No month has a day {day:?}. Use 1 to 31, as in \"day 1 09:00\"."))),
            },
            _ => Days::OfWeek(words.iter().try_fold(0, |bits, word| Some(bits | days_of(word)?)).ok_or_else(unknown)?),
        };
        let times: BTreeSet<_> = times.into_iter().map(time).collect::<Result<_>>()?;
        if times.len() > MAX_TIMES {
            return Err(invalid(format!(
                "A day has at most {MAX_TIMES} times. Use an interval, as in \"30 minutes\"."
            )));
        }
        Ok(Self::Calendar { days, times: if times.is_empty() { [MORNING].into() } else { times } })
    }
}

impl TryFrom<String> for Cadence {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Cadence> for String {
    fn from(cadence: Cadence) -> Self {
        cadence.to_string()
    }
}

fn invalid(message: String) -> Error {
    Error::new(Code::Invalid, message).on_field("cadence")
}

/// Nothing, for an unknown unit.
fn interval(count: u32, unit: &str) -> Option<Result<Cadence>> {
    let size = match unit.strip_suffix('s').unwrap_or(unit) {
        "second" => 0,
        "min" => 1,
        unit => UNITS.iter().find(|(name, _)| *name == unit)?.1,
    };
    Some(match count.saturating_mul(size) {
        minutes @ 1..=MAX_MINUTES => Ok(Cadence::Interval { minutes }),
        _ => Err(invalid("An interval is whole minutes, from 1 minute to 366 days.".into())),
    })
}

fn days_of(word: &str) -> Option<u8> {
    match word.strip_suffix('s').unwrap_or(word) {
        "weekday" => Some(WEEKDAYS),
        "weekend" => Some(WEEKENDS),
        short if short.len() < 3 => None,
        start => WEEK.iter().position(|day| day.to_lowercase().starts_with(start)).map(|at| 1 << at),
    }
}

fn time(word: &str) -> Result<Time> {
    let read = || {
        let (hour, minute) = word.split_once(':').filter(|(_, minute)| minute.len() == 2)?;
        Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0).ok()
    };
    read().ok_or_else(|| invalid(format!("{word:?} is not a time of day. Use 00:00 to 23:59.")))
}

fn in_units(minutes: u32) -> (u32, &'static str) {
    let (unit, size) = UNITS.into_iter().find(|(_, size)| minutes.is_multiple_of(*size)).unwrap_or(("minute", 1));
    (minutes / size, unit)
}

fn named(bits: u8) -> impl Iterator<Item = &'static str> {
    WEEK.into_iter().enumerate().filter(move |(at, _)| bits >> at & 1 == 1).map(|(_, day)| day)
}

fn spelled(time: &Time) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}

fn listed(items: Vec<String>) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
