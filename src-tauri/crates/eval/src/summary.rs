//! What many stages come to: totals, medians against the token target, and a verdict.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::{Cost, grouped};
use whittle_locale::counted;
use whittle_suite::{Verdict, cases};

use crate::{
    Condition, Line, Outcome, StageResult, Wasted,
    report::{duration, money, wasted},
};

/// For one ordinary change.
const TARGET_TOKENS: f64 = 25_000.0;
const TARGET_CALLS: f64 = 4.0;
/// The shares of stages that have to be right, in percent.
const GOOD: u32 = 90;
const USABLE: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "EvalFigure")]
pub struct Figure {
    pub value: f64,
    /// The true figure may be higher.
    pub floor: bool,
}

impl Figure {
    pub(crate) fn new(value: impl Into<i64>, floor: bool) -> Self {
        Self { value: value.into() as f64, floor }
    }

    /// The median of floors is a floor.
    fn median(figures: impl Iterator<Item = Self>) -> Option<Self> {
        let mut all: Vec<_> = figures.collect();
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
        let value = all.get(all.len() / 2)?.value.midpoint(all[(all.len() - 1) / 2].value);
        Some(Self { value, floor: all.iter().any(|figure| figure.floor) })
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = if self.value.fract() > 0.0 && self.value < 100.0 { ".5" } else { "" };
        write!(f, "{}{}{half}", if self.floor { "≥ " } else { "" }, grouped(self.value as i64))
    }
}

impl StageResult {
    pub(crate) fn is_cut_short(&self) -> bool {
        self.run.is_some() && !self.is_measured()
    }

    pub(crate) fn calls(&self) -> Figure {
        Figure::new(self.cost.calls, self.is_cut_short())
    }

    pub(crate) fn tokens(&self, count: i64) -> Figure {
        Figure::new(count, self.is_cut_short() || self.usage_missing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "EvalGrade")]
pub enum Grade {
    Good,
    Usable,
    Poor,
    Unknown,
}

/// One model under one condition. A stage that was not run is in none of its shares or medians.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EvalSummary")]
pub struct Summary {
    /// Without its route, so that one model reached by several is one line.
    pub model: String,
    pub condition: Condition,
    pub title: String,
    pub measured: u32,
    pub not_run: u32,
    pub live: u32,
    pub right: Figure,
    pub rows_lost: u32,
    /// Medians over the changes that were played, those that failed included.
    pub change_tokens: Option<Figure>,
    pub change_calls: Option<Figure>,
    /// Unknown where there was no change, or only a floor below the target.
    pub meets_target: Option<bool>,
    pub wasted: Vec<Wasted>,
    pub grade: Grade,
    pub verdict: String,
    /// The totals and medians, as a label and words.
    pub facts: Vec<(String, String)>,
}

impl Summary {
    pub(crate) fn of(model: &str, condition: Condition, lines: &[&Line]) -> Self {
        let all = || lines.iter().map(|line| &line.result);
        let sum = |of: &dyn Fn(&StageResult) -> u32| all().filter(|it| it.is_measured()).map(of).sum::<u32>();
        let (measured, live) = (sum(&|_| 1), sum(&|it| (it.outcome == Outcome::Live).into()));
        let (surely, perhaps) = (sum(&|it| it.is_right().into()), sum(&|it| it.may_be_right().into()));
        let (right, rows_lost) = (Figure::new(surely, perhaps > surely), sum(&StageResult::rows_lost));
        let not_run = lines.len() as u32 - measured;
        let medians = |changes: bool| {
            let of_kind = lines.iter().filter(|line| (line.stage > 0) == changes).map(|line| &line.result);
            let played = of_kind.filter(|it| matches!(it.outcome, Outcome::Live | Outcome::Failed));
            Figure::median(played.clone().map(|it| it.tokens(it.cost.input_tokens)))
                .zip(Figure::median(played.map(StageResult::calls)))
        };
        let meets_target = medians(true).and_then(|(tokens, calls)| {
            let is_within = tokens.value <= TARGET_TOKENS && calls.value <= TARGET_CALLS;
            (!is_within || !tokens.floor).then_some(is_within)
        });
        let wasted_calls = Wasted::tally(all().flat_map(|it| it.wasted.clone()));

        let checks = |verdict| sum(&|it| it.checks_that(verdict));
        let rows = sum(&|it| it.rows.as_ref().map_or(0, |rows| rows.before));
        let stages = format!("{live} of {measured} live, {right} right");
        let (passed, failed, unchecked) = (checks(Verdict::Pass), checks(Verdict::Fail), checks(Verdict::NotRun));
        let mut facts = vec![
            ("Stages", if not_run > 0 { format!("{stages}; {not_run} more not run") } else { stages }),
            ("Checks", format!("{passed} passed, {failed} failed, {unchecked} not run")),
            ("Rows kept", format!("{} of {}", grouped((rows - rows_lost).into()), grouped(rows.into()))),
        ];
        let worded = |(tokens, calls): (Figure, Figure)| {
            format!("{tokens} input tokens in {calls} {}", if calls.value == 1.0 { "call" } else { "calls" })
        };
        facts.extend(medians(false).map(|build| ("Median build", worded(build))));
        facts.extend(medians(true).map(|change| {
            let against = meets_target.map_or("cannot be judged", |met| if met { "is met" } else { "is missed" });
            let target = format!("{} in {TARGET_CALLS}", grouped(TARGET_TOKENS as i64));
            ("Median change", format!("{}; the target of {target} {against}", worded(change)))
        }));
        facts.push(("Wasted calls", if wasted_calls.is_empty() { "none".into() } else { wasted(&wasted_calls) }));
        let lessons = lines.iter().map(|line| line.lessons).max().unwrap_or_default();
        facts.extend(condition.lessons.then(|| ("Lessons", format!("{lessons} to draw on at the start"))));
        facts.push(("In all", spent(all())));

        let grade = grade(measured, surely, perhaps, rows_lost);
        Self {
            model: model.into(),
            condition,
            title: format!("{model} ({condition})"),
            measured,
            not_run,
            live,
            right,
            rows_lost,
            change_tokens: medians(true).map(|(tokens, _)| tokens),
            change_calls: medians(true).map(|(_, calls)| calls),
            meets_target,
            wasted: wasted_calls,
            grade,
            verdict: verdict(grade, measured, right, rows_lost, lines),
            facts: facts.into_iter().map(|(label, words)| (label.into(), words)).collect(),
        }
    }
}

fn spent<'a>(all: impl Iterator<Item = &'a StageResult> + Clone) -> String {
    let cost: Cost = all.clone().map(|it| it.cost).sum();
    let is_cut = all.clone().any(|it| it.is_cut_short() || it.restarts > 0);
    let is_uncounted = is_cut || all.clone().any(|it| it.usage_missing);
    format!(
        "{} calls, {} tokens in and {} out, {}, {}",
        Figure::new(cost.calls, is_cut),
        Figure::new(cost.input_tokens, is_uncounted),
        Figure::new(cost.output_tokens, is_uncounted),
        money(cost, is_uncounted),
        duration(all.map(|it| u64::from(it.milliseconds)).sum(), is_cut),
    )
}

