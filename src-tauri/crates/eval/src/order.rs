//! Which trials an evaluation is made of, in what order, and what they are likely to take.

use std::collections::BTreeSet;

use whittle_locale::counted;
use whittle_store::{Code, Error, Result, Root};
use whittle_suite::{Case, cases};

use crate::{Condition, Estimate, NewEvaluation, StageResult, types::Trial};

const MOST_REPEATS: u32 = 10;

pub(crate) fn case(number: u32) -> Result<&'static Case> {
    cases().iter().find(|case| case.number == number).ok_or_else(|| no_such(&number.to_string()))
}

/// Each repeat, and each later evaluation, starts one case further on, and each case one condition further on. So
/// nothing always meets a cold cache, or a machine that has grown hot.
pub(crate) fn trials(new: &NewEvaluation, id: u32) -> Result<Vec<Trial>> {
    let (chosen, repeats) = (chosen(&new.cases)?, new.repeats.unwrap_or(1));
    if !(1..=MOST_REPEATS).contains(&repeats) {
        return Err(Error::new(Code::Invalid, format!("Repeat an evaluation from 1 to {MOST_REPEATS} times.")));
    }
    if new.stages == Some(0) {
        return Err(Error::new(Code::Invalid, "Ask for at least one stage, which is the build."));
    }
    let mut conditions = Vec::from_iter(BTreeSet::from_iter(new.conditions.iter().copied()));
    if conditions.is_empty() {
        conditions.push(Condition::default());
    }
    let mut trials = Vec::new();
    for repeat in 1..=repeats {
        let shift = (id + repeat - 2) as usize;
        for (place, case) in rotated(chosen.iter().enumerate(), shift) {
            let stages = case.stages.len().min(new.stages.map_or(usize::MAX, |stages| stages as usize));
            trials.extend(rotated(conditions.iter(), shift + place).map(|&condition| Trial {
                case: case.number,
                name: case.name.clone(),
                condition,
                repeat,
                app: None,
                stages: (0..stages).map(|stage| StageResult::unplayed(case, stage)).collect(),
                lessons: 0,
                unchecked: false,
            }));
        }
    }
    Ok(trials)
}

fn rotated<I: ExactSizeIterator + Clone>(items: I, by: usize) -> impl Iterator<Item = I::Item> {
    let count = items.len();
    items.cycle().skip(by % count).take(count)
}

fn chosen(filters: &[String]) -> Result<Vec<&'static Case>> {
    let mut numbers = BTreeSet::new();
    for filter in filters {
        let number = |text: &str| Some(case(text.trim().parse().ok()?).ok()?.number);
        let named = cases().iter().find(|case| case.name.eq_ignore_ascii_case(filter.trim()));
        let (first, last) = filter.split_once('-').unwrap_or((filter, filter));
        let range = named.map(|case| (case.number, case.number)).or(number(first).zip(number(last)));
        let (first, last) = range.filter(|(first, last)| first <= last).ok_or_else(|| no_such(filter))?;
        numbers.extend(first..=last);
    }
    Ok(cases().iter().filter(|case| numbers.is_empty() || numbers.contains(&case.number)).collect())
}

fn no_such(case: &str) -> Error {
    let advice = format!("Give a number from 1 to {}, a range such as 3-5, or a name", cases().len());
    Error::new(Code::Invalid, format!("There is no case {case:?}. {advice} from `whittle eval cases`."))
}

/// Of the stages that are still to play. The likely figure allows a repair for each edit, and four steps to a plan.
pub(crate) fn estimate(trials: &[Trial]) -> Estimate {
    let (mut stages, mut fewest_calls, mut likely_calls) = (0, 0, 0);
    for trial in trials {
        for (stage, _) in trial.stages.iter().enumerate().filter(|(_, result)| !result.is_measured()) {
            let (fewest, likely) = match (trial.condition.planned, stage) {
                (Some(true), _) => (2, 9),
                (Some(false), 0) => (2, 3),
                (None, 0) => (2, 6),
                (Some(false), _) => (1, 2),
                (None, _) => (1, 3),
            };
            (stages, fewest_calls, likely_calls) = (stages + 1, fewest_calls + fewest, likely_calls + likely);
        }
    }
    let text = format!(
        "{}: about {likely_calls} model calls, and no fewer than {fewest_calls}. A weak model can take many more.",
        counted(stages, "stage")
    );
    Estimate { stages, fewest_calls, likely_calls, text, command: String::new() }
}

/// With the model and the cases, which are all that the window lets the person choose.
pub(crate) fn command(new: &NewEvaluation, root: &Root) -> String {
    let is_usual = Root::locate(None).is_ok_and(|usual| usual.path() == root.path());
    let flags = [
        ("--model", new.model.as_ref().map(ToString::to_string)),
        ("--case", (!new.cases.is_empty()).then(|| new.cases.join(","))),
        ("--root", (!is_usual).then(|| root.path().display().to_string())),
    ];
    let given =
        flags.iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", shlex::try_quote(value.as_ref()?).ok()?)));
    format!("whittle eval{}", given.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(cases: &[&str], id: u32) -> Result<String> {
        let conditions = [false, true].map(|lessons| Condition { lessons, planned: None }).to_vec();
        let cases = cases.iter().map(ToString::to_string).collect();
        let trials = trials(&NewEvaluation { cases, conditions, repeats: Some(2), ..Default::default() }, id)?;
        Ok(trials
            .iter()
            .map(|trial| format!("{}{} ", trial.case, ["-", "+"][trial.condition.lessons as usize]))
            .collect())
    }

    #[test]
    fn no_case_or_condition_is_always_first() {
        assert_eq!(order(&["2-3", "reading-log"], 1).unwrap(), "1- 1+ 2+ 2- 3- 3+ 2- 2+ 3+ 3- 1+ 1- ");
        assert!(order(&["1-3"], 2).unwrap().starts_with("2- 2+ 3+"));
    }

    #[test]
    fn a_filter_that_names_nothing_is_refused() {
        for filter in ["0", "13", "5-3", "1-4000000000", "", "reading"] {
            assert_eq!(order(&[filter], 1).unwrap_err().code, Code::Invalid, "{filter}");
        }
    }
}
