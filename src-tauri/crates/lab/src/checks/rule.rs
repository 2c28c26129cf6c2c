//! A check that has been held to its kind, with its patterns compiled.

use std::sync::Arc;

use regex::Regex;
use serde_json::Value;
use whittle_costs::Money;
use whittle_locale::{fits, line};
use whittle_runner::claude::{ASK, SKILL};
use whittle_store::{Code, Error, Result, config::Dollars};

use super::{
    Check, CheckKind,
    path::Path,
    pattern,
    rubric::{DEFAULT_THRESHOLD, TOP_SCORE},
    shape::Shape,
};
use crate::{
    agent::READ_PATTERN,
    experiment::{ArtifactKind, Mode},
};

const LONGEST_NAME: usize = 80;
const LONGEST_TOOL: usize = 200;
const LONGEST_RUBRIC: usize = 10_000;
const MOST_DOLLARS: f64 = 1_000.0;
const MOST_SECONDS: f64 = 86_400.0;

pub(super) enum Rule<'a> {
    Triggered,
    Called { tool: Option<&'a str>, arguments: Option<Shape<'a>> },
    Asked(Option<Arc<Regex>>),
    Text(Arc<Regex>),
    Json { path: Path, shape: Option<Shape<'a>> },
    Cost(Money),
    Time { ms: u32 },
    Rubric { rubric: &'a str, threshold: u32 },
}

impl Check {
    /// The error's `field` is the key at fault, which may be one that is missing.
    pub fn validate(&self) -> Result<()> {
        // Any sound pattern serves to judge the rest by, and this one is compiled only once.
        match self.pattern.as_deref().is_some_and(pattern::is_plainly_sound) {
            true => Rule::of(&Self { pattern: Some(".".into()), ..self.clone() }).map(drop),
            false => Rule::of(self).map(drop),
        }
    }

    /// As [`Self::validate`], and it refuses a check whose verdict such an experiment would settle in advance.
    pub fn validate_for(&self, mode: Mode, artifact: ArtifactKind) -> Result<()> {
        let kind = self.kind;
        if kind.needs_agent() && mode == Mode::Prompt {
            let advice = "Change the mode to `agent`, or remove the check.";
            return Err(wrong(
                "kind",
                format!("`{kind}` needs a model with tools, and prompt mode has none. {advice}"),
            ));
        }
        if kind == CheckKind::Triggered && !matches!(artifact, ArtifactKind::Skill | ArtifactKind::Pattern) {
            let cause = "Only a skill or a pattern is `triggered`, and this artifact is always in the prompt.";
            return Err(wrong("kind", format!("{cause} Remove the check.")));
        }
        let instead = match self.tool.as_deref().map(str::trim) {
            Some(SKILL) => Some("triggered"),
            Some(READ_PATTERN) if artifact == ArtifactKind::Pattern => Some("triggered"),
            Some(ASK) => Some("asked_user"),
            _ => None,
        };
        if let Some(instead) = instead {
            return Err(wrong("tool", format!("Using this does not count as a tool call. Use the kind `{instead}`.")));
        }
        self.validate()
    }

    fn given(&self) -> impl Iterator<Item = &'static str> {
        let Self { not, tool, arguments, pattern, path, equals, .. } = self;
        let keys = [
            ("not", *not),
            ("tool", tool.is_some()),
            ("arguments", arguments.is_some()),
            ("pattern", pattern.is_some()),
            ("path", path.is_some()),
            ("equals", equals.is_some()),
            ("dollars", self.dollars.is_some()),
            ("seconds", self.seconds.is_some()),
            ("rubric", self.rubric.is_some()),
            ("threshold", self.threshold.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
    }
}

impl<'a> Rule<'a> {
    pub fn of(check: &'a Check) -> Result<Self> {
        let kind = check.kind;
        if check.name.trim().is_empty() || !fits(&check.name, LONGEST_NAME) || check.name.contains(['\n', '\r']) {
            return Err(wrong("name", format!("Give the check a name of one line, up to {LONGEST_NAME} characters.")));
        }
        if let Some(key) = check.given().find(|key| !kind.keys().contains(key)) {
            let keys = kind.keys().join("`, `");
            return Err(wrong(key, format!("`{kind}` takes no `{key}`. Remove it: this kind takes `{keys}`.")));
        }
        let needs = |key, what| wrong(key, format!("`{kind}` needs `{key}`: {what}."));
        let pattern = check.pattern.as_deref().map(pattern::compile).transpose().map_err(on("pattern"))?;
        Ok(match kind {
            CheckKind::Triggered => Self::Triggered,
            CheckKind::AskedUser => Self::Asked(pattern),
            CheckKind::TextMatches => {
                Self::Text(pattern.ok_or_else(|| needs("pattern", "a regular expression, such as (?i)hello"))?)
            }
            CheckKind::ToolCalled | CheckKind::NoToolCalled => {
                let tool = check.tool.as_deref().map(str::trim);
                let is_missing = tool.is_none() && kind == CheckKind::ToolCalled;
                if is_missing || tool.is_some_and(|tool| tool.is_empty() || !fits(tool, LONGEST_TOOL)) {
                    return Err(needs("tool", "a tool's name, in which * stands for any text"));
                }
                let arguments = match &check.arguments {
                    Some(Value::Object(table)) => Some(Shape::table(table).map_err(on("arguments"))?),
                    Some(_) => return Err(wrong("arguments", "Give `arguments` as a table: { title = \"Milk\" }.")),
                    None => None,
                };
                Self::Called { tool, arguments }
            }
            CheckKind::JsonMatches => {
                let path = Path::read(check.path.as_deref().unwrap_or_default()).map_err(on("path"))?;
                let shape = match (&check.equals, pattern) {
                    (Some(_), Some(_)) => return Err(wrong("pattern", "Give `equals` or `pattern`, not both.")),
                    (Some(value), None) => Some(Shape::of(value).map_err(on("equals"))?),
                    (None, pattern) => pattern.map(Shape::Pattern),
                };
                Self::Json { path, shape }
            }
            CheckKind::MaxCost => match check.dollars {
                Some(dollars) if (0.0..=MOST_DOLLARS).contains(&dollars) => Self::Cost(Dollars(dollars).into()),
                _ => return Err(needs("dollars", "the most that one run may cost, from 0 to 1,000, such as 0.05")),
            },
            CheckKind::MaxTime => match check.seconds {
                Some(seconds) if (0.001..=MOST_SECONDS).contains(&seconds) => {
                    Self::Time { ms: (seconds * 1000.0).round() as u32 }
                }
                _ => return Err(needs("seconds", "the longest that one run may take, from 0.001 to 86,400")),
            },
            CheckKind::Rubric => {
                let rubric = check.rubric.as_deref().unwrap_or_default().trim();
                if !(1..=LONGEST_RUBRIC).contains(&rubric.chars().count()) {
                    return Err(needs("rubric", "what a good answer does, in up to 10,000 characters"));
                }
                let threshold = check.threshold.unwrap_or(DEFAULT_THRESHOLD);
                if !(2..=TOP_SCORE).contains(&threshold) {
                    let advice =
                        format!("Scores run from 1 to {TOP_SCORE}, so give a `threshold` from 2 to {TOP_SCORE}.");
                    return Err(wrong("threshold", advice));
                }
                Self::Rubric { rubric, threshold }
            }
        })
    }
}

fn wrong(key: &str, message: impl AsRef<str>) -> Error {
    Error::new(Code::Invalid, line(message.as_ref(), 400)).on_field(key)
}

fn on(key: &'static str) -> impl FnOnce(String) -> Error {
    move |message| wrong(key, message)
}
