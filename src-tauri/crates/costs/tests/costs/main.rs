//! Costs on a real store, ledger and routing policy, with a clock that stands still. Nothing is sent.

mod bills;
mod budgets;
mod metering;

use std::sync::Arc;

use jiff::{SignedDuration, civil::date, tz::TimeZone};
use parking_lot::Mutex;
use whittle_costs::*;
use whittle_gate::{Channel, Gate, NewRun, RunKind, Usage};
use whittle_models::{Cleared, Environment, Models};
use whittle_store::{Classification, Clock, Code, Result, Root, RunId, Store};

const ROUTES: &str = r#"
[routes.claude]
kind = "anthropic"
base_url = "http://127.0.0.1:9"
[routes.gateway]
kind = "openai-compatible"
base_url = "http://127.0.0.1:9/v1"
[routes.lab]
kind = "openai-compatible"
base_url = "http://127.0.0.1:9/v1"
location = "local"
[routes.code]
kind = "claude-code"
"#;

/// Set to a dollar for a thousand tokens, in or out.
const PRICED: &str = "gateway:priced";
const UNPRICED: &str = "gateway:unheard-of";
const LOCAL: &str = "lab:small";

/// It is the morning of 10 March 2027 in Tokyo, and still the 9th in UTC.
struct Till {
    store: Arc<Store>,
    gate: Arc<Gate>,
    models: Arc<Models>,
    costs: Arc<Costs>,
    /// The titles of the alerts that were passed on.
    told: Arc<Mutex<Vec<String>>>,
    folder: tempfile::TempDir,
}

impl Till {
    fn new(budget: &str) -> Self {
        let now = date(2027, 3, 10).at(8, 0, 0, 0).to_zoned_datetime(TimeZone::fixed(jiff::tz::offset(9)));
        let folder = tempfile::tempdir().unwrap();
        let root = Root::locate(Some(folder.path().join("root"))).unwrap();
        let store = Store::open(root, Clock::stopped(now.unwrap())).unwrap();
        std::fs::write(store.root.config(), format!("{ROUTES}[budget]\n{budget}\n")).unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        let (costs, told) = (Costs::open(store.clone(), gate.clone()).unwrap(), Arc::<Mutex<Vec<String>>>::default());
        let heard = told.clone();
        costs.on_alert(move |alert| heard.lock().push(alert.title.clone()));
        let till =
            Self { models: Models::new(store.clone(), Environment::default()), store, gate, costs, told, folder };
        till.price(PRICED, ["1000", "", "", "1000"]).unwrap();
        till
    }

    fn price(&self, model: &str, rates: [&str; 4]) -> Result<()> {
        let (provider, model) = model.split_once(':').unwrap();
        let (provider, model, rates) = (provider.into(), model.into(), rates.map(String::from));
        self.costs.set_price(&PriceForm { provider, model, rates, ..PriceForm::default() }, Mark::Point)
    }

    fn cleared(&self, model: &str) -> Cleared {
        self.models.clear(Some(&model.parse().unwrap()), Classification::LowSensitive, false).unwrap()
    }

    /// A run of schedule 7.
    fn run(&self, kind: RunKind, app: Option<&str>) -> RunId {
        let (title, channel, app) = ("Work".into(), Channel::Scheduled, app.map(|app| app.parse().unwrap()));
        let run = NewRun { kind, title, channel, app, classification: None, route: None, model: None };
        self.gate.ledger.begin_for(&run, 7).unwrap()
    }

    fn meter(&self, run: Option<RunId>, urgency: Urgency, model: &str, tokens: u32) -> Result<Meter<'_>> {
        self.costs.meter(&Spender { run, urgency, app: None }, &self.cleared(model), tokens)
    }

    /// One whole call that the person asked for.
    fn spend(&self, model: &str, usage: Usage) -> Cost {
        self.meter(None, Urgency::Asked, model, 0).unwrap().record(usage, false).unwrap()
    }

    fn wait_days(&self, days: i64) {
        self.store.clock.advance(SignedDuration::from_hours(24 * days));
    }
}

fn input(input_tokens: u32) -> Usage {
    Usage { model_calls: 1, input_tokens, ..Usage::default() }
}