/// Unknown where the checks that could not run would decide it.
fn grade(measured: u32, surely: u32, perhaps: u32, rows_lost: u32) -> Grade {
    let of = |right: u32| match (right * 100).checked_div(measured) {
        None => Grade::Unknown,
        Some(GOOD..) if rows_lost == 0 => Grade::Good,
        Some(USABLE..) if rows_lost == 0 => Grade::Usable,
        Some(_) => Grade::Poor,
    };
    if of(surely) == Grade::Poor && of(perhaps) != Grade::Poor { Grade::Unknown } else { of(surely) }
}

fn verdict(grade: Grade, measured: u32, right: Figure, rows_lost: u32, lines: &[&Line]) -> String {
    let share = format!("{right} of {} came out right at the first attempt", counted(measured, "request"));
    let said = match grade {
        Grade::Unknown if measured == 0 => return "No verdict: nothing was measured.".into(),
        Grade::Unknown => format!("No verdict: {share}, and too many checks could not run."),
        Grade::Good => format!("Good enough: {share}, and no row was lost."),
        Grade::Usable => format!("Usable with care: {share}. Expect to retry, and try each change in its preview."),
        Grade::Poor if rows_lost > 0 => {
            format!("Not good enough: {share}, and its changes lost or spoiled {}.", counted(rows_lost, "row"))
        }
        Grade::Poor => format!("Not good enough: {share}. Choose a stronger model for building."),
    };
    let seen = lines.iter().filter(|line| line.result.is_measured()).map(|line| (line.case, line.stage));
    let (seen, all) = (std::collections::HashSet::<_>::from_iter(seen).len(), cases().iter().map(|it| it.stages.len()));
    match all.sum::<usize>() {
        all if seen < all => format!("{said} This rests on only {seen} of the suite's {all} requests."),
        _ => said,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_is_a_floor_if_any_figure_is() {
        let median = |all: &[(u32, bool)]| Figure::median(all.iter().map(|&(value, floor)| Figure::new(value, floor)));
        assert_eq!(median(&[]), None);
        assert_eq!(median(&[(9, false), (1, false), (2, false), (3, false)]).unwrap().to_string(), "2.5");
        assert_eq!(median(&[(9_000, false), (0, true), (2_000, false)]).unwrap().to_string(), "≥ 2,000");
    }

    #[test]
    fn a_lost_row_outweighs_any_share_and_unrun_checks_condemn_no_model() {
        use Grade::*;
        let grades =
            [(36, 33, 33, 0), (36, 32, 32, 0), (36, 21, 21, 0), (36, 35, 35, 1), (36, 10, 30, 0), (0, 0, 0, 0)];
        assert_eq!(
            grades.map(|(all, a, b, lost)| grade(all, a, b, lost)),
            [Good, Usable, Poor, Poor, Unknown, Unknown]
        );
    }
}
