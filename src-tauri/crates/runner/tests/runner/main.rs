//! The runner against a scripted model, with the real gate, ledger and costs.

mod runs;
mod talk;
mod task;
mod window;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use whittle_costs::Costs;
use whittle_gate::{Gate, RunKind};
use whittle_models::{Environment, Models};
use whittle_runner::*;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Classification, Clock, Result, Root, RunId, Store};

/// The run that a bench begins first.
const FIRST: RunId = RunId(1);

struct Bench {
    model: ScriptedModel,
    store: Arc<Store>,
    models: Arc<Models>,
    gate: Arc<Gate>,
    costs: Arc<Costs>,
    runs: Arc<Runs>,
    /// The events of every run but its stream, as `Debug` writes them.
    events: Mutex<Vec<String>>,
    _runtime: tokio::runtime::Runtime,
    _folder: tempfile::TempDir,
}

impl Bench {
    fn new(script: impl IntoIterator<Item = Turn>) -> Self {
        let (folder, model) = (tempfile::tempdir().unwrap(), ScriptedModel::start(script));
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
        std::fs::write(store.root.config(), model.config()).unwrap();
        let (gate, runtime) = (Gate::open(store.clone()).unwrap(), tokio::runtime::Runtime::new().unwrap());
        let models = Models::new(store.clone(), Environment::default());
        let costs = Costs::open(store.clone(), gate.clone()).unwrap();
        let runs = Runs::new(store.clone(), gate.clone(), models.clone(), costs.clone(), runtime.handle().clone());
        Self { model, store, models, gate, costs, runs, events: Mutex::default(), _runtime: runtime, _folder: folder }
    }

    /// Puts `route` in the place of the route's location, and adds `more` to the config.
    fn configured(self, route: &str, more: &str) -> Self {
        let config = self.model.config().replace("location = \"local\"", route);
        std::fs::write(self.store.root.config(), config + more).unwrap();
        self
    }

    /// An actor in Ask, unless `adjust` says otherwise.
    fn launch<T>(
        &self,
        stop: &CancellationToken,
        adjust: impl FnOnce(&mut Launch<'_>),
        work: impl FnOnce(&Runner<'_>) -> Result<T>,
    ) -> Result<T> {
        let watch = |event: Event<'_>| {
            if !matches!(event, Event::Streaming("") | Event::Replied(_)) {
                self.events.lock().push(format!("{event:?}"));
            }
        };
        let mut launch = Launch {
            kind: RunKind::Ask,
            title: "Ask".into(),
            app: None,
            conversation: Some(7),
            subject: None,
            cleared: self.models.clear(None, Classification::LowSensitive, false).unwrap(),
            tier: Tier::Actor,
            untrusted: false,
            standing: true,
            urgency: Urgency::Asked,
            stop,
            watch: &watch,
        };
        adjust(&mut launch);
        self.runs.run(launch, work)
    }

    fn run<T>(&self, work: impl FnOnce(&Runner<'_>) -> Result<T>) -> Result<T> {
        self.launch(&CancellationToken::new(), |_| (), work)
    }

    fn sent(&self, chat: usize) -> Vec<Value> {
        self.model.chats()[chat].body["messages"].as_array().unwrap().clone()
    }

    /// The last thing that the model was told before that reply.
    fn told(&self, chat: usize) -> String {
        self.sent(chat).last().unwrap()["content"].as_str().unwrap().into()
    }

    fn seen(&self, start: &str) -> Vec<String> {
        self.events.lock().iter().filter(|event| event.starts_with(start)).cloned().collect()
    }

    fn until_seen(&self, start: &str) {
        until(|| !self.seen(start).is_empty());
    }
}

fn until(ready: impl Fn() -> bool) {
    let patience = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while !ready() {
        assert!(std::time::Instant::now() < patience, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

fn tool<'a>(name: &str, effect: Effect, run: impl Fn(Value) -> Result<String, ToolError> + 'a) -> Offered<'a> {
    let spec = ToolSpec { name: name.into(), description: String::new(), parameters: json!({ "type": "object" }) };
    Offered { spec, effect, run: Box::new(run) }
}

fn talk<'a>(tools: &'a [Offered<'a>]) -> Talk<'a> {
    Talk { system: "System.", tools, steps: 40, news: &|| Ok(None), save: &|_| Ok(()) }
}

fn ask(runner: &Runner<'_>, tools: &[Offered<'_>]) -> Result<String> {
    Ok(runner.converse(&talk(tools), &mut Conversation::new("Go."))?)
}
