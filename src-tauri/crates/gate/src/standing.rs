//! Answers that the person gives ahead of the questions.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rusqlite::{OptionalExtension, Row, params, types::Null};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Change, Classification, Code, Error, Result, RunId, Store};

use crate::{Answer, Approval, Call, Channel, Effect, Place, Run, RunKind, policy};

/// The operations that make a release live. No answer that outlives a run covers them.
const ACTIVATIONS: &str = "release:";
const HOUR_MS: i64 = 60 * 60 * 1000;

/// Covers the named operations, on one app, for as long as one run lasts.
pub struct StandingAnswer<'a> {
    pub run: RunId,
    pub app: &'a AppId,
    pub operations: &'a [&'a str],
    /// What the person did to give it, such as "Approved the spec".
    pub reason: &'a str,
    pub place: Place,
}

/// How long "Always allow" holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "StandingSpan")]
pub enum Span {
    Hour,
    Day,
    Always,
}

impl Span {
    pub fn until(self, now: i64) -> Option<i64> {
        match self {
            Self::Hour => Some(now + HOUR_MS),
            Self::Day => Some(now + 24 * HOUR_MS),
            Self::Always => None,
        }
    }
}

/// Covers the named operations, on one app, for one schedule, workflow or MCP client, until the app's reach changes.
pub struct Lasting<'a> {
    pub channel: Channel,
    pub source: u32,
    pub asker: &'a str,
    pub app: &'a AppId,
    pub operations: &'a [&'a str],
    /// A later release that gives an operation another effect is not covered.
    pub effect: Effect,
    /// What it allows, in words for the person.
    pub description: &'a str,
    pub until: Option<i64>,
    pub place: Place,
}

/// A [`Lasting`] answer that still holds.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GivenAnswer {
    pub id: u32,
    pub channel: Channel,
    pub asker: String,
    pub app: Option<AppId>,
    /// The name of the toolbox, if it is about a tool that is no app's.
    pub toolbox: Option<String>,
    pub operations: Vec<String>,
    pub description: String,
    pub place: Place,
    pub given_at: i64,
    pub until: Option<i64>,
}

impl GivenAnswer {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            channel: row.get("channel")?,
            asker: row.get("asker")?,
            app: row.get("app")?,
            toolbox: row.get("toolbox_name")?,
            operations: serde_json::from_str(&row.get::<_, String>("operations")?).unwrap_or_default(),
            description: row.get("description")?,
            place: row.get("place")?,
            given_at: row.get("given_at")?,
            until: row.get("until")?,
        })
    }
}

/// What a lasting answer holds for: one asker, and the app's reach or the tool as it was shown.
pub(crate) struct Binding {
    pub source: u32,
    pub fingerprint: String,
    pub toolbox: Option<String>,
}

type Fingerprint = Box<dyn Fn(&AppId) -> Result<String> + Send + Sync>;

/// The runs that were under way when their asker was edited or removed. They no longer speak for it.
pub(crate) type Outdated = Arc<Mutex<Vec<RunId>>>;

/// The standing answers that outlive a run.
pub struct Standing {
    store: Arc<Store>,
    fingerprint: OnceLock<Fingerprint>,
    pub(crate) outdated: Outdated,
}

