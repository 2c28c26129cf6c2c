//! `Chart`: rows grouped and added up by SQLite, then laid out as series.

use std::{
    collections::HashMap,
    fmt::{self, Display, Formatter},
};

use jiff::{Span, ToSpan, civil::Date};
use serde::Deserialize;
use serde_json::Value;
use whittle_store::{Code, Error, Result};

use super::{
    component::{Component, Drawing, Drawn},
    dataset::{Dataset, Feed, row_name},
    text::{grid, heading},
};
use crate::{
    Kind, kind,
    locale::{label, plain},
    problem::fault,
    running::Running,
    view::{self, Node, Object, Series, Shape, Typed},
};

const MAX_POINTS: usize = 5_000;
const MAX_SERIES: usize = 50;
/// Empty periods are drawn only while the axis stays readable.
const MAX_FILLED: usize = 400;

#[derive(Deserialize)]
pub(super) struct Props {
    pub id: String,
    pub title: Option<String>,
    pub r#type: Shape,
    #[serde(flatten)]
    pub feed: Feed,
    pub x: String,
    pub y: Option<crate::view::Typed>,
    pub series: Option<String>,
    pub aggregate: Option<Aggregate>,
    pub by: Option<Period>,
    pub format: Option<Kind>,
    pub empty: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Aggregate {
    Sum,
    Count,
    Avg,
    Min,
    Max,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Period {
    Day,
    Week,
    Month,
    Year,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        chart(page.app, self).map(Node::Chart)
    }
}

impl Drawn for view::Chart {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("chart", self.title.as_ref())
    }

    fn points(&self) -> Option<Vec<Object>> {
        Some(self.points.clone())
    }
}

impl Display for view::Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let header = [String::new()].into_iter().chain(self.series.iter().map(|s| s.name.clone())).collect();
        let line = |(at, label): (usize, &String)| {
            [label].into_iter().chain(self.series.iter().map(|series| &series.texts[at])).cloned().collect()
        };
        grid(f, header, self.labels.iter().enumerate().map(line).collect(), &self.empty)
    }
}

/// One group's place and values.
struct Point {
    x: Value,
    label: String,
    /// The name of its series, where a column splits them.
    series: Option<String>,
    values: Vec<Value>,
}

fn chart(app: &Running, chart: &Props) -> Result<view::Chart> {
    let mut drawn = view::Chart {
        id: chart.id.clone(),
        title: chart.title.clone(),
        shape: chart.r#type,
        kind: Kind::Real,
        labels: Vec::new(),
        series: Vec::new(),
        points: Vec::new(),
        empty: chart.empty.clone().unwrap_or_else(|| "Nothing to chart yet.".into()),
    };
    let Some(dataset) = Dataset::new(&app.data, &chart.feed)? else { return Ok(drawn) };
    let measured = match &chart.y {
        Some(Typed::One(name)) => std::slice::from_ref(name),
        Some(Typed::Many(names)) => names,
        None => &[],
    };
    if measured.len() > 1 && chart.series.is_some() {
        return Err(fault("Use `series` or several `y`, not both."));
    }
    let places: Vec<_> = measured.iter().map(|name| dataset.index(name)).collect::<Result<_>>()?;
    let aggregate = if places.is_empty() { Aggregate::Count } else { chart.aggregate.unwrap_or(Aggregate::Sum) };
    let declared = places.first().and_then(|&at| dataset.declared(at));
    drawn.kind = match (chart.format, aggregate, declared) {
        (Some(format), ..) => format,
        (_, Aggregate::Count, _) => Kind::Integer,
        (.., Some(Kind::Money)) => Kind::Money,
        _ => Kind::Real,
    };
    let names: Vec<_> = if measured.is_empty() { vec!["count".to_owned()] } else { measured.to_vec() };
    let points = points(app, chart, &dataset, aggregate, &places)?;
    lay_out(app, &mut drawn, &points, &names, chart.by, matches!(aggregate, Aggregate::Sum | Aggregate::Count))?;

    let row = |point: Point| {
        let split = chart.series.clone().zip(point.series.map(Value::from));
        [(chart.x.clone(), point.x)].into_iter().chain(split).chain(names.iter().cloned().zip(point.values)).collect()
    };
    Ok(view::Chart { points: points.into_iter().map(row).collect(), ..drawn })
}

