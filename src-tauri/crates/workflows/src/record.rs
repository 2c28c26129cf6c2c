//! The record of one run: each step's state and result, written before and after the step.

use jiff::civil::Date;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::view::Object;
use whittle_gate::{Channel, Effect, Status};
use whittle_store::{Change, Code, Error, Result, RunId};

use crate::{Definition, StepAbout, WorkflowId, Workflows};

/// Of each workflow.
const MAX_RUNS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "WorkflowStepState")]
pub enum StepState {
    NotRun,
    Running,
    Succeeded,
    Failed,
    Skipped,
    Denied,
    /// It was stopped after it began. What it saved or sent by then stays.
    Cancelled,
    /// Nobody answered its question in time.
    Expired,
    /// Whittle stopped during it. It may have happened, so it is never tried again.
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StepRun {
    pub name: String,
    pub about: StepAbout,
    pub state: StepState,
    pub attempts: u32,
    /// Nothing, if there is none or it was too large to keep.
    pub result: Option<Value>,
    pub too_large: bool,
    /// Why it failed or was skipped.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub definition: Definition,
    pub today: Date,
    pub parameters: Object,
    pub steps: Vec<StepRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowRun {
    pub id: RunId,
    pub workflow: WorkflowId,
    pub status: Status,
    pub started_at: i64,
    pub error: Option<String>,
    pub parameters: Object,
    pub steps: Vec<StepRun>,
    /// Its running step is waiting for an approval.
    pub asking: bool,
    pub resumable: bool,
    pub resumed_as: Option<RunId>,
}

impl Workflows {
    pub fn run(&self, run: RunId) -> Result<WorkflowRun> {
        // The status is read first: a run's last record is written before it ends.
        let found = self.gate.ledger.run(run)?;
        let (workflow, Record { definition, parameters, mut steps, .. }, resumed_as) = self.record(run)?;
        let mut status = found.status;
        for step in steps.iter_mut().filter(|step| step.state == StepState::Running && found.status != Status::Running)
        {
            // The question that it was waiting on lapsed with the host, so the call never began.
            if self.gate.approvals.expired(run)? {
                (step.state, step.note) = (StepState::Expired, Some("Whittle stopped before anybody answered.".into()));
                continue;
            }
            let only_read = step.about.effect == Some(Effect::Read);
            step.state = if only_read { StepState::Failed } else { StepState::Unknown };
            step.note = Some("Whittle stopped during this step. Look at the app to see whether it happened.".into());
            status = if only_read { status } else { Status::Unknown };
        }
        let current = definition.steps.iter().zip(&steps).find(|(_, step)| step.state == StepState::Running);
        let asking = current.is_some_and(|(step, _)| {
            let mut pending = self.gate.approvals.pending().into_iter();
            pending.any(|asked| {
                asked.channel == Channel::Workflow
                    && asked.app.as_ref() == Some(&step.app)
                    && asked.operation == step.operation
            })
        });
        let has_expired = steps.iter().any(|step| step.state == StepState::Expired);
        Ok(WorkflowRun {
            id: run,
            workflow,
            status,
            started_at: found.started_at,
            error: found.error,
            parameters,
            asking,
            resumable: has_expired && status != Status::Running && resumed_as.is_none() && !self.is_emptied(run)?,
            resumed_as,
            steps,
        })
    }

    /// Newest first.
    pub fn runs(&self, workflow: WorkflowId) -> Result<Vec<WorkflowRun>> {
        let ids: Vec<u32> = {
            let db = self.store.db.lock();
            let mut ids = db.prepare("select run from workflow_runs where workflow = ? order by run desc")?;
            ids.query_map([workflow.0], |row| row.get(0))?.collect::<Result<_, _>>()?
        };
        ids.into_iter().map(|id| self.run(RunId(id))).collect()
    }

    pub(crate) fn record(&self, run: RunId) -> Result<(WorkflowId, Record, Option<RunId>)> {
        let sql = "select workflow, record, resumed_as from workflow_runs where run = ?";
        let found = self.store.db.lock().query_row(sql, [run.0], |row| row.try_into()).optional()?;
        let missing = || Error::new(Code::NotFound, format!("Run {} is not one of a workflow's recent runs.", run.0));
        let (workflow, record, resumed_as): (u32, String, Option<u32>) = found.ok_or_else(missing)?;
        Ok((WorkflowId(workflow), serde_json::from_str(&record)?, resumed_as.map(RunId)))
    }

    /// Whether its values went with an app that was removed while it ran.
    fn is_emptied(&self, run: RunId) -> Result<bool> {
        Ok(self.store.db.lock().prepare("select 1 from workflow_runs where run = ? and emptied")?.exists([run.0])?)
    }

    /// A run can be carried on only once, which is settled in the same commit.
    pub(crate) fn begin_record(&self, run: RunId, id: WorkflowId, record: &Record, from: Option<RunId>) -> Result<()> {
        let mut db = self.store.db.lock();
        let transaction = db.transaction()?;
        let claim = "update workflow_runs set resumed_as = ? where run = ? and resumed_as is null";
        if let Some(from) = from
            && transaction.execute(claim, [run.0, from.0])? == 0
        {
            return Err(Error::new(Code::Conflict, "That run has been resumed already."));
        }
        transaction.execute(
            "insert into workflow_runs (run, workflow, record) values (?, ?, ?)",
            params![run.0, id.0, serde_json::to_string(record)?],
        )?;
        transaction.execute(
            "delete from workflow_runs where run in (
               select run from workflow_runs where workflow = ? order by run desc limit -1 offset ?)",
            [id.0, MAX_RUNS],
        )?;
        Ok(transaction.commit()?)
    }

    pub(crate) fn keep(&self, run: RunId, record: &Record) -> Result<()> {
        let record = serde_json::to_string(record)?;
        self.store.db.lock().execute("update workflow_runs set record = ? where run = ?", params![record, run.0])?;
        self.store.changes.announce(Change::Workflows);
        Ok(())
    }
}
