//! Adds a field, and shows it wherever its table is listed or filled in.

use serde_json::{Value, json};
use whittle_sandbox::Shape;
use whittle_store::Result;

use super::{
    NewField, Plan, Subject, choices,
    clashes::Clashes,
    flow::{Flow, input},
    invalid,
    migration::name,
    queries::{self, Query, STAND_IN, opener},
    rename::set_label,
    spec,
    tree::{Edits, Node},
    uses::listed,
};
use crate::{
    Kind,
    data::{
        Data,
        tokens::{find, literal},
    },
    input::Input,
    kind::{MULTILINE, STARS, link},
    locale::{Locale, label},
};

pub(super) fn plan(edits: &mut Edits<'_, '_>, subject: &Subject<'_>, new: &NewField, locale: &Locale) -> Result<Plan> {
    let (field, said) = subject.new_name(&new.label, new.references.is_some(), None)?;
    let (sql, about) =
        if new.kind == Kind::Tags { tags(subject, new, &field)? } else { column(subject, new, &field, locale)? };
    let (tree, table) = (edits.tree, subject.table.name.as_str());
    let (flow, data) = (Flow::new(tree, &field), subject.probing(&sql)?);
    let (all, mut notes) = (queries::all(tree), Vec::new());
    if new.kind != Kind::Tags {
        let meant = subject.probing(&column(subject, new, STAND_IN, locale)?.0)?;
        let clashes = Clashes { table, name: &field, meant: &meant, named: &data };
        all.iter().for_each(|query| clashes.block_query(edits, query, &query.sql));
        clashes.block_views(edits);
    }
    for tag in tree.of(Shape::Opening) {
        let title = || tree.text(tag, "title").or(tree.text(tag, "id")).unwrap_or_default();
        let is_own = |node: Option<Node>| node.is_some_and(|node| flow.group(node) == flow.group(tag));
        let run = tree.text(tag, "run").and_then(|run| run.strip_suffix(".create"));
        let mut has_it = tree.text(tag, "table").or(run) == Some(table);
        match tree.name(tag) {
            "Table" | "Detail" if !has_it => {
                let lists =
                    |query: &&Query<'_>| data.probe(&query.sql).is_ok_and(|probe| listed(&probe) == Some(table));
                let own: Vec<_> = all.iter().filter(|query| is_own(query.node)).filter(lists).collect();
                has_it = !own.is_empty()
                    && (new.kind == Kind::Tags
                        || own.iter().all(|query| select(edits, &data, query, table, &field, !subject.is_retry)));
                if !has_it && !own.is_empty() {
                    notes.push(format!(
                        "“{}” is worked out by the app’s own query, so it does not show {said}.",
                        title()
                    ));
                }
            }
            "Form" | "Table" | "Detail" | "List" | "Cards" | "Board" | "Checklist" | "Calendar" => {}
            _ => continue,
        }
        let adds = |query: &Query<'_>| {
            let words = query.tokens();
            let operation = query.node.and_then(|node| tree.ancestors(node).find(|&at| input(tree, at).is_some()));
            let runs = |prop| operation.is_some() && tree.get(tag, prop).map(|run| tree.value(run)) == operation;
            find(&words, &["into", table]).is_some() && (runs("run") || runs("add"))
        };
        if all.iter().any(adds) {
            notes.push(format!("“{}” adds rows by the app’s own code, so it does not ask for {said}.", title()));
        }
        if has_it {
            let lists = ["show", "fields"].into_iter().filter_map(|prop| tree.get(tag, prop));
            for list in lists.map(|list| tree.value(list)) {
                if tree[list].shape == Shape::Array {
                    edits.append(list, &json!(field).to_string());
                } else {
                    notes
                        .push(format!("The app’s code picks the fields of “{}”, so it does not show {said}.", title()));
                }
            }
            set_label(edits, tag, &field, &field, &said);
        }
    }
    spec::add(edits, table, &field, &said, &about);
    Ok(Plan {
        summary: format!("Add the field “{said}” to {}", label(table)),
        slug: format!("add_{field}"),
        sql,
        notes,
    })
}

/// Makes a query give the new column, by adding it to whichever of its selects that takes.
fn select<'s>(edits: &mut Edits<'_, 's>, data: &Data, query: &Query<'s>, table: &str, field: &str, may: bool) -> bool {
    let origin = Some((table.to_owned(), field.to_owned()));
    let gives = |sql: &str| {
        let columns = data.probe(sql).map(|probe| probe.columns).unwrap_or_default();
        columns.iter().filter(|(name, _)| name == field).map(|(_, from)| from).eq([&origin])
    };
    if gives(&query.sql) {
        return true;
    }
    let all = query.tokens();
    let is_listed =
        |at: usize| opener(&all, at).is_some_and(|word| all[word].is("select") && !all[word + 1].is("distinct"));
    for id in query.spelled("id").into_iter().filter(|&id| may && is_listed(id)) {
        let from = (id..all.len()).find(|&at| all[at].is("from") && opener(&all, at) == opener(&all, id));
        let Some(end) = from.map(|from| all[from - 1].end()) else { continue };
        let item =
            format!(", {}{field}", if all[id - 1].is(".") { &query.sql[all[id - 2].start..all[id].start] } else { "" });
        if let Some(place) = query.place(end..end)
            && gives(&format!("{}{item}{}", &query.sql[..end], &query.sql[end..]))
        {
            edits.change(query.file, place, item);
            return true;
        }
    }
    false
}

