//! `Checklist`: rows that are ticked off.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::{
    component::{Component, Drawing, Drawn},
    listing::{Collects, Grouping, Keys, Lister, Listing, Mover, Through, count},
    text::heading,
};
use crate::{
    Kind,
    locale::is_true,
    problem::{Failure, fault},
    running::Running,
    view::{Action, Collection, EntryGroup, Node, Object, Row, Wanted},
};

const FIRST_ITEMS: u32 = 100;
const FIRST_OF_A_GROUP: u32 = 40;

#[derive(Deserialize)]
pub(super) struct Props {
    #[serde(flatten)]
    pub listing: Listing,
    done: String,
    group: Option<String>,
    tick: Option<Through>,
    ticked: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "ChecklistNode")]
pub struct Checklist {
    #[serde(flatten)]
    pub collection: Collection,
    /// Without `group`, there is one, with no label.
    pub groups: Vec<EntryGroup>,
    /// The column that holds the tick.
    pub done: String,
    /// How many of `total` are ticked, whether or not they are hidden.
    pub ticked: u32,
    /// What a tick means, such as `in stock`, if not that the item is done with.
    pub meaning: Option<String>,
    /// The field of `create` that a line of typing fills.
    pub quick: Option<String>,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.listing.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        self.collect(page.app, &Wanted::default())
    }
}

impl Props {
    fn lister<'a>(&'a self, app: &'a Running) -> Result<Option<(Lister<'a>, usize)>> {
        let Some(mut lister) = Lister::new(app, &self.listing, &self.listing.feed)? else { return Ok(None) };
        let done = lister.dataset.index(&self.done)?;
        if lister.dataset.declared(done).is_some_and(|kind| kind != Kind::Boolean) {
            return Err(fault(format!(
                "`done` names a boolean column, and {0} is not one. Select one, such as `{0} is not null as done`, and pass `tick`.",
                self.done
            )));
        }
        lister.take_as_boolean(done);
        Ok(Some((lister, done)))
    }
}

impl Collects for Props {
    fn collect(&self, app: &Running, wanted: &Wanted) -> Result<Node> {
        let name = self.done.clone();
        let Some((lister, done)) = self.lister(app)? else {
            let collection = self.listing.bare(app)?;
            return Ok(Node::Checklist(Checklist {
                collection,
                groups: Vec::new(),
                done: name,
                ticked: 0,
                meaning: None,
                quick: None,
            }));
        };
        let movable = lister.mover(done, self.tick.as_ref(), "tick")?.is_some();
        if !movable && !matches!(self.tick, Some(Through::Switch(false))) {
            return Err(fault(format!(
                "Nothing can tick {name}. Select it with its table's primary key, or pass an operation as `tick`."
            )));
        }
        let by = self.group.as_ref().map(|name| lister.dataset.index(name)).transpose()?;
        let is_done = format!("coalesce({}, 0)", lister.dataset.columns[done].alias);
        let mut narrowing = lister.searched(&wanted.search)?;
        let counts = lister.tally(&format!("count(*), count(*) filter (where {is_done})"), &narrowing, "")?;
        let (total, ticked) = (count(&counts[0][0]), count(&counts[0][1]));
        if wanted.hide_done {
            narrowing = narrowing.and(&format!("not {is_done}"), []);
        }
        let apart: Vec<_> = by.into_iter().chain([done]).collect();
        let collection = Collection { movable, total, image: None, ..lister.collection(&apart, None)? };
        let groups = match by {
            Some(by) => {
                let grouping = Grouping {
                    by,
                    values: None,
                    sum: None,
                    hidden_by: wanted.hide_done.then_some(done),
                    with_empty: false,
                    at_first: FIRST_OF_A_GROUP,
                };
                lister.groups(&grouping, &narrowing, wanted, &collection)?
            }
            None => {
                let rows = lister.first(&narrowing, wanted.limit("", FIRST_ITEMS))?;
                vec![EntryGroup {
                    key: String::new(),
                    value: Value::Null,
                    label: String::new(),
                    total: if wanted.hide_done { total - ticked } else { total },
                    sum: None,
                    entries: lister.entries(rows, &collection, &mut Keys::default()),
                    create: None,
                }]
            }
        };
        let quick = quick_field(&collection);
        Ok(Node::Checklist(Checklist { collection, groups, done: name, ticked, meaning: self.ticked.clone(), quick }))
    }

    fn moving(&self, app: &Running, row: &Object, to: &Value) -> Result<Option<Action>> {
        let Some((lister, done)) = self.lister(app)? else { return Ok(None) };
        let Some(mover) = lister.mover(done, self.tick.as_ref(), "tick")? else { return Ok(None) };
        ticking(&lister, &mover, row, is_true(to))
    }

    fn offer_moves(&self, app: &Running, _: &Node, rows: &mut [Row]) -> Result<()> {
        let Some((lister, done)) = self.lister(app)? else { return Ok(()) };
        let Some(mover) = lister.mover(done, self.tick.as_ref(), "tick")? else { return Ok(()) };
        for row in rows {
            row.actions.extend(ticking(&lister, &mover, &row.values, !is_true(&row.values[&self.done]))?);
        }
        Ok(())
    }
}

fn ticking(lister: &Lister<'_>, mover: &Mover, row: &Object, to: bool) -> Result<Option<Action>> {
    lister.moved(mover, if to { "Tick" } else { "Untick" }, row, to.into(), Object::new())
}

/// The field that names an item, or else the first that takes any text.
fn quick_field(collection: &Collection) -> Option<String> {
    let fields = collection.create.iter().flat_map(|create| &create.fields);
    let free = fields.filter(|f| f.kind == Kind::Text && f.choices.is_empty() && f.references.is_none() && !f.many);
    let is_lead = |name: &String| collection.columns.iter().any(|column| column.lead && column.name == *name);
    free.min_by_key(|field| (!is_lead(&field.name), !field.required)).map(|field| field.name.clone())
}

impl Drawn for Checklist {
    fn id(&self) -> Option<&str> {
        Some(&self.collection.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("checklist", self.collection.title.as_ref())
    }

    fn form(&self) -> Option<&Action> {
        self.collection.create.as_ref()
    }

    fn first_rows(&self) -> Option<Vec<&Row>> {
        Some(self.groups.iter().flat_map(|group| &group.entries).map(|entry| &entry.row).collect())
    }

    fn rows(&self, app: &Running, address: &str) -> Result<Option<Vec<Row>>, Failure> {
        app.all_rows(address, &self.collection.id).map(Some)
    }

    fn value(&self) -> Option<Value> {
        Some(self.ticked.into())
    }
}

impl Display for Checklist {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.collection.title)?;
        if self.collection.total > 0 {
            writeln!(f, "{} of {} {}", self.ticked, self.collection.total, self.meaning.as_deref().unwrap_or("done"))?;
        }
        for group in &self.groups {
            if !group.label.is_empty() {
                writeln!(f, "{}", group.label)?;
            }
            for entry in &group.entries {
                let tick = if is_true(&entry.row.values[&self.done]) { 'x' } else { ' ' };
                writeln!(f, "[{tick}] {}", self.collection.line(&entry.row))?;
            }
        }
        self.collection.rest(f, self.groups.iter().map(|group| group.entries.len()).sum(), self.collection.total)
    }
}
