//! Models as their callers see them, against servers on loopback.

mod dialects;
mod failures;
mod first_run;
mod narrowing;
mod ollama;
mod policy;
mod spending;
#[cfg(target_os = "linux")]
mod system;
mod wires;

use std::{fs, sync::Arc};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use whittle_models::{Cleared, Environment, Key, Message, ModelError, Models, Progress, Reply, Request, ToolSpec};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Classification, Clock, Root, Store};

const KEY: &str = "hush-1234";

struct Rig {
    models: Arc<Models>,
    store: Arc<Store>,
    _folder: tempfile::TempDir,
}

impl Rig {
    fn new(config: &str, environment: Environment) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let clock = Clock::stopped("2030-01-01T12:00:00[UTC]".parse().unwrap());
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), clock).unwrap();
        let rig = Self { models: Models::new(store.clone(), environment), store, _folder: folder };
        rig.write(config);
        rig
    }

    /// The scripted server as the local route `lab`, with no key.
    fn lab(server: &ScriptedModel) -> Self {
        Self::new(&server.config(), Environment::default())
    }

    /// A cloud route named after its kind, with [`KEY`] in its usual variable.
    fn hosted(kind: &str, server: &ScriptedModel, model: &str) -> Self {
        let config = format!("models.default = '{kind}:{model}'\n{}", route(kind, kind, &server.origin()));
        Self::new(&config, Environment::only([(format!("{}_API_KEY", kind.to_uppercase()), KEY)]))
    }

    fn write(&self, config: &str) {
        fs::write(self.store.root.config(), config).unwrap();
    }

    fn config(&self) -> String {
        fs::read_to_string(self.store.root.config()).unwrap()
    }

    fn cleared(&self) -> Cleared {
        self.models.clear(None, Classification::LowSensitive, false).unwrap()
    }

    async fn watch(&self, request: &Request) -> (Result<Reply, ModelError>, Vec<Progress>) {
        let mut seen = Vec::new();
        let reply = self.models.chat(&self.cleared(), request, |one| seen.push(one), &CancellationToken::new()).await.0;
        (reply, seen)
    }

    async fn chat(&self, request: &Request) -> Result<Reply, ModelError> {
        self.watch(request).await.0
    }

    async fn send(&self, cleared: &Cleared) -> Result<Reply, ModelError> {
        self.models.chat(cleared, &ask(), |_| (), &CancellationToken::new()).await.0
    }
}

fn route(name: &str, kind: &str, url: &str) -> String {
    format!("[routes.{name}]\nkind = '{kind}'\nbase_url = '{url}'\n")
}

fn key(text: &str) -> Option<Key> {
    Some(text.to_owned().try_into().unwrap())
}

fn schema() -> Value {
    json!({"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]})
}

fn ask() -> Request {
    Request { system: "Be brief.".into(), messages: vec![Message::user("Hello")], ..Request::default() }
}

fn with_tool() -> Request {
    Request {
        tools: vec![ToolSpec { name: "edit".into(), description: "Edits".into(), parameters: schema() }],
        ..ask()
    }
}

fn with_schema() -> Request {
    Request { schema: Some(schema()), ..ask() }
}

/// The request that follows a reply whose calls all ran, with the conversation stored and read back in between.
fn after(reply: &Reply) -> Request {
    let mut request = with_tool();
    request.messages.push(serde_json::from_str(&json!(reply.message()).to_string()).unwrap());
    request.messages.extend(reply.calls.iter().map(|call| Message::result(call, "Done")));
    request
}

/// Server-sent events, each named after its `type` if it has one.
fn events(events: Value) -> Turn {
    let event = |data: &Value| {
        let name = data["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
        format!("{name}data: {}\n\n", data.as_str().map_or_else(|| data.to_string(), str::to_owned))
    };
    Turn::raw(200, "text/event-stream", events.as_array().unwrap().iter().map(event).collect::<String>())
}

fn texts(seen: &[Progress]) -> Vec<&str> {
    seen.iter().filter_map(|one| if let Progress::Text(text) = one { Some(text.as_str()) } else { None }).collect()
}

fn tokens(reply: &Reply) -> [u32; 3] {
    [reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.output_tokens]
}
