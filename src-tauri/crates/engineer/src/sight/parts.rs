//! A file as its top-level parts, and how much each bears on a request. It goes by layout alone, so it also serves a
//! draft that does not parse.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use whittle_locale::line;

use crate::{proof::numbered, scaffold::SPEC_FILE};

const CODE_STARTS: &[&str] =
    &["export", "import", "const", "let", "function", "async", "type", "interface", "class", "example", "migration"];
const SQL_STARTS: &[&str] = &["create", "insert", "update", "delete", "alter", "drop"];
const LINES_OF_PROSE: usize = 15;
const LONGEST_LABEL: usize = 60;
/// Above any score that words can give.
const NEEDED: f64 = 1e9;
/// Of its user's score, for a helper.
const PASSED_ON: f64 = 0.8;

pub struct Part<'a> {
    pub path: &'a str,
    /// From 0.
    pub lines: Range<usize>,
    pub text: &'a str,
    /// Its first line of code.
    head: &'a str,
}

impl<'a> Part<'a> {
    /// They cover the file.
    pub fn all(path: &'a str, text: &'a str) -> Vec<Self> {
        let (mut parts, mut offset) = (Vec::<Self>::new(), 0);
        for (index, row) in text.split_inclusive('\n').enumerate() {
            let is_comment = ["//", "/*", " *", "--"].iter().any(|mark| row.starts_with(mark));
            let head = if is_comment { "" } else { row.trim() };
            let word = row.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
            let begins = |last: &Self| match path.rsplit('.').next() {
                Some("md") => row.starts_with('#') || last.lines.len() >= LINES_OF_PROSE,
                Some("toml") => false,
                Some("sql") => is_comment || SQL_STARTS.contains(&&*word),
                _ if word == "import" => !last.is_imports(),
                _ => row.starts_with('/') && is_comment || CODE_STARTS.contains(&&*word),
            };
            match parts.last_mut() {
                // A comment belongs to what follows it.
                Some(last) if last.head.is_empty() || !begins(last) => {
                    last.text = &text[offset - last.text.len()..offset + row.len()];
                    last.lines.end += 1;
                    last.head = if last.head.is_empty() { head } else { last.head };
                }
                _ => parts.push(Self { path, lines: index..index + 1, text: row, head }),
            }
            offset += row.len();
        }
        parts
    }

    pub fn is_imports(&self) -> bool {
        self.head.starts_with("import")
    }

    /// Such as `home = page("/", "Plants", () => (`.
    pub fn label(&self) -> String {
        line(self.head.trim_start_matches("export ").trim_start_matches("const "), LONGEST_LABEL)
    }

    /// What it is known by once its lines have moved.
    pub fn key(&self) -> (String, String) {
        (self.path.to_owned(), self.label())
    }

    fn declares(&self) -> Option<&'a str> {
        let mut names = identifiers(self.head).skip_while(|word| matches!(*word, "export" | "async"));
        names.next().filter(|word| matches!(*word, "const" | "let" | "function" | "type")).and(names.next())
    }
}

/// Zero for a part that has nothing to do with `request`, and no line that `report` names.
/// `in_hand` are those that the model has been working on.
pub fn scores(parts: &[Part<'_>], request: &str, report: &str, in_hand: &HashSet<(String, String)>) -> Vec<f64> {
    let asked = words(request);
    let found: Vec<Vec<&String>> =
        parts.iter().map(|part| words(part.text).iter().filter_map(|word| asked.get(word)).collect()).collect();
    let mut holders = HashMap::<&String, f64>::new();
    found.iter().flatten().for_each(|word| *holders.entry(word).or_default() += 1.0);
    let places = places(report);
    // The next criterion's number follows from the last.
    let is_criteria = |part: &Part<'_>| part.path == SPEC_FILE && part.text.lines().any(|row| numbered(row).is_some());
    let last_criteria = parts.iter().rposition(is_criteria);
    let score = |(index, (part, found)): (usize, (&Part<'_>, &Vec<&String>))| {
        let is_named = places.iter().any(|(path, line)| *path == part.path && part.lines.contains(line));
        if is_named || part.path == "app.toml" || last_criteria == Some(index) {
            return 2.0 * NEEDED;
        }
        let in_head = words(part.head);
        let rarity = |word: &&String| (parts.len() as f64 / 2.0 / holders[word]).ln().max(0.0);
        let weights = found.iter().map(|word| rarity(word) * if in_head.contains(*word) { 3.0 } else { 1.0 });
        // In thousandths, so that the order of adding does not show.
        let sum = weights.map(|weight| (weight * 1000.0).round()).sum::<f64>();
        sum / (1.0 + part.text.len() as f64 / 2000.0).sqrt() + if in_hand.contains(&part.key()) { NEEDED } else { 0.0 }
    };
    let own: Vec<f64> = parts.iter().zip(&found).enumerate().map(score).collect();
    let declared: HashMap<&str, usize> =
        parts.iter().zip(0..).filter_map(|(part, at)| Some((part.declares()?, at))).collect();
    let mut scores = own.clone();
    for (part, score) in parts.iter().zip(own).filter(|(part, _)| !part.is_imports()) {
        for &helper in identifiers(part.text).filter_map(|name| declared.get(name)) {
            scores[helper] = scores[helper].max(score.min(NEEDED) * PASSED_ON);
        }
    }
    scores
}

/// Each `app.tsx:12` of a report, with its line from 0.
fn places(text: &str) -> HashSet<(&str, usize)> {
    let places = text.split_whitespace().filter_map(|word| {
        let mut fields = word.split(':');
        Some((fields.next()?, fields.next()?.parse::<usize>().ok()?.checked_sub(1)?))
    });
    places.collect()
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// "dueInvoices" and "due_invoice" both give "due" and "invoice".
fn words(text: &str) -> HashSet<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in text.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).map(|word| word.strip_suffix('s').unwrap_or(word));
    words.filter(|word| word.len() > 2).map(str::to_owned).collect()
}
