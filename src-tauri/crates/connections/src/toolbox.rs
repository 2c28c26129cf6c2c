//! The connections' tools, as a model is offered them. They come from the stored lists, so no server is started.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use whittle_mcp::{qualified_name, shape, tool_names};
use whittle_runner::{Effect, Offered, Runner, Scope, Source, Tier, ToolError, ToolSpec, Toolbox, Trust};
use whittle_store::{Classification::PrivateSensitive, Result, content_hash};

use crate::{Access, Call, CallError, Connections, FaultKind, Review, Tool, call::outline, record::Record};

/// Every request pays for the tools that it lists, and some providers take only 128. The rest are looked up.
const MOST_LISTED: u32 = 64;
const MOST_LISTED_BYTES: u32 = 24_000;
const MOST_FOUND: usize = 8;

const FIND_TOOLS: &str = "Say what a connection's tools do and take. Without words, list their names.";
const USE_TOOL: &str = "Call a connection's tool that find_tools gave.";
const UNREVIEWED: &str = "Not yet reviewed, so the person is asked each time. find_tools says what it does.";

#[derive(Deserialize, JsonSchema)]
struct FindTools {
    connection: String,
    /// A tool's name, or a few words for what it should do.
    words: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct UseTool {
    connection: String,
    tool: String,
    #[serde(default)]
    input: Map<String, Value>,
}

/// A call that a model made, and that its server answered or failed.
pub struct Used<'a> {
    pub connection: u32,
    pub tool: &'a str,
    pub input: &'a Map<String, Value>,
    pub outcome: Result<&'a str, FaultKind>,
}

type Hear<'a> = &'a dyn Fn(Used<'_>);

/// A model may repeat what it is offered, so a connection is named only in a run that is as private already.
fn is_offered(runner: &Runner<'_>, record: &Record) -> bool {
    record.classification <= runner.classification()
}

impl Toolbox for Connections {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        self.tools_heard(runner, scope, &|_| {})
    }

    fn context(&self, runner: &Runner<'_>) -> Result<Option<String>> {
        let withheld = self.records()?.iter().any(|record| record.is_on && !is_offered(runner, record));
        let told = "Some of the person's connections are not offered, as this conversation may not see them. If \
                    they ask for one, say that it needs a higher classification, and perhaps a local model.";
        Ok(withheld.then(|| told.into()))
    }
}

