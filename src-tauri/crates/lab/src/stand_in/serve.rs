//! The stand-ins' tools for one run. A call asks nobody and reaches nothing: it is checked, answered and recorded.

use std::{cell::Cell, rc::Rc};

use serde_json::{Map, Value, json};
use whittle_mcp::{bounded_text, plain_name, qualified_name, shape, tool_names};
use whittle_runner::{Effect, Offered, Runner, ToolError, ToolSpec, Trust};
use whittle_store::{Result, content_hash};

use super::{
    StandIn, StandIns, holds, made_up,
    schema::{self, Manner},
    server::{Server, Tool},
};
use crate::transcript::Happening;

pub struct Served<'a> {
    /// As checks and transcripts spell it.
    pub name: String,
    /// These three are as the real server's client would have them.
    pub server: String,
    pub tool: String,
    pub schema: Value,
    /// As Whittle's own loop offers it.
    pub offered: Offered<'a>,
}

impl<'a> Served<'a> {
    /// Under the name that Claude Code gives a server's tool, with the server's own schema.
    pub fn for_claude_code(self) -> Offered<'a> {
        let Self { server, tool, schema, offered, .. } = self;
        let spec = ToolSpec { name: format!("mcp__{server}__{tool}"), parameters: schema, ..offered.spec };
        Offered { spec, ..offered }
    }
}

impl StandIns {
    /// `record` is given each call.
    pub fn serve<'a>(&'a self, runner: &Runner<'_>, record: &'a dyn Fn(Happening)) -> Result<Vec<Served<'a>>> {
        if let Some(highest) = self.servers.iter().map(|server| server.classification).max() {
            runner.reads(highest, Trust::Untrusted)?;
        }
        Ok(self.tools(record))
    }

    pub(super) fn tools<'a>(&'a self, record: &'a dyn Fn(Happening)) -> Vec<Served<'a>> {
        let all = || self.servers.iter().flat_map(|server| server.tools.iter().map(move |tool| (server, tool)));
        let names: Vec<_> =
            all().map(|(server, tool)| qualified_name(&server.of.server(), &tool.listed.name)).collect();
        let names = tool_names(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let next_id = Rc::new(Cell::new(made_up::FIRST_ID));
        let served = |((server, tool), name): ((&'a Server, &'a Tool), String)| {
            let (next_id, schema) = (next_id.clone(), tool.listed.input_schema.clone());
            let run = move |arguments: Value| {
                let arguments = if arguments.is_null() { json!({}) } else { arguments };
                let (answer, note) = server.answer(tool, &arguments, &next_id);
                let failed = answer.is_err();
                let result = bounded_text(&answer.unwrap_or_else(|error| error), "Ask for less at a time.").join("\n");
                let (called, write) = (server.name_of(tool), tool.writes());
                // The ledger keeps the kind, and holds no result.
                let kind = format!("{called} failed ({:.6}).", content_hash([&result]));
                record(Happening::Called { tool: called, arguments, result: result.clone(), write, failed, note });
                if failed { Err(ToolError::Tell { text: result, kind }) } else { Ok(result) }
            };
            let spec = ToolSpec { name, description: tool.listed.description.clone(), parameters: portable(&schema) };
            let effect = if tool.writes() { Effect::External } else { Effect::Read };
            let offered = Offered { spec, effect, run: Box::new(run) };
            Served {
                name: server.name_of(tool),
                server: plain_name(&server.of.server()),
                tool: tool.word.clone(),
                schema,
                offered,
            }
        };
        all().zip(names).map(served).collect()
    }
}

/// One that some provider would refuse is given in words, as Ask's `find_tools` gives it.
fn portable(schema: &Value) -> Value {
    shape::portable(schema).unwrap_or_else(
        || json!({ "type": "object", "properties": {}, "description": format!("It follows this schema: {schema}") }),
    )
}

impl Server {
    /// What the model is told, and a note that only the evidence has.
    fn answer(&self, tool: &Tool, arguments: &Value, next_id: &Cell<u32>) -> (Result<String, String>, Option<String>) {
        let manner = if matches!(self.of, StandIn::App(_)) { Manner::App } else { Manner::Strict };
        let given: Result<&Map<_, _>, String> = arguments.as_object().ok_or("the input must be an object".into());
        let given = match given.and_then(|it| schema::check(arguments, &tool.listed.input_schema, manner).map(|()| it))
        {
            Ok(given) => given,
            Err(why) => return (Err(format!("Invalid arguments for tool {}: {why}.", tool.word)), None),
        };
        match tool.fixtures.iter().find(|fixture| fixture.when.as_ref().is_none_or(|when| holds(when, arguments))) {
            Some(fixture) => (fixture.answer.clone(), None),
            None if tool.writes() => {
                (Ok(made_up::write(&tool.listed, given, next_id.replace(next_id.get() + 1))), None)
            }
            None => {
                let file = self.folder.shown(&tool.file());
                let note = format!("No fixture answers this read, so it found nothing. Add one to {file}.");
                (Ok(made_up::empty_read(&tool.listed)), Some(note))
            }
        }
    }
}
