//! `Chart`: rows grouped and added up by SQLite, then laid out as series.

mod layout;
mod scatter;

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use serde::Deserialize;
use serde_json::Value;
use whittle_store::{Code, Error, Result};

use super::{
    component::{Component, Drawing, Drawn},
    dataset::{Dataset, Feed},
    drill::{Drill, Spot},
    grouping::{Aggregate, Axis, Group, Grouping, Measure, Named, Tally, is_time},
    period::Period,
    text::{grid, heading},
};
use crate::{
    Kind,
    locale::{Locale, label},
    problem::{fault, suggest},
    running::Running,
    view::{Chart, Node, Object, Series, Shape, Typed},
};
use layout::Layout;

const MAX_POINTS: usize = 5_000;
/// Where all but the largest become "Other", more can be taken in.
const MAX_FOLDED: usize = 50_000;
const MAX_SERIES: usize = 50;
/// As many as there are colours.
const MAX_PARTS: usize = 8;
const MAX_NAMED_BARS: usize = 40;

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    title: Option<String>,
    r#type: Shape,
    stacked: Option<bool>,
    #[serde(flatten)]
    feed: Feed,
    x: String,
    y: Option<Typed>,
    series: Option<String>,
    label: Option<String>,
    #[serde(default)]
    names: BTreeMap<String, String>,
    aggregate: Option<Aggregate>,
    by: Option<Period>,
    format: Option<Kind>,
    link: Option<String>,
    empty: Option<String>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        if let Some(fix) = self.misuse() {
            return Err(fault(fix));
        }
        let mut chart = Chart {
            id: self.id.clone(),
            title: self.title.clone(),
            shape: self.r#type,
            stacked: self.stacked == Some(true),
            horizontal: false,
            kind: Kind::Real,
            heading: self.by.map_or_else(|| self.name(self.label.as_ref().unwrap_or(&self.x)), |by| format!("{by:?}")),
            labels: Vec::new(),
            links: Vec::new(),
            series: Vec::new(),
            shares: Vec::new(),
            moments: Vec::new(),
            scatter: None,
            note: None,
            points: Vec::new(),
            spots: Vec::new(),
            empty: self.empty.clone().unwrap_or_else(|| "Nothing to chart yet.".into()),
        };
        if let Some(dataset) = Dataset::new(&page.app.data, &self.feed)? {
            let fill = if self.r#type == Shape::Scatter { scatter::fill } else { fill };
            fill(page.app, self, &dataset, &mut chart)?;
        }
        Ok(Node::Chart(chart))
    }
}

impl Props {
    fn measured(&self) -> &[String] {
        match &self.y {
            Some(Typed::One(name)) => std::slice::from_ref(name),
            Some(Typed::Many(names)) => names,
            None => &[],
        }
    }

    fn name(&self, column: &str) -> String {
        self.names.get(column).cloned().unwrap_or_else(|| label(column))
    }

    fn misuse(&self) -> Option<String> {
        let (ys, is_split) = (self.measured().len(), self.series.is_some());
        let fix = match self.r#type {
            _ if ys > 1 && is_split => "Use `series` or several `y`, not both.",
            Shape::Pie if ys > 1 || is_split => "A pie has one `y` and no `series`. For more, use a stacked bar chart.",
            Shape::Scatter if ys != 1 => "A scatter chart needs one `y`.",
            Shape::Scatter if self.by.is_some() || self.aggregate.is_some() => {
                "A scatter chart draws each row. Leave out `by` and `aggregate`, or group in its query."
            }
            Shape::Line | Shape::Pie | Shape::Scatter if self.stacked == Some(true) => {
                "`stacked` goes with a bar or area chart."
            }
            shape if shape != Shape::Scatter && self.label.is_some() => {
                "`label` names the points of a scatter chart. For a heading, use `title`."
            }
            // The values of `series` cannot be known ahead.
            _ if is_split => return None,
            _ => {
                let counted = (ys == 0).then_some("count");
                let columns = self.measured().iter().chain([&self.x]).chain(&self.label);
                let known: Vec<_> = columns.map(String::as_str).chain(counted).collect();
                let stray = self.names.keys().find(|name| !known.contains(&name.as_str()))?;
                return Some(format!("`names` has {stray}, which is not drawn. {}", suggest(stray, known)));
            }
        };
        Some(fix.into())
    }
}

