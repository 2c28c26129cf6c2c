//! Running an experiment, and its grid.

use whittle_lab::{
    batch::{CellRuns, Estimate, Evidence, Grid, Order, Progress, Report, Subject},
    experiment::ExperimentId,
};
use whittle_models::ModelId;

use crate::table::commands;

commands! {
    BatchCommands:

    /// Sends nothing.
    lab_estimate: EstimateBatch { subject: Subject, order: Order } -> Estimate;
    /// Fails with `unconfirmed`, `denied` or `held` before anything is sent.
    lab_start: StartBatch { experiment: ExperimentId, order: Order } -> ();
    /// Answers when the batch has ended. Its progress is told under `job`. It stops if its connection closes.
    lab_run: RunBatch { subject: Subject, order: Order, job: String } -> Report;
    /// With neither, it stops every batch. Gives how many it stopped.
    lab_stop: StopBatch { experiment: Option<ExperimentId>, job: Option<String> } -> u32;
    /// The one under way, or else the last. Unlike the grid, it is there whatever is wrong with the files.
    lab_batch: GetLabBatch { experiment: ExperimentId } -> Option<Progress>;
    lab_grid: GetLabGrid { experiment: ExperimentId } -> Grid;
    /// The grid, with every run.
    lab_report: GetLabReport { experiment: ExperimentId } -> Report;
    /// Those that failed first, and 500 at most.
    lab_cell: GetLabCell { experiment: ExperimentId, variant: String, model: ModelId, offset: Option<u32>, limit: Option<u32> } -> CellRuns;
    lab_evidence: GetLabEvidence { experiment: ExperimentId, variant: String, model: ModelId, input: u32, repeat: u32 } -> Evidence;
}
