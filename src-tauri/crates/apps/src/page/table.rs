//! `Table`.

mod filters;
mod in_view;

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use serde::Deserialize;
use serde_json::{Value, json};
use whittle_gate::Caller;
use whittle_store::{Code, Error, Result};

use super::{
    component::{Component, Drawing, Drawn},
    element::Element,
    listing::{Lister, Listing},
    text::{button, grid, heading},
};
use crate::{
    Apps, Kind, Target,
    data::MAX_ROWS,
    live::on_page,
    problem::{Failure, fault},
    running::Running,
    view::{
        self, Action, Aggregate, Arrangement, ColumnTest, ColumnTotal, ColumnValues, GroupSpan, Grouping, Node, Object,
        Row, RowGroup, Rows, Sort, Table, Window,
    },
};

const FIRST_ROWS: u32 = 50;
const MAX_WINDOW_ROWS: u32 = 500;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
    group: Option<String>,
    by: Option<GroupSpan>,
    #[serde(default)]
    totals: Value,
}

impl Props {
    fn arrangement(&self, lister: &Lister<'_>) -> Result<Arrangement> {
        let mut arrangement = Arrangement { totals: self.totals(lister)?, ..Arrangement::default() };
        let at = self.group.as_ref().map(|column| lister.dataset.index(column)).transpose()?;
        let declared = at.map(|at| lister.dataset.declared(at));
        if self.by.is_some() && !matches!(declared, Some(None | Some(Kind::Date | Kind::Datetime))) {
            return Err(fault("`by` goes with a `group` that names a date column."));
        }
        if let Some(column) = &self.group {
            let sort = Sort { column: column.clone(), descending: true };
            arrangement.sort = lister.dataset.descends_by(column).then_some(sort);
            arrangement.group = Some(Grouping { column: column.clone(), by: self.by, ..Grouping::default() });
        }
        Ok(arrangement)
    }

    fn totals(&self, lister: &Lister<'_>) -> Result<BTreeMap<String, Aggregate>> {
        let wrong =
            |_| fault(r#"`totals` lists columns to sum, or gives each "sum", "average", "min", "max" or "count"."#);
        let summed = |names: Vec<String>| names.into_iter().map(|name| (name, Aggregate::Sum)).collect();
        let shown = || lister.usual();
        let mut totals: BTreeMap<_, _> = match &self.totals {
            Value::Null | Value::Bool(false) => return Ok(BTreeMap::new()),
            Value::Bool(true) => {
                let adds_up = |column: &&view::Column| matches!(column.kind, Kind::Money | Kind::Integer | Kind::Real);
                summed(shown().filter(adds_up).map(|column| column.name.clone()).collect())
            }
            Value::Array(_) => summed(Vec::deserialize(&self.totals).map_err(wrong)?),
            other => BTreeMap::deserialize(other).map_err(wrong)?,
        };
        if let Some(name) = totals.keys().find(|&name| shown().all(|column| column.name != *name)) {
            lister.dataset.index(name)?;
            return Err(fault(format!("`totals` has {name}, which does not show. Add it to `show`.")));
        }
        totals.retain(|name, _| lister.shown.iter().any(|(_, column)| column.name == *name));
        Ok(totals)
    }
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let listing = &self.listing;
        let mut table = Table {
            id: listing.id.clone(),
            title: listing.title.clone(),
            columns: Vec::new(),
            hidden: Vec::new(),
            arrangement: Arrangement::default(),
            first: Rows::default(),
            stored: None,
            create: None,
            empty: listing.empty.clone().unwrap_or_else(|| "Nothing here yet.".into()),
        };
        if let Some(lister) = Lister::new(page.app, listing, &listing.feed)? {
            let window = Window { arrangement: self.arrangement(&lister)?, offset: 0, limit: FIRST_ROWS };
            let named = || page.app.data.schema.table(listing.feed.table.as_deref()?);
            let stored = lister.edited.as_ref().map(|(table, _)| *table).or_else(named);
            table.stored = stored.or(lister.dataset.plain().map(|plain| plain.table)).map(|table| table.name.clone());
            (table.columns, table.first, table.create) = (lister.columns(), lister.window(&window)?, lister.create()?);
            table.hidden = lister.hidden.iter().map(|(_, column)| column.clone()).collect();
            table.arrangement = window.arrangement;
        } else {
            table.create = listing.first_create(page.app)?;
        }
        Ok(Node::Table(table))
    }
}