fn fill(app: &Running, props: &Props, dataset: &Dataset<'_>, chart: &mut Chart) -> Result<()> {
    let (locale, feed) = (app.locale(), &props.feed);
    let measure = Measure::new(dataset, props.measured(), props.aggregate, props.format)?;
    let mut x = Axis::new(app, dataset, &props.x, props.by)?;
    // A query's or array's own order is kept, and a bare table has none worth keeping.
    x.keeps_order = feed.query.is_some() || feed.rows.is_some() || feed.order.is_some();
    let split = props.series.as_ref().map(|name| Axis::new(app, dataset, name, None)).transpose()?;
    let is_named = x.column.references.is_some() || !(is_time(x.kind) || x.kind.is_number() || x.kind == Kind::Time);
    let most_labels = match chart.shape {
        Shape::Pie => Some(MAX_PARTS),
        Shape::Bar if is_named => Some(MAX_NAMED_BARS),
        _ => None,
    };
    let most = if most_labels.is_some() { MAX_FOLDED } else { MAX_POINTS };
    let axes: Vec<_> = [&x].into_iter().chain(&split).collect();
    let tests = is_time(x.kind).then(|| (format!("{} not null", x.column.alias), Vec::new())).into_iter().collect();
    let (groups, all) = Grouping { axes: &axes, measure: &measure, tests, most }.fetch(app, dataset)?;
    if all > most {
        return Err(Error::new(
            Code::Limit,
            format!("The chart has over {most} points. Narrow its query, or group dates with `by`."),
        ));
    }

    let periods = x.by.filter(|_| chart.shape != Shape::Pie);
    let names = measure.names.iter().map(|name| props.name(name)).collect();
    let most_series = if chart.stacked { MAX_PARTS } else { MAX_SERIES };
    let mut layout = Layout::new(&groups, measure.aggregate, periods, &locale);
    match &split {
        Some(split) => layout.split(&groups, split, &props.names, most_series, &locale),
        None => layout.measured(&groups, names),
    }
    let longest = layout.labels.iter().map(|label| label.chars().count()).max().unwrap_or_default();
    // Upright bars have room for about this many letters beneath them.
    chart.horizontal = chart.shape == Shape::Bar && is_named && layout.labels.len() * (longest + 2) > 64;
    let has_no_order = is_named && !x.keeps_order && x.column.choices().is_empty();
    if has_no_order && (chart.horizontal || chart.shape == Shape::Pie) {
        layout.largest_first();
    }
    let folded = most_labels.map_or(0, |most| layout.fold(most));
    chart.note =
        (folded > 0).then(|| format!("The {} smallest are in Other.", locale.show(&folded.into(), Kind::Integer)));

    // No rows in a period add up to nothing, but a line of weights must not fall to zero on a day off.
    let is_filled = measure.aggregate.adds_up() && (chart.stacked || !matches!(chart.shape, Shape::Line));
    let value = |tally: Tally| if tally.value.is_null() && is_filled { 0.into() } else { tally.value };
    let draw = |(name, tallies): (_, Vec<_>)| series(name, tallies.into_iter().map(value), measure.kind, &locale);
    chart.series = layout.series.iter().cloned().map(draw).collect();
    if let Some(link) = props.link.as_deref() {
        let named = |(key, label): (&Value, &String)| Named { key: key.clone(), label: label.clone() };
        let labels: Vec<_> = layout.keys.iter().zip(&layout.labels).map(named).collect();
        let mut wholes = Drill::new(app, Some(link), dataset, &[&x], split.as_ref())?;
        chart.links = labels.iter().map(|label| wholes.to(&[label])).collect();
        chart.spots = wholes.spots;
        if split.is_some() {
            let mut parts = Drill::new(app, Some(link), dataset, &axes, None)?;
            for ((series, key), (name, tallies)) in chart.series.iter_mut().zip(&layout.parts).zip(&layout.series) {
                let part = named((key, name));
                let to =
                    |(label, tally): (_, &Tally)| if tally.value.is_null() { None } else { parts.to(&[label, &part]) };
                series.links = labels.iter().zip(tallies).map(to).collect();
            }
            chart.spots.extend(parts.spots);
        }
    }
    (chart.kind, chart.labels) = (measure.kind, layout.labels);
    if chart.shape == Shape::Pie {
        share(chart);
    }
    if matches!(chart.shape, Shape::Line | Shape::Area) && is_time(x.kind) && x.by.is_none() {
        let mut days: Vec<_> =
            groups.iter().map(|group| group.at[0].key.as_str().filter(|key| key.len() >= 10)).collect();
        days.dedup();
        chart.moments =
            days.into_iter().map(|day| scatter::moment(day?, &locale)).collect::<Option<_>>().unwrap_or_default();
    }
    let point = |Group { at, tallies }| {
        let split = props.series.clone().zip(at.get(1).map(|named| Value::from(named.label.clone())));
        let figures = measure.names.iter().cloned().zip(tallies.into_iter().map(|tally| tally.value));
        [(props.x.clone(), at[0].key.clone())].into_iter().chain(split).chain(figures).collect()
    };
    chart.points = groups.into_iter().map(point).collect();
    Ok(())
}

