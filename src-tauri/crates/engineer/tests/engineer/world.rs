//! A host in a temporary root, and the turns of a model that builds a reading log.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use serde_json::{Value, json};
use whittle_apps::Apps;
use whittle_costs::Costs;
use whittle_engineer::{Build, BuildId, Engineer, NewBuild, Terms};
use whittle_gate::{Gate, Place};
use whittle_models::{Environment, Models};
use whittle_runner::Runs;
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Clock, Root, Store};

pub const HERE: Place = Place::Window;
pub const PATIENCE: Duration = Duration::from_secs(300);
pub const REQUEST: &str = "a reading log, and how many books I have finished";

pub struct World {
    pub model: ScriptedModel,
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub apps: Arc<Apps>,
    pub engineer: Arc<Engineer>,
    _runtime: tokio::runtime::Runtime,
    _folder: tempfile::TempDir,
}

impl World {
    pub fn new(script: impl IntoIterator<Item = Turn>) -> Self {
        Self::open(tempfile::tempdir().unwrap(), script)
    }

    /// Another host on the root as a crash at this moment would leave it. No app may be in use.
    pub fn after_crash(&self, script: impl IntoIterator<Item = Turn>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = self.store.db.lock();
        copy(self.store.root.path(), folder.path());
        drop(database);
        Self::open(folder, script)
    }

    fn open(folder: tempfile::TempDir, script: impl IntoIterator<Item = Turn>) -> Self {
        let model = ScriptedModel::start(script);
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
        std::fs::write(store.root.config(), model.config()).unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let apps = Apps::open_with_cache(store.clone(), gate.clone(), cache).unwrap();
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let models = Models::new(store.clone(), Environment::default());
        let costs = Costs::open(store.clone(), gate.clone()).unwrap();
        let runs = Runs::new(store.clone(), gate.clone(), models.clone(), costs, runtime.handle().clone());
        let engineer =
            Engineer::open(store.clone(), gate.clone(), apps.clone(), models, runs, runtime.handle().clone());
        Self { model, store, gate, apps, engineer: engineer.unwrap(), _runtime: runtime, _folder: folder }
    }

    /// Runs until the first question or the spec.
    pub fn start(&self) -> Build {
        self.settled(self.engineer.start(HERE, request(false)))
    }

    /// Runs as `build --yes` does.
    pub fn build(&self) -> Build {
        self.settled(self.engineer.start(Place::CommandLine, request(true)))
    }

    /// Waits for the work that a command began.
    pub fn settled(&self, command: whittle_store::Result<Build>) -> Build {
        self.until(command.unwrap().id, |build| !build.work.working)
    }

    /// Looks only when a change is announced, as the window does.
    pub fn until(&self, id: BuildId, wanted: impl Fn(&Build) -> bool) -> Build {
        let (sender, changes) = mpsc::channel();
        self.store.changes.listen(move |_| sender.send(()).is_ok());
        loop {
            let build = self.engineer.get(id).unwrap();
            if wanted(&build) {
                return build;
            }
            changes.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("stuck at {build:#?}"));
        }
    }

    pub fn sent(&self, chat: usize) -> Vec<String> {
        let messages = self.model.chats()[chat].body["messages"].as_array().unwrap().clone();
        messages.iter().map(|message| message["content"].as_str().unwrap_or_default().to_owned()).collect()
    }

    /// Asserts on the last thing that the model was told before that reply.
    #[track_caller]
    pub fn assert_told(&self, chat: usize, parts: &[&str]) {
        let told = self.sent(chat).pop().unwrap();
        assert!(parts.iter().all(|part| told.contains(part)), "wanted {parts:?} in:\n{told}");
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.engineer.shutdown();
    }
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

pub fn request(yes: bool) -> NewBuild {
    NewBuild { request: REQUEST.into(), terms: Terms { yes, ..Terms::default() }, ..NewBuild::default() }
}

pub fn ask(question: &str) -> Turn {
    Turn::call("ask", json!({"question": question, "choices": ["Out of 5", "Out of 10"], "recommended": "out of 10"}))
}

pub fn spec_with(changes: Value) -> Turn {
    Turn::call("spec", spec_json(changes))
}

/// The reading log's spec, with some of its keys replaced.
pub fn spec_json(changes: Value) -> Value {
    let mut spec = json!({
        "name": "Reading Log",
        "icon": "book",
        "purpose": "Keep track of books.",
        "records": [{"name": "books", "fields": [
            {"name": "title", "type": "text", "required": true},
            {"name": "finished", "type": "date"},
        ]}],
        "pages": [{"title": "Books", "shows": "Every book."}],
        "criteria": ["A new book is listed.", "The home page counts finished books."],
    });
    spec.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    spec
}

pub fn spec() -> Turn {
    spec_with(json!({}))
}

pub fn edit(files: impl IntoIterator<Item = Value>) -> Turn {
    Turn::call("edit", json!({"summary": "Counted finished books", "files": Vec::from_iter(files)}))
}

pub fn file(path: &str, content: &str) -> Value {
    json!({"path": path, "content": content})
}

pub fn hunk(path: &str, old: &str, new: &str) -> Value {
    json!({"path": path, "hunks": [{"old": old, "new": new}]})
}

/// Adds a figure to the scaffold's home page.
pub fn stat(column: &str) -> Value {
    let stat = format!("<Stat id=\"done\" label=\"Finished\" query={{sql`select count({column}) from books`}} />");
    hunk("app.tsx", "</Row>", &format!("{stat}</Row>"))
}

pub const LISTED: &str = r#"example("1. listed", (app) => {
  app.call("books.create", { title: "Emma" });
  expect(app.page("/").rows("books")).toHaveLength(1);
});"#;

pub const COUNTED: &str = r#"example("2. counted", (app) => {
  app.call("books.create", { title: "Emma", finished: "2027-03-01" });
  app.call("books.create", { title: "Kim" });
  expect(app.page("/").value("done")).toBe(1);
});"#;

pub fn examples(examples: &[&str]) -> Value {
    file("examples.ts", &format!("import {{ example, expect }} from \"whittle/test\";\n{}\n", examples.join("\n")))
}

/// The one edit that completes the reading log.
pub fn whole() -> Turn {
    edit([stat("finished"), examples(&[LISTED, COUNTED])])
}
