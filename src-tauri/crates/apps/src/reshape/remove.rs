//! Removes a field from wherever it is only listed, charted or given a made-up value. Any other use stands in the way.

use std::ops::Range;

use whittle_sandbox::Shape;
use whittle_store::Result;

use super::{
    Plan, Subject, invalid,
    migration::{Objects, name},
    queries::{Query, inserted, opener, with_comma},
    rename::shown_label,
    spec,
    tree::{Edits, Node},
    uses::{Use, Uses, figure},
};
use crate::{
    check::{EXAMPLES, SAMPLE},
    data::{
        migrate::Migration,
        tokens::{Token, find},
    },
    locale::label,
    manifest,
};

const USED: &str = "The app’s code uses the field here.";

pub(super) fn plan<'t>(edits: &mut Edits<'t, '_>, subject: &Subject<'_>, field: &'t str) -> Result<Plan> {
    let (tree, table) = (edits.tree, subject.table);
    let said = shown_label(tree, &table.name, field);
    let is_last = table.columns.iter().all(|column| table.keeps(column) || column.name == field);
    if table.column(field).is_some_and(|column| column.key || is_last) {
        return Err(invalid("field", format!("“{said}” is what tells the rows of {} apart, so it stays.", table.name)));
    }
    let uses = Uses::find(edits, subject, field)?;
    for (query, ours) in &uses.sql {
        let all = query.tokens();
        for &at in ours {
            match cuts(edits, query, &all, at) {
                Some(cuts) => cuts.into_iter().for_each(|place| edits.change(query.file, place, "")),
                None => {
                    edits.block_at(query.file, query.place_of(&all[at]).map_or(query.start(), |it| it.start), USED);
                    query.node.into_iter().for_each(|node| drop_figure(edits, node));
                }
            }
        }
    }
    for found in &uses.code {
        let node = found.node();
        let parent = tree[node].parent;
        let describes = |tag: Node| {
            let props = ["columns", "labels", "help", "initial", "totals", "names"].into_iter();
            props.filter_map(|prop| tree.get(tag, prop)).any(|value| tree.value(value) == parent)
        };
        match *found {
            Use::Key(_) if tree.file(node) == EXAMPLES || tree.of(Shape::Opening).any(describes) => edits.delete(node),
            Use::Word { prop: "show" | "fields" | "totals" | "ask" | "y", .. }
                if tree[parent].shape == Shape::Array && tree[parent].children.len() > 1 =>
            {
                edits.delete(node);
            }
            Use::Word { prop: "order", .. }
                if tree[parent].shape == Shape::Attribute && tree[node].shape == Shape::String =>
            {
                let terms = tree[node].text.split(',').map(str::trim);
                let kept: Vec<_> = terms.filter(|term| term.split_whitespace().next() != Some(field)).collect();
                if kept.is_empty() { edits.delete(parent) } else { edits.set_string(node, &kept.join(", ")) }
            }
            Use::Word { prop: "image" | "group" | "sum", .. }
                if tree[parent].shape == Shape::Attribute && tree.name(tree[parent].parent) != "Board" =>
            {
                edits.delete(parent);
            }
            _ => {
                edits.block(node, USED);
                drop_figure(edits, node);
            }
        }
    }
    uses.intents.iter().for_each(|place| edits.block_at(manifest::FILE, place.start, "This intent fills the field."));
    let sql = match table.tags_called(field) {
        Some(tags) => {
            let users = subject
                .schema
                .tables
                .iter()
                .filter(|other| other.columns.iter().any(|column| column.references.as_ref() == Some(&tags.table)));
            let is_alone = users.count() == 1
                && !tree.source.code().any(|(_, text)| text.contains(&format!("table=\"{}\"", tags.table)));
            let gone: Vec<_> = [&tags.link].into_iter().chain(is_alone.then_some(&tags.table)).collect();
            for (query, _) in uses.sql.iter().filter(|(query, _)| query.file == SAMPLE) {
                if gone.iter().any(|table| find(&query.tokens(), &["into", table]).is_some()) {
                    let rest = &tree.source.get(SAMPLE).unwrap_or_default()[query.start() + query.sql.len()..];
                    let end = rest.len() - rest.trim_start_matches([';', '\n', ' ']).len();
                    edits.change(SAMPLE, query.start()..query.start() + query.sql.len() + end, "");
                }
            }
            gone.iter().map(|table| format!("drop table {};\n", name(table))).collect()
        }
        None => Objects::of(subject).drop_column(field).unwrap_or_else(|rules| {
            rules.iter().for_each(|rule| block_rule(edits, rule, "A rule ties the field to another."));
            String::new()
        }),
    };
    spec::remove(edits, &table.name, field);
    let summary = format!("Remove the field “{said}” from {}", label(&table.name));
    Ok(Plan { summary, slug: format!("remove_{field}"), sql, notes: Vec::new() })
}

