//! Rows gathered by the value of one column, each group with its count and its first rows.

use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::Result;

use super::{
    Lister, Narrowing,
    collection::{Keys, count},
};
use crate::{
    data::{Sql, tokens::quote},
    locale::{is_true, label, plain},
    page::dataset::{kind_of, row_name},
    problem::{fault, suggest},
    view::{Collection, EntryGroup, Object, Wanted},
};

const MOST_GROUPS: usize = 50;

pub(in crate::page) struct Grouping<'p> {
    /// The column's place in the dataset.
    pub by: usize,
    /// The values to show and their order, where the app names them.
    pub values: Option<&'p Vec<Value>>,
    pub sum: Option<usize>,
    /// Another column that decides which rows show, apart from the search.
    pub hidden_by: Option<usize>,
    pub with_empty: bool,
    /// How many rows of each come with the page.
    pub at_first: u32,
}

impl Lister<'_> {
    pub fn groups(
        &self,
        grouping: &Grouping<'_>,
        narrowing: &Narrowing,
        wanted: &Wanted,
        collection: &Collection,
    ) -> Result<Vec<EntryGroup>> {
        let column = &self.dataset.columns[grouping.by];
        let mut narrowing = narrowing.clone();
        let descends = self.dataset.descends_by(&column.name);
        let mut values: Vec<_> = match grouping.values {
            Some(named) => {
                if let Some(stray) = named.iter().find(|value| !self.can_hold(grouping.by, value)) {
                    let known = suggest(&plain(stray), column.choices().iter().map(plain));
                    return Err(fault(format!("{} is never {}. {known}", column.name, plain(stray))));
                }
                let among = format!("({0} is null or {0} in (select value from json_each(?)))", column.alias);
                narrowing = narrowing.and(&among, [Value::from(named.clone()).to_string().into()]);
                named.iter().map(stored).collect()
            }
            None if descends => self.possible(grouping.by)?.into_iter().rev().collect(),
            None => self.possible(grouping.by)?,
        };
        let sum = grouping.sum.map_or("null".into(), |at| format!("sum({})", self.dataset.columns[at].alias));
        let most = MOST_GROUPS.max(values.len() + 1);
        let (rank, direction) = (column.rank(), if descends { "desc" } else { "asc" });
        let after = format!("group by 1 order by {} is not null, {rank} {direction} limit {most}", column.alias);
        let mut tallies = self.tally(&format!("{}, count(*), {sum}", column.alias), &narrowing, &after)?;
        for tally in &mut tallies {
            tally[0] = stored(&tally[0]);
            if !values.contains(&tally[0]) && !tally[0].is_null() {
                values.push(tally[0].clone());
            }
        }
        let may_be_blank = column.origin.is_some_and(|(_, stored)| !stored.not_null) && !self.is_boolean(grouping.by);
        if !values.contains(&Value::Null) && (may_be_blank || tallies.iter().any(|tally| tally[0].is_null())) {
            values.push(Value::Null);
        }

        let sum_kind =
            grouping.sum.map(|at| self.stated_kind(at).map_or_else(|| self.dataset.kind(at), Ok)).transpose()?;
        let each = values.iter().map(|value| wanted.limit(&value.to_string(), grouping.at_first)).max().unwrap_or(0);
        let by = [grouping.by, grouping.hidden_by.unwrap_or(grouping.by)];
        let narrowing = self.foremost(&narrowing, &wanted.search, by, each)?;
        let (mut groups, mut keys) = (Vec::new(), Keys::default());
        for value in values {
            let key = value.to_string();
            let tally = tallies.iter().find(|tally| tally[0] == value);
            let rows = match tally {
                Some(_) => {
                    let own = narrowing.and(&format!("{} is ?", column.alias), [value.clone()]);
                    self.first(&own, wanted.limit(&key, grouping.at_first))?
                }
                None if grouping.with_empty => Vec::new(),
                None => continue,
            };
            let name = self.group_name(grouping.by, &value)?;
            let value = if self.is_boolean(grouping.by) && !value.is_null() { is_true(&value).into() } else { value };
            let sum = tally.map(|tally| tally[2].clone()).filter(|sum| !sum.is_null()).unwrap_or(0.into());
            let settled = Object::from_iter([(self.input_name(grouping.by).to_owned(), value.clone())]);
            groups.push(EntryGroup {
                key,
                total: tally.map_or(0, |tally| count(&tally[1])),
                sum: sum_kind.map(|kind| self.locale.show(&sum, kind)),
                entries: self.entries(rows, collection, &mut keys),
                create: self.create_with(Some(&format!("Add to {name}")), settled)?,
                label: name,
                value,
            });
        }
        Ok(groups)
    }

    fn can_hold(&self, at: usize, value: &Value) -> bool {
        let choices = self.dataset.columns[at].choices();
        choices.is_empty() || value.is_null() || choices.contains(value)
    }

    /// The values that the schema allows, as SQLite holds them.
    fn possible(&self, at: usize) -> Result<Vec<Value>> {
        let column = &self.dataset.columns[at];
        let Some((table, key)) = column.references.and_then(|table| Some((table, quote(&table.only_key()?.name))))
        else {
            return Ok(if self.is_boolean(at) { vec![0.into(), 1.into()] } else { column.choices().to_vec() });
        };
        let from = quote(&table.name);
        // Among very many, only those that have rows are worth a column.
        let too_many = format!("select 1 from {from} limit 1 offset {}", MOST_GROUPS - 1);
        if !self.app.data.value(&Sql::new(too_many, []), Effect::Read)?.is_null() {
            return Ok(Vec::new());
        }
        let order = ["position", "sort_order"].into_iter().find(|name| table.column(name).is_some()).unwrap_or(&key);
        let all = self.app.data.select(&Sql::new(format!("select {key} from {from} order by {order}, {key}"), []))?;
        Ok(all.rows.into_iter().flatten().collect())
    }

    pub fn group_name(&self, at: usize, value: &Value) -> Result<String> {
        let column = &self.dataset.columns[at];
        let own = self.listing.columns.get(&column.name).and_then(|styling| styling.label.clone());
        let name = own.unwrap_or_else(|| label(column.name.strip_prefix("is_").unwrap_or(&column.name)));
        Ok(match column.references {
            _ if value.is_null() => format!("No {}", name.to_lowercase()),
            _ if self.is_boolean(at) && is_true(value) => name,
            _ if self.is_boolean(at) => format!("Not {}", name.to_lowercase()),
            Some(table) => {
                let named = Sql::new(format!("select {}", table.name_of("?")), [value.clone()]);
                row_name(table, value, &self.app.data.value(&named, Effect::Read)?, &self.locale)
            }
            None if *value == "" => "Blank".into(),
            None => self.locale.show(value, self.stated_kind(at).unwrap_or_else(|| kind_of(value))),
        })
    }
}

/// SQLite holds a boolean as 0 or 1.
fn stored(value: &Value) -> Value {
    value.as_bool().map_or_else(|| value.clone(), |yes| u8::from(yes).into())
}