/// What a value is drawn as.
fn height(value: &Value, kind: Kind, locale: &Locale) -> Option<f64> {
    let unit = if kind == Kind::Money { 10f64.powi(locale.decimals() as i32) } else { 1.0 };
    Some(value.as_f64().or(value.as_bool().map(f64::from))? / unit)
}

fn series(name: String, values: impl Iterator<Item = Value>, kind: Kind, locale: &Locale) -> Series {
    let (values, texts) = values.map(|value| (height(&value, kind, locale), locale.show(&value, kind))).unzip();
    Series { name, values, texts, links: Vec::new() }
}

/// A ring shows parts of one whole, so it takes the side of zero that most are on: spending, in a bank's export.
fn share(chart: &mut Chart) {
    let values = chart.series.iter().flat_map(|series| &series.values).map(|value| value.unwrap_or_default());
    let count = |sign: f64| values.clone().filter(|value| value * sign > 0.0).count();
    let sign = if count(-1.0) > count(1.0) { -1.0 } else { 1.0 };
    let whole: f64 = values.clone().filter(|value| value * sign > 0.0).sum();
    if count(-sign) > 0 {
        let left_out = format!("Values {} zero are not in the ring.", if sign < 0.0 { "above" } else { "below" });
        chart.note = Some(chart.note.take().into_iter().chain([left_out]).collect::<Vec<_>>().join(" "));
    }
    chart.shares = values.map(|value| (value * sign > 0.0).then(|| value / whole)).collect();
}

impl Drawn for Chart {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("chart", self.title.as_ref())
    }

    fn points(&self) -> Option<Vec<Object>> {
        Some(self.points.clone())
    }

    fn spots(&self) -> &[Spot] {
        &self.spots
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let columns = self.scatter.iter().filter(|scatter| scatter.labelled).map(|scatter| &scatter.x);
        let columns: Vec<_> = columns.chain(&self.series).collect();
        let header = [String::new()].into_iter().chain(columns.iter().map(|series| series.name.clone())).collect();
        let line = |(at, label): (usize, &String)| {
            [label].into_iter().chain(columns.iter().map(|series| &series.texts[at])).cloned().collect()
        };
        grid(f, header, self.labels.iter().enumerate().map(line).collect(), &self.empty)?;
        self.note.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
