//! Totals. They are read from one row for each day and account, so the number of runs does not matter.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use jiff::{SignedDuration, civil::Date};
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, RunId};

use crate::{
    Cost, Costs,
    cost::{COLUMNS, sums},
};

/// Today, and the last 7, 14 and 30 days.
const PERIODS: [u32; 4] = [1, 7, 14, 30];
const LONGEST: u32 = 366;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CostReport {
    /// How many days the total and the breakdowns cover, today included.
    pub days: u32,
    pub total: Cost,
    pub periods: Vec<(u32, Cost)>,
    /// Oldest first, with no gaps, and at least 30.
    pub daily: Vec<CostDay>,
    /// Each is dearest first.
    pub by_model: Vec<CostShare>,
    pub by_route: Vec<CostShare>,
    pub by_surface: Vec<CostShare>,
    pub by_app: Vec<CostShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CostDay {
    pub day: String,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CostShare {
    /// A model as `route:model`, a route, a kind of run, or an app's id, which is empty for no app.
    pub id: String,
    pub name: String,
    pub cost: Cost,
}

impl Costs {
    pub fn of_run(&self, run: RunId) -> Result<Cost> {
        Ok(of_run(&self.store.db.lock(), run)?.unwrap_or_default())
    }

    /// Runs that called no model are left out.
    pub fn of_runs(&self, runs: &[RunId]) -> Result<HashMap<RunId, Cost>> {
        let db = self.store.db.lock();
        runs.iter().filter_map(|&run| of_run(&db, run).transpose().map(|cost| Ok((run, cost?)))).collect()
    }

    pub fn report(&self, days: u32) -> Result<CostReport> {
        let today = self.today();
        let (first, first_drawn) = (first_of(today, days)?.to_string(), first_of(today, days.max(30))?);
        let mut daily = BTreeMap::new();
        for back in 1..=days.max(30) {
            daily.insert(first_of(today, back)?.to_string(), Cost::default());
        }
        let mut shares: [HashMap<String, Cost>; 4] = Default::default();
        let db = self.store.db.lock();
        let columns = COLUMNS.join(", ");
        let select =
            format!("select {columns}, day, route || ':' || model, route, kind, app from cost_days where day >= ?");
        let mut select = db.prepare_cached(&select)?;
        let mut rows = select.query([first_drawn.to_string()])?;
        while let Some(row) = rows.next()? {
            let (cost, day) = (Cost::read(row)?, row.get::<_, String>(COLUMNS.len())?);
            // Having flown west, the person may have spent on a day that has not come yet.
            *daily.range_mut(..=day.clone()).next_back().expect("the day is not before the first").1 += cost;
            for (at, shares) in shares.iter_mut().enumerate().filter(|_| day >= first) {
                *shares.entry(row.get(COLUMNS.len() + 1 + at)?).or_default() += cost;
            }
        }
        let last = |days: u32| daily.values().rev().take(days as usize).copied().sum();
        let [models, routes, surfaces, apps] = shares;
        let mut merged = HashMap::new();
        for (kind, cost) in surfaces {
            // An interview is how a build starts.
            *merged.entry(if kind == "interview" { "build".into() } else { kind }).or_default() += cost;
        }
        Ok(CostReport {
            days,
            total: last(days),
            periods: PERIODS.map(|days| (days, last(days))).into(),
            by_model: ranked(models, |id| id.split_once(':').map_or(id, |(_, model)| model)),
            by_route: ranked(routes, |id| id),
            by_surface: ranked(merged, surface),
            by_app: ranked(apps, |id| if id.is_empty() { "No app" } else { id }),
            daily: daily.into_iter().map(|(day, cost)| CostDay { day, cost }).collect(),
        })
    }
}

fn surface(kind: &str) -> &str {
    match kind {
        "ask" => "Ask",
        "build" => "Builds",
        "change" => "Changes",
        "call" => "Apps",
        "schedule" => "Schedules",
        "workflow" => "Workflows",
        "lab" => "Lab",
        "check_in" => "Bots",
        "task" => "Tasks",
        "lesson" => "Lessons",
        "transcription" => "Voice",
        other => other,
    }
}

fn ranked(costs: HashMap<String, Cost>, name: fn(&str) -> &str) -> Vec<CostShare> {
    let mut shares: Vec<_> =
        costs.into_iter().map(|(id, cost)| CostShare { name: name(&id).into(), id, cost }).collect();
    shares.sort_by_cached_key(|CostShare { id, cost, .. }| {
        (Reverse((cost.amount, cost.unpriced, cost.calls)), id.clone())
    });
    shares
}

/// The first of so many days that end today.
fn first_of(today: Date, days: u32) -> Result<Date> {
    let back = (1..=LONGEST).contains(&days).then(|| SignedDuration::from_hours(24 * i64::from(days - 1)));
    let first = back.and_then(|back| today.checked_sub(back).ok());
    first.ok_or_else(|| Error::new(Code::Invalid, format!("Ask for 1 to {LONGEST} days.")))
}

/// None, if it made no call or has been pruned.
pub fn of_run(db: &Connection, run: RunId) -> Result<Option<Cost>> {
    let select = format!("select {} from cost_runs where run = ?", COLUMNS.join(", "));
    Ok(db.prepare_cached(&select)?.query_row([run.0], Cost::read).optional()?)
}

pub(crate) fn between(db: &Connection, first: &str, last: &str, route: Option<&str>) -> Result<Cost> {
    let select = format!("select {} from cost_days where day between ?1 and ?2 and (?3 is null or route = ?3)", sums());
    Ok(db.prepare_cached(&select)?.query_row(params![first, last, route], Cost::read)?)
}
