//! A change whose plan waits: its open questions, and then its start.

use whittle_api::commands::*;
use whittle_engineer::{PlanDecision, PlanOwner};
use whittle_store::Result;

use super::{Answer, Changing, message};
use crate::{
    follow::{is_yes, on_terminal},
    output::tell,
    plans, spec,
};

impl Changing {
    pub(super) fn owner(&self) -> PlanOwner {
        self.change.build.map_or(PlanOwner::Change { app: self.app() }, |build| PlanOwner::Build { build })
    }

    /// False if it is left waiting.
    pub(super) fn put_plan(&mut self) -> Result<bool> {
        if !self.follower.yes && !on_terminal() {
            return Ok(false);
        }
        let text = if let Some(question) = self.change.questions.first().cloned() {
            tell(&spec::question(&question));
            match self.unless_yes("A number or your own words, or Enter for the recommendation: ")? {
                Answer::Typed(line) => spec::chosen(&question, line),
                other => return Ok(matches!(other, Answer::Overtaken)),
            }
        } else {
            let open = self.follower.host.call(GetPlan { owner: self.owner() })?;
            tell(&plans::text::steps(&open.plan));
            match self.unless_yes("Start it? Enter or y starts, n leaves it for later, or say what to change: ")? {
                Answer::Typed(line) if line.is_empty() || is_yes(&line) => {
                    return self.follower.run_plan(&open, PlanDecision::Run, Vec::new()).map(|()| true);
                }
                Answer::Typed(line) if !["n", "no"].contains(&line.to_lowercase().as_str()) => line,
                other => return Ok(matches!(other, Answer::Overtaken)),
            }
        };
        self.follower.host.call(ChangeSend { app: self.app(), message: message(text) }).map(|_| true)
    }

    /// The last words of a command that leaves it waiting. On a terminal the plan came before the question.
    pub(super) fn waiting(&mut self) -> Result<String> {
        let app = self.app();
        if let Some(question) = self.change.questions.first() {
            return Ok(format!("{}\nTo answer, run `whittle change {app} \"ANSWER\"`.", spec::question(question)));
        }
        let open = self.follower.host.call(GetPlan { owner: self.owner() })?;
        Ok(if on_terminal() { plans::text::next_moves(&open) } else { plans::text::whole(&open) })
    }

    fn unless_yes(&mut self, question: &str) -> Result<Answer> {
        if self.follower.yes { Ok(Answer::Typed(String::new())) } else { self.answer(question) }
    }
}
