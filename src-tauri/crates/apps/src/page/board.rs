//! `Board`: cards in columns, one for each value of a column, between which they move.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn},
    listing::{Collects, Grouping, Lister, Listing, Mover, Through, count},
    text::heading,
};
use crate::{
    locale::plain,
    problem::{Failure, fault},
    running::Running,
    view::{Action, Collection, EntryGroup, Node, Object, Row, Wanted},
};

const FIRST_CARDS: u32 = 25;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
    group: String,
    groups: Option<Vec<Value>>,
    sum: Option<String>,
    image: Option<String>,
    r#move: Option<Through>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "BoardNode")]
pub struct Board {
    #[serde(flatten)]
    pub collection: Collection,
    pub groups: Vec<EntryGroup>,
    /// The values of the column that the groups come from, if it has a fixed list.
    pub choices: Vec<String>,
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
        let Some(lister) = Lister::new(app, &self.listing, &self.listing.feed)? else {
            return Ok(Node::Board(Board {
                collection: self.listing.bare(app)?,
                groups: Vec::new(),
                choices: Vec::new(),
            }));
        };
        let by = lister.dataset.index(&self.group)?;
        let sum = self.sum.as_ref().map(|name| lister.dataset.index(name)).transpose()?;
        if let Some(at) = sum.filter(|&at| lister.stated_kind(at).is_some_and(|kind| !kind.is_number())) {
            return Err(fault(format!("`sum` adds up numbers, and {} holds none.", lister.dataset.columns[at].name)));
        }
        let narrowing = lister.searched(&wanted.search)?;
        let collection = Collection {
            movable: lister.mover(by, self.r#move.as_ref(), "move")?.is_some(),
            total: count(&lister.tally("count(*)", &narrowing, "")?[0][0]),
            ..lister.collection(&[by], self.image.as_ref())?
        };
        let grouping = Grouping {
            by,
            values: self.groups.as_ref(),
            sum,
            hidden_by: None,
            with_empty: true,
            at_first: FIRST_CARDS,
        };
        let groups = lister.groups(&grouping, &narrowing, wanted, &collection)?;
        let choices = lister.dataset.columns[by].choices().iter().map(plain).collect();
        Ok(Node::Board(Board { collection, groups, choices }))
    }

    fn moving(&self, app: &Running, row: &Object, to: &Value) -> Result<Option<Action>> {
        let Some((lister, by, mover)) = self.mover(app)? else { return Ok(None) };
        lister.moved(&mover, &format!("Move to {}", lister.group_name(by, to)?), row, to.clone(), Object::new())
    }

    fn offer_moves(&self, app: &Running, node: &Node, rows: &mut [Row]) -> Result<()> {
        let (Node::Board(board), Some((lister, _, mover))) = (node, self.mover(app)?) else { return Ok(()) };
        for row in rows {
            for group in &board.groups {
                let label = format!("Move to {}", group.label);
                row.actions.extend(lister.moved(&mover, &label, &row.values, group.value.clone(), Object::new())?);
            }
        }
        Ok(())
    }
}

impl Props {
    fn mover<'a>(&'a self, app: &'a Running) -> Result<Option<(Lister<'a>, usize, Mover)>> {
        let Some(lister) = Lister::new(app, &self.listing, &self.listing.feed)? else { return Ok(None) };
        let by = lister.dataset.index(&self.group)?;
        Ok(lister.mover(by, self.r#move.as_ref(), "move")?.map(|mover| (lister, by, mover)))
    }
}

impl Drawn for Board {
    fn id(&self) -> Option<&str> {
        Some(&self.collection.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("board", self.collection.title.as_ref())
    }

    fn form(&self) -> Option<&Action> {
        self.collection.create.as_ref()
    }

    fn actions(&self) -> Vec<&Action> {
        self.form().into_iter().chain(self.groups.iter().filter_map(|group| group.create.as_ref())).collect()
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.groups.iter().flat_map(|group| &group.entries).map(|entry| &entry.row).collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        app.all_rows(address, &self.collection.id).map(Some)
    }

    /// How many cards each column has.
    fn value(&self) -> Option<Value> {
        Some(self.groups.iter().map(|group| (group.label.clone(), group.total)).collect())
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.collection.title)?;
        for group in &self.groups {
            let sum = group.sum.as_ref().map(|sum| format!(", {sum}")).unwrap_or_default();
            writeln!(f, "{} ({}{sum})", group.label, group.total)?;
            group.entries.iter().try_for_each(|entry| writeln!(f, "- {}", self.collection.line(&entry.row)))?;
        }
        self.collection.rest(f, self.groups.iter().map(|group| group.entries.len()).sum(), self.collection.total)
    }
}
