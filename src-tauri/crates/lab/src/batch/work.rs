//! What one batch has to do, and the policy's leave to do it.

use std::collections::HashMap;

use whittle_costs::Urgency;
use whittle_models::{Cleared, ModelId};
use whittle_store::{Code, Error, Result};

use super::{
    Order,
    plan::{Plan, Slot},
    record::{Need, Record, Records, need},
    shelf::Shelf,
};
use crate::Parts;

pub(super) type Clearances = HashMap<ModelId, Cleared>;

pub(super) struct Work {
    pub plan: Plan,
    pub order: Order,
    /// The results from before the batch.
    pub earlier: Records,
    /// Indexes of the plan's slots, in the order in which they are run.
    pub lacking: Vec<(usize, Need)>,
}

impl Work {
    pub fn new(parts: &Parts, plan: Plan, order: Order) -> Result<Self> {
        if !order.afresh && plan.experiment.id.is_none() {
            let message = "Results are kept only of the Lab's own experiments, so this file has none to resume. \
                           Leave out --resume to make every run.";
            return Err(Error::new(Code::Invalid, message));
        }
        let earlier = Shelf(&parts.store, plan.experiment.id).records(&plan)?;
        let need = |slot| if order.afresh { Some(Need::Answer) } else { need(&plan, slot, &earlier) };
        let mut lacking: Vec<_> =
            plan.slots.iter().enumerate().filter_map(|(at, slot)| Some((at, need(slot)?))).collect();
        lacking.sort_by_key(|&(_, need)| need);
        lacking.truncate(if order.one { 1 } else { usize::MAX });
        Ok(Self { plan, order, earlier, lacking })
    }

    pub fn slots(&self) -> impl Iterator<Item = (&Slot, Need)> {
        self.lacking.iter().map(|&(at, need)| (&self.plan.slots[at], need))
    }

    /// What a run has before its turn.
    pub fn start_of(&self, slot: &Slot, need: Need) -> Record {
        self.earlier.get(&slot.key).filter(|_| need == Need::Grade).cloned().unwrap_or_default()
    }

    pub fn urgency(&self) -> Urgency {
        if self.order.one { Urgency::Asked } else { Urgency::Batch }
    }

    /// Each that would be called, to answer or to grade.
    pub fn models(&self) -> Vec<&ModelId> {
        let mut models = Vec::new();
        for (slot, need) in self.slots() {
            let graders = self.start_of(slot, need).ungraded(&self.plan, slot).into_iter().map(|(.., grader)| grader);
            for model in (need != Need::Grade).then(|| self.plan.model(slot)).into_iter().chain(graders) {
                if !models.contains(&model) {
                    models.push(model);
                }
            }
        }
        models
    }

    /// All of its models or none, so that a refusal comes before anything is sent.
    pub fn clear(&self, parts: &Parts) -> Result<Clearances> {
        let (experiment, mut clearances) = (&self.plan.experiment, Clearances::new());
        let shelf = Shelf(&parts.store, experiment.id);
        for model in self.models() {
            let earlier = shelf.confirmation(model)?;
            let cleared =
                parts.models.resume(Some(model), experiment.classification, earlier.as_ref(), self.order.confirmed)?;
            parts.costs.admit(self.urgency(), &cleared)?;
            clearances.insert(model.clone(), cleared);
        }
        clearances.values().try_for_each(|cleared| shelf.keep_confirmation(cleared))?;
        Ok(clearances)
    }
}
