//! Limits on what one run costs and how long it takes.

use whittle_costs::{Cost, Money};

use super::{Verdict, words::seconds};

pub(super) fn cost(cost: Cost, most: Money) -> Verdict {
    let (spent, limit) = (cost.amount.exact(), most.exact());
    let about = if cost.estimated > 0 { " by the table of prices" } else { "" };
    match cost {
        // What is not known could only add to it.
        Cost { amount, unpriced, cut, .. } if amount > most => {
            let least = if unpriced + cut > 0 { "at least " } else { "" };
            Verdict::of(false, format!("It cost {least}${spent}{about}, over the limit of ${limit}."))
        }
        Cost { unpriced: 1.., .. } => {
            Verdict::not_run("The model had no price. Give it one in Costs, then make every run again.")
        }
        Cost { cut: 1.., .. } => Verdict::not_run("A call was cut off, so its whole cost is not known. Run again."),
        Cost { calls: 0, .. } => Verdict::not_run("No cost was recorded for this run. Run again."),
        Cost { calls, local, .. } if calls == local => Verdict::of(true, "It ran on this machine, and cost nothing."),
        _ => Verdict::of(true, format!("It cost ${spent}{about}, within the limit of ${limit}.")),
    }
}

pub(super) fn time(ms: u32, most: u32) -> Verdict {
    let side = if ms <= most { "within" } else { "over" };
    Verdict::of(ms <= most, format!("It took {}, {side} the limit of {}.", seconds(ms), seconds(most)))
}
