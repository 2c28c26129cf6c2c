//! Measuring a model on the suite.

use whittle_eval::{CaseListing, Estimate, Listing, NewEvaluation, Report};

use crate::table::commands;

commands! {
    EvalCommands:

    eval_cases: EvalCases {} -> Vec<CaseListing>;
    /// Sends nothing.
    eval_estimate: EvalEstimateCalls { evaluation: NewEvaluation } -> Estimate;
    /// Gives its number.
    eval_start: EvalStart { evaluation: NewEvaluation } -> u32;
    eval_stop: EvalStop { evaluation: u32 } -> ();
    /// Plays only what was not run. `confirmed` is a new yes to its cloud route, where the first no longer holds.
    eval_resume: EvalResume { evaluation: u32, confirmed: Option<bool> } -> ();
    /// Runs the checks again on the kept sources, with no model. Gives the new evaluation's number.
    eval_recheck: EvalRecheck { evaluation: u32 } -> u32;
    /// Newest first.
    evaluations: ListEvaluations {} -> Vec<Listing>;
    /// Joins several in one table. With none named, it is of the newest.
    eval_report: GetEvalReport { evaluations: Vec<u32> } -> Report;
    /// Its scratch roots and sources, and unless `keepResults` its results too.
    eval_remove: EvalRemove { evaluation: u32, keep_results: bool } -> ();
}
