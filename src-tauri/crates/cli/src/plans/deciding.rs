//! The person's say on a plan while `build` or `change` follows it: its start, and what to do after a stop.

use whittle_api::commands::*;
use whittle_engineer::{OpenPlan, PlanDecision, PlanEdit, PlanGo, PlanOwner, PlanState, StepForm, Work};
use whittle_store::{Code, Error, Result};

use super::text;
use crate::{
    follow::{self, Follower, on_terminal},
    output::tell,
};

const SENT: &str = "For some steps, your request and the app's source";

impl Follower {
    /// Asks for a yes to each cloud route that lacks one. `--yes` is no such yes.
    pub fn run_plan(&mut self, open: &OpenPlan, decision: PlanDecision, mut confirmed: Vec<String>) -> Result<()> {
        let left = open.plan.steps.iter().filter(|step| !step.state.is_settled());
        for route in text::unconfirmed(left) {
            if on_terminal() && !confirmed.iter().any(|given| given == route) && self.confirm(route, SENT)? {
                confirmed.push(route.into());
            }
        }
        match self.host.call(RunPlan { owner: open.owner.clone(), go: PlanGo { decision, confirmed } }) {
            Err(error) if matches!(error.code, Code::Unconfirmed | Code::Denied) => {
                Err(Error::new(error.code, format!("{error}\n{}", text::next_moves(open))))
            }
            started => started.map(drop),
        }
    }

    /// Whether `--resume` puts a plan's stop to the person, where it would otherwise retry.
    pub fn asks_at(&self, work: &Work) -> bool {
        let stop = work.plan.as_ref().and_then(|plan| plan.stop.as_ref());
        stop.is_some_and(|stop| !stop.changed.is_empty() || on_terminal() && !self.yes)
    }

    /// For work that has failed. It returns only if the person has set its plan going again.
    pub fn after_failure(&mut self, owner: PlanOwner, work: &Work, resumable: &str) -> Result<()> {
        if work.plan.as_ref().is_none_or(|plan| plan.state != PlanState::Stopped) {
            return Err(follow::failure(work, resumable));
        }
        let open = self.host.call(GetPlan { owner })?;
        tell(&(text::steps(&open.plan) + &open.plan.stop.as_ref().map(text::changed).unwrap_or_default()));
        let left = follow::failure(work, &text::next_moves(&open));
        let Some(stop) = open.plan.stop.as_ref().filter(|_| on_terminal() && !self.yes) else { return Err(left) };
        let accept = if stop.changed.is_empty() { "" } else { "Accept (a), " };
        loop {
            self.ask(&format!(
                "{accept}Retry (r), Split (s), Revert (v), a hint for the model, or Enter to decide later: "
            ));
            let Some(answer) = self.typed().filter(|answer| !answer.is_empty()) else { return Err(left) };
            let (edit, decision) = match answer.to_lowercase().as_str() {
                "a" | "accept" => (None, PlanDecision::Accept),
                "r" | "retry" => (None, PlanDecision::Run),
                "v" | "revert" => (None, PlanDecision::Revert),
                "s" | "split" => (Some(PlanEdit::Split { step: stop.step }), PlanDecision::Run),
                // A slip of the finger should cost no call.
                word if word.chars().count() < 4 => continue,
                _ => {
                    let to = StepForm { hint: Some(answer), ..StepForm::default() };
                    (Some(PlanEdit::Revise { step: stop.step, to }), PlanDecision::Run)
                }
            };
            match self.decide_on_stop(&open, edit, decision) {
                Err(error) if matches!(error.code, Code::Invalid | Code::Conflict) => tell(&error.message),
                outcome => return outcome,
            }
        }
    }

    fn decide_on_stop(&mut self, seen: &OpenPlan, edit: Option<PlanEdit>, decision: PlanDecision) -> Result<()> {
        let owner = seen.owner.clone();
        let mut now = self.host.call(GetPlan { owner: owner.clone() })?;
        if now.plan.stop != seen.plan.stop {
            tell("The plan has moved on since, so that answer was not used.");
            return Ok(());
        }
        if let Some(edit) = edit {
            now = self.host.call(EditPlan { owner, edit })?;
        }
        self.run_plan(&now, decision, Vec::new())
    }
}
