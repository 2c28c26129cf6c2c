//! Adds, renames or removes one of a field's choices. The list is a check, so the table is made again.

use std::{collections::HashSet, ops::Range};

use serde_json::json;
use whittle_locale::fold;
use whittle_sandbox::Shape;
use whittle_store::Result;

use super::{
    Plan, Subject, invalid,
    migration::{Objects, name},
    queries::{inserted, opener, span, with_comma},
    rename::shown_label,
    spec,
    tree::{Edits, Node, Tree},
    uses::{Use, Uses},
    words,
};
use crate::{
    check::{EXAMPLES, SAMPLE},
    data::tokens::{Token, bracketed, find, literal},
    locale::label,
    problem::suggest,
};

const UNCLEAR: &str = "This may or may not mean the choice.";
const USED: &str = "The app’s code uses the choice here.";

#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Add(&'a str),
    Rename(&'a str, &'a str),
    Remove(&'a str, Option<&'a str>),
}

/// A choice as it is stored, if it is not among `offered`.
pub(super) fn fresh(typed: &str, offered: &[String]) -> Result<String> {
    let choice = words(typed, "choice")?;
    match offered.iter().find(|other| fold(other) == fold(&choice)) {
        Some(other) => Err(invalid("choice", format!("“{other}” is one of the choices already."))),
        None => Ok(choice),
    }
}

pub(super) fn plan<'t>(
    edits: &mut Edits<'t, '_>,
    subject: &Subject<'_>,
    field: &'t str,
    change: Change<'_>,
) -> Result<Plan> {
    let said = shown_label(edits.tree, &subject.table.name, field);
    let column = subject.table.column(field).filter(|column| column.choices.first().is_some_and(|it| it.is_string()));
    let column = column.ok_or_else(|| invalid("field", format!("“{said}” is not a choice between words.")))?;
    let offered: Vec<_> = column.choices.iter().filter_map(|choice| choice.as_str().map(str::to_owned)).collect();
    let known = |typed: &str, among: &[String], part: &str| {
        let found = among.iter().find(|it| *it == typed).or(among.iter().find(|it| fold(it) == fold(typed.trim())));
        let unknown = || invalid(part, format!("“{typed}” is not one of the choices. {}", suggest(typed, among)));
        found.cloned().ok_or_else(unknown)
    };
    let (Change::Add(typed) | Change::Rename(typed, _) | Change::Remove(typed, _)) = change;
    let old = if let Change::Add(_) = change { fresh(typed, &offered)? } else { known(typed, &offered, "choice")? };
    let others: Vec<_> = offered.iter().filter(|other| **other != old).cloned().collect();
    let of = format!("{said} in {}", label(&subject.table.name));
    let (new, verb, summary) = match change {
        Change::Add(_) => (None, "add", format!("Add the choice “{old}” to {of}")),
        Change::Rename(_, to) => {
            let to = fresh(to, if to.trim() == old { &offered } else { &others })?;
            (Some(to.clone()), "rename", format!("Rename the choice “{old}” of {of} to “{to}”"))
        }
        Change::Remove(..) if others.is_empty() => {
            return Err(invalid("choice", "That is the only choice. Remove the field instead."));
        }
        Change::Remove(_, None) if column.not_null => {
            return Err(invalid("to", format!("“{said}” is required. Say which choice the rows with “{old}” get.")));
        }
        Change::Remove(_, to) => {
            let to = to.map(|to| known(to, &others, "to")).transpose()?;
            let become_ = to.as_ref().map_or_else(|| "blank".to_owned(), |to| format!("“{to}”"));
            (to, "remove", format!("Remove the choice “{old}” from {of}, making its rows {become_}"))
        }
    };
    let edit = Edit { change, field, old: &old, new: new.as_deref(), offered: &offered };
    let sql = edit.migration(edits, subject);
    // Whether a name means the field matters here only where a choice stands beside it.
    let mut uses = Uses::find(&mut Edits::new(edits.tree), subject, field)?;
    edit.in_sql(edits, &uses);
    edit.in_code(edits, &mut uses, subject);
    let mut now = others;
    let at = offered.iter().position(|choice| *choice == old).unwrap_or(now.len());
    match change {
        Change::Add(_) => now.push(old.clone()),
        Change::Rename(..) => now.insert(at, new.clone().unwrap_or_default()),
        Change::Remove(..) => {}
    }
    spec::choices(edits, &subject.table.name, field, &offered, &now);
    Ok(Plan { summary, slug: format!("{verb}_{field}_choice"), sql, notes: Vec::new() })
}

