//! What models cost, and the budgets.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::{
    Bill, BillPeriod, BillReading, BillSaved, BudgetForm, BudgetKind, Budgets, CostReport, PriceForm, PriceTable,
};

use super::FileGiven;
use crate::table::commands;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BillList {
    pub bills: Vec<Bill>,
    /// Those that a bill can be for.
    pub routes: Vec<String>,
}

commands! {
    CostCommands:

    /// For the last so many days, today included.
    cost_report: ReportCosts { days: u32 } -> CostReport;
    budgets: GetBudgets {} -> Budgets;
    budgets_set: BudgetsSet { form: BudgetForm } -> Budgets;
    /// Takes its alert out of Needs you.
    budget_dismiss: BudgetDismiss { budget: BudgetKind } -> ();
    prices: ListPrices {} -> PriceTable;
    price_set: PriceSet { form: PriceForm } -> ();
    price_reset: PriceReset { provider: String, model: String } -> ();
    bills: ListBills {} -> BillList;
    bill_enter: BillEnter { route: String, period: BillPeriod, amount: String } -> BillSaved;
    bill_import: BillImport { route: String, file: FileGiven, period: BillPeriod, reading: BillReading } -> BillSaved;
    bill_remove: BillRemove { route: String, month: String } -> ();
}
