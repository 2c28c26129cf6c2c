//! Measuring a model on the suite.

use whittle_api::commands::*;
use whittle_eval::{CaseListing, Estimate, Listing, Report};
use whittle_store::Result;

use super::Session;

impl EvalCommands for Session<'_> {
    fn eval_cases(&self, _: EvalCases) -> Result<Vec<CaseListing>> {
        Ok(whittle_eval::cases())
    }

    fn eval_estimate(&self, EvalEstimateCalls { evaluation }: EvalEstimateCalls) -> Result<Estimate> {
        self.host.evaluations.estimate(&evaluation)
    }

    fn eval_start(&self, EvalStart { evaluation }: EvalStart) -> Result<u32> {
        self.host.evaluations.start(&evaluation)
    }

    fn eval_stop(&self, EvalStop { evaluation }: EvalStop) -> Result<()> {
        self.host.evaluations.stop(evaluation)
    }

    fn eval_resume(&self, EvalResume { evaluation, confirmed }: EvalResume) -> Result<()> {
        self.host.evaluations.resume(evaluation, confirmed.unwrap_or_default())
    }

    fn eval_recheck(&self, EvalRecheck { evaluation }: EvalRecheck) -> Result<u32> {
        self.host.evaluations.recheck(evaluation)
    }

    fn evaluations(&self, _: ListEvaluations) -> Result<Vec<Listing>> {
        Ok(self.host.evaluations.list())
    }

    fn eval_report(&self, GetEvalReport { evaluations }: GetEvalReport) -> Result<Report> {
        self.host.evaluations.report(&evaluations)
    }

    fn eval_remove(&self, EvalRemove { evaluation, keep_results }: EvalRemove) -> Result<()> {
        self.host.evaluations.remove(evaluation, !keep_results)
    }
}
