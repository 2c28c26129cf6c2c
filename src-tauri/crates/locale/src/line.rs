//! Text from apps, models and clients, made fit for a title, a menu or a notification.

/// One line of at most `most` characters, with nothing in it that could move or hide the rest.
pub fn line(text: &str, most: usize) -> String {
    // A control parts words as a space does. No more of the text is read than is shown.
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    let words = words.filter(|word| !word.chars().all(is_hidden));
    let spaced = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut seen = spaced.filter(|&character| !is_hidden(character));
    let mut line: String = seen.by_ref().take(most).collect();
    if seen.next().is_some() {
        line.pop();
        line = format!("{}…", line.trim_end());
    }
    line
}

/// The first `most` characters as they are, and a mark if there were more.
pub fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Whether [`line`] shows all that the text says.
pub fn fits(text: &str, most: usize) -> bool {
    !text.contains(is_hidden) && text.chars().count() <= most
}

/// Whether it breaks a line, or makes the words around it read in another order than they are stored.
pub fn is_steering(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Controls, marks of direction, and characters with no width. The joiners stay, since scripts and emoji need them.
fn is_hidden(character: char) -> bool {
    (character.is_control() && !character.is_whitespace())
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_no_breaks_controls_or_changes_of_direction() {
        assert_eq!(line("Pay\n\tAnn\u{2028}\u{202e}01\u{2066}\0\x1b €", 40), "Pay Ann 01 €");
        assert_eq!(line("読書の記録", 4), "読書の…");
        assert!(fits("読書の記録", 5) && !fits("読書の記録", 4) && !fits("\u{202e}01", 5));
    }

    #[test]
    fn text_ends_in_a_mark_only_if_something_was_left_out() {
        assert_eq!(
            [9, 8, 5].map(|most| line(
                " two
	wörds ",
                most
            )),
            ["two wörds", "two wör…", "two…"]
        );
        assert_eq!(
            [4, 3].map(|most| clip(
                "ä
öü", most
            )),
            [
                "ä
öü", "ä
ö…"
            ]
        );
    }
}
