//! A typed date or time, as its field and the calendar beside it need it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use crate::{Apps, Kind, Target, locale::plain};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct DateReading {
    /// `2027-03-15`, or the local `2027-03-15T09:30`. Missing if the text is not a date.
    pub iso: Option<String>,
    /// The same in the person's spelling, or else the text as it was typed.
    pub text: String,
    /// Such as `dd.mm.yyyy`.
    pub pattern: String,
    /// The local `2027-03-15T09:30`.
    pub now: String,
}

impl Apps {
    pub fn read_date<'a>(&self, app: impl Into<Target<'a>>, typed: &str, kind: Kind) -> Result<DateReading> {
        self.describe(app.into(), |running| {
            running.begin_call();
            let locale = running.locale();
            let local = |moment: Timestamp| locale.zone.to_datetime(moment).strftime("%FT%H:%M").to_string();
            let iso = |value: &Value| plain(value).parse().map_or_else(|_| plain(value), local);
            let value = locale.read(typed, kind).ok();
            Ok(DateReading {
                iso: value.as_ref().map(iso),
                text: value.map_or_else(|| typed.to_owned(), |value| locale.editable(&value, kind)),
                pattern: locale.date_pattern().to_string(),
                now: local(running.data.now().timestamp()),
            })
        })
    }
}
