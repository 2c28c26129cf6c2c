//! Whether a draft is done. Code decides that from the check's report, and the model's word plays no part.

use whittle_apps::{Apps, ProblemKind, Report, Source, Topic, grants::Declared};
use whittle_gate::Effect;
use whittle_locale::counted;
use whittle_runner::Waste;
use whittle_store::Result;

use crate::{Criterion, CriterionState, Spec};

/// More than this are mostly echoes of the first few.
const MOST_PROBLEMS: usize = 15;
const EMPTY_PAGE: &str = "import { page } from \"whittle\";\nexport const home = page(\"/\", \"Empty\", () => null);\n";

/// Splits "2. text" into its number and text. The full stop tells it from "30 days later" and "2.5 kg".
pub fn numbered(name: &str) -> Option<(u32, &str)> {
    let (number, rest) = name.trim_start().split_once(['.', ':', ')'])?;
    let number = number.parse().ok().filter(|_| !rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((number, rest.trim_start()))
}

/// Each as the model reads it, and as it is known again once lines have moved.
pub struct Problems(Vec<(String, String)>, Option<Waste>);

/// What tells one failure from another, and the likeliest cause of it.
pub struct Failure {
    pub kind: String,
    pub why: Waste,
    /// Each as the model reads it.
    pub problems: Vec<String>,
}

impl Problems {
    pub fn of(report: &Report, source: &Source) -> Self {
        let found = report.problems.iter().map(|problem| {
            (problem.to_string(), format!("{} {} {:?}", problem.file, problem.message, problem.excerpt))
        });
        let causes = report.problems.iter().map(|problem| match problem.kind {
            ProblemKind::Format => Waste::Check,
            ProblemKind::Types => Waste::Types,
            ProblemKind::Sql => Waste::Sql,
            ProblemKind::Page => Waste::Page,
            ProblemKind::Example => Waste::Example,
        });
        let mut problems = Self(found.collect(), causes.min());
        let externals = report.operations.iter().filter(|operation| operation.effect == Effect::External);
        for name in externals.filter(|_| Declared::of(source).is_empty()).map(|operation| &operation.name) {
            problems.object(format!("`{name}` is an `external`, but app.toml lists no capability for it to use."));
        }
        problems
    }

    pub fn headline(&self) -> String {
        format!("The check found {}.", counted(self.count(), "problem"))
    }

    pub fn object(&mut self, text: String) {
        self.0.push((text.clone(), text));
    }

    pub fn vacuous(&mut self, example: &str) {
        self.object(format!("The example {example:?} passes whatever the app does. Assert on what it shows."));
    }

    /// Of a change, which has to change the app unless the person asked for something that never runs.
    pub fn idle(&mut self, before: &Source, after: &Source, request: &str) {
        let mut changed = before.files().chain(after.files()).filter(|(path, _)| before.get(path) != after.get(path));
        if before.runs_like(after) && !changed.any(|(path, _)| asks_for_notes(request, path)) {
            self.object(
                "The app itself is as it was. Change it, or if it does this already, say so with `cannot`.".into(),
            );
        }
    }

    /// Of a new app.
    pub fn overreach(&mut self, source: &Source, spec: &Spec) {
        for more in Declared::of(source).beyond(&spec.capabilities) {
            let advice = "Put `[capabilities]` back as it was. If the app cannot work so, call `cannot`.";
            self.object(format!("app.toml asks for more than was approved: {}. {advice}", more.asked().title));
        }
    }

    /// Of a new app that is whole.
    pub fn reminders(&mut self, source: &Source, spec: &Spec) {
        if !spec.reminders.is_empty() && !is_reminder_shown(source) {
            self.object(
                "The spec has reminders. Export a `reminder` for each, and assert on `app.reminders()`.".into(),
            );
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// There is none while there are no problems.
    pub fn failure(&self) -> Option<Failure> {
        let kind = self.0.iter().map(|(_, kind)| kind.as_str()).collect::<Vec<_>>().join(" ");
        let problems = self.0.iter().map(|(text, _)| text.clone()).collect();
        (!self.0.is_empty()).then(|| Failure { kind, why: self.1.unwrap_or(Waste::Proof), problems })
    }

    pub fn listed(&self) -> Vec<String> {
        let mut parts: Vec<_> = self.0.iter().take(MOST_PROBLEMS).map(|(text, _)| text.clone()).collect();
        if let Some(more @ 1..) = self.0.len().checked_sub(MOST_PROBLEMS) {
            parts.push(format!("…and {more} more."));
        }
        parts
    }
}

/// Whether the request names this file, in which nothing that runs has changed. "Comments" alone are more often a
/// feature, and "for example" asks for no example.
fn asks_for_notes(request: &str, path: &str) -> bool {
    let request = request.to_lowercase().replace("for example", "");
    let words: Vec<_> = request.split(|c: char| !c.is_alphanumeric()).map(|word| word.trim_end_matches('s')).collect();
    let says = |phrase: &str| words.windows(phrase.split(' ').count()).any(|some| some.join(" ") == phrase);
    let names: &[_] = match path {
        "examples.ts" => &["example", "test"],
        "sample.sql" => &["sample"],
        _ if path.ends_with(".md") => &["spec", "specification"],
        _ => &["the code", "the source"],
    };
    names.iter().copied().any(says)
}

/// The check has already refused a reminder that is not exported.
fn is_reminder_shown(source: &Source) -> bool {
    Topic::named("reminders").is_some_and(|topic| topic.is_used_in(source))
        && source.get("examples.ts").is_some_and(|examples| examples.contains(".reminders("))
}

/// Of a new app.
pub struct Proof {
    pub criteria: Vec<Criterion>,
    pub problems: Problems,
}

impl Proof {
    pub fn of(apps: &Apps, source: &Source, spec: &Spec) -> Result<Self> {
        let report = apps.check_closely(source);
        let mut proof = Self::from_report(&report, source, &spec.criteria);
        proof.problems.overreach(source, spec);
        if proof.is_complete() {
            proof.problems.reminders(source, spec);
        }
        if proof.is_complete() {
            let mut idle = vacuous(apps, source)?;
            let blind = report.examples.iter().filter(|example| example.blind && !idle.contains(&example.name));
            idle.extend(blind.map(|example| example.name.clone()).collect::<Vec<_>>());
            for criterion in &mut proof.criteria {
                if examples(&report, criterion.number).all(|(name, _)| idle.iter().any(|idle| idle == name)) {
                    criterion.state = CriterionState::NotShown;
                }
            }
            let unshown: Vec<_> = proof.lacking().map(|criterion| criterion.number).collect();
            for name in idle.iter().filter(|name| numbered(name).is_some_and(|(number, _)| unshown.contains(&number))) {
                proof.problems.vacuous(name);
            }
        }
        Ok(proof)
    }

    fn from_report(report: &Report, source: &Source, criteria: &[String]) -> Self {
        let judge = |(text, number): (&String, u32)| {
            let state = match examples(report, number).map(|(_, passed)| passed).min() {
                None => CriterionState::NotShown,
                Some(false) => CriterionState::Failing,
                Some(true) => CriterionState::Met,
            };
            Criterion { number, text: text.clone(), state }
        };
        Self { criteria: criteria.iter().zip(1..).map(judge).collect(), problems: Problems::of(report, source) }
    }

    pub fn is_complete(&self) -> bool {
        self.problems.count() == 0 && self.lacking().next().is_none()
    }

    pub fn failure(&self) -> Option<Failure> {
        self.problems.failure()
    }

    /// For the person.
    pub fn headline(&self) -> String {
        let (all, lacking) = (self.criteria.len(), self.lacking().count());
        match self.problems.count() {
            0 if lacking == 0 => "The check passes, and every criterion is shown to work.".into(),
            0 => format!("The check passes, with {} of {all} criteria shown to work.", all - lacking),
            _ => self.problems.headline(),
        }
    }

    /// For the model.
    pub fn details(&self) -> String {
        let mut parts = self.problems.listed();
        let lacking: Vec<_> = self.lacking().map(|criterion| criterion.number.to_string()).collect();
        if let Some(first) = lacking.first() {
            let list = lacking.join(", ");
            parts.push(format!(
                "Criteria with no passing example yet: {list}. An example's name starts like \"{first}. \"."
            ));
        }
        parts.join("\n\n")
    }

    fn lacking(&self) -> impl Iterator<Item = &Criterion> {
        self.criteria.iter().filter(|criterion| criterion.state != CriterionState::Met)
    }
}

fn examples(report: &Report, number: u32) -> impl Iterator<Item = (&str, bool)> {
    let examples = report.examples.iter().map(|example| (example.name.as_str(), example.passed));
    examples.filter(move |(name, _)| numbered(name).is_some_and(|(given, _)| given == number))
}

/// The names of the examples that still pass once the app's tables and code are taken away.
pub fn vacuous(apps: &Apps, source: &Source) -> Result<Vec<String>> {
    let kept = source.files().filter(|(path, _)| !path.ends_with(".sql") && !path.ends_with(".tsx"));
    let blank = [("app.toml", "name = \"Empty\"\n"), ("app.tsx", EMPTY_PAGE)];
    let mut hollow = Source::new(kept.map(|(path, text)| (path.to_owned(), text.to_owned())))?;
    for (path, text) in blank {
        hollow.set(path, text.to_owned())?;
    }
    Ok(apps.check(&hollow).examples.into_iter().filter(|example| example.passed).map(|example| example.name).collect())
}

#[cfg(test)]
mod tests {
    use super::{asks_for_notes, numbered};

    #[test]
    fn only_a_whole_word_asks_for_what_never_runs() {
        let files = ["examples.ts", "SPEC.md", "app.tsx"];
        let named = |request| files.map(|path| asks_for_notes(request, path));
        let asked = ["add two examples", "update SPEC.md", "comment the code"].map(named);
        assert_eq!(asked, [[true, false, false], [false, true, false], [false, false, true]]);
        let features =
            ["latest first", "a special price", "comments on books", "tags, for example red", "a postal code"];
        assert_eq!(features.map(named), [[false; 3]; 5]);
    }

    #[test]
    fn only_a_leading_number_with_a_stop_names_a_criterion() {
        assert_eq!(numbered("12. totals"), Some((12, "totals")));
        assert_eq!(numbered("1: 30 days"), Some((1, "30 days")));
        for name in ["30 days later.", "2.5 kg is kept", "9:30 is early", "new books are listed"] {
            assert_eq!(numbered(name), None, "{name}");
        }
    }
}
