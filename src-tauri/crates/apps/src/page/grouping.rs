//! What charts, pivots and heatmaps share: rows put in groups by SQLite, and one figure for each group.

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use super::{
    dataset::{Dataset, Selected, row_name},
    period::Period,
};
use crate::{
    Kind,
    locale::{Locale, plain},
    order,
    problem::fault,
    running::Running,
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Aggregate {
    Sum,
    Count,
    Avg,
    Min,
    Max,
}

/// A group's figure, and how many values made it.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub value: Value,
    count: f64,
}

impl Tally {
    pub fn number(&self) -> f64 {
        self.value.as_f64().unwrap_or_default()
    }
}

impl Aggregate {
    /// Whether no rows come to zero, and not to nothing.
    pub fn adds_up(self) -> bool {
        matches!(self, Self::Sum | Self::Count)
    }

    /// What the figure of all the rows is called.
    pub fn word(self) -> &'static str {
        match self {
            Self::Sum | Self::Count => "Total",
            Self::Avg => "Average",
            Self::Min => "Lowest",
            Self::Max => "Highest",
        }
    }

    /// The figure of two groups taken as one.
    pub fn merge(self, one: Tally, other: &Tally) -> Tally {
        let (a, b, count) = (one.number(), other.number(), one.count + other.count);
        let value = match self {
            _ if other.value.is_null() => one.value,
            _ if one.value.is_null() => other.value.clone(),
            Self::Sum | Self::Count => {
                let whole = one.value.as_i64().zip(other.value.as_i64()).and_then(|(a, b)| a.checked_add(b));
                whole.map_or((a + b).into(), Value::from)
            }
            Self::Avg => ((a * one.count + b * other.count) / count).into(),
            Self::Min if a <= b => one.value,
            Self::Max if a >= b => one.value,
            Self::Min | Self::Max => other.value.clone(),
        };
        Tally { value, count }
    }
}

/// What is added up: some columns, or with none the rows themselves.
pub(super) struct Measure {
    pub aggregate: Aggregate,
    pub kind: Kind,
    /// What examples call each figure.
    pub names: Vec<String>,
    columns: Vec<String>,
}

impl Measure {
    pub fn new(
        dataset: &Dataset<'_>,
        names: &[String],
        aggregate: Option<Aggregate>,
        format: Option<Kind>,
    ) -> Result<Self> {
        let places: Vec<_> = names.iter().map(|name| dataset.index(name)).collect::<Result<_>>()?;
        if places.is_empty() {
            if aggregate.is_some_and(|aggregate| aggregate != Aggregate::Count) {
                return Err(fault("`aggregate` needs a column to add up. Name one, or leave it out to count rows."));
            }
            let kind = format.unwrap_or(Kind::Integer);
            return Ok(Self {
                aggregate: Aggregate::Count,
                kind,
                names: vec!["count".into()],
                columns: vec!["*".into()],
            });
        }
        let aggregate = aggregate.unwrap_or(Aggregate::Sum);
        let is_wordy = |&&at: &&usize| dataset.declared(at).is_some_and(|kind| !is_quantity(kind));
        if let Some(&at) = places.iter().find(is_wordy).filter(|_| aggregate != Aggregate::Count) {
            let name = &dataset.columns[at].name;
            return Err(fault(format!("{name} is not a number. Name a column of numbers, or none to count rows.")));
        }
        let money = places.iter().find(|&&at| dataset.declared(at) == Some(Kind::Money));
        // `format` speaks for the columns that the query does not tell about.
        let is_other =
            |&&at: &&usize| dataset.is_not_money(at) || (dataset.declared(at).is_none() && format != Some(Kind::Money));
        let mixed = money.zip(places.iter().find(is_other));
        if let Some((&money, &other)) = mixed.filter(|_| aggregate != Aggregate::Count) {
            let advice = if dataset.is_not_money(other) { "" } else { ", or if both are money, pass format=\"money\"" };
            let [money, other] = [money, other].map(|at| &dataset.columns[at].name);
            return Err(fault(format!(
                "A chart has one scale, and {money} is money where {other} is not. Give each its own chart{advice}."
            )));
        }
        let is_whole = |&at: &usize| matches!(dataset.declared(at), Some(Kind::Integer | Kind::Rating | Kind::Boolean));
        let kind = format.unwrap_or(match aggregate {
            Aggregate::Count => Kind::Integer,
            _ if money.is_some() => Kind::Money,
            Aggregate::Avg => Kind::Real,
            _ if places.iter().all(is_whole) => Kind::Integer,
            _ => Kind::Real,
        });
        let columns = places.iter().map(|&at| dataset.columns[at].alias.clone()).collect();
        Ok(Self { aggregate, kind, names: names.to_vec(), columns })
    }
}

pub(super) fn is_quantity(kind: Kind) -> bool {
    kind.is_number() || matches!(kind, Kind::Boolean | Kind::Rating)
}

pub(super) fn is_time(kind: Kind) -> bool {
    matches!(kind, Kind::Date | Kind::Datetime)
}

