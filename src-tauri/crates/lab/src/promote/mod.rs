//! A variant, committed on a new branch of the skills repository.