/// Points at a rule of the schema where it was written, or at the last migration if it has been respelled since.
pub(super) fn block_rule(edits: &mut Edits<'_, '_>, rule: &str, why: &str) {
    let all = Migration::all(edits.tree.source).unwrap_or_default();
    let first = rule.lines().next().unwrap_or_default().to_ascii_lowercase();
    let written = all.iter().rev().find_map(|it| Some((it.file, it.sql.to_ascii_lowercase().find(&first)?)));
    let (file, at) = written.or(all.last().map(|last| (last.file, 0))).unwrap_or((manifest::FILE, 0));
    edits.block_at(file, at, &if written.is_some() { why.to_owned() } else { format!("{why} It is: {rule}") });
}

/// What to cut, if the column at `at` is only given a made-up value, or is a whole item of a select.
fn cuts(edits: &Edits<'_, '_>, query: &Query<'_>, all: &[Token<'_>], at: usize) -> Option<Vec<Range<usize>>> {
    if let Some((position, lists)) = inserted(all, at) {
        (matches!(query.file, SAMPLE | EXAMPLES) && lists[0].len() > 1).then_some(())?;
        return lists.iter().map(|list| query.place(with_comma(list, position))).collect();
    }
    // These go by a column's position, or by all of them together.
    let is_positional = |pair: &[Token<'_>]| {
        pair[0].is_any(&["distinct", "union", "intersect", "except", "insert"])
            || (pair[0].is("by") && pair[1].text.parse::<u8>().is_ok())
    };
    let is_value = query.node.is_some_and(|node| edits.tree.name(edits.tree[node].parent) == "value");
    opener(all, at).filter(|&word| all[word].is("select") && !is_value && !all.windows(2).any(is_positional))?;
    let first = if all[at - 1].is(".") { at - 2 } else { at };
    let cut = match (all[first - 1], all.get(at + 1)?) {
        (before, after) if before.is(",") && after.is_any(&[",", "from"]) => before.start..all[at].end(),
        (before, after) if before.is("select") && after.is(",") => all[first].start..all.get(at + 2)?.start,
        _ => return None,
    };
    Some(vec![query.place(cut)?])
}

/// A figure that is drawn straight from the field goes with it, and so does what the examples expect of it.
fn drop_figure(edits: &mut Edits<'_, '_>, node: Node) {
    let tree = edits.tree;
    let Some(tag) = figure(tree, node) else { return };
    let (element, id) = (tree[tag].parent, tree.text(tag, "id"));
    if tree[tree[element].parent].shape != Shape::Element {
        return;
    }
    edits.delete(element);
    let reads = |&call: &Node| {
        tree.file(call) == EXAMPLES
            && matches!(tree.name(call), "value" | "rows" | "text")
            && id.is_some()
            && tree.argument(call, 0).and_then(|named| tree.string(named)) == id
            && tree
                .receiver(call)
                .is_some_and(|page| super::flow::on_page(tree, page, |it| tree.text(it, "id") == id).contains(&tag))
    };
    tree.of(Shape::Call)
        .filter(reads)
        .filter_map(|call| tree.around(call, Shape::Statement))
        .for_each(|it| edits.delete(it));
}
