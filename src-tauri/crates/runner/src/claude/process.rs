//! One running Claude Code: starting it, and the part of its control channel that needs no decision.

use std::{
    collections::{HashMap, VecDeque},
    fs,
    time::Duration,
};

use serde_json::{Map, Value, json};
use whittle_models::ToolSpec;
use whittle_store::{Code, Error, Result, files::real_path};

use super::{
    link::Link,
    own_tools::Bounds,
    program::{self, Grant, History, Start},
    session::{self, Session},
};
use crate::{Conversation, Runner};

/// Not "whittle", which the person's own settings may use for `whittle mcp`.
const SERVER: &str = "host";
pub(super) const PREFIX: &str = "mcp__host__";
pub(super) const BEFORE_CALL: &str = "PreToolUse";
pub(super) const AFTER_CALLS: &str = "PostToolBatch";

const STARTING: Duration = Duration::from_secs(120);
/// Longer than its own limits on a request or a command.
pub(super) const SILENCE: Duration = Duration::from_secs(30 * 60);
/// It must never tire of waiting for Whittle, whose own questions expire long before this.
const WAIT_FOR_US: Duration = Duration::from_secs(24 * 60 * 60);
/// A longer result would be put in a file, which a model with only Whittle's tools cannot read.
const MAX_RESULT_CHARACTERS: u32 = 500_000;

const OWN_TOOLS: &str = "\n\nYou also have Claude Code's tools. The working directory is this conversation's own \
    folder. Reach the person's apps only with Whittle's tools, never through files or the `whittle` command.";

pub(super) struct Process<'a> {
    pub runner: &'a Runner<'a>,
    pub link: Link,
    pub system: String,
    pub specs: Vec<ToolSpec>,
    pub grant: Grant<'a>,
    pub bounds: Bounds,
    /// The conversation that its session is kept for.
    number: Option<u32>,
    session: Option<String>,
    /// The names of all the tools that it offers the model.
    pub offered: Vec<String>,
    /// Messages that came before their turn.
    pub held: VecDeque<Value>,
    /// The results that it has given the model, by call, and whether each is a failure.
    pub results: HashMap<String, (String, bool)>,
    pub stage: Stage,
    /// Its running total in dollars, which includes earlier turns, as of the last call that was costed.
    pub total: Option<f64>,
}

pub(super) enum Stage {
    /// It waits for a message.
    Idle,
    Working,
    /// It asks the model again once this request is answered.
    Paused(Value),
}

impl<'a> Process<'a> {
    /// Also gives the message that brings it up to date. Only a conversation with a `number` has a session.
    pub fn start(
        runner: &'a Runner<'a>,
        system: &str,
        specs: &[ToolSpec],
        grant: Grant<'a>,
        number: Option<u32>,
        conversation: &Conversation,
    ) -> Result<(Self, String)> {
        let (root, cleared) = (&runner.runs.store.root, runner.cleared());
        let (folder, variables) = match grant {
            Grant::Fresh(fresh) => (fresh.confines.folder.into(), fresh.variables(runner)?),
            _ => (session::folder(root, number), program::their_variables()),
        };
        let own_tools = if let Grant::BuiltIn | Grant::OwnSettings = grant { OWN_TOOLS } else { "" };
        let real = fs::create_dir_all(&folder).and_then(|()| Ok((real_path(root.path())?, real_path(&folder)?)));
        let (root, folder) = real.map_err(Error::file("create", &folder))?;
        let open = |history, total| {
            let (model, address) = (cleared.model().model(), cleared.own_address());
            let start = Start { model, address, folder: &folder, grant, variables: variables.clone(), history };
            let mut process = Self {
                runner,
                link: Link::open(&program::command(start)?)?,
                system: format!("{system}{own_tools}"),
                specs: specs.to_vec(),
                grant,
                bounds: Bounds { root: root.clone(), folder: folder.clone() },
                number,
                session: None,
                offered: Vec::new(),
                held: VecDeque::new(),
                results: HashMap::new(),
                stage: Stage::Idle,
                total,
            };
            process.greet().map(|()| process)
        };
        if let (Some(session), Some(number)) = (&conversation.claude, number)
            && let Some(unheard) = session.unheard(number, &conversation.messages)
            // Claude Code removes old sessions. If anything else is wrong, the next start says so too.
            && let Ok(mut process) = open(History::Resume(&session.id), None)
        {
            process.total = process.ask_total();
            return Ok((process, session::opening(unheard)));
        }
        runner.unless_stopped()?;
        let process = open(if number.is_some() { History::New } else { History::Unsaved }, Some(0.0))?;
        Ok((process, session::opening(&conversation.messages)))
    }

