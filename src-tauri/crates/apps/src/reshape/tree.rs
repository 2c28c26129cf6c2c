//! All of an app's code as one syntax tree, and edits to the text under it.

use std::{collections::HashMap, ops::Range};

use serde_json::json;
use whittle_sandbox::{Shape, Syntax, syntax};
use whittle_store::Result;

use crate::{Problem, Source, check::EXAMPLES};

pub(super) type Node = usize;

pub(super) struct Tree<'s> {
    pub source: &'s Source,
    nodes: Vec<Syntax>,
    files: Vec<&'s str>,
    /// The value that each symbol is declared with.
    definitions: HashMap<usize, Node>,
}

impl std::ops::Index<Node> for Tree<'_> {
    type Output = Syntax;

    fn index(&self, node: Node) -> &Syntax {
        &self.nodes[node]
    }
}

impl<'s> Tree<'s> {
    pub fn new(source: &'s Source) -> Self {
        let mut tree = Self { source, nodes: Vec::new(), files: Vec::new(), definitions: HashMap::new() };
        for (path, text) in source.code() {
            let base = tree.nodes.len();
            for mut node in syntax(path, text) {
                node.children.iter_mut().chain([&mut node.parent]).chain(&mut node.symbol).for_each(|at| *at += base);
                tree.nodes.push(node);
                tree.files.push(path);
            }
        }
        let declaration = |node: Node| {
            let (name, last) = (*tree[node].children.first()?, *tree[node].children.last()?);
            match tree[node].shape {
                Shape::Function => Some((name, node)),
                Shape::Binding if name != last => Some((name, last)),
                _ => None,
            }
        };
        let declared: Vec<_> = tree.all().filter_map(declaration).collect();
        let exported = |import: Node| {
            let &[name, local] = &tree[import].children[..] else { return None };
            let is_it = |(other, _): &&(Node, Node)| {
                tree[*other].text == tree[name].text
                    && tree.file(*other) != EXAMPLES
                    && tree.around(tree[*other].parent, Shape::Function).is_none()
            };
            let line = tree.spelling(tree[import].parent);
            line.contains(['/']).then_some(()).filter(|()| !line.contains("whittle/"))?;
            Some((tree[local].symbol?, tree[declared.iter().find(is_it)?.0].symbol?))
        };
        let imports: HashMap<_, _> = tree.of(Shape::Import).filter_map(exported).collect();
        tree.definitions = declared.iter().rev().filter_map(|&(name, to)| Some((tree[name].symbol?, to))).collect();
        for symbol in tree.nodes.iter_mut().filter_map(|node| node.symbol.as_mut()) {
            *symbol = imports.get(symbol).copied().unwrap_or(*symbol);
        }
        tree
    }

    pub fn all(&self) -> Range<Node> {
        0..self.nodes.len()
    }

    pub fn of(&self, shape: Shape) -> impl Iterator<Item = Node> {
        self.all().filter(move |&node| self[node].shape == shape)
    }

    pub fn file(&self, node: Node) -> &'s str {
        self.files[node]
    }

    pub fn spelling(&self, node: Node) -> &'s str {
        &self.source.get(self.file(node)).unwrap_or_default()[self[node].range.clone()]
    }

    pub fn ancestors(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&at| Some(self[at].parent).filter(|&parent| parent != at)).skip(1)
    }

    pub fn around(&self, node: Node, shape: Shape) -> Option<Node> {
        self.ancestors(node).find(|&at| self[at].shape == shape)
    }

    /// What receives the node's value, past any choice between it and another.
    pub fn holder(&self, node: Node) -> Node {
        self.ancestors(node).find(|&at| !matches!(self[at].shape, Shape::Conditional | Shape::Either)).unwrap_or(node)
    }

    /// The node and everything in it.
    pub fn within(&self, node: Node) -> Range<Node> {
        let last = std::iter::successors(Some(node), |&at| self[at].children.last().copied()).last();
        node..last.unwrap_or(node) + 1
    }

    /// What a variable was declared as, and any other expression itself.
    pub fn value(&self, node: Node) -> Node {
        let step = |&at: &Node| match self[at].shape {
            Shape::Variable => self.definitions.get(&self[at].symbol?).copied(),
            Shape::Either if self[at].text.is_empty() => self[at].children.first().copied(),
            _ => None,
        };
        std::iter::successors(Some(node), step).take(8).last().unwrap_or(node)
    }

    pub fn string(&self, node: Node) -> Option<&str> {
        let node = &self[self.value(node)];
        matches!(node.shape, Shape::String | Shape::Template).then_some(&node.text)
    }

    /// The name of an element, attribute or property, the key of a member, or what a call calls.
    pub fn name(&self, node: Node) -> &str {
        let Some(&child) = self[node].children.get(usize::from(self[node].shape == Shape::Member)) else { return "" };
        match (self[node].shape, self[child].shape) {
            (Shape::Call, Shape::Member) => self.name(child),
            (Shape::Opening | Shape::Call, Shape::Variable) | (_, Shape::Name | Shape::String) => &self[child].text,
            _ => "",
        }
    }

    /// The attributes of an element, or the properties of an object.
    pub fn entries(&self, node: Node) -> impl Iterator<Item = Node> {
        let children = self[node].children.iter().copied();
        children.filter(|&child| matches!(self[child].shape, Shape::Attribute | Shape::Property))
    }

    pub fn entry(&self, node: Node, name: &str) -> Option<Node> {
        self.entries(node).find(|&entry| self.name(entry) == name)
    }

    pub fn last(&self, node: Node) -> Node {
        self[node].children.last().copied().unwrap_or(node)
    }

    pub fn get(&self, node: Node, name: &str) -> Option<Node> {
        self.entry(node, name).map(|entry| self.last(entry))
    }

    pub fn text(&self, node: Node, name: &str) -> Option<&str> {
        self.string(self.get(node, name)?)
    }

    pub fn argument(&self, call: Node, at: usize) -> Option<Node> {
        self[call].children.get(at + 1).copied()
    }

    pub fn receiver(&self, call: Node) -> Option<Node> {
        let callee = &self[*self[call].children.first()?];
        (callee.shape == Shape::Member).then(|| callee.children[0])
    }

    pub fn parameter(&self, function: Node, at: usize) -> Option<Node> {
        let children = &self[self.value(function)].children;
        self[*children.iter().find(|&&child| self[child].shape == Shape::Parameters)?].children.get(at).copied()
    }

    /// Whether the string or template is the `sql` of a tagged one.
    pub fn is_sql(&self, node: Node) -> bool {
        self[self[node].parent].shape == Shape::Tagged
    }
}

