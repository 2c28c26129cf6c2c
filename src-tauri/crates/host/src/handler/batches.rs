//! Running an experiment, and its grid.

use whittle_api::commands::*;
use whittle_lab::batch::{CellRuns, Estimate, Evidence, Grid, Progress, Report, Subject};
use whittle_store::Result;

use super::Session;

impl BatchCommands for Session<'_> {
    fn lab_estimate(&self, EstimateBatch { subject, order }: EstimateBatch) -> Result<Estimate> {
        self.host.lab.estimate(&self.subject(subject)?, order)
    }

    fn lab_start(&self, StartBatch { experiment, order }: StartBatch) -> Result<()> {
        self.host.lab.start(experiment, order)
    }

    fn lab_run(&self, RunBatch { subject, order, job }: RunBatch) -> Result<Report> {
        self.host.lab.run(&self.subject(subject)?, order, job)
    }

    fn lab_stop(&self, StopBatch { experiment, job }: StopBatch) -> Result<u32> {
        Ok(match (experiment, job) {
            (Some(experiment), _) => self.host.lab.stop(experiment),
            (None, Some(job)) => self.host.lab.stop_job(&job),
            (None, None) => self.host.lab.stop_all(),
        })
    }

    fn lab_batch(&self, GetLabBatch { experiment }: GetLabBatch) -> Result<Option<Progress>> {
        Ok(self.host.lab.batch(experiment))
    }

    fn lab_grid(&self, GetLabGrid { experiment }: GetLabGrid) -> Result<Grid> {
        self.host.lab.grid(experiment)
    }

    fn lab_report(&self, GetLabReport { experiment }: GetLabReport) -> Result<Report> {
        self.host.lab.report(experiment)
    }

    fn lab_cell(&self, GetLabCell { experiment, variant, model, offset, limit }: GetLabCell) -> Result<CellRuns> {
        self.host.lab.cell(experiment, &variant, &model, offset.unwrap_or_default(), limit)
    }

    fn lab_evidence(
        &self,
        GetLabEvidence { experiment, variant, model, input, repeat }: GetLabEvidence,
    ) -> Result<Evidence> {
        self.host.lab.evidence(experiment, &variant, &model, input, repeat)
    }
}

impl Session<'_> {
    fn subject(&self, subject: Subject) -> Result<Subject> {
        match subject {
            Subject::File(file) => self.named(file).map(Subject::File),
            Subject::Experiment(_) => Ok(subject),
        }
    }
}
