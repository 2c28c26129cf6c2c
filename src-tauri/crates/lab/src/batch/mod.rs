//! Running the cells of an experiment, and the grid of what came of them.

mod estimate;
mod grid;
mod keeper;
mod plan;
mod prompt;
mod record;
mod shelf;
mod thoughts;
mod types;
mod under_way;
mod work;
mod worker;

use std::{sync::Arc, thread};

pub use types::*;
pub(crate) use under_way::Batches;
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result};

use self::{grid::Results, plan::Plan, shelf::Shelf, work::Work};
use crate::{Lab, experiment::ExperimentId};

/// In one page of a cell's runs.
const MOST_LISTED: u32 = 500;

impl Lab {
    /// Sends nothing.
    pub fn estimate(&self, subject: &Subject, order: Order) -> Result<Estimate> {
        let work = Work::new(&self.parts, self.plan(subject)?, order)?;
        estimate::estimate(&self.parts, &work, self.batches.places(&self.parts.store)?.count)
    }

    /// Gives its refusal at once, and otherwise goes on by itself.
    pub fn start(self: &Arc<Self>, experiment: ExperimentId, order: Order) -> Result<()> {
        let batch = self.ready(&Subject::Experiment(experiment), order, None)?;
        thread::spawn(batch);
        Ok(())
    }

    /// Blocks until the batch has ended, however that is. `job` names it for [`Self::stop_job`] and its progress.
    pub fn run(self: &Arc<Self>, subject: &Subject, order: Order, job: String) -> Result<Report> {
        Ok(self.ready(subject, order, Some(job))?().report())
    }

    /// Waits until it has stopped. What it has finished is kept. Gives how many batches were stopped, as do the next two.
    pub fn stop(&self, experiment: ExperimentId) -> u32 {
        self.batches.stop(|batch| batch.experiment == Some(experiment))
    }

    pub fn stop_job(&self, job: &str) -> u32 {
        self.batches.stop(|batch| batch.job.as_deref() == Some(job))
    }

    pub fn stop_all(&self) -> u32 {
        self.batches.stop(|_| true)
    }

    /// Stops every batch, and any that starts later.
    pub fn shutdown(&self) {
        self.batches.close();
    }

    pub fn running(&self) -> u32 {
        self.batches.running().len() as u32
    }

    pub fn batch(&self, experiment: ExperimentId) -> Option<Progress> {
        self.batches.standing(experiment).map(|standing| standing.progress)
    }

    pub fn grid(&self, experiment: ExperimentId) -> Result<Grid> {
        Ok(self.results(experiment)?.grid())
    }

    pub fn report(&self, experiment: ExperimentId) -> Result<Report> {
        Ok(self.results(experiment)?.report())
    }

    /// Those that failed come first.
    pub fn cell(
        &self,
        experiment: ExperimentId,
        variant: &str,
        model: &ModelId,
        offset: u32,
        limit: Option<u32>,
    ) -> Result<CellRuns> {
        let results = self.results(experiment)?;
        let (variant, model) = place(&results.plan, variant, model)?;
        let (slots, limit) = (results.of_cell(variant, model), limit.unwrap_or(MOST_LISTED).min(MOST_LISTED));
        let runs = slots.iter().skip(offset as usize).take(limit as usize).map(|slot| results.run(slot)).collect();
        Ok(CellRuns { runs, total: slots.len() as u32 })
    }

    pub fn evidence(
        &self,
        experiment: ExperimentId,
        variant: &str,
        model: &ModelId,
        input: u32,
        repeat: u32,
    ) -> Result<Evidence> {
        let results = self.results(experiment)?;
        let (variant, model) = place(&results.plan, variant, model)?;
        let mut rows = (0..).zip(results.of_cell(variant, model));
        let found = rows.find(|(_, it)| (it.input, it.repeat) == (input as usize, repeat));
        let (row, slot) = found.ok_or_else(|| missing("input or repeat"))?;
        Ok(Evidence {
            run: results.run(slot),
            row,
            transcript: Shelf(&self.parts.store, Some(experiment)).transcript(&slot.key)?,
            shortened: results.records.get(&slot.key).is_some_and(|record| record.shortened),
        })
    }

    fn plan(&self, subject: &Subject) -> Result<Plan> {
        let experiment = match subject {
            Subject::Experiment(id) => self.experiment(*id)?,
            Subject::File(file) => self.experiment_at(file)?,
        };
        Plan::new(self, experiment)
    }

    fn results(&self, experiment: ExperimentId) -> Result<Results> {
        // Before the records, so that a batch which is told as ended has all of its results.
        let (standing, plan) = (self.batches.standing(experiment), self.plan(&Subject::Experiment(experiment))?);
        let shelf = Shelf(&self.parts.store, Some(experiment));
        Ok(Results { records: shelf.records(&plan)?, outdated: shelf.outdated(&plan)?, plan, standing })
    }

    /// The batch counts as under way from here, so what this gives must be called.
    fn ready(
        self: &Arc<Self>,
        subject: &Subject,
        order: Order,
        job: Option<String>,
    ) -> Result<impl FnOnce() -> Results + use<>> {
        let work = Work::new(&self.parts, self.plan(subject)?, order)?;
        let (clearances, places) = (work.clear(&self.parts)?, self.batches.places(&self.parts.store)?);
        let total = work.lacking.len() as u32;
        let progress =
            Progress { state: State::Running, done: 0, total, at_once: places.count.min(total), reason: None };
        let (batch, lab) = (self.batches.begin(work.plan.experiment.id, job, progress)?, self.clone());
        Ok(move || {
            let mut records = worker::run(&lab, &work, &clearances, &batch, places);
            // What is asked for afresh is never passed on the strength of an earlier run.
            for (key, earlier) in work.earlier.into_iter().filter(|_| !order.afresh) {
                records.entry(key).or_insert(earlier);
            }
            Results { plan: work.plan, records, outdated: Default::default(), standing: Some(batch.standing()) }
        })
    }
}

fn place(plan: &Plan, variant: &str, model: &ModelId) -> Result<(usize, usize)> {
    let row = plan.experiment.variants.iter().position(|it| it.name == variant).ok_or_else(|| missing("variant"))?;
    Ok((row, plan.experiment.models.iter().position(|it| it == model).ok_or_else(|| missing("model"))?))
}

fn missing(what: &str) -> Error {
    Error::new(Code::NotFound, format!("The experiment has no such {what}. Choose one from its grid."))
}
