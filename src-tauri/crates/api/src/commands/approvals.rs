//! Approvals and standing answers.

use whittle_gate::{Approval, ApprovalId, GivenAnswer, Span};
use whittle_store::RunId;

use crate::{AnswerOutcome, table::commands};

commands! {
    ApprovalCommands:

    /// Those that wait, oldest first.
    approvals: ListApprovals {} -> Vec<Approval>;
    /// One answer for several. With `always`, an approval also stands for its asker's later calls of the operation.
    approvals_answer: AnswerApprovals { approvals: Vec<ApprovalId>, approve: bool, always: Option<Span> } -> Vec<AnswerOutcome>;
    /// Counts this terminal as somebody to ask, until its connection closes.
    approvals_attend: AttendApprovals {} -> ();
    standing_answers: StandingAnswers {} -> Vec<GivenAnswer>;
    standing_revoke: RevokeStanding { answer: u32 } -> ();
    /// Takes up a workflow's run whose question expired, which then asks again.
    run_resume: ResumeRun { run: RunId } -> ();
}
