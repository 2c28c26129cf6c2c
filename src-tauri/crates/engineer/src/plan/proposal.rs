//! From the model's steps to a plan. What has one sensible reading is mended in silence, and the rest is left for the
//! validator. The comments on these types are the model's instructions too.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use whittle_gate::Effect;
use whittle_locale::line;
use whittle_models::ModelId;

use super::validate::{LONGEST_TITLE, is_operation_name};
use crate::{
    MOST_STEPS, Plan, PlanStep, StepId, StepOperation,
    mend::{LONGEST_SENTENCE, unnumbered},
    names::identifier,
};

/// From here up, two sentences are one criterion in other words.
const ALIKE: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProposedStep {
    title: String,
    criteria: Vec<String>,
    /// New exports only: not pages, nor a table's own.
    #[serde(default)]
    operations: Vec<ProposedOperation>,
    /// Earlier steps that it builds on, from 1.
    #[serde(default, alias = "dependsOn", alias = "depends_on")]
    needs: Vec<u32>,
    /// It converts stored rows.
    #[serde(default)]
    converts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct ProposedOperation {
    name: String,
    #[schemars(with = "String", extend("enum" = ["read", "write", "external"]))]
    effect: Effect,
}

/// Puts each of a spec's own `criteria` in a step, and gives all of them in step order.
/// A step may name one by its number. One that no step has goes to the last, by which time all else is built.
pub fn share_out(criteria: &[String], steps: &mut [ProposedStep]) -> Vec<String> {
    for given in steps.iter_mut().flat_map(|step| &mut step.criteria) {
        let number = given.trim().trim_end_matches('.').parse::<usize>().ok();
        if let Some(meant) = number.and_then(|number| criteria.get(number.checked_sub(1)?)) {
            given.clone_from(meant);
        }
    }
    let all = |steps: &[ProposedStep]| steps.iter().flat_map(|step| step.criteria.clone()).collect::<Vec<_>>();
    let plain = |text: &str| line(unnumbered(text), LONGEST_SENTENCE).to_lowercase();
    let mut placed: Vec<_> = all(steps).iter().map(|text| plain(text)).collect();
    let mut unplaced = criteria.to_vec();
    // Each stands for one other at most, and exact matches are paired first, so that a near twin is not lost.
    for least in [1.0, ALIKE] {
        unplaced.retain(|criterion| {
            let twin = placed.iter().position(|text| strsim::sorensen_dice(text, &plain(criterion)) >= least);
            twin.map(|twin| placed.remove(twin)).is_none()
        });
    }
    match steps.last_mut() {
        Some(last) => last.criteria.extend(unplaced),
        None => return unplaced,
    }
    all(steps)
}

impl Plan {
    /// `model` stands until the tiers are assigned.
    pub(crate) fn proposed(given: Vec<ProposedStep>, first_number: u32, model: &ModelId) -> Self {
        let from_zero = given.iter().skip(1).any(|step| step.needs.contains(&0));
        let mut steps: Vec<_> = (1..).zip(given).map(|(id, step)| step.mended(id, from_zero, model)).collect();
        if steps.len() <= MOST_STEPS {
            steps = in_order(steps);
        }
        let (mut criteria, mut operations) = (HashSet::new(), HashSet::new());
        for step in &mut steps {
            step.criteria.retain(|criterion| criteria.insert(criterion.text.to_lowercase()));
            step.operations.retain(|operation| operations.insert(operation.name.clone()));
        }
        let mut plan = Self { steps, first_number, ..Self::default() };
        plan.renumber();
        plan
    }

    /// Keeps what the person chose for the plan that this one replaces.
    pub(crate) fn inherit(&mut self, earlier: &Self) {
        (self.keep_going, self.confirmations) = (earlier.keep_going, earlier.confirmations.clone());
        let is_back = |title: &String| self.steps.iter().any(|step| step.title == *title);
        self.removed = earlier.removed.iter().filter(|title| !is_back(title)).cloned().collect();
        for step in &mut self.steps {
            if let Some(same) = earlier.steps.iter().find(|other| other.title == step.title) {
                (step.chosen_model, step.hint) = (same.chosen_model.clone(), same.hint.clone());
            }
        }
    }

    /// As the model would send it.
    pub(crate) fn recited(&self) -> String {
        let recite = |step: &PlanStep| ProposedStep {
            title: step.title.clone(),
            criteria: step.criteria.iter().map(|criterion| criterion.text.clone()).collect(),
            operations: (step.operations.iter().cloned())
                .map(|StepOperation { name, effect }| ProposedOperation { name, effect })
                .collect(),
            needs: step.depends_on.iter().filter_map(|&id| Some(self.number(id)? as u32)).collect(),
            converts: step.converts,
        };
        let steps = serde_json::json!(self.steps.iter().map(recite).collect::<Vec<_>>());
        let removed = self.removed.iter().map(|title| format!("\nThey removed “{title}”, so leave that out."));
        format!("Your last steps, with any edits by the person: {steps}{}", removed.collect::<String>())
    }
}

impl ProposedStep {
    fn mended(self, id: u32, from_zero: bool, model: &ModelId) -> PlanStep {
        let mut step = PlanStep::new(StepId(id), model);
        let title = self.title.trim_start();
        let counted = title.strip_prefix("Step ").filter(|rest| unnumbered(rest) != *rest);
        step.title = line(unnumbered(counted.unwrap_or(title)), LONGEST_TITLE);
        step.set_criteria(self.criteria.iter().map(|text| line(text, LONGEST_SENTENCE)));
        if let Some(first) = step.criteria.first().filter(|_| step.title.is_empty()) {
            step.title = line(&first.text, LONGEST_TITLE);
        }
        // `books.create` and its like come with the table.
        for ProposedOperation { name, effect } in self.operations.into_iter().filter(|it| !it.name.contains('.')) {
            let name = name.split('(').next().unwrap_or_default().trim();
            let name = if is_operation_name(name) { name.to_owned() } else { identifier(name) };
            step.operations.push(StepOperation { name, effect });
        }
        let needs = self.needs.iter().map(|number| number.saturating_add(from_zero.into()));
        step.set_depends_on(needs.filter(|&needed| needed != id && needed != 0).map(StepId));
        step.converts = self.converts;
        step
    }
}

/// Each after those that it needs, and otherwise as given. A circle stays as it is.
fn in_order(mut left: Vec<PlanStep>) -> Vec<PlanStep> {
    let mut ordered = Vec::new();
    while !left.is_empty() {
        let is_free = |step: &PlanStep| !left.iter().any(|other| step.depends_on.contains(&other.id));
        let next = left.iter().position(is_free).unwrap_or(0);
        ordered.push(left.remove(next));
    }
    ordered
}
