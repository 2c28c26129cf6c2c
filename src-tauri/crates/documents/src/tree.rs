//! What the reader draws. Nothing in it can run, and nothing in it is fetched.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
#[ts(rename = "DocumentNode")]
pub enum Node {
    Text(String),
    Element(Kind, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "is", rename_all = "snake_case")]
#[ts(rename = "DocumentKind")]
pub enum Kind {
    Heading {
        level: u8,
    },
    Paragraph,
    /// A paragraph of plain text, whose own line breaks and indents are kept.
    Verse,
    Caption,
    /// Whittle's own words, where something is left out.
    Notice {
        words: String,
    },
    Quote,
    /// It is numbered if it has a `start`.
    List {
        start: Option<u32>,
    },
    Item,
    Table,
    Row,
    Cell {
        head: bool,
        columns: u8,
        rows: u8,
        align: Option<Align>,
    },
    Code,
    Line {
        number: u32,
    },
    Rule,
    /// Where a page of a PDF begins.
    Page {
        number: u32,
    },

    Break,
    Task {
        done: bool,
    },
    Strong,
    Emphasis,
    Struck,
    Highlight,
    Mono,
    Below,
    Above,
    Token {
        role: Role,
    },
    /// A place that can be gone to.
    Anchor {
        name: String,
    },
    /// A link to an anchor.
    Jump {
        anchor: String,
    },
    /// A link that the person's browser opens.
    Web {
        url: String,
    },
    /// A link to another file, by the number of its [`crate::Reference`].
    Link {
        reference: u32,
    },
    Picture {
        reference: u32,
        alt: String,
        width: Option<u16>,
    },
    /// A picture on another machine, which is named and not shown.
    Remote {
        alt: String,
        host: String,
    },
    /// Words that the search found. One match may be in several pieces, which share its number.
    Match {
        number: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DocumentAlign")]
pub enum Align {
    Center,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TokenRole")]
pub enum Role {
    Comment,
    Literal,
    Keyword,
}

impl Kind {
    /// Whether it holds blocks, so that words within it need a paragraph.
    pub(crate) fn holds_blocks(&self) -> bool {
        matches!(self, Self::Quote | Self::List { .. } | Self::Item | Self::Table | Self::Row | Self::Cell { .. })
    }

    pub(crate) fn is_block(&self) -> bool {
        self.holds_blocks()
            || matches!(self, Self::Heading { .. } | Self::Paragraph | Self::Verse | Self::Caption | Self::Code)
            || matches!(self, Self::Rule | Self::Page { .. } | Self::Notice { .. })
    }

    /// What parts its text from the next.
    pub(crate) fn gap(&self) -> &'static str {
        if matches!(self, Self::Line { .. } | Self::Break) || (self.is_block() && !self.holds_blocks()) {
            "\n"
        } else {
            ""
        }
    }
}

/// The words alone, with each block on a line.
pub fn plain<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> String {
    let mut text = String::new();
    nodes.into_iter().for_each(|node| node.write(&mut text));
    text.truncate(text.trim_end().len());
    text
}

impl Node {
    fn write(&self, text: &mut String) {
        match self {
            Self::Text(words) => text.push_str(words),
            Self::Element(kind, children) => {
                children.iter().for_each(|child| child.write(text));
                text.push_str(kind.gap());
            }
        }
    }

    /// This element and all those within it, in order.
    pub(crate) fn visit(&self, see: &mut impl FnMut(&Kind, &[Node])) {
        if let Self::Element(kind, children) = self {
            see(kind, children);
            children.iter().for_each(|child| child.visit(see));
        }
    }
}
