//! What a check asks of a transcript, and its verdict.

mod calls;
mod check;
mod json;
mod limits;
mod noise;
mod path;
mod pattern;
mod permutation;
mod rubric;
mod rule;
mod shape;
mod spread;
#[cfg(test)]
mod tests;
mod text;
mod verdict;
mod words;

pub use check::{Check, CheckKind, as_json};
pub use noise::{Difference, Finding, difference};
pub use rubric::Grader;
use rule::Rule;
pub use spread::{Measure, Sample, Spread, spread};
pub use verdict::{Grading, Outcome, Verdict};

use crate::transcript::Transcript;

pub(crate) const UNGRADED: &str = "No model has graded it yet. Run the experiment to grade it.";

/// Only a rubric uses the grader. It blocks for a run of its own, so call this after the judged run has ended.
pub fn judge(check: &Check, transcript: &Transcript, grader: Option<&Grader<'_>>) -> Verdict {
    let wanted = check.wants_it();
    match Rule::of(check) {
        Err(error) => Verdict::not_run(error.message),
        Ok(Rule::Triggered) => text::triggered(transcript, wanted),
        Ok(Rule::Asked(pattern)) => text::asked(transcript, pattern.as_deref(), wanted),
        Ok(Rule::Text(pattern)) => text::matches(&transcript.answer, &pattern, wanted),
        Ok(Rule::Called { tool, arguments }) => calls::called(transcript, tool, arguments.as_ref(), wanted),
        Ok(Rule::Json { path, shape }) => json::matches(&transcript.answer, &path, shape.as_ref(), wanted),
        Ok(Rule::Cost(most)) => limits::cost(transcript.cost, most),
        Ok(Rule::Time { ms }) => limits::time(transcript.ms, ms),
        Ok(Rule::Rubric { rubric, threshold }) => match grader {
            Some(grader) => grader.grade(rubric, threshold, transcript),
            None => Verdict::not_run(UNGRADED),
        },
    }
}
