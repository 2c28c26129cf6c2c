//! The words that belong to the SDK, its languages and plain English. Any other may be the person's.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;
use whittle_locale::fold;

/// A name stays whole, as `due_date` is the app's own though both of its parts are common.
pub static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+"));

static COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("words.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
});

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern is valid")
}

pub fn is_common(word: &str) -> bool {
    forms(word).iter().any(|form| COMMON.contains(form.as_str()))
}

/// The word itself, and what it may be the plural or a tense of. Short stems are left out, or `Ned` would be `n`.
pub fn forms(word: &str) -> Vec<String> {
    let word = fold(word).into_owned();
    let endings = [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")];
    let stem = |(ending, instead)| Some(format!("{}{instead}", word.strip_suffix(ending)?));
    let mut forms: Vec<_> = endings.into_iter().filter_map(stem).filter(|stem| stem.len() >= 3).collect();
    forms.push(word);
    forms
}

/// Runs of letters and digits, as full-text search sees them.
pub fn plain(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A name, and the words that it is made of: `dueDate` gives itself, `due` and `Date`.
pub fn with_parts(name: &str) -> impl Iterator<Item = &str> {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Lu}?\p{Ll}+|\p{Lu}+|\d+"));
    std::iter::once(name).chain(PART.find_iter(name).map(|part| part.as_str()))
}
