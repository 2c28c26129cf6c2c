//! Sorts the app's expressions into groups that hold the same kind of row, to tell whose a property is.
//!
//! An array counts as its items, and a function as its result. What cannot be followed stays in a group of its own,
//! whose owner is then unknown.

use std::collections::HashMap;

use whittle_sandbox::Shape;

use super::tree::{Node, Tree};
use crate::check::EXAMPLES;

/// Props whose strings are names of columns.
const NAMING: [&str; 18] = [
    "show", "fields", "totals", "group", "image", "sum", "date", "end", "done", "x", "y", "series", "value", "column",
    "order", "link", "then", "tone",
];
/// Props that are objects whose keys are names of columns.
const KEYED: [&str; 9] = ["where", "columns", "totals", "names", "labels", "help", "initial", "input", "result"];
/// Props that hold actions on a row.
const ACTING: [&str; 6] = ["actions", "add", "move", "tick", "start", "stop"];
const SAME_ROWS: [&str; 21] = [
    "all",
    "one",
    "filter",
    "find",
    "findLast",
    "sort",
    "toSorted",
    "slice",
    "at",
    "reverse",
    "toReversed",
    "concat",
    "pop",
    "shift",
    "flat",
    "optional",
    "nullable",
    "nullish",
    "default",
    "label",
    "describe",
];
const VISITING: [&str; 12] = [
    "map",
    "flatMap",
    "filter",
    "find",
    "findLast",
    "findIndex",
    "forEach",
    "some",
    "every",
    "sort",
    "toSorted",
    "from",
];
const TAKING: [&str; 12] = [
    "push",
    "unshift",
    "concat",
    "includes",
    "indexOf",
    "default",
    "toBe",
    "toEqual",
    "toStrictEqual",
    "toMatchObject",
    "toContain",
    "toContainEqual",
];