/// A column whose values, or whose periods, are the groups.
pub(super) struct Axis<'a> {
    pub column: &'a Selected<'a>,
    pub kind: Kind,
    pub by: Option<Period>,
    /// Groups come in the order of their first rows, and not by name.
    pub keeps_order: bool,
    locale: Locale,
}

impl<'a> Axis<'a> {
    pub fn new(app: &Running, dataset: &'a Dataset<'a>, name: &str, by: Option<Period>) -> Result<Self> {
        let at = dataset.index(name)?;
        if by.is_some() && dataset.declared(at).is_some_and(|kind| !is_time(kind) && kind != Kind::Text) {
            return Err(fault(format!("{name} is not a date, so it has no days or months. Name a date column.")));
        }
        let kind = if by.is_some() { Kind::Date } else { dataset.kind(at)? };
        Ok(Self { column: &dataset.columns[at], kind, by, keeps_order: false, locale: app.locale() })
    }

    /// SQL for a row's group.
    pub fn key(&self) -> String {
        let alias = &self.column.alias;
        match self.by {
            Some(period) => period.key_of(alias, self.locale.week_start()),
            // Blank and missing read alike, so they are one group.
            None if self.kind == Kind::Text => format!("nullif({alias}, '')"),
            None => alias.clone(),
        }
    }

    /// `name` is the value of [`Selected::visible`].
    pub fn named(&self, key: Value, name: &Value) -> Named {
        let label = match (self.by, self.column.references) {
            _ if key.is_null() || key == "" => "None".to_owned(),
            (Some(period), _) => period.label(&plain(&key), &self.locale),
            (_, Some(table)) => row_name(table, &key, name, &self.locale),
            _ => self.locale.show(&key, self.kind),
        };
        Named { key, label }
    }
}

#[derive(Clone)]
pub(super) struct Named {
    pub key: Value,
    pub label: String,
}

#[derive(Clone)]
pub(super) struct Group {
    /// One for each axis.
    pub at: Vec<Named>,
    /// One for each of the measure's names.
    pub tallies: Vec<Tally>,
}

/// A request for groups, which come in the order of the first axis.
pub(super) struct Grouping<'a> {
    pub axes: &'a [&'a Axis<'a>],
    pub measure: &'a Measure,
    /// SQL that a row must meet, with the values that it binds.
    pub tests: Vec<(String, Vec<Value>)>,
    /// Past this many, the earliest periods or the last names are left out.
    pub most: usize,
}

impl Grouping<'_> {
    /// The groups, and how many there are in all.
    pub fn fetch(self, app: &Running, dataset: &Dataset<'_>) -> Result<(Vec<Group>, usize)> {
        let Measure { aggregate, columns, .. } = self.measure;
        let named = self.axes.iter().flat_map(|axis| [axis.key(), axis.column.visible()]);
        let tallied =
            columns.iter().flat_map(|column| [format!("{aggregate:?}({column})"), format!("count({column})")]);
        let list = named.chain(tallied).collect::<Vec<_>>().join(", ");
        let by_time = self.axes.first().is_some_and(|axis| is_time(axis.kind));
        let by_place = !by_time && self.axes.first().is_some_and(|axis| axis.keeps_order);
        let keys = (0..self.axes.len()).map(|at| (at * 2 + 1).to_string()).collect::<Vec<_>>().join(", ");
        let arranged = match self.axes.first() {
            None => String::new(),
            Some(_) if by_time => format!("group by {keys} order by 1 desc nulls first"),
            Some(_) if by_place => format!("group by {keys} order by min(place)"),
            Some(axis) => format!("group by {keys} order by {} nulls last, 1", axis.column.rank()),
        };
        let (tests, values): (Vec<_>, Vec<_>) = self.tests.into_iter().unzip();
        let select = format!(
            "select {list}, count(*) over () from {} where {} {arranged} limit {}",
            if by_place { "(select *, row_number() over () as place from shown) shown" } else { "shown" },
            if tests.is_empty() { "1".into() } else { tests.join(" and ") },
            self.most,
        );
        let values = values.concat();
        let sql = if by_place { dataset.query(&select, values) } else { dataset.query_unsorted(&select, values) };
        let rows = order::recall(&app.data, &sql, self.most)?;
        let all = rows.first().and_then(|row| row.last()?.as_u64()).unwrap_or_default() as usize;
        let group = |row: &Vec<Value>| {
            let mut pairs = row.chunks_exact(2);
            let at = self.axes.iter().zip(&mut pairs).map(|(axis, pair)| axis.named(pair[0].clone(), &pair[1]));
            let at = at.collect();
            let tally = |pair: &[Value]| Tally { value: pair[0].clone(), count: pair[1].as_f64().unwrap_or_default() };
            Group { at, tallies: pairs.map(tally).collect() }
        };
        let mut groups: Vec<_> = rows.iter().map(group).collect();
        if by_time {
            groups.reverse();
        }
        Ok((groups, all))
    }
}
