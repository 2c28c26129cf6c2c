//! Saving and running workflows.

use whittle_apps::view::Object;
use whittle_store::{AppId, RunId};
use whittle_workflows::{
    AppField, Arguments, Definition, RecentCall, Workflow, WorkflowId, WorkflowPage, WorkflowRun, WorkflowSummary,
};

use crate::table::commands;

commands! {
    WorkflowCommands:

    workflows: ListWorkflows {} -> Vec<WorkflowSummary>;
    workflow: GetWorkflow { workflow: WorkflowId } -> Workflow;
    /// With no `workflow`, it is a new one.
    workflow_save: SaveWorkflow { workflow: Option<WorkflowId>, definition: Definition } -> Workflow;
    workflow_remove: RemoveWorkflow { workflow: WorkflowId } -> ();
    /// Puts it on a page as a form, or takes it off.
    workflow_place: PlaceWorkflow { workflow: WorkflowId, page: WorkflowPage, shown: bool } -> ();
    /// Here and below, `seen` is the fingerprint of the workflow as the person was shown it.
    workflow_allow_flows: AllowWorkflowFlows { workflow: WorkflowId, seen: String } -> ();
    workflow_form: GetWorkflowForm { workflow: WorkflowId } -> Vec<AppField>;
    /// Returns at once. With no `seen`, each write asks.
    workflow_start: StartWorkflow { workflow: WorkflowId, arguments: Arguments, seen: Option<String> } -> RunId;
    workflow_resume: ResumeWorkflow { run: RunId, seen: Option<String> } -> RunId;
    workflow_stop: StopWorkflow { run: RunId } -> ();
    workflow_run: GetWorkflowRun { run: RunId } -> WorkflowRun;
    workflow_runs: ListWorkflowRuns { workflow: WorkflowId } -> Vec<WorkflowRun>;

    recent_calls: ListRecentCalls {} -> Vec<RecentCall>;
    recent_calls_forget: ForgetRecentCalls {} -> ();
    /// Steps that would make these recent calls again. Nothing is saved.
    workflow_draft: DraftWorkflow { calls: Vec<u32> } -> Definition;
    /// A field for each input, holding `values`.
    operation_fields: GetOperationFields { app: AppId, operation: String, values: Object } -> Vec<AppField>;
}
