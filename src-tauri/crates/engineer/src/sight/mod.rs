//! What a model has before it of a draft's files: all of a small app, and of a large one the parts that matter.

mod parts;
mod read;

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use parts::{Part, scores};
pub use read::Read;
use whittle_apps::Source;

use crate::{
    edit::{Edit, shown},
    scaffold::SPEC_FILE,
};

/// Of the room for one tool result: an app of two is shown whole, and a larger one gets one, beside its outline.
const WHOLE_RESULTS: usize = 2;
/// In bytes, for each line of an outline that there is room for.
const ROOM_A_LINE: usize = 160;
const PARTLY: &str = "This app is large, so only the parts that seem to matter are shown. A line that starts with ⋯ is \
    not in the file: it stands for the lines that it numbers. `read` all others that you need in one call, and edit \
    these files with `hunks`.";

/// Of one conversation.
#[derive(Default)]
pub struct Sight {
    /// In bytes, for one tool result.
    room: usize,
    files: HashMap<String, Known>,
    /// The parts that it has read or changed, which a recap shows first.
    in_hand: HashSet<(String, String)>,
}

/// A file as the model believes it to be.
struct Known {
    text: String,
    /// For each line, whether the conversation holds it as it now stands.
    given: Vec<bool>,
    /// It has seen or written every line, so it may replace them all.
    is_whole: bool,
}

impl Known {
    fn unseen(text: &str) -> Self {
        let given = vec![false; text.lines().count()];
        Self { text: text.to_owned(), is_whole: given.is_empty(), given }
    }

    fn give(&mut self, lines: Range<usize>) {
        self.given[lines].fill(true);
        self.is_whole |= !self.given.contains(&false);
    }
}

impl Sight {
    pub fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// The files of a first message, which also stands for all that came before it. Those that are `fixed` cannot be
    /// edited, and are left out.
    pub fn opening(&mut self, source: &Source, fixed: &[&str], request: &str, report: &str) -> String {
        let unseen = |(path, text): (&str, &str)| {
            let known = Known::unseen(text);
            (path.to_owned(), Known { is_whole: known.is_whole || fixed.contains(&path), ..known })
        };
        self.files = source.files().map(unseen).collect();
        let mut files: Vec<_> = source.files().filter(|(path, _)| !fixed.contains(path)).collect();
        files.sort_by_key(|(path, _)| *path != SPEC_FILE);
        if files.iter().map(|(_, text)| text.len()).sum::<usize>() <= WHOLE_RESULTS * self.room {
            return files.iter().map(|(path, text)| self.whole(path, text)).collect::<Vec<_>>().join("\n\n");
        }
        let parts: Vec<_> = files.iter().flat_map(|(path, text)| Part::all(path, text)).collect();
        let chosen = self.choose(&parts, &scores(&parts, request, report, &self.in_hand));
        let a_line = chosen.iter().filter(|chosen| !**chosen).count().div_ceil(self.room / ROOM_A_LINE + 1).max(1);
        let parts: Vec<_> = parts.iter().zip(chosen).collect();
        let mut texts = vec![PARTLY.to_owned()];
        for file in parts.chunk_by(|a, b| a.0.path == b.0.path) {
            let (path, mut text) = (file[0].0.path, String::new());
            for run in file.chunk_by(|a, b| a.1 == b.1) {
                if run[0].1 {
                    text.extend(run.iter().map(|(part, _)| part.text));
                    let lines = run[0].0.lines.start..run[run.len() - 1].0.lines.end;
                    self.known(path, source.get(path).unwrap_or_default()).give(lines);
                } else {
                    text.extend(run.chunks(a_line).map(outline));
                }
            }
            texts.push(shown([(path, &*text)].into_iter()));
        }
        texts.join("\n\n")
    }

    /// What an edit would overwrite that the model has not seen.
    pub fn objections(&mut self, edit: &Edit, before: &Source, after: &Source) -> Vec<String> {
        let mut faults = Vec::new();
        for (path, text) in before.files().filter(|(path, text)| after.get(path) != Some(text)) {
            let fault = if self.files.get(path).is_none_or(|known| known.text != text) {
                "the person has just edited it. Keep their edit."
            } else if edit.replaces(path) && !self.files[path].is_whole {
                "you have not seen all of it, so this would lose the rest. Use `hunks`."
            } else {
                continue;
            };
            self.known(path, text);
            faults.push(match text.len() <= self.room {
                true => format!("{path}: {fault} It is now:\n{}", self.whole(path, text)),
                false => format!("{path}: {fault} `read` the lines that you need."),
            });
        }
        faults
    }

    /// Takes in an edit to which it had no objection.
    pub fn wrote(&mut self, before: &Source, after: &Source) {
        for (path, text) in after.files().filter(|(path, text)| before.get(path) != Some(text)) {
            let old = before.get(path);
            let same: HashSet<_> = Part::all(path, old.unwrap_or_default()).iter().map(|part| part.text).collect();
            self.in_hand.extend(Part::all(path, text).iter().filter(|part| !same.contains(part.text)).map(Part::key));
            let is_whole = old.is_none() || self.files.get(path).is_some_and(|known| known.is_whole);
            self.files.insert(path.to_owned(), Known { is_whole, ..Known::unseen(text) });
        }
    }

    /// For each part, whether there is room for it. A file's imports come with any of its parts.
    fn choose(&self, parts: &[Part<'_>], scores: &[f64]) -> Vec<bool> {
        let mut ranked: Vec<_> = (0..parts.len()).filter(|&at| scores[at] > 0.0 && !parts[at].is_imports()).collect();
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let imports = parts.iter().enumerate().rev().filter(|(_, part)| part.is_imports());
        let imports: HashMap<_, _> = imports.map(|(at, part)| (part.path, at)).collect();
        let (mut chosen, mut left) = (vec![false; parts.len()], self.room);
        for at in ranked {
            let wanted = [at].into_iter().chain(imports.get(parts[at].path).copied().filter(|&at| !chosen[at]));
            if let Some(rest) = left.checked_sub(wanted.clone().map(|at| parts[at].text.len()).sum()) {
                wanted.for_each(|at| chosen[at] = true);
                left = rest;
            }
        }
        chosen
    }

    fn whole(&mut self, path: &str, text: &str) -> String {
        self.known(path, text).give(0..text.lines().count());
        shown([(path, text)].into_iter())
    }

    /// Nothing is known of a file that someone else has changed.
    fn known(&mut self, path: &str, text: &str) -> &mut Known {
        let known = self.files.entry(path.to_owned()).or_insert_with(|| Known::unseen(text));
        if known.text != text {
            *known = Known::unseen(text);
        }
        known
    }
}

fn outline(parts: &[(&Part<'_>, bool)]) -> String {
    let (first, last) = (parts[0].0, parts[parts.len() - 1].0);
    let more = if parts.len() > 1 { format!(" (and {} more)", parts.len() - 1) } else { String::new() };
    format!("⋯ {}-{} {}{more}\n", first.lines.start + 1, last.lines.end, first.label())
}
