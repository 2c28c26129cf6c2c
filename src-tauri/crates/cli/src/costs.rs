//! What models cost, and the budgets.

mod bills;
mod prices;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_costs::{BudgetForm, Budgets, CostReport, grouped};
use whittle_locale::counted;
use whittle_store::{Result, Root};

use self::{bills::BillAction, prices::PriceAction};
use crate::{
    launch::reach,
    output::{Output, indent, table},
    text::WARN,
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

pub(crate) fn run(root: &Root, verb: CostVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    match verb {
        CostVerb::Costs { days } => output.done(&host.call(ReportCosts { days })?, report),
        CostVerb::Budget(limits) => output.done(&limits.apply(host)?, budgets),
        CostVerb::Prices { search, action } => prices::run(host, search, action, output),
        CostVerb::Bills { action } => bills::run(host, action, output),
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
            let calls = counted(cost.calls, "call");
            vec![
                name.clone(),
                calls,
                format!("{} tokens", grouped(cost.input_tokens + cost.output_tokens)),
                cost.to_string(),
            ]
        });
        text += &format!("\nBy {title}\n{}\n", indent(&table(rows)));
    }
    text
}

fn budgets(budgets: &Budgets) -> String {
    let tokens = if budgets.cap_background {
        format!("{} tokens a day", grouped(budgets.background_tokens.into()))
    } else {
        "off".into()
    };
    let rows = [
        ["Monthly".into(), budgets.monthly.to_string(), format!("this month: {}", budgets.month)],
        [
            "Daily".into(),
            budgets.daily.map_or("off".into(), |most| most.to_string()),
            format!("today: {}", budgets.today),
        ],
        ["One build".into(), budgets.build.to_string(), String::new()],
        ["Background".into(), tokens, format!("today: {} tokens", grouped(budgets.background_tokens_today))],
    ];
    let alerts = budgets.alerts.iter().map(|alert| format!("\n{WARN}  {alert}"));
    table(rows.map(Vec::from)) + &alerts.collect::<String>()
}
