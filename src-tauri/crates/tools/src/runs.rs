//! Reporting on runs, and on what models have cost.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_apps::Apps;
use whittle_costs::{CostShare, Costs};
use whittle_runner::{Offered, Runner, Scope, Toolbox, Trust, read};
use whittle_store::{Classification, Code, Error, Result, RunId};
use whittle_traces::{RunFilter, TraceRow, Traces};

const RUNS_LISTED: u32 = 30;

pub struct RunTools {
    pub apps: Arc<Apps>,
    pub traces: Arc<Traces>,
    pub costs: Arc<Costs>,
}

#[derive(Deserialize, JsonSchema)]
struct List {
    /// Only this app's.
    app: Option<String>,
    /// Only those in which something failed.
    #[serde(default)]
    problems: bool,
    /// Only those older than this run.
    before: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Describe {
    run: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Spending {
    /// How many, today included.
    days: u32,
}

impl Toolbox for RunTools {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        // Runs tell of every app and connection.
        if *scope != Scope::All {
            return Ok(Vec::new());
        }
        Ok(vec![
            read(runner, "list_runs", "Whittle's recent work, newest first: calls, schedules, builds.", move |list| {
                self.list(runner, list)
            }),
            read(runner, "describe_run", "One run, step by step.", move |Describe { run }| self.describe(runner, run)),
            read(runner, "model_costs", "What models have cost in the last days.", move |Spending { days }| {
                self.spending(days)
            }),
        ])
    }
}

impl RunTools {
    fn list(&self, runner: &Runner<'_>, List { app, problems, before }: List) -> Result<String> {
        let filter = RunFilter { app: app.map(|app| app.parse()).transpose()?, problems, ..RunFilter::default() };
        // A list must not make a conversation private by chance.
        let most = runner.classification().max(Classification::Internal);
        let (mut before, mut runs) = (before.map(RunId), Vec::new());
        // Reading on until the page is full hides how many were left out.
        while runs.len() < RUNS_LISTED as usize {
            let page = self.traces.list(&filter, before, RUNS_LISTED)?;
            runs.extend(page.runs.into_iter().filter(|row| row.classification <= most && row.id != runner.run));
            before = page.next;
            if before.is_none() {
                break;
            }
            runner.unless_stopped()?;
        }
        runs.truncate(RUNS_LISTED as usize);
        runs.iter().try_for_each(|row| self.take_in(runner, row))?;
        let mut lines: Vec<_> = runs.iter().map(ToString::to_string).collect();
        match runs.last() {
            None => lines.push("No runs.".into()),
            Some(last) if runs.len() == RUNS_LISTED as usize => {
                lines.push(format!("For older ones, pass `before`: {}.", last.id.0));
            }
            Some(_) => {}
        }
        if most < Classification::PrivateSensitive {
            lines.push("Private runs are left out, unless the person makes this conversation private.".into());
        }
        Ok(lines.join("\n"))
    }

    fn describe(&self, runner: &Runner<'_>, run: u32) -> Result<String> {
        let is_seen = |it| it != Classification::PrivateSensitive || runner.may_see(it);
        let trace = self.traces.get(RunId(run)).ok().filter(|trace| is_seen(trace.run.classification));
        let trace =
            trace.ok_or_else(|| Error::new(Code::NotFound, format!("There is no run {run} that you may see.")))?;
        self.take_in(runner, &trace.run)?;
        // The errors of its steps can quote a server.
        if trace.untrusted || trace.spans.iter().any(|span| span.error.is_some()) {
            runner.reads(trace.run.classification, Trust::Untrusted)?;
        }
        Ok(trace.to_string())
    }

    /// With nothing by app, as a name could be a private one's.
    fn spending(&self, days: u32) -> Result<String> {
        let report = self.costs.report(days)?;
        let list =
            |shares: &[CostShare]| shares.iter().map(|it| format!("\n- {}: {}", it.name, it.cost)).collect::<String>();
        let (by_model, by_surface) = (list(&report.by_model), list(&report.by_surface));
        Ok(format!("Total: {}\nBy model:{by_model}\nBy surface:{by_surface}", report.total))
    }

    /// An error can quote whatever the run had fetched.
    fn take_in(&self, runner: &Runner<'_>, row: &TraceRow) -> Result<()> {
        runner.reads(row.classification, if row.error.is_some() { Trust::Untrusted } else { Trust::Trusted })?;
        let mut apps = row.apps.iter().filter_map(|app| self.apps.get(app).ok());
        apps.try_for_each(|app| runner.reads_app(&app.id, app.classification, Trust::Trusted))
    }
}
