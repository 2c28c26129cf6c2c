//! A count with its noun.

/// For a noun whose plural ends in "s".
pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
