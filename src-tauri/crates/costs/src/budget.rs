//! The budgets and caps: what they hold back, and what the person is told.

mod form;

use std::fmt;

use jiff::civil::Date;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_models::Cleared;
use whittle_store::{Change, Code, Error, Result, RunId, config::Config};

pub use form::BudgetForm;

use crate::{Cost, Costs, Money, Spender, prices::Pricing, report};

const MONTHLY: Money = Money::dollars(50);
const BUILD: Money = Money::dollars(5);
const BACKGROUND_TOKENS: u32 = 1_000_000;
const WARN_PERCENT: i128 = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// The person is waiting for it. It is never held.
    Asked,
    /// As asked, but each run has a cap.
    Build,
    /// Many runs that the person asked for at once. Money holds them, and they leave the cap on tokens to the bots.
    Batch,
    /// Nobody asked by hand just now: a schedule or a bot.
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BudgetKind {
    Monthly,
    Daily,
    BackgroundTokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BudgetAlert {
    pub budget: BudgetKind,
    /// False at 80%.
    pub spent: bool,
    pub title: String,
    pub detail: String,
}

/// The limits, and how much of each has gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Budgets {
    pub monthly: Money,
    pub daily: Option<Money>,
    /// For one run of a build or a change.
    pub build: Money,
    pub background_tokens: u32,
    pub cap_background: bool,
    pub month: Cost,
    pub today: Cost,
    #[ts(type = "number")]
    pub background_tokens_today: i64,
    /// The gravest first, dismissed or not.
    pub alerts: Vec<BudgetAlert>,
}

impl fmt::Display for BudgetAlert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.title, self.detail)
    }
}

impl Budgets {
    fn read(db: &Connection, config: &Config, today: Date) -> Result<Self> {
        let (budget, day) = (&config.budget, today.to_string());
        let [first, last] = [today.first_of_month(), today.last_of_month()].map(|day| day.to_string());
        let tokens = "select coalesce(sum(background_tokens), 0) from cost_days where day = ?";
        let mut budgets = Self {
            monthly: budget.monthly.map_or(MONTHLY, Money::from),
            daily: budget.daily.map(Money::from),
            build: budget.build.map_or(BUILD, Money::from),
            background_tokens: budget.background_tokens.unwrap_or(BACKGROUND_TOKENS),
            cap_background: budget.cap_background.unwrap_or(true),
            month: report::between(db, &first, &last, None)?,
            today: report::between(db, &day, &day, None)?,
            background_tokens_today: db.prepare_cached(tokens)?.query_row([&day], |row| row.get(0))?,
            alerts: Vec::new(),
        };
        let next_month = today.last_of_month().tomorrow().unwrap_or(today).strftime("%-d %B").to_string();
        let monthly = money_alert(BudgetKind::Monthly, budgets.month.amount, budgets.monthly, &next_month);
        let daily =
            budgets.daily.and_then(|most| money_alert(BudgetKind::Daily, budgets.today.amount, most, "tomorrow"));
        budgets.alerts.extend(monthly.into_iter().chain(daily));
        budgets.alerts.sort_by_key(|alert| !alert.spent);
        // Whether the cap holds depends on the size of the call, so it is an alert from the first that it held.
        let tokens = budgets.token_alert();
        if budgets.cap_background && budgets.dismissed(db, &tokens, today)?.is_some() {
            budgets.alerts.push(tokens);
        }
        Ok(budgets)
    }

    fn token_alert(&self) -> BudgetAlert {
        let (used, cap) = (grouped(self.background_tokens_today), grouped(self.background_tokens.into()));
        BudgetAlert {
            budget: BudgetKind::BackgroundTokens,
            spent: true,
            title: "Background work has reached its daily cap".into(),
            detail: format!(
                "It has used {used} of {cap} tokens today. What does not fit is held until tomorrow, \
                 or until you raise the cap in Settings."
            ),
        }
    }

    /// Names an alert in `budget_alerts`. A new period or a new limit makes it a new alert.
    fn key(&self, alert: &BudgetAlert, today: Date) -> (&'static str, String, i64, bool) {
        let (name, day, ceiling) = match alert.budget {
            BudgetKind::Monthly => ("monthly", today.first_of_month(), self.monthly.0),
            BudgetKind::Daily => ("daily", today, self.daily.unwrap_or_default().0),
            BudgetKind::BackgroundTokens => ("background_tokens", today, self.background_tokens.into()),
        };
        (name, day.to_string(), ceiling, alert.spent)
    }

    /// None if the person has not been told yet.
    fn dismissed(&self, db: &Connection, alert: &BudgetAlert, today: Date) -> Result<Option<bool>> {
        let select = "select dismissed from budget_alerts where (budget, day, ceiling, spent) = (?, ?, ?, ?)";
        Ok(db.prepare_cached(select)?.query_row(self.key(alert, today), |row| row.get(0)).optional()?)
    }

    fn holds(&self, urgency: Urgency, pricing: &Pricing, tokens: u32) -> Option<BudgetAlert> {
        // A model on this machine spends no money.
        let spent = |alert: &&BudgetAlert| alert.spent && alert.budget != BudgetKind::BackgroundTokens;
        let money = self.alerts.iter().find(spent).filter(|_| !matches!(pricing, Pricing::Local));
        let is_over = self.background_tokens_today + i64::from(tokens.max(1)) > self.background_tokens.into();
        match urgency {
            Urgency::Asked | Urgency::Build => None,
            Urgency::Batch => money.cloned(),
            Urgency::Background => {
                money.cloned().or_else(|| (self.cap_background && is_over).then(|| self.token_alert()))
            }
        }
    }
}

