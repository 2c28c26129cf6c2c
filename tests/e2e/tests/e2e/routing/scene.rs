//! A host with a local model, `lab`, and a route `far` whose server is a sink: what that receives has left.

use std::fs;

use serde_json::{Value, json};
use whittle_api::{Client, Command, commands::*, wire::Channel};
use whittle_e2e::{Running, World, wait_for};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::{Error, Result};

use crate::fixtures::plants;

pub const LOW: &str = "low_sensitive";
pub const INTERNAL: &str = "internal";
pub const PRIVATE: &str = "private_sensitive";
pub const CLASSIFICATIONS: [&str; 3] = [LOW, INTERNAL, PRIVATE];

/// How `far` is set up, and what the person says to it.
#[derive(Clone, Copy, Debug)]
pub struct Far {
    pub location: &'static str,
    pub model: &'static str,
    /// The policy in `config.toml`.
    pub policy: &'static str,
    /// All of `routing.local.toml`.
    pub narrowing: &'static str,
    pub confirmed: bool,
}

/// All that a cloud route can be allowed.
pub const OPEN: Far = Far {
    location: "cloud",
    model: "far:big",
    policy: "[policy.internal]\nallow = ['far']",
    narrowing: "",
    confirmed: true,
};
pub const LOCAL: Far = Far { location: "local", ..OPEN };

pub struct Scene {
    pub lab: ScriptedModel,
    client: Client,
    _host: Running,
    pub world: World,
}

impl Scene {
    pub fn new() -> Self {
        Self::in_world(World::headless())
    }

    pub fn in_world(world: World) -> Self {
        let lab = ScriptedModel::start([]);
        world.configure(&lab.config());
        let host = world.serve();
        Self { lab, client: world.client(Channel::User), _host: host, world }
    }

    pub fn try_call<C: Command>(&mut self, args: Value) -> Result<Value> {
        self.client.call::<C>(serde_json::from_value(args).unwrap()).map(|output| json!(output))
    }

    #[track_caller]
    pub fn call<C: Command>(&mut self, args: Value) -> Value {
        self.try_call::<C>(args).unwrap()
    }

    /// Plants under another id, with one plant.
    pub fn install(&mut self, app: &str, classification: &str, plant: &str) {
        Running::start(self.world.command("cp").args(["-r", &plants(), app])).finish().exited(0);
        self.world.json(&["install", app, "--classification", classification]);
        self.call::<Call>(json!({ "app": app, "operation": "plants.create", "input": { "name": plant } }));
    }

    /// Points `far` at a new sink. Memory is on.
    pub fn sink(&self, far: Far, script: impl IntoIterator<Item = Turn>) -> ScriptedModel {
        let sink = ScriptedModel::start(script);
        self.point(far, &sink);
        sink
    }

    pub fn point(&self, Far { location, policy, narrowing, .. }: Far, sink: &ScriptedModel) {
        let route = format!("kind = 'openai-compatible'\nbase_url = '{}'\nlocation = '{location}'", sink.url());
        self.world.configure(&format!("{}[memory]\non = true\n[routes.far]\n{route}\n{policy}", self.lab.config()));
        fs::write(self.world.root().local_routing(), narrowing).unwrap();
    }

    /// Sends a message, approves whatever is asked, and gives the conversation's id once the turn is over.
    pub fn ask(&mut self, conversation: &Value, text: &str, choice: Value) -> Result<Value> {
        let sent = self.try_call::<AskSend>(json!({ "conversation": conversation, "text": text, "choice": choice }))?;
        self.finish(&sent["id"]);
        Ok(sent["id"].clone())
    }

    /// A turn of a new conversation with `lab`.
    pub fn ask_lab(&mut self, classification: &str, text: &str, script: impl IntoIterator<Item = Turn>) -> Value {
        self.lab.push(script);
        let choice = json!({ "classification": classification, "loweringConfirmed": true });
        self.ask(&Value::Null, text, choice).unwrap()
    }

    /// Waits for the turn's end, and gives its failure.
    pub fn finish(&mut self, conversation: &Value) -> Option<Error> {
        let named = json!({ "conversation": conversation });
        wait_for("the turn to end", || {
            for approval in self.call::<ListApprovals>(json!({})).as_array().unwrap() {
                self.call::<AnswerApprovals>(json!({ "approvals": [approval["id"]], "approve": true }));
            }
            (self.call::<GetConversation>(named.clone())["state"] == "idle").then_some(())
        });
        serde_json::from_value(self.last_entry(conversation)["failure"].clone()).unwrap()
    }

    pub fn last_entry(&mut self, conversation: &Value) -> Value {
        self.call::<GetThread>(json!({ "conversation": conversation, "limit": 1 }))["entries"][0].clone()
    }

    pub fn last_run(&mut self) -> Value {
        self.call::<ListTraces>(json!({ "limit": 1 }))["runs"][0]["id"].clone()
    }
}

/// The header for a message to `far`, from a person who is willing to lower its classification.
pub fn to(far: Far, classification: &str) -> Value {
    json!({
        "model": far.model,
        "classification": classification,
        "cloudConfirmed": far.confirmed,
        "loweringConfirmed": true,
    })
}

/// Every request, whole.
pub fn received(sink: &ScriptedModel) -> String {
    format!("{:?}", sink.requests())
}
