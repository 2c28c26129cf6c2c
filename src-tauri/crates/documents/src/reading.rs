//! One part of a document, with the search's matches marked.

use std::{collections::HashSet, ops::Range};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_locale::fold;

use crate::{Document, Kind, Node, links, plain};

const MOST_HEADINGS: usize = 2_000;
/// In one part. A search for a common letter would otherwise double the tree.
const MOST_MATCHES: usize = 2_000;
/// In bytes: about a sentence.
const NEAR: usize = 120;

/// Where a search matches a text, in order. The index supplies it, so that marks agree with its snippets.
pub type Matcher<'a> = &'a dyn Fn(&str) -> Vec<Range<usize>>;

/// Where to open a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DocumentSpot")]
pub enum Spot {
    /// At the best match, or else at the top.
    #[default]
    Start,
    Part(u32),
    Anchor(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "DocumentHeading")]
pub struct Heading {
    pub level: u8,
    pub words: String,
    pub anchor: String,
}

impl Heading {
    pub(crate) fn new(level: usize, words: &str, anchor: String) -> Self {
        Self { level: level.min(6) as u8, words: whittle_locale::line(words, 120), anchor }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ShownPart")]
pub struct Shown {
    /// From 0.
    pub part: u32,
    pub nodes: Vec<Node>,
    /// The anchor that was asked for, as the tree spells it, if there is one.
    pub anchor: Option<String>,
    /// How many matches each part has.
    pub matches: Vec<u32>,
    /// The match of this part to begin at.
    pub best: u32,
}

/// What a search finds in a whole document.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    counts: Vec<u32>,
    /// The part and the number of the first match that has the most of the search's words near it.
    best: (usize, u32),
}

impl Document {
    pub fn parts(&self) -> &[Vec<Node>] {
        &self.parts
    }

    pub fn count(&self, matcher: Matcher) -> Matches {
        let (mut found, mut most) = (Matches::default(), (0, 0));
        for (part, nodes) in self.parts.iter().enumerate() {
            let text = plain(nodes);
            let mut ranges = matcher(&text);
            ranges.truncate(MOST_MATCHES);
            found.counts.push(ranges.len() as u32);
            // A word is known by how it starts, so that its plural is not another.
            let word =
                |range: &Range<usize>| fold(text.get(range.clone()).unwrap_or_default()).chars().take(4).collect();
            let words: Vec<String> = ranges.iter().map(word).collect();
            for (number, first) in ranges.iter().enumerate() {
                let near =
                    ranges[number..].iter().take(12).take_while(|other| other.start < first.start + NEAR).count();
                let near: HashSet<_> = words[number..number + near].iter().collect();
                let worth = (near.len(), near.iter().map(|word| word.len()).sum());
                if worth > most {
                    (most, found.best) = (worth, (part, number as u32));
                }
            }
        }
        found
    }

    /// `matches` is what [`Self::count`] gave for this matcher.
    pub fn show(&self, spot: &Spot, matcher: Matcher, matches: Matches) -> Shown {
        let found = if let Spot::Anchor(anchor) = spot { self.find(anchor) } else { None };
        let part = match spot {
            Spot::Start => matches.best.0,
            Spot::Part(part) => (*part as usize).min(self.parts.len().saturating_sub(1)),
            Spot::Anchor(_) => found.as_ref().map_or(0, |(part, _)| *part),
        };
        let nodes = self.parts.get(part).map_or(&[][..], Vec::as_slice);
        let mut ranges = matcher(&plain(nodes));
        ranges.truncate(MOST_MATCHES);
        let nodes = Marker { ranges: &ranges, next: 0, at: 0 }.mark(nodes);
        let best = if part == matches.best.0 { matches.best.1 } else { 0 };
        Shown { part: part as u32, nodes, anchor: found.map(|(_, anchor)| anchor), matches: matches.counts, best }
    }

    pub fn contents(&self) -> Vec<Heading> {
        let mut found = self.outline.clone();
        for block in self.parts.iter().flatten().filter(|_| self.outline.is_empty()) {
            if let Node::Element(Kind::Heading { level }, words) = block
                && let Some(Node::Element(Kind::Anchor { name }, _)) = words.first()
            {
                found.push(Heading::new((*level).into(), &plain(words), name.clone()));
            }
        }
        found.retain(|heading| !heading.words.is_empty());
        // A long list loses its depth before it loses its end.
        for deepest in (1..6).rev() {
            if found.len() > MOST_HEADINGS && found.iter().any(|heading| heading.level <= deepest) {
                found.retain(|heading| heading.level <= deepest);
            }
        }
        found.truncate(MOST_HEADINGS);
        found
    }

    /// A line is `L12` and a page is `page=3`, as in addresses. A place that a chapter lacks gives the chapter.
    fn find(&self, anchor: &str) -> Option<(usize, String)> {
        let chapter = anchor.split_inclusive('#').next().unwrap_or_default();
        [anchor, &links::anchor(None, anchor), chapter].into_iter().find_map(|wanted| {
            let number = |start| wanted.strip_prefix(start).and_then(|rest: &str| rest.parse().ok());
            let (line, page) = (number("l"), number("page"));
            let has = |part: &Vec<Node>| {
                let mut has = false;
                for block in part {
                    block.visit(&mut |kind, _| match kind {
                        Kind::Anchor { name } => has |= name == wanted,
                        Kind::Line { number } => has |= line == Some(*number),
                        Kind::Page { number } => has |= page == Some(*number),
                        _ => {}
                    });
                }
                has
            };
            Some((self.parts.iter().position(has)?, wanted.to_owned()))
        })
    }
}

/// Walks the tree in step with its plain text, so that a phrase is found across a change of style.
struct Marker<'a> {
    ranges: &'a [Range<usize>],
    next: usize,
    at: usize,
}

impl Marker<'_> {
    fn mark(&mut self, nodes: &[Node]) -> Vec<Node> {
        let mut marked = Vec::with_capacity(nodes.len());
        for node in nodes {
            match node {
                Node::Text(text) => self.cut(text, &mut marked),
                Node::Element(kind, children) => {
                    marked.push(Node::Element(kind.clone(), self.mark(children)));
                    self.at += kind.gap().len();
                }
            }
        }
        marked
    }

    fn cut(&mut self, mut text: &str, marked: &mut Vec<Node>) {
        while !text.is_empty() {
            while self.ranges.get(self.next).is_some_and(|range| range.end <= self.at) {
                self.next += 1;
            }
            let range = self.ranges.get(self.next).cloned().unwrap_or(usize::MAX..usize::MAX);
            let is_match = range.start <= self.at;
            let length = text.ceil_char_boundary(if is_match { range.end } else { range.start } - self.at);
            let piece = Node::Text(text[..length].to_owned());
            marked.push(if is_match {
                Node::Element(Kind::Match { number: self.next as u32 }, vec![piece])
            } else {
                piece
            });
            (text, self.at) = (&text[length..], self.at + length);
        }
    }
}
