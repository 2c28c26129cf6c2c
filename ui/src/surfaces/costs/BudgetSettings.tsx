// Budgets and prices.

export function BudgetSettings() {
  return null;
}