impl Connections {
    /// The toolbox's tools, which tell `hear` of each call.
    pub fn tools_heard<'a>(
        &'a self,
        runner: &'a Runner<'a>,
        scope: &Scope,
        hear: Hear<'a>,
    ) -> Result<Vec<Offered<'a>>> {
        let is_reader = runner.tier() == Tier::Reader;
        let (mut listed, mut granted, mut room) = (Vec::new(), Vec::new(), (MOST_LISTED, MOST_LISTED_BYTES));
        let mut is_whole = true;
        for record in self.records()? {
            if !record.is_on || !scope.has_connection(record.id) || !is_offered(runner, &record) {
                continue;
            }
            let (count, bytes) = self.bulk(record.id, is_reader)?;
            if count > 0 && record.classification == PrivateSensitive {
                runner.reads(PrivateSensitive, Trust::Trusted)?;
            }
            if let Some(left) = room.0.checked_sub(count).zip(room.1.checked_sub(bytes)) {
                room = left;
                for tool in self.tools_for(runner, record.id)? {
                    match shape::portable(&tool.schema).filter(|_| shape::is_word(&tool.name)) {
                        Some(schema) => {
                            listed.push((record.id, qualified_name(&record.name, &tool.name), tool, schema))
                        }
                        None => is_whole = false,
                    }
                }
            } else {
                is_whole = false;
            }
            granted.extend((count > 0).then_some(record));
        }

        let has_unreviewed = listed.iter().any(|(_, _, tool, _)| tool.review != Review::Reviewed);
        let names = tool_names(&listed.iter().map(|(_, name, ..)| name.as_str()).collect::<Vec<_>>());
        let offer = |((id, _, tool, schema), name)| self.offer(runner, hear, id, name, tool, schema);
        let mut offered: Vec<_> = listed.into_iter().zip(names).map(offer).collect();
        if has_unreviewed || !is_whole {
            let names: Vec<_> = granted.iter().map(|record| record.name.as_str()).collect();
            let (about, granted) = (format!("{FIND_TOOLS} The connections: {}.", names.join(", ")), granted.clone());
            offered.push(Offered::new("find_tools", &about, Effect::Read, move |FindTools { connection, words }| {
                self.find_tools(runner, named(&granted, &connection)?, &words.unwrap_or_default())
                    .map_err(ToolError::told)
            }));
        }
        if !is_whole {
            // For a reader the gate lets only reads through.
            let effect = if is_reader { Effect::Read } else { Effect::External };
            offered.push(Offered::new("use_tool", USE_TOOL, effect, move |UseTool { connection, tool, input }| {
                self.use_tool(runner, hear, named(&granted, &connection)?, &tool, input)
            }));
        }
        Ok(offered)
    }

    fn tools_for(&self, runner: &Runner<'_>, id: u32) -> Result<Vec<Tool>> {
        let is_granted = |tool: &Tool| match tool.access {
            Access::Read => true,
            Access::Asks => runner.tier() == Tier::Actor,
            Access::Off => false,
        };
        Ok(self.tools_of(id)?.into_iter().filter(is_granted).collect())
    }

    fn offer<'a>(
        &'a self,
        runner: &'a Runner<'a>,
        hear: Hear<'a>,
        id: u32,
        name: String,
        tool: Tool,
        schema: Value,
    ) -> Offered<'a> {
        // Words that the person has not read could give orders to a run that still counts as trusted.
        let (description, parameters) = match tool.review {
            Review::Reviewed => (tool.description.clone(), schema),
            Review::New | Review::Changed => (UNREVIEWED.into(), shape::bare(&schema)),
        };
        let effect = tool.effect();
        let run = move |input| match input {
            Value::Object(input) => self.use_tool(runner, hear, id, &tool.name, input),
            Value::Null => self.use_tool(runner, hear, id, &tool.name, Map::new()),
            _ => Err(ToolError::Malformed("The input must be an object. Call it again.".into())),
        };
        Offered { spec: ToolSpec { name, description, parameters }, effect, run: Box::new(run) }
    }

    fn find_tools(&self, runner: &Runner<'_>, id: u32, words: &str) -> Result<String> {
        runner.reads_from(&[Source::Connection(id)], self.record_if_on(id)?.classification, Trust::Untrusted)?;
        let (tools, words) = (self.tools_for(runner, id)?, words.to_lowercase());
        let score = |tool: &Tool| -> usize {
            let (name, description) = (tool.name.to_lowercase(), tool.description.to_lowercase());
            let of = |word| {
                9 * usize::from(name == word)
                    + 3 * usize::from(name.contains(word))
                    + usize::from(description.contains(word))
            };
            words.split_whitespace().take(20).map(of).sum()
        };
        let mut found: Vec<_> = tools.iter().map(|tool| (score(tool), tool)).filter(|(score, _)| *score > 0).collect();
        if found.is_empty() {
            let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
            return Ok(format!("Its tools: {}", names.join(", ")));
        }
        found.sort_by_key(|(score, _)| Reverse(*score));
        let told = |(_, tool): &(_, &Tool)| json!({ "tool": tool.name, "description": tool.description, "input": tool.schema });
        Ok(found.iter().take(MOST_FOUND).map(told).collect::<Value>().to_string())
    }

    fn use_tool(
        &self,
        runner: &Runner<'_>,
        hear: Hear<'_>,
        id: u32,
        tool: &str,
        input: Map<String, Value>,
    ) -> Result<String, ToolError> {
        let Record { name, classification, .. } = self.record(id).map_err(ToolError::told)?;
        // Nothing is done whose result could not be told, and even a denied call leaves its name in the history.
        runner.reads_from(&[Source::Connection(id)], classification, Trust::Trusted)?;
        let carries = runner.classification();
        let outcome = self.call(Call {
            caller: runner.caller(),
            connection: id,
            tool,
            input: input.clone(),
            carries,
            stop: runner.stop,
        });
        let outcome = match outcome {
            Ok(text) => Ok(text),
            Err(CallError::Server(fault)) => Err(fault),
            Err(CallError::Whittle(error)) => return Err(ToolError::told(error)),
        };
        let now = self.record(id).map_or(classification, |record| record.classification);
        runner.reads(classification.max(now), Trust::Untrusted)?;
        hear(Used { connection: id, tool, input: &input, outcome: outcome.as_deref().map_err(|fault| fault.kind) });
        outcome.map_err(|fault| {
            let kind = format!("{name}: {}", outline(fault.kind));
            match fault.kind {
                // The ledger keeps the kind, so it tells errors apart without their words.
                FaultKind::Tool => ToolError::Tell {
                    kind: format!("{kind} ({:.6})", content_hash([&fault.message])),
                    text: fault.message,
                },
                FaultKind::SignedOut => {
                    ToolError::Tell { text: format!("{name} needs the person to sign in, under Connections."), kind }
                }
                FaultKind::Unreachable | FaultKind::Silent => {
                    let unknown = "If this was a change, it may still have been made: look before you repeat it.";
                    ToolError::Tell { text: format!("{name} failed. {fault} {unknown}"), kind }
                }
            }
        })
    }
}

fn named(granted: &[Record], name: &str) -> Result<u32, ToolError> {
    let found = granted.iter().find(|record| record.name.eq_ignore_ascii_case(name.trim()));
    found.map(|record| record.id).ok_or_else(|| ToolError::tell("There is no such connection. find_tools names them."))
}
