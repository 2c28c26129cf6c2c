//! Putting a batch's results on the shelf. A fresh start drops a model's earlier ones at that model's first answer, so
//! a provider that is down cannot take away results that were paid for.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use whittle_store::Result;

use super::{plan::Slot, record::Record, shelf::Shelf, work::Work};
use crate::transcript::Transcript;

/// Runs that were not answered, each with its key.
type Unanswered = Vec<(String, Record)>;

pub(super) struct Keeper<'a> {
    shelf: Shelf<'a>,
    work: &'a Work,
    /// For each model whose earlier results wait to be replaced.
    put_off: Mutex<BTreeMap<usize, Unanswered>>,
}

impl<'a> Keeper<'a> {
    pub fn new(shelf: Shelf<'a>, work: &'a Work) -> Self {
        let was_answered = |slot: &&Slot| work.earlier.get(&slot.key).is_some_and(|record| record.failure.is_none());
        let replaced = work.plan.slots.iter().filter(|_| work.order.afresh).filter(was_answered);
        Self { shelf, work, put_off: Mutex::new(replaced.map(|slot| (slot.model, Vec::new())).collect()) }
    }

    pub fn keep(&self, slot: &Slot, record: &mut Record, transcript: Option<&Transcript>) -> Result<()> {
        let (plan, mut put_off) = (&self.work.plan, self.put_off.lock());
        if let Some(unanswered) = put_off.get_mut(&slot.model) {
            if transcript.is_none() {
                unanswered.push((slot.key.clone(), record.clone()));
                return Ok(());
            }
            if !self.work.order.one {
                self.shelf.clear(plan, slot.model)?;
            }
            unanswered.iter_mut().try_for_each(|(key, record)| self.shelf.keep(plan, key, record, None))?;
            put_off.remove(&slot.model);
        }
        self.shelf.keep(plan, &slot.key, record, transcript)
    }

    /// Why the grid still shows a model's earlier results, if its runs were tried and it does.
    pub fn unreplaced(self) -> Option<String> {
        let reason = |(model, mut unanswered): (usize, Unanswered)| {
            let (model, failure) = (&self.work.plan.experiment.models[model], unanswered.pop()?.1.failure?);
            Some(format!("{model} answered no run, so the Lab keeps its earlier results. {failure}"))
        };
        let reasons: Vec<_> = self.put_off.into_inner().into_iter().filter_map(reason).collect();
        (!reasons.is_empty()).then(|| reasons.join(" "))
    }
}
