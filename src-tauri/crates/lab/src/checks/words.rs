//! Checks in sentences, and the short quotations in their evidence.

use serde_json::Value;
use whittle_locale::line;

use super::{Check, rubric::TOP_SCORE, rule::Rule, shape::Shape};

const LONGEST_QUOTE: usize = 120;

impl Check {
    /// What it asks for, in one sentence. One that is not valid says why.
    pub fn sentence(&self) -> String {
        let wanted = self.wants_it();
        let say = |yes, no| if wanted { yes } else { no };
        match Rule::of(self) {
            Err(error) => error.message,
            Ok(Rule::Triggered) => format!("The model {} the variant.", say("loads", "does not load")),
            Ok(Rule::Called { tool, arguments }) => {
                let tool = tool.map_or("any tool".into(), short);
                let with = arguments.map(|arguments| format!(" with {arguments}"));
                format!("The model {} {tool}{}.", say("calls", "does not call"), with.unwrap_or_default())
            }
            Ok(Rule::Asked(pattern)) => {
                let about = pattern.map(|pattern| format!(" that matches {}", slashed(pattern.as_str())));
                format!("The model asks {} question{}.", say("a", "no"), about.unwrap_or_default())
            }
            Ok(Rule::Text(pattern)) => {
                format!("The answer {} {}.", say("matches", "does not match"), slashed(pattern.as_str()))
            }
            Ok(Rule::Json { path, shape: None }) if path.is_root() => {
                format!("The answer holds {}.", say("JSON", "no JSON"))
            }
            Ok(Rule::Json { path, shape }) => {
                let claim = match shape {
                    None => say("is there", "is absent").into(),
                    Some(Shape::Pattern(pattern)) => {
                        format!("{} {}", say("matches", "does not match"), slashed(pattern.as_str()))
                    }
                    Some(shape @ Shape::Table(_)) => format!("{} {shape}", say("includes", "does not include")),
                    Some(shape) => format!("{} {shape}", say("is", "is not")),
                };
                format!("In the answer's JSON, {path} {claim}.")
            }
            Ok(Rule::Cost(most)) => format!("A run costs at most ${}.", most.exact()),
            Ok(Rule::Time { ms }) => format!("A run takes at most {}.", seconds(ms)),
            Ok(Rule::Rubric { rubric, threshold }) => {
                format!("Model-graded: it scores at least {threshold} of {TOP_SCORE} for {}.", quoted(rubric))
            }
        }
    }
}

pub(super) fn short(text: &str) -> String {
    // Only the start is shown, so a long text is not read to its end.
    line(&text[..text.floor_char_boundary(LONGEST_QUOTE * 32)], LONGEST_QUOTE)
}

pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", short(text))
}

pub(super) fn slashed(pattern: &str) -> String {
    format!("/{}/", short(pattern))
}

pub(super) fn json(value: &Value) -> String {
    short(&value.to_string())
}

pub(super) fn seconds(ms: u32) -> String {
    format!("{} s", f64::from(ms) / 1000.0)
}

/// The first few, and a count of the rest.
pub(super) fn few(items: &[String], between: &str) -> String {
    const MOST: usize = 4;
    match items.len() {
        ..=MOST => items.join(between),
        all => format!("{}{between}and {} more", items[..MOST].join(between), all - MOST),
    }
}
