//! The gate for a search or the reading of a page. Either sends the model's words out, so both are external.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_store::{Classification, Code, Error, Result};

use crate::{
    Answer, Approval, ApprovalId, Caller, Effect, Gate, Labelled, Place, Run, RunKind, Stage,
    approvals::{Question, input_hash},
    policy::{self, Verdict},
};

/// What a run's standing answer for the web is about. No app can have it as its id.
const WEB: &str = "(web)";
const TOOLS: [&str; 2] = ["search", "read_page"];

#[derive(Clone, Copy, Debug)]
pub enum WebTarget<'a> {
    /// `engine` says who would get the query.
    Search {
        query: &'a str,
        engine: &'a str,
    },
    Page {
        address: &'a str,
    },
}

/// How the person's data may have reached a model, which could then send it out in a query or an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    PrivateRequest,
    /// Its source is written around that data, and may quote it.
    PrivateApp,
    /// Ask wrote the request, from whatever its conversation held.
    Relayed,
    /// The app's fields and choices were taken from a file of the person's.
    File,
    /// It was shown the schema of an app of which one of these is true.
    OtherApp,
}

impl Seen {
    fn warning(self) -> String {
        let how = match self {
            Self::PrivateRequest => "A request for this app is private",
            Self::PrivateApp => "This app's data is private, and its source may quote some",
            Self::Relayed => "Ask wrote a request for this app, and may have put your data in it",
            Self::OtherApp => "It was shown another app's fields and choices, which may hold your data",
            Self::File => "This app was made from your file, and its source may hold values from it",
        };
        format!("{how}. So the web cannot be allowed for the whole run: check that this holds nothing of yours.")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WebRead<'a> {
    pub caller: Caller,
    pub target: WebTarget<'a>,
    /// What the ledger cannot know. The run's own classification counts whatever this says.
    pub seen: Option<Seen>,
}

/// Leave for one search or page. Only the gate makes one.
#[derive(Debug)]
pub struct WebPermit(());

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WebQuestion {
    /// Whether "Allow for this run" is on offer. If not, the card's warning says why.
    pub for_run: bool,
    /// The build or the change that waits for the answer.
    pub build: Option<u32>,
    pub change: Option<u32>,
}

impl WebTarget<'_> {
    fn tool(self) -> &'static str {
        TOOLS[usize::from(matches!(self, Self::Page { .. }))]
    }

    fn input(self) -> Value {
        match self {
            Self::Search { query, engine } => json!({ "query": query, "engine": engine }),
            Self::Page { address } => json!({ "address": address }),
        }
    }

    fn card(self, run: &Run, seen: Option<Seen>) -> Approval {
        let (wish, facts) = match self {
            Self::Search { query, engine } => ("search the web", vec![("Query", query), ("Sent to", engine)]),
            Self::Page { address } => ("read a web page", vec![("Address", address)]),
        };
        let facts = facts.into_iter().chain([("Working on", run.title.as_str())]);
        let inputs = facts.map(|(label, text)| Labelled { label: label.into(), text: text.into() }).collect();
        let is_change = run.kind == RunKind::Change;
        let (build, change) = (run.subject.filter(|_| !is_change), run.subject.filter(|_| is_change));
        let web = WebQuestion { for_run: seen.is_none(), build, change };
        let mut card = Approval::of_web(self.tool(), wish, &self.input(), inputs, web);
        seen.inspect(|seen| card.warn(&seen.warning()));
        card
    }
}

impl Gate {
    /// Runs `work` if the person allows it, now or for the whole run. Blocks while they are asked.
    pub fn pass_web<T>(&self, read: WebRead<'_>, work: impl FnOnce(&WebPermit) -> Result<T>) -> Result<T> {
        let tool = read.target.tool();
        self.in_run(read.caller, tool, None, |run| {
            let answer = self.answer_for_web(&self.running(run)?, read)?;
            let detail = json!({
                "toolbox": "web",
                "toolboxName": "Web",
                "effect": Effect::External,
                "inputHash": input_hash(&read.target.input()),
                "allowedBy": answer,
            });
            self.recorded(run, tool, &detail, answer.as_ref(), || {
                self.running(run)?;
                work(&WebPermit(()))
            })
        })
    }

    /// Approves a question about the web, and every later one of its run until that has seen the person's data.
    pub fn allow_web_for_run(&self, id: ApprovalId, place: Place) -> Result<()> {
        self.approvals.settle(id, true, place, |Question { approval, .. }| {
            let why = match &approval.web {
                Some(web) if web.for_run => {
                    return self.standing.give_for_run(
                        approval.run,
                        WEB,
                        &TOOLS,
                        "Allowed the web for this run",
                        place,
                    );
                }
                Some(_) => "That run may have seen your data, so it is asked each time.",
                None => "Only the engineer's use of the web can be allowed for a run.",
            };
            Err(Error::new(Code::Denied, format!("{why} Approve this once, or deny it.")))
        })
    }

    fn answer_for_web(&self, run: &Run, read: WebRead<'_>) -> Result<Option<Answer>> {
        if !policy::grants(run.tier, Effect::External) {
            return Ok(Some(Answer::Reader));
        }
        if policy::decide(read.caller.channel(), Effect::External, Stage::Live) == Verdict::Run {
            return Ok(None);
        }
        let is_private = run.classification == Some(Classification::PrivateSensitive);
        let seen = is_private.then_some(Seen::PrivateRequest).or(read.seen);
        // Unlike other standing answers this one outlasts untrusted content, as the run holds no data to give away.
        if seen.is_none()
            && let Some(answer) = self.standing.of_run(run.id, WEB, read.target.tool())?
        {
            return Ok(Some(answer));
        }
        let question = Question { approval: read.target.card(run, seen), binding: None, relay: false };
        self.approvals.ask(run, None, question).map(Some)
    }
}
