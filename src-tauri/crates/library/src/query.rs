//! What a person typed, as terms. Only words reach SQLite, each in quotes, so no text is taken for its syntax.

use std::ops::Range;

use whittle_store::{Code, Error, Result};

use crate::{
    stem::root,
    words::{folded, split},
};

/// Words that any other sign joins, as in `serde_json::Value`, must stand together.
const APART: &str = "()[]{}<>,;=|&、，。「」";
const LONGEST: usize = 1_000;
const MOST_WORDS: usize = 100;

/// Words that must stand together.
#[derive(Clone, Debug, PartialEq)]
struct Term {
    words: Vec<String>,
    /// If the last word may go on, how it begins. That is not its stem: `polygon` does not begin with `poli`.
    open: Option<String>,
}

impl Term {
    fn sql(&self) -> String {
        let (whole, last) = (format!("\"{}\"", self.words.join(" ")), self.words.len() - 1);
        match &self.open {
            None => whole,
            Some(start) if self.words[last] == *start => format!("{whole}*"),
            Some(start) => format!("({whole} OR \"{} {start}\"*)", self.words[..last].join(" ")),
        }
    }

    fn starts(&self, words: &[(Range<usize>, String)]) -> bool {
        let last = self.words.len() - 1;
        let fits = |(at, wanted): (usize, &String)| {
            words[at].1 == *wanted
                || at == last && self.open.as_ref().is_some_and(|start| words[at].1.starts_with(start))
        };
        words.len() > last && self.words.iter().enumerate().all(fits)
    }
}

/// Where a term stands in a text.
pub(crate) struct Found {
    pub term: usize,
    pub place: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Query {
    wanted: Vec<Term>,
    unwanted: Vec<Term>,
}

impl Query {
    /// Words, `"a phrase"`, `prefix*` and `-unwanted`. Every other sign is a gap between words.
    pub fn parse(text: &str) -> Result<Self> {
        let too_long = || {
            let message = format!("A search has {MOST_WORDS} words and {LONGEST} characters at most. Shorten it.");
            Error::new(Code::Limit, message).on_field("text")
        };
        if text.chars().nth(LONGEST).is_some() {
            return Err(too_long());
        }
        let (mut query, mut negated) = (Self::default(), false);
        for (at, part) in text.split(['"', '“', '”', '„']).enumerate() {
            if at % 2 == 1 {
                query.add(part, negated);
                continue;
            }
            negated = part == "-" || part.ends_with(" -");
            for piece in part.split_whitespace() {
                let is_unwanted = piece.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
                piece.split(|sign| APART.contains(sign)).for_each(|piece| query.add(piece, is_unwanted));
            }
        }
        // Alone, `-Wall` is what is looked for.
        if query.wanted.is_empty() {
            query.wanted = std::mem::take(&mut query.unwanted);
        }
        let words: usize = query.wanted.iter().chain(&query.unwanted).map(|term| term.words.len()).sum();
        if words > MOST_WORDS { Err(too_long()) } else { Ok(query) }
    }

    fn add(&mut self, piece: &str, negated: bool) {
        let (mut words, mut written) = (Vec::new(), "");
        split(piece, |place, word| {
            words.push(word.to_owned());
            written = &piece[place];
        });
        let Some(last) = words.last() else { return };
        // One letter would open on most of the index.
        let open = (piece.ends_with('*') && last.len() > 1).then(|| {
            // Only English words lose their ends.
            let start = folded(written);
            if start.bytes().all(|byte| byte.is_ascii_lowercase()) { start.into_owned() } else { last.clone() }
        });
        let (term, terms) = (Term { words, open }, if negated { &mut self.unwanted } else { &mut self.wanted });
        if !terms.contains(&term) {
            terms.push(term);
        }
    }

    pub fn terms(&self) -> usize {
        self.wanted.len()
    }

    /// For FTS5: every term.
    pub fn all(&self) -> String {
        self.without_unwanted(joined(&self.wanted, " AND "))
    }

    /// For FTS5: the terms as they were typed, side by side, if there are several.
    pub fn together(&self) -> Option<String> {
        let open = self.wanted.last().filter(|_| self.terms() > 1)?.open.clone();
        Some(Term { words: self.wanted.iter().flat_map(|term| term.words.clone()).collect(), open }.sql())
    }

    /// For FTS5: any term.
    pub fn any(&self) -> String {
        self.without_unwanted(joined(&self.wanted, " OR "))
    }

    fn without_unwanted(&self, wanted: String) -> String {
        if self.unwanted.is_empty() { wanted } else { format!("({wanted}) NOT ({})", joined(&self.unwanted, " OR ")) }
    }

    /// No fewer than the terms that `folded` has. It is much quicker than [`Self::find`].
    pub fn at_most_in(&self, folded: &str) -> usize {
        self.wanted.iter().filter(|term| term.words.iter().all(|word| folded.contains(root(word)))).count()
    }

    /// In order of their starts.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let longest = self.wanted.iter().map(|term| term.words.len()).max().unwrap_or(1);
        let (mut found, mut ahead) = (Vec::new(), Vec::<(Range<usize>, String)>::new());
        let mut take_first = |ahead: &mut Vec<(Range<usize>, String)>| {
            for (term, wanted) in self.wanted.iter().enumerate().filter(|(_, term)| term.starts(ahead)) {
                found.push(Found { term, place: ahead[0].0.start..ahead[wanted.words.len() - 1].0.end });
            }
            ahead.remove(0);
        };
        split(text, |place, word| {
            ahead.push((place, word.to_owned()));
            if ahead.len() == longest {
                take_first(&mut ahead);
            }
        });
        while !ahead.is_empty() {
            take_first(&mut ahead);
        }
        found
    }

    /// In order, and apart.
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let mut marks: Vec<Range<usize>> = Vec::new();
        for Found { place, .. } in self.find(text) {
            match marks.last_mut() {
                Some(last) if place.start <= last.end => last.end = last.end.max(place.end),
                _ => marks.push(place),
            }
        }
        marks
    }
}

fn joined(terms: &[Term], by: &str) -> String {
    terms.iter().map(Term::sql).collect::<Vec<_>>().join(by)
}

/// The bytes of `text` that a search for `query` would match, in order.
pub fn marks(text: &str, query: &str) -> Vec<Range<usize>> {
    Query::parse(query).ok().filter(|query| query.terms() > 0).map(|query| query.marks(text)).unwrap_or_default()
}
