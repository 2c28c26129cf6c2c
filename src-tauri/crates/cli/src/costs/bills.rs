//! Providers' bills.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_costs::{Bill, BillPeriod, BillReading, BillSaved, Mark, Order};
use whittle_store::{Error, Result};

use crate::{
    output::{Output, one_line, table},
    sheets::args::{MARKS, ORDERS, one_of},
    text::OK,
};

#[derive(Subcommand)]
pub(crate) enum BillAction {
    /// Enter a bill's total, in US dollars
    Add {
        route: String,
        amount: String,
        #[command(flatten)]
        period: Period,
    },
    /// Import a provider's export. With a month or days, the file's whole sum is the bill for those
    Import {
        route: String,
        file: PathBuf,
        #[command(flatten)]
        period: Period,
        #[arg(long, value_name = "NAME")]
        amount_column: Option<String>,
        #[arg(long, value_name = "NAME")]
        day_column: Option<String>,
        /// How to read a date such as 03/04/2026
        #[arg(long, value_parser = one_of(&ORDERS))]
        date_order: Option<Order>,
        /// How to read a number such as 1.234
        #[arg(long, value_parser = one_of(&MARKS))]
        decimal: Option<Mark>,
    },
    /// Remove a route's bill for a month, such as 2026-03
    Remove { route: String, month: String },
}

#[derive(Args)]
pub(crate) struct Period {
    #[arg(long, value_name = "YYYY-MM", conflicts_with = "from")]
    month: Option<String>,
    #[arg(long, value_name = "DAY", requires = "to")]
    from: Option<String>,
    #[arg(long, value_name = "DAY", requires = "from")]
    to: Option<String>,
}

impl From<Period> for BillPeriod {
    fn from(Period { month, from, to }: Period) -> Self {
        Self { month, from, to }
    }
}

pub(super) fn run(host: &mut Client, action: Option<BillAction>, output: Output) -> Result<ExitCode> {
    match action {
        None => output.done(&host.call(ListBills {})?.bills, |all| bills(all)),
        Some(BillAction::Add { route, amount, period }) => {
            output.done(&host.call(BillEnter { route, period: period.into(), amount }).map_err(with_flag)?, saved)
        }
        Some(BillAction::Import { route, file, period, amount_column, day_column, date_order, decimal }) => {
            let file = FileGiven::Path(std::path::absolute(&file).map_err(Error::file("find", &file))?);
            let reading = BillReading { amount_column, day_column, order: date_order, mark: decimal };
            let import = BillImport { route, file, period: period.into(), reading };
            output.done(&host.call(import).map_err(with_flag)?, saved)
        }
        Some(BillAction::Remove { route, month }) => {
            output.done(&host.call(BillRemove { route, month })?, |()| format!("{OK}  Removed the bill."))
        }
    }
}

fn with_flag(mut error: Error) -> Error {
    let flag = match error.field.as_deref() {
        Some("amountColumn") => "--amount-column NAME",
        Some("dayColumn") => "--day-column NAME or --month YYYY-MM",
        Some("order") => "--date-order dmy or --date-order mdy",
        Some("mark") => "--decimal point or --decimal comma",
        Some("month") => "--month YYYY-MM",
        _ => return error,
    };
    error.message += &format!(" Use {flag}.");
    error
}

fn bills(all: &[Bill]) -> String {
    if all.is_empty() {
        return "No bills. Enter one with `whittle bills add`, or import one with `whittle bills import`.".into();
    }
    let rows = all.iter().map(|Bill { route, first_day, last_day, billed, recorded, unexplained, .. }| {
        let days = format!("{first_day} to {last_day}");
        vec![route.clone(), days, billed.to_string(), recorded.to_string(), unexplained.to_string()]
    });
    table([["route", "days", "billed", "recorded", "unexplained"].map(String::from).to_vec()].into_iter().chain(rows))
}

fn saved(saved: &BillSaved) -> String {
    bills(&saved.bills) + &saved.notes.iter().map(|note| format!("\n{}", one_line(note))).collect::<String>()
}
