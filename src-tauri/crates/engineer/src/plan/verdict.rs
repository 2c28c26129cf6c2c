//! Whether a step is complete. Code decides that, by setting the draft against the source on which the step began.

use whittle_apps::{Comparison, ExampleState, ProblemKind, Source};
use whittle_gate::Caller;
use whittle_store::Result;

use super::site::{Base, Planned, Site, Trial};
use crate::{
    ChangedExample, CriterionState, PlanStep, StepCriterion, StepOperation, StepState,
    losses::Loss,
    proof::{Problems, numbered, vacuous},
};

pub struct Verdict {
    pub problems: Problems,
    pub checked: bool,
    pub criteria: Vec<StepCriterion>,
    /// What it has taken back without owning up to it, for the person.
    pub harm: Vec<String>,
    /// The check's first problem, for the person. An example that fails is mostly the echo of another.
    pub fault: Option<String>,
    /// Earlier steps' examples that it says it must change, and the person has not yet accepted.
    pub asks: Vec<ChangedExample>,
    /// What else it has owned up to, for the person.
    pub notes: Vec<String>,
    /// The names of the examples that it adds.
    pub earned: Vec<String>,
}

impl<S: Planned> Site<'_, S> {
    /// Everything in it may reach the model. The state of the step's criteria is recorded.
    pub(super) fn judge(&self, caller: Caller, source: &Source) -> Result<Verdict> {
        let (plan, step, base) = self.underway()?;
        let footing = self.job.state()?.footing().clone();
        let checked_source = S::so_far(&plan, source);
        let comparison = self.job.engineer.apps.compare_sources(&S::so_far(&plan, &base.source), &checked_source);
        let new = comparison.examples.iter().filter(|example| example.state == ExampleState::New);
        let first = comparison.report.problems.iter().min_by_key(|problem| problem.kind == ProblemKind::Example);
        let mut verdict = Verdict {
            problems: Problems::of(&comparison.report, source),
            checked: comparison.report.passed(),
            criteria: step.criteria.clone(),
            harm: Vec::new(),
            fault: first.map(|first| format!("{}: {}", first.file, first.message)),
            asks: Vec::new(),
            notes: Vec::new(),
            earned: new.map(|example| example.name.clone()).collect(),
        };
        if *source == base.source {
            verdict.problems.object("No file has changed in this step.".into());
        }
        let idle = if base.already.is_empty() { Vec::new() } else { vacuous(&self.job.engineer.apps, source)? };
        for criterion in &mut verdict.criteria {
            let lack = weigh(criterion, &comparison, &base, &idle);
            lack.into_iter().for_each(|lack| verdict.problems.object(lack));
        }
        if !comparison.report.operations.is_empty() {
            missing_operations(&step, &comparison).for_each(|lack| verdict.problems.object(lack));
        }
        let is_first = plan.steps.iter().all(|step| step.state != StepState::Done);
        for loss in Loss::all(&comparison) {
            let is_earned = footing.earned.iter().any(|name| name == loss.name());
            match loss {
                Loss::Part { .. } if S::IS_SCAFFOLDED && is_first => {}
                Loss::Example(_) if S::IS_SCAFFOLDED && !is_earned => {}
                Loss::Example(ref changed) if step.accepted.contains(changed) => {}
                _ if !loss.is_among(&footing.retired) => {
                    verdict.harm.push(loss.told());
                    verdict.problems.object(loss.objection());
                }
                Loss::Example(changed) if is_earned => verdict.asks.push(changed),
                // The person has never had it, and the review lists what there is.
                Loss::Part { .. } if S::IS_SCAFFOLDED => {}
                _ => verdict.notes.push(loss.told()),
            }
        }
        let trial = Trial { plan: &plan, base: &base.source, source, checked: verdict.checked };
        S::dues(self, caller, &trial, &mut verdict.problems)?;
        self.update_step(step.id, |step| step.criteria.clone_from(&verdict.criteria))?;
        Ok(verdict)
    }
}

/// Sets the criterion's state, and gives what it lacks unless the check has said so. `idle` pass with no app.
fn weigh(criterion: &mut StepCriterion, comparison: &Comparison, base: &Base, idle: &[String]) -> Option<String> {
    let (number, report) = (criterion.number, &comparison.report);
    let mut own: Vec<_> = report.examples.iter().collect();
    own.retain(|example| numbered(&example.name).is_some_and(|(given, _)| given == number));
    (criterion.state, criterion.already) = (CriterionState::NotShown, false);
    if own.is_empty() {
        let loaded = report.passed() || !report.examples.is_empty();
        return loaded.then(|| format!("Criterion {number} has no example. Its name starts with \"{number}. \"."));
    }
    if own.iter().any(|example| !example.passed) {
        criterion.state = CriterionState::Failing;
        return None;
    }
    let failed_before = |name: &str| comparison.examples.iter().any(|other| other.name == name && other.fails_on_live);
    own.retain(|example| !example.blind && (failed_before(&example.name) || !idle.contains(&example.name)));
    if own.is_empty() {
        return Some(format!("Criterion {number}'s example passes whatever the app does. Assert on what it shows."));
    }
    let is_new = own.iter().any(|example| failed_before(&example.name));
    if !is_new && !base.already.contains(&number) {
        return Some(format!(
            "Criterion {number}'s example passes on the source before this step too. Assert on what this step adds. \
             If the app truly met it before, call `edit` with {number} in `already`; `files` may be empty."
        ));
    }
    (criterion.state, criterion.already) = (CriterionState::Met, !is_new);
    None
}

impl StepOperation {
    /// The SDK's function for its effect.
    pub(super) fn maker(&self) -> String {
        format!("{:?}", self.effect).to_lowercase()
    }
}

fn missing_operations(step: &PlanStep, comparison: &Comparison) -> impl Iterator<Item = String> {
    step.operations.iter().filter_map(|wanted @ StepOperation { name, effect }| {
        let found = comparison.report.operations.iter().find(|operation| operation.name == *name);
        let lack = format!("The plan says that this step exports `{name}`, made by `{}`.", wanted.maker());
        found.is_none_or(|operation| operation.effect != *effect).then_some(lack)
    })
}
