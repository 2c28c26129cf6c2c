//! The check on the JSON in an answer.

use serde_json::{Deserializer, Value};

use super::{
    Verdict,
    path::Path,
    shape::Shape,
    text::answered,
    words::{few, json},
};

pub(super) fn matches(answer: &str, path: &Path, shape: Option<&Shape<'_>>, wanted: bool) -> Verdict {
    let root = match read(answer) {
        Ok(root) => root,
        Err(cause) => {
            // A claim about what is in the JSON, even that something is not, needs JSON to be there.
            let passed = !wanted && path.is_root() && shape.is_none();
            return Verdict::of(passed, format!("{cause} {}", answered(answer)));
        }
    };
    let found = match path.find(&root) {
        Ok(found) => found,
        Err(end) => return Verdict::of(!wanted, format!("There is no {path}: {end}.")),
    };
    let compared = found
        .iter()
        .map(|(place, value)| (place, value, shape.map(|shape| shape.differences(value, place)).unwrap_or_default()));
    let (place, value, differences) = compared.min_by_key(|(.., all)| all.len()).expect("a path finds at least one");
    match (differences.is_empty(), found.len()) {
        (true, _) => Verdict::of(wanted, format!("{place} is {}.", json(value))),
        (false, 1) => Verdict::of(!wanted, format!("{}.", few(&differences, "; "))),
        (false, all) => Verdict::of(!wanted, format!("None of {all} fits. Nearest: {}.", few(&differences, "; "))),
    }
}

/// The whole answer, or else the longest object or list in it, since models put prose and fences around JSON.
fn read(answer: &str) -> Result<Value, String> {
    let answer = answer.trim_start_matches('\u{feff}').trim();
    if let Ok(whole) = serde_json::from_str(answer) {
        return Ok(whole);
    }
    // A broken attempt takes part, so that a whole item of a list that was cut off is not taken for the answer.
    let (mut longest, mut most, mut rest) = (Err("The answer holds no JSON.".to_owned()), 0, answer);
    while let Some(start) = rest.find(['{', '[']) {
        rest = &rest[start..];
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        let Some(attempt) = values.next() else { break };
        let length = match attempt {
            Ok(_) => values.byte_offset(),
            Err(_) if opens_json(rest) => bracketed(rest),
            Err(_) => {
                rest = &rest[1..];
                continue;
            }
        };
        if length > most {
            (longest, most) = (attempt.map_err(|cause| format!("The answer's JSON is broken: {cause}.")), length);
        }
        rest = &rest[length..];
    }
    longest
}

/// As against a Markdown link or a `{placeholder}`.
fn opens_json(text: &str) -> bool {
    let inside = text[1..].trim_start();
    let after_key = inside.trim_start_matches(|sign: char| sign.is_alphanumeric() || sign == '_');
    inside.starts_with(['"', '\'', '{', '[']) || text.starts_with('{') && after_key.starts_with(':')
}

/// The bytes up to the bracket that closes the first, or all of them.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    let closing = text.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'{' | b'[')) - i32::from(matches!(byte, b'}' | b']'));
        depth == 0
    });
    closing.map_or(text.len(), |at| at + 1)
}
