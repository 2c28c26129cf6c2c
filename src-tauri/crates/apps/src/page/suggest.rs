//! The values that a text field offers: those already in a column.

use serde_json::json;
use whittle_gate::Caller;
use whittle_store::Result;

use super::dataset;
use crate::{
    Apps, Kind, Target,
    data::{
        PEOPLE, Sql,
        schema::{Column, Table},
        tokens::quote,
    },
    locale::plain,
    problem::{fault, suggest},
    running::Running,
    view::Choice,
};

const MOST_SUGGESTED: u32 = 20;
/// They are asked for at each key, so no more matching rows than this are counted.
const MOST_COUNTED: u32 = 5_000;

impl Apps {
    pub fn suggestions<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        from: &str,
        search: &str,
    ) -> Result<Vec<Choice>> {
        self.read(caller, app, "page:suggestions", &json!(from), |running| running.suggestions(from, search))
    }
}

impl Running {
    /// What `table.column` names, or the column that names the rows of `table`.
    pub(crate) fn suggested(&self, from: &str) -> Result<(&Table, &Column)> {
        let Some((table, name)) = from.split_once('.') else {
            return dataset::table(&self.data, from).map(|table| (table, table.name_column()));
        };
        let table = dataset::table(&self.data, table)?;
        let texts = || table.columns.iter().filter(|column| column.kind == Kind::Text);
        let column = texts().find(|column| column.name == name).ok_or_else(|| {
            let hint = suggest(name, texts().map(|column| column.name.as_str()));
            fault(format!("{} has no text column {name} to suggest from. {hint}", table.name))
        })?;
        Ok((table, column))
    }

    /// Those that begin with the search come first, then the most used.
    fn suggestions(&self, from: &str, search: &str) -> Result<Vec<Choice>> {
        self.begin_call();
        let (table, column) = self.suggested(from)?;
        let (table, column, search) = (quote(&table.name), quote(&column.name), search.trim());
        let select = format!(
            r"select text from (
                select {column} as text from {table} where {column} <> '' and {column} like ? escape '\' limit {MOST_COUNTED}
              ) group by text
              order by instr(_whittle_fold(text), _whittle_fold(?)) is not 1, count(*) desc, text collate {PEOPLE}
              limit {MOST_SUGGESTED}"
        );
        let found = self.data.select(&Sql::new(select, [dataset::containing(search), search.into()]))?.rows;
        Ok(found.iter().map(|row| Choice { value: plain(&row[0]), label: plain(&row[0]) }).collect())
    }
}
