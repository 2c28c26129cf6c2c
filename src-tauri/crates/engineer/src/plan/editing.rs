//! The person's edits to a plan, and what they mean for a step that has begun and for a new app's spec.

use std::collections::HashSet;

use whittle_gate::Effect;
use whittle_locale::line;
use whittle_models::ModelId;
use whittle_store::{Code, Error, Result};

use super::validate::LONGEST_TITLE;
use crate::{Plan, PlanEdit, PlanState, PlanStep, Spec, StepForm, StepId, StepState, names::identifier, words};

const STEM: usize = 4;
const REMINDING: [&str; 5] = ["remind", "notify", "alert", "nudge", "ping"];

impl Plan {
    /// The plan after one edit, if it is then valid. `model` stands for a new step until the tiers are assigned.
    pub(crate) fn edited(&self, edit: PlanEdit, model: &ModelId) -> Result<Self> {
        let mut plan = self.clone();
        plan.apply(edit, model)?;
        let faults = plan.faults();
        if !faults.is_empty() {
            return Err(invalid(format!("The plan is left as it was. {}", faults.join(" "))));
        }
        plan.renumber();
        // The draft holds the edits of a step that has begun, which are no use once it asks for something else.
        if let Some(begun) = self.current().filter(|step| step.state != StepState::Waiting)
            && plan.current().is_none_or(|now| now.demands() != begun.demands())
        {
            (plan.undo, plan.stop) = (Some(begun.id), None);
            if let Some(step) = plan.step_mut(begun.id) {
                (step.state, step.attempts) = (StepState::Waiting, 0);
                step.forget();
            }
        }
        Ok(plan)
    }

    fn apply(&mut self, edit: PlanEdit, model: &ModelId) -> Result<()> {
        match edit {
            PlanEdit::Revise { step, to } => {
                let index = self.open(step)?;
                self.steps[index].fill(to)?;
            }
            PlanEdit::Add { step: form } => {
                let mut step = PlanStep::new(self.unused_id(), model);
                step.fill(form)?;
                self.removed.retain(|title| *title != step.title);
                self.steps.push(step);
            }
            PlanEdit::Move { step, to } => self.shift(self.open(step)?, to as usize)?,
            PlanEdit::Remove { step, dependants } => self.remove(self.open(step)?, dependants)?,
            PlanEdit::Split { step } => self.split(self.open(step)?)?,
            PlanEdit::Model { step: Some(step), model } => {
                let index = self.open(step)?;
                self.steps[index].chosen_model = model;
            }
            PlanEdit::Model { step: None, model } => {
                let left = self.steps.iter_mut().filter(|step| !step.state.is_settled());
                left.for_each(|step| step.chosen_model.clone_from(&model));
            }
            PlanEdit::KeepGoing { on } => self.keep_going = on,
        }
        Ok(())
    }

    /// The index of a step that can still be edited.
    fn open(&self, id: StepId) -> Result<usize> {
        let gone = || Error::new(Code::NotFound, "That step is not in the plan. Look at the plan again.");
        let index = self.number(id).ok_or_else(gone)? - 1;
        let step = &self.steps[index];
        if step.state.is_settled() {
            let over = if step.state == StepState::Done { "is done" } else { "was left out" };
            let message = format!("“{}” {over}, so it cannot be edited. Add a step instead.", step.title);
            return Err(Error::new(Code::Conflict, message));
        }
        Ok(index)
    }

    fn unused_id(&self) -> StepId {
        StepId(self.steps.iter().map(|step| step.id).chain(self.undo).max().map_or(1, |id| id.0 + 1))
    }

    /// Nothing goes before a step that is done, so the numbers of its examples stay true.
    fn shift(&mut self, index: usize, to: usize) -> Result<()> {
        let first = self.steps.iter().rposition(|step| step.state == StepState::Done).map_or(1, |done| done + 2);
        let last = self.steps.len();
        if !(first..=last).contains(&to) {
            return Err(invalid(format!("It can go to a place from {first} to {last}.")));
        }
        let step = self.steps.remove(index);
        self.steps.insert(to - 1, step);
        Ok(())
    }

    fn remove(&mut self, index: usize, with_dependants: bool) -> Result<()> {
        let PlanStep { id, title, .. } = self.steps[index].clone();
        let dependants = self.dependants(id);
        if !dependants.is_empty() && !with_dependants {
            let titles = dependants.iter().filter_map(|&id| Some(format!("“{}”", self.step(id)?.title)));
            let titles = titles.collect::<Vec<_>>().join(", ");
            let advice = "Remove them together, or first change what depends on it.";
            return Err(Error::new(Code::Conflict, format!("“{title}” is needed by {titles}. {advice}")));
        }
        let gone = self.steps.extract_if(.., |step| step.id == id || dependants.contains(&step.id));
        self.removed.extend(gone.map(|step| step.title));
        Ok(())
    }

