//! Plans, laid out for a terminal.

use whittle_engineer::{Advice, CriterionState, OpenPlan, Plan, PlanOwner, PlanState, PlanStep, PlanStop, StepState};
use whittle_models::TierModel;
use whittle_store::{Code, word_for};

use crate::{
    output::{indent, table},
    text::{FAIL, OK, WARN},
};

/// How commands name a plan.
pub fn handle(owner: &PlanOwner) -> String {
    match owner {
        PlanOwner::Build { build } => build.to_string(),
        PlanOwner::Change { app } => app.to_string(),
    }
}

pub fn backlog(plans: &[OpenPlan]) -> String {
    if plans.is_empty() {
        return "No plan is open. A request of several parts to `whittle build` or `whittle change` makes one.".into();
    }
    let row = |open: &OpenPlan| {
        let done = open.plan.steps.iter().filter(|step| step.state == StepState::Done).count();
        let progress = format!("{done} of {}", open.plan.steps.len());
        vec![handle(&open.owner), open.title.clone(), state(open).into(), progress, open.note.clone()]
    };
    let head = ["PLAN", "APP", "STATE", "DONE", "NOTE"].map(String::from).into();
    table([head].into_iter().chain(plans.iter().map(row)))
}

fn state(open: &OpenPlan) -> &'static str {
    match open.plan.state {
        _ if open.working => "running",
        _ if open.asking => "asks a question",
        PlanState::Proposed => "waits to start",
        PlanState::Running | PlanState::Stopped => "stopped",
        PlanState::Finished => "at its review",
    }
}

pub fn tiers(tiers: &[TierModel]) -> String {
    let model =
        |tier: &TierModel| tier.model.as_ref().map_or("that of the build or change".into(), ToString::to_string);
    table(tiers.iter().map(|tier| vec![tier.tier.as_str().into(), model(tier)]))
}

pub fn whole(open: &OpenPlan) -> String {
    let stop = open.plan.stop.as_ref().map(changed).unwrap_or_default();
    format!("{}: {}\n{}\n{}\n{stop}{}", open.title, state(open), steps(&open.plan), open.note, next_moves(open))
}

pub fn steps(plan: &Plan) -> String {
    let mut text: String = (1..).zip(&plan.steps).map(|(number, it)| step(plan, number, it)).collect();
    for capability in &plan.capabilities {
        text += &format!("\nAt its review it will ask you for: {capability}\n");
    }
    if plan.keep_going {
        text += "\nA step that falls short is reverted, and the rest go on.\n";
    }
    text
}

fn step(plan: &Plan, number: usize, step: &PlanStep) -> String {
    let state = match step.state {
        StepState::Waiting => String::new(),
        StepState::Running => "  · begun".into(),
        StepState::Done => format!("  {OK}"),
        StepState::Failed => format!("  {FAIL}"),
        StepState::Reverted | StepState::Skipped => format!("  {WARN}: left out"),
    };
    let mark = |state| if state == CriterionState::Met { '✓' } else { '-' };
    let mut lines: Vec<_> = step.criteria.iter().map(|it| format!("{} {}", mark(it.state), it.text)).collect();
    let operations = step.operations.iter().map(|it| format!("{} ({})", it.name, word_for(it.effect)));
    let needs = step.depends_on.iter().filter_map(|&id| Some(format!("step {}", plan.number(id)?)));
    for (label, items) in [("Adds", operations.collect::<Vec<_>>()), ("Needs", needs.collect())] {
        lines.extend((!items.is_empty()).then(|| format!("{label}: {}", items.join(", "))));
    }
    lines.extend((!step.hint.is_empty()).then(|| format!("Your hint: {}", step.hint)));
    lines.push(match step.chosen_model {
        Some(_) => format!("Model: {}, as you chose", step.model),
        None => format!("Model: {}, {} tier. {}", step.model, step.tier.as_str(), step.tier_reason),
    });
    lines.extend(step.refusal.as_ref().map(|refusal| format!("{WARN}  {refusal}")));
    format!("\nStep {number}. {}{state}\n{}\n", step.title, indent(&lines.join("\n")))
}

/// The earlier examples that the step would change, in full, since the person is asked to vouch for them.
pub fn changed(stop: &PlanStop) -> String {
    let shown = stop.changed.iter().map(|example| {
        let after =
            example.after.as_ref().map_or("It is removed.".into(), |after| format!("After:\n{}", indent(after)));
        format!("\n“{}”\nBefore:\n{}\n{after}\n\n", example.name, indent(&example.before))
    });
    shown.collect()
}

pub fn next_moves(open: &OpenPlan) -> String {
    let (plan, name) = (&open.plan, handle(&open.owner));
    let left = plan.steps.iter().filter(|step| !step.state.is_settled());
    let confirm: String = unconfirmed(left).iter().map(|route| format!(" --confirm {route}")).collect();
    let resume = match &open.owner {
        PlanOwner::Build { .. } => format!("whittle build --resume {name}"),
        PlanOwner::Change { .. } => format!("whittle change {name} --resume"),
    };
    let moves = match (plan.state, plan.current()) {
        _ if open.working || open.asking => vec![resume],
        (PlanState::Finished, _) => vec![resume],
        (PlanState::Proposed, _) | (_, None) => {
            vec![
                format!("whittle plan start {name}{confirm}"),
                format!("whittle plan edit|add|move|remove|split|model {name} …"),
            ]
        }
        (_, Some(step)) => {
            let (number, stop) = (plan.number(step.id).unwrap_or_default(), plan.stop.as_ref());
            let offers = [
                (
                    Some(Advice::Accept),
                    stop.is_some_and(|stop| !stop.changed.is_empty()),
                    format!("accept {name}{confirm}"),
                ),
                (Some(Advice::Retry), true, format!("retry {name}{confirm}")),
                (Some(Advice::Revise), true, format!("edit {name} {number} --hint \"…\", then retry")),
                (Some(Advice::Split), step.criteria.len() > 1, format!("split {name} {number}, then retry")),
                (None, true, format!("revert {name}{confirm}")),
            ];
            let advised =
                |advice| if stop.is_some_and(|stop| Some(stop.advice) == advice) { "  (advised)" } else { "" };
            let offers = offers.into_iter().filter(|(_, applies, _)| *applies);
            offers.map(|(advice, _, command)| format!("whittle plan {command}{}", advised(advice))).collect()
        }
    };
    format!("To go on:\n{}", indent(&moves.join("\n")))
}

/// The cloud routes of these steps that lack the person's yes.
pub fn unconfirmed<'a>(steps: impl Iterator<Item = &'a PlanStep>) -> Vec<&'a str> {
    let waiting = steps.filter(|step| step.refusal.as_ref().is_some_and(|refusal| refusal.code == Code::Unconfirmed));
    let mut routes: Vec<_> = waiting.map(|step| step.model.route()).collect();
    routes.sort_unstable();
    routes.dedup();
    routes
}
