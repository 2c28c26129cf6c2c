//! Tells apart a picker's rows that have the same name: "Paint · Kitchen" and "Paint · Hall".

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use whittle_store::Result;

use super::dataset::row_name;
use crate::{
    Kind,
    data::{
        Sql,
        schema::{Column, Table},
        tokens::quote,
    },
    locale::plain,
    running::Running,
    view::{Choice, FormField},
};

/// Rows past this many are left with their names alone.
const MAX_COMPARED: usize = 2_000;
const MAX_LETTERS: usize = 40;

impl Running {
    /// Tells apart what these fields start with. It reads a whole table, so it is not for the fields of every row.
    pub(super) fn name_chosen(&self, fields: &mut [FormField]) -> Result<()> {
        fields.iter_mut().try_for_each(|field| {
            let table = field.references.as_deref().and_then(|name| self.data.schema.table(name));
            table.map_or(Ok(()), |table| self.tell_apart(table, &mut field.chosen))
        })
    }

    /// Adds to each name that another row has too the column that best tells them apart, and the key if that does not.
    pub(super) fn tell_apart(&self, table: &Table, choices: &mut [Choice]) -> Result<()> {
        let (name, locale) = (table.name_column(), self.locale());
        // A tag is chosen by its name, so adding to the name would make another tag.
        let is_tag = self.data.schema.tables.iter().flat_map(|owner| &owner.tags).any(|tags| tags.table == table.name);
        let Some(key) = table.only_key().filter(|key| key.name != name.name && !is_tag && !choices.is_empty()) else {
            return Ok(());
        };
        let parent = |column: &Column| column.references.as_deref().and_then(|name| self.data.schema.table(name));
        let is_brief = |column: &&Column| {
            let is_long = column.multiline || matches!(column.kind, Kind::Markdown | Kind::File | Kind::Image);
            !(is_long || column.key || column.kind == Kind::Boolean || column.name == name.name || table.keeps(column))
        };
        let mut details: Vec<_> = table.columns.iter().filter(is_brief).collect();
        details.sort_by_key(|column| (parent(column).is_none(), column.kind != Kind::Text));
        let selected = details.iter().map(|column| {
            let own = format!("own.{}", quote(&column.name));
            format!(", {own}, {}", parent(column).map_or("null".into(), |parent| parent.name_of(&own)))
        });
        let (key, name, from) = (quote(&key.name), quote(&name.name), quote(&table.name));
        let select = format!(
            "select {key}, {name}{} from {from} own
             where {name} in (select {name} from {from} where {key} in ({})) limit {MAX_COMPARED}",
            selected.collect::<String>(),
            vec!["?"; choices.len()].join(", "),
        );
        let keys: Vec<Value> = choices.iter().map(|choice| choice.value.clone().into()).collect();
        let mut by_name = HashMap::<Value, Vec<(String, Vec<String>)>>::new();
        for row in self.data.select(&Sql::new(select, keys))?.rows {
            let text = |(column, pair): (&&Column, &[Value])| match parent(column) {
                Some(parent) => row_name(parent, &pair[0], &pair[1], &locale),
                None => locale.show(&pair[0], column.kind),
            };
            let texts = details.iter().zip(row[2..].chunks_exact(2)).map(text);
            let texts = texts.map(|text| text.chars().take(MAX_LETTERS).collect()).collect();
            by_name.entry(row[1].clone()).or_default().push((plain(&row[0]), texts));
        }
        for rows in by_name.values().filter(|rows| rows.len() > 1) {
            let variety = |&at: &usize| rows.iter().map(|(_, texts)| &texts[at]).collect::<HashSet<_>>().len();
            let best = (0..details.len()).rev().max_by_key(variety).filter(|at| variety(at) > 1);
            for choice in choices.iter_mut() {
                let Some((key, texts)) = rows.iter().find(|(key, _)| *key == choice.value) else { continue };
                let is_alone = best.is_some_and(|at| rows.iter().filter(|row| row.1[at] == texts[at]).count() == 1);
                let parts = best.map(|at| texts[at].clone()).into_iter().chain((!is_alone).then(|| format!("#{key}")));
                parts.filter(|part| !part.is_empty()).for_each(|part| choice.label += &format!(" · {part}"));
            }
        }
        Ok(())
    }
}
