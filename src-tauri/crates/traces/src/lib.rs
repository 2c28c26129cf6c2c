//! Reading, exporting and pruning the ledger.
