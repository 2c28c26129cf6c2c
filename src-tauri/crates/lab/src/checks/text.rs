//! Checks on what the model loaded, asked and answered.

use regex::{Match, Regex};
use whittle_locale::line;

use super::{
    Verdict,
    words::{quoted, short, slashed},
};
use crate::transcript::{Happening, Transcript};

/// Bytes shown on each side of a match.
const AROUND: usize = 40;

pub(super) fn triggered(transcript: &Transcript, wanted: bool) -> Verdict {
    let loaded = transcript.moments.iter().enumerate().find_map(|(at, moment)| match &moment.what {
        Happening::Triggered { how } => Some((at, how)),
        _ => None,
    });
    match loaded {
        Some((at, how)) => Verdict::of(wanted, format!("{}.", short(how).trim_end_matches('.'))).at(at),
        None => Verdict::of(!wanted, format!("It never loaded the variant. {}", answered(&transcript.answer))),
    }
}

pub(super) fn asked(transcript: &Transcript, pattern: Option<&Regex>, wanted: bool) -> Verdict {
    let mut questions = transcript.moments.iter().enumerate().filter_map(|(at, moment)| match &moment.what {
        Happening::Asked { question } => Some((at, question)),
        _ => None,
    });
    let first = questions.clone().next();
    match (questions.find(|(_, question)| pattern.is_none_or(|pattern| pattern.is_match(question))), first.zip(pattern))
    {
        (Some((at, question)), _) => Verdict::of(wanted, format!("It asked {}", quoted(question))).at(at),
        (None, Some(((at, question), pattern))) => {
            let (pattern, question) = (slashed(pattern.as_str()), quoted(question));
            Verdict::of(!wanted, format!("No question matches {pattern}. It asked {question}")).at(at)
        }
        (None, None) => Verdict::of(!wanted, format!("It asked nothing. {}", answered(&transcript.answer))),
    }
}

pub(super) fn matches(answer: &str, pattern: &Regex, wanted: bool) -> Verdict {
    // Nobody means ^ and $ to trip on the line break that a model put around its answer.
    let answer = answer.trim();
    if let Some(found) = pattern.find(answer) {
        return Verdict::of(wanted, format!("The answer matches: {}", excerpt(answer, found)));
    }
    Verdict::of(!wanted, format!("Nothing matches {}. {}", slashed(pattern.as_str()), answered(answer)))
}

pub(super) fn answered(answer: &str) -> String {
    if answer.trim().is_empty() { "The answer is empty.".into() } else { format!("The answer: {}", quoted(answer)) }
}

/// As in `…and so «hello» to you…`.
fn excerpt(text: &str, found: Match<'_>) -> String {
    let from = text.floor_char_boundary(found.start().saturating_sub(AROUND));
    let to = text.ceil_char_boundary(found.end() + AROUND);
    let (before, after) = (&text[from..found.start()], &text[found.end()..to]);
    let (opening, closing) = (if from > 0 { "…" } else { "" }, if to < text.len() { "…" } else { "" });
    line(&format!("{opening}{before}«{}»{after}{closing}", short(found.as_str())), usize::MAX)
}
