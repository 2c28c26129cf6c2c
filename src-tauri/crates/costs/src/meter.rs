//! The meter around one model call. The call is written down as cut before it is sent, and put right when it ends,
//! so neither a crash nor a second call at the same moment gets anything for nothing.

use jiff::civil::Date;
use rusqlite::{Connection, ToSql, params, params_from_iter};
use whittle_gate::{Channel, RunKind, Usage};
use whittle_models::{Cleared, ModelId, RouteKind};
use whittle_store::{AppId, Change, Result, RunId};

use crate::{BudgetAlert, Cost, Costs, Money, Urgency, cost::COLUMNS, prices::Pricing};

/// On whose account a call is made.
#[derive(Clone, Debug)]
pub struct Spender {
    /// It gives the surface and the asker.
    pub run: Option<RunId>,
    pub urgency: Urgency,
    /// The app that asks, where that is not the run's own.
    pub app: Option<AppId>,
}

#[must_use = "a call that is not recorded stays cut"]
pub struct Meter<'a> {
    costs: &'a Costs,
    account: Account,
    pricing: Pricing,
    /// Claude Code works its figure out from list prices, whatever the person's plan charges.
    reports_an_estimate: bool,
    /// For background work.
    set_aside: Option<i64>,
    alert: Option<BudgetAlert>,
}

struct Account {
    run: Option<RunId>,
    day: Date,
    model: ModelId,
    kind: RunKind,
    app: Option<AppId>,
    channel: Channel,
    source: Option<u32>,
}

impl Costs {
    /// Admits one call and fixes its price. `tokens` is the most that it may use, prompt and answer together.
    pub fn meter(&self, spender: &Spender, cleared: &Cleared, tokens: u32) -> Result<Meter<'_>> {
        let run = spender.run.map(|run| self.gate.ledger.run(run)).transpose()?;
        let (kind, channel, source, app) =
            run.map_or((RunKind::Call, Channel::User, None, None), |run| (run.kind, run.channel, run.source, run.app));
        let (day, model, app) = (self.today(), cleared.model().clone(), spender.app.clone().or(app));
        let mut meter = Meter {
            costs: self,
            account: Account { run: spender.run, day, model, kind, app, channel, source },
            pricing: self.pricing(cleared, day)?,
            reports_an_estimate: cleared.kind() == RouteKind::ClaudeCode,
            set_aside: (spender.urgency == Urgency::Background).then_some(tokens.into()),
            alert: None,
        };
        let enter = |db: &mut Connection| meter.account.add(db, meter.pending(), meter.set_aside.unwrap_or(0));
        meter.alert = self.admit_then(spender, &meter.pricing, tokens, enter)?;
        Ok(meter)
    }
}

impl Meter<'_> {
    /// What to tell the person, whose work goes on.
    pub fn alert(&self) -> Option<&BudgetAlert> {
        self.alert.as_ref()
    }

    /// `cut` says that it was stopped or broke off after it was sent. A request that was turned away has no usage
    /// and is not cut, and leaves no trace.
    pub fn record(self, usage: Usage, cut: bool) -> Result<Cost> {
        let cost = if usage == Usage::default() && !cut { Cost::default() } else { self.cost(&usage, cut) };
        // Where the provider did not say what was used, all that was set aside stays spent.
        let is_known = cost.calls == 0 || usage.input_tokens > 0;
        let used = cost.input_tokens + cost.output_tokens;
        let background = self.set_aside.map_or(0, |aside| if is_known { used - aside } else { (used - aside).max(0) });
        self.account.add(&mut self.costs.store.db.lock(), cost - self.pending(), background)?;
        self.costs.store.changes.announce(Change::Costs);
        if cost.amount > Money::default() {
            self.costs.sound_alerts()?;
        }
        Ok(cost)
    }

    fn pending(&self) -> Cost {
        self.cost(&Usage::default(), true)
    }

    fn cost(&self, usage: &Usage, cut: bool) -> Cost {
        let calls = usage.model_calls.max(1).into();
        let mut cost = Cost {
            calls,
            input_tokens: usage.input_tokens.into(),
            cached_tokens: usage.cached_tokens.min(usage.input_tokens).into(),
            output_tokens: usage.output_tokens.into(),
            ..Cost::default()
        };
        // A zero from Claude Code means that it does not know the model's price either.
        let reported = usage.cost_micros.filter(|&amount| amount > 0 || !self.reports_an_estimate);
        let reported = reported.map(|micros| Money(micros.saturating_mul(1000).min(Money::MOST.0 as u64) as i64));
        let (amount, is_estimate) = match (&self.pricing, reported) {
            (Pricing::Local, _) => return Cost { local: calls, ..cost },
            (Pricing::Unknown, None) => return Cost { unpriced: calls, ..cost },
            (Pricing::Own(tariff), Some(_)) if self.reports_an_estimate => (tariff.charge(usage), true),
            (_, Some(amount)) => (amount, self.reports_an_estimate),
            (Pricing::Timed(rate), None) => (rate.charge(usage.audio_seconds), true),
            (Pricing::Own(tariff) | Pricing::Listed(tariff), None) => (tariff.charge(usage), true),
        };
        cost.amount = amount;
        cost.estimated = if is_estimate { calls } else { 0 };
        let counted = if matches!(self.pricing, Pricing::Timed(_)) { usage.audio_seconds } else { usage.input_tokens };
        cost.cut = (cut || (counted == 0 && reported.is_none())).into();
        cost
    }
}

impl Account {
    fn add(&self, db: &mut Connection, cost: Cost, background_tokens: i64) -> Result<()> {
        // The ledger's next commit takes this to the disk too, so the first token waits for no flush of ours.
        db.pragma_update(None, "synchronous", "normal")?;
        let added = self.write(db, cost, background_tokens);
        db.pragma_update(None, "synchronous", "full")?;
        Ok(added?)
    }

    fn write(&self, db: &mut Connection, cost: Cost, background_tokens: i64) -> rusqlite::Result<()> {
        let transaction = db.transaction()?;
        let (day, figures) = (self.day.to_string(), cost.figures());
        let add = |table: &str, key: &[&dyn ToSql], more: &str| {
            let slots = vec!["?"; key.len() + figures.len()].join(", ");
            let sums = COLUMNS.map(|column| format!("{column} = {column} + excluded.{column}")).join(", ");
            let values = key.iter().copied().chain(figures.iter().map(|figure| figure as &dyn ToSql));
            let insert = format!("insert into {table} values ({slots}) on conflict do update set {sums}{more}");
            transaction.prepare_cached(&insert)?.execute(params_from_iter(values))
        };
        let (route, model) = (self.model.route(), self.model.model());
        let (app, source) = (self.app.as_ref().map_or("", AppId::as_str), self.source.unwrap_or(0));
        let key = params![day, route, model, self.kind, app, self.channel, source, background_tokens];
        add("cost_days", key, ", background_tokens = background_tokens + excluded.background_tokens")?;
        if let Some(run) = self.run {
            add("cost_runs", params![run.0], "")?;
        }
        if cost.calls < 0 {
            transaction.execute("delete from cost_days where day = ? and calls = 0", [&day])?;
            transaction.execute("delete from cost_runs where run = ? and calls = 0", [self.run.map(|run| run.0)])?;
        }
        transaction.commit()
    }
}
