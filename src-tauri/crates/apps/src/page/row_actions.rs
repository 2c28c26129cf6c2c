//! What the person can do with a listed row: the page's own actions, and add, edit and delete where it is editable.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use super::{
    action::Fields,
    dataset::{self, Dataset, Feed, Selected, row_name},
    element::Run,
    listing::{Lister, Listing, Through},
    route,
};
use crate::{
    builtin::{self, Verb},
    data::schema::{Column, Table},
    input,
    locale::label,
    problem::fault,
    running::Running,
    view::{Action, Object},
};

#[derive(Clone, Default, Deserialize)]
pub(super) struct RowAction {
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    pub from: BTreeMap<String, String>,
    pub when: Option<String>,
    /// What the fields of an `add` start with.
    #[serde(default)]
    pub initial: Object,
    #[serde(flatten)]
    pub run: Run,
}

impl Lister<'_> {
    pub fn action(&self, action: &RowAction, row: &Object) -> Result<Action> {
        let operation = self.app.operation(action.run.run.as_deref().unwrap_or_default())?;
        action.from.keys().try_for_each(|name| input::find(&operation.inputs, name).map(drop))?;
        let mut run = action.run.clone();
        let mut initial = Object::new();
        for (name, input) in &operation.inputs {
            let Some(value) = row.get(action.from.get(name).unwrap_or(name)) else { continue };
            let is_named = action.from.contains_key(name);
            // A built-in takes only what identifies the row, or an update would also rewrite every column that shows.
            let is_taken = match operation.builtin {
                _ if is_named => true,
                Some((_, Verb::Update)) => input.is_required(),
                Some((_, Verb::Create)) => !input.kept,
                _ => true,
            };
            if is_taken && !run.input.contains_key(name) {
                let own = operation.builtin.as_ref().filter(|(table, _)| {
                    self.app.data.schema.table(table).and_then(Table::only_key).is_some_and(|key| key.name == *name)
                });
                self.same_table(
                    name,
                    action.from.get(name).unwrap_or(name),
                    own.map(|(table, _)| table).or(input.references.as_ref()),
                )?;
            }
            if run.ask.contains(name) {
                initial.insert(name.clone(), value.clone());
            } else if is_taken && !(value.is_null() && input.is_required()) {
                run.input.entry(name).or_insert_with(|| value.clone());
            }
        }
        // The result and the input have the first say, and are not known yet.
        let then = run.then.as_deref().map(|then| route::falling_back(then, row));
        Ok(Action { then, ..self.app.action(&action.label, run, Fields::Missing, &initial)? })
    }

    /// Ids of two tables look alike, and the wrong one would change somebody else's row.
    fn same_table(&self, input: &str, column: &str, wanted: Option<&String>) -> Result<()> {
        let selected = &self.dataset.columns[self.dataset.index(column)?];
        let own = selected.origin.filter(|(_, stored)| stored.key).map(|(table, _)| table);
        let held: Vec<_> = own.into_iter().chain(selected.references).collect();
        match (wanted, held.first()) {
            (Some(wanted), Some(other)) if !held.iter().any(|table| table.name.eq_ignore_ascii_case(wanted)) => {
                Err(fault(format!(
                    "The input {input} is a key of {wanted}, but the column {column} holds one of {}. Name the right column: from: {{ {input}: \"…\" }}.",
                    other.name
                )))
            }
            _ => Ok(()),
        }
    }

    /// The actions that edit and delete the stored row behind a shown one.
    pub fn edits(&self, selected: &[Value]) -> Result<(Option<Action>, Option<Action>)> {
        let Some((table, places)) = &self.edited else { return Ok((None, None)) };
        let key: Object = table.keys().zip(places).map(|(key, &at)| (key.name.clone(), selected[at].clone())).collect();
        let Some(stored) = builtin::find(&self.app.data, table, &key)? else { return Ok((None, None)) };
        let run = |verb: Verb| {
            let run = Run { run: Some(verb.name(&table.name)), input: key.clone(), ..Run::default() };
            self.app.release.manifest.offers(&table.name, verb).then_some(run)
        };
        let mut edit = run(Verb::Update).map(|run| self.app.action("Edit", run, Fields::All, &stored)).transpose()?;
        if let Some(edit) = &mut edit {
            // A joined or computed column may share a name with one of the table's. Editing it would change another value.
            let is_other = |name: &str| {
                self.dataset.index(name).is_ok_and(|at| {
                    stored.get(name) != Some(&selected[at])
                        || self.dataset.columns[at].origin.is_some_and(|(other, _)| other.name != table.name)
                })
            };
            edit.fields.retain(|field| !is_other(&field.name));
        }
        let delete = run(Verb::Delete).map(|run| {
            let name = row_name(table, &selected[places[0]], &stored[&table.name_column().name], &self.locale);
            let confirm = format!("Delete “{name}”?{}", cascade_warning(self.app, table));
            let run = Run { confirm: Some(confirm), then: self.listing.then.clone(), danger: true, ..run };
            self.app.action("Delete", run, Fields::Missing, &Object::new())
        });
        Ok((edit.filter(|edit| !edit.fields.is_empty()), delete.transpose()?))
    }

    pub fn create(&self) -> Result<Option<Action>> {
        self.create_with(None, Object::new())
    }

    /// Adds a row that has the values in `settled`. None if the operation cannot be given them.
    pub fn create_with(&self, label: Option<&str>, settled: Object) -> Result<Option<Action>> {
        self.listing.adding(self.app, self.edited.as_ref().map(|(table, _)| *table), label, settled)
    }
}

