//! Regular expressions. They are bounded in size, and match in time that grows only with the text.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

const LONGEST: usize = 2_000;
const MOST_BYTES: usize = 4 << 20;
const MOST_KEPT: usize = 64;
/// About a dozen `\w`, which is far below [`MOST_BYTES`].
const FEW_PARTS: usize = 10_000;

/// Compiling takes far longer than matching, and every run of a batch is held to the same few.
static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);

fn check_text(pattern: &str) -> Result<(), String> {
    if pattern.is_empty() {
        return Err("An empty pattern matches everything. Write what to look for.".into());
    }
    if pattern.chars().count() > LONGEST {
        return Err("The pattern is over 2,000 characters. Split it into several checks.".into());
    }
    if pattern.contains('\u{8}') {
        return Err(r#"In "double quotes" \b is a backspace. Put the pattern in 'single quotes'."#.into());
    }
    Ok(())
}

/// Whether it is sure to compile, which is much quicker to tell than to do.
pub(super) fn is_plainly_sound(pattern: &str) -> bool {
    check_text(pattern).is_ok() && regex_syntax::parse(pattern).is_ok_and(|parsed| parts(&parsed) <= FEW_PARTS)
}

/// With its repeats spelled out.
fn parts(parsed: &Hir) -> usize {
    let times = match parsed.kind() {
        HirKind::Literal(text) => return text.0.len(),
        HirKind::Class(Class::Unicode(class)) => return class.ranges().len() + 8,
        HirKind::Class(Class::Bytes(class)) => return class.ranges().len() + 1,
        HirKind::Repetition(repeat) => repeat.max.unwrap_or(repeat.min).max(1) as usize,
        _ => 1,
    };
    parsed.kind().subs().iter().map(parts).fold(1, usize::saturating_add).saturating_mul(times)
}

pub(super) fn compile(pattern: &str) -> Result<Arc<Regex>, String> {
    check_text(pattern)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_patterns_that_are_plainly_sound_compile() {
        for part in [r"\w", r"(?i)\p{Lu}", ".", "[^a]", "(a?)", r"\b", "(ab|é)+", r"[\u{7f}-\u{10fffe}]"] {
            let repeated = |times: &usize| format!("(?:{part}){{{times}}}");
            let most = Vec::from_iter(1..=FEW_PARTS).partition_point(|times| is_plainly_sound(&repeated(times)));
            assert!(most > 0 && compile(&repeated(&most)).is_ok(), "{part} {most} times");
        }
        for unsound in ["", "(", "(?=a)", "\u{8}", r"\w{500}", r"(?-u:\xff)", "((a{999}){999}){999}"] {
            assert!(!is_plainly_sound(unsound) && compile(unsound).is_err(), "{unsound}");
        }
    }
}
