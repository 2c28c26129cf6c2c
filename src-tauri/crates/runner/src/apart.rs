//! Runs on a scratch root. They have a gate and a queue of their own, and one run of the person's pays for their calls.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use whittle_gate::{Gate, Ledger};
use whittle_store::RunId;

use crate::Runs;

pub(crate) struct Payer {
    pub ledger: Arc<Ledger>,
    pub run: RunId,
    unanswered: AtomicBool,
}

impl Runs {
    /// Each model call is metered as one of `run`, and is entered in its timeline as well as in the ledger of `gate`.
    pub fn apart(&self, gate: Arc<Gate>, run: RunId) -> Arc<Self> {
        let payer = Payer { ledger: self.gate.ledger.clone(), run, unanswered: AtomicBool::new(false) };
        let runs = Self::new(self.store.clone(), gate, self.models.clone(), self.costs.clone(), self.runtime.clone());
        runs.payer.get_or_init(|| payer);
        runs
    }

    /// Whether the last call of runs that are apart failed for a cause that says nothing of the model.
    pub fn went_unanswered(&self) -> bool {
        self.payer.get().is_some_and(|payer| payer.unanswered.load(Ordering::SeqCst))
    }

    pub(crate) fn note_unanswered(&self, unanswered: bool) {
        if let Some(payer) = self.payer.get() {
            payer.unanswered.store(unanswered, Ordering::SeqCst);
        }
    }
}
