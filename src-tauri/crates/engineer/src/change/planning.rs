//! The plan of a change: the model's `plan` tool, its open questions, and the wait for the person's start.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_apps::{Source, grants::Declared};
use whittle_gate::Place;
use whittle_locale::counted;
use whittle_runner::{Step, Tool, ToolError};
use whittle_store::{AppId, Code, Error, Result};

use super::State;
use crate::{
    AppChange, Approach, ChangeMessage, ChangeStatus, Engineer, LogLevel, Plan, PlanEdit, PlanGo, PlanState, Question,
    Retry,
    interview::Asking,
    job::Job,
    mend::tidy,
    plan::{RESUMED, proposal::ProposedStep},
    proof::numbered,
    records::Record,
    scaffold::SPEC_FILE,
};

const MOST_QUESTIONS: usize = 3;
const MOST_CAPABILITIES: usize = 10;
const WANTED: &str = "The person wants a plan first. Call `plan`, as `edit` comes later. One step may do.";

pub struct Planner<'a, T>(&'a Job<State>, T);

#[derive(Deserialize, JsonSchema)]
pub struct Proposal {
    #[serde(default)]
    steps: Vec<ProposedStep>,
    /// Only where a wrong guess would matter. Plan for the answers that you recommend.
    #[serde(default)]
    questions: Vec<Asking>,
    /// What it must newly reach outside the app, in words.
    #[serde(default)]
    capabilities: Vec<String>,
}

impl Job<State> {
    /// The `plan` tool, which ends the turn with `finish`. There is none if the person asked for a direct change.
    pub(crate) fn planner<T>(&self, finish: T) -> Result<Option<Planner<'_, T>>> {
        Ok((self.state()?.change.work.approach != Approach::Direct).then_some(Planner(self, finish)))
    }

    /// For a turn's first message.
    pub(crate) fn planning_note(&self) -> Result<Option<String>> {
        let work = self.state()?.change.work;
        Ok(match work.plan.filter(|plan| plan.state == PlanState::Proposed) {
            Some(plan) => Some(format!("{}\nNone has run. Call `plan` again, with the whole plan.", plan.recited())),
            None => (work.approach == Approach::Planned).then(|| WANTED.into()),
        })
    }

    /// Where the model has made a plan. Says whether the job goes on, as it does after a yes given ahead.
    pub(super) fn await_start(&self, state: &mut State) -> bool {
        if !state.yes {
            return false;
        }
        let now = self.engineer.store.clock.now_ms();
        while let Some(Question { text, recommended, .. }) = state.change.questions.first().cloned() {
            state.change.work.note(now, LogLevel::Info, format!("{text} Taking the recommendation: {recommended}"));
            state.answer(&recommended);
        }
        if state.has_news() {
            return true;
        }
        let started = self.engineer.start_ahead(&mut state.change.work, state.place);
        state.yes = started;
        started
    }
}

impl<T: Clone> Tool for Planner<'_, T> {
    type Input = Proposal;
    type Output = T;
    const NAME: &'static str = "plan";
    const DESCRIPTION: &'static str = "In place of `edit`, only for three or more substantial features that one edit \
        could not get right. Each step costs a turn: give as few as will do, each a whole working feature (migration, code, page) \
        with 1 to 4 criteria, exact sentences that an example can assert and that are false before that step.";
    const EXAMPLE: &'static str = r#"{"steps":[{"title":"Loans","criteria":["A lent book shows who has it"],"operations":[{"name":"lend","effect":"write"}]},{"title":"Overdue list","criteria":["A loan past its due day is listed as overdue"],"needs":[1]}]}"#;

    fn run(&self, Proposal { steps, questions, mut capabilities }: Proposal) -> Result<Step<T>, ToolError> {
        let (job, State { change, asked, .. }) = (self.0, self.0.state()?);
        let questions = questions.into_iter().filter(|_| !asked).filter_map(|asking| asking.question(0, 0));
        let mut questions: Vec<_> = questions.take(MOST_QUESTIONS).collect();
        let limit = questions.len() as u32;
        (1..).zip(&mut questions).for_each(|(number, question)| (question.number, question.limit) = (number, limit));
        tidy(&mut capabilities, 200);
        capabilities.retain(|words| !words.to_lowercase().starts_with("none"));
        capabilities.truncate(MOST_CAPABILITIES);

        let draft = job.engineer.apps.draft(&change.app)?;
        let mut plan = Plan::proposed(steps, next_number(&draft), &change.work.model);
        plan.has_capability = !capabilities.is_empty() || !Declared::of(&draft).is_empty();
        plan.capabilities = capabilities;
        // Questions may come with no steps, and then the model plans once they are answered.
        let plan = (!plan.steps.is_empty() || questions.is_empty()).then_some(plan);
        let faults = plan.iter().flat_map(Plan::faults).collect::<Vec<_>>().join("\n");
        if !faults.is_empty() {
            job.setback("The plan had loose ends, and went back to the model.", &faults)?;
            return Err(ToolError::tell(format!("Not shown. Mend this and call `plan` again:\n{faults}")));
        }
        let made = plan.as_ref().map(|plan| format!("Made a plan of {}.", counted(plan.steps.len(), "step")));
        job.update(|state| {
            state.asked |= !questions.is_empty();
            state.change.questions = questions;
            state.change.work.tried.clear();
            job.engineer.offer(&mut state.change.work, plan);
        })?;
        job.log(LogLevel::Ok, made.unwrap_or_else(|| "Some questions come before the plan.".into()), None)?;
        Ok(Step::Finish(self.1.clone(), "Shown.".into()))
    }
}

