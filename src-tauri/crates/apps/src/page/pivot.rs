//! `Pivot`: one figure for each row and column. Each total is taken from the rows themselves, so it is right for an
//! average too, and counts what is left out of view.

use std::{
    collections::HashMap,
    fmt::{self, Display, Formatter},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn, Figures},
    dataset::{Dataset, Feed},
    drill::{Drill, Spot},
    grouping::{Aggregate, Axis, Group, Grouping, Measure, is_time},
    period::Period,
    text::{grid, heading},
};
use crate::{
    Kind,
    locale::{label, plain},
    problem::fault,
    running::Running,
    view::{Node, Object},
};

const MAX_ROWS: usize = 200;
const MAX_COLUMNS: usize = 60;
/// Over a longer time, the empty days would hide the others.
const MAX_FILLED_DAYS: usize = 31;

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    title: Option<String>,
    #[serde(flatten)]
    feed: Feed,
    row: String,
    column: Option<String>,
    value: Option<String>,
    aggregate: Option<Aggregate>,
    by: Option<Period>,
    format: Option<Kind>,
    link: Option<String>,
    empty: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "PivotNode")]
pub struct Pivot {
    pub id: String,
    pub title: Option<String>,
    /// In this and each line, the first cell names the line and the last is its total.
    pub header: Vec<String>,
    pub lines: Vec<Vec<String>>,
    pub totals: Vec<String>,
    /// If it has a link, where each cell leads: those of the header, and then of each line.
    pub links: Vec<Vec<Option<String>>>,
    /// What is left out.
    pub note: Option<String>,
    pub empty: String,
    #[serde(skip)]
    total: Value,
    #[serde(skip)]
    points: Vec<Object>,
    #[serde(skip)]
    spots: Vec<Spot>,
}

impl Props {
    /// `by` goes to the axis that is a date, and is a month unless it says otherwise.
    fn periods(&self, dataset: &Dataset<'_>) -> Result<[Option<Period>; 2]> {
        let mut kinds = Vec::new();
        for (axis, name) in [(1, self.column.as_ref()), (0, Some(&self.row))] {
            if let Some(at) = name.map(|name| dataset.index(name)).transpose()? {
                kinds.push((axis, dataset.declared(at), dataset.kind(at)?));
            }
        }
        let stored = kinds.iter().find(|(_, declared, _)| declared.is_some_and(is_time));
        // With no rows, there is no telling what a computed column holds.
        let computed = kinds.iter().find(|(.., kind)| is_time(*kind)).or(kinds.iter().find(|kind| kind.1.is_none()));
        let mut periods = [None; 2];
        match (stored.or(computed.filter(|_| self.by.is_some())), self.by) {
            (Some(&(axis, ..)), by) => periods[axis] = by.or(Some(Period::Month)),
            (None, Some(_)) => return Err(fault("`by` needs `row` or `column` to be a date.")),
            (None, None) => {}
        }
        Ok(periods)
    }

