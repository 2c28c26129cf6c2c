//! A pasted cell as its field would have held it: people write choices and other rows by name.

use std::collections::HashMap;

use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    Kind,
    data::{Found, NamedRows},
    fields::tags,
    locale::{label, plain},
    order,
    running::Running,
    view::{FormField, Typed},
};

pub(super) struct Names<'a> {
    running: &'a Running,
    tables: HashMap<&'a str, NamedRows<'a>>,
}

impl<'a> Names<'a> {
    pub fn new(running: &'a Running) -> Self {
        Self { running, tables: HashMap::new() }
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
            let rows = label(table).to_lowercase();
            return match self.row(table, name)? {
                Found::Key(key) => Ok(plain(&key)),
                Found::Nothing => {
                    Err(wrong(format!("None of the {rows} is called “{name}”. Add it first, or mend the name.")))
                }
                Found::Several => {
                    Err(wrong(format!("Several {rows} are called “{name}”. Choose one in the cell itself.")))
                }
            };
        }
        let choices = || field.choices.iter();
        let choice = choices().find(|choice| choice.label == name);
        let choice = choice.or_else(|| choices().find(|choice| fold(&choice.label) == fold(name)));
        Ok(choice.map_or(cell, |choice| &choice.value).to_owned())
    }

    /// A nameless row is `#12`.
    fn row(&mut self, table: &str, typed: &str) -> Result<Found> {
        let data = &self.running.data;
        let Some(table) = data.schema.table(table).filter(|table| table.only_key().is_some()) else {
            return Ok(Found::Nothing);
        };
        let value = self.running.locale().read(typed, table.name_column().kind).unwrap_or_else(|_| typed.into());
        let name = plain(&order::json(order::cell(&value)));
        let rows = self.tables.entry(&table.name).or_insert_with(|| NamedRows::new(data, table));
        let mut found = rows.find(&name)?;
        if let (Found::Nothing, Some(key)) = (&found, typed.strip_prefix('#')) {
            found = rows.with_key(key)?.map_or(Found::Nothing, Found::Key);
        }
        // An earlier row of this paste may have added it, or else given it this name.
        if matches!(found, Found::Nothing) {
            rows.catch_up()?;
            found = rows.find(&name)?;
        }
        if matches!(found, Found::Nothing) {
            rows.forget();
            found = rows.find(&name)?;
        }
        Ok(found)
    }
}
