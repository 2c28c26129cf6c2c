//! Searches, the names in source files, and the secrets that are kept out of the index.

use std::path::Path;

use whittle_library::{marks, symbols, without_secrets};

use crate::input::{saved_both_ways, text, texts};

/// Marks are whole characters, in order and apart, and each is found again by itself.
pub fn search(bytes: &[u8]) {
    let [query, text] = texts(bytes);
    let mut end = 0;
    for mark in marks(&text, &query) {
        assert!(end <= mark.start && !mark.is_empty());
        end = mark.end;
        assert!(!marks(&text[mark], &query).is_empty());
    }
}

/// Each name is at or below its line, however the file was saved.
pub fn symbols(bytes: &[u8]) {
    let [clean, windows] = saved_both_ways(&text(bytes));
    for path in ["a.rs", "a.py"].map(Path::new) {
        let found = symbols::of(path, &clean);
        for symbol in &found {
            assert!(clean.lines().skip(symbol.line as usize - 1).any(|line| line.contains(&symbol.name)));
        }
        let places = |all: Vec<symbols::Symbol>| Vec::from_iter(all.into_iter().map(|it| (it.qualified, it.line)));
        assert_eq!(places(symbols::of(path, &windows)), places(found));
    }
}

/// Lines keep their numbers, and a key is removed whatever stands around it.
pub fn secrets(bytes: &[u8]) {
    let key = format!("ghp_{}", "a1".repeat(18));
    let text = texts::<2>(bytes).join(&format!(" {key} "));
    let kept = without_secrets(text.clone());
    assert_eq!(kept.matches('\n').count(), text.matches('\n').count());
    assert!(!kept.contains(&format!(" {key} ")));
}
