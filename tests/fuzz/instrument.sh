#!/bin/sh
# Cargo's RUSTC_WORKSPACE_WRAPPER. It gives Whittle's own crates the counters that guide libFuzzer, and leaves
# the dependencies as they were built for the tests.
counters="-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table
  -Cllvm-args=-sanitizer-coverage-trace-compares"
case "$CARGO_CRATE_NAME" in
  # Small, and run for every byte.
  whittle_locale | whittle_documents | whittle_web) exec "$@" $counters -Copt-level=1 -Cdebug-assertions ;;
  whittle_*) exec "$@" $counters ;;
  *) exec "$@" ;;
esac
