//! The real Claude Code in a world of its own, where the only thing to reach is a scripted model.

use std::{
    env, fs,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::PathBuf,
    process::Command,
    thread,
};

use serde_json::{Value, json};
use whittle_api::{
    commands::{AskSend, AskStop, GetConversation, GetThread},
    wire::Channel,
};
use whittle_e2e::{Running, World, executable, wait_for, wait_until};
use whittle_scripted_model::{ScriptedModel, Turn};

pub const CLAUDE: &str = "claude:sonnet";

/// Set in the second run of a test, to the network that the first had.
const OUTER_NETWORK: &str = "WHITTLE_TEST_OUTER_NETWORK";

/// Runs the calling test again in a network that has only loopback, and there runs `test`.
pub fn isolated(test: impl FnOnce(&mut Scene)) {
    let network = fs::read_link("/proc/self/ns/net").unwrap();
    if let Some(outer) = env::var_os(OUTER_NETWORK) {
        assert_ne!(network, outer);
        return test(&mut Scene::new());
    }
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let mut again = Command::new("unshare");
    again.args((!is_root).then_some("--map-root-user")).args(["--net", "sh", "-c"]);
    again.args([r#"PATH=/usr/sbin:/sbin:$PATH ip link set lo up && exec "$@""#, "sh"]).arg(env::current_exe().unwrap());
    let ended =
        again.args(["--exact", thread::current().name().unwrap()]).env(OUTER_NETWORK, network).output().unwrap();
    let printed = String::from_utf8_lossy(&ended.stdout) + String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.success() && printed.contains("1 passed"), "{printed}");
}

pub struct Scene {
    pub world: World,
    pub model: ScriptedModel,
    /// A local route beside it, `lab`.
    pub lab: ScriptedModel,
    pub host: Option<Running>,
}

impl Scene {
    fn new() -> Self {
        let installed = executable("whittle").with_file_name("../claude-code/node_modules/.bin/claude");
        let claude = installed.canonicalize().expect("Claude Code is missing: run `cargo xtask test`");
        let (mut world, model, lab) = (World::headless(), ScriptedModel::start([]), ScriptedModel::start([]));
        let bin = world.home().join("bin");
        fs::create_dir(&bin).unwrap();
        symlink(&claude, bin.join("claude")).unwrap();
        symlink(claude, bin.join("real")).unwrap();
        symlink(executable("whittle"), bin.join("whittle")).unwrap();
        world.set("PATH", format!("{}:/usr/bin:/bin", bin.display()));
        world.set("WHITTLE_ROOT", world.home().join("it's a root"));
        world.set("CLAUDE_CONFIG_DIR", world.home().join("claude"));
        world.set("CLAUDE_CODE_TMPDIR", world.home().join("runtime"));
        world.set("ANTHROPIC_BASE_URL", model.origin());
        world.set("ANTHROPIC_API_KEY", "dummy");
        world.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
        let scene = Self { world, model, lab, host: None };
        scene.configure("");
        scene
    }

    pub fn configure(&self, more: &str) {
        let routes = self.lab.config().replace("lab:scripted", CLAUDE);
        let claude = "[routes.claude]\nkind = \"claude-code\"\n[policy.internal]\nallow = [\"claude\", \"lab\"]";
        self.world.configure(&format!("{routes}\n{claude}\n{more}"));
    }

    /// Puts a script in the place of `claude`. The real one stays as `real`.
    pub fn replace_claude(&self, script: &str) {
        let claude = self.world.home().join("bin/claude");
        let _ = fs::remove_file(&claude);
        fs::write(&claude, format!("#!/bin/sh\n{script}")).unwrap();
        fs::set_permissions(&claude, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn folder(&self) -> PathBuf {
        self.world.root().path().join("conversations/1")
    }

    pub fn call<C: whittle_api::Command>(&self, args: Value) -> Value {
        let mut client = self.world.client(Channel::User);
        serde_json::to_value(client.call::<C>(serde_json::from_value(args).unwrap()).unwrap()).unwrap()
    }

    /// Starts conversation 1.
    pub fn begin(&mut self, tier: &str, text: &str, script: impl IntoIterator<Item = Turn>) {
        self.host.get_or_insert_with(|| self.world.serve());
        self.model.push(script);
        self.call::<AskSend>(json!({ "text": text, "choice": { "tier": tier, "cloudConfirmed": true } }));
    }

    pub fn say(&self, model: &str, text: &str) {
        let choice = json!({ "model": model, "cloudConfirmed": true });
        self.call::<AskSend>(json!({ "conversation": 1, "text": text, "choice": choice }));
    }

    pub fn conversation(&self) -> Value {
        self.call::<GetConversation>(json!({ "conversation": 1 }))
    }

    /// The thread's entries of one kind.
    pub fn entries(&self, kind: &str) -> Vec<Value> {
        let thread = self.call::<GetThread>(json!({ "conversation": 1 }));
        let entries = thread["entries"].as_array().unwrap().iter();
        entries.filter(|entry| entry["kind"] == kind).cloned().collect()
    }

    pub fn statuses(&self) -> Vec<Value> {
        self.entries("tool").iter().map(|tool| tool["status"].clone()).collect()
    }

    /// Waits for the turn to end, and gives its last entry.
    #[track_caller]
    pub fn end(&self) -> Value {
        wait_until("the turn to end", || self.conversation()["state"] == "idle");
        self.entries("end").pop().unwrap()
    }

    /// Gives the last entry of the stopped turn.
    #[track_caller]
    pub fn stop(&self) -> Value {
        self.call::<AskStop>(json!({ "conversation": 1 }));
        let end = self.end();
        assert_eq!(end["failure"]["code"], "cancelled");
        end
    }

    /// Waits for a turn that must end well.
    #[track_caller]
    pub fn answer(&self) -> Value {
        assert_eq!(self.end()["failure"], Value::Null);
        self.entries("answer").pop().unwrap()["text"].take()
    }

    /// Waits for the next question, and answers it with `approve` or `deny`.
    #[track_caller]
    pub fn decide(&self, verb: &str) -> Value {
        let question = wait_for("a question", || {
            assert_ne!(self.conversation()["state"], "idle", "{:?} {:?}", self.entries("tool"), self.entries("end"));
            self.world.json(&["approvals"]).get(0).cloned()
        });
        self.world.json(&["approvals", verb, &question["id"].to_string()]);
        question
    }

    /// The whole of the latest request to Claude.
    pub fn sent(&self) -> String {
        self.model.chats().last().unwrap().body.to_string()
    }

    /// The tools that a request offered, less the one that stands for none.
    pub fn offered(&self, request: usize) -> Vec<String> {
        let tools = self.model.chats()[request].body["tools"].as_array().cloned().unwrap_or_default();
        let names = tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned());
        names.filter(|name| name != "DeferredToolPlaceholder").collect()
    }
}
