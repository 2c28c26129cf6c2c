//! Commitments, captures and triage.
