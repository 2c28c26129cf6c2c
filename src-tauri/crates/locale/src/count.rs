//! A count with its noun.

use std::fmt::Display;

/// For a noun whose plural ends in "s".
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}