impl Listing {
    /// The Add of an empty array.
    pub fn first_create(&self, app: &Running) -> Result<Option<Action>> {
        let named = self.feed.table.as_ref().filter(|_| self.editable);
        self.adding(app, named.map(|name| dataset::table(&app.data, name)).transpose()?, None, Object::new())
    }

    fn adding(
        &self,
        app: &Running,
        edited: Option<&Table>,
        label: Option<&str>,
        settled: Object,
    ) -> Result<Option<Action>> {
        let built_in = || {
            let table = edited?;
            let create = Through::Operation(Verb::Create.name(&table.name));
            create.action().filter(|_| app.release.manifest.offers(&table.name, Verb::Create))
        };
        let action = match &self.add {
            Some(Through::Switch(false)) => None,
            own => own.as_ref().and_then(Through::action).or_else(built_in),
        };
        let Some(RowAction { label: own_label, mut run, initial, .. }) = action else { return Ok(None) };
        if run.run.is_none() {
            let table = edited.map(|table| &table.name).or(self.feed.table.as_ref());
            let unknown = || fault("`add` needs to know what to add to. Give it `run`, or make the rows `editable`.");
            run.run = Some(Verb::Create.name(table.ok_or_else(unknown)?));
        }
        let inputs = &app.operation(run.run.as_deref().unwrap_or_default())?.inputs;
        initial.keys().try_for_each(|name| input::find(inputs, name).map(drop))?;
        let takes = |name: &String| input::find(inputs, name).is_ok();
        if !settled.keys().all(takes) {
            return Ok(None);
        }
        run.input.extend(self.feed.r#where.clone().into_iter().filter(|(name, _)| takes(name)).chain(settled));
        let label = label.unwrap_or(if own_label.is_empty() { "Add" } else { &own_label });
        let mut action = app.action(label, run, Fields::All, &initial)?;
        action.take_several_files();
        Ok(Some(action))
    }
}

/// The table that edits go to, and the place in the dataset of each of its keys.
pub(super) fn edited<'a>(app: &'a Running, dataset: &Dataset<'a>, feed: &Feed) -> Result<(&'a Table, Vec<usize>)> {
    let with_keys = |table: &'a Table| {
        let place = |key: &Column| {
            let is_key = |column: &Selected<'_>| column.origin.is_some_and(|(_, stored)| std::ptr::eq(stored, key));
            let computed = || dataset.index(&key.name).ok().filter(|&at| dataset.columns[at].origin.is_none());
            let own = dataset.index(&key.name).ok().filter(|&at| is_key(&dataset.columns[at]));
            own.or_else(|| dataset.columns.iter().position(is_key))
                .or_else(|| computed().filter(|_| feed.table.is_some()))
        };
        Some((table, table.keys().map(place).collect::<Option<_>>()?))
    };
    let found = match &feed.table {
        Some(name) => with_keys(dataset::table(&app.data, name)?),
        None => {
            let keys =
                dataset.columns.iter().filter_map(|column| Some((column, column.origin.filter(|(_, c)| c.key)?)));
            // A key under another name, such as `parent_id`, is more likely that of a joined row.
            let mut keys: Vec<_> = keys.collect();
            keys.sort_by_key(|(column, (_, stored))| column.name != stored.name);
            keys.into_iter().find_map(|(_, (table, _))| with_keys(table))
        }
    };
    match found {
        Some((table, _)) if feed.table.is_none() && dataset.may_mix(table) => Err(fault(format!(
            "The rows of a union come from several places, so `editable` cannot tell which one to change. \
             If every one is a row of {0}, say so: table=\"{0}\".",
            table.name
        ))),
        Some(found) => Ok(found),
        None => {
            Err(fault("`editable` needs the table's primary key among the columns. Select it, and name the `table`."))
        }
    }
}

fn cascade_warning(app: &Running, parent: &Table) -> String {
    let goes_too =
        |table: &&Table| table.columns.iter().any(|c| c.cascades && c.references.as_ref() == Some(&parent.name));
    let is_content = |table: &&Table| parent.tags.iter().all(|tags| tags.link != table.name);
    let children: Vec<_> = app
        .data
        .schema
        .tables
        .iter()
        .filter(goes_too)
        .filter(is_content)
        .map(|t| label(&t.name).to_lowercase())
        .collect();
    if children.is_empty() { String::new() } else { format!(" Its {} will be deleted too.", children.join(" and ")) }
}
