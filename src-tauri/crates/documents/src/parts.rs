//! Divides a long file into parts that the window can draw at once.

use crate::{Kind, Node};

/// In bytes of text, with each element counted as a few words.
const PART: usize = 150_000;
const ELEMENT: usize = 25;

pub(crate) fn divide(chapters: Vec<Vec<Node>>) -> Vec<Vec<Node>> {
    chapters.into_iter().flat_map(group).collect()
}

fn weight(node: &Node) -> usize {
    match node {
        Node::Text(text) => text.len(),
        Node::Element(_, children) => ELEMENT + children.iter().map(weight).sum::<usize>(),
    }
}

fn group(nodes: Vec<Node>) -> Vec<Vec<Node>> {
    let (mut groups, mut filled) = (Vec::<Vec<Node>>::new(), 0);
    for node in nodes.into_iter().flat_map(split) {
        let weight = weight(&node);
        // A part that is nearly full ends where a section or a page does.
        let is_start = matches!(node, Node::Element(Kind::Heading { .. } | Kind::Page { .. }, _));
        match groups.last_mut() {
            Some(group) if filled + weight <= if is_start { PART * 3 / 4 } else { PART } => group.push(node),
            _ => {
                groups.push(vec![node]);
                filled = 0;
            }
        }
        filled += weight;
    }
    groups
}

/// One node that is too much for a part becomes several of its kind.
fn split(node: Node) -> Vec<Node> {
    if weight(&node) <= PART {
        return vec![node];
    }
    match node {
        Node::Text(text) => {
            let (mut pieces, mut rest) = (Vec::new(), text.as_str());
            while !rest.is_empty() {
                let most = rest.floor_char_boundary(PART / 2);
                let gap = || rest[..most].rfind('\n').or_else(|| rest[..most].rfind(' '));
                let end = if most == rest.len() { most } else { gap().map_or(most, |at| at + 1) };
                pieces.push(Node::Text(rest[..end].to_owned()));
                rest = &rest[end..];
            }
            pieces
        }
        Node::Element(mut kind, children) => {
            let piece = |children: Vec<Node>| {
                let own = kind.clone();
                if let Kind::List { start: Some(start) } = &mut kind {
                    *start = start.saturating_add(children.len() as u32);
                }
                Node::Element(own, children)
            };
            group(children).into_iter().map(piece).collect()
        }
    }
}
