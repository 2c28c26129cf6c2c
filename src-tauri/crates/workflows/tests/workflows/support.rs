use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use whittle_apps::{Apps, InstallOptions};
use whittle_gate::{Approval, Caller, Gate, Place, Status};
use whittle_store::{Clock, Result, Root, RunId, Store};
use whittle_workflows::{Arguments, StepState, Workflow, WorkflowRun, Workflows};

pub const HERE: Place = Place::CommandLine;
const SCHEMA: &str = "
    create table lists (id integer primary key, name text not null unique, day date);
    create table items (
      id integer primary key, list_id integer not null references lists, what text not null, count integer, cost money);";
const CODE: &str = r#"
    import { page, write, external, fail, z } from "whittle";
    export const refuse = write("Refuse", {}, () => fail("Not now."));
    export const send = external("Send", { text: z.string() }, ({ text }) => { throw new Error(text); });
    export const note = write("Note", { text: z.string().min(3) }, () => {});
    export const relay = external("Relay", { text: z.string() }, ({ text }) => note({ text }));
    export const home = page("/", "Home", () => "Hello");"#;

/// Two apps of the same shape, `shop` and `diary`, on 14 March 2027.
pub struct World {
    pub workflows: Arc<Workflows>,
    pub apps: Arc<Apps>,
    pub gate: Arc<Gate>,
    pub store: Arc<Store>,
    pub clock: Clock,
    folder: TempDir,
}

impl World {
    pub fn new() -> Self {
        let now: jiff::Timestamp = "2027-03-14T12:00:00Z".parse().unwrap();
        let (folder, clock) =
            (tempfile::tempdir().unwrap(), Clock::stopped(now.to_zoned_datetime(jiff::tz::TimeZone::UTC)));
        let store = Store::open(Root::locate(Some(folder.path().join("root"))).unwrap(), clock.clone()).unwrap();
        std::fs::write(store.root.config(), "[display]\nlocale = 'en-GB'\n").unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        gate.approvals.attend_always();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let apps = Apps::open_with_cache(store.clone(), gate.clone(), cache).unwrap();
        let workflows = Workflows::open(store.clone(), gate.clone(), apps.clone()).unwrap();
        let world = Self { workflows, apps, gate, store, clock, folder };
        world.install("shop", "");
        world.install("diary", "");
        world
    }

    /// With the operation `refuse` renamed, if there is a suffix.
    pub fn install(&self, app: &str, suffix: &str) {
        let folder = self.folder.path().join(app);
        std::fs::create_dir_all(folder.join("migrations")).unwrap();
        std::fs::write(folder.join("app.toml"), format!("name = \"{app}\"")).unwrap();
        std::fs::write(folder.join("migrations/001_lists.sql"), SCHEMA).unwrap();
        std::fs::write(folder.join("app.tsx"), CODE.replace("const refuse", &format!("const refuse{suffix}"))).unwrap();
        self.apps.install(HERE, &folder, InstallOptions::default()).unwrap();
        assert!(self.apps.get(&app.parse().unwrap()).is_ok());
    }

    pub fn call(&self, app: &str, operation: &str, input: Value) -> Value {
        let result = self.apps.call(Caller::Person(HERE), &app.parse().unwrap(), operation, &input).unwrap();
        serde_json::from_str(result.get()).unwrap()
    }

    pub fn column(&self, app: &str, table: &str, column: &str) -> Value {
        let rows = self.call(app, &format!("{table}.list"), json!({}));
        rows.as_array().unwrap().iter().map(|row| row[column].clone()).collect()
    }

    pub fn save(&self, parameters: Value, steps: Value) -> Result<Workflow> {
        let name = format!("Workflow {}", self.workflows.list().unwrap().len());
        let definition = json!({ "name": name, "parameters": parameters, "steps": steps });
        self.workflows.save(HERE, None, serde_json::from_value(definition).unwrap())
    }

    /// As when the person presses Run.
    pub fn press(&self, workflow: &Workflow, arguments: Value) -> Result<WorkflowRun> {
        let arguments: Arguments = serde_json::from_value(arguments).unwrap();
        Ok(self.ended(self.workflows.start(HERE, workflow.id, &arguments, Some(&workflow.fingerprint))?))
    }

    pub fn start_unseen(&self, workflow: &Workflow) -> RunId {
        self.workflows.start(HERE, workflow.id, &Arguments::default(), None).unwrap()
    }

    pub fn ended(&self, run: RunId) -> WorkflowRun {
        wait_for(|| Some(self.workflows.run(run).unwrap()).filter(|run| run.status != Status::Running))
    }

    pub fn question(&self) -> Approval {
        wait_for(|| self.gate.approvals.pending().pop())
    }

    pub fn answer(&self, approve: bool) {
        self.gate.approvals.answer(self.question().id, approve, HERE).unwrap();
    }
}

fn wait_for<T>(look: impl Fn() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn step(name: &str, app: &str, operation: &str, input: Value) -> Value {
    json!({ "name": name, "app": app, "operation": operation, "input": input })
}

pub fn with(mut step: Value, key: &str, value: Value) -> Value {
    step[key] = value;
    step
}

/// A list, and then an item on it.
pub fn two_steps() -> Value {
    json!([
        step("list", "shop", "lists.create", json!({ "name": "Market" })),
        step("item", "shop", "items.create", json!({ "list_id": { "step": "list", "path": "id" }, "what": "Tea" })),
    ])
}

pub fn states(run: &WorkflowRun) -> Vec<StepState> {
    run.steps.iter().map(|step| step.state).collect()
}