    /// The first half keeps the operations, so that both halves have them.
    fn split(&mut self, index: usize) -> Result<()> {
        let id = self.unused_id();
        let whole = &mut self.steps[index];
        if whole.criteria.len() < 2 {
            return Err(invalid(format!("“{}” has one criterion, so it cannot be split. Revise it.", whole.title)));
        }
        let part = |number| format!("{}, part {number}", line(&whole.title, LONGEST_TITLE - ", part 1".len()));
        let (first, title) = (part(1), part(2));
        let criteria = whole.criteria.split_off(whole.criteria.len().div_ceil(2));
        let (hint, chosen_model, depends_on) = (whole.hint.clone(), whole.chosen_model.clone(), vec![whole.id]);
        let second = PlanStep { title, criteria, hint, chosen_model, depends_on, ..PlanStep::new(id, &whole.model) };
        whole.title = first;
        let whole = whole.id;
        for needed in self.steps.iter_mut().flat_map(|step| &mut step.depends_on).filter(|needed| **needed == whole) {
            *needed = id;
        }
        self.steps.insert(index + 1, second);
        Ok(())
    }
}

impl PlanStep {
    fn fill(&mut self, StepForm { title, criteria, operations, depends_on, hint }: StepForm) -> Result<()> {
        if let Some(title) = title {
            self.title = line(&title, usize::MAX);
        }
        // A form sends every field, and the same criteria are still as far met as they were.
        if let Some(criteria) = criteria.filter(|new| new.iter().ne(self.criteria.iter().map(|old| &old.text))) {
            self.set_criteria(criteria.iter().map(|text| line(text, usize::MAX)));
        }
        if let Some(operations) = operations {
            self.operations = operations;
        }
        if let Some(needed) = depends_on {
            self.set_depends_on(needed.into_iter());
        }
        if let Some(hint) = hint {
            self.hint = if hint.trim().is_empty() { String::new() } else { words(&hint, "")?.to_owned() };
        }
        Ok(())
    }

    /// The spec does not say which step a reminder is for, so it is taken to be the one that speaks most like it.
    fn nearness(&self, reminder: &str) -> (usize, bool) {
        let texts = self.criteria.iter().map(|criterion| &criterion.text).chain([&self.title]);
        let own: HashSet<_> = texts.flat_map(|text| stems(text)).collect();
        let reminds = REMINDING.iter().flat_map(|word| stems(word)).any(|stem| own.contains(&stem));
        (own.intersection(&stems(reminder)).count(), reminds)
    }

    /// What its edits are judged by.
    fn demands(&self) -> impl PartialEq + '_ {
        let criteria = self.criteria.iter().map(|criterion| (criterion.number, &criterion.text));
        (self.id, criteria.collect::<Vec<_>>(), &self.operations)
    }
}

impl Spec {
    /// Keeps the spec true to an edited plan: it has the steps' criteria, and nothing that only a removed step served.
    pub(crate) fn follow(&mut self, before: &Plan, plan: &Plan) {
        self.criteria = plan.criteria().map(|criterion| criterion.text.clone()).collect();
        self.non_goals.retain(|title| !before.removed.contains(title));
        self.non_goals.extend(plan.removed.iter().cloned());
        if plan.steps.len() >= before.steps.len() {
            return;
        }
        let lost = |has: &dyn Fn(&PlanStep) -> bool| before.steps.iter().any(has) && !plan.steps.iter().any(has);
        let (kept, gone): (Vec<_>, Vec<_>) = before.steps.iter().partition(|step| plan.step(step.id).is_some());
        self.reminders.retain(|reminder| {
            let nearest = |steps: &[&PlanStep]| steps.iter().map(|step| step.nearness(reminder)).max();
            nearest(&kept) >= nearest(&gone)
        });
        self.schedules.retain(|schedule| {
            !lost(&|step| step.operations.iter().any(|operation| identifier(&operation.name) == schedule.operation))
        });
        // Once it has started they are approved, and stand in the draft.
        if plan.state == PlanState::Proposed
            && lost(&|step| step.operations.iter().any(|operation| operation.effect == Effect::External))
        {
            self.capabilities = Default::default();
        }
    }
}

/// The start of each word that is long enough to tell anything.
fn stems(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().count() >= STEM);
    words.map(|word| word.to_lowercase().chars().take(STEM).collect()).collect()
}

fn invalid(message: String) -> Error {
    Error::new(Code::Invalid, message)
}
