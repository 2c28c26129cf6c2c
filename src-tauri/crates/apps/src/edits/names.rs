//! A pasted cell as its field would have held it: people write choices and other rows by name.

use std::collections::HashMap;

use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::{Sql, tokens::quote},
    fields::tags,
    locale::{label, plain},
    running::Running,
    view::{FormField, Typed},
};

pub(super) struct Names<'a> {
    running: &'a Running,
    /// Keys, by table and name.
    found: HashMap<(String, String), String>,
}

impl<'a> Names<'a> {
    pub fn new(running: &'a Running) -> Self {
        Self { running, found: HashMap::new() }
    }

    pub fn typed(&mut self, field: &FormField, cell: &str) -> Result<Typed> {
        if field.kind == Kind::Tags {
            return Ok(Typed::Many(cell.lines().flat_map(tags::split).collect()));
        }
        if field.many {
            let names = cell.split([',', '\n']).filter(|name| !name.trim().is_empty());
            return names.map(|name| self.one(field, name)).collect::<Result<_>>().map(Typed::Many);
        }
        self.one(field, cell).map(Typed::One)
    }

    fn one(&mut self, field: &FormField, cell: &str) -> Result<String> {
        let name = cell.trim();
        let wrong = |message: String| Error::new(Code::Invalid, message).on_field(&field.name);
        if name.is_empty() {
            return Ok(if field.kind == Kind::Boolean { "false" } else { "" }.to_owned());
        }
        if let Some(table) = &field.references {
            let asked = (table.clone(), name.to_owned());
            if let Some(key) = self.found.get(&asked) {
                return Ok(key.clone());
            }
            let rows = label(table).to_lowercase();
            return match &self.keys(table, name)?[..] {
                [key] => Ok(self.found.entry(asked).or_insert_with(|| key.clone()).clone()),
                [] => Err(wrong(format!("None of the {rows} is called “{name}”. Add it first, or mend the name."))),
                _ => Err(wrong(format!("Several {rows} are called “{name}”. Choose one in the cell itself."))),
            };
        }
        let choices = || field.choices.iter();
        let choice = choices().find(|choice| choice.label == name);
        let choice = choice.or_else(|| choices().find(|choice| fold(&choice.label) == fold(name)));
        Ok(choice.map_or(cell, |choice| &choice.value).to_owned())
    }

    /// Up to two rows that have this name: exactly, or else but for case and accents. A nameless row is `#12`.
    fn keys(&self, table: &str, name: &str) -> Result<Vec<String>> {
        let data = &self.running.data;
        let Some((table, key)) = data.schema.table(table).and_then(|table| Some((table, table.only_key()?))) else {
            return Ok(Vec::new());
        };
        let known_by = table.name_column();
        let (key, column) = (quote(&key.name), quote(&known_by.name));
        let value = self.running.locale().read(name, known_by.kind).unwrap_or_else(|_| name.into());
        let tests = [
            (format!("{column} = ?"), value),
            (format!("_whittle_fold({column}) = ?"), fold(name).into()),
            (format!("'#' || {key} = ?"), name.into()),
        ];
        for (test, value) in tests {
            let select = format!("select {key} from {} where {test} limit 2", quote(&table.name));
            let rows = data.select(&Sql::new(select, [value]))?.rows;
            if !rows.is_empty() {
                return Ok(rows.iter().map(|row| plain(&row[0])).collect());
            }
        }
        Ok(Vec::new())
    }
}
