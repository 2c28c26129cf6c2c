//! What to do about a step that fell short, chosen from how it did so.

use whittle_runner::Halt;

use super::verdict::Verdict;
use crate::{Advice, CriterionState, PlanStep, PlanStop, names::line};

/// With this many criteria, a step whose code never came right is probably too large.
const LARGE: usize = 4;

/// `verdict` is of the draft as the last attempt left it, if that saved any edit.
pub fn advise(step: &PlanStep, halt: &Halt, verdict: Option<&Verdict>) -> PlanStop {
    let all = step.criteria.len();
    let met = |verdict: &Verdict| verdict.criteria.iter().filter(|it| it.state == CriterionState::Met).count();
    let (advice, why) = match (halt, verdict) {
        (Halt::Failed(_) | Halt::Declined, _) => (Advice::Revise, "The model will not do it as it is worded."),
        (_, None) => (Advice::Retry, "The model made no edit, so another model may do better."),
        (_, Some(verdict)) if verdict.harmed => {
            (Advice::Revise, "It keeps undoing earlier work, so the step may be at odds with that.")
        }
        (_, Some(verdict)) if (1..all).contains(&met(verdict)) => {
            (Advice::Split, "Some of its criteria are met, so the rest may come right as a step of their own.")
        }
        (_, Some(verdict)) if verdict.checked && met(verdict) == 0 => {
            (Advice::Revise, "No example shows its criteria, so say more exactly what the app should show.")
        }
        (_, Some(verdict)) if all >= LARGE && met(verdict) == 0 => {
            (Advice::Split, "It asks for a lot at once, and none of it came right.")
        }
        (_, Some(_)) => (Advice::Retry, "It did not mend its own mistakes, which a stronger model may."),
    };
    let reason = match (halt, verdict.and_then(|verdict| verdict.problems.listed().into_iter().next())) {
        (Halt::Failed(error), _) => error.message.clone(),
        (_, Some(problem)) => line(&problem, 300),
        // Its second sentence is advice of its own.
        (_, None) => halt.to_string().split_inclusive('.').next().unwrap_or_default().to_owned(),
    };
    PlanStop { step: step.id, reason, advice, why: why.into(), changed: Vec::new() }
}
