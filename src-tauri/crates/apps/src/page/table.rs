//! `Table`.

use std::fmt::{self, Display, Formatter};

use serde::Deserialize;
use serde_json::json;
use whittle_gate::Caller;
use whittle_store::{Code, Error, Result};

use super::{
    component::{Component, Drawing, Drawn},
    element::Element,
    listing::{Lister, Listing},
    text::{button, grid, heading},
};
use crate::{
    Apps, Target,
    data::MAX_ROWS,
    live::on_page,
    problem::Failure,
    running::Running,
    view::{self, Action, Node, Row, Rows, Table, Window},
};

const FIRST_ROWS: u32 = 50;
const MAX_WINDOW_ROWS: u32 = 500;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let (app, listing) = (page.app, &self.listing);
        let lister = Lister::new(app, listing, &listing.feed)?;
        let first = match &lister {
            Some(lister) => lister.window(&Window { limit: FIRST_ROWS, ..Window::default() })?,
            None => Rows { rows: Vec::new(), total: 0 },
        };
        Ok(Node::Table(view::Table {
            id: listing.id.clone(),
            title: listing.title.clone(),
            columns: lister.as_ref().map(Lister::columns).unwrap_or_default(),
            first,
            create: lister.map(|lister| lister.create()).transpose()?.flatten(),
            empty: listing.empty.clone().unwrap_or_else(|| "Nothing here yet.".into()),
        }))
    }
}

impl Apps {
    pub fn rows<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        table_id: &str,
        window: &Window,
    ) -> Result<Rows> {
        let window = Window { limit: window.limit.min(MAX_WINDOW_ROWS), ..window.clone() };
        self.read(caller, app, "page:rows", &json!([path, table_id]), |running| {
            running.rows(path, table_id, &window).map_err(|failure| on_page(running, path, failure))
        })
    }
}

impl Running {
    /// A window on one table of a page.
    pub fn rows(&self, address: &str, id: &str, window: &Window) -> Result<Rows, Failure> {
        self.with_element(address, id, |_, element| {
            let Element::Table(table) = element else {
                return Err(Error::new(Code::NotFound, format!("The page has no table {id}.")));
            };
            let lister = Lister::new(self, &table.listing, &table.listing.feed)?;
            Ok(lister.map(|lister| lister.window(window)).transpose()?.unwrap_or(Rows { rows: Vec::new(), total: 0 }))
        })
    }
}

impl Drawn for Table {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("table", self.title.as_ref())
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.first.rows.iter().collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        if self.first.total as usize == self.first.rows.len() {
            return Ok(Some(self.first.rows.clone()));
        }
        Ok(Some(app.rows(address, &self.id, &Window { limit: MAX_ROWS as u32, ..Window::default() })?.rows))
    }

    fn form(&self) -> Option<&Action> {
        self.create.as_ref()
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let header = self.columns.iter().map(|column| column.label.clone()).collect();
        let line = |row: &Row| row.cells.iter().cloned().chain(row.actions.iter().map(button)).collect();
        grid(f, header, self.first.rows.iter().map(line).collect(), &self.empty)?;
        match self.first.total as usize - self.first.rows.len() {
            0 => Ok(()),
            more => writeln!(f, "… and {more} more"),
        }
    }
}