impl Standing {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, fingerprint: OnceLock::new(), outdated: Outdated::default() }
    }

    /// Says how to tell that an app's reach has changed. Only the first call counts.
    pub fn bind_to(&self, fingerprint: impl Fn(&AppId) -> Result<String> + Send + Sync + 'static) {
        self.fingerprint.get_or_init(|| Box::new(fingerprint));
    }

    /// Takes the place of an earlier answer to the same asker about the same operations.
    pub fn give(&self, answer: &Lasting<'_>) -> Result<()> {
        let Lasting { channel, source, asker, app, effect, description, until, place, .. } = answer;
        let (operations, now) = (serde_json::to_string(answer.operations)?, self.store.clock.now_ms());
        let fingerprint = self.fingerprint(app)?;
        self.save(params![
            channel,
            source,
            asker,
            app,
            Null,
            Null,
            operations,
            effect,
            description,
            fingerprint,
            place,
            now,
            until
        ])
    }

    /// By app or toolbox, then asker.
    pub fn list(&self) -> Result<Vec<GivenAnswer>> {
        let unexpired: Vec<(GivenAnswer, String)> = {
            let db = self.store.db.lock();
            let mut answers = db.prepare(
                "select * from lasting_answers where until is null or until > ?
                 order by toolbox_name, app, asker, id",
            )?;
            let read = |row: &Row<'_>| Ok((GivenAnswer::read(row)?, row.get("fingerprint")?));
            answers.query_map([self.store.clock.now_ms()], read)?.collect::<Result<_, _>>()?
        };
        let holding = unexpired
            .into_iter()
            .filter(|(answer, then)| answer.app.as_ref().is_none_or(|app| self.fingerprint(app).as_ref() == Ok(then)));
        Ok(holding.map(|(answer, _)| answer).collect())
    }

    pub fn revoke(&self, id: u32) -> Result<()> {
        let missing = || format!("There is no standing answer {id}. `whittle approvals standing` lists them.");
        self.end("id = ?", [id])?.then_some(()).ok_or_else(|| Error::new(Code::NotFound, missing()))
    }

    /// For when an app's reach changes, or the app goes.
    pub fn end_for(&self, app: &AppId) -> Result<()> {
        self.end("app = ?", [app]).map(drop)
    }

    /// For when a toolbox changes or goes.
    pub fn end_for_toolbox(&self, toolbox: &str) -> Result<()> {
        self.end("toolbox = ?", [toolbox]).map(drop)
    }

    /// For when a schedule, workflow or MCP client is edited or goes. Its runs no longer need the person, and no
    /// question of one that is under way can be given a lasting answer.
    pub fn forget(&self, channel: Channel, source: u32) -> Result<()> {
        let under_way: Vec<RunId> = {
            let db = self.store.db.lock();
            let mut runs = db.prepare("select id from runs where channel = ? and source = ? and status = 'running'")?;
            runs.query_map(params![channel, source], |row| row.get(0).map(RunId))?.collect::<Result<_, _>>()?
        };
        self.outdated.lock().extend(under_way);
        let settle =
            "update runs set acknowledged = 1 where channel = ? and source = ? and status in ('running', 'failed')";
        self.store.db.lock().execute(settle, params![channel, source])?;
        self.end("channel = ? and source = ?", params![channel, source]).map(drop)
    }

    /// What an answer is bound to. It changes with the app's reach, and when another app takes its id.
    pub fn fingerprint(&self, app: &AppId) -> Result<String> {
        let reach = self.fingerprint.get().map_or(Ok(String::new()), |of| of(app))?;
        let db = self.store.db.lock();
        let mut find = db.prepare_cached("select created_at from apps where id = ?")?;
        let created_at: Option<i64> = find.query_row([app], |row| row.get(0)).optional()?;
        Ok(format!("{reach} {}", created_at.unwrap_or_default()))
    }

    /// Makes an approval the lasting answer to its asker.
    pub(crate) fn keep(&self, approval: &Approval, binding: &Binding, span: Span, place: Place) -> Result<()> {
        let Approval { channel, asker, app, effect, description, .. } = approval;
        let Binding { source, fingerprint, toolbox } = binding;
        let (operations, now) = (serde_json::to_string(&[&approval.operation])?, self.store.clock.now_ms());
        let (name, until) = (toolbox.as_ref().map(|_| &approval.app_name), span.until(now));
        self.save(params![
            channel,
            source,
            asker,
            app,
            toolbox,
            name,
            operations,
            effect,
            description,
            fingerprint,
            place,
            now,
            until
        ])
    }

    fn save(&self, values: impl rusqlite::Params) -> Result<()> {
        self.store.db.lock().execute(
            "insert into lasting_answers (channel, source, asker, app, toolbox, toolbox_name, operations, effect,
               description, fingerprint, place, given_at, until)
             values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            values,
        )?;
        self.store.changes.announce(Change::Approvals);
        Ok(())
    }

    /// Whether a model that holds private data is calling an app that is classified lower.
    pub(crate) fn could_leak(&self, run: &Run, app: &AppId) -> Result<bool> {
        let private = Some(Classification::PrivateSensitive);
        if run.tier.is_none() || run.classification != private {
            return Ok(false);
        }
        let own =
            self.store.db.lock().query_row("select classification from apps where id = ?", [app], |row| row.get(0));
        Ok(own.optional()? != private)
    }

    pub(crate) fn covering(&self, run: &Run, call: &Call<'_>) -> Result<Option<Answer>> {
        if run.kind == RunKind::Task || !policy::can_stand(run.untrusted, call.effect) {
            return Ok(None);
        }
        // Its edits to a draft harm nothing, as long as the person sees them before they go live.
        if run.untrusted && call.operation.starts_with(ACTIVATIONS) {
            return Ok(None);
        }
        match (self.of_run(run.id, call.app.as_str(), call.operation)?, run.source) {
            (None, Some(source)) if !call.operation.starts_with(ACTIVATIONS) && !self.could_leak(run, call.app)? => {
                let binding = Binding { source, fingerprint: self.fingerprint(call.app)?, toolbox: None };
                self.lasting(run.channel, &binding, Some(call.app), call.operation, call.effect)
            }
            (answer, _) => Ok(answer),
        }
    }

    /// `about` is an app's id, or a word that cannot be one.
    pub(crate) fn of_run(&self, run: RunId, about: &str, operation: &str) -> Result<Option<Answer>> {
        let found = self.store.db.lock().query_row(
            "select id, reason, place from standing_answers
             where run = ? and app = ? and ? in (select value from json_each(operations))",
            params![run.0, about, operation],
            |row| Ok(Answer::Standing { id: row.get(0)?, reason: row.get(1)?, place: row.get(2)? }),
        );
        Ok(found.optional()?)
    }

    pub(crate) fn give_for_run(
        &self,
        run: RunId,
        about: &str,
        operations: &[&str],
        reason: &str,
        place: Place,
    ) -> Result<()> {
        let operations = serde_json::to_string(operations)?;
        self.store.db.lock().execute(
            "insert into standing_answers (run, app, operations, reason, place, given_at) values (?, ?, ?, ?, ?, ?)",
            params![run.0, about, operations, reason, place, self.store.clock.now_ms()],
        )?;
        Ok(())
    }

    pub(crate) fn lasting(
        &self,
        channel: Channel,
        Binding { source, fingerprint, toolbox }: &Binding,
        app: Option<&AppId>,
        operation: &str,
        effect: Effect,
    ) -> Result<Option<Answer>> {
        let found = self.store.db.lock().query_row(
            "select id, place from lasting_answers
             where channel = ? and source = ? and app is ? and toolbox is ?
               and ? in (select value from json_each(operations))
               and effect = ? and fingerprint = ? and (until is null or until > ?)",
            params![channel, source, app, toolbox, operation, effect, fingerprint, self.store.clock.now_ms()],
            |row| Ok(Answer::Lasting { id: row.get(0)?, place: row.get(1)? }),
        );
        Ok(found.optional()?)
    }

    fn end(&self, which: &str, values: impl rusqlite::Params) -> Result<bool> {
        let ended = self.store.db.lock().execute(&format!("delete from lasting_answers where {which}"), values)?;
        self.store.changes.announce(Change::Approvals);
        Ok(ended > 0)
    }
}
