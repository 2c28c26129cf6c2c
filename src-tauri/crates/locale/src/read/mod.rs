//! Reads numbers and dates however they are spelled. Nothing here guesses.

mod date;
mod number;

pub use date::{Moment, Order, moment, moment_in, time, weekday};
pub use number::{Mark, Number, number};

/// Reads yes and no in the words and signs that spreadsheets and people use for them.
pub fn boolean(text: &str) -> Option<bool> {
    const YES: [&str; 19] = [
        "true",
        "yes",
        "1",
        "y",
        "t",
        "x",
        "on",
        "ja",
        "wahr",
        "oui",
        "vrai",
        "si",
        "sí",
        "sim",
        "verdadero",
        "waar",
        "✓",
        "✔",
        "☑",
    ];
    const NO: [&str; 16] = [
        "false", "no", "0", "n", "f", "off", "nein", "falsch", "non", "faux", "não", "falso", "nee", "onwaar", "✗", "☐",
    ];
    let text = text.trim();
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(&YES) { Some(true) } else { is_among(&NO).then_some(false) }
}
