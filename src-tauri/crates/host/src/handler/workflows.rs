//! Saving and running workflows.

use whittle_api::commands::*;
use whittle_store::{Result, RunId};
use whittle_workflows::{AppField, Definition, RecentCall, Workflow, WorkflowRun, WorkflowSummary};

use super::Session;

impl WorkflowCommands for Session<'_> {
    fn workflows(&self, _: ListWorkflows) -> Result<Vec<WorkflowSummary>> {
        self.host.workflows.list()
    }

    fn workflow(&self, GetWorkflow { workflow }: GetWorkflow) -> Result<Workflow> {
        self.host.workflows.get(workflow)
    }

    fn workflow_save(&self, SaveWorkflow { workflow, definition }: SaveWorkflow) -> Result<Workflow> {
        self.host.workflows.save(self.place()?, workflow, definition)
    }

    fn workflow_remove(&self, RemoveWorkflow { workflow }: RemoveWorkflow) -> Result<()> {
        self.host.workflows.remove(self.place()?, workflow)
    }

    fn workflow_place(&self, PlaceWorkflow { workflow, page, shown }: PlaceWorkflow) -> Result<()> {
        self.host.workflows.place(self.place()?, workflow, &page, shown)
    }

    fn workflow_allow_flows(&self, AllowWorkflowFlows { workflow, seen }: AllowWorkflowFlows) -> Result<()> {
        self.host.workflows.allow_flows(self.place()?, workflow, &seen)
    }

    fn workflow_form(&self, GetWorkflowForm { workflow }: GetWorkflowForm) -> Result<Vec<AppField>> {
        self.host.workflows.form(self.place()?, workflow)
    }

    fn workflow_start(&self, StartWorkflow { workflow, arguments, seen }: StartWorkflow) -> Result<RunId> {
        self.host.workflows.start(self.place()?, workflow, &arguments, seen.as_deref())
    }

    fn workflow_resume(&self, ResumeWorkflow { run, seen }: ResumeWorkflow) -> Result<RunId> {
        self.host.workflows.resume(self.place()?, run, seen.as_deref())
    }

    fn workflow_stop(&self, StopWorkflow { run }: StopWorkflow) -> Result<()> {
        self.host.workflows.stop(run)
    }

    fn workflow_run(&self, GetWorkflowRun { run }: GetWorkflowRun) -> Result<WorkflowRun> {
        self.host.workflows.run(run)
    }

    fn workflow_runs(&self, ListWorkflowRuns { workflow }: ListWorkflowRuns) -> Result<Vec<WorkflowRun>> {
        self.host.workflows.runs(workflow)
    }

    fn recent_calls(&self, _: ListRecentCalls) -> Result<Vec<RecentCall>> {
        self.host.workflows.recent_calls(self.place()?)
    }

    fn recent_calls_forget(&self, _: ForgetRecentCalls) -> Result<()> {
        self.host.workflows.forget_calls(self.place()?)
    }

    fn workflow_draft(&self, DraftWorkflow { calls }: DraftWorkflow) -> Result<Definition> {
        self.host.workflows.draft(&calls)
    }

    fn operation_fields(&self, args: GetOperationFields) -> Result<Vec<AppField>> {
        self.host.workflows.fields(self.place()?, &args.app, &args.operation, &args.values)
    }
}
