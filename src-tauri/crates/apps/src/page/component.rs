//! What each component supplies: how its props become a node, and how that node is used without the window.

use std::fmt::Display;

use serde_json::Value;
use whittle_store::Result;

use super::{Route, drill::Spot};
use crate::{
    layout::kept::Kept,
    problem::Failure,
    running::Running,
    view::{Action, Node, Object, Row},
};

/// The page that a component is on.
pub(super) struct Drawing<'a> {
    pub app: &'a Running,
    /// With its query.
    pub address: &'a str,
    pub route: &'a Route,
    /// The values of the page's parameters, defaults included.
    pub parameters: Object,
    pub layout: Option<Kept>,
}

/// A component's props, as the app gave them.
pub(super) trait Component {
    fn id(&self) -> Option<&str>;
    fn draw(&self, page: &Drawing<'_>) -> Result<Node>;
}

/// A drawn component, as examples see it. Its text is also what the command line shows.
pub(crate) trait Drawn: Display {
    fn id(&self) -> Option<&str>;

    /// What the person would call it, such as "table", and its title.
    fn name(&self) -> (&'static str, Option<&String>);

    /// The rows that came with the page, if it lists any.
    fn first_rows(&self) -> Option<Vec<&Row>> {
        None
    }

    /// Those, and the ones that the window would fetch later.
    fn rows(&self, _app: &Running, _address: &str) -> Result<Option<Vec<Row>>, Failure> {
        Ok(self.first_rows().map(|rows| rows.into_iter().cloned().collect()))
    }

    /// What it has in place of rows.
    fn figures(&self) -> Option<Figures<'_>> {
        None
    }

    fn points(&self) -> Option<Vec<Object>> {
        self.figures().map(|figures| figures.points.to_vec())
    }

    /// The parts of a figure that lead somewhere, the broadest first.
    fn spots(&self) -> &[Spot] {
        self.figures().map_or(&[], |figures| figures.spots)
    }

    fn value(&self) -> Option<Value> {
        self.figures().map(|figures| figures.total.clone())
    }

    /// What can be pressed, apart from its rows' actions.
    fn actions(&self) -> Vec<&Action> {
        self.form().into_iter().collect()
    }

    /// What `submit` carries out.
    fn form(&self) -> Option<&Action> {
        None
    }

    /// Where `submit` leads, if the component only changes the address.
    fn address_with(&self, _values: &Object) -> Option<Result<String>> {
        None
    }
}

pub(crate) struct Figures<'a> {
    pub points: &'a [Object],
    pub spots: &'a [Spot],
    pub total: &'a Value,
}
