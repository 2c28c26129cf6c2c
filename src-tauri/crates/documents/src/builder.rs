//! Makes a sound tree of bounded depth and size from any order of openings, closings and words.

use std::collections::{HashMap, HashSet};

use whittle_store::{Code, Error, Result};

use crate::{Document, Kind, Node, Reference, links, plain};

/// Anything deeper keeps its words and loses its nesting.
const DEEPEST: usize = 24;
const MOST_NODES: usize = 2_000_000;
const LONGEST_TITLE: usize = 200;

struct Open {
    /// What will close it.
    name: &'static str,
    kind: Kind,
    children: Vec<Node>,
}

#[derive(Default)]
pub(crate) struct Builder {
    pub document: Document,
    /// In a book, the chapter that is being read. Its links and anchors are relative to it.
    pub chapter: Option<String>,
    open: Vec<Open>,
    blocks: Vec<Node>,
    nodes: usize,
    /// The last character of the line so far, and the white space that has come since.
    last: Option<char>,
    owed: Option<char>,
    anchors: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Builder {
    pub fn open(&mut self, name: &'static str, kind: Kind) {
        if kind.is_block() {
            self.close_from(self.containers());
        } else {
            self.start_line();
            self.settle('x');
        }
        if self.open.len() < DEEPEST {
            self.open.push(Open { name, kind, children: Vec::new() });
        }
    }

    /// Closes the innermost of that name, unless one of `fences` is nearer. Says whether it found one.
    pub fn close_within(&mut self, names: &[&str], fences: &[&str]) -> bool {
        let nearest = self.open.iter().rposition(|open| names.contains(&open.name) || fences.contains(&open.name));
        let found = nearest.filter(|&at| names.contains(&self.open[at].name));
        found.inspect(|&at| self.close_from(at)).is_some()
    }

    pub fn close(&mut self, name: &str) {
        self.close_within(&[name], &[]);
    }

    pub fn is_in(&self, name: &str) -> bool {
        self.open.iter().any(|open| open.name == name)
    }

    /// An element with nothing in it.
    pub fn leaf(&mut self, kind: Kind) {
        let is_break = kind == Kind::Break;
        self.open("leaf", kind);
        self.close("leaf");
        self.last = (!is_break && self.containers() < self.open.len()).then_some('x');
    }

    pub fn wrap(&mut self, kind: Kind, text: &str) {
        self.open("wrap", kind);
        self.verbatim(text);
        self.close("wrap");
    }

    /// The edge of something that has no kind of its own. It ends a paragraph, and only parts a heading's words.
    pub fn edge(&mut self) {
        let at = self.containers();
        match self.open.get(at) {
            Some(Open { kind: Kind::Paragraph, .. }) => self.close_from(at),
            _ => self.owed = Some(' '),
        }
    }

    /// Running text, whose white space is collapsed.
    pub fn words(&mut self, text: &str) {
        let mut line = String::with_capacity(text.len());
        for letter in text.chars() {
            if letter.is_ascii_whitespace() {
                self.owed = Some(if self.owed == Some('\n') { '\n' } else { letter });
            } else if letter != '\u{ad}' && !letter.is_control() {
                line.extend(self.gap_before(letter));
                line.push(letter);
                self.last = Some(letter);
            }
        }
        self.put(&line);
    }

    pub fn verbatim(&mut self, text: &str) {
        if let Some(first) = text.chars().next() {
            self.settle(first);
            self.put(text);
            self.last = text.chars().next_back();
        }
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.last, None | Some('\n'))
    }

    pub fn anchor(&mut self, id: &str) {
        let name = links::anchor(self.chapter.as_deref(), id);
        if self.anchors.insert(name.clone()) {
            self.push(Node::Element(Kind::Anchor { name }, Vec::new()));
        }
    }

    pub fn refer(&mut self, reference: Reference) -> u32 {
        self.document.references.push(reference);
        self.document.references.len() as u32 - 1
    }

    pub fn is_full(&self) -> bool {
        self.nodes > MOST_NODES
    }

    /// Closes all that is open. What follows begins a part of its own.
    pub fn end_part(&mut self) {
        self.close_from(0);
        if !self.blocks.is_empty() {
            self.document.parts.push(std::mem::take(&mut self.blocks));
        }
    }

    pub fn finish(mut self) -> Result<Document> {
        if self.is_full() {
            return Err(Error::new(
                Code::Limit,
                "This file has over two million elements. Split it into smaller files.",
            ));
        }
        self.end_part();
        let named = self.document.front_matter.get("title").map(str::to_owned);
        let heading = || {
            self.document.parts.first()?.iter().find_map(|block| match block {
                Node::Element(Kind::Heading { level: 1 }, words) => Some(plain(words)),
                _ => None,
            })
        };
        let titles = named.into_iter().chain(self.document.title.clone()).chain(heading());
        self.document.title = titles.map(|title| whittle_locale::line(&title, LONGEST_TITLE)).find(|t| !t.is_empty());
        Ok(self.document)
    }

    /// How many of the open elements hold blocks. They are always the outermost.
    fn containers(&self) -> usize {
        self.open.iter().take_while(|open| open.kind.holds_blocks()).count()
    }

    fn start_line(&mut self) {
        if self.containers() == self.open.len() {
            self.open.push(Open { name: "p", kind: Kind::Paragraph, children: Vec::new() });
        }
    }

    fn gap_before(&mut self, next: char) -> Option<char> {
        let (owed, last) = (self.owed.take()?, self.last?);
        let is_wrapped = owed == '\n' && is_unspaced(last) && is_unspaced(next);
        (!is_wrapped && last != ' ').then_some(' ')
    }

    fn settle(&mut self, next: char) {
        if self.gap_before(next).is_some() {
            self.put(" ");
            self.last = Some(' ');
        }
    }

    fn put(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.start_line();
        match self.open.last_mut().and_then(|open| open.children.last_mut()) {
            Some(Node::Text(before)) => before.push_str(text),
            _ => self.push(Node::Text(text.to_owned())),
        }
    }

    fn push(&mut self, node: Node) {
        // A book's anchors and links each spell out a chapter's name.
        self.nodes += 1 + self.chapter.as_ref().map_or(0, |name| name.len() / 64);
        if !self.is_full() {
            self.open.last_mut().map_or(&mut self.blocks, |open| &mut open.children).push(node);
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(Open { kind, mut children, .. }) = self.open.pop()
        {
            if kind.is_block() {
                (self.last, self.owed) = (None, None);
            }
            if matches!(kind, Kind::Heading { .. }) {
                children.insert(0, Node::Element(Kind::Anchor { name: self.name_heading(&children) }, Vec::new()));
            }
            let is_hollow =
                children.is_empty() && matches!(kind, Kind::Paragraph | Kind::Web { .. } | Kind::Jump { .. });
            if !is_hollow {
                children.shrink_to_fit();
                self.push(Node::Element(kind, children));
            }
        }
    }

    /// As code forges do: a second "Usage" is `usage-1`.
    fn name_heading(&mut self, words: &[Node]) -> String {
        let mut name = links::anchor(self.chapter.as_deref(), &plain(words));
        while !self.anchors.insert(name.clone()) {
            let repeats = self.repeats.entry(name.clone()).or_default();
            *repeats += 1;
            name = format!("{name}-{repeats}");
        }
        name
    }
}

/// Chinese, Japanese and Thai are wrapped between any two letters, so a line's end is no space.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff9f}')
}
