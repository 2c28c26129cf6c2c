//! Every place in the source that means one field, and those of which that cannot be told.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::Range,
};

use whittle_sandbox::Shape;
use whittle_store::Result;

use super::{
    Subject,
    flow::{Flow, input, operation},
    queries::{self, Query, STAND_IN},
    tree::{Edits, Node, Tree},
};
use crate::{
    check::EXAMPLES,
    data::{
        Probe,
        tokens::{quote, tokens},
    },
    manifest,
};

const UNCLEAR: &str = "This may or may not mean the field.";
const OURS: u8 = 1;
const OTHERS: u8 = 2;

pub(super) enum Use<'t> {
    /// A property of an object.
    Key(Node),
    Member(Node),
    /// Part of a string in a prop.
    Word {
        node: Node,
        range: Range<usize>,
        prop: &'t str,
    },
}

impl Use<'_> {
    pub fn node(&self) -> Node {
        let (Self::Key(node) | Self::Member(node) | Self::Word { node, .. }) = *self;
        node
    }
}

/// The stat or chart in whose props the node stands.
pub(super) fn figure(tree: &Tree<'_>, node: Node) -> Option<Node> {
    tree.around(node, Shape::Opening).filter(|&tag| matches!(tree.name(tag), "Stat" | "Chart" | "Heatmap" | "Pivot"))
}

pub(super) struct Uses<'t, 's> {
    pub flow: Flow<'t, 's>,
    /// Each statement, with its tokens that mean the field.
    pub sql: Vec<(Query<'s>, BTreeSet<usize>)>,
    pub code: Vec<Use<'t>>,
    /// Where an intent of app.toml names it.
    pub intents: Vec<Range<usize>>,
    owners: HashMap<Node, u8>,
}

impl<'t, 's> Uses<'t, 's> {
    /// What is unclear becomes an obstacle in `edits`.
    pub fn find(edits: &mut Edits<'t, 's>, subject: &Subject<'_>, name: &'t str) -> Result<Self> {
        let tree = edits.tree;
        let flow = Flow::new(tree, name);
        let mut uses = Self { flow, sql: Vec::new(), code: Vec::new(), intents: Vec::new(), owners: HashMap::new() };
        for (node, table) in uses.flow.tables.clone() {
            uses.own(node, owner(subject, &table, name));
        }
        uses.in_sql(edits, subject, name)?;
        uses.in_code(edits, name, subject.is_retry);
        let qualified = format!("{}.{name}", subject.table.name);
        for node in
            tree.of(Shape::String).filter(|&it| tree[it].text == qualified && tree.name(tree[it].parent) == "suggest")
        {
            let end = tree[node].range.end - 1;
            uses.code.push(Use::Word { node, range: end - name.len()..end, prop: "suggest" });
        }
        uses.in_manifest(tree, subject, name);
        Ok(uses)
    }

    fn own(&mut self, node: Node, owner: u8) {
        *self.owners.entry(self.flow.group(node)).or_default() |= owner;
    }

    fn owner(&self, node: Node) -> u8 {
        self.owners.get(&self.flow.group(node)).copied().unwrap_or(0)
    }

    /// Whether the rows in `node` have the field.
    pub fn holds(&self, node: Node) -> bool {
        self.owner(node) == OURS
    }

    fn in_sql(&mut self, edits: &mut Edits<'t, 's>, subject: &Subject<'_>, name: &str) -> Result<()> {
        let (tree, table) = (edits.tree, &subject.table.name);
        let rename = format!("alter table {} rename column {} to {STAND_IN}", quote(table), quote(name));
        let is_column = subject.table.column(name).is_some();
        let (before, renamed) = (subject.probing("")?, subject.probing(if is_column { &rename } else { "" })?);
        // A fragment is read once for each statement that uses it, and all must agree.
        let mut verdicts: BTreeMap<(&str, usize), u8> = BTreeMap::new();
        let mut unread = Vec::new();
        for query in queries::all(tree) {
            let Ok(was) = before.probe(&query.sql) else {
                unread.push(query);
                continue;
            };
            let Some((ours, now)) = query.resolve(name, &was, &renamed) else {
                edits.block_at(query.file, query.start(), UNCLEAR);
                continue;
            };
            let all = query.tokens();
            for at in query.spelled(name) {
                match query.place_of(&all[at]) {
                    Some(place) => {
                        *verdicts.entry((query.file, place.start)).or_default() |=
                            if ours.contains(&at) { OURS } else { OTHERS };
                    }
                    None => edits.block_at(query.file, query.start(), UNCLEAR),
                }
            }
            if let Some(node) = query.node {
                let found = was.columns.iter().position(|(column, _)| column == name);
                let result = found.map(|at| if now.columns[at].0 == name { OTHERS } else { OURS });
                self.own(node, result.unwrap_or_else(|| listed(&was).map_or(0, |table| owner(subject, table, name))));
                // An operation's input is the field's if the operation stores the field.
                if !ours.is_empty() && all[0].is_any(&["insert", "update"]) {
                    tree.ancestors(node).filter_map(|at| input(tree, at)).for_each(|inputs| self.own(inputs, OURS));
                }
            }
            self.sql.push((query, ours));
        }
        // In SQL that is put together at run time, only a name that nothing else has is certain.
        let is_unique = is_column
            && subject.schema.tables.iter().all(|other| owner(subject, &other.name, name) != OTHERS)
            && subject.schema.table(name).is_none()
            && !verdicts.values().any(|verdict| verdict & OTHERS != 0)
            && !unread.iter().any(|query| query.aliases(name));
        for query in unread.into_iter().filter(|_| is_column) {
            let (all, mut ours) = (query.tokens(), BTreeSet::new());
            for at in query.spelled(name) {
                match query.place_of(&all[at]).map(|place| place.start) {
                    Some(start) if verdicts.contains_key(&(query.file, start)) => {}
                    Some(_) if is_unique => drop(ours.insert(at)),
                    start => edits.block_at(query.file, start.unwrap_or(query.start()), UNCLEAR),
                }
            }
            self.sql.push((query, ours));
        }
        let disputed = verdicts.into_iter().filter(|(_, verdict)| *verdict == OURS | OTHERS);
        disputed.for_each(|((file, at), _)| edits.block_at(file, at, UNCLEAR));
        Ok(())
    }

