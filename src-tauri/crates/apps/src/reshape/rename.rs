//! Renames a field, and whatever in the source means it. Variables keep their names.

use serde_json::json;
use whittle_sandbox::Shape;
use whittle_store::Result;

use super::{
    Plan, Subject,
    clashes::Clashes,
    flow::input,
    invalid,
    migration::name,
    spec,
    tree::{Edits, Node, Tree},
    uses::{Use, Uses, figure},
};
use crate::{locale::label, manifest};

pub(super) fn plan<'t>(edits: &mut Edits<'t, '_>, subject: &Subject<'_>, old: &'t str, typed: &str) -> Result<Plan> {
    let (tree, table) = (edits.tree, subject.table);
    let is_reference = table.column(old).is_some_and(|column| column.references.is_some());
    let (new, said) = subject.new_name(typed, is_reference, Some(old))?;
    let was = shown_label(tree, &table.name, old);
    if was == said {
        return Err(invalid("label", format!("The field is called “{said}” already.")));
    }
    let uses = Uses::find(edits, subject, old)?;
    for (query, ours) in &uses.sql {
        let all = query.tokens();
        ours.iter().filter_map(|&at| query.place_of(&all[at])).for_each(|place| edits.change(query.file, place, &new));
        let is_taken = |&at: &usize| at > 0 && all[at - 1].is("as");
        if new != old && !ours.is_empty() && query.spelled(&new).iter().any(is_taken) {
            edits.block_at(query.file, query.start(), "This query gives the new name to something else.");
        }
    }
    for found in &uses.code {
        match *found {
            Use::Key(key) if tree.spelling(key).split('=').next().map(str::trim) == Some(old) && new != old => {
                edits.replace(tree[key].children[0], format!("{new}: {old}"));
            }
            Use::Key(key) => edits.replace(tree[key].children[0], &new),
            Use::Member(member) if tree[tree.last(member)].shape == Shape::String => {
                edits.set_string(tree.last(member), &new)
            }
            Use::Member(member) => edits.replace(tree.last(member), &new),
            Use::Word { node, ref range, .. } => edits.change(tree.file(node), range.clone(), &new),
        }
    }
    for key in tree.of(Shape::Property).filter(|&key| new != old && tree.name(key) == new) {
        if uses.holds(tree[key].parent) {
            edits.block(key, "This gives the new name to something else.");
        }
    }
    uses.intents.iter().for_each(|place| edits.change(manifest::FILE, place.clone(), json!(new).to_string()));
    let selected = |tag: Node| {
        let gives = |(query, _): &(super::queries::Query<'_>, _)| {
            query.node.is_some_and(|node| uses.flow.group(node) == uses.flow.group(tag))
                && subject.data.probe(&query.sql).is_ok_and(|probe| probe.columns.iter().any(|(name, _)| name == old))
        };
        tree.entry(tag, "table").is_some() || tree.text(tag, "run").is_some() || uses.sql.iter().any(gives)
    };
    let is_offered = |tag: Node| {
        let list = tree.get(tag, "fields").map(|list| tree.value(list));
        list.is_none_or(|list| tree[list].children.iter().any(|&item| tree[item].text == old))
    };
    for tag in tree.of(Shape::Opening).filter(|&tag| uses.holds(tag) && selected(tag) && is_offered(tag)) {
        set_label(edits, tag, old, &new, &said);
    }
    let inputs = tree.of(Shape::Call).filter_map(|call| input(tree, call)).filter(|&inputs| uses.holds(inputs));
    for declared in inputs.filter_map(|inputs| tree.get(tree.value(inputs), old)) {
        let call = tree.within(declared).find(|&at| tree[at].shape == Shape::Call && tree.name(at) == "label");
        match call.and_then(|call| tree.argument(call, 0)) {
            Some(text) => edits.set_string(text, &said),
            None if label(&new) != said && tree[declared].shape == Shape::Call => {
                edits.after(declared, format!(".label({})", json!(said)));
            }
            None => {}
        }
    }
    // A figure that is drawn from the field, and is headed by its label, follows.
    let in_code = uses.code.iter().map(Use::node);
    let in_sql = uses.sql.iter().filter(|(_, ours)| !ours.is_empty()).filter_map(|(query, _)| query.node);
    for tag in in_code.chain(in_sql).filter_map(|node| figure(tree, node)) {
        let heading = tree.get(tag, if tree.name(tag) == "Stat" { "label" } else { "title" });
        if let Some(heading) = heading.filter(|&heading| tree[heading].shape == Shape::String)
            && let Some(rest) = tree[heading].text.strip_prefix(&was)
            && (rest.is_empty() || [",", " by ", " and "].iter().any(|next| rest.starts_with(next)))
        {
            edits.set_string(heading, &format!("{said}{rest}"));
        }
    }
    spec::rename(edits, &table.name, old, &new, &said);
    let sql = match table.tags_called(old) {
        _ if new == old => "-- Only its label changes.\n".to_owned(),
        Some(_) if subject.schema.tables.iter().filter(|other| other.tags_called(old).is_some()).count() > 1 => {
            return Err(invalid("field", "Another table shares these tags, so ask the engineer to rename them."));
        }
        Some(_) => {
            // The field is named after its table.
            for (query, _) in &uses.sql {
                let all = query.tokens();
                let tables =
                    all.windows(2).filter(|pair| pair[0].is_any(&["into", "from", "join"]) && pair[1].names(old));
                tables
                    .filter_map(|pair| query.place_of(&pair[1]))
                    .for_each(|place| edits.change(query.file, place, &new));
            }
            format!("alter table {} rename to {new};\n", name(old))
        }
        None => {
            let sql = format!("alter table {} rename column {} to {new};\n", name(&table.name), name(old));
            // If SQLite refuses the migration, the check says why.
            if let Ok(named) = subject.probing(&sql) {
                let meant = subject.probing("")?;
                let clashes = Clashes { table: &table.name, name: &new, meant: &meant, named: &named };
                uses.sql.iter().for_each(|(query, ours)| clashes.block_query(edits, query, &query.with(ours, &new)));
                clashes.block_views(edits);
            }
            sql
        }
    };
    let summary = format!("Rename the field “{was}” of {} to “{said}”", label(&table.name));
    Ok(Plan { summary, slug: format!("rename_{old}"), sql, notes: Vec::new() })
}