    fn fill(&self, app: &Running, dataset: &Dataset<'_>, pivot: &mut Pivot) -> Result<()> {
        let (locale, [row_by, column_by]) = (app.locale(), self.periods(dataset)?);
        let measure = Measure::new(dataset, self.value.as_slice(), self.aggregate, self.format)?;
        let axis = |name: &str, by| {
            let mut axis = Axis::new(app, dataset, name, by)?;
            axis.keeps_order = self.feed.rows.is_some();
            Result::<_>::Ok(axis)
        };
        let (down, across) =
            (axis(&self.row, row_by)?, self.column.as_ref().map(|name| axis(name, column_by)).transpose()?);
        let fetch =
            |axes: &[&Axis<'_>], tests, most| Grouping { axes, measure: &measure, tests, most }.fetch(app, dataset);
        let (rows, all_rows) = fetch(&[&down], Vec::new(), MAX_ROWS)?;
        let columns = across.as_ref().map(|across| fetch(&[across], Vec::new(), MAX_COLUMNS)).transpose()?;
        let (columns, all_columns) = columns.unwrap_or_default();
        let mut cut = vec![(&down, &rows, all_rows, "rows")];
        cut.extend(across.iter().map(|across| (across, &columns, all_columns, "columns")));
        cut.retain(|(_, shown, all, _)| shown.len() < *all);
        let tests = cut.iter().map(|(axis, shown, ..)| among(axis, shown)).collect();
        let cells = across.as_ref().map(|across| fetch(&[&down, across], tests, (MAX_ROWS + 1) * (MAX_COLUMNS + 1)));
        let (cells, _) = cells.transpose()?.unwrap_or_default();
        pivot.total = fetch(&[], Vec::new(), 1)?.0.swap_remove(0).tallies.swap_remove(0).value;

        let figure = |group: &Group| group.tallies.first().map(|tally| tally.value.clone()).unwrap_or_default();
        let cells: HashMap<_, _> =
            cells.iter().map(|cell| ((&cell.at[0].key, &cell.at[1].key), figure(cell))).collect();
        let line = |name: &str, figures: &[Value]| -> Vec<String> {
            [name.to_owned()].into_iter().chain(figures.iter().map(|value| locale.show(value, measure.kind))).collect()
        };
        // Examples know a period by its key, and anything else by its name.
        let known = |axis: &Axis<'_>, group: &Group| match &group.at[0] {
            named if is_time(axis.kind) && !named.key.is_null() => plain(&named.key),
            named => named.label.clone(),
        };
        let names: Vec<_> = across.iter().flat_map(|axis| columns.iter().map(|column| known(axis, column))).collect();
        let figures = |row: &Group, columns: &[Group]| -> Vec<Value> {
            let cell = |column: &Group| cells.get(&(&row.at[0].key, &column.at[0].key)).cloned().unwrap_or_default();
            columns.iter().map(cell).chain([figure(row)]).collect()
        };
        for row in &rows {
            let figures = names.iter().cloned().chain(["total".into()]).zip(figures(row, &columns));
            pivot.points.push([(self.row.clone(), known(&down, row).into())].into_iter().chain(figures).collect());
        }
        let columns = across.as_ref().map(|across| unbroken(across, &columns, MAX_COLUMNS)).unwrap_or_default();
        let drawn = |row: &Group| line(&row.at[0].label, &figures(row, &columns));
        let lines = unbroken(&down, &rows, MAX_ROWS);
        pivot.lines = lines.iter().map(drawn).collect();
        if self.link.is_some() {
            let drill = |axes: &[&Axis<'_>], across| Drill::new(app, self.link.as_deref(), dataset, axes, across);
            let mut sides = drill(&[&down], across.as_ref())?;
            let mut tops = across.as_ref().map(|across| drill(&[across], Some(&down))).transpose()?;
            let mut inner = across.as_ref().map(|across| drill(&[&down, across], None)).transpose()?;
            let top = |column: &Group| tops.as_mut()?.to(&[&column.at[0]]);
            pivot.links.push([None].into_iter().chain(columns.iter().map(top)).collect());
            for row in &lines {
                let cell = |column: &Group| {
                    cells.get(&(&row.at[0].key, &column.at[0].key)).filter(|figure| !figure.is_null())?;
                    inner.as_mut()?.to(&[&row.at[0], &column.at[0]])
                };
                pivot.links.push([sides.to(&[&row.at[0]])].into_iter().chain(columns.iter().map(cell)).collect());
            }
            pivot.spots = [Some(sides), tops, inner].into_iter().flatten().flat_map(|drill| drill.spots).collect();
        }
        let word = measure.aggregate.word();
        let labels = columns.iter().map(|column| column.at[0].label.clone());
        let corner = row_by.map_or_else(|| label(&self.row), |period| format!("{period:?}"));
        pivot.header = [corner].into_iter().chain(labels).chain([word.into()]).collect();
        pivot.totals = line(word, &columns.iter().map(figure).chain([pivot.total.clone()]).collect::<Vec<_>>());
        let notes = cut.iter().map(|(axis, shown, all, what)| {
            let (end, all) =
                (if is_time(axis.kind) { "last" } else { "first" }, locale.show(&(*all).into(), Kind::Integer));
            format!("the {end} {} of {all} {what}", shown.len())
        });
        let notes = notes.collect::<Vec<_>>().join(" and ");
        pivot.note = (!cut.is_empty()).then(|| format!("These are {notes}. The totals are of them all."));
        Ok(())
    }
}

/// The groups with the periods between them that have no rows, where all of those fit.
fn unbroken(axis: &Axis<'_>, groups: &[Group], most: usize) -> Vec<Group> {
    let keys: Vec<_> = groups.iter().filter_map(|group| group.at[0].key.as_str()).collect();
    let every = axis.by.and_then(|period| {
        let most = if period == Period::Day { MAX_FILLED_DAYS } else { most };
        period.between(keys.first()?, keys.last()?).filter(|every| every.len() <= most)
    });
    let missing = every.into_iter().flatten().filter(|key| !keys.contains(&key.as_str()));
    let mut all = groups.to_vec();
    for key in missing {
        let at = all.partition_point(|group| group.at[0].key.as_str().is_some_and(|other| other < key.as_str()));
        all.insert(at, Group { at: vec![axis.named(key.into(), &Value::Null)], tallies: Vec::new() });
    }
    all
}

/// The test that a row is in one of these groups.
fn among(axis: &Axis<'_>, groups: &[Group]) -> (String, Vec<Value>) {
    let keys: Vec<_> = groups.iter().map(|group| group.at[0].key.clone()).collect();
    (format!("({0} is null or {0} in ({1}))", axis.key(), vec!["?"; keys.len()].join(", ")), keys)
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let empty = self.empty.clone().unwrap_or_else(|| "Nothing to add up yet.".into());
        let mut pivot = Pivot { id: self.id.clone(), title: self.title.clone(), empty, ..Pivot::default() };
        if let Some(dataset) = Dataset::new(&page.app.data, &self.feed)? {
            self.fill(page.app, &dataset, &mut pivot)?;
        }
        Ok(Node::Pivot(pivot))
    }
}

impl Drawn for Pivot {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("pivot", self.title.as_ref())
    }

    fn figures(&self) -> Option<Figures<'_>> {
        Some(Figures { points: &self.points, spots: &self.spots, total: &self.total })
    }
}

impl Display for Pivot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let totals = (!self.lines.is_empty()).then_some(&self.totals);
        grid(f, self.header.clone(), self.lines.iter().chain(totals).cloned().collect(), &self.empty)?;
        self.note.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
