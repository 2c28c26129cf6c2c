//! What models cost, and the budgets.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_costs::{
    Bill, BillPeriod, BillReading, BillSaved, BudgetForm, Budgets, CostReport, Mark, ModelPrice, Money, Order,
    PriceForm, PriceTable, Rates,
};
use whittle_store::{Error, Result, Root};

use crate::{
    launch::reach,
    output::{Output, indent, one_line, table},
    sheets::args::{MARKS, ORDERS, one_of},
    text::{OK, WARN},
};

const BAR_WIDTH: i64 = 24;

#[derive(Subcommand)]
pub(crate) enum CostVerb {
    /// Show what models have cost, by day, model, route, surface and app
    Costs {
        /// How many days, today included
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=366))]
        days: u32,
    },
    /// Show the budgets, or set them. Amounts are in US dollars, and `default` puts one back
    Budget(Limits),
    /// List the prices of a million tokens, or set your own
    #[command(args_conflicts_with_subcommands = true)]
    Prices {
        /// Only those whose provider or model has this in its name
        search: Option<String>,
        #[command(subcommand)]
        action: Option<PriceAction>,
    },
    /// Compare providers' bills with what was recorded
    Bills {
        #[command(subcommand)]
        action: Option<BillAction>,
    },
}

#[derive(Args)]
pub(crate) struct Limits {
    #[arg(long, value_name = "DOLLARS")]
    monthly: Option<String>,
    /// `off` for none
    #[arg(long, value_name = "DOLLARS")]
    daily: Option<String>,
    /// The cap for one build or change
    #[arg(long, value_name = "DOLLARS")]
    build: Option<String>,
    /// The daily cap on background work, or `off`
    #[arg(long, value_name = "TOKENS")]
    background_tokens: Option<String>,
    /// Take the present warnings out of Needs you
    #[arg(long)]
    dismiss: bool,
}

#[derive(Subcommand)]
pub(crate) enum PriceAction {
    /// Set a price, in US dollars for a million tokens. Earlier runs keep theirs
    Set {
        #[command(flatten)]
        which: Priced,
        #[arg(long, value_name = "DOLLARS")]
        input: String,
        #[arg(long, value_name = "DOLLARS")]
        output: String,
        /// For input read from the cache [default: as other input]
        #[arg(long, value_name = "DOLLARS")]
        cached: Option<String>,
        /// For input written to the cache [default: as other input]
        #[arg(long, value_name = "DOLLARS")]
        cache_write: Option<String>,
        /// Other rates for prompts above so many tokens
        #[arg(long, num_args = 5, value_names = ["TOKENS", "INPUT", "CACHED", "CACHE_WRITE", "OUTPUT"])]
        long: Vec<String>,
    },
    /// Forget a price that you set
    Reset(Priced),
}

#[derive(Args)]
pub(crate) struct Priced {
    /// A provider of the table or one of your routes, and the model
    #[arg(value_name = "ROUTE:MODEL", value_parser = |text: &str| {
        text.split_once(':').map(|(provider, model)| (provider.to_owned(), model.to_owned())).ok_or("write it as ROUTE:MODEL")
    })]
    name: (String, String),
}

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

pub(crate) fn run(root: &Root, verb: CostVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    match verb {
        CostVerb::Costs { days } => output.done(&host.call(ReportCosts { days })?, report),
        CostVerb::Budget(limits) => output.done(&limits.apply(host)?, budgets),
        CostVerb::Prices { search, action: None } => {
            let (mut all, search) = (host.call(ListPrices {})?, search.unwrap_or_default().to_lowercase());
            all.prices.retain(|price| format!("{}:{}", price.provider, price.model).to_lowercase().contains(&search));
            output.done(&all, prices)
        }
        CostVerb::Prices { action: Some(action), .. } => {
            action.apply(host)?;
            output.done(&(), |()| format!("{OK}  It holds from the next call. Earlier runs keep their price."))
        }
        CostVerb::Bills { action: None } => output.done(&host.call(ListBills {})?.bills, |all| bills(all)),
        CostVerb::Bills { action: Some(BillAction::Add { route, amount, period }) } => {
            output.done(&host.call(BillEnter { route, period: period.into(), amount }).map_err(with_flag)?, saved)
        }
        CostVerb::Bills {
            action: Some(BillAction::Import { route, file, period, amount_column, day_column, date_order, decimal }),
        } => {
            let file = FileGiven::Path(std::path::absolute(&file).map_err(Error::file("find", &file))?);
            let reading = BillReading { amount_column, day_column, order: date_order, mark: decimal };
            let import = BillImport { route, file, period: period.into(), reading };
            output.done(&host.call(import).map_err(with_flag)?, saved)
        }
        CostVerb::Bills { action: Some(BillAction::Remove { route, month }) } => {
            output.done(&host.call(BillRemove { route, month })?, |()| format!("{OK}  Removed the bill."))
        }
    }
}

