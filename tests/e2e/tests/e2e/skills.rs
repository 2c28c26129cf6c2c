//! The skills.
