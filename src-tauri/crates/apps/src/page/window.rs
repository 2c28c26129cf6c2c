//! One window on a component's rows: searched, sorted and paged by the host.

use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::Result;

use super::{
    dataset::{self, Dataset},
    listing::Lister,
};
use crate::{
    Kind,
    view::{self, Rows, Window},
};

const MAX_SEARCH_WORDS: usize = 8;

impl Lister<'_> {
    pub fn window(&self, window: &Window) -> Result<Rows> {
        let rows = self.fetch(window)?;
        let is_last = rows.len() < window.limit as usize && (window.offset == 0 || !rows.is_empty());
        let total = if is_last {
            window.offset + rows.len() as u32
        } else {
            let (filter, words) = self.filter(&window.search);
            let count = self.dataset.query_unsorted(&format!("select count(*) from shown {filter}"), words);
            self.app.data.value(&count, Effect::Read)?.as_u64().unwrap_or_default() as u32
        };
        Ok(Rows { rows, total })
    }

    pub fn fetch(&self, window: &Window) -> Result<Vec<view::Row>> {
        let columns = &self.dataset.columns;
        let (filter, mut values) = self.filter(&window.search);
        let order = match &window.sort {
            Some(sort) => {
                let direction = if sort.descending { "desc" } else { "asc" };
                format!("order by {} {direction} nulls last", columns[self.dataset.index(&sort.column)?].rank())
            }
            None => String::new(),
        };
        values.extend([window.limit.into(), window.offset.into()]);
        let visible: Vec<_> = self.shown.iter().map(|(at, _)| columns[*at].visible()).collect();
        let select = format!("select *, {} from shown {filter} {order} limit ? offset ?", visible.join(", "));
        let query = if window.sort.is_some() { Dataset::query_unsorted } else { Dataset::query };
        self.app
            .data
            .select(&query(&self.dataset, &select, values))?
            .rows
            .into_iter()
            .map(|row| self.row(row))
            .collect()
    }

    /// Every word must be somewhere in what the row shows.
    fn filter(&self, search: &str) -> (String, Vec<Value>) {
        let searchable = |(at, column): &(usize, view::Column)| {
            let (visible, places) = (self.dataset.columns[*at].visible(), self.locale.decimals());
            match column.kind {
                Kind::Boolean => None,
                Kind::Money => Some(format!("printf('%.{places}f', {visible} / 1e{places})")),
                // As shown and as stored: `15 Mar 2027 2027-03-15`.
                Kind::Date | Kind::Datetime => Some(format!("_whittle_day({visible})")),
                Kind::File => Some(format!("substr({visible}, instr({visible}, '/'))")),
                _ => Some(visible),
            }
        };
        let tests: Vec<_> =
            self.shown.iter().filter_map(searchable).map(|text| format!(r"{text} like ? escape '\'")).collect();
        let (mut filter, mut values) = ("where 1".to_owned(), Vec::new());
        for word in search.split_whitespace().take(MAX_SEARCH_WORDS) {
            let is_number = word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic);
            let bare = word.trim_start_matches(|c: char| is_number && !c.is_ascii_digit() && c != '-');
            let word = &if is_number && bare.contains('.') { bare.replace(',', "") } else { bare.to_owned() };
            filter += &format!(" and (0{})", tests.iter().map(|test| format!(" or {test}")).collect::<String>());
            values.extend(std::iter::repeat_n(dataset::containing(word), tests.len()));
        }
        (filter, values)
    }
}
