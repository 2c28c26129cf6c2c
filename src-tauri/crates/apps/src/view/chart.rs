//! A chart, as labels and series.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Object;
use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Bar,
    Line,
    Pie,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Chart {
    pub id: String,
    pub title: Option<String>,
    pub shape: Shape,
    /// The kind of the measured values.
    pub kind: Kind,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
    pub empty: String,
    /// The raw values, for examples.
    #[serde(skip)]
    pub points: Vec<Object>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Series {
    pub name: String,
    /// One for each label. Money is in whole units here, to be drawn and not added up.
    pub values: Vec<Option<f64>>,
    pub texts: Vec<String>,
}