struct Edit<'a> {
    change: Change<'a>,
    field: &'a str,
    /// The choice that is added, renamed or removed.
    old: &'a str,
    new: Option<&'a str>,
    offered: &'a [String],
}

impl Edit<'_> {
    fn is_it(&self, token: &Token<'_>) -> bool {
        token.text.starts_with('\'') && token.unquoted() == self.old
    }

    fn successor(&self) -> String {
        self.new.map_or_else(|| "null".to_owned(), literal)
    }

    /// How a mention in the app's logic follows, if it can.
    fn follow(&self, all: &[Token<'_>], at: usize) -> Option<(Range<usize>, String)> {
        if let Change::Rename(..) = self.change {
            return Some((span(&all[at..=at]), self.successor()));
        }
        let list = bracketed(&all[opener(all, at).filter(|&open| open > 0 && all[open - 1].is("in"))?..]);
        let position = list.iter().position(|item| item[0].start == all[at].start).filter(|_| list.len() > 1)?;
        Some((with_comma(&list, position), String::new()))
    }

    fn migration(&self, edits: &mut Edits<'_, '_>, subject: &Subject<'_>) -> String {
        let (objects, mut changes) = (Objects::of(subject), Vec::new());
        let table = objects.table();
        if let Change::Add(_) = self.change {
            let lists = (0..table.len() - 1).filter(|&at| table[at].names(self.field) && table[at + 1].is("in"));
            let whole = lists.map(|at| bracketed(&table[at..])).filter(|list| list.len() == self.offered.len());
            let ends = whole.filter_map(|list| Some(span(list.last()?).end));
            changes.extend(ends.map(|end| (end..end, format!(", {}", literal(self.old)))));
            return objects.rebuild(changes, &[], (self.field, Some(name(self.field))));
        }
        let own = bracketed(table).into_iter().find(|definition| definition[0].names(self.field)).map(span);
        let is_ambiguous = subject.schema.tables.iter().filter(|other| other.column(self.field).is_some()).count() > 1;
        for object in &objects.all {
            let is_local = object[0].start == table[0].start
                || find(object, &["on"]).is_some_and(|on| {
                    object[1].is_any(&["index", "unique"]) && object[on + 1].names(&subject.table.name)
                });
            if !is_local && !objects.dependents().iter().any(|other| other[0].start == object[0].start) {
                continue;
            }
            for at in (0..object.len()).filter(|&at| self.is_it(&object[at])) {
                let is_default = (1..3).any(|back| at >= back && object[at - back].is("default"));
                let compared = compared_with(object, at).map(|column| object[column].names(self.field));
                let followed = match compared {
                    _ if is_default && own.as_ref().is_some_and(|own| own.contains(&object[at].start)) => {
                        Some((span(&object[at..=at]), self.successor()))
                    }
                    _ if is_default => continue,
                    Some(false) => continue,
                    Some(true) if is_local || !is_ambiguous => self.follow(object, at),
                    _ => None,
                };
                match followed {
                    Some(change) => changes.push(change),
                    None => super::remove::block_rule(edits, &objects.sql[span(object)], USED),
                }
            }
        }
        let (column, old, new) = (name(self.field), literal(self.old), self.successor());
        objects.rebuild(changes, &[], (self.field, Some(format!("iif({column} = {old}, {new}, {column})"))))
    }

    fn in_sql<'s>(&self, edits: &mut Edits<'_, 's>, uses: &Uses<'_, 's>) {
        let (mut settled, mut unclear) = (HashSet::new(), Vec::new());
        for (query, ours) in uses.sql.iter().filter(|_| !matches!(self.change, Change::Add(_))) {
            let all = query.tokens();
            let is_made_up = matches!(query.file, SAMPLE | EXAMPLES);
            let columns = find(&all, &["into"]).and_then(|into| inserted(&all, into + 3)).map(|(_, lists)| lists);
            for at in (0..all.len()).filter(|&at| self.is_it(&all[at])) {
                let start = query.place_of(&all[at]).map_or(query.start(), |place| place.start);
                let stored_in = columns.as_ref().and_then(|lists| {
                    let position =
                        lists[1..].iter().find_map(|row| row.iter().position(|it| it[0].start == all[at].start))?;
                    all.iter().position(|token| token.start == lists[0][position][0].start)
                });
                let Some(column) = stored_in.or_else(|| compared_with(&all, at)) else {
                    unclear.push((query.file, start));
                    continue;
                };
                if !ours.contains(&column) {
                    // A stored column is plainly another. An alias may be the field under another name.
                    let is_alias = all.windows(2).any(|pair| pair[0].is("as") && pair[1].is(all[column].text));
                    unclear.extend(is_alias.then_some((query.file, start)));
                    continue;
                }
                settled.insert((query.file, start));
                let followed =
                    if is_made_up { Some((span(&all[at..=at]), self.successor())) } else { self.follow(&all, at) };
                match followed.and_then(|(range, text)| Some((query.place(range)?, text))) {
                    Some((place, text)) if query.file == SAMPLE => edits.change(query.file, place, text),
                    Some((place, text)) => {
                        edits.change(
                            query.file,
                            place,
                            text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${"),
                        );
                    }
                    None => edits.block_at(query.file, start, USED),
                }
            }
        }
        unclear.into_iter().filter(|it| !settled.contains(it)).for_each(|(file, at)| edits.block_at(file, at, UNCLEAR));
    }

    fn in_code(&self, edits: &mut Edits<'_, '_>, uses: &mut Uses<'_, '_>, subject: &Subject<'_>) {
        let tree = edits.tree;
        let value = |found: &Use<'_>| match *found {
            Use::Key(key) => Some(tree.last(key)),
            Use::Member(member) => Some(member),
            Use::Word { node, prop: "group", .. } => tree.get(tree.around(node, Shape::Opening)?, "groups"),
            Use::Word { .. } => None,
        };
        let values: Vec<_> = uses.code.iter().filter_map(value).collect();
        values.iter().for_each(|&value| uses.flow.join(values[0], [value]));
        let is_value =
            |node: Node| values.first().is_some_and(|&first| uses.flow.group(first) == uses.flow.group(node));
        // An object with an entry for each choice is looked up by the field, unless another has such a choice too.
        let is_lookup = |object: Node| {
            self.offered.len() > 1 && self.offered.iter().all(|choice| tree.entry(object, choice).is_some())
        };
        let columns = subject.schema.tables.iter().flat_map(|table| &table.columns);
        let is_unshared = columns.filter(|column| column.choices.contains(&json!(self.old))).count() == 1;
        if let Change::Add(_) = self.change {
            for object in tree.of(Shape::Object).filter(|&object| is_lookup(object) && tree.file(object) != EXAMPLES) {
                // A choice may well have no tone.
                if !tree.ancestors(object).any(is_value) {
                    edits.block(object, "Each choice has an entry here, and the new one needs one too.");
                }
            }
            let is_whole = |&list: &Node| tree[list].children.iter().map(|&item| &tree[item].text).eq(self.offered);
            let lists = tree.of(Shape::Array).filter(|&list| is_value(list) && tree.file(list) != EXAMPLES);
            return lists.filter(is_whole).for_each(|list| edits.append(list, &json!(self.old).to_string()));
        }
        let is_renamed = matches!(self.change, Change::Rename(..));
        for node in tree.all().filter(|&node| tree[node].text == self.old && !tree.is_sql(node)) {
            let (parent, is_example) = (tree[node].parent, tree.file(node) == EXAMPLES);
            let is_key = tree[parent].shape == Shape::Property && tree[parent].children[0] == node;
            let is_ours = match tree[node].shape {
                _ if is_key => tree.ancestors(parent).any(is_value) || (is_unshared && is_lookup(tree[parent].parent)),
                Shape::String => is_value(node) || (is_example && subject.is_retry),
                Shape::Template if tree[node].children.len() == 1 => is_value(node),
                _ => continue,
            };
            match self.new {
                _ if !is_ours && (is_example || is_wording(tree, node, self.field)) => {}
                _ if !is_ours => edits.block(node, UNCLEAR),
                Some(new) if is_renamed || is_example => edits.set_string(node, new),
                None if is_example => edits.replace(node, "null"),
                _ if is_key => edits.delete(parent),
                _ if tree[parent].shape == Shape::Array && tree[parent].children.len() > 1 => edits.delete(node),
                _ => edits.block(node, USED),
            }
        }
        if let Some(new) = self.new.filter(|_| is_renamed && subject.is_retry) {
            keep_sorted(edits, self.old, new);
        }
        // A link can carry a choice in its address.
        let carries = |&node: &Node| tree[node].text.contains(&format!("={}", self.old)) && !tree.is_sql(node);
        tree.of(Shape::String)
            .filter(carries)
            .filter(|&node| tree.file(node) != EXAMPLES)
            .for_each(|node| edits.block(node, UNCLEAR));
    }
}

