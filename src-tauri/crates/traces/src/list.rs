//! Finding runs, newest first, a page at a time.

use rusqlite::{Connection, Row, ToSql};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Cost;
use whittle_gate::{Channel, RunKind, Status, Usage};
use whittle_store::{AppId, Classification, Code, Error, ProjectId, Result, RunId, like_containing};

use crate::{Traces, names};

const MAX_PAGE: u32 = 1000;
const MAX_SEARCH_CHARACTERS: usize = 200;

const COLUMNS: &str = "r.*,
    (select record ->> 'title' from conversations where id = r.conversation) as conversation_title,
    (select classification from conversations where id = r.conversation) as conversation_classification,
    (select json_group_array(json_array(a.app, a.was, apps.classification))
       from run_apps a left join apps on apps.id = a.app where a.run = r.id) as apps,
    case when r.status = 'running' then
      (select kind from run_events where run = r.id and status = 'running' and kind in ('queue', 'approval'))
    end as waits_in";

const IN_PROJECT: &str = " and (r.project = :project
    or exists (select 1 from run_apps where run = r.id and was is null
                 and app in (select app from project_apps where project = :project))
    or r.id in (select run from check_ins join bot_sources using (bot) where project = :project))";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct RunFilter {
    pub kind: Option<RunKind>,
    /// Its own runs, and those that called it.
    pub app: Option<AppId>,
    /// Its conversations' and builds' runs, those of its apps, and the check-ins of the bots that watch it.
    pub project: Option<ProjectId>,
    /// Only those that failed, whose outcome is unknown, or in which a call failed or was tried again.
    pub problems: bool,
    /// Looked for in the title, app, model and error, in any case. `#12` is run 12.
    pub text: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TraceRow {
    pub id: RunId,
    pub kind: RunKind,
    pub title: String,
    pub channel: Channel,
    /// The id of the schedule, workflow or MCP client that it is a run of.
    pub source: Option<u32>,
    pub conversation: Option<u32>,
    /// The id of the build or change that it worked on.
    pub subject: Option<u32>,
    /// Those that it belongs to or called.
    pub apps: Vec<AppId>,
    pub status: Status,
    pub queued: bool,
    /// It waits for the person's answer.
    pub asking: bool,
    /// A call in it failed or was tried again.
    pub snagged: bool,
    /// The highest of its own, its conversation's and its apps', which is what a title or an error could give away.
    pub classification: Classification,
    pub route: Option<String>,
    pub model: Option<String>,
    pub usage: Usage,
    pub cost: Option<Cost>,
    pub started_at: i64,
    pub ended_at: Option<i64>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TracePage {
    pub runs: Vec<TraceRow>,
    /// The `before` of the next page, if there is one.
    pub next: Option<RunId>,
}

impl Traces {
    pub fn list(&self, filter: &RunFilter, before: Option<RunId>, limit: u32) -> Result<TracePage> {
        self.gate.ledger.flush();
        self.page(&self.reader()?, filter, before, limit)
    }

    pub(crate) fn page(
        &self,
        db: &Connection,
        filter: &RunFilter,
        before: Option<RunId>,
        limit: u32,
    ) -> Result<TracePage> {
        if !(1..=MAX_PAGE).contains(&limit) {
            return Err(Error::new(Code::Invalid, format!("A page holds 1 to {MAX_PAGE} runs. Export them for more.")));
        }
        let (before, search) = (before.map_or(u32::MAX, |run| run.0), Search::of(filter.text.as_deref(), self)?);
        // Each filter is walked down an index in the order of ids, so a page costs the same however deep it is.
        let (from, id) = match filter.app {
            Some(_) => ("run_apps called cross join runs r on r.id = called.run", "called.run"),
            None => ("runs r", "r.id"),
        };
        let mut sql = format!("select {COLUMNS} from {from} where {id} < :before");
        let mut values: Vec<(&str, &dyn ToSql)> = vec![(":before", &before)];
        if let Some(app) = &filter.app {
            sql += " and called.app = :app";
            values.push((":app", app));
        }
        if let Some(project) = &filter.project {
            sql += IN_PROJECT;
            values.push((":project", project));
        }
        if let Some(kind) = &filter.kind {
            sql += " and r.kind = :kind";
            values.push((":kind", kind));
        }
        if filter.problems {
            sql += " and (r.status in ('failed', 'unknown') or r.snagged)";
        }
        if let Some(search) = &search {
            sql += &search.condition;
            values.push((":text", &search.pattern));
            values.extend(search.described.as_ref().map(|described| (":described", described as &dyn ToSql)));
        }
        sql += &format!(" order by {id} desc limit {}", limit + 1);
        let mut runs: Vec<_> =
            db.prepare_cached(&sql)?.query_map(&*values, TraceRow::read)?.collect::<Result<_, _>>()?;
        let next = (runs.len() > limit as usize).then(|| runs[limit as usize - 1].id);
        runs.truncate(limit as usize);
        self.price(&mut runs)?;
        Ok(TracePage { runs, next })
    }

    /// That of its conversation or build.
    pub fn project_of(&self, run: RunId) -> Result<Option<ProjectId>> {
        Ok(self.reader()?.query_row("select max(project) from runs where id = ?", [run.0], |row| row.get(0))?)
    }

    pub(crate) fn row(&self, db: &Connection, run: RunId) -> Result<TraceRow> {
        let mut select = db.prepare_cached(&format!("select {COLUMNS} from runs r where id = ?"))?;
        let mut found: Vec<_> = select.query_map([run.0], TraceRow::read)?.collect::<Result<_, _>>()?;
        self.price(&mut found)?;
        found.pop().ok_or_else(|| {
            let message = format!("There is no run {}. Old runs are let go, as Settings → Runs says.", run.0);
            Error::new(Code::NotFound, message)
        })
    }

    fn price(&self, runs: &mut [TraceRow]) -> Result<()> {
        let costs = self.costs.of_runs(&runs.iter().map(|run| run.id).collect::<Vec<_>>())?;
        runs.iter_mut().for_each(|run| run.cost = costs.get(&run.id).copied());
        Ok(())
    }
}

impl TraceRow {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        type Listed = (AppId, Option<Classification>, Option<Classification>);
        let apps: Vec<Listed> = serde_json::from_value(row.get("apps")?)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        // What nothing vouches for is private.
        let of_apps = apps.iter().map(|&(_, was, is)| was.max(is).unwrap_or(Classification::PrivateSensitive)).max();
        let recorded = row.get::<_, Option<_>>("classification")?.max(row.get("conversation_classification")?);
        let classification = of_apps.max(recorded).unwrap_or(Classification::PrivateSensitive);
        let waits_in: Option<String> = row.get("waits_in")?;
        let title: String = row.get("title")?;
        Ok(Self {
            id: RunId(row.get("id")?),
            kind: row.get("kind")?,
            title: row.get::<_, Option<String>>("conversation_title")?.unwrap_or_else(|| names::plain(&title).into()),
            channel: row.get("channel")?,
            source: row.get("source")?,
            conversation: row.get("conversation")?,
            subject: row.get("subject")?,
            apps: apps.into_iter().map(|(app, ..)| app).collect(),
            status: row.get("status")?,
            queued: waits_in.as_deref() == Some("queue"),
            asking: waits_in.as_deref() == Some("approval"),
            snagged: row.get("snagged")?,
            classification,
            route: row.get("route")?,
            model: row.get("model")?,
            usage: Usage::read(row)?,
            cost: None,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            error: row.get("error")?,
        })
    }
}