fn points(
    app: &Running,
    chart: &Props,
    dataset: &Dataset<'_>,
    aggregate: Aggregate,
    places: &[usize],
) -> Result<Vec<Point>> {
    let at = dataset.index(&chart.x)?;
    let (x, kind) = (&dataset.columns[at], dataset.kind(at)?);
    let split = chart.series.as_ref().map(|name| dataset.index(name)).transpose()?.map(|at| &dataset.columns[at]);
    let is_time = chart.by.is_some() || matches!(kind, Kind::Date | Kind::Datetime);
    let group = chart.by.map_or_else(|| x.alias.clone(), |period| period.group(&x.alias));
    let mut measures: Vec<_> =
        places.iter().map(|&at| format!("{aggregate:?}({})", dataset.columns[at].alias)).collect();
    if measures.is_empty() {
        measures.push("count(*)".into());
    }
    // A query's or array's own order is kept, and a bare table has none worth keeping.
    let is_bare = chart.feed.query.is_none() && chart.feed.rows.is_none() && chart.feed.order.is_none();
    let order = match () {
        () if is_time => "1".to_owned(),
        () if is_bare => x.rank(),
        () => "min(place)".to_owned(),
    };
    let place = if is_time || is_bare { "0" } else { "row_number() over ()" };
    let (series, series_name) =
        split.map_or(("null".into(), "null".into()), |column| (column.alias.clone(), column.visible()));
    let select = format!(
        "select {group}, {}, {series}, {series_name}, {} from (select *, {place} as place from shown) shown
         where {} group by 1, 3 order by {order}, 4 limit {}",
        if is_time { "null".into() } else { x.visible() },
        measures.join(", "),
        if is_time { format!("{} not null", x.alias) } else { "1".into() },
        MAX_POINTS + 1,
    );
    let rows = app.data.select(&dataset.query(&select, []))?.rows;
    if rows.len() > MAX_POINTS {
        return Err(Error::new(Code::Limit, format!("The chart has over {MAX_POINTS} points. Group them with `by`.")));
    }
    let locale = app.locale();
    let name = |references: Option<_>, key: &Value, visible: &Value, kind| match references {
        _ if key.is_null() => "None".to_owned(),
        Some(table) => row_name(table, key, visible, &locale),
        None => locale.show(visible, kind),
    };
    let point = |mut row: Vec<Value>| Point {
        label: name(
            x.references,
            &row[0],
            &row[usize::from(!is_time)],
            if chart.by.is_some() { Kind::Date } else { kind },
        ),
        series: split
            .map(|column| name(column.references, &row[2], &row[3], column.origin.map_or(Kind::Text, |(_, c)| c.kind))),
        values: row.split_off(4),
        x: row.swap_remove(0),
    };
    Ok(rows.into_iter().map(point).collect())
}

fn lay_out(
    app: &Running,
    drawn: &mut view::Chart,
    points: &[Point],
    names: &[String],
    by: Option<Period>,
    adds_up: bool,
) -> Result<()> {
    let locale = app.locale();
    let every_period = by.and_then(|period| period.between(&plain(&points.first()?.x), &plain(&points.last()?.x)));
    let filled = every_period.into_iter().flatten().map(|x| (locale.show(&x.as_str().into(), Kind::Date), x));
    let mut places = HashMap::new();
    for (label, x) in filled.chain(points.iter().map(|point| (point.label.clone(), plain(&point.x)))) {
        places.entry(x).or_insert_with(|| {
            drawn.labels.push(label);
            drawn.labels.len() - 1
        });
    }
    // No rows in a period add up to nothing, but a line of weights must not fall to zero on a day off.
    let absent = if adds_up && drawn.shape != view::Shape::Line { Value::from(0) } else { Value::Null };
    let mut series = Vec::<(String, Vec<Value>)>::new();
    for point in points {
        for (name, value) in names.iter().zip(&point.values) {
            let name = point.series.clone().unwrap_or_else(|| label(name));
            let at = series.iter().position(|(known, _)| *known == name).unwrap_or(series.len());
            if at == MAX_SERIES {
                return Err(Error::new(
                    Code::Limit,
                    format!("The chart has over {MAX_SERIES} series. Narrow its query."),
                ));
            }
            if at == series.len() {
                series.push((name, vec![absent.clone(); places.len()]));
            }
            series[at].1[places[&plain(&point.x)]] = value.clone();
        }
    }
    let unit = if drawn.kind == Kind::Money { 10f64.powi(locale.decimals() as i32) } else { 1.0 };
    let draw = |(name, values): (String, Vec<Value>)| Series {
        name,
        texts: values.iter().map(|value| locale.show(value, drawn.kind)).collect(),
        values: values.iter().map(|value| Some(value.as_f64()? / unit)).collect(),
    };
    drawn.series = series.into_iter().map(draw).collect();
    Ok(())
}

impl Period {
    /// SQL for the period that a date falls in: a prefix of its first day.
    fn group(self, date: &str) -> String {
        // A stored date is already local, and `substr` is many times faster than a date function.
        let day = format!("iif(length({date}) > 10, date({date}), {date})");
        match self {
            Self::Week => format!("_whittle_monday({day})"),
            _ => format!("substr({day}, 1, {})", self.step().1),
        }
    }

    /// Its length in time, and in characters.
    fn step(self) -> (Span, usize) {
        match self {
            Self::Day => (1.day(), 10),
            Self::Week => (1.week(), 10),
            Self::Month => (1.month(), 7),
            Self::Year => (1.year(), 4),
        }
    }

    fn between(self, first: &str, last: &str) -> Option<Vec<String>> {
        let start = |period: &str| -> Option<Date> { kind::date(format!("{period}-01-01").get(..10)?) };
        let ((step, length), last) = (self.step(), start(last)?);
        let days = start(first)?.series(step).take_while(|day| *day <= last).take(MAX_FILLED + 1);
        Some(days.map(|day| day.to_string()[..length].to_owned()).collect::<Vec<_>>())
            .filter(|all| all.len() <= MAX_FILLED)
    }
}
