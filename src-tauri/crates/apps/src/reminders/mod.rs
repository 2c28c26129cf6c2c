//! Reminders: the rows of a query that the person is to be told of, each in the app's own words.

mod check;

use std::collections::HashMap;

use jiff::{Timestamp, ZonedDateTime, civil};
use serde::Deserialize;
use serde_json::{Value, json};
use whittle_gate::{Caller, Effect, Place};
use whittle_store::{AppId, Result};

pub(crate) use check::{Doubt, doubt};

use crate::{
    Apps,
    data::Sql,
    kind,
    locale::plain,
    problem::{Failure, fault},
    running::Running,
    session::{Session, parse},
};

/// What one reminder finds at this moment.
#[derive(Debug)]
pub struct Findings {
    /// Its export.
    pub name: String,
    pub description: String,
    pub found: Result<Found>,
}

#[derive(Debug, Default)]
pub struct Found {
    /// In the order of the query.
    pub due: Vec<DueRow>,
    /// The first time that a row is still waiting for.
    pub next: Option<Timestamp>,
}

#[derive(Debug)]
pub struct DueRow {
    /// The same for as long as the row and its set time are, whatever its words.
    pub key: String,
    pub title: String,
    pub why: String,
    /// An address within the app.
    pub link: Option<String>,
    pub set_for: Option<Timestamp>,
}

/// What the SDK's `reminder` answers.
#[derive(Deserialize)]
struct Answer {
    query: Option<Sql>,
    rows: Vec<Worded>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Worded {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    title: Value,
    #[serde(default)]
    why: Value,
    link: Option<String>,
    at: Option<String>,
}

impl Apps {
    /// Of the live app. Like its card on Today, this is read for the person alone, so it is their own read.
    pub fn reminders(&self, app: &AppId) -> Result<Vec<Findings>> {
        self.read(Caller::Person(Place::Window), app, "reminders:read", &Value::Null, |running| {
            let findings = |(name, description): (&str, &str)| Findings {
                name: name.to_owned(),
                description: description.to_owned(),
                found: running.remind(name).map_err(Failure::into_error),
            };
            Ok(running.reminders().map(findings).collect())
        })
    }
}

impl Running {
    /// The name and description of each.
    pub fn reminders(&self) -> impl Iterator<Item = (&str, &str)> {
        let declared = self.release.definitions.iter().filter(|definition| definition.reminds);
        declared.filter_map(|definition| Some((definition.name.as_deref()?, definition.title.as_str())))
    }

    pub fn remind(&self, name: &str) -> Result<Found, Failure> {
        Ok(found(self.ask_reminder(name)?.rows, &self.data.now())?)
    }

    /// What an example sees: all that is due now.
    pub fn due_reminders(&self) -> Result<Value, Failure> {
        let mut all = Vec::new();
        for (name, _) in self.reminders() {
            let shown = |row: DueRow| json!({ "title": row.title, "why": row.why, "link": row.link });
            all.extend(self.remind(name)?.due.into_iter().map(shown));
        }
        Ok(all.into())
    }

    fn ask_reminder(&self, name: &str) -> Result<Answer, Failure> {
        self.begin_call();
        Ok(parse(&Session::run(self, Effect::Read, name, Value::Null)?)?)
    }
}

fn found(rows: Vec<Worded>, now: &ZonedDateTime) -> Result<Found> {
    let mut sharing = HashMap::<String, usize>::new();
    rows.iter().for_each(|row| *sharing.entry(plain(&row.id)).or_default() += 1);
    let mut found = Found::default();
    for row in rows {
        let (id, title) = (plain(&row.id), plain(&row.title));
        let (from, set_for, occasion) = match &row.at {
            Some(at) => when(at, now)?,
            None => (now.timestamp(), None, String::new()),
        };
        if from > now.timestamp() {
            found.next = Some(found.next.map_or(from, |next| next.min(from)));
            continue;
        }
        // A union or a join can give two rows one id, and neither may be lost.
        let is_named = !id.is_empty() && sharing[&id] == 1;
        let key = json!([id, (!is_named).then_some(&title), occasion]).to_string();
        let title = if title.trim().is_empty() { "Untitled".to_owned() } else { title };
        found.due.push(DueRow { key, title, why: plain(&row.why), link: row.link, set_for });
    }
    Ok(found)
}

/// From when a row is due, the time that it is set for, and a name for that occasion which no change of zone alters.
fn when(at: &str, now: &ZonedDateTime) -> Result<(Timestamp, Option<Timestamp>, String)> {
    if let Ok(moment) = at.parse::<Timestamp>() {
        return Ok((moment, Some(moment), kind::spell(moment)));
    }
    let day = kind::date(at);
    let local = match day {
        Some(day) => Some(day.at(0, 0, 0, 0)),
        None if at.len() > 10 => at.parse::<civil::DateTime>().ok(),
        None => format!("{at:0>5}").parse().ok().filter(|_| at.contains(':')).map(|time| now.date().to_datetime(time)),
    };
    let wrong = || fault(format!("`at` is {at:?}. It takes a datetime, a date, or a time of day such as \"08:30\"."));
    let local = local.ok_or_else(wrong)?;
    let moment = now.time_zone().to_timestamp(local).map_err(|_| wrong())?;
    Ok((moment, day.is_none().then_some(moment), local.to_string()))
}