/// A condition on `:text`, and its value.
struct Search {
    condition: String,
    pattern: String,
    /// The value of `:described`, if the condition has it.
    described: Option<String>,
}

impl Search {
    fn of(text: Option<&str>, traces: &Traces) -> Result<Option<Self>> {
        let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
        if text.chars().count() > MAX_SEARCH_CHARACTERS {
            let message = format!("A search has at most {MAX_SEARCH_CHARACTERS} characters. Use fewer words.");
            return Err(Error::new(Code::Invalid, message));
        }
        if let Some(id) = text.strip_prefix('#').filter(|id| id.parse::<u32>().is_ok()) {
            return Ok(Some(Self { condition: " and r.id = :text".into(), pattern: id.into(), described: None }));
        }
        // `like` is the quicker, but folds only ASCII. `glob` is spared the text that is all ASCII, which is most of it.
        let (has, pattern): (fn(&str) -> String, _) = if text.is_ascii() {
            (|field| format!(r"{field} like :text escape '\'"), like_containing(text))
        } else {
            let either: String = text.chars().map(in_either_case).collect();
            (|field| format!("octet_length({field}) > length({field}) and {field} glob :text"), format!("*{either}*"))
        };
        let (own, title) =
            (["r.title", "r.app", "r.model", "r.error"].map(has).join(" or "), has("record ->> 'title'"));
        let mut said: String = names::said_with(text).map(|name| format!("r.title = '{name}' or ")).collect();
        let described = traces.described_with(text)?;
        if described.is_some() {
            said += "(r.app, r.title) in (select value ->> 0, value ->> 1 from json_each(:described)) or ";
        }
        let condition = format!(" and ({said}{own} or r.conversation in (select id from conversations where {title}))");
        Ok(Some(Self { condition, pattern, described }))
    }
}

fn in_either_case(character: char) -> String {
    match character {
        '*' | '?' | '[' => format!("[{character}]"),
        letter if letter.is_alphabetic() => format!("[{}{}{letter}]", letter.to_lowercase(), letter.to_uppercase()),
        other => other.into(),
    }
}
