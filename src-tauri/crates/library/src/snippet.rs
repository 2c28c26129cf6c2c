//! The few lines of a text that best show why it was found.

use std::{collections::HashSet, ops::Range};

use whittle_locale::line;

use crate::{
    SnippetPart,
    query::{Found, Query},
    words::folded,
};

/// In bytes. A text is looked through a block at a time, and only a block that may do better is split into words.
const BLOCK: usize = 2_000;
/// So that a phrase across the end of one block is whole in the next.
const OVERLAP: usize = 120;
/// Of the blocks that are split, once one has matched.
const MOST_TRIES: usize = 8;

pub(crate) struct Snippet {
    pub parts: Vec<SnippetPart>,
    /// Where its first match is, in bytes.
    pub at: Option<usize>,
}

/// About `width` bytes around the most terms, or else the start of the text.
pub(crate) fn of(text: &str, query: &Query, width: usize) -> Snippet {
    let best = best_place(text, query, width * 3 / 4);
    let Range { start, end } = best.clone().unwrap_or_default();
    let start = {
        let lead = &text[text.floor_char_boundary(start.saturating_sub(width / 5))..start];
        let gap = lead.rfind('\n').or_else(|| lead.find(' ').filter(|_| lead.len() < start));
        start - lead.len() + gap.map_or(0, |gap| gap + 1)
    };
    let end = end.max(word_end(text, start + width));
    let before = if start == 0 || text[..start].ends_with('\n') { "" } else { "…" };
    let after = if text[end..].trim_start().is_empty() { "" } else { "…" };
    let shown = format!("{before}{}{after}", line(&text[start..end], usize::MAX));
    Snippet { parts: marked(&shown, query), at: best.map(|best| best.start) }
}

pub(crate) fn marked(text: &str, query: &Query) -> Vec<SnippetPart> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for mark in query.marks(text) {
        parts.push(SnippetPart { text: text[done..mark.start].into(), marked: false });
        done = mark.end;
        parts.push(SnippetPart { text: text[mark].into(), marked: true });
    }
    parts.push(SnippetPart { text: text[done..].into(), marked: false });
    parts.retain(|part| !part.text.is_empty());
    parts
}

/// The first space from `at` on, if one is near.
fn word_end(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let near = &text[at..text.floor_char_boundary(at + 24)];
    at + near.find(char::is_whitespace).unwrap_or(if at + near.len() == text.len() { near.len() } else { 0 })
}

/// The first match of the earliest stretch of `width` bytes that has the most terms.
fn best_place(text: &str, query: &Query, width: usize) -> Option<Range<usize>> {
    let (mut best, mut most, mut tries, mut start) = (None, 0, 0, 0);
    while start < text.len() && most < query.terms() && tries < MOST_TRIES {
        let block = &text[start..word_end(text, start + BLOCK + OVERLAP)];
        if query.at_most_in(&folded(block)) > most {
            let found = query.find(block);
            for (at, first) in found.iter().enumerate() {
                let near = found[at..].iter().take_while(|next| next.place.start < first.place.start + width);
                let terms = near.map(|Found { term, .. }| term).collect::<HashSet<_>>().len();
                if terms > most {
                    (best, most) = (Some(start + first.place.start..start + first.place.end), terms);
                }
            }
            tries += usize::from(best.is_some());
        }
        start = word_end(text, start + BLOCK);
    }
    best
}
