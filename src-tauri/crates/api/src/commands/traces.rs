//! Every run, and what slows runs down.

use std::path::PathBuf;

use whittle_store::RunId;
use whittle_traces::{
    Delivery, ExportedRuns, FrictionReport, LedgerSize, RunFilter, RunSetting, RunSettings, Trace, TracePage,
};

use crate::table::commands;

commands! {
    TraceCommands:

    /// Newest first. `before` is the `next` of the page before.
    traces: ListTraces { filter: Option<RunFilter>, before: Option<RunId>, limit: Option<u32> } -> TracePage;
    trace: GetTrace { run: RunId } -> Trace;
    /// With no `file`, the person is asked for one. `job` is as for `export`.
    traces_export: ExportTraces { filter: Option<RunFilter>, file: Option<PathBuf>, job: Option<String> } -> Option<ExportedRuns>;
    /// Stops a model's run, queued or under way.
    trace_stop: StopTrace { run: RunId } -> ();

    friction: GetFriction {} -> FrictionReport;
    friction_dismiss: DismissFriction { key: String, dismissed: bool } -> ();

    run_settings: GetRunSettings {} -> RunSettings;
    run_settings_set: SetRunSettings { settings: Vec<RunSetting> } -> RunSettings;
    /// It reads the whole ledger.
    ledger_size: GetLedgerSize {} -> LedgerSize;
    otlp_delivery: GetOtlpDelivery {} -> Delivery;
}