/// Where an example expects choices in alphabetical order, the new name takes its own place.
fn keep_sorted(edits: &mut Edits<'_, '_>, old: &str, new: &str) {
    let tree = edits.tree;
    for list in tree.of(Shape::Array).filter(|&list| tree.name(tree[list].parent) == "toEqual") {
        let items: Option<Vec<_>> = tree[list].children.iter().map(|&item| tree.string(item)).collect();
        if let Some(mut items) = items.filter(|items| items.len() > 2 && items.is_sorted() && items.contains(&old)) {
            items.iter_mut().filter(|item| **item == old).for_each(|item| *item = new);
            items.sort_unstable();
            let items: Vec<_> = items.iter().map(|item| json!(item).to_string()).collect();
            edits.replace(list, format!("[{}]", items.join(", ")));
        }
    }
}

/// Whether a string is a title, a label or the value of some other named property.
fn is_wording(tree: &Tree<'_>, node: Node, field: &str) -> bool {
    let parent = tree.holder(node);
    match tree[parent].shape {
        Shape::Attribute => matches!(tree.name(parent), "id" | "title" | "label" | "submit" | "empty" | "hint"),
        Shape::Property => tree[parent].children[0] != node && tree.name(parent) != field,
        Shape::Call => matches!(tree.name(parent), "page" | "read" | "write" | "label"),
        _ => false,
    }
}

