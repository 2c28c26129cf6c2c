//! What providers really charged, beside what Whittle recorded for the same days.

mod columns;
mod file;

use std::collections::BTreeMap;

use jiff::civil::Date;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Change, Code, Error, Result, config::Config};

pub use file::BillReading;

use crate::{Cost, Costs, Mark, Money, budget::filled, report};

/// All that a route was billed in one month.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bill {
    pub route: String,
    /// The month in which it starts, as `2026-03`.
    pub month: String,
    pub first_day: String,
    pub last_day: String,
    pub billed: Money,
    pub recorded: Cost,
    /// Below zero where Whittle recorded more than was billed.
    pub unexplained: Money,
}

/// The days that a bill is for, as typed: a month such as `2026-03`, or a first and a last day.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct BillPeriod {
    pub month: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BillSaved {
    /// Those that it touched, newest first.
    pub bills: Vec<Bill>,
    /// Sentences about how it was read, and what it replaced.
    pub notes: Vec<String>,
}

struct Line {
    first: Date,
    last: Date,
    amount: Money,
}

impl BillPeriod {
    fn days(&self) -> Result<Option<(Date, Date)>> {
        let [month, from, to] = [&self.month, &self.from, &self.to].map(|text| text.as_deref().and_then(filled));
        let day = |text: Option<&str>, field| {
            let day = text.and_then(|text| text.parse::<Date>().ok()).filter(|day| day.year() >= 2000);
            day.ok_or_else(|| invalid("Give the bill's first and last day, such as 2026-03-31.").on_field(field))
        };
        match (month, from.or(to)) {
            (None, None) => Ok(None),
            (Some(month), None) => {
                let first = day(Some(&format!("{month}-01")), "month");
                let first = first.map_err(|_| invalid("Give the month as in 2026-03.").on_field("month"))?;
                Ok(Some((first, first.last_of_month())))
            }
            (Some(_), Some(_)) => Err(invalid("Give either a month or the first and last day, not both.")),
            (None, Some(_)) => match (day(from, "from")?, day(to, "to")?) {
                (first, last) if first <= last => Ok(Some((first, last))),
                _ => Err(invalid("The last day is before the first. Swap them.").on_field("to")),
            },
        }
    }
}

impl Costs {
    /// Newest first.
    pub fn bills(&self) -> Result<Vec<Bill>> {
        let db = self.store.db.lock();
        let mut select =
            db.prepare_cached("select route, first_day, last_day, amount from bill_lines order by 1, 2")?;
        let mut bills = BTreeMap::new();
        for line in select.query_map([], |row| <(String, String, String, i64)>::try_from(row))? {
            let (route, first_day, last_day, amount) = line?;
            let recorded = report::between(&db, &first_day, &last_day, Some(&route))?;
            let month: String = first_day.chars().take(7).collect();
            let bill = bills.entry((std::cmp::Reverse(month.clone()), route.clone())).or_insert(Bill {
                route,
                month,
                first_day,
                last_day: String::new(),
                billed: Money(0),
                recorded: Cost::default(),
                unexplained: Money(0),
            });
            bill.last_day = last_day;
            bill.billed.0 += amount;
            bill.recorded += recorded;
            bill.unexplained = Money(bill.billed.0 - bill.recorded.amount.0);
        }
        Ok(bills.into_values().collect())
    }

    /// The routes that a bill can be for: those in the config, and removed ones that cost something.
    pub fn billable_routes(&self) -> Result<Vec<String>> {
        let config = Config::load(&self.store.root).unwrap_or_default();
        let mut routes: Vec<_> = config.routes.keys().map(|route| route.as_str().to_owned()).collect();
        let db = self.store.db.lock();
        for route in db.prepare("select distinct route from cost_days")?.query_map([], |row| row.get(0))? {
            routes.push(route?);
        }
        routes.sort();
        routes.dedup();
        Ok(routes)
    }

    pub fn enter_bill(&self, route: &str, period: &BillPeriod, amount: &str, mark: Mark) -> Result<BillSaved> {
        let missing = || invalid("Say which month or days the bill is for.").on_field("month");
        let (first, last) = period.days()?.ok_or_else(missing)?;
        let amount = Money::read(amount, mark).map_err(|error| error.on_field("amount"))?;
        self.save_bill(route, &[Line { first, last, amount }], Vec::new())
    }

    pub fn remove_bill(&self, route: &str, month: &str) -> Result<()> {
        let delete = "delete from bill_lines where route = ? and substr(first_day, 1, 7) = ?";
        if self.store.db.lock().execute(delete, [route, month])? == 0 {
            return Err(Error::new(
                Code::NotFound,
                "That route has no bill for that month. Look at the list of bills.",
            ));
        }
        self.store.changes.announce(Change::Costs);
        Ok(())
    }

    /// The lines are in order. They take the place of whatever was there for their days, so nothing counts twice.
    fn save_bill(&self, route: &str, lines: &[Line], mut notes: Vec<String>) -> Result<BillSaved> {
        if !self.billable_routes()?.iter().any(|known| known == route) {
            return Err(invalid("There is no such route. Give its name from Settings.").on_field("route"));
        }
        let (Some(Line { first, .. }), Some(Line { last, .. })) = (lines.first(), lines.last()) else {
            return Err(invalid(
                "The file has no charges. Export the provider's costs again, for a time that has some.",
            ));
        };
        let (first, last) = (first.to_string(), last.to_string());
        let span = params![route, first, last];
        let overlaps = "from bill_lines where route = ?1 and last_day >= ?2 and first_day <= ?3";
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        // One sum cannot be split among its days.
        let wider = format!("select first_day, last_day {overlaps} and (first_day < ?2 or last_day > ?3)");
        if let Some((from, to)) =
            transaction.query_row(&wider, span, |row| <(String, String)>::try_from(row)).optional()?
        {
            let message =
                format!("{route} has a bill for {from} to {to}, which this covers only in part. Remove that first.");
            return Err(Error::new(Code::Conflict, message));
        }
        let before: Option<i64> =
            transaction.query_row(&format!("select sum(amount) {overlaps}"), span, |row| row.get(0))?;
        notes.extend(before.map(|amount| format!("It replaces the {} that was there for these days.", Money(amount))));
        transaction.execute(&format!("delete {overlaps}"), span)?;
        for line in lines {
            let row = params![route, line.first.to_string(), line.last.to_string(), line.amount.0];
            transaction.prepare_cached("insert into bill_lines values (?, ?, ?, ?)")?.execute(row)?;
        }
        transaction.commit()?;
        drop(db);
        self.store.changes.announce(Change::Costs);
        let mut bills = self.bills()?;
        bills.retain(|bill| bill.route == route && bill.last_day >= first && bill.first_day <= last);
        Ok(BillSaved { bills, notes })
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::Invalid, message)
}