fn money_alert(budget: BudgetKind, used: Money, most: Money, until: &str) -> Option<BudgetAlert> {
    let (name, period) = if budget == BudgetKind::Monthly { ("monthly", "this month") } else { ("daily", "today") };
    let (spent, so_far) = (used >= most, format!("Models have cost {used} of {most} {period}."));
    let (title, detail) = if spent {
        let held = format!("Background work is held until {until}, or until you raise the budget in Settings.");
        (format!("The {name} budget is spent"), format!("{so_far} {held}"))
    } else {
        let percent = i128::from(used.0) * 100 / i128::from(most.0);
        let title = (percent >= WARN_PERCENT).then(|| format!("{percent}% of the {name} budget is spent"))?;
        (title, format!("{so_far} At 100%, background work is held."))
    };
    Some(BudgetAlert { budget, spent, title, detail })
}

/// A count of tokens, as in 1,000,000.
pub fn grouped(number: i64) -> String {
    match number {
        1000.. => format!("{},{:03}", grouped(number / 1000), number % 1000),
        _ => number.to_string(),
    }
}

impl Costs {
    pub fn budgets(&self) -> Result<Budgets> {
        let config = Config::load(&self.store.root)?;
        Budgets::read(&self.store.db.lock(), &config, self.today())
    }

    /// Why such work on this model would be held now, if it would. It tells nobody.
    pub fn hold(&self, urgency: Urgency, cleared: &Cleared) -> Result<Option<BudgetAlert>> {
        let pricing = self.pricing(cleared, self.today())?;
        Ok(self.budgets()?.holds(urgency, &pricing, 0))
    }

    /// Whether a run may start. Fails with [`Code::Held`] and the reason, or gives what to tell the person.
    pub fn admit(&self, urgency: Urgency, cleared: &Cleared) -> Result<Option<BudgetAlert>> {
        let pricing = self.pricing(cleared, self.today())?;
        self.admit_then(&Spender { run: None, urgency, app: None }, &pricing, 0, |_| Ok(()))
    }

    /// Whether a build that has taken these runs may make another call. Fails with [`Code::Held`].
    pub fn admit_after(&self, runs: &[RunId]) -> Result<()> {
        let used = self.of_runs(runs)?.into_values().sum::<Cost>().amount;
        if used == Money::default() { Ok(()) } else { within_cap(used, self.budgets()?.build) }
    }

    /// `enter` runs under the lock that the budgets were read under, so two calls cannot both take the day's last.
    pub(crate) fn admit_then(
        &self,
        spender: &Spender,
        pricing: &Pricing,
        tokens: u32,
        enter: impl FnOnce(&mut Connection) -> Result<()>,
    ) -> Result<Option<BudgetAlert>> {
        let (config, today) = (Config::load(&self.store.root)?, self.today());
        let is_local = matches!(pricing, Pricing::Local);
        let mut db = self.store.db.lock();
        let budgets = Budgets::read(&db, &config, today)?;
        if let Some(alert) = budgets.holds(spender.urgency, pricing, tokens) {
            drop(db);
            self.sound(&budgets, &alert)?;
            return Err(Error::new(Code::Held, alert.to_string()));
        }
        if spender.urgency == Urgency::Build && !is_local {
            let so_far = spender.run.map(|run| report::of_run(&db, run)).transpose()?.flatten();
            within_cap(so_far.unwrap_or_default().amount, budgets.build)?;
        }
        enter(&mut db)?;
        Ok(budgets.alerts.into_iter().find(|alert| alert.budget != BudgetKind::BackgroundTokens && !is_local))
    }

    /// The alerts that need the person.
    pub fn alerts(&self) -> Result<Vec<BudgetAlert>> {
        // A broken config is reported by itself.
        let Ok(config) = Config::load(&self.store.root) else { return Ok(Vec::new()) };
        let (db, today) = (self.store.db.lock(), self.today());
        let (budgets, mut alerts) = (Budgets::read(&db, &config, today)?, Vec::new());
        for alert in &budgets.alerts {
            if budgets.dismissed(&db, alert, today)? != Some(true) {
                alerts.push(alert.clone());
            }
        }
        Ok(alerts)
    }

    /// Takes an alert out of Needs you. Whatever it holds stays held.
    pub fn dismiss(&self, budget: BudgetKind) -> Result<()> {
        let budgets = self.budgets()?;
        if let Some(alert) = budgets.alerts.iter().find(|alert| alert.budget == budget) {
            let insert = "insert or replace into budget_alerts values (?, ?, ?, ?, true)";
            self.store.db.lock().execute(insert, budgets.key(alert, self.today()))?;
            self.store.changes.announce(Change::Costs);
        }
        Ok(())
    }

    /// After money was spent.
    pub(crate) fn sound_alerts(&self) -> Result<()> {
        // The config may have broken during the call, which is no reason to lose its answer.
        let Ok(budgets) = self.budgets() else { return Ok(()) };
        budgets.alerts.iter().try_for_each(|alert| self.sound(&budgets, alert))
    }

    fn sound(&self, budgets: &Budgets, alert: &BudgetAlert) -> Result<()> {
        let (budget, day, ceiling, spent) = budgets.key(alert, self.today());
        let insert = "insert or ignore into budget_alerts values (?, ?, ?, ?, false)";
        if self.store.db.lock().execute(insert, params![budget, day, ceiling, spent])? > 0 {
            self.store.changes.announce(Change::Costs);
            self.notify.get().inspect(|notify| notify(alert));
        }
        Ok(())
    }
}

pub(crate) fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn within_cap(used: Money, cap: Money) -> Result<()> {
    let advice = "The draft is kept. Retry to allow as much again, or raise the cap in Settings.";
    let message = format!("This has cost {used}, and the cap for one build is {cap}. {advice}");
    if used < cap { Ok(()) } else { Err(Error::new(Code::Held, message)) }
}