/// The prop that holds a component's labels.
fn labelling(tree: &Tree<'_>, tag: Node) -> Option<&'static str> {
    match tree.name(tag) {
        "Form" => Some("labels"),
        "Table" | "Detail" | "List" | "Cards" | "Board" | "Checklist" | "Calendar" => Some("columns"),
        _ => None,
    }
}

/// The label that the source gives a field where it shows its table, or else the one that its name makes.
pub(super) fn shown_label(tree: &Tree<'_>, table: &str, field: &str) -> String {
    let given = |tag: Node| {
        let prop = labelling(tree, tag)?;
        let settings = tree.value(tree.get(tag, prop)?);
        if prop == "labels" {
            tree.text(settings, field)
        } else {
            tree.text(tree.value(tree.get(settings, field)?), "label")
        }
    };
    let mut tags = tree.of(Shape::Opening).filter(|&tag| tree.text(tag, "table") == Some(table));
    tags.find_map(given).map_or_else(|| label(field), str::to_owned)
}

/// Has a component show `said` for the field that it now calls `old`, where the name `new` alone would not.
pub(super) fn set_label(edits: &mut Edits<'_, '_>, tag: Node, old: &str, new: &str, said: &str) {
    let tree = edits.tree;
    let Some(prop) = labelling(tree, tag) else { return };
    let (is_form, quoted) = (prop == "labels", json!(said).to_string());
    let settings = tree.get(tag, prop).map(|settings| tree.value(settings));
    let setting = settings.and_then(|settings| tree.get(settings, old)).map(|setting| tree.value(setting));
    let entry = if is_form { format!("{new}: {quoted}") } else { format!("{new}: {{ label: {quoted} }}") };
    match (settings, setting) {
        (_, Some(text)) if is_form => edits.set_string(text, said),
        (_, Some(setting)) if let Some(text) = tree.get(setting, "label") => edits.set_string(text, said),
        _ if label(new) == said => {}
        (_, Some(setting)) if tree[setting].shape == Shape::Object => {
            edits.append(setting, &format!("label: {quoted}"))
        }
        (_, Some(format)) => edits.replace(format, format!("{{ format: {}, label: {quoted} }}", tree.spelling(format))),
        (Some(settings), None) if tree[settings].shape == Shape::Object => edits.append(settings, &entry),
        (Some(_), None) => {}
        (None, None) => edits.after(tree.last(tag), format!(" {prop}={{{{ {entry} }}}}")),
    }
}
