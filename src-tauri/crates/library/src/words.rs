//! Text as the words that are indexed and searched for. The index, queries, snippets and marks all split it here.
//!
//! In a script that has no spaces each character is a word, and a query is a phrase of them. That finds any run of
//! characters, with no dictionary.

use std::{borrow::Cow, ops::Range};

use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup, Script},
};
use whittle_locale::fold;

use crate::stem::stem;

/// In bytes. The rest of a longer word is dropped, from the text and the query alike.
const LONGEST: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    /// Belongs to the character before it.
    Mark,
    Alone,
    Gap,
}

/// Soft hyphens, joiners, variation selectors and the Arabic filler and the last of the Hebrew points change
/// only how a word is drawn.
fn is_unseen(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{640}')
        || matches!(character, '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' | '\u{670}')
}

/// Without case, accents or anything unseen.
pub(crate) fn folded(text: &str) -> Cow<'_, str> {
    let folded = fold(text);
    if folded.is_ascii() { folded } else { folded.replace(is_unseen, "").into() }
}

fn class(character: char) -> Class {
    if character.is_ascii() {
        return if character.is_ascii_alphanumeric() { Class::Letter } else { Class::Gap };
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    // With the later parts of a decomposed Hangul syllable, and the voicing of half-width kana.
    let is_part = matches!(character, '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}');
    if is_part || is_unseen(character) || GeneralCategoryGroup::Mark.contains(category) {
        return Class::Mark;
    }
    if !character.is_alphanumeric() {
        return Class::Gap;
    }
    match CodePointMapData::<Script>::new().get(character) {
        Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo | Script::Yi => {
            Class::Alone
        }
        Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar | Script::Tibetan => Class::Alone,
        _ if matches!(character, 'ー' | 'ｰ' | '〆') => Class::Alone,
        _ => Class::Letter,
    }
}

/// Calls `each` with the place of every word, and the word as it is indexed.
pub(crate) fn split(text: &str, mut each: impl FnMut(Range<usize>, &str)) {
    let (mut word, mut at) = (String::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (start, kind) = (at, class(first));
        at += first.len_utf8();
        if matches!(kind, Class::Gap | Class::Mark) {
            continue;
        }
        let goes_on = |next: Class| next == Class::Mark || (kind, next) == (Class::Letter, Class::Letter);
        at = text[at..].find(|next| !goes_on(class(next))).map_or(text.len(), |length| at + length);
        // C++ and C# are not C.
        if at == start + 1 && first.is_ascii_alphabetic() {
            at += ["++", "#"].iter().find(|sign| text[at..].starts_with(**sign)).map_or(0, |sign| sign.len());
        }
        let written = &text[start..at];
        word.clear();
        if written.is_ascii() {
            word.push_str(&written[..written.len().min(LONGEST)]);
            word.make_ascii_lowercase();
        } else {
            // Folding can give signs, as `½` does, which would split the word again in the index.
            let is_kept = |it: &char| !it.is_ascii() || it.is_ascii_alphanumeric();
            word.extend(folded(&written[..written.floor_char_boundary(4 * LONGEST)]).chars().filter(is_kept));
            word.truncate(word.floor_char_boundary(LONGEST));
        }
        stem(&mut word);
        if !word.is_empty() {
            each(start..at, &word);
        }
    }
}

/// The words with a space after each, which is all that SQLite's tokenizer has to split.
pub(crate) fn spaced(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    split(text, |_, word| {
        words.push_str(word);
        words.push(' ');
    });
    words
}

#[cfg(test)]
mod tests {
    use super::spaced;

    #[test]
    fn text_is_split_by_its_script() {
        assert_eq!(spaced("read_to_end(Café, C++)"), "read to end cafe c++ ");
        assert_eq!(spaced("Rustで東京"), format!("rust {} 東 京 ", whittle_locale::fold("で")));
        assert_eq!(spaced("हिन्दी भाषा").split_whitespace().count(), 2);
        assert_eq!(spaced("Zu\u{ad}cker"), spaced("zucker"));
        assert_eq!(spaced("\u{1112}\u{1161}\u{11ab}글 ｶﾞ"), spaced("한글 ガ"));
    }
}
