//! One form for a word and its inflections. Nothing more is cut, so `general` does not find `generate`.

/// `word` is folded. English loses its plural, `-ed` and `-ing`, and Arabic its article.
pub(crate) fn stem(word: &mut String) {
    if word.len() < 3 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        if word.starts_with("ال") && word.chars().count() > 4 {
            word.drain(.."ال".len());
        }
        return;
    }
    if word.len() > 3 && word.ends_with('s') && !matches!(&word[word.len() - 2..], "ss" | "us" | "is") && word != "news"
    {
        word.pop();
    }
    let ending =
        if word.ends_with("ing") { 3 } else { 2 * usize::from(word.ends_with("ed") && !word.ends_with("eed")) };
    let rest = word.len() - ending;
    if ending > 0 && rest > 1 && (0..rest).any(|at| is_vowel(word.as_bytes(), at)) {
        word.truncate(rest);
        match word.as_bytes() {
            [_, _, .., one, two] if one == two && b"bdgmnprt".contains(two) => drop(word.pop()),
            letters if is_short(letters) => word.push('e'),
            _ => {}
        }
    }
    match word.as_bytes() {
        // Nothing tells `menus` from `status`, so these keep their `s` and the singular gains one.
        [_, _, .., last @ (b'i' | b'u')] if ending == 0 || (ending, *last) == (3, b'i') => word.push('s'),
        // Kept after a short syllable, so that `note` is not `not`.
        [rest @ .., b'e'] if rest.len() > 2 && !is_short(rest) => drop(word.pop()),
        letters @ [_, _, .., b'y'] if !is_vowel(letters, letters.len() - 2) => {
            word.replace_range(word.len() - 1.., "i")
        }
        _ => {}
    }
}

/// What every form of the stem contains.
pub(crate) fn root(stem: &str) -> &str {
    stem.strip_suffix(['e', 'i', 's']).filter(|root| root.len() > 1).unwrap_or(stem)
}

fn is_vowel(letters: &[u8], at: usize) -> bool {
    b"aeiou".contains(&letters[at]) || letters[at] == b'y' && at > 0 && !b"aeiouy".contains(&letters[at - 1])
}

/// One vowel, and one consonant after it.
fn is_short(letters: &[u8]) -> bool {
    let first_vowel = (0..letters.len()).find(|&at| is_vowel(letters, at));
    first_vowel.is_some_and(|at| at + 2 == letters.len() && !b"aeiouwxy".contains(&letters[at + 1]))
}

#[cfg(test)]
mod tests {
    fn stem(word: &str) -> String {
        let mut word = word.to_owned();
        super::stem(&mut word);
        word
    }

    #[test]
    fn the_forms_of_a_word_meet_and_other_words_stay_apart() {
        let families = [
            "bake bakes baked baking",
            "run runs running",
            "try tries tried trying",
            "use uses used using",
            "add adds added",
            "box boxes",
            "class classes",
            "movie movies",
            "parse parsed parsing",
            "note notes noted",
            "api apis",
            "gpu gpus",
            "menu menus",
            "wiki wikis",
            "ski skis skiing",
            "argue argues argued arguing",
            "status statuses",
            "statue statues",
            "not",
            "string strings",
            "new",
            "news",
            "general",
            "generate generated",
            "كتاب الكتاب",
        ];
        let mut stems = std::collections::HashSet::new();
        for family in families {
            let first = stem(family.split(' ').next().unwrap());
            for word in family.split(' ') {
                assert_eq!(stem(word), first, "{word}");
                assert!(word.contains(super::root(&first)), "{word}");
            }
            assert!(stems.insert(first), "{family}");
        }
    }
}
