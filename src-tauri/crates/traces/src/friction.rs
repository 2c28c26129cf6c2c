//! What keeps being slow, failing or being tried again in recent runs. It is worked out from the ledger when it is
//! asked for, with no model, and it changes nothing.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::{Channel, EventKind, RunKind, Status};
use whittle_store::{AppId, Change, Code, Error, Result, RunId, content_hash, word_for};

use crate::{AppWords, TraceSpan, Traces, lasting, names, trace};

const DAYS: u32 = 7;
const MAX_RUNS: u32 = 2000;
const MAX_SPANS: usize = 20_000;
/// In how many runs a thing must have happened.
const REPEATS: usize = 3;
const SLOW_MS: i64 = 5000;
const MAX_EVIDENCE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FrictionKind {
    Failing,
    Retried,
    Slow,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Friction {
    /// The same for as long as it is the same trouble with the same thing.
    pub key: String,
    pub kind: FrictionKind,
    pub title: String,
    pub app: Option<AppId>,
    pub finding: String,
    pub proposal: String,
    /// In how many runs it happened.
    pub runs: u32,
    /// The latest of them.
    pub evidence: Vec<FrictionEvidence>,
    pub dismissed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FrictionEvidence {
    pub run: RunId,
    pub at: i64,
    pub note: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FrictionReport {
    /// How many runs were looked at, of how many days.
    pub runs: u32,
    pub days: u32,
    /// Failures first, then the most frequent.
    pub found: Vec<Friction>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Subject {
    Operation {
        app: AppId,
        name: String,
    },
    Tool {
        toolbox: Option<String>,
        name: String,
    },
    Model(String),
    /// Runs that failed outside any call.
    Runs(String),
}

#[derive(Default)]
struct Tally {
    uses: usize,
    /// Newest run first.
    seen: BTreeMap<FrictionKind, Vec<FrictionEvidence>>,
    slowest: i64,
}

#[derive(Default)]
struct Tallies(BTreeMap<Subject, Tally>);

/// A run, as far as friction looks at it.
struct Examined {
    id: RunId,
    kind: RunKind,
    channel: Channel,
    title: String,
    app: Option<AppId>,
    status: Status,
    started_at: i64,
    ended_at: Option<i64>,
    error: Option<String>,
}

impl Traces {
    pub fn friction(&self) -> Result<FrictionReport> {
        self.gate.ledger.flush();
        let db = self.reader()?;
        let since = self.store.clock.now_ms() - i64::from(DAYS) * 86_400_000;
        let mut recent =
            db.prepare("select * from (select * from runs order by id desc limit ?) where started_at >= ?")?;
        let recent = recent.query_map((MAX_RUNS, since), Examined::read)?;
        let (mut tallies, mut runs, mut spans_read) = (Tallies::default(), 0, 0);
        for run in recent {
            let run = run?;
            let spans = trace::spans(&db, run.id, trace::MAX_SPANS)?;
            tallies.examine(&run, &spans);
            (runs, spans_read) = (runs + 1, spans_read + spans.len());
            if spans_read >= MAX_SPANS {
                break;
            }
        }
        let mut found = tallies.found(&self.app_words()?);
        let mut dismissed = db.prepare("select 1 from dismissed_friction where key = ?")?;
        for friction in &mut found {
            friction.dismissed = dismissed.exists([&friction.key])?;
        }
        found.sort_by_key(|friction| (friction.kind, Reverse(friction.runs)));
        Ok(FrictionReport { runs, days: DAYS, found })
    }

    /// A dismissed proposal is not made again, however much more evidence comes.
    pub fn dismiss(&self, key: &str, dismissed: bool) -> Result<()> {
        if !self.friction()?.found.iter().any(|friction| friction.key == key) {
            return Err(Error::new(Code::NotFound, "There is no such proposal. `whittle friction` lists them."));
        }
        let sql = match dismissed {
            true => "insert or ignore into dismissed_friction values (?)",
            false => "delete from dismissed_friction where key = ?",
        };
        self.store.db.lock().execute(sql, [key])?;
        self.store.changes.announce(Change::Runs);
        Ok(())
    }
}

impl Examined {
    fn read(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: RunId(row.get("id")?),
            kind: row.get("kind")?,
            channel: row.get("channel")?,
            title: row.get("title")?,
            app: row.get("app")?,
            status: row.get("status")?,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            error: row.get("error")?,
        })
    }

    fn subject(&self) -> Subject {
        match (self.kind, &self.app) {
            (RunKind::Call, Some(app)) => Subject::Operation { app: app.clone(), name: self.title.clone() },
            (RunKind::Schedule | RunKind::Workflow, _) => {
                Subject::Runs(format!("The {} “{}”", word_for(self.kind), self.title))
            }
            (RunKind::Ask, _) => Subject::Runs("Ask".into()),
            (RunKind::Transcription, _) => Subject::Runs("Transcription".into()),
            (RunKind::Lab, _) => Subject::Runs("The Lab".into()),
            (RunKind::Task, _) => Subject::Runs("A task".into()),
            (RunKind::CheckIn, _) => Subject::Runs("A check-in".into()),
            _ => Subject::Runs("The engineer".into()),
        }
    }
}

impl Tallies {
    fn examine(&mut self, run: &Examined, spans: &[TraceSpan]) {
        // A tool is judged by the call that it made, which leaves out the time that the person took to answer.
        let parents: HashSet<_> = spans.iter().filter_map(|span| span.parent).collect();
        let (mut model, mut failed) = (None, HashSet::new());
        for span in spans.iter().filter(|span| span.answer.as_ref().is_none_or(|answer| answer.allowed)) {
            let name = span.name.clone();
            let subject = match (span.kind, span.about("app").and_then(|app| app.parse().ok())) {
                (EventKind::Call, Some(app)) => Subject::Operation { app, name },
                (EventKind::Call, None) => Subject::Tool { toolbox: span.about("toolboxName").map(Into::into), name },
                (EventKind::Tool, _) if !parents.contains(&span.id) => Subject::Tool { toolbox: None, name },
                (EventKind::Model, _) => {
                    model.insert(Subject::Model(span.about("model").unwrap_or(&name).into())).clone()
                }
                (EventKind::Retry, _) => {
                    let tally = self.0.entry(model.clone().unwrap_or_else(|| run.subject())).or_default();
                    tally.saw(FrictionKind::Retried, run.id, span.started_at, span.error.as_deref());
                    continue;
                }
                _ => continue,
            };
            let attempt = span.about("inputHash").map(|input| (&span.name, input));
            let tally = self.0.entry(subject).or_default();
            if attempt.is_some_and(|attempt| failed.contains(&attempt)) {
                tally.saw(FrictionKind::Retried, run.id, span.started_at, Some("Tried again with the same input"));
            }
            failed.extend(attempt.filter(|_| span.status == Status::Failed));
            // How long a model takes depends on what it was asked for.
            let took = span.milliseconds().filter(|_| span.kind != EventKind::Model);
            tally.used(run.id, span.started_at, took, span.status, span.error.as_deref());
        }
        let is_explained = spans.iter().any(|span| span.status == Status::Failed || span.is_declined());
        if !is_explained && (run.kind != RunKind::Call || spans.is_empty()) {
            // An import or an activation takes as long as its data is large.
            let own_write = run.kind == RunKind::Call && run.channel == Channel::User && !run.title.contains(':');
            let took = run.ended_at.filter(|_| own_write).map(|end| end - run.started_at);
            self.0.entry(run.subject()).or_default().used(
                run.id,
                run.started_at,
                took,
                run.status,
                run.error.as_deref(),
            );
        }
    }

    fn found(self, apps: &[AppWords]) -> Vec<Friction> {
        let mut found = Vec::new();
        for (subject, tally) in &self.0 {
            for (&kind, seen) in &tally.seen {
                // Three bad uses in a thousand are no pattern.
                if runs_in(seen) >= REPEATS && seen.len() * 10 >= tally.uses {
                    found.push(propose(subject, kind, tally, apps));
                }
            }
        }
        found
    }
}

impl Tally {
    fn used(&mut self, run: RunId, at: i64, took: Option<i64>, status: Status, error: Option<&str>) {
        self.uses += 1;
        if status == Status::Failed {
            self.saw(FrictionKind::Failing, run, at, error);
        } else if let Some(took) = took.filter(|&took| took >= SLOW_MS) {
            self.slowest = self.slowest.max(took);
            self.saw(FrictionKind::Slow, run, at, Some(&format!("Took {}", lasting(took))));
        }
    }

    fn saw(&mut self, kind: FrictionKind, run: RunId, at: i64, note: Option<&str>) {
        self.seen.entry(kind).or_default().push(FrictionEvidence { run, at, note: note.unwrap_or_default().into() });
    }
}

fn runs_in(seen: &[FrictionEvidence]) -> usize {
    seen.chunk_by(|a, b| a.run == b.run).count()
}

fn propose(subject: &Subject, kind: FrictionKind, tally: &Tally, apps: &[AppWords]) -> Friction {
    use {FrictionKind::*, Subject::*};
    let (name, app) = match subject {
        Operation { app, name } => (names::in_app(apps, app, name), Some(app.clone())),
        Tool { toolbox: Some(toolbox), name } => (format!("{name} of {toolbox}"), None),
        Tool { toolbox: None, name } => (format!("The tool {name}"), None),
        Model(name) | Runs(name) => (name.clone(), None),
    };
    let seen = &tally.seen[&kind];
    let (times, uses, runs) = (seen.len(), tally.uses, runs_in(seen));
    let (title, finding) = match kind {
        Failing => (format!("{name} keeps failing"), format!("It failed {times} of {uses} times.")),
        Retried => {
            (format!("{name} keeps being tried again"), format!("It was tried again {times} times in {runs} runs."))
        }
        Slow => {
            let (slow, slowest) = (lasting(SLOW_MS), lasting(tally.slowest));
            (
                format!("{name} is slow"),
                format!("It took {slow} or more {times} of {uses} times, and {slowest} at worst."),
            )
        }
    };
    let proposal = match (subject, kind) {
        (Operation { name, .. }, Failing | Retried) if name == "data:select" => {
            "The queries are at fault, not the app. If a model wrote them, try a more capable one."
        }
        // Whittle's own operations are spelled with a colon, and no change to the app mends them.
        (Operation { name, .. }, _) if name.contains(':') => "Open a run to see what holds it up.",
        (Operation { .. }, Slow) => "Ask for a change that makes it do less at a time, or run it on a schedule.",
        (Operation { .. }, _) => "If the errors are alike, ask for a change to the app that handles that case.",
        (Tool { toolbox: Some(_), .. }, Slow) => {
            "See whether its server has a narrower tool, or ask for less at a time."
        }
        (Tool { toolbox: Some(_), .. }, _) => "Test its server under Connections, and check that you are signed in.",
        (Tool { .. }, Slow) => "Ask for less at a time.",
        (Tool { .. }, _) => "The model may be calling it wrongly. Try a more capable one.",
        (Model(_), Retried) => "Its provider is often busy. Do fewer runs at once, or choose another model.",
        (Model(_), _) => "Check its route and key in Settings, or choose another model.",
        (Runs(_), _) => "Open a run to see what stops it.",
    };
    let latest = seen.chunk_by(|a, b| a.run == b.run).take(MAX_EVIDENCE);
    Friction {
        key: content_hash([serde_json::json!([kind, subject]).to_string()])[..8].into(),
        kind,
        title,
        app,
        finding,
        proposal: proposal.into(),
        runs: runs as u32,
        evidence: latest.map(|of_run| of_run[0].clone()).collect(),
        dismissed: false,
    }
}
