//! The tree as text for a terminal, in Markdown's spelling.

use crate::{Kind, Node, plain};

pub(crate) fn text<'a>(blocks: impl IntoIterator<Item = &'a Node>) -> String {
    joined(blocks, "\n\n")
}

fn joined<'a>(blocks: impl IntoIterator<Item = &'a Node>, gap: &str) -> String {
    blocks.into_iter().map(block).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(gap)
}

fn block(node: &Node) -> String {
    let Node::Element(kind, children) = node else { return plain([node]) };
    match kind {
        Kind::Heading { level } => format!("{} {}", "#".repeat((*level).into()), plain(children)),
        Kind::Code => format!("```\n{}\n```", plain(children)),
        Kind::Quote => hanging("> ", "> ", &text(children)),
        Kind::List { start } => {
            let items = children.iter().map(block).filter(|item| !item.is_empty()).zip(u64::from(start.unwrap_or(0))..);
            let marked = items.map(|(item, number)| {
                let marker = if start.is_some() { format!("{number}. ") } else { "- ".into() };
                hanging(&marker, &" ".repeat(marker.len()), &item)
            });
            marked.collect::<Vec<_>>().join("\n")
        }
        Kind::Item | Kind::Table => joined(children, "\n"),
        Kind::Row => {
            let cells = children.iter().filter(|cell| matches!(cell, Node::Element(Kind::Cell { .. }, _)));
            format!("| {} |", cells.map(|cell| plain([cell]).replace('\n', " ")).collect::<Vec<_>>().join(" | "))
        }
        Kind::Rule => "---".into(),
        Kind::Page { number } => format!("[Page {number}]"),
        Kind::Notice { words } => format!("[{words}]"),
        _ => plain(children),
    }
}

fn hanging(first: &str, rest: &str, text: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{rest}")))
}
