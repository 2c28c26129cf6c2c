//! What models cost, and the budgets.

use whittle_api::commands::*;
use whittle_costs::{BillSaved, Budgets, CostReport, Mark, PriceTable};
use whittle_gate::Place;
use whittle_store::Result;

use super::Session;

impl Session<'_> {
    /// The window follows the person's locale. A script means the same on every machine.
    fn mark(&self) -> Result<Mark> {
        let is_comma = self.place()? == Place::Window && self.host.apps.region().decimal_mark() == ',';
        Ok(if is_comma { Mark::Comma } else { Mark::Point })
    }
}

impl CostCommands for Session<'_> {
    fn cost_report(&self, ReportCosts { days }: ReportCosts) -> Result<CostReport> {
        let mut report = self.host.costs.report(days)?;
        for share in &mut report.by_app {
            if let Ok(id) = share.id.parse()
                && let Some(app) = self.host.apps.find(&id)?
            {
                share.name = app.name;
            }
        }
        Ok(report)
    }

    fn budgets(&self, _: GetBudgets) -> Result<Budgets> {
        self.host.costs.budgets()
    }

    fn budgets_set(&self, BudgetsSet { form }: BudgetsSet) -> Result<Budgets> {
        self.host.costs.set_budgets(&form, self.mark()?)
    }

    fn budget_dismiss(&self, BudgetDismiss { budget }: BudgetDismiss) -> Result<()> {
        self.host.costs.dismiss(budget)
    }

    fn prices(&self, _: ListPrices) -> Result<PriceTable> {
        self.host.costs.prices()
    }

    fn price_set(&self, PriceSet { form }: PriceSet) -> Result<()> {
        self.host.costs.set_price(&form, self.mark()?)
    }

    fn price_reset(&self, PriceReset { provider, model }: PriceReset) -> Result<()> {
        self.host.costs.reset_price(&provider, &model)
    }

    fn bills(&self, _: ListBills) -> Result<BillList> {
        Ok(BillList { bills: self.host.costs.bills()?, routes: self.host.costs.billable_routes()? })
    }

    fn bill_enter(&self, BillEnter { route, period, amount }: BillEnter) -> Result<BillSaved> {
        self.host.costs.enter_bill(&route, &period, &amount, self.mark()?)
    }

    fn bill_import(&self, BillImport { route, file, period, reading }: BillImport) -> Result<BillSaved> {
        self.host.costs.import_bill(&route, &self.given(file)?, &period, &reading)
    }

    fn bill_remove(&self, BillRemove { route, month }: BillRemove) -> Result<()> {
        self.host.costs.remove_bill(&route, &month)
    }
}
