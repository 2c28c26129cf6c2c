//! A chart, as labels and series.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Object;
use crate::{Kind, page::drill::Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Bar,
    Line,
    Area,
    Pie,
    Scatter,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Chart {
    pub id: String,
    pub title: Option<String>,
    pub shape: Shape,
    pub stacked: bool,
    /// Its bars lie flat, to leave room for their names.
    pub horizontal: bool,
    /// The kind of the measured values.
    pub kind: Kind,
    /// What the labels are.
    pub heading: String,
    pub labels: Vec<String>,
    /// Where each label leads, if the chart has a link.
    pub links: Vec<Option<String>>,
    pub series: Vec<Series>,
    /// Of a pie, each label's part of the ring, if it has one.
    pub shares: Vec<Option<f64>>,
    /// Of a line or area over dates that are not periods, when each label is, as [`Scatter::x`] has it.
    pub moments: Vec<f64>,
    pub scatter: Option<Scatter>,
    /// What is folded away or left out.
    pub note: Option<String>,
    pub empty: String,
    /// The raw values, for examples.
    #[serde(skip)]
    pub points: Vec<Object>,
    #[serde(skip)]
    pub spots: Vec<Spot>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Series {
    pub name: String,
    /// One for each label. Money is in whole units here, to be drawn and not added up.
    pub values: Vec<Option<f64>>,
    pub texts: Vec<String>,
    /// Where each value leads, if a column splits a chart that has a link.
    pub links: Vec<Option<String>>,
}

/// Where each label's point lies along the x axis. Its height is in the one series that has a value for it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Scatter {
    pub kind: Kind,
    /// A date is in milliseconds, to be read as UTC.
    pub x: Series,
    pub y_name: String,
    /// The labels are names, and not the x values over again.
    pub labelled: bool,
}