impl Apps {
    pub fn rows<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        table_id: &str,
        window: &Window,
    ) -> Result<Rows> {
        let window = Window { limit: window.limit.min(MAX_WINDOW_ROWS), ..window.clone() };
        self.with_table(caller, app, path, table_id, |lister| lister.window(&window)).map(Option::unwrap_or_default)
    }

    /// `search` narrows the values, and `arrangement` the rows that they are counted in.
    pub fn column_values<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        [path, table_id, column]: [&str; 3],
        arrangement: &Arrangement,
        search: &str,
    ) -> Result<ColumnValues> {
        let distinct = |lister: &Lister<'_>| lister.source()?.distinct(arrangement, column, search);
        self.with_table(caller, app, path, table_id, distinct).map(Option::unwrap_or_default)
    }

    /// `from` and `to` are as the person typed them.
    pub fn read_range<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        [path, table_id, column]: [&str; 3],
        from: &str,
        to: &str,
    ) -> Result<ColumnTest> {
        let test = self.with_table(caller, app, path, table_id, |lister| lister.read_range(column, from, to))?;
        test.ok_or_else(|| Error::new(Code::NotFound, "The table has no rows to filter."))
    }

    fn with_table<'a, T>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        table_id: &str,
        work: impl FnOnce(&Lister<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.read(caller, app, "page:rows", &json!([path, table_id]), |running| {
            running.with_table(path, table_id, work).map_err(|failure| on_page(running, path, failure))
        })
    }
}

impl Running {
    /// A window on one table of a page.
    pub fn rows(&self, address: &str, id: &str, window: &Window) -> Result<Rows, Failure> {
        self.with_table(address, id, |lister| lister.window(window)).map(Option::unwrap_or_default)
    }

    /// None for an empty array, which has no columns.
    fn with_table<T>(
        &self,
        address: &str,
        id: &str,
        work: impl FnOnce(&Lister<'_>) -> Result<T>,
    ) -> Result<Option<T>, Failure> {
        self.with_element(address, id, |_, element| {
            let Element::Table(table) = element else {
                return Err(Error::new(Code::NotFound, format!("The page has no table {id}.")));
            };
            Lister::new(self, &table.listing, &table.listing.feed)?.as_ref().map(work).transpose()
        })
    }
}

impl Drawn for Table {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("table", self.title.as_ref())
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.first.rows.iter().collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        if self.first.total as usize == self.first.rows.len() {
            return Ok(Some(self.first.rows.clone()));
        }
        let window = Window { arrangement: self.arrangement.clone(), offset: 0, limit: MAX_ROWS as u32 };
        Ok(Some(app.rows(address, &self.id, &window)?.rows))
    }

    fn value(&self) -> Option<Value> {
        let values = |totals: &BTreeMap<String, ColumnTotal>| -> Object {
            totals.iter().map(|(name, total)| (name.clone(), total.value.clone())).collect()
        };
        let group = |RowGroup { key, label, count, totals, .. }: &RowGroup| json!({ "key": key, "label": label, "count": count, "totals": values(totals) });
        let groups: Value = self.first.groups.iter().map(group).collect();
        Some(json!({ "count": self.first.total, "totals": values(&self.first.totals), "groups": groups }))
    }

    fn form(&self) -> Option<&Action> {
        self.create.as_ref()
    }
}

impl Table {
    /// Each total stands under its column, and `title` before whatever is in the first.
    fn total_line(&self, title: String, totals: &BTreeMap<String, ColumnTotal>) -> Vec<String> {
        let text = |column: &view::Column| match (totals.get(&column.name), self.arrangement.totals.get(&column.name)) {
            (Some(total), Some(Aggregate::Sum)) => total.text.clone(),
            (Some(total), Some(other)) => format!("{} {}", format!("{other:?}").to_lowercase(), total.text),
            _ => String::new(),
        };
        let mut cells: Vec<_> = self.columns.iter().map(text).collect();
        cells[0] = format!("{title} {}", cells[0]).trim_end().to_owned();
        cells
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let Rows { rows, groups, totals, total, .. } = &self.first;
        let header = self.columns.iter().map(|column| column.label.clone()).collect();
        let line = |row: &Row| row.texts(&self.columns).into_iter().chain(row.actions.iter().map(button)).collect();
        let mut lines: Vec<_> = rows.iter().map(line).collect();
        for group in groups {
            lines.insert(
                group.line as usize,
                self.total_line(format!("{} ({})", group.label, group.count), &group.totals),
            );
        }
        if !totals.is_empty() && !lines.is_empty() {
            lines.push(self.total_line("Total".into(), totals));
        }
        grid(f, header, lines, &self.empty)?;
        match *total as usize - rows.len() {
            0 => Ok(()),
            more => writeln!(f, "… and {more} more"),
        }
    }
}
