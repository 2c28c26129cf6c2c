//! What to do about a step that fell short, chosen from how it did so.

use whittle_locale::line;
use whittle_runner::Halt;

use super::verdict::Verdict;
use crate::{Advice, CriterionState, PlanStep, PlanStop, job::ASK_AGAIN};

/// With this many criteria, a step whose code never came right is probably too large.
const LARGE: usize = 4;

/// `verdict` is of the draft as the last attempt left it, if that saved any edit.
pub fn advise(step: &PlanStep, halt: &Halt, verdict: Option<&Verdict>) -> PlanStop {
    let all = step.criteria.len();
    let met = |verdict: &Verdict| verdict.criteria.iter().filter(|it| it.state == CriterionState::Met).count();
    let (advice, why) = match (halt, verdict) {
        (Halt::Failed(_) | Halt::Declined, _) => (Advice::Revise, "The model will not do it as it is worded."),
        (_, None) => (Advice::Retry, "The model made no edit, so another model may do better."),
        (_, Some(verdict)) if !verdict.harm.is_empty() => {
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
    let reason = match (halt, verdict) {
        (Halt::Failed(error), _) => error.message.trim_end_matches(ASK_AGAIN).trim_end().to_owned(),
        (_, Some(verdict)) => shortfall(verdict),
        // Its second sentence is advice of its own.
        (_, None) => halt.to_string().split_inclusive('.').next().unwrap_or_default().to_owned(),
    };
    PlanStop { step: step.id, reason, advice, why: why.into(), changed: Vec::new() }
}

/// The verdict's problems are orders to the model, so the person is told in other words.
fn shortfall(verdict: &Verdict) -> String {
    let unmet = verdict.criteria.iter().find(|criterion| criterion.state != CriterionState::Met);
    match (verdict.harm.first(), &verdict.fault, unmet) {
        (Some(harm), ..) => harm.clone(),
        (_, Some(fault), _) => {
            // What follows its first sentence says how to mend it.
            let (what, _) = fault.split_once(". ").unwrap_or((fault, ""));
            format!("The check fails in {}.", line(what, 300).trim_end_matches('.'))
        }
        (_, _, Some(unmet)) => format!("No example shows “{}”.", unmet.text.trim_end_matches('.')),
        _ => "Its criteria are met, but the rest of its proof is not. The log says what it lacks.".into(),
    }
}
