//! `Detail`.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn},
    dataset::{self, Feed},
    listing::{Lister, Listing},
    text::{button, heading},
};
use crate::{
    problem::fault,
    running::Running,
    view::{Detail, Node, Row, Window},
};

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
}

impl Props {
    /// Narrowed to its one row.
    pub fn feed(&self, app: &Running) -> Result<Feed> {
        let listing = &self.listing;
        let mut feed = listing.feed.clone();
        match (&listing.row, &feed.table) {
            (Some(Value::Null), table) => {
                table.iter().try_for_each(|name| dataset::table(&app.data, name).map(drop))?;
                feed = Feed { rows: Some(Vec::new()), ..Feed::default() };
            }
            (Some(Value::Object(row)), _) => feed.rows = Some(vec![row.clone()]),
            (Some(key), Some(table)) => {
                feed.r#where.extend(super::action::key(dataset::table(&app.data, table)?, key)?)
            }
            (Some(_), None) => return Err(fault("A key in `row` needs `table` too.")),
            (None, _) => {}
        }
        Ok(feed)
    }
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let (app, listing) = (page.app, &self.listing);
        let lister = Lister::new(app, listing, &self.feed(app)?)?;
        let row = lister.as_ref().map(|lister| lister.fetch(&Window { limit: 1, ..Window::default() })).transpose()?;
        Ok(Node::Detail(Detail {
            id: listing.id.clone(),
            title: listing.title.clone(),
            columns: lister.as_ref().map(Lister::columns).unwrap_or_default(),
            row: row.into_iter().flatten().next(),
            empty: listing.empty.clone().unwrap_or_else(|| "There is nothing here. It may have been deleted.".into()),
        }))
    }
}

impl Drawn for Detail {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("record", self.title.as_ref())
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.row.iter().collect())
    }
}

impl Display for Detail {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let Some(row) = &self.row else { return writeln!(f, "{}", self.empty) };
        self.columns
            .iter()
            .zip(row.texts(&self.columns))
            .try_for_each(|(column, cell)| writeln!(f, "{}: {cell}", column.label))?;
        row.actions.iter().try_for_each(|action| writeln!(f, "{}", button(action)))
    }
}
