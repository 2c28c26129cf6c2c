//! Runs the suite against a model, and reports how it did.
