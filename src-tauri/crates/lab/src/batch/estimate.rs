//! What a batch would take, and whether it may go. Nothing is sent.

use whittle_costs::{Cost, grouped};
use whittle_gate::Usage;
use whittle_locale::counted;
use whittle_models::{ModelId, RoutingVerdict};
use whittle_store::Result;

use super::{
    Estimate, ModelEstimate,
    plan::{Plan, Slot},
    record::{Need, Records},
    shelf::Shelf,
    work::Work,
};
use crate::{Parts, agent, experiment::Mode};

const BYTES_PER_TOKEN: f64 = 4.0;
/// In tokens, as are the next three.
const REPLY: f64 = 400.0;
/// An agent's instructions and the schemas of its tools.
const HARNESS: f64 = 2_000.0;
const GRADING_PROMPT: f64 = 200.0;
const GRADE: f64 = 80.0;
const AGENT_CALLS: f64 = 3.0;

/// Calls, tokens in and tokens out.
type Size = [f64; 3];

pub(super) fn estimate(parts: &Parts, work: &Work, at_once: u32) -> Result<Estimate> {
    let (plan, classification) = (&work.plan, work.plan.experiment.classification);
    let shelf = Shelf(&parts.store, plan.experiment.id);
    let scales: Vec<_> = (0..plan.experiment.models.len()).map(|model| scale(plan, &work.earlier, model)).collect();
    let mut sizes: Vec<_> = work.models().into_iter().map(|model| (model, [Size::default(); 2])).collect();
    let mut add = |model: &ModelId, role: usize, more: Size| {
        sizes.iter_mut().filter(|(id, _)| *id == model).for_each(|(_, sizes)| sizes[role] = sum(sizes[role], more));
    };
    let (mut is_measured, mut only_graded) = (true, 0);
    for (slot, need) in work.slots() {
        let (guess, scale) = (guess(plan, slot), scales[slot.model]);
        let size = scale.map_or(guess, |scale| [0, 1, 2].map(|at| guess[at] * scale[at]));
        if need == Need::Grade {
            only_graded += 1;
        } else {
            is_measured &= scale.is_some();
            add(plan.model(slot), 0, size);
        }
        for (_, check, grader) in work.start_of(slot, need).ungraded(plan, slot) {
            let given = tokens(&plan.input(slot).text) + tokens(check.rubric.as_deref().unwrap_or_default());
            add(grader, 1, [1.0, GRADING_PROMPT + given + size[2], GRADE]);
        }
    }
    let (mut models, mut grading, mut held) = (Vec::new(), Cost::default(), None);
    for (model, sizes) in sizes {
        let routing = parts.models.preview_resumed(Some(model), classification, shelf.confirmation(model)?.as_ref());
        let mut costs = [Cost::default(); 2];
        if matches!(routing.verdict, RoutingVerdict::Allowed | RoutingVerdict::Confirm) {
            // Only to learn its price.
            let cleared = parts.models.clear(Some(model), classification, true)?;
            for (cost, [calls, input, output]) in costs.iter_mut().zip(sizes) {
                let [model_calls, input_tokens, output_tokens] = [calls, input, output].map(|it| it.round() as u32);
                let usage = Usage { model_calls, input_tokens, output_tokens, ..Usage::default() };
                *cost = parts.costs.foresee(&cleared, &usage)?;
            }
            held = held.or(parts.costs.hold(work.urgency(), &cleared)?);
        }
        grading += costs[1];
        let [answers, grades] = sizes.map(|size| size[0] > 0.0);
        models.push(ModelEstimate { model: model.clone(), routing, answers, grades, cost: costs[0] + costs[1] });
    }
    let cost: Cost = models.iter().map(|model| model.cost).sum();
    let mut warnings =
        if plan.experiment.mode == Mode::Agent { agent::absent(&plan.experiment.tools) } else { Vec::new() };
    if cost.unpriced > 0 {
        warnings.push("A model has no price, so no budget limits what it spends. You can give it one in Costs.".into());
    }
    if held.is_none() && !work.order.one {
        warnings.extend(beyond_budget(parts, cost)?);
    }
    let (runs, total, text) = (work.lacking.len() as u32, plan.slots.len() as u32, String::new());
    let estimate = Estimate {
        runs,
        only_graded,
        total,
        at_once,
        cost,
        grading,
        is_measured,
        classification,
        models,
        held,
        warnings,
        text,
    };
    Ok(Estimate { text: sentence(&estimate), ..estimate })
}

fn tokens(text: &str) -> f64 {
    (text.len() as f64 / BYTES_PER_TOKEN).ceil()
}

fn sum(ours: Size, theirs: Size) -> Size {
    [0, 1, 2].map(|at| ours[at] + theirs[at])
}

fn guess(plan: &Plan, slot: &Slot) -> Size {
    let input = plan.input(slot);
    let (calls, harness) = if plan.experiment.mode == Mode::Agent { (AGENT_CALLS, HARNESS) } else { (1.0, 0.0) };
    let calls = calls + input.turns.len() as f64;
    let prompt = harness + tokens(&plan.variant(slot).text) + tokens(&input.text);
    // Each call is sent the replies before it.
    [calls, calls * (prompt + REPLY * (calls - 1.0) / 2.0), calls * REPLY]
}

/// How a model's earlier runs compare with what would have been guessed of them.
fn scale(plan: &Plan, records: &Records, model: usize) -> Option<Size> {
    let (mut guessed, mut measured) = (Size::default(), Size::default());
    for slot in plan.slots.iter().filter(|slot| slot.model == model) {
        if let Some(record) = records.get(&slot.key).filter(|it| it.failure.is_none() && it.cost.input_tokens > 0) {
            let Cost { calls, input_tokens, output_tokens, .. } = record.cost;
            guessed = sum(guessed, guess(plan, slot));
            measured = sum(measured, [calls, input_tokens, output_tokens].map(|figure| figure as f64));
        }
    }
    guessed.iter().all(|&figure| figure > 0.0).then(|| [0, 1, 2].map(|at| measured[at] / guessed[at]))
}

fn beyond_budget(parts: &Parts, cost: Cost) -> Result<Option<String>> {
    let budgets = parts.costs.budgets()?;
    let is_over = |used: Cost, most| cost.amount.0 > 0 && (used + cost).amount > most;
    let limit = if is_over(budgets.month, budgets.monthly) {
        "the monthly budget"
    } else if budgets.daily.is_some_and(|most| is_over(budgets.today, most)) {
        "the daily budget"
    } else {
        return Ok(None);
    };
    let held = "The rest would then be held, and so would bots and schedules";
    Ok(Some(format!("This is likely to reach {limit}. {held}. You can raise it in Settings.")))
}

fn sentence(estimate: &Estimate) -> String {
    let &Estimate { runs, at_once, cost, grading, is_measured, .. } = estimate;
    if runs == 0 {
        return "No run is lacking.".into();
    }
    let grading = if grading.calls > 0 { format!(" ({} to grade)", grouped(grading.calls)) } else { String::new() };
    let sure = match is_measured {
        true => "The length of the answers is taken from earlier runs.",
        false => "The length of the answers is a guess, so this could be several times off.",
    };
    format!(
        "{}, {} at a time: about {}{grading}, {} tokens in and {} out. Cost: {cost}. {sure}",
        counted(runs, "run"),
        at_once.min(runs),
        counted(cost.calls, "call"),
        grouped(cost.input_tokens),
        grouped(cost.output_tokens),
    )
}
