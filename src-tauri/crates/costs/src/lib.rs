//! Prices, what each run cost, and budgets.
