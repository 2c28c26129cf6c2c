//! Regular expressions. They are bounded in size, and match in time that grows only with the text.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use regex::{Regex, RegexBuilder};

const LONGEST: usize = 2_000;
const MOST_BYTES: usize = 4 << 20;
const MOST_KEPT: usize = 64;

/// Compiling takes far longer than matching, and every run of a batch is held to the same few.
static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);

pub(super) fn compile(pattern: &str) -> Result<Arc<Regex>, String> {
    if pattern.is_empty() {
        return Err("An empty pattern matches everything. Write what to look for.".into());
    }
    if pattern.chars().count() > LONGEST {
        return Err("The pattern is over 2,000 characters. Split it into several checks.".into());
    }
    if pattern.contains('\u{8}') {
        return Err(r#"In "double quotes" \b is a backspace. Put the pattern in 'single quotes'."#.into());
    }
    if let Some(known) = COMPILED.lock().get(pattern) {
        return Ok(known.clone());
    }
    let regex = Arc::new(RegexBuilder::new(pattern).size_limit(MOST_BYTES).crlf(true).build().map_err(explain)?);
    let mut compiled = COMPILED.lock();
    if compiled.len() >= MOST_KEPT {
        compiled.clear();
    }
    compiled.insert(pattern.to_owned(), regex.clone());
    Ok(regex)
}

fn explain(error: regex::Error) -> String {
    let regex::Error::Syntax(drawing) = error else {
        return r"The pattern is too large once its repeats are spelled out. Use smaller counts, or \S for \w.".into();
    };
    let cause = drawing.rsplit_once("error: ").map_or(drawing.as_str(), |(_, cause)| cause);
    let advice = match cause.starts_with("look-around") {
        true => "Use two checks instead, with `not = true` for what must be absent.",
        false => r"Mend it, or put \ before a sign that stands for itself.",
    };
    format!("The pattern cannot be read: {cause}. {advice}")
}
