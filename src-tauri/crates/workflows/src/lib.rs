//! Workflows: saved calls, with parameters.

mod capture;
mod definition;
mod form;
mod launch;
mod reach;
mod recent;
mod record;
mod source;
mod steps;
mod typed;
mod validate;

use std::sync::Arc;

use jiff::civil::Date;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::Apps;
use whittle_gate::{Channel, Gate, Place, Status};
use whittle_store::{AppId, Change, Code, Error, Result, Store};

pub use definition::{Condition, Definition, OnFailure, Parameter, Step, Test};
pub use form::{AppField, Arguments};
pub use reach::StepAbout;
pub use recent::RecentCall;
pub use record::{StepRun, StepState, WorkflowRun};
pub use source::Source;

use crate::{launch::Active, reach::Reach, recent::Recent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct WorkflowId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowSummary {
    pub id: WorkflowId,
    pub name: String,
    pub steps: u32,
    pub pages: Vec<WorkflowPage>,
    pub last_status: Option<Status>,
    pub last_at: Option<i64>,
}

/// A page that shows a workflow as a form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WorkflowPage {
    pub app: AppId,
    pub path: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Workflow {
    pub id: WorkflowId,
    pub definition: Definition,
    /// One for each step.
    pub about: Vec<StepAbout>,
    /// Why it cannot run with the apps as they are now.
    pub problems: Vec<String>,
    /// Where its steps carry data somewhere less guarded.
    pub flows: Vec<String>,
    pub flows_allowed: bool,
    /// Given back with a yes, so that the yes is to exactly this.
    pub fingerprint: String,
    pub pages: Vec<WorkflowPage>,
}

/// Every workflow of one data root. All methods block. One that takes a [`Place`] is for the person alone.
pub struct Workflows {
    store: Arc<Store>,
    gate: Arc<Gate>,
    apps: Arc<Apps>,
    recent: Arc<Recent>,
    active: Active,
}

impl Workflows {
    pub fn open(store: Arc<Store>, gate: Arc<Gate>, apps: Arc<Apps>) -> Result<Arc<Self>> {
        let recent = Recent::new(store.clone());
        let noting = recent.clone();
        apps.witness(move |seen| noting.note(seen));
        Ok(Arc::new(Self { store, gate, apps, recent, active: Active::default() }))
    }

    /// By name.
    pub fn list(&self) -> Result<Vec<WorkflowSummary>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached(
            "select w.id, name, json_array_length(definition, '$.steps'), r.status, r.started_at from workflows w
             left join runs r on r.id = (select max(run) from workflow_runs where workflow = w.id) order by name",
        )?;
        let summary = |row: &rusqlite::Row<'_>| {
            let (id, name, steps, last_status, last_at) = row.try_into()?;
            let id = WorkflowId(id);
            Ok(WorkflowSummary { id, name, steps, pages: pages(&db, id)?, last_status, last_at })
        };
        Ok(rows.query_map([], summary)?.collect::<Result<_, _>>()?)
    }

    pub fn get(&self, id: WorkflowId) -> Result<Workflow> {
        let (definition, allowed) = self.load(id)?;
        let Reach { steps, flows, fingerprint } = self.reach(&definition)?;
        let problems = validate::problems(&self.apps, &definition, self.today());
        Ok(Workflow {
            id,
            about: steps,
            problems,
            flows_allowed: flows.is_empty() || allowed.as_ref() == Some(&fingerprint),
            flows,
            fingerprint,
            pages: pages(&self.store.db.lock(), id)?,
            definition,
        })
    }

    pub fn name(&self, id: WorkflowId) -> Result<String> {
        Ok(self.load(id)?.0.name)
    }

    /// It changes when the workflow is edited, or what its steps can reach changes.
    pub fn fingerprint(&self, id: WorkflowId) -> Result<String> {
        Ok(self.reach(&self.load(id)?.0)?.fingerprint)
    }

    /// With no `id`, it is a new one.
    pub fn save(&self, _: Place, id: Option<WorkflowId>, definition: Definition) -> Result<Workflow> {
        let definition = validate::valid(&self.apps, definition, self.today())?;
        let is_edit = id.map(|id| self.load(id)).transpose()?.is_some_and(|(before, _)| before != definition);
        // "Always allow" was said of the steps as they were. It goes before they do, in case of a crash, and again
        // afterwards, in case a run of them began meanwhile.
        let forget = || id.filter(|_| is_edit).map_or(Ok(()), |id| self.gate.standing.forget(Channel::Workflow, id.0));
        forget()?;
        let (name, id) = (&definition.name, id.map(|id| id.0));
        let saved = {
            let db = self.store.db.lock();
            if db.prepare("select 1 from workflows where name = ? and id is not ?")?.exists(params![name, id])? {
                let message = format!("There is already a workflow called {name}. Choose another name.");
                return Err(Error::new(Code::Conflict, message).on_field("name"));
            }
            db.query_row(
                "insert into workflows (id, name, definition) values (?, ?, ?)
                 on conflict (id) do update set name = excluded.name, definition = excluded.definition returning id",
                params![id, name, serde_json::to_string(&definition)?],
                |row| row.get(0),
            )?
        };
        forget()?;
        self.store.changes.announce(Change::Workflows);
        self.get(WorkflowId(saved))
    }

    pub fn remove(&self, _: Place, id: WorkflowId) -> Result<()> {
        self.load(id)?;
        self.while_idle(id, || {
            Ok(self.store.db.lock().execute("delete from workflows where id = ?", [id.0]).map(drop)?)
        })?;
        self.gate.standing.forget(Channel::Workflow, id.0)?;
        self.store.changes.announce(Change::Workflows);
        Ok(())
    }

    /// The person's yes to the flows of data that they were shown. It lasts as long as the fingerprint does.
    pub fn allow_flows(&self, _: Place, id: WorkflowId, seen: &str) -> Result<()> {
        unchanged(seen, &self.reach(&self.load(id)?.0)?)?;
        self.store.db.lock().execute("update workflows set allowed_flows = ? where id = ?", params![seen, id.0])?;
        self.store.changes.announce(Change::Workflows);
        Ok(())
    }

    /// Puts it on a page as a form, or takes it off.
    pub fn place(
        &self,
        _: Place,
        id: WorkflowId,
        WorkflowPage { app, path }: &WorkflowPage,
        shown: bool,
    ) -> Result<()> {
        self.load(id)?;
        let sql = if shown {
            let paths: Vec<_> = self.apps.get(app)?.pages.into_iter().map(|page| page.path).collect();
            if !paths.contains(path) {
                let message = format!("{app} lists no page {path}. Use one of {}.", paths.join(", "));
                return Err(Error::new(Code::NotFound, message));
            }
            "insert or ignore into workflow_pages (workflow, app, path) values (?, ?, ?)"
        } else {
            "delete from workflow_pages where workflow = ? and app = ? and path = ?"
        };
        self.store.db.lock().execute(sql, params![id.0, app, path])?;
        self.store.changes.announce(Change::Workflows);
        Ok(())
    }

    /// Newest first.
    pub fn recent_calls(&self, _: Place) -> Result<Vec<RecentCall>> {
        self.recent.list()
    }

    pub fn forget_calls(&self, _: Place) -> Result<()> {
        self.recent.forget()
    }

    /// With the fingerprint at which its flows were allowed.
    fn load(&self, id: WorkflowId) -> Result<(Definition, Option<String>)> {
        let sql = "select definition, allowed_flows from workflows where id = ?";
        let found = self.store.db.lock().query_row(sql, [id.0], |row| row.try_into()).optional()?;
        let missing = || Error::new(Code::NotFound, "There is no such workflow. It may have been removed.");
        let (definition, allowed): (String, _) = found.ok_or_else(missing)?;
        Ok((serde_json::from_str(&definition)?, allowed))
    }

    fn today(&self) -> Date {
        self.store.clock.local().date()
    }
}

fn pages(db: &rusqlite::Connection, id: WorkflowId) -> rusqlite::Result<Vec<WorkflowPage>> {
    let mut rows = db.prepare_cached("select app, path from workflow_pages where workflow = ? order by app, path")?;
    rows.query_map([id.0], |row| Ok(WorkflowPage { app: row.get(0)?, path: row.get(1)? }))?.collect()
}

fn unchanged(seen: &str, reach: &Reach) -> Result<()> {
    let message = "The workflow or one of its apps changed after you saw the steps. Look at them again.";
    (seen == reach.fingerprint).then_some(()).ok_or_else(|| Error::new(Code::Conflict, message))
}
