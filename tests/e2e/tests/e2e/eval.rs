//! `whittle eval`.
