//! What things may be called, and the names that are made for them.

use whittle_locale::line;
use whittle_store::{Code, Error, Result};

const MAX_NAME: usize = 60;
/// Some system keeps each of them out of a folder's name.
const UNPORTABLE: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// Of a variant, an input or a check.
pub(super) fn plain(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_plain = (1..=MAX_NAME).contains(&name.chars().count()) && !name.contains(char::is_control);
    let refusal = || Error::new(Code::Invalid, "A name is one line of 1 to 60 characters.").on_field("name");
    is_plain.then_some(name).ok_or_else(refusal)
}

/// Of an experiment, which is also its folder's.
pub(super) fn of_folder(name: &str) -> Result<&str> {
    let name = plain(name)?;
    if name.contains(UNPORTABLE) || name.starts_with('.') || name.ends_with('.') {
        let rule = r#"This names its folder too, so leave out / \ : * ? " < > | and a dot at either end."#;
        return Err(Error::new(Code::Invalid, rule).on_field("name"));
    }
    Ok(name)
}

/// The nearest folder's name to any text, with room for a number.
pub(super) fn nearest_folder(text: &str) -> String {
    let name = line(&text.replace(UNPORTABLE, " "), MAX_NAME - 10);
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("Experiment").into()
}

/// Small letters and digits with hyphens between words, as a skill is named.
pub(crate) fn slug(text: &str, otherwise: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    let slug = slug[..slug.floor_char_boundary(64)].trim_end_matches('-');
    if slug.is_empty() { otherwise } else { slug }.into()
}

/// `name`, or else the first of `name 2`, `name 3` and so on that is free.
pub(super) fn unused(name: &str, gap: char, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{gap}{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).expect("numbers do not run out")
}

/// Names that differ only in case would be one file on some disks, and are too easily confused.
pub(super) fn same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
