//! A page as plain text, for the command line and for examples.

use std::fmt::{self, Display, Formatter};

use super::Drawn;
use crate::view::{Action, Node, Page};

/// The component within a node, as whichever trait object is wanted.
macro_rules! component_as {
    ($node:expr) => {
        component_as!($node; Table Detail Form Chart List Cards Board Calendar Checklist Badge Progress Heatmap Pivot Filter Timer)
    };
    ($node:expr; $($kind:ident)+) => {
        match $node {
            $(Node::$kind(component) => Some(component),)+
            _ => None,
        }
    };
}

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
        component_as!(self)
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
            other => {
                // Not as `Drawn`, whose other methods would link SQLite and the sandbox into the command line.
                let component: Option<&dyn Display> = component_as!(other);
                component.map_or(Ok(()), |component| component.fmt(f))
            }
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
