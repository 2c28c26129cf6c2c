//! Drives the official SDK's client, which starts `whittle mcp` itself.

use std::ffi::OsStr;

use serde_json::{Value, json};
use whittle_e2e::{Running, World, executable, repository};

pub const NAME: &str = "test-client";

pub struct Sdk {
    pub node: Running,
    requests: u32,
}

impl Sdk {
    /// `prompts` says whether it supports elicitation.
    pub fn start(world: &World, name: &str, prompts: bool, args: &[&str]) -> Self {
        let whittle = executable("whittle");
        Self::of(world, name, prompts, [whittle.to_str().unwrap(), "mcp"].iter().chain(args))
    }

    /// As the client of any server.
    pub fn of(world: &World, name: &str, prompts: bool, command: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let mut node = world.command(crate::fixtures::node());
        node.arg(repository().join("tests/e2e/tests/e2e/mcp/client.mjs")).args([name, &prompts.to_string()]);
        Self { node: Running::start(node.args(command)), requests: 0 }
    }

    pub fn send(&mut self, line: Value) {
        self.node.input(&format!("{line}\n"));
    }

    /// Also fails if the server has printed anything but protocol.
    #[track_caller]
    pub fn event(&mut self, event: &str) -> Value {
        let output = self.node.wait_for_output(&format!(r#"{{"event":"{event}""#));
        assert!(!output.contains(r#"{"event":"fault""#), "{output}");
        let mut lines = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["event"] == event).map_or_else(|| self.event(event), |line| line["value"].clone())
    }

    pub fn was_prompted(&mut self) -> bool {
        self.node.wait_for_output("").contains(r#"{"event":"prompt"#)
    }

    #[track_caller]
    pub fn tools(&mut self) -> Value {
        let id = self.begin("", Value::Null);
        self.event(&format!("reply {id}"))["tools"].take()
    }

    pub fn begin(&mut self, tool: &str, input: Value) -> u32 {
        self.requests += 1;
        self.send(json!({ "id": self.requests, "tool": tool, "input": input }));
        self.requests
    }

    /// The text of the result, or of the tool error.
    #[track_caller]
    pub fn finish(&mut self, id: u32) -> Result<String, String> {
        let reply = self.event(&format!("reply {id}"));
        let parts = reply["content"].as_array().unwrap_or_else(|| panic!("{reply}"));
        let text = parts.iter().map(|part| part["text"].as_str().unwrap()).collect::<Vec<_>>().join("\n");
        if reply["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    pub fn tool(&mut self, tool: &str, input: Value) -> Result<String, String> {
        let id = self.begin(tool, input);
        self.finish(id)
    }

    #[track_caller]
    pub fn json(&mut self, tool: &str, input: Value) -> Value {
        serde_json::from_str(&self.tool(tool, input).unwrap()).unwrap()
    }
}
