//! Reads numbers and dates however they are spelled.
