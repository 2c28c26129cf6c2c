//! The one validator, for the model's plan and for every edit by the person. Its sentences suit either reader.

use std::collections::HashSet;

use whittle_gate::Effect;

use crate::{
    MOST_STEPS, Plan, PlanStep, StepOperation,
    mend::{LONGEST_SENTENCE, MOST_CRITERIA},
};

pub const LONGEST_TITLE: usize = 80;
const LONGEST_NAME: usize = 60;
const MOST_OPERATIONS: usize = 12;

impl Plan {
    /// Every fault at once. Numbering the criteria in step order puts each in exactly one step, if none repeats.
    pub(crate) fn faults(&self) -> Vec<String> {
        match self.steps.len() {
            0 => return vec!["A plan needs at least one step.".into()],
            count if count > MOST_STEPS => {
                return vec![format!("That makes {count} steps, and the limit is {MOST_STEPS}. Join or remove some.")];
            }
            _ => {}
        }
        let mut faults = Vec::new();
        let count = self.criteria().count();
        if count > MOST_CRITERIA {
            faults.push(format!("That makes {count} criteria, and the limit is {MOST_CRITERIA}. Remove some."));
        }
        let (mut criteria, mut operations) = (HashSet::new(), HashSet::new());
        for (index, step) in self.steps.iter().enumerate() {
            let mut found = shape(step);
            for criterion in step.criteria.iter().filter(|criterion| !criteria.insert(criterion.text.to_lowercase())) {
                found.push(format!("repeats “{}”. A criterion belongs to one step.", criterion.text));
            }
            for StepOperation { name, effect } in &step.operations {
                if !is_operation_name(name) {
                    found.push("has an operation with an unusable name. Use letters and digits, as in addBook.".into());
                } else if !step.state.is_left_out() && !operations.insert(name) {
                    found.push(format!("adds {name} a second time. List it only where it is first added."));
                } else if *effect == Effect::External && !self.has_capability {
                    let advice = "Ask for the capability that it needs, or make it a read or a write.";
                    found.push(format!("has {name} as an external, and the app has no capability. {advice}"));
                }
            }
            found.extend(self.order_faults(index, step));
            faults.extend(found.iter().map(|fault| format!("{} {fault}", self.named(index))));
        }
        faults
    }

    /// A step may need only those before it, which also rules out a circle.
    fn order_faults<'a>(&'a self, index: usize, step: &'a PlanStep) -> impl Iterator<Item = String> + 'a {
        step.depends_on.iter().filter_map(move |&id| match self.number(id).map(|number| number - 1) {
            None => Some("depends on a step that is not in the plan.".into()),
            Some(needed) if needed == index => Some("depends on itself.".into()),
            Some(needed) if needed > index => {
                Some(format!("depends on “{}”, so it must come after that.", self.steps[needed].title))
            }
            Some(needed) if self.steps[needed].state.is_left_out() && !step.state.is_settled() => {
                Some(format!("depends on “{}”, which was left out.", self.steps[needed].title))
            }
            Some(_) => None,
        })
    }

    fn named(&self, index: usize) -> String {
        match self.steps[index].title.as_str() {
            title if title.is_empty() || title.chars().count() > LONGEST_TITLE => format!("Step {}", index + 1),
            title => format!("“{title}”"),
        }
    }
}

fn shape(step: &PlanStep) -> Vec<String> {
    let longest = step.criteria.iter().map(|criterion| criterion.text.chars().count()).max();
    let checks = [
        (step.title.is_empty(), "needs a title.".to_owned()),
        (step.title.chars().count() > LONGEST_TITLE, format!("has a title of over {LONGEST_TITLE} characters.")),
        (longest.is_none(), "needs a criterion: something that an example can assert.".into()),
        (longest > Some(LONGEST_SENTENCE), format!("has a criterion of over {LONGEST_SENTENCE} characters.")),
        (step.operations.len() > MOST_OPERATIONS, format!("adds over {MOST_OPERATIONS} operations. Split it.")),
    ];
    checks.into_iter().filter(|(fails, _)| *fails).map(|(_, fault)| fault).collect()
}

/// As an export is spelled.
pub fn is_operation_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
