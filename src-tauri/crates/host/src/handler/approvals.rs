//! Approvals and standing answers.

use std::cell::Cell;

use whittle_api::{AnswerOutcome, commands::*};
use whittle_gate::{Approval, Attendance, GivenAnswer, Place};
use whittle_store::{Code, Error, Result};

use super::Session;

thread_local! {
    /// A connection has a thread to itself, which ends when it closes.
    static ATTENDING: Cell<Option<Attendance>> = const { Cell::new(None) };
}

impl ApprovalCommands for Session<'_> {
    fn approvals(&self, _: ListApprovals) -> Result<Vec<Approval>> {
        Ok(self.host.gate.approvals.pending())
    }

    fn approvals_answer(
        &self,
        AnswerApprovals { approvals, approve, always }: AnswerApprovals,
    ) -> Result<Vec<AnswerOutcome>> {
        let (gate, place) = (&self.host.gate, self.place()?);
        if always.is_some() && !approve {
            return Err(Error::new(Code::Invalid, "Only an approval can stand. Leave out `always` to deny."));
        }
        let answer = |approval| {
            let answered = match always {
                Some(span) => gate.allow_always(approval, span, place),
                None => gate.approvals.answer(approval, approve, place),
            };
            AnswerOutcome { approval, failure: answered.err() }
        };
        Ok(approvals.into_iter().map(answer).collect())
    }

    fn approvals_attend(&self, _: AttendApprovals) -> Result<()> {
        if self.place()? == Place::CommandLine {
            ATTENDING.set(Some(self.host.gate.approvals.attend()));
        }
        Ok(())
    }

    fn standing_answers(&self, _: StandingAnswers) -> Result<Vec<GivenAnswer>> {
        self.host.gate.standing.list()
    }

    fn standing_revoke(&self, RevokeStanding { answer }: RevokeStanding) -> Result<()> {
        self.host.gate.standing.revoke(answer)
    }

    fn run_resume(&self, ResumeRun { run }: ResumeRun) -> Result<()> {
        self.host.workflows.resume(self.place()?, run, None).map(drop)
    }
}
