//! What came of one run, apart from its transcript, and what it still needs.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use whittle_costs::Cost;
use whittle_models::ModelId;
use whittle_store::{Classification, RunId};

use super::plan::{Plan, Slot};
use crate::{
    checks::{self, Check, Outcome, UNGRADED, Verdict},
    transcript::Transcript,
};

const SHORTENED: &str = "The transcript was too long to keep whole, so this check needs a new run.";

/// By the slot's key.
pub(super) type Records = HashMap<String, Record>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub run: Option<RunId>,
    /// Its [`position`] when it was made.
    pub position: String,
    /// The run's, which no grader may be cleared for less than.
    pub classification: Classification,
    pub cost: Cost,
    pub ms: u32,
    pub failure: Option<String>,
    pub shortened: bool,
    /// By the check's key.
    pub verdicts: BTreeMap<String, Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Grade,
    Answer,
    /// Last, so that runs which always fail cannot keep the others from their turn.
    Retry,
}

impl Record {
    pub fn verdict(&self, key: &str) -> Verdict {
        let missing = if self.shortened { SHORTENED } else { UNGRADED };
        self.verdicts.get(key).cloned().unwrap_or_else(|| Verdict::not_run(self.failure.as_deref().unwrap_or(missing)))
    }

    pub fn outcome(&self, key: &str) -> Outcome {
        self.verdicts.get(key).map_or(Outcome::NotRun, |verdict| verdict.outcome)
    }

    /// Judges what needs no model. Verdicts of checks that are gone are dropped, unless they were paid for.
    pub fn judge(&mut self, plan: &Plan, slot: &Slot, transcript: &Transcript) {
        let mut before = std::mem::take(&mut self.verdicts);
        for (key, check) in plan.checks(slot) {
            let judged = || plan.grader(check).is_none().then(|| checks::judge(check, transcript, None));
            self.verdicts.extend(before.remove(key).or_else(judged).map(|verdict| (key.clone(), verdict)));
        }
        self.verdicts.extend(before.into_iter().filter(|(_, verdict)| verdict.grading.is_some()));
    }

    /// Whether a check that needs no model is new to it.
    pub fn is_unjudged(&self, plan: &Plan, slot: &Slot) -> bool {
        let is_new = |(key, check): (&String, &Check)| plan.grader(check).is_none() && !self.verdicts.contains_key(key);
        self.failure.is_none() && plan.checks(slot).any(is_new)
    }

    /// The rubrics that have no score, each with its key and grader.
    pub fn ungraded<'a>(&self, plan: &'a Plan, slot: &Slot) -> Vec<(&'a String, &'a Check, &'a ModelId)> {
        let lacking = plan.checks(slot).filter(|(key, _)| self.outcome(key) == Outcome::NotRun);
        lacking.filter_map(|(key, check)| Some((key, check, plan.grader(check)?))).collect()
    }
}

/// Where a run is in the grid. Unlike its key, this stays the same through an edit.
pub(super) fn position(plan: &Plan, slot: &Slot) -> String {
    format!("{} {} {} {}", slot.input, slot.repeat, plan.model(slot), plan.variant(slot).name)
}

pub(super) fn need(plan: &Plan, slot: &Slot, records: &Records) -> Option<Need> {
    let Some(record) = records.get(&slot.key) else { return Some(Need::Answer) };
    if record.failure.is_some() {
        Some(Need::Retry)
    } else if record.is_unjudged(plan, slot) {
        Some(Need::Answer)
    } else {
        (!record.ungraded(plan, slot).is_empty()).then_some(if record.shortened { Need::Answer } else { Need::Grade })
    }
}