impl Limits {
    fn apply(self, host: &mut Client) -> Result<Budgets> {
        let unless = |text: Option<String>, words: &[&str]| {
            text.map(|text| if words.contains(&&*text) { String::new() } else { text })
        };
        let form = BudgetForm {
            monthly: unless(self.monthly, &["default"]),
            daily: unless(self.daily, &["default", "off"]),
            build: unless(self.build, &["default"]),
            cap_background: self.background_tokens.as_ref().map(|text| text != "off"),
            background_tokens: unless(self.background_tokens.filter(|text| text != "off"), &["default"]),
        };
        let is_edit =
            form.cap_background.is_some() || [&form.monthly, &form.daily, &form.build].iter().any(|it| it.is_some());
        let budgets = if is_edit { host.call(BudgetsSet { form })? } else { host.call(GetBudgets {})? };
        for alert in budgets.alerts.iter().filter(|_| self.dismiss) {
            host.call(BudgetDismiss { budget: alert.budget })?;
        }
        Ok(budgets)
    }
}

impl PriceAction {
    fn apply(self, host: &mut Client) -> Result<()> {
        match self {
            Self::Reset(Priced { name: (provider, model) }) => host.call(PriceReset { provider, model }),
            Self::Set { which: Priced { name: (provider, model) }, input, output, cached, cache_write, long } => {
                let rates = [input, cached.unwrap_or_default(), cache_write.unwrap_or_default(), output];
                let [long_above, long_rates @ ..] = <[String; 5]>::try_from(long).unwrap_or_default();
                host.call(PriceSet { form: PriceForm { provider, model, rates, long_above, long_rates } })
            }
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

fn days_in_words(days: u32) -> String {
    if days == 1 { "Today".into() } else { format!("{days} days") }
}

fn report(report: &CostReport) -> String {
    let mut text = table(report.periods.iter().map(|(days, cost)| vec![days_in_words(*days), cost.to_string()]));
    if report.total.calls == 0 {
        return text + &format!("\n{}: no model has run.", days_in_words(report.days));
    }
    let daily = &report.daily[report.daily.len().saturating_sub(report.days as usize)..];
    let most = daily.iter().map(|day| day.cost.amount.0).max().unwrap_or(0).max(1);
    let rows = daily.iter().filter(|day| day.cost.calls > 0).map(|day| {
        let length = (day.cost.amount.0 as f64 / most as f64 * BAR_WIDTH as f64).ceil() as usize;
        vec![day.day.clone(), "█".repeat(length), day.cost.to_string()]
    });
    text += &format!("\nBy day\n{}\n", indent(&table(rows)));
    let CostReport { by_model, by_route, by_surface, by_app, .. } = report;
    for (title, shares) in [("model", by_model), ("route", by_route), ("surface", by_surface), ("app", by_app)] {
        let rows = shares.iter().map(|share| {
            let (name, cost) = (if title == "model" { &share.id } else { &share.name }, share.cost);
            let calls = format!("{} call{}", cost.calls, if cost.calls == 1 { "" } else { "s" });
            vec![name.clone(), calls, format!("{} tokens", cost.input_tokens + cost.output_tokens), cost.to_string()]
        });
        text += &format!("\nBy {title}\n{}\n", indent(&table(rows)));
    }
    text
}

fn budgets(budgets: &Budgets) -> String {
    let tokens =
        if budgets.cap_background { format!("{} tokens a day", budgets.background_tokens) } else { "off".into() };
    let rows = [
        ["Monthly".into(), budgets.monthly.to_string(), format!("this month: {}", budgets.month)],
        [
            "Daily".into(),
            budgets.daily.map_or("off".into(), |most| most.to_string()),
            format!("today: {}", budgets.today),
        ],
        ["One build".into(), budgets.build.to_string(), String::new()],
        ["Background".into(), tokens, format!("today: {} tokens", budgets.background_tokens_today)],
    ];
    let alerts = budgets.alerts.iter().map(|alert| format!("\n{WARN}  {alert}"));
    table(rows.map(Vec::from)) + &alerts.collect::<String>()
}

fn prices(all: &PriceTable) -> String {
    let row = |name: String, rates: Rates, note: String| {
        let rates = [Some(rates.input), rates.cached, rates.cache_write, Some(rates.output)];
        [name].into_iter().chain(rates.map(|rate| rate.map(Money::exact).unwrap_or_default())).chain([note]).collect()
    };
    let rows = all.prices.iter().flat_map(|ModelPrice { provider, model, tariff, edited, .. }| {
        let note = edited.as_ref().map(|day| format!("yours, since {day}")).unwrap_or_default();
        let long = tariff.long.map(|long| row(format!("  above {} tokens", long.above), long.rates, String::new()));
        [row(format!("{provider}:{model}"), tariff.rates, note)].into_iter().chain(long)
    });
    let head = ["model", "input", "cached", "cache write", "output"].map(String::from).to_vec();
    let list = if all.prices.is_empty() { "No price matches.\n".into() } else { table([head].into_iter().chain(rows)) };
    format!("{list}\nUS dollars for a million tokens, taken from {} on {}.", all.source, all.dated)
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