    fn in_code(&mut self, edits: &mut Edits<'t, 's>, name: &str, is_retry: bool) {
        let tree = edits.tree;
        let keys: Vec<_> = tree.of(Shape::Property).filter(|&key| tree.name(key) == name).collect();
        let is_pattern = |object: Node| {
            let binding = &tree[tree[object].parent];
            binding.shape == Shape::Binding && binding.children[0] == object
        };
        let objects = keys.iter().map(|&key| tree[key].parent);
        let made: HashSet<_> = objects.filter(|&object| !is_pattern(object)).map(|it| self.flow.group(it)).collect();
        let mut found: Vec<_> = keys.iter().map(|&key| (Use::Key(key), key, tree[key].parent)).collect();
        for member in tree.of(Shape::Member).filter(|&member| tree.name(member) == name) {
            let (parent, object) = (&tree[tree[member].parent], tree[member].children[0]);
            let is_method = parent.shape == Shape::Call && parent.children[0] == member;
            let is_global = tree[object].shape == Shape::Variable && tree[object].symbol.is_none();
            if name == "length" && self.holds(object) && tree.file(member) != EXAMPLES {
                // A list of rows is not told from a row.
                edits.block(member, UNCLEAR);
            } else if !is_method && !is_global {
                found.push((Use::Member(member), member, object));
            }
        }
        for &(node, rows, prop) in &self.flow.words {
            let (text, start) = (tree.spelling(node), tree[node].range.start + 1);
            let inside = &text[1..text.len() - 1];
            let is_it = |at: usize| match prop {
                "order" => true,
                "link" | "then" => inside[..at].ends_with(':'),
                _ => inside == name,
            };
            let words = tokens(inside).filter(|word| word.text == name && is_it(word.start));
            let ranges = words.map(|word| start + word.start..start + word.end());
            found.extend(ranges.map(|range| (Use::Word { node, range, prop }, node, rows)));
        }
        let mut others = HashSet::new();
        for (found, node, rows) in found {
            match self.owner(rows) {
                OURS => self.code.push(found),
                0 if is_retry && tree.file(node) == EXAMPLES => self.code.push(found),
                // Examples are run, so a miss there shows.
                _ if tree.file(node) == EXAMPLES => {}
                owner if owner == OTHERS || (owner == 0 && made.contains(&self.flow.group(rows))) => {
                    others.insert(node);
                }
                _ => edits.block(node, UNCLEAR),
            }
        }
        for found in &self.code {
            if let Use::Word { node, .. } = found
                && others.contains(node)
            {
                edits.block(*node, "This names the field, and another of the same name.");
            }
        }
        // A name that is passed around as text could end up anywhere.
        for node in tree.of(Shape::String).filter(|&node| tree[node].text == name && tree.file(node) != EXAMPLES) {
            let parent = tree.holder(node);
            let is_loose = match tree[parent].shape {
                Shape::Array | Shape::Binding | Shape::Function | Shape::Return => true,
                Shape::Call => tree.value(tree[parent].children[0]) != tree[parent].children[0],
                _ => false,
            };
            if is_loose && !self.flow.words.iter().any(|word| word.0 == node) {
                edits.block(node, UNCLEAR);
            }
        }
    }

    fn in_manifest(&mut self, tree: &Tree<'_>, subject: &Subject<'_>, name: &str) {
        #[derive(serde::Deserialize)]
        struct Intent {
            run: String,
            field: toml::Spanned<String>,
        }
        #[derive(serde::Deserialize)]
        struct Intents {
            intents: Vec<Intent>,
        }
        let read = toml::from_str::<Intents>(tree.source.get(manifest::FILE).unwrap_or_default());
        for Intent { run, field } in read.map(|read| read.intents).unwrap_or_default() {
            let is_ours = match run.split_once('.') {
                Some((table, _)) => table == subject.table.name,
                None => operation(tree, &run).and_then(|it| input(tree, it)).is_some_and(|inputs| self.holds(inputs)),
            };
            self.intents.extend((is_ours && field.get_ref() == name).then(|| field.span()));
        }
    }
}

fn owner(subject: &Subject<'_>, table: &str, name: &str) -> u8 {
    match subject.schema.table(table) {
        Some(table) if table.name == subject.table.name => OURS,
        Some(table) if table.column(name).is_some() || table.tags_called(name).is_some() => OTHERS,
        _ => 0,
    }
}

/// The table whose rows a query lists: the one whose `id` it selects first.
pub(super) fn listed(probe: &Probe) -> Option<&str> {
    let mut origins = probe.columns.iter().filter_map(|(_, origin)| origin.as_ref());
    origins.find(|(_, column)| column == "id").map(|(table, _)| table.as_str())
}
