//! The ledger as the person sees it: finding runs, exporting them, letting old ones go, and what slows them down.

mod export;
mod friction;
mod list;
mod names;
mod otlp;
mod retention;
mod running;
mod settings;
mod trace;
mod words;

use std::sync::{Arc, OnceLock};

use rusqlite::Connection;
use whittle_costs::Costs;
use whittle_gate::Gate;
use whittle_store::{Result, Store};

pub use export::ExportedRuns;
pub use friction::{Friction, FrictionEvidence, FrictionKind, FrictionReport};
pub use list::{RunFilter, TracePage, TraceRow};
pub use names::AppWords;
pub use otlp::{Delivery, Prompt};
pub use retention::LedgerSize;
pub use settings::{RunSetting, RunSettings};
pub use trace::{SpanAnswer, Trace, TraceSpan};
pub use words::lasting;

pub struct Traces {
    store: Arc<Store>,
    gate: Arc<Gate>,
    costs: Arc<Costs>,
    prompts: otlp::Prompts,
    app_words: OnceLock<names::Source>,
}

impl Traces {
    pub fn new(store: Arc<Store>, gate: Arc<Gate>, costs: Arc<Costs>) -> Arc<Self> {
        Arc::new(Self { store, gate, costs, prompts: Default::default(), app_words: OnceLock::new() })
    }

    /// A connection of its own, so that no search or export makes a call wait to be recorded.
    fn reader(&self) -> Result<Connection> {
        self.store.db.reader()
    }
}
