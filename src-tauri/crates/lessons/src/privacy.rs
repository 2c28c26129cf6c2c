//! Keeps the person out of a lesson, twice over: the model that writes one is shown none of their words, and a lesson
//! that has one anyway is refused.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use regex::{Captures, Regex};
use whittle_locale::{fold, line};
use whittle_store::{Code, Error, Result};

use crate::{
    CaseEvidence, Stored,
    search::is_telling,
    words::{WORD, forms, is_common, pattern, plain, with_parts},
};

const LONGEST_ADVICE: usize = 400;
const MOST_CUES: usize = 6;
const LONGEST_CUE: usize = 30;
/// Fewer common words than this stand in the same order by chance.
const COPIED_RUN: usize = 5;

static IDENTIFYING: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (r"(?i)\w://\w|\bwww\.\w|\w@[\w-]+\.\w|\b\d{1,3}(?:\.\d{1,3}){3}\b", "an address"),
        (r"(?i)[/\\](?:home|users)[/\\]\w|~/\w", "the path of a folder"),
        (r"\d{7}|\+\d[\d ()-]{7}|\d{3}[ -]\d{3,4}[ -]\d{4}", "a long number"),
        (
            r"[[:alnum:]]{32}|\d[[:alnum:]]{15}|[[:alnum:]]{15}\d|[[:alnum:]]{8}\d[[:alnum:]]{7}",
            "what looks like a key",
        ),
    ]
    .map(|(source, what)| (pattern(source), what))
});
static LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"\n]*"|'[^'\n]*'"#));

/// A case's problem and repair, with `w1`, `w2`… for each of its own words and `N1`… for each number.
pub fn masked(case: &Stored) -> String {
    let (CaseEvidence { problem, repair }, names) = (&case.evidence, names(case));
    let repair = repair.lines().map(|line| if line.starts_with("@@") { "@@" } else { line });
    let text = format!("The problem:\n{problem}\n\nThe repair:\n{}", repair.collect::<Vec<_>>().join("\n"));
    static WORD_OR_SIGN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+|[\p{So}\p{Sc}&&[^$]]"));
    let mut seen = HashMap::new();
    let mask = |found: &Captures<'_>| {
        let word = &found[0];
        if is_common(word) && !names.contains(&*fold(word)) {
            return word.to_owned();
        }
        let next = seen.len() + 1;
        let number = *seen.entry(word.to_owned()).or_insert(next);
        format!("{}{number}", if word.starts_with(char::is_numeric) { 'N' } else { 'w' })
    };
    WORD_OR_SIGN.replace_all(&text, mask).into_owned()
}

/// What the app and its tables are called, which is theirs even where it is a common word.
fn names(Stored { case, evidence, scene }: &Stored) -> HashSet<String> {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)create table (?:if not exists )?"?(\w+)"#));
    let texts = scene.iter().flat_map(|scene| scene.files.values()).chain([&evidence.repair]);
    let tables = texts.flat_map(|text| TABLE.captures_iter(text)).map(|found| fold(&found[1]).into_owned());
    tables.chain([case.app.to_string()]).collect()
}

/// The words of a lesson, once they have been found to hold nothing of the person's. No lesson is stored without one.
pub struct Impersonal {
    pub(crate) cues: String,
    pub(crate) advice: String,
}

impl Impersonal {
    /// `case` is the one that the lesson is drawn from, if any.
    pub fn new(cues: &str, advice: &str, case: Option<&Stored>) -> Result<Self> {
        let invalid = |field: &str, message: String| Err(Error::new(Code::Invalid, message).on_field(field));
        let advice = line(advice, usize::MAX);
        if !(1..=LONGEST_ADVICE).contains(&advice.chars().count()) {
            return invalid("advice", format!("Say what to do, in {LONGEST_ADVICE} characters or fewer."));
        }
        let mut seen = HashSet::new();
        let telling: Vec<_> = plain(cues).filter(|cue| is_telling(cue) && seen.insert(fold(cue))).collect();
        if !(1..=MOST_CUES).contains(&telling.len()) || telling.iter().any(|cue| cue.chars().count() > LONGEST_CUE) {
            let such = "that a request or a problem would have, such as “chart month”";
            return invalid("cues", format!("Give 1 to {MOST_CUES} telling words {such}."));
        }
        let own = case.map(Own::of).unwrap_or_default();
        for (field, text) in [("cues", cues), ("advice", &advice)] {
            let identifying = IDENTIFYING.iter().find(|(pattern, _)| pattern.is_match(text));
            if let Some(found) = identifying.map(|(_, what)| (*what).to_owned()).or_else(|| own.found_in(text)) {
                let why = "A lesson is sent to any route, so it cannot hold";
                return invalid(field, format!("{why} {found}. Say it in general words."));
            }
        }
        Ok(Self { cues: telling.join(" "), advice })
    }
}

/// What in a case is the person's or their app's.
#[derive(Default)]
struct Own {
    names: HashSet<String>,
    words: HashSet<String>,
    /// Of common words alone, as the others are caught one by one.
    phrases: HashSet<String>,
}

impl Own {
    fn of(stored @ Stored { case, evidence, scene }: &Stored) -> Self {
        let mut texts = vec![case.app.as_str(), &evidence.problem, &evidence.repair];
        let mut prose = Vec::new();
        if let Some(scene) = scene {
            texts.push(&scene.request);
            texts.extend(scene.files.iter().flat_map(|(path, text)| [path.as_str(), text]));
            prose.extend([Some(&scene.request), scene.files.get("SPEC.md")].into_iter().flatten());
        }
        let all: HashSet<_> = texts.iter().flat_map(|text| WORD.find_iter(text)).map(|word| word.as_str()).collect();
        let words = all.into_iter().filter(|name| !is_common(name)).flat_map(with_parts);
        let words = words.filter(|word| !is_common(word)).flat_map(forms).collect();

        // The problem quotes the SDK's own terms, and whatever else it quotes is in the source too.
        let literals = texts.iter().skip(2).flat_map(|text| LITERAL.find_iter(text));
        let literals = literals.filter(|literal| literal.as_str().contains(' '));
        let literals = literals.map(|literal| folded(literal.as_str())).filter(|words| words.len() > 2);
        let mut phrases: HashSet<_> = literals.map(|words| words.join(" ")).collect();
        for text in prose {
            phrases.extend(folded(text).windows(COPIED_RUN).map(|run| run.join(" ")));
        }
        Self { names: names(stored), words, phrases }
    }

    fn found_in(&self, text: &str) -> Option<String> {
        let words = WORD.find_iter(text).map(|word| word.as_str()).filter(|word| !is_common(word)).flat_map(with_parts);
        let is_own = |word: &&str| !is_common(word) && forms(word).iter().any(|form| self.words.contains(form));
        let mut found: Vec<_> = words.filter(is_own).map(str::to_owned).collect();
        let words = folded(text);
        found.extend(words.iter().filter(|word| self.names.contains(*word)).cloned());
        let runs = (2..=words.len()).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
        found.extend(runs.filter(|run| self.phrases.contains(run)).take(1));
        found.sort_by_key(|word| word.to_lowercase());
        found.dedup_by_key(|word| word.to_lowercase());
        (!found.is_empty()).then(|| format!("words from the request or the app: “{}”", found.join("”, “")))
    }
}

fn folded(text: &str) -> Vec<String> {
    plain(text).map(|word| fold(word).into_owned()).collect()
}
