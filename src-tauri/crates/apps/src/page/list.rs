//! `List`, a searchable list beside the selected record, and `Cards`, a grid or gallery. Only their drawing differs.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn},
    listing::{Collects, Lister, Listing},
    text::heading,
};
use crate::{
    problem::Failure,
    running::Running,
    view::{Action, Collection, Entry, Node, Row, Wanted},
};

const FIRST_ROWS: u32 = 50;
/// They fill whole lines of two, three or four.
const FIRST_CARDS: u32 = 48;

#[derive(Deserialize)]
pub(super) struct Props<const AS_CARDS: bool> {
    #[serde(flatten)]
    pub listing: Listing,
    image: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "ListNode")]
pub struct List {
    #[serde(flatten)]
    pub collection: Collection,
    pub entries: Vec<Entry>,
}

impl<const AS_CARDS: bool> Component for Props<AS_CARDS> {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        self.collect(page.app, &Wanted::default())
    }
}

impl<const AS_CARDS: bool> Collects for Props<AS_CARDS> {
    fn collect(&self, app: &Running, wanted: &Wanted) -> Result<Node> {
        let (collection, entries) = match Lister::new(app, &self.listing, &self.listing.feed)? {
            Some(lister) => {
                lister.flat(self.image.as_ref(), wanted, if AS_CARDS { FIRST_CARDS } else { FIRST_ROWS })?
            }
            None => (self.listing.bare(app)?, Vec::new()),
        };
        let node = if AS_CARDS { Node::Cards } else { Node::List };
        Ok(node(List { collection, entries }))
    }
}

impl Drawn for List {
    fn id(&self) -> Option<&str> {
        Some(&self.collection.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("list", self.collection.title.as_ref())
    }

    fn form(&self) -> Option<&Action> {
        self.collection.create.as_ref()
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.entries.iter().map(|entry| &entry.row).collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        app.all_rows(address, &self.collection.id).map(Some)
    }
}

impl Display for List {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.collection.title)?;
        for entry in &self.entries {
            writeln!(f, "- {}", self.collection.line(&entry.row))?;
        }
        self.collection.rest(f, self.entries.len(), self.collection.total)
    }
}
