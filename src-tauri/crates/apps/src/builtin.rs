//! The five operations that every table has.

use serde::Deserialize;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::{Data, Sql, schema::Table, tokens::quote},
    fields::tags,
    input::{Input, Inputs},
    locale::{label, plain},
    view::Object,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    List,
    Get,
    Create,
    Update,
    Delete,
}

impl Verb {
    pub const ALL: [Self; 5] = [Self::List, Self::Get, Self::Create, Self::Update, Self::Delete];

    pub fn name(self, table: &str) -> String {
        format!("{table}.{}", format!("{self:?}").to_lowercase())
    }

    pub fn description(self, table: &str) -> String {
        let table = label(table).to_lowercase();
        match self {
            Self::List => format!("List {table}"),
            Self::Get => format!("Get a row of {table}"),
            Self::Create => format!("Add to {table}"),
            Self::Update => format!("Change a row of {table}"),
            Self::Delete => format!("Delete a row of {table}"),
        }
    }

    pub fn effect(self) -> Effect {
        if matches!(self, Self::List | Self::Get) { Effect::Read } else { Effect::Write }
    }

    pub fn inputs(self, table: &Table) -> Inputs {
        let columns = || table.columns.iter().map(|column| (column, Input::of_column(table, column)));
        let keys =
            || columns().filter(|(column, _)| column.key).map(|(c, input)| (c, Input { optional: false, ..input }));
        let optional = |(column, input): (_, Input)| (column, Input { optional: true, ..input });
        let named = |inputs: Vec<(&crate::data::schema::Column, Input)>| -> Inputs {
            inputs.into_iter().map(|(column, input)| (column.name.clone(), input)).collect()
        };
        let tagged = |mut inputs: Inputs| {
            let editable = table.tags.iter().filter(|tags| tags.editable);
            // Before the long fields, which end a form.
            let is_long = |(_, input): &&(String, Input)| input.kept || input.multiline || input.kind == Kind::Markdown;
            let at = inputs.len() - inputs.iter().rev().take_while(is_long).count();
            inputs.splice(at..at, editable.map(|tags| (tags.name.clone(), Input::of_tags(tags))));
            inputs
        };
        match self {
            Self::Get | Self::Delete => named(keys().collect()),
            Self::Create => tagged(named(columns().filter(|(column, _)| !column.generated).collect())),
            Self::Update => {
                tagged(named(keys().chain(columns().filter(|(c, _)| !c.key && !c.generated).map(optional)).collect()))
            }
            Self::List => {
                let filters = columns()
                    .map(|(column, input)| optional((column, Input { references: None, address: false, ..input })));
                let number = || Input { kind: Kind::Integer, optional: true, ..Input::default() };
                let mut filters = named(filters.collect());
                let one_name = Input { optional: true, ..Input::default() };
                filters.extend(table.tags.iter().map(|tags| (tags.name.clone(), one_name.clone())));
                let filter = Input { fields: Some(filters), optional: true, ..Input::default() };
                vec![("where".into(), filter), ("limit".into(), number()), ("offset".into(), number())]
            }
        }
    }

