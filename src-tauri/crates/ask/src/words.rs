//! Cutting text down to size.

use std::borrow::Cow;

use whittle_locale::{fold, line};

/// The first `bytes` of it, and a mark if there was more.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{} [cut]", &text[..text.floor_char_boundary(bytes)]).into() }
}

/// The words around the first that holds the beginning of `folded`.
pub fn excerpt(text: &str, folded: &str) -> String {
    let (words, first): (Vec<_>, _) = (text.split_whitespace().collect(), folded.split(' ').next().unwrap_or_default());
    let start = words.iter().position(|word| fold(word).contains(first)).unwrap_or(0).saturating_sub(4);
    let before = if start > 0 { "…" } else { "" };
    line(&format!("{before}{}", words[start..words.len().min(start + 40)].join(" ")), 120)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_falls_between_characters() {
        assert_eq!(clip("äö", 3), "ä [cut]");
    }
}
