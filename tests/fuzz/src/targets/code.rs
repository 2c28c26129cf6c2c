//! An app's source, and a model's edits to it.

// It is private to the engineer, and needs nothing else of it.
#[path = "../../../../src-tauri/crates/engineer/src/hunk.rs"]
mod hunk;

use serde_json::json;
use whittle_sandbox::{compile, syntax};

use crate::input::{text, texts};

/// There is a module or a reason why not, and every place is within the file.
pub fn tsx(bytes: &[u8]) {
    let source = text(bytes);
    let compiled = compile("app.tsx", &source, "whittle");
    assert_eq!(compiled.module.is_some(), compiled.diagnostics.is_empty());
    for diagnostic in compiled.diagnostics {
        let line = source.split('\n').nth(diagnostic.at.line as usize - 1).unwrap();
        assert!(diagnostic.at.column as usize <= line.encode_utf16().count() + 1);
    }
    assert!(syntax("app.tsx", &source).into_iter().all(|node| source.get(node.range).is_some()));
}

/// A refused edit changes nothing. One that is made swaps the old words for the new, and touches no others.
pub fn hunk(bytes: &[u8]) {
    let [old, new, before] = texts(bytes);
    let hunk: hunk::Hunk = serde_json::from_value(json!({ "old": old, "new": new })).unwrap();
    let mut after = before.clone();
    if hunk.apply(&mut after).is_err() {
        return assert_eq!(after, before);
    }
    let [old, new, before, after] = [old, new, before, after].map(|text| text.replace(char::is_whitespace, ""));
    let swapped = |at: usize| Some([before.get(..at)?, &new, before.get(at..)?.strip_prefix(&old)?].concat());
    assert!((0..=before.len()).filter_map(swapped).any(|expected| expected == after));
}
