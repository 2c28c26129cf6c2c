//! A scatter chart, which draws each row and adds nothing up.

use std::collections::BTreeSet;

use jiff::{Timestamp, tz::TimeZone};
use serde_json::Value;
use whittle_store::Result;

use super::{MAX_PARTS, Props, layout, series};
use crate::{
    Kind, kind,
    locale::Locale,
    order,
    page::{
        dataset::Dataset,
        drill::{self, Spot},
        grouping::{Axis, Measure, is_quantity, is_time},
    },
    problem::fault,
    running::Running,
    view::{Chart, Object, Scatter},
};

/// Past this, rows are sampled evenly along the x axis.
const MAX_DOTS: u64 = 2_000;

pub(super) fn fill(app: &Running, props: &Props, dataset: &Dataset<'_>, chart: &mut Chart) -> Result<()> {
    let (locale, y_name) = (app.locale(), &props.measured()[0]);
    let axis = |name: &String| Axis::new(app, dataset, name, None);
    let (x, y) = (axis(&props.x)?, axis(y_name)?);
    let (label, split) = (props.label.as_ref().map(axis).transpose()?, props.series.as_ref().map(axis).transpose()?);
    chart.kind = Measure::new(dataset, props.measured(), None, props.format)?.kind;
    let (x_alias, y_alias) = (&x.column.alias, &y.column.alias);
    let from = format!("from shown where {x_alias} not null and {y_alias} not null");
    let count = dataset.query_unsorted(&format!("select count(*) {from}"), []);
    let all = order::recall_value(&app.data, &count)?.as_u64().unwrap_or_default();
    let is_known = all > 0 || x.column.origin.is_some();
    if is_known && (x.column.references.is_some() || !(is_quantity(x.kind) || is_time(x.kind))) {
        return Err(fault(format!(
            "A scatter chart's `x` is a number or a date, and {} is neither. Pass names as `label`.",
            props.x
        )));
    }
    let named = |axis: &Option<Axis<'_>>| {
        axis.as_ref().map_or("null, null".into(), |axis| format!("{}, {}", axis.column.alias, axis.column.visible()))
    };
    let linked = drill::columns(app, props.link.as_deref(), dataset)?;
    let aliases: String = linked.iter().map(|(_, alias)| format!(", {alias}")).collect();
    // All rows are sorted, so they carry only the columns that are drawn.
    let axes = [&x, &y].into_iter().chain(&label).chain(&split).map(|axis| &axis.column.alias);
    let carried: BTreeSet<_> = axes.chain(linked.iter().map(|(_, alias)| alias)).map(String::as_str).collect();
    let carried = Vec::from_iter(carried).join(", ");
    let select = format!(
        "select {x_alias}, {y_alias}, {}, {}{aliases}
         from (select {carried}, row_number() over (order by {x_alias}) - 1 as place {from}) shown
         where place * {MAX_DOTS} % {} < {MAX_DOTS} order by place",
        named(&label),
        named(&split),
        all.max(1),
    );
    let rows = order::recall(&app.data, &dataset.query_unsorted(&select, []), usize::MAX)?;
    let column = |at: usize| rows.iter().map(move |row| row[at].clone());
    let names = |axis: &Axis<'_>, at: usize| -> Vec<_> {
        rows.iter().map(|row| axis.named(row[at].clone(), &row[at + 1])).collect()
    };

    let mut across = series(props.name(&props.x), column(0), x.kind, &locale);
    if is_time(x.kind) {
        across.values = column(0).map(|value| moment(value.as_str()?, &locale)).collect();
    }
    chart.labels = match &label {
        Some(label) => names(label, 2).into_iter().map(|named| named.label).collect(),
        None => across.texts.clone(),
    };
    let parts = split.as_ref().map(|split| names(split, 4)).unwrap_or_default();
    chart.series = match &split {
        None => vec![series(props.name(y_name), column(1), chart.kind, &locale)],
        Some(split) => {
            let sized = parts.iter().map(|named| (named, 1.0));
            let (names, places) = layout::split(sized, split, &props.names, MAX_PARTS, &locale);
            let draw = |(at, name)| {
                let own = column(1).zip(&parts).map(|(y, part)| if places[&part.key] == at { y } else { Value::Null });
                series(name, own, chart.kind, &locale)
            };
            names.into_iter().enumerate().map(draw).collect()
        }
    };
    let point = |(at, row): (usize, &Vec<Value>)| {
        let label = props.label.clone().map(|name| (name, row[2].clone()));
        let part = props.series.clone().map(|name| (name, parts[at].label.clone().into()));
        [(props.x.clone(), row[0].clone()), (y_name.clone(), row[1].clone())]
            .into_iter()
            .chain(label)
            .chain(part)
            .collect()
    };
    chart.points = rows.iter().enumerate().map(point).collect();
    if let Some(link) = &props.link {
        for (row, label) in rows.iter().zip(&chart.labels) {
            let values = linked.iter().map(|(name, _)| name.clone()).zip(row[6..].iter().cloned());
            let values: Object = values.filter(|(_, value)| !value.is_null()).collect();
            let to = drill::address(app, link, &values);
            chart.spots.extend(to.clone().map(|to| Spot { names: vec![label.clone()], values, to }));
            chart.links.push(to);
        }
    }
    chart.scatter = Some(Scatter { kind: x.kind, x: across, y_name: props.name(y_name), labelled: label.is_some() });
    let show = |count: u64| locale.show(&count.into(), Kind::Integer);
    chart.note = (all > MAX_DOTS).then(|| format!("An even sample of {} of the {} points.", show(MAX_DOTS), show(all)));
    Ok(())
}

/// The person's own date and time, in milliseconds as if it were UTC, so that the window needs no time zone.
pub(super) fn moment(text: &str, locale: &Locale) -> Option<f64> {
    let day = kind::date(text).or_else(|| kind::date(&format!("{text}-01"))).map(|day| day.at(0, 0, 0, 0));
    let local = day.or_else(|| Some(locale.zone.to_datetime(text.parse::<Timestamp>().ok()?)))?;
    Some(TimeZone::UTC.to_timestamp(local).ok()?.as_millisecond() as f64)
}
