//! Cutting text down to size.

use std::borrow::Cow;

use whittle_locale::fold;

/// One line of at most `longest` characters.
pub fn line(text: &str, longest: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut spaced = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut line: String = spaced.by_ref().take(longest).collect();
    if spaced.next().is_some() {
        line.pop();
        line = format!("{}…", line.trim_end());
    }
    line
}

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
    fn a_line_ends_in_a_mark_only_if_something_was_left_out() {
        assert_eq!(line(" two\n\twords ", 9), "two words");
        assert_eq!(line("two wörds", 8), "two wör…");
        assert_eq!(clip("äö", 3), "ä [cut]");
    }
}
