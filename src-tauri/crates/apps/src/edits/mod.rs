//! Acting on many rows at once.
