//! What models cost: prices, a meter around every call, totals that outlive the ledger, bills and budgets.

mod bills;
mod budget;
mod cost;
mod meter;
mod money;
mod prices;
mod report;

use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use whittle_gate::Gate;
use whittle_store::{Result, Store};

pub use bills::{Bill, BillPeriod, BillReading, BillSaved};
pub use budget::{BudgetAlert, BudgetForm, BudgetKind, Budgets, Urgency, grouped};
pub use cost::Cost;
pub use meter::{Meter, Spender};
pub use money::Money;
pub use prices::{LongPrompt, ModelPrice, PriceForm, PriceTable, Rates, Tariff};
pub use report::{CostDay, CostReport, CostShare, of_run};
pub use whittle_sheets::{Mark, Order};

type Notify = Box<dyn Fn(&BudgetAlert) + Send + Sync>;

pub struct Costs {
    store: Arc<Store>,
    gate: Arc<Gate>,
    notify: OnceLock<Notify>,
}

impl Costs {
    /// Reads nothing yet.
    pub fn open(store: Arc<Store>, gate: Arc<Gate>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { store, gate, notify: OnceLock::new() }))
    }

    /// Each alert is passed on once, ever, on the thread of the call that caused it.
    pub fn on_alert(&self, notify: impl Fn(&BudgetAlert) + Send + Sync + 'static) {
        drop(self.notify.set(Box::new(notify)));
    }

    fn today(&self) -> Date {
        self.store.clock.local().date()
    }
}
