//! What models cost, and the budgets.

use whittle_api::commands::*;
use whittle_costs::{BillSaved, Budgets, CostReport, PriceTable};
use whittle_store::Result;

use super::Session;

impl CostCommands for Session<'_> {
    fn cost_report(&self, ReportCosts { days }: ReportCosts) -> Result<CostReport> {
        let mut report = self.host.costs.report(days)?;
        let apps = self.host.apps.list()?;
        for share in &mut report.by_app {
            if let Some(app) = apps.iter().find(|app| app.id.as_str() == share.id) {
                share.name.clone_from(&app.name);
            }
        }
        Ok(report)
    }

    fn budgets(&self, _: GetBudgets) -> Result<Budgets> {
        self.host.costs.budgets()
    }

    fn budgets_set(&self, BudgetsSet { form }: BudgetsSet) -> Result<Budgets> {
        self.host.costs.set_budgets(&form)
    }

    fn budget_dismiss(&self, BudgetDismiss { budget }: BudgetDismiss) -> Result<()> {
        self.host.costs.dismiss(budget)
    }

    fn prices(&self, _: ListPrices) -> Result<PriceTable> {
        self.host.costs.prices()
    }

    fn price_set(&self, PriceSet { form }: PriceSet) -> Result<()> {
        self.host.costs.set_price(&form)
    }

    fn price_reset(&self, PriceReset { provider, model }: PriceReset) -> Result<()> {
        self.host.costs.reset_price(&provider, &model)
    }

    fn bills(&self, _: ListBills) -> Result<BillList> {
        Ok(BillList { bills: self.host.costs.bills()?, routes: self.host.costs.billable_routes()? })
    }

    fn bill_enter(&self, BillEnter { route, period, amount }: BillEnter) -> Result<BillSaved> {
        self.host.costs.enter_bill(&route, &period, &amount)
    }

    fn bill_import(&self, BillImport { route, file, period, reading }: BillImport) -> Result<BillSaved> {
        self.host.costs.import_bill(&route, &self.given(file)?, &period, &reading)
    }

    fn bill_remove(&self, BillRemove { route, month }: BillRemove) -> Result<()> {
        self.host.costs.remove_bill(&route, &month)
    }
}