    fn greet(&mut self) -> Result<()> {
        let hook =
            |name| json!([{ "hookCallbackIds": [name], "timeout": WAIT_FOR_US.as_secs(), "onFailure": "block" }]);
        // Whittle's prompts call its tools by their plain names.
        let alias = |spec: &ToolSpec| (spec.name.clone(), format!("{PREFIX}{}", spec.name).into());
        let servers: Vec<_> = [SERVER].iter().chain(self.servers().iter().filter(|name| **name != SERVER)).collect();
        let patient = json!({ "timeout": WAIT_FOR_US.as_millis() as u64, "disableAutoBackground": true });
        let plain = self.specs.iter().filter(|spec| self.served_as(&spec.name).1 == spec.name);
        let mut greeting = json!({
            "subtype": "initialize",
            "hooks": { BEFORE_CALL: hook(BEFORE_CALL), AFTER_CALLS: hook(AFTER_CALLS) },
            "sdkMcpServers": servers,
            "sdkMcpServerConfigs": servers.iter().map(|name| (**name, patient.clone())).collect::<Value>(),
            "toolAliases": plain.map(alias).collect::<Map<_, _>>(),
            "systemPromptSnapshot": false,
            // Or it would spend a call on making one.
            "title": "Whittle",
        });
        match self.grant {
            // It keeps its own prompt, which has a say in whether a skill is loaded.
            Grant::Fresh(fresh) => {
                greeting["appendSystemPrompt"] = json!(self.system);
                greeting["skills"] = json!(fresh.skill.as_slice());
            }
            _ => greeting["systemPrompt"] = json!([self.system]),
        }
        let response = self.ask(greeting, STARTING)?.unwrap_or_default();
        if response["subtype"] != "success" || response["response"]["hooks_applied"] == false {
            let cause = response["error"].as_str().unwrap_or("it did not accept Whittle's control of its tools");
            return Err(Error::new(Code::Model, format!("Claude Code did not start: {cause}. Run `claude doctor`.")));
        }
        Ok(())
    }

    /// Those that it is served besides Whittle's own.
    fn servers(&self) -> &'a [&'a str] {
        if let Grant::Fresh(fresh) = self.grant { fresh.servers } else { &[] }
    }

    /// The server that has one of Whittle's tools, and the tool's name there.
    pub fn served_as<'n>(&self, name: &'n str) -> (&'a str, &'n str) {
        let within = |server: &&'a str| Some((*server, name.strip_prefix(&format!("mcp__{server}__"))?));
        let is_spec = self.specs.iter().any(|spec| spec.name == name);
        let served = self.servers().iter().filter_map(within).max_by_key(|(server, _)| server.len());
        served.filter(|_| is_spec).unwrap_or((SERVER, name))
    }

    /// What Whittle calls the tool that the model calls `name`.
    pub fn own_name<'n>(&self, name: &'n str) -> &'n str {
        name.strip_prefix(PREFIX).filter(|_| self.served_as(name).1 == name).unwrap_or(name)
    }

    /// None if no response comes within `patience`.
    pub fn ask(&mut self, request: Value, patience: Duration) -> Result<Option<Value>> {
        let id = self.link.request(request);
        while let Some(mut message) = self.receive(patience)? {
            if message["type"] == "control_response" && message["response"]["request_id"] == id {
                return Ok(Some(message["response"].take()));
            }
            self.held.push_back(message);
        }
        Ok(None)
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.stage, Stage::Idle)
    }

    /// Notes that its session holds all of `conversation`.
    pub fn has_heard(&self, conversation: &mut Conversation) {
        if let (Some(id), Some(number)) = (&self.session, self.number) {
            conversation.claude = Some(Session::new(id.clone(), number, &conversation.messages));
        }
    }

    /// The next message that calls for a decision, or None after `patience` of silence.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<Value>> {
        while let Some(message) = self.link.next(self.runner.runtime(), self.runner.stop, patience)? {
            let request = &message["request"];
            match (text(&message["type"]), text(&request["subtype"])) {
                ("control_request", "mcp_message") if request["message"]["method"] != "tools/call" => {
                    self.respond_as_server(&message, self.describe(text(&request["server_name"]), &request["message"]));
                }
                ("control_request", "mcp_message" | "hook_callback" | "can_use_tool") => return Ok(Some(message)),
                ("control_request", _) => self.link.respond(&message, Err("Whittle does not answer this.")),
                ("control_cancel_request", _) => self.held.retain(|held| held["request_id"] != message["request_id"]),
                // A skill can start an agent of its own, whose words are not the answer.
                _ if !message["parent_tool_use_id"].is_null() => {}
                _ => {
                    self.note(&message);
                    return Ok(Some(message));
                }
            }
        }
        Ok(None)
    }

    fn note(&mut self, message: &Value) {
        if message["type"] == "system" && message["subtype"] == "init" {
            self.session = message["session_id"].as_str().map(Into::into);
            self.offered = items(&message["tools"]).map(|name| text(name).into()).collect();
        }
        for block in items(&message["message"]["content"]).filter(|block| block["type"] == "tool_result") {
            let parts = items(&block["content"]).map(|part| part["text"].as_str().unwrap_or("(Not text.)"));
            let result = block["content"].as_str().map_or_else(|| parts.collect::<Vec<_>>().join("\n"), Into::into);
            self.results.insert(text(&block["tool_use_id"]).into(), (result, block["is_error"] == true));
        }
    }

    fn describe(&self, server: &str, request: &Value) -> Value {
        let meta = json!({ "anthropic/alwaysLoad": true, "anthropic/maxResultSizeChars": MAX_RESULT_CHARACTERS });
        let tool = |ToolSpec { name, description, parameters }: &ToolSpec| {
            let (of, name) = self.served_as(name);
            (of == server)
                .then(|| json!({ "name": name, "description": description, "inputSchema": parameters, "_meta": meta }))
        };
        match text(&request["method"]) {
            "initialize" => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "Whittle", "version": env!("CARGO_PKG_VERSION") },
            }),
            "tools/list" => json!({ "tools": self.specs.iter().filter_map(tool).collect::<Vec<_>>() }),
            _ => json!({}),
        }
    }

    pub fn respond_as_server(&self, to: &Value, result: Value) {
        // Even a notification, which has no id, waits for a response.
        let id = to["request"]["message"].get("id").cloned().unwrap_or(0.into());
        self.link.respond(to, Ok(json!({ "mcp_response": { "jsonrpc": "2.0", "id": id, "result": result } })));
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn silent() -> Error {
    Error::new(Code::Model, "Claude Code stopped answering. Retry.")
}
