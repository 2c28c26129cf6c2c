//! `Cards`: rows as cards, which make a gallery when they have pictures.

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

const FIRST_ROWS: u32 = 48;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
    image: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "CardsNode")]
pub struct Cards {
    #[serde(flatten)]
    pub collection: Collection,
    pub entries: Vec<Entry>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        self.collect(page.app, &Wanted::default())
    }
}

impl Collects for Props {
    fn collect(&self, app: &Running, wanted: &Wanted) -> Result<Node> {
        let (collection, entries) = match Lister::new(app, &self.listing, &self.listing.feed)? {
            Some(lister) => lister.flat(self.image.as_ref(), wanted, FIRST_ROWS)?,
            None => (self.listing.bare(app)?, Vec::new()),
        };
        Ok(Node::Cards(Cards { collection, entries }))
    }
}

impl Drawn for Cards {
    fn id(&self) -> Option<&str> {
        Some(&self.collection.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("cards", self.collection.title.as_ref())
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

impl Display for Cards {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.collection.title)?;
        for entry in &self.entries {
            writeln!(f, "- {}", self.collection.line(&entry.row))?;
        }
        self.collection.rest(f, self.entries.len(), self.collection.total)
    }
}
