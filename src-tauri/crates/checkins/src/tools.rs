//! A check-in's tools: reads, of which it keeps track, and raising and clearing, which are held to what was read.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use whittle_connections::{FaultKind, Used};
use whittle_items::{BotId, ItemId, Link, NewItem, Origin, Raised};
use whittle_runner::{Effect, Offered, Runner, ToolError};
use whittle_store::{Code, Error, Result, content_hash};

use crate::{
    Bots, Source, SourceId,
    links::{self, Typed},
    news::Read,
};

pub(crate) const MOST_ITEMS: u32 = 5;
/// For each connection. The first are the lists, in which a change shows.
const MOST_REPEATED: usize = 20;
const SQL_TOOL: &str = "query_app";
const DATA_TOOLS: [&str; 3] = [SQL_TOOL, "read_page", "call_app"];

#[derive(Deserialize, JsonSchema)]
struct Raise {
    /// What to do, in one short line that starts with a verb and names the person or thing.
    title: String,
    /// One or two sentences: what you read, and by when it matters. Give dates, not "tomorrow".
    why: String,
    /// The name of the source where you read it.
    source: String,
    /// Where the person can see it: a web address exactly as the source gave it, or an app's page such as /bills/3.
    link: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Clear {
    /// Its number under Open items.
    id: u32,
}

/// The result of one read.
pub(crate) struct Given {
    text: String,
    /// Of what the model had typed by then.
    mark: usize,
    is_sql: bool,
}

/// What one look has read and done so far.
#[derive(Default)]
pub(crate) struct Findings {
    pub results: RefCell<BTreeMap<SourceId, Vec<Given>>>,
    typed: RefCell<Typed>,
    pub reads: RefCell<Vec<Read>>,
    pub faults: RefCell<Vec<(SourceId, FaultKind)>>,
    pub raised: Cell<u32>,
    pub cleared: Cell<u32>,
}

impl Findings {
    pub fn has_read(&self, source: &SourceId) -> bool {
        self.results.borrow().contains_key(source)
    }

    pub fn hear(&self, Used { connection, tool, input, outcome }: Used<'_>) {
        let (source, mut reads) = (SourceId::Connection { connection }, self.reads.borrow_mut());
        let earlier: Vec<_> = reads.iter().filter(|read| read.connection == connection).collect();
        if earlier.len() < MOST_REPEATED && !earlier.iter().any(|read| read.tool == tool && read.input == *input) {
            let hash = outcome.ok().map(|text| content_hash([text]));
            reads.push(Read { connection, tool: tool.into(), input: input.clone(), hash });
        }
        input.values().for_each(|value| self.typed.borrow_mut().add(value));
        match outcome {
            Ok(text) => self.keep(source, text, false),
            Err(kind) => self.faults.borrow_mut().push((source, kind)),
        }
    }

    /// The same tool, which now notes what it reads. `read_by` names the sources of a call.
    pub fn track<'a>(
        &'a self,
        Offered { spec, effect, run }: Offered<'a>,
        read_by: impl Fn(&str, &Value) -> Vec<SourceId> + 'a,
    ) -> Offered<'a> {
        let name = spec.name.clone();
        let run = move |input: Value| {
            let sources = read_by(&name, &input);
            self.typed.borrow_mut().add(&input);
            run(input).inspect(|text| sources.into_iter().for_each(|source| self.keep(source, text, name == SQL_TOOL)))
        };
        Offered { spec, effect, run: Box::new(run) }
    }

    fn keep(&self, source: SourceId, text: &str, is_sql: bool) {
        let given = Given { text: text.into(), mark: self.typed.borrow().mark(), is_sql };
        self.results.borrow_mut().entry(source).or_default().push(given);
    }
}

pub(crate) fn app_read_by(tool: &str, input: &Value) -> Vec<SourceId> {
    let app = input["app"].as_str().filter(|_| DATA_TOOLS.contains(&tool)).and_then(|id| id.parse().ok());
    Vec::from_iter(app.map(|app| SourceId::App { app }))
}

#[derive(Clone, Copy)]
pub(crate) struct Raiser<'a> {
    pub bots: &'a Bots,
    pub runner: &'a Runner<'a>,
    pub bot: BotId,
    pub sources: &'a [Source],
    pub findings: &'a Findings,
}

