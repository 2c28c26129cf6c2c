//! The person's day and week, and how a due date is put to them.

use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::{Region, line};
use whittle_store::{Code, Error, Result};

#[derive(Clone, Copy)]
pub(crate) struct Calendar {
    pub today: Date,
    pub region: Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DueState {
    Overdue,
    Today,
    Coming,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "CommitmentDue")]
pub struct Due {
    #[ts(type = "string")]
    pub day: Date,
    /// Such as "Tomorrow" or "Friday". Further off, it is the date.
    pub label: String,
    /// Such as "Fri 8 Jan 2027".
    pub date: String,
    pub state: DueState,
}

impl Calendar {
    pub fn week_first(&self) -> Date {
        self.today.saturating_sub(self.today.weekday().since(self.region.week_start()).days())
    }

    pub fn week_end(&self) -> Date {
        self.week_first().saturating_add(6.days())
    }

    pub fn due(&self, day: Date) -> Due {
        let label = match (day - self.today).get_days() {
            late @ -30..=-2 => format!("{} days ago", -late),
            -1 => "Yesterday".into(),
            0 => "Today".into(),
            1 => "Tomorrow".into(),
            2..=6 => day.strftime("%A").to_string(),
            _ => self.region.date(day),
        };
        let state = match day.cmp(&self.today) {
            std::cmp::Ordering::Less => DueState::Overdue,
            std::cmp::Ordering::Equal => DueState::Today,
            std::cmp::Ordering::Greater => DueState::Coming,
        };
        Due { day, label, date: format!("{} {}", day.strftime("%a"), self.region.date(day)), state }
    }

    /// What was typed where only a date belongs.
    pub fn typed(&self, typed: &str) -> Result<Option<Date>> {
        self.read(typed).ok_or_else(|| {
            let (typed, pattern) = (line(typed, 40), self.region.date_pattern());
            let message = format!("“{typed}” is not a day. Try friday, in 2 weeks, 15 March or {pattern}.");
            Error::new(Code::Invalid, message).on_field("due")
        })
    }
}
