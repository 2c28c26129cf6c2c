//! One attempt at one step: a fresh turn, in a run of its own, on the step's model.

use whittle_apps::{EDIT_DRAFT, PREVIEW};
use whittle_gate::{Caller, StandingAnswer};
use whittle_runner::{Halt, Step, Tool, ToolError};
use whittle_store::{Code, Error, Result};

use super::{
    site::{Planned, Site},
    verdict::Verdict,
};
use crate::{
    Plan, PlanStep, StepState,
    edit::Edit,
    turn::{Brief, Orders, Turn},
};

const REPLIES: u32 = 12;
const RULES: &str = include_str!("../../prompts/step.md");

struct Attempt<'a, S> {
    site: &'a Site<'a, S>,
    caller: Caller,
    turn: Turn<'a, S, Verdict>,
}

impl<S: Planned> Site<'_, S> {
    /// The outer error is no fault of the step's, as when the provider fails. `left` is what earlier edits left to do.
    pub(super) fn attempt(&self, left: Option<&Verdict>) -> Result<Result<Verdict, Halt>> {
        let (plan, step, _) = self.underway()?;
        let cleared = self.job.engineer.clear_step(self.job.state()?.work(), &step)?;
        let mut shortfall = None;
        let title = format!(", step {}", plan.number(step.id).unwrap_or_default());
        let outcome = self.job.run_on(cleared, S::KIND, &title, |runner| {
            let (run, operations, reason) = (runner.run, &[EDIT_DRAFT, PREVIEW], "Started the plan");
            runner.share_cap(&plan.runs);
            self.job.update(|state| state.work().plan.iter_mut().for_each(|plan| plan.runs.push(run)))?;
            let (app, place) = (self.app, self.place);
            self.job.engineer.gate.stand(&StandingAnswer { run, app, operations, reason, place })?;
            let attempt = Attempt { site: self, caller: Caller::Ai(run), turn: Turn::new(self.job, app) };
            let orders = Orders {
                prompt: &format!("{}{RULES}", S::PROMPT),
                tools: &[&attempt],
                replies: REPLIES,
                reminder: "The step is not done, and only tool calls count. Call `edit`, or `cannot`.",
                recap: &|| attempt.brief(Some(&self.judge(attempt.caller, &self.source()?)?)),
                news: &|| Ok(None),
            };
            attempt.turn.work(runner, &orders, attempt.brief(left)?).map_err(|halt| match halt {
                Halt::Failed(error) if error.code != Code::Refused => error,
                // The run is recorded as failed, and the plan goes by the halt.
                halt => Error::new(Code::Limit, shortfall.insert(halt).to_string()),
            })
        });
        shortfall.map_or(outcome.map(Ok), |halt| Ok(Err(halt)))
    }
}

impl<S: Planned> Attempt<'_, S> {
    fn brief(&self, left: Option<&Verdict>) -> Result<Brief> {
        let (plan, step, _) = self.site.underway()?;
        let mut brief = S::brief(self.site, self.site.source()?)?;
        let own = described(&step);
        let mut parts = vec![brief.text];
        parts.extend(others(&plan, &step));
        parts.push(format!("This step, {} of {}: {own}", plan.number(step.id).unwrap_or_default(), plan.steps.len()));
        parts.extend(left.map(|left| format!("Left to mend:\n\n{}", left.problems.listed().join("\n\n"))));
        (brief.request, brief.text) = (format!("{own}\n{}", brief.request), parts.join("\n\n"));
        Ok(brief)
    }
}

fn described(step: &PlanStep) -> String {
    let mut lines = vec![step.title.clone()];
    lines.extend(step.criteria.iter().map(|criterion| format!("{}. {}", criterion.number, criterion.text)));
    lines.extend(step.operations.iter().map(|op| format!("Export `{}`, made by `{}`.", op.name, op.maker())));
    lines.extend((!step.hint.is_empty()).then(|| format!("The person adds: {}", step.hint)));
    lines.join("\n")
}

/// What is done, what is left out and what comes later. A change's later criteria are in no file yet.
fn others(plan: &Plan, own: &PlanStep) -> impl Iterator<Item = String> {
    let list = |heading: &str, wanted: fn(StepState) -> bool, detailed: bool| {
        let steps = plan.steps.iter().filter(|step| step.id != own.id && wanted(step.state));
        let line = |step: &PlanStep| {
            let criteria = step.criteria.iter().filter(|_| detailed).map(|criterion| format!(" {}", criterion.text));
            format!("\n- {}.{}", step.title.trim_end_matches('.'), criteria.collect::<String>())
        };
        Some(steps.map(line).collect::<String>())
            .filter(|lines| !lines.is_empty())
            .map(|lines| heading.to_owned() + &lines)
    };
    let lists = [
        list("Steps that are done:", |state| state == StepState::Done, false),
        list("Steps that are left out, so do not build them:", StepState::is_left_out, false),
        list("Later steps, so do not build them yet:", |state| !state.is_settled(), true),
    ];
    let removed =
        (!plan.removed.is_empty()).then(|| format!("The person no longer wants: {}", plan.removed.join("; ")));
    lists.into_iter().chain([removed]).flatten()
}

impl<S: Planned> Tool for Attempt<'_, S> {
    type Input = Edit;
    type Output = Verdict;
    const NAME: &'static str = "edit";
    const EXAMPLE: &'static str = Edit::EXAMPLE;
    const DESCRIPTION: &'static str = Edit::DESCRIPTION;

    fn run(&self, edit: Edit) -> Result<Step<Verdict>, ToolError> {
        let (site, job) = (self.site, self.site.job);
        let mut source = site.source()?;
        let summary = edit.summary().unwrap_or_else(|| "Mended the step".into());
        if !edit.only_declares() {
            let objections =
                |after: &_| S::objections(site, &source, after).unwrap_or_else(|error| vec![error.message]);
            let after = job.fit(&edit, &source, objections)?;
            source = job.save(self.caller, site.app, &source, &after, &summary)?;
        }
        job.update(|state| {
            let footing = state.footing();
            footing.retired.extend_from_slice(&edit.retires);
            footing.base.iter_mut().for_each(|base| base.already.extend(&edit.already));
        })?;
        site.update_step(site.underway()?.1.id, |step| {
            step.summary = step.summary.take().or(edit.summary().map(|summary| format!("{summary}.")));
        })?;
        // An error from the copy may hold the person's values, so it ends the task and is never told to the model.
        let verdict = site.judge(self.caller, &source).map_err(ToolError::Fatal)?;
        let problems = &verdict.problems;
        if problems.count() == 0 {
            return Ok(Step::Finish(verdict, "Saved.".into()));
        }
        self.turn.falls_short(&summary, &source, problems)
    }
}