impl<'a> Raiser<'a> {
    /// A reader may have both, as they reach nothing but the bot's own items.
    pub fn tools(self) -> [Offered<'a>; 2] {
        let raise = move |input| self.raise(input).map_err(ToolError::told);
        let clear = move |Clear { id }| self.clear(ItemId(id)).map_err(ToolError::told);
        [
            Offered::new("raise_item", "Tell the person of one thing that they need to do.", Effect::Read, raise),
            Offered::new("clear_item", "Take back one of your open items, which is settled.", Effect::Read, clear),
        ]
    }

    fn raise(self, Raise { title, why, source, link }: Raise) -> Result<String> {
        let Self { bots, runner, findings, .. } = self;
        if findings.raised.get() >= MOST_ITEMS {
            return Ok(format!("Not raised: {MOST_ITEMS} is the most. The next check-in will go on, so end now."));
        }
        let is_named = |it: &&Source| {
            it.name.eq_ignore_ascii_case(source.trim())
                || matches!(&it.id, SourceId::App { app } if app.as_str() == source.trim())
        };
        let found = self.sources.iter().filter(is_named).find(|it| findings.has_read(&it.id));
        let source = found.ok_or_else(|| refusal("`source` is not one that you have read in this check-in."))?;
        let link = link.as_deref().map(str::trim).filter(|link| !link.is_empty());
        let link = link.map(|link| self.link(source, link)).transpose()?;
        let origin = |source: &Source| match &source.id {
            SourceId::App { app } => Some(Origin::App(app.clone())),
            SourceId::Connection { connection } => Some(Origin::Connection(*connection)),
            SourceId::Feed { feed } => Some(Origin::Feed(*feed)),
            SourceId::Corpus { corpus } => Some(Origin::Corpus(*corpus)),
            // Its classification never changes.
            SourceId::Project { .. } => None,
        };
        let item = NewItem {
            title,
            why,
            source: whittle_items::Source { name: source.name.clone(), link },
            read: self.sources.iter().filter(|it| findings.has_read(&it.id)).filter_map(origin).collect(),
            classification: runner.classification(),
            untrusted: runner.untrusted(),
            run: Some(runner.run),
        };
        Ok(match bots.items.raise(self.bot, item)? {
            Raised::New(item) => {
                findings.raised.update(|count| count + 1);
                format!("Raised as item {}.", item.id.0)
            }
            Raised::Repeat(why) => why.into(),
        })
    }

    fn link(self, source: &Source, text: &str) -> Result<Link> {
        let link = match &source.id {
            SourceId::App { app } if text.starts_with('/') => Link::page(app.clone(), text),
            _ => Link::parse(text)?,
        };
        let was_read = match &link {
            Link::Web { .. } => self.gave(&source.id, text)?,
            Link::Page { app, path } => {
                source.id == SourceId::App { app: app.clone() }
                    && self.bots.parts.apps.page(self.runner.caller(), app, path).is_ok()
            }
        };
        was_read
            .then_some(link)
            .ok_or_else(|| refusal(&format!("{} has no {text}. Copy its link exactly, or give none.", source.name)))
    }

    fn gave(self, source: &SourceId, link: &str) -> Result<bool> {
        let (results, typed) = (self.findings.results.borrow(), self.findings.typed.borrow());
        let holding: Vec<_> = results[source].iter().filter(|it| links::holds_link(&it.text, link)).collect();
        match source {
            _ if holding.iter().any(|it| !it.is_sql && !typed.had(link, it.mark)) => Ok(true),
            SourceId::App { app } if !holding.is_empty() => {
                links::is_stored(&self.bots.parts.apps, self.runner.caller(), app, link)
            }
            _ => Ok(false),
        }
    }

    fn clear(self, id: ItemId) -> Result<String> {
        self.bots.items.clear(self.bot, id)?;
        self.findings.cleared.update(|count| count + 1);
        Ok("Cleared.".into())
    }
}

fn refusal(why: &str) -> Error {
    Error::new(Code::Invalid, format!("Not raised: {why}"))
}