    /// `input` has been validated. Gives JSON.
    pub fn run(self, data: &Data, table: &Table, mut input: Object) -> Result<String> {
        let name = quote(&table.name);
        let given = table.tags.iter().filter_map(|tags| Some((tags, tags::names(&input.shift_remove(&tags.name)?)?)));
        let tagged: Vec<_> = given.collect();
        let tag = |key: &Object| {
            key.values().try_for_each(|key| tagged.iter().try_for_each(|(tags, names)| tags.set(data, key, names)))
        };
        let row = match self {
            Self::List => {
                let mut sql = whole(table, input.get("where").and_then(Value::as_object).unwrap_or(&Object::new()));
                sql.sql += &format!(" order by {} limit ? offset ?", key_list(table));
                sql.values.extend(
                    [("limit", -1), ("offset", 0)].map(|(name, none)| input.remove(name).unwrap_or(none.into())),
                );
                if table.tags.is_empty() {
                    return data.json(&sql, Effect::Read, usize::MAX).map_err(too_long);
                }
                let rows = data.select(&sql).map_err(too_long)?;
                return Ok(rows.objects().map(|row| listed(table, row)).collect::<Value>().to_string());
            }
            Self::Get => get(data, table, &input)?,
            Self::Create => {
                let names: Vec<_> = input.keys().map(|column| quote(column)).collect();
                let values = match names.len() {
                    0 => "default values".to_owned(),
                    count => format!("({}) values ({})", names.join(", "), vec!["?"; count].join(", ")),
                };
                let insert =
                    Sql::new(format!("insert into {name} {values} returning {}", key_list(table)), input.into_values());
                // Read again, to include what triggers did.
                match data.rows(&insert, Effect::Write, 1)?.objects().next() {
                    Some(key) => tag(&key).and_then(|()| get(data, table, &key))?,
                    None => return Ok("null".into()),
                }
            }
            Self::Update => {
                let key: Object = table.keys().filter_map(|key| input.shift_remove_entry(&key.name)).collect();
                if !tagged.is_empty() {
                    let before = get(data, table, &key)?;
                    tag(&key)?;
                    // The links are in another table, so the trigger that stamps this one has not seen them change.
                    let is_unstamped = input.is_empty() && table.column("updated_at").is_some();
                    if is_unstamped && get(data, table, &key)? != before {
                        let own = conditions(table, &key);
                        let stamp = format!("update {name} set updated_at = current_timestamp where {own}");
                        data.run(&Sql::new(stamp, key.values().cloned()), Effect::Write)?;
                    }
                }
                if !input.is_empty() {
                    let changes: Vec<_> = input.keys().map(|column| format!("{} = ?", quote(column))).collect();
                    let update = format!("update {name} set {} where {}", changes.join(", "), conditions(table, &key));
                    data.run(&Sql::new(update, input.into_values().chain(key.values().cloned())), Effect::Write)?;
                }
                get(data, table, &key)?
            }
            Self::Delete => {
                let row = get(data, table, &input)?;
                for tags in table.tags.iter().filter(|tags| tags.editable) {
                    input.values().try_for_each(|key| tags.clear(data, key))?;
                }
                let delete = format!("delete from {name} where {}", conditions(table, &input));
                data.run(&Sql::new(delete, input.into_values()), Effect::Write)?;
                row
            }
        };
        Ok(Value::from(row).to_string())
    }
}

/// Whoever lists has no query to narrow.
fn too_long(error: Error) -> Error {
    let message = "This is too much to list at once. Ask for some rows with `where`, or with `limit` and `offset`.";
    if error.code == Code::Limit { Error { message: message.into(), ..error } } else { error }
}

/// Selects the rows that have these values.
pub(crate) fn matching(table: &Table, values: &Object) -> Sql {
    selecting("*", table, values)
}

/// The same, with their tags.
fn whole(table: &Table, values: &Object) -> Sql {
    let tags = table.tags.iter().map(|tags| format!(", {} as {}", tags.text(&own_key(table)), quote(&tags.name)));
    selecting(&format!("*{}", tags.collect::<String>()), table, values)
}

fn selecting(columns: &str, table: &Table, values: &Object) -> Sql {
    // With any `where` at all, SQLite counts a table row by row.
    let filter = if values.is_empty() { String::new() } else { format!(" where {}", conditions(table, values)) };
    Sql::new(format!("select {columns} from {}{filter}", quote(&table.name)), values.values().cloned())
}

/// Only a table with a single key has tags.
fn own_key(table: &Table) -> String {
    format!("{}.{}", quote(&table.name), key_list(table))
}

fn listed(table: &Table, mut row: Object) -> Object {
    table.tags.iter().for_each(|tags| row[&tags.name] = tags::list(&row[&tags.name]));
    row
}

pub(crate) fn find(data: &Data, table: &Table, key: &Object) -> Result<Option<Object>> {
    Ok(data.select(&whole(table, key))?.objects().next().map(|row| listed(table, row)))
}

pub(crate) fn key_list(table: &Table) -> String {
    table.keys().map(|key| quote(&key.name)).collect::<Vec<_>>().join(", ")
}

fn get(data: &Data, table: &Table, key: &Object) -> Result<Object> {
    find(data, table, key)?.ok_or_else(|| {
        let key: Vec<_> = key.iter().map(|(name, value)| format!("{name} {}", plain(value))).collect();
        Error::new(
            Code::NotFound,
            format!("{} has no row with {}. It may have been deleted.", table.name, key.join(" and ")),
        )
    })
}

fn conditions(table: &Table, values: &Object) -> String {
    let test = |name: &String| match table.tags_called(name) {
        Some(tags) => tags.has(&own_key(table)),
        None => format!("{} is ?", quote(name)),
    };
    let each: Vec<_> = values.keys().map(test).collect();
    if each.is_empty() { "1".into() } else { each.join(" and ") }
}
