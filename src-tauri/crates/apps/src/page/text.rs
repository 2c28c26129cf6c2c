//! A page as plain text, for the command line and for examples.

use std::fmt::{self, Display, Formatter};

use super::Drawn;
use crate::view::{Action, Node, Page};

impl Node {
    pub(crate) fn id(&self) -> Option<&str> {
        match self {
            Self::Row { .. } => None,
            Self::Section { id, .. }
            | Self::Tabs { id, .. }
            | Self::Reveal { id, .. }
            | Self::Dialog { id, .. }
            | Self::Text { id, .. }
            | Self::Markdown { id, .. }
            | Self::Button { id, .. }
            | Self::Link { id, .. } => id.as_deref(),
            Self::Stat { id, .. } => Some(id),
            other => other.drawn()?.id(),
        }
    }

    pub(crate) fn drawn(&self) -> Option<&dyn Drawn> {
        Some(match self {
            Self::Table(drawn) => drawn,
            Self::Detail(drawn) => drawn,
            Self::Form(drawn) => drawn,
            Self::Chart(drawn) => drawn,
            Self::List(drawn) => drawn,
            Self::Cards(drawn) => drawn,
            Self::Board(drawn) => drawn,
            Self::Calendar(drawn) => drawn,
            Self::Checklist(drawn) => drawn,
            Self::Badge(drawn) => drawn,
            Self::Progress(drawn) => drawn,
            Self::Heatmap(drawn) => drawn,
            Self::Pivot(drawn) => drawn,
            Self::Filter(drawn) => drawn,
            Self::Timer(drawn) => drawn,
            _ => return None,
        })
    }

    /// All of these and everything inside them, in reading order.
    pub(crate) fn walk(nodes: &[Self]) -> Vec<&Self> {
        let inside = |node| match node {
            &Self::Section { ref children, .. }
            | &Self::Row { ref children }
            | &Self::Reveal { ref children, .. }
            | &Self::Dialog { ref children, .. } => Self::walk(children),
            Self::Tabs { tabs, .. } => tabs.iter().flat_map(|tab| Self::walk(&tab.children)).collect(),
            _ => Vec::new(),
        };
        nodes.iter().flat_map(|node| [node].into_iter().chain(inside(node))).collect()
    }
}

impl Display for Page {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}", self.title)?;
        self.children.iter().try_for_each(|node| write!(f, "\n{node}"))
    }
}

/// Each node ends its own last line.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all = |f: &mut Formatter<'_>, nodes: &[Self]| nodes.iter().try_for_each(|node| node.fmt(f));
        match self {
            Self::Section { title, description, children, .. } => {
                heading(f, title)?;
                description.iter().try_for_each(|description| writeln!(f, "{description}"))?;
                all(f, children)
            }
            Self::Row { children } => all(f, children),
            Self::Tabs { tabs, .. } => {
                tabs.iter().try_for_each(|tab| writeln!(f, "## {}", tab.label).and(all(f, &tab.children)))
            }
            Self::Reveal { label, children, .. } | Self::Dialog { label, children, .. } => {
                writeln!(f, "> {label}").and(all(f, children))
            }
            Self::Text { text, .. } | Self::Markdown { text, .. } => writeln!(f, "{text}"),
            Self::Stat { label, text, change, hint, .. } => {
                write!(f, "{label}: {text}")?;
                change.iter().try_for_each(|change| write!(f, ", {change}"))?;
                hint.iter().try_for_each(|hint| write!(f, " ({hint})")).and(writeln!(f))
            }
            Self::Button { action, .. } => writeln!(f, "{}", button(action)),
            Self::Link { label, to, .. } => writeln!(f, "{label} <{to}>"),
            other => other.drawn().map_or(Ok(()), |drawn| drawn.fmt(f)),
        }
    }
}

pub(super) fn heading(f: &mut Formatter<'_>, title: &Option<String>) -> fmt::Result {
    title.iter().try_for_each(|title| writeln!(f, "## {title}"))
}

pub(super) fn button(action: &Action) -> String {
    format!("[{}]", action.label)
}

pub(super) fn grid(
    f: &mut Formatter<'_>,
    header: Vec<String>,
    mut lines: Vec<Vec<String>>,
    empty: &str,
) -> fmt::Result {
    if lines.is_empty() {
        return writeln!(f, "{empty}");
    }
    lines.insert(0, header);
    let width = |at: usize| lines.iter().filter_map(|line| line.get(at)).map(|cell| cell.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).map(|width| width.min(60)).collect();
    lines.iter().try_for_each(|line| {
        let cells: Vec<_> =
            line.iter().zip(&widths).map(|(cell, width)| format!("{:width$}", cell.replace('\n', " "))).collect();
        writeln!(f, "{}", cells.join("  ").trim_end())
    })
}