pub(super) struct Flow<'t, 's> {
    tree: &'t Tree<'s>,
    /// The name that is being followed.
    key: &'t str,
    groups: Vec<Node>,
    /// Nodes that hold rows of a stored table.
    pub tables: Vec<(Node, String)>,
    /// Strings that name a column of the rows in another node, and the prop that each is in.
    pub words: Vec<(Node, Node, &'t str)>,
    /// The label of each action, its component, and a node for its input.
    actions: Vec<(&'t str, Node, Node)>,
}

impl<'t, 's> Flow<'t, 's> {
    pub fn new(tree: &'t Tree<'s>, key: &'t str) -> Self {
        let groups = tree.all().collect();
        let mut flow = Self { tree, key, groups, tables: Vec::new(), words: Vec::new(), actions: Vec::new() };
        let mut symbols = HashMap::new();
        for node in tree.all() {
            flow.join(node, tree[node].symbol.map(|symbol| *symbols.entry(symbol).or_insert(node)));
            flow.follow(node);
        }
        for call in tree.of(Shape::Call).filter(|&call| tree.file(call) == EXAMPLES) {
            flow.example(call);
        }
        flow
    }

    pub fn group(&self, mut node: Node) -> Node {
        while self.groups[node] != node {
            node = self.groups[node];
        }
        node
    }

    pub fn join(&mut self, node: Node, others: impl IntoIterator<Item = Node>) {
        for other in others {
            let (a, b) = (self.group(node), self.group(other));
            self.groups[a.max(b)] = a.min(b);
        }
    }

    fn follow(&mut self, node: Node) {
        let tree = self.tree;
        let children = tree[node].children.iter().copied();
        match (tree[node].shape, tree[node].text.as_str()) {
            (Shape::Binding, "of") | (Shape::Equality, _) => self.join(tree[node].children[0], children.take(2)),
            (Shape::Either, "&&") | (Shape::Conditional, _) => self.join(node, children.skip(1)),
            (Shape::Binding | Shape::Either | Shape::Array, _) => self.join(node, children),
            (Shape::Object, _) => self.join(node, children.filter(|&child| tree[child].shape == Shape::Either)),
            (Shape::Function, _) => {
                self.join(
                    node,
                    children.filter(|&child| tree[child].shape == Shape::Variable).chain([tree.last(node)]),
                );
            }
            (Shape::Return, _) => self.join(node, children.chain(tree.around(node, Shape::Function))),
            (Shape::Member, _) if matches!(tree.name(node), "" | "not") => self.join(node, children.take(1)),
            (Shape::Call, _) => self.call(node),
            (Shape::Opening, _) => self.component(node),
            _ => {}
        }
    }

    fn call(&mut self, call: Node) {
        let (tree, name) = (self.tree, self.tree.name(call));
        let (callee, arguments) = (tree[call].children[0], &tree[call].children[1..]);
        let first = arguments.first().copied();
        let parameter = |at| first.and_then(|function| tree.parameter(function, at));
        let Some(receiver) = tree.receiver(call) else {
            match name {
                "read" | "write" | "page" => {
                    self.join(call, [tree.last(call)]);
                    tree.parameter(tree.last(call), 0)
                        .into_iter()
                        .for_each(|given| self.join(given, input(tree, call)));
                }
                "reminder" => {
                    let row = tree.parameter(tree.last(call), 0);
                    tree.argument(call, 1).into_iter().for_each(|rows| self.join(rows, row));
                }
                "expect" | "String" => self.join(call, first),
                "fail" => {
                    let inputs = tree.ancestors(call).find_map(|operation| input(tree, operation));
                    inputs.into_iter().for_each(|inputs| self.name(tree.argument(call, 1), inputs, "fail"));
                }
                _ if tree.value(callee) != callee => {
                    self.join(call, [callee]);
                    for (at, &argument) in arguments.iter().enumerate() {
                        self.join(argument, tree.parameter(callee, at).or(input(tree, callee)));
                    }
                }
                _ => {}
            }
            return;
        };
        self.join(receiver, SAME_ROWS.contains(&name).then_some(call));
        self.join(receiver, parameter(0).filter(|_| VISITING.contains(&name)));
        self.join(receiver, parameter(1).filter(|_| matches!(name, "sort" | "toSorted" | "reduce")));
        self.join(receiver, arguments.iter().copied().filter(|_| TAKING.contains(&name)));
        match name {
            "map" | "flatMap" | "enum" | "object" | "array" | "objectContaining" | "arrayContaining" => {
                self.join(call, first);
            }
            "reduce" => self.join(call, arguments.iter().copied().chain(parameter(0))),
            _ => {}
        }
    }

    /// The opening tag stands for the component's rows, or for a form's inputs.
    fn component(&mut self, tag: Node) {
        let tree = self.tree;
        self.tables.extend(tree.text(tag, "table").map(|table| (tag, table.to_owned())));
        self.join(tag, ["query", "rows"].into_iter().chain(KEYED).filter_map(|prop| tree.get(tag, prop)));
        tree.get(tag, "run").into_iter().for_each(|run| self.run(tag, run));
        match tree.name(tag) {
            "Detail" if tree.entry(tag, "table").is_none() => self.join(tag, tree.get(tag, "row")),
            "Pivot" => self.name(tree.get(tag, "row"), tag, "row"),
            "Chart" => self.name(tree.get(tag, "label"), tag, "label"),
            "Button" => self.actions.extend(tree.text(tag, "label").map(|label| (label, tag, tag))),
            "Stat" | "Text" | "Badge" | "Progress" | "Filter" => return,
            _ => {}
        }
        NAMING.into_iter().for_each(|prop| self.name(tree.get(tag, prop), tag, prop));
        let settings = tree.get(tag, "columns").into_iter().flat_map(|columns| tree.entries(tree.value(columns)));
        let settings: Vec<_> = settings.map(|entry| tree.value(tree.last(entry))).collect();
        settings.iter().for_each(|&setting| self.name(tree.get(setting, "of"), tag, "of"));
        for tone in settings.into_iter().chain([tag]).filter_map(|holder| tree.get(holder, "tone")) {
            // `{ fail: "over" }` names a column by its value, and `{ status: { Late: "fail" } }` by its key.
            self.name(Some(tone), tag, "tone");
            for entry in tree.entries(tree.value(tone)) {
                let is_keyed = tree[tree.value(tree.last(entry))].shape == Shape::Object;
                if is_keyed { self.join(tag, [tone]) } else { self.name(Some(tree.last(entry)), tag, "tone") }
            }
        }
        let held = ACTING.into_iter().filter_map(|prop| tree.get(tag, prop));
        held.flat_map(|held| tree.within(tree.value(held))).for_each(|action| self.action(tag, tree.value(action)));
    }

    /// Its `run` property stands for its inputs.
    fn action(&mut self, tag: Node, action: Node) {
        let tree = self.tree;
        let Some(inputs) = tree.entry(action, "run") else {
            // With no `run`, `add` is the table's own.
            let is_add = tree.get(tag, "add").is_some_and(|add| tree.value(add) == action);
            return self.join(
                tag,
                ["input", "initial"].into_iter().filter_map(|prop| tree.get(action, prop).filter(|_| is_add)),
            );
        };
        let run = tree.last(inputs);
        self.run(inputs, run);
        self.actions.extend(tree.text(action, "label").map(|label| (label, tag, inputs)));
        let given: Vec<_> =
            ["input", "from", "initial"].into_iter().filter_map(|prop| tree.get(action, prop)).collect();
        self.join(inputs, given.iter().copied());
        self.name(tree.get(action, "ask"), inputs, "ask");
        ["when", "then"].into_iter().for_each(|prop| self.name(tree.get(action, prop), tag, prop));
        for entry in tree.get(action, "from").into_iter().flat_map(|from| tree.entries(tree.value(from))) {
            self.name(Some(tree.last(entry)), tag, "from");
        }
        // An input that is not given comes from the row's column of the same name.
        let has_key = |object: Node| tree.entry(tree.value(object), self.key).is_some();
        let takes =
            input(tree, run).is_some_and(has_key) || tree.string(run).is_some_and(|run| run.ends_with(".create"));
        if takes && !given.into_iter().any(has_key) {
            self.join(tag, [inputs]);
        }
    }

    fn run(&mut self, inputs: Node, run: Node) {
        match self.tree.string(run).map(|name| name.split_once('.').ok_or(name)) {
            Some(Ok((table, _))) => self.tables.push((inputs, table.to_owned())),
            Some(Err(name)) => self.join(inputs, operation(self.tree, name).and_then(|it| input(self.tree, it))),
            None => self.join(inputs, input(self.tree, run)),
        }
    }

    fn name(&mut self, value: Option<Node>, rows: Node, prop: &'t str) {
        let (tree, mut pending, mut seen) = (self.tree, Vec::from_iter(value), Vec::new());
        while let Some(node) = pending.pop().map(|node| tree.value(node)) {
            match tree[node].shape {
                _ if seen.contains(&node) => {}
                Shape::String | Shape::Template => self.words.push((node, rows, prop)),
                Shape::Array | Shape::Either | Shape::Conditional => pending.extend(&tree[node].children),
                _ => {}
            }
            seen.push(node);
        }
    }

    fn example(&mut self, call: Node) -> Option<()> {
        let tree = self.tree;
        let (receiver, named) = (tree.receiver(call)?, tree.string(tree.argument(call, 0)?)?);
        let (second, third) = (tree.argument(call, 1), tree.argument(call, 2));
        let with_id = || on_page(tree, receiver, |tag| tree.text(tag, "id") == Some(named));
        match tree.name(call) {
            "call" if let Some((table, verb)) = named.split_once('.') => {
                let given =
                    if verb == "list" { second.and_then(|it| tree.get(tree.value(it), "where")) } else { second };
                self.tables.extend(given.into_iter().chain([call]).map(|node| (node, table.to_owned())));
            }
            "call" => {
                let operation = operation(tree, named)?;
                self.join(call, [operation]);
                self.join(second?, input(tree, operation));
            }
            "rows" | "value" => self.join(call, with_id().first().copied()),
            "submit" => {
                let tag = *with_id().first()?;
                self.join(second?, [tree.get(tag, "add").and_then(|add| input(tree, add)).unwrap_or(tag)]);
            }
            "click" => {
                let action = |tag: Node| self.actions.iter().find(|action| (action.0, action.1) == (named, tag));
                let own = on_page(tree, receiver, |tag| action(tag).is_some());
                let editable = || on_page(tree, receiver, |tag| tree.entry(tag, "editable").is_some());
                let tag = own.first().copied().or_else(|| editable().last().copied())?;
                let inputs = action(tag).map_or(tag, |action| action.2);
                self.join(tag, second);
                self.join(inputs, third);
            }
            _ => {}
        }
        Some(())
    }
}

/// The declared inputs of an operation or a page.
pub(super) fn input(tree: &Tree<'_>, operation: Node) -> Option<Node> {
    let call = tree.value(operation);
    let at = match tree.name(call) {
        "read" | "write" => 1,
        "page" => 2,
        _ => return None,
    };
    let is_declaration = tree[call].shape == Shape::Call && tree.receiver(call).is_none();
    tree.argument(call, at).filter(|&inputs| is_declaration && inputs != tree.last(call))
}

pub(super) fn operation(tree: &Tree<'_>, name: &str) -> Option<Node> {
    let named = tree.of(Shape::Variable).filter(|&node| tree[node].text == name && tree.file(node) != EXAMPLES);
    named.map(|node| tree.value(node)).find(|&value| matches!(tree.name(value), "read" | "write"))
}

/// The wanted components of the page that an example has open, or of all pages if that cannot be told.
pub(super) fn on_page(tree: &Tree<'_>, page: Node, is_wanted: impl Fn(Node) -> bool) -> Vec<Node> {
    let path_of = |call: Node| (tree.name(call) == "page").then(|| tree.string(tree.argument(call, 0)?))?;
    let stem =
        |path: &str| path.split(['?', ':']).next().unwrap_or_default().trim_end_matches(char::is_numeric).to_owned();
    let calls = std::iter::successors(Some(tree.value(page)), |&call| Some(tree.value(tree.receiver(call)?)));
    let open = calls.take(16).find_map(path_of).map(stem);
    let all: Vec<_> = tree.of(Shape::Opening).filter(|&tag| is_wanted(tag)).collect();
    let here: Vec<_> =
        all.iter().copied().filter(|&tag| tree.ancestors(tag).find_map(path_of).map(stem) == open).collect();
    if here.is_empty() { all } else { here }
}
