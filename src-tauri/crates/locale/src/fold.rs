//! Text as a search sees it: without case or accents.

use std::borrow::Cow;

use icu_normalizer::DecomposingNormalizerBorrowed;

/// `Süß` gives `suss`, and `Łódź` gives `lodz`.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        let has_capital = text.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capital { text.to_ascii_lowercase().into() } else { text.into() };
    }
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    // Most of a text is often ASCII, which is much quicker to fold.
    while !rest.is_empty() {
        let (ascii, others) = rest.split_at(rest.bytes().position(|byte| !byte.is_ascii()).unwrap_or(rest.len()));
        let (others, after) = others.split_at(others.bytes().position(|byte| byte.is_ascii()).unwrap_or(others.len()));
        folded.push_str(ascii);
        fold_into(&mut folded, others);
        rest = after;
    }
    folded.make_ascii_lowercase();
    folded.into()
}

fn fold_into(folded: &mut String, text: &str) {
    let apart = DecomposingNormalizerBorrowed::new_nfkd().normalize(text);
    for letter in apart.chars().flat_map(char::to_lowercase) {
        match letter {
            // Accents, and the vowel points of Hebrew and Arabic. The marks of other scripts make other letters.
            '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{64b}'..='\u{652}' => {}
            // These have no plain letter within them, but people type one.
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'þ' => folded.push_str("th"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ħ' => folded.push('h'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            '‘' | '’' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            '‐' | '–' | '−' => folded.push('-'),
            other => folded.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn what_people_type_finds_what_is_written() {
        for (written, typed) in [
            ("Bäckerei Süß", "BACKEREI SUSS"),
            ("Łódź", "lodz"),
            ("İstanbul", "istanbul"),
            ("ΟΔΌΣ", "οδος"),
            ("O’Brien", "o'brien"),
            ("Cafe\u{301}", "café"),
            ("ｶﾞ１", "ガ1"),
        ] {
            assert_eq!(fold(written), fold(typed));
        }
        assert_eq!(fold("Zoë's CAFE\u{301}\u{323}, ½ Æ×É!"), "zoe's cafe, 1⁄2 ae×e!");
        assert_ne!(fold("か"), fold("が"));
    }
}