/// The column in `column = 'x'`, `'x' = column`, `column in (…, 'x')` or `case column … when 'x'`.
fn compared_with(all: &[Token<'_>], at: usize) -> Option<usize> {
    let is_operator = |token: &Token<'_>| token.is_any(&["=", "<", ">", "!", "is", "not", "in", "like"]);
    let is_column = |&at: &usize| all[at].text.starts_with(|c: char| c.is_alphabetic() || "_\"".contains(c));
    let before = |from: usize| (0..from).rev().find(|&it| !is_operator(&all[it])).filter(|&it| it + 1 < from);
    let past = |from: usize| if all.get(from + 1).is_some_and(|next| next.is(".")) { from + 2 } else { from };
    let after = (at + 1..all.len()).find(|&it| !is_operator(&all[it])).filter(|&it| it > at + 1).map(past);
    let listed = opener(all, at).filter(|&open| open > 0 && all[open].is("(") && all[open - 1].is("in"));
    let case = (0..at).rev().find(|&it| all[it].is("case")).filter(|_| all[at - 1].is("when"));
    let cased = case.map(|case| past(case + 1)).filter(|&it| all.get(it + 1).is_some_and(|next| next.is("when")));
    before(at).or(after).or(listed.and_then(before)).or(cased).filter(|&it| it < all.len()).filter(is_column)
}
