//! `Heatmap`: the days of the last weeks, each shaded by its count or sum.

use std::fmt::{self, Display, Formatter};

use jiff::ToSpan;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_locale::counted;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn, Figures},
    dataset::{Dataset, Feed},
    drill::{Drill, Spot},
    grouping::{Aggregate, Axis, Grouping, Measure, Tally},
    period::Period,
    text::heading,
};
use crate::{
    Kind, kind,
    problem::fault,
    view::{Node, Object},
};

const WEEKS_IN_A_YEAR: f64 = 53.0;
const MAX_WEEKS: f64 = 106.0;
const SHADES: usize = 4;

#[derive(Deserialize)]
pub(super) struct Props {
    id: String,
    title: Option<String>,
    #[serde(flatten)]
    feed: Feed,
    date: String,
    value: Option<String>,
    aggregate: Option<Aggregate>,
    weeks: Option<f64>,
    format: Option<Kind>,
    link: Option<String>,
    empty: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "HeatmapNode")]
pub struct Heatmap {
    pub id: String,
    pub title: Option<String>,
    /// The first day, which begins a week.
    pub first: String,
    /// From then until today. One with no rows is missing.
    pub days: Vec<Option<HeatmapDay>>,
    /// Such as "Total 48 over 31 days".
    pub summary: String,
    #[serde(skip)]
    total: Value,
    #[serde(skip)]
    points: Vec<Object>,
    #[serde(skip)]
    spots: Vec<Spot>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HeatmapDay {
    pub label: String,
    pub text: String,
    /// From 1 to 4, or 0 for a zero.
    pub shade: u8,
    pub link: Option<String>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let (app, locale, weeks) = (page.app, page.app.locale(), self.weeks.unwrap_or(WEEKS_IN_A_YEAR));
        if !(1.0..=MAX_WEEKS).contains(&weeks) {
            return Err(fault(format!("`weeks` is from 1 to {MAX_WEEKS}. For longer, use a Chart by month.")));
        }
        let today = app.data.now().date();
        let first = Period::Week.start(today, locale.week_start()).saturating_sub((weeks.ceil() as i64 - 1).weeks());
        let place = |day| (first.duration_until(day).as_hours() / 24) as usize;
        let mut map = Heatmap {
            id: self.id.clone(),
            title: self.title.clone(),
            first: first.to_string(),
            days: vec![None; place(today) + 1],
            summary: self.empty.clone().unwrap_or_else(|| "Nothing yet.".into()),
            total: 0.into(),
            points: Vec::new(),
            spots: Vec::new(),
        };
        let Some(dataset) = Dataset::new(&app.data, &self.feed)? else { return Ok(Node::Heatmap(map)) };
        let measure = Measure::new(&dataset, self.value.as_slice(), self.aggregate, self.format)?;
        let axis = Axis::new(app, &dataset, &self.date, Some(Period::Day))?;
        // The first test can use an index, and allows for a datetime's day being another in UTC.
        let test = format!("{} >= ? and {} between ? and ?", axis.column.alias, axis.key());
        let ends = [first.saturating_sub(1.day()), first, today].map(|day| day.to_string().into());
        let grouping =
            Grouping { axes: &[&axis], measure: &measure, tests: vec![(test, ends.into())], most: map.days.len() };
        let (groups, _) = grouping.fetch(app, &dataset)?;

        // By rank, so that one great day does not pale all the others.
        let mut sizes: Vec<_> =
            groups.iter().map(|group| group.tallies[0].number().abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.dedup();
        let mut total = Tally::default();
        let mut drill = Drill::new(app, self.link.as_deref(), &dataset, &[&axis], None)?;
        for group in &groups {
            let (named, tally) = (&group.at[0], &group.tallies[0]);
            let Some(day) = named.key.as_str().and_then(kind::date).filter(|_| !tally.value.is_null()) else {
                continue;
            };
            let rank = sizes.partition_point(|&size| size <= tally.number().abs());
            let text = locale.show(&tally.value, measure.kind);
            map.days[place(day)] = Some(HeatmapDay {
                label: named.label.clone(),
                text,
                shade: (rank * SHADES).div_ceil(sizes.len().max(1)) as u8,
                link: drill.to(&[named]),
            });
            let point = [(self.date.clone(), named.key.clone()), (measure.names[0].clone(), tally.value.clone())];
            map.points.push(point.into_iter().collect());
            total = measure.aggregate.merge(total, tally);
        }
        map.spots = drill.spots;
        if !total.value.is_null() {
            let days = counted(map.points.len(), "day");
            map.summary =
                format!("{} {} over {days}", measure.aggregate.word(), locale.show(&total.value, measure.kind));
            map.total = total.value;
        }
        Ok(Node::Heatmap(map))
    }
}

impl Drawn for Heatmap {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("heatmap", self.title.as_ref())
    }

    fn figures(&self) -> Option<Figures<'_>> {
        Some(Figures { points: &self.points, spots: &self.spots, total: &self.total })
    }
}

impl Display for Heatmap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        writeln!(f, "{}", self.summary)?;
        self.days.iter().flatten().try_for_each(|day| writeln!(f, "{}: {}", day.label, day.text))
    }
}