/// Changes to the source, and the places where none could be worked out.
pub(super) struct Edits<'t, 's> {
    pub tree: &'t Tree<'s>,
    changes: Vec<(&'s str, Range<usize>, String)>,
    obstacles: Vec<(&'s str, usize, String)>,
}

impl<'t, 's> Edits<'t, 's> {
    pub fn new(tree: &'t Tree<'s>) -> Self {
        Self { tree, changes: Vec::new(), obstacles: Vec::new() }
    }

    pub fn change(&mut self, file: &'s str, range: Range<usize>, text: impl Into<String>) {
        self.changes.push((file, range, text.into()));
    }

    pub fn replace(&mut self, node: Node, text: impl Into<String>) {
        self.change(self.tree.file(node), self.tree[node].range.clone(), text);
    }

    pub fn after(&mut self, node: Node, text: impl Into<String>) {
        let end = self.tree[node].range.end;
        self.change(self.tree.file(node), end..end, text);
    }

    /// A JSX attribute's quotes take no escapes.
    pub fn set_string(&mut self, node: Node, value: &str) {
        let (tree, quoted) = (self.tree, json!(value).to_string());
        let text = tree.source.get(tree.file(node)).unwrap_or_default();
        let is_bare =
            tree[tree[node].parent].shape == Shape::Attribute && text[..tree[node].range.start].ends_with('=');
        self.replace(node, if is_bare && quoted.contains(['\\', '&']) { format!("{{{quoted}}}") } else { quoted });
    }

    /// Adds an item to an array or an object.
    pub fn append(&mut self, list: Node, item: &str) {
        let (tree, last) = (self.tree, self.tree.last(list));
        if last == list {
            let inside = tree[list].range.start + 1;
            return self.change(tree.file(list), inside..inside, item);
        }
        let before = &tree.spelling(list)[..tree[last].range.start - tree[list].range.start];
        let gap = &before[before.trim_end().len()..];
        self.after(last, format!(",{}{item}", if gap.is_empty() { " " } else { gap }));
    }

    /// Takes out an item with its comma, or an attribute, element or statement with the space before it.
    pub fn delete(&mut self, node: Node) {
        let (tree, Range { start, end }) = (self.tree, self.tree[node].range.clone());
        let text = tree.source.get(tree.file(node)).unwrap_or_default();
        let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
        let range = match tree[tree[node].parent].shape {
            Shape::Array | Shape::Object if after.starts_with(',') => {
                let past = text.len() - after.len() + 1;
                if before.ends_with('[') && !text[before.len()..start].contains('\n') {
                    start..text.len() - text[past..].trim_start().len()
                } else {
                    before.len()..past
                }
            }
            Shape::Array | Shape::Object => before.strip_suffix(',').unwrap_or(before).len()..end,
            _ => before.len()..end,
        };
        self.change(tree.file(node), range, "");
    }

    pub fn block_at(&mut self, file: &'s str, offset: usize, why: &str) {
        self.obstacles.push((file, offset, why.to_owned()));
    }

    pub fn block(&mut self, node: Node, why: &str) {
        self.block_at(self.tree.file(node), self.tree[node].range.start, why);
    }

    /// The new source, or each line that stands in the way. What lies in deleted text no longer counts.
    pub fn finish(mut self) -> Result<Result<Source, Vec<Problem>>> {
        let original = self.tree.source;
        let is_deleted = |file: &str, at: usize| {
            self.changes.iter().any(|(path, range, text)| *path == file && text.is_empty() && range.contains(&at))
        };
        self.obstacles.sort();
        let standing = self.obstacles.iter().filter(|(file, at, _)| !is_deleted(file, *at));
        let mut lines: Vec<_> = standing.map(|(file, at, why)| line(original, file, *at, why)).collect();
        lines.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        if !lines.is_empty() {
            return Ok(Err(lines));
        }
        self.changes.sort_by_key(|(file, range, _)| (*file, range.start, !range.is_empty(), usize::MAX - range.end));
        self.changes.dedup();
        let mut source = original.clone();
        for changes in self.changes.chunk_by(|a, b| a.0 == b.0) {
            let (old, mut new, mut done) = (original.get(changes[0].0).unwrap_or_default(), String::new(), 0);
            for (_, range, text) in changes {
                if range.start >= done {
                    new.extend([&old[done..range.start], text]);
                    done = range.end;
                }
            }
            source.set(changes[0].0, new + &old[done..])?;
        }
        Ok(Ok(source))
    }
}

fn line(source: &Source, file: &str, offset: usize, why: &str) -> Problem {
    let text = source.get(file).unwrap_or_default();
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let excerpt = text[start..].lines().next().map(|line| line.trim().chars().take(240).collect());
    Problem { excerpt, ..Problem::at_offset(file, text, offset, why) }
}
