//! Text from apps, models and clients, made fit for a menu or a notification.

/// One line of at most `most` characters, with nothing in it that could move or hide the rest.
pub fn line(text: &str, most: usize) -> String {
    let seen: String = text.chars().filter(|&character| !is_hidden(character)).collect();
    let whole = seen.split_whitespace().collect::<Vec<_>>().join(" ");
    if whole.chars().count() <= most { whole } else { whole.chars().take(most - 1).chain(['…']).collect() }
}

/// Whether [`line`] shows all that the text says.
pub fn fits(text: &str, most: usize) -> bool {
    !text.contains(is_hidden) && text.chars().count() <= most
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
}
