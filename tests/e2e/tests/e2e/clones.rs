//! The code library, and ingesting it.