/// After the highest that the spec or an example has.
fn next_number(source: &Source) -> u32 {
    let examples = source.get("examples.ts").unwrap_or_default().split('(');
    let names = examples.filter_map(|rest| rest.trim_start().strip_prefix(['"', '\'', '`']));
    let numbers = source.get(SPEC_FILE).unwrap_or_default().lines().chain(names).filter_map(numbered);
    // Other quoted text may start with a year or an amount.
    numbers.map(|(number, _)| number).filter(|number| *number < 1_000).max().unwrap_or(0) + 1
}

impl State {
    /// The plan was made for the recommended answers, so only another answer is news to the model.
    fn answer(&mut self, answer: &str) {
        let question = self.change.questions.remove(0);
        let planned_for = self.change.work.plan.as_ref().is_some_and(|plan| plan.state == PlanState::Proposed);
        let as_planned = planned_for && !self.has_news() && answer.eq_ignore_ascii_case(&question.recommended);
        let request = format!("{} {answer}", question.text);
        self.change.requests.push(ChangeMessage { request, ..ChangeMessage::default() });
        self.heard += usize::from(as_planned);
    }
}

impl Engineer {
    /// Takes a message as the answer to the open question, if there is one.
    pub(super) fn answer_question(self: &Arc<Self>, place: Place, id: u32, text: &str) -> Result<Option<AppChange>> {
        let answered = self.changes.update(id, |state| {
            let is_open = state.change.status == ChangeStatus::Planned && !state.change.questions.is_empty();
            // The last answer is saved with the work that it calls for, so that a refused model loses nothing.
            let mut after = is_open.then(|| state.clone());
            after.iter_mut().for_each(|after| after.answer(text));
            let replans = after.as_ref().map(|after| after.change.questions.is_empty() && after.has_news());
            if let (Some(after), Some(false)) = (after, replans) {
                *state = after;
            }
            Ok(replans)
        })?;
        match answered {
            None => Ok(None),
            Some(false) => Ok(Some(self.shown_change(id)?)),
            Some(true) => self
                .revise(id, place, &Retry::default(), |state| {
                    if !state.change.questions.is_empty() {
                        state.answer(text);
                    }
                    Ok(())
                })
                .map(Some),
        }
    }

    pub(crate) fn edit_change_plan(&self, app: &AppId, edit: PlanEdit) -> Result<()> {
        self.changes.update(self.required_change(app)?, |state| {
            state.yes = false;
            self.apply_edit(&mut state.change.work, edit)
        })
    }

    pub(crate) fn run_change_plan(self: &Arc<Self>, place: Place, app: &AppId, go: &PlanGo) -> Result<AppChange> {
        self.revise(self.required_change(app)?, place, &Retry::default(), |state| {
            if let Some(question) = state.change.questions.first() {
                return Err(Error::new(Code::Conflict, format!("Answer the open question first: {}", question.text)));
            }
            state.yes = false;
            self.set_going(&mut state.change.work, place, go)
        })
    }

    pub(crate) fn resume_change_plans(self: &Arc<Self>) -> Result<()> {
        for State { change, place, .. } in self.changes.open()? {
            if change.work.working || change.work.running_plan().is_none() {
                continue;
            }
            let resumed = self.revise(change.id, place, &Retry::default(), |state| {
                state.change.work.note(self.store.clock.now_ms(), LogLevel::Info, RESUMED);
                Ok(())
            });
            if let Err(error) = resumed {
                self.changes.update(change.id, |state| {
                    state.change.work.halt_plan();
                    state.fail(&error);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tools_example_is_a_valid_plan() {
        let Proposal { steps, .. } = serde_json::from_str(Planner::<()>::EXAMPLE).unwrap();
        assert_eq!(Plan::proposed(steps, 1, &"lab:any".parse().unwrap()).faults(), [""; 0]);
    }
}
