//! Keeps a result small enough for a model's context, and says how to get the rest.

use serde_json::value::RawValue;

/// Clients cut or refuse a result at about 25,000 tokens.
pub const MAX_RESULT_BYTES: usize = 50_000;

/// The result, and then a sentence if it was cut. A list is cut between items, so that it stays JSON, and `rest` is
/// told how many were kept.
pub fn bounded_json(json: &str, rest: impl FnOnce(usize) -> String) -> Vec<String> {
    if json.len() <= MAX_RESULT_BYTES {
        return vec![json.to_owned()];
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    let mut size = 1;
    let fits = |item: &&str| {
        size += item.len() + 1;
        size <= MAX_RESULT_BYTES
    };
    let kept: Vec<_> = items.iter().map(|item| item.get()).take_while(fits).collect();
    if kept.is_empty() {
        return bounded_text(json, &rest(0));
    }
    vec![
        format!("[{}]", kept.join(",")),
        format!("Only the first {} items are shown. {}", kept.len(), rest(kept.len())),
    ]
}

pub fn bounded_text(text: &str, rest: &str) -> Vec<String> {
    let kept = &text[..text.floor_char_boundary(MAX_RESULT_BYTES)];
    let note =
        (kept.len() < text.len()).then(|| format!("This was cut at {} of {} bytes. {rest}", kept.len(), text.len()));
    [kept.to_owned()].into_iter().chain(note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_between_items_and_anything_else_between_characters() {
        let list = serde_json::to_string(&vec!["é".repeat(100); 1000]).unwrap();
        let parts = bounded_json(&list, |kept| format!("Go on from {kept}."));
        let kept = serde_json::from_str::<Vec<String>>(&parts[0]).unwrap().len();
        assert!(kept > 200 && parts[0].len() <= MAX_RESULT_BYTES);
        assert!(parts[1].ends_with(&format!("Go on from {kept}.")));

        let parts = bounded_json(&format!("\"{}\"", "é".repeat(MAX_RESULT_BYTES)), |_| "Ask for less.".into());
        assert!(parts[0].len() <= MAX_RESULT_BYTES && parts[1].ends_with("Ask for less."));
        assert_eq!(bounded_json("[1]", |_| String::new()), ["[1]"]);
    }
}