/// The migration, and the field in the spec's words.
fn column(subject: &Subject<'_>, new: &NewField, field: &str, locale: &Locale) -> Result<(String, String)> {
    let mut offered = Vec::new();
    for choice in &new.choices {
        offered.push(choices::fresh(choice, &offered).map_err(|error| error.on_field("choices"))?);
    }
    let parent = new.references.as_deref().map(|parent| super::find_table(subject.schema, parent)).transpose()?;
    let key = |parent: &crate::data::schema::Table| {
        let none = || invalid("references", format!("{} has no single key, so nothing can refer to it.", parent.name));
        parent.only_key().map(|key| key.kind).ok_or_else(none)
    };
    let kind = parent.map(key).transpose()?.unwrap_or(if offered.is_empty() { new.kind } else { Kind::Text });
    if !Kind::STORED.contains(&kind) {
        return Err(invalid("kind", "A field cannot be of that type. Use a number."));
    }
    let typed = new.default.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
    if (parent.is_some() || kind.is_attachment()) && (new.required || typed.is_some()) {
        return Err(invalid("default", "A field of this type starts blank in every row, so it has to be optional."));
    }
    let read = |typed: &str| {
        let value = match kind {
            _ if !offered.is_empty() => offered.iter().find(|choice| *choice == typed).map(|it| json!(it)),
            Kind::Link => link(typed).map(Value::from),
            _ => Some(
                locale.read(typed, kind).map_err(|must| invalid("default", format!("The default must be {must}.")))?,
            ),
        };
        let stars =
            |value: &Value| kind != Kind::Rating || value.as_u64().is_some_and(|n| (1..=STARS.into()).contains(&n));
        let value = value.filter(|value| stars(value) && Input { kind, ..Input::default() }.scalar(value).is_some());
        value.ok_or_else(|| invalid("default", format!("“{typed}” is not a value that this field can hold.")))
    };
    let default = typed.map(read).transpose()?.or((kind == Kind::Boolean).then_some(false.into()));
    if new.required && default.is_none() {
        return Err(invalid("default", "A required field needs a default, for the rows that are already there."));
    }
    let declared =
        if new.multiline && kind == Kind::Text && offered.is_empty() { MULTILINE } else { kind.declaration() };
    let mut sql = format!("alter table {} add column {field} {declared}", name(&subject.table.name));
    sql.extend((new.required || kind == Kind::Boolean).then_some(" not null"));
    sql.extend(default.map(|value| format!(" default {}", value.as_str().map_or_else(|| value.to_string(), literal))));
    sql.extend(parent.map(|parent| format!(" references {} on delete set null", name(&parent.name))));
    let mut about = parent.map_or_else(|| declared.to_owned(), |parent| format!("one of {}", label(&parent.name)));
    if !offered.is_empty() {
        sql +=
            &format!(" check ({field} in ({}))", offered.iter().map(|it| literal(it)).collect::<Vec<_>>().join(", "));
        about = offered.join(" / ");
    }
    Ok((sql + ";\n", about + if new.required { ", required" } else { "" }))
}

fn tags(subject: &Subject<'_>, new: &NewField, field: &str) -> Result<(String, String)> {
    let owner = &subject.table.name;
    let link = format!("{owner}_{field}");
    if new.required || new.default.as_ref().is_some_and(|typed| !typed.trim().is_empty()) {
        return Err(invalid("default", "Tags start blank in every row, so they have to be optional."));
    }
    let key = subject.table.only_key().ok_or_else(|| invalid("kind", format!("{owner} has no single key to tag.")))?;
    let named = subject.schema.table(field);
    let is_shared = subject.schema.tables.iter().flat_map(|table| &table.tags).any(|tags| tags.table == field);
    if subject.schema.table(&link).is_some() || (named.is_some() && !is_shared) || field == owner {
        return Err(invalid("label", format!("There is a table called {field} already. Choose another name.")));
    }
    let mut sql = String::new();
    if named.is_none() {
        sql = format!("create table {field} (\n  id integer primary key,\n  name text not null unique\n);\n");
    }
    sql += &format!(
        "create table {} (\n  owner_id {} not null references {} on delete cascade,\n  \
         tag_id integer not null references {field} on delete cascade,\n  primary key (owner_id, tag_id)\n);\n",
        name(&link),
        key.kind.declaration(),
        name(owner),
    );
    Ok((sql, "tags".to_owned()))
}
