//! Rows shown in brief, as lists, cards, boards, calendars and checklists do, and asking for more of them.

use std::{
    collections::HashMap,
    fmt::{self, Formatter},
};

use serde_json::{Value, json};
use whittle_gate::Caller;
use whittle_store::{Code, Error, Result};

use super::{Lister, Listing, Narrowing};
use crate::{
    Apps, Kind, Target,
    live::on_page,
    order,
    page::{element::Element, text::button},
    problem::Failure,
    running::Running,
    view::{Action, Arrangement, Collection, Entry, Node, Object, Row, Wanted, Window},
};

/// Past this, a search or a table finds a row sooner than scrolling does.
pub(in crate::page) const MOST_ROWS: u32 = 1_000;
/// Where `show` does not say which.
const USUAL_DETAILS: usize = 4;

/// A component whose rows show in brief.
pub(in crate::page) trait Collects {
    fn collect(&self, app: &Running, wanted: &Wanted) -> Result<Node>;

    /// The action that gives a row another group, day or tick.
    fn moving(&self, _app: &Running, _row: &Object, _to: &Value) -> Result<Option<Action>> {
        Ok(None)
    }

    /// Adds to the rows of `node` what an example clicks in place of dragging or ticking them.
    fn offer_moves(&self, _app: &Running, _node: &Node, _rows: &mut [Row]) -> Result<()> {
        Ok(())
    }
}

impl Apps {
    /// A collection of a page, drawn again as the person wants it.
    pub fn collection<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        id: &str,
        wanted: &Wanted,
    ) -> Result<Node> {
        self.read(caller, app, "page:collection", &json!([path, id]), |running| {
            let drawn = running.with_element(path, id, |_, element| collects(element, id)?.collect(running, wanted));
            drawn.map_err(|failure| on_page(running, path, failure))
        })
    }

    /// Changes nothing: the action is submitted like any other, after whatever it asks for.
    pub fn move_action<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        id: &str,
        row: &Object,
        to: &Value,
    ) -> Result<Action> {
        let action = self.read(caller, app, "page:move", &json!([path, id]), |running| {
            let action = running.with_element(path, id, |_, element| collects(element, id)?.moving(running, row, to));
            action.map_err(|failure| on_page(running, path, failure))
        })?;
        action.ok_or_else(|| Error::new(Code::Refused, "This cannot be moved."))
    }
}

impl Running {
    /// A collection's rows as an example sees them.
    pub(in crate::page) fn all_rows(&self, address: &str, id: &str) -> Result<Vec<Row>, Failure> {
        self.with_element(address, id, |_, element| {
            let props = collects(element, id)?;
            let node = props.collect(self, &Wanted { all: true, ..Wanted::default() })?;
            let rows = node.drawn().and_then(|drawn| drawn.first_rows()).unwrap_or_default();
            let mut rows: Vec<_> = rows.into_iter().cloned().collect();
            props.offer_moves(self, &node, &mut rows)?;
            Ok(rows)
        })
    }
}

fn collects<'e>(element: &'e Element, id: &str) -> Result<&'e dyn Collects> {
    Ok(match element {
        Element::List(props) => &**props,
        Element::Cards(props) => &**props,
        Element::Board(props) => &**props,
        Element::Calendar(props) => &**props,
        Element::Checklist(props) => &**props,
        _ => return Err(Error::new(Code::NotFound, format!("{id} is not a list, cards, a board or a calendar."))),
    })
}

impl Wanted {
    pub(in crate::page) fn limit(&self, group: &str, at_first: u32) -> u32 {
        self.limits.get(group).map_or(if self.all { MOST_ROWS } else { at_first }, |&limit| limit.min(MOST_ROWS))
    }
}

/// Gives each row a key, and tells apart those that would have the same.
#[derive(Default)]
pub(in crate::page) struct Keys(HashMap<String, usize>);

impl Listing {
    /// All that there is to say of an empty array.
    pub fn bare(&self, app: &Running) -> Result<Collection> {
        Ok(Collection { create: self.first_create(app)?, ..self.titled() })
    }

    fn titled(&self) -> Collection {
        Collection {
            id: self.id.clone(),
            title: self.title.clone(),
            most: MOST_ROWS,
            empty: self.empty.clone().unwrap_or_else(|| "Nothing here yet.".into()),
            ..Collection::default()
        }
    }
}

impl Lister<'_> {
    /// `apart` are the columns that the component shows in its own way, such as a board's groups.
    pub fn collection(&self, apart: &[usize], image: Option<&String>) -> Result<Collection> {
        let all = &self.dataset.columns;
        let is_image = |&at: &usize| match self.shown.iter().find(|(shown, _)| *shown == at) {
            Some((_, column)) => column.kind == Kind::Image,
            None => self.listing.show.is_none() && self.dataset.declared(at) == Some(Kind::Image),
        };
        let image = image.map(|name| self.dataset.index(name)).transpose()?.or_else(|| (0..all.len()).find(is_image));
        let image = image.filter(|at| !self.usual.contains(at) || self.hidden.iter().all(|(hidden, _)| hidden != at));
        let free: Vec<_> = (0..self.shown.len())
            .filter(|&place| !apart.iter().chain(&image).any(|&at| at == self.shown[place].0))
            .collect();
        let is_chosen = self.listing.show.is_some();
        let fitness = |&place: &usize| {
            let (at, column) = &self.shown[place];
            let is_name = matches!(column.name.as_str(), "name" | "title" | "label");
            match column.kind {
                Kind::Boolean | Kind::File | Kind::Image => 5,
                _ if is_chosen || is_name => 0,
                Kind::Text if column.choice => 3,
                Kind::Text if all[*at].references.is_none() && all[*at].origin.is_none_or(|(_, c)| c.not_null) => 1,
                Kind::Text => 2,
                _ => 4,
            }
        };
        let lead = free.iter().copied().min_by_key(fitness).unwrap_or_default();
        let mut columns = self.columns();
        columns.iter_mut().enumerate().for_each(|(place, column)| column.lead = place == lead);
        let is_brief = |&place: &usize| place != lead && (is_chosen || columns[place].kind != Kind::Markdown);
        // One that the person has added always has room.
        let has_room = |&(count, place): &(usize, usize)| {
            is_chosen || count < USUAL_DETAILS || !self.usual.contains(&self.shown[place].0)
        };
        let details = free.into_iter().filter(is_brief).enumerate().filter(has_room).map(|(_, place)| place);
        Ok(Collection {
            details: details.collect(),
            image: image.map(|at| all[at].name.clone()),
            create: self.create()?,
            columns,
            ..self.listing.titled()
        })
    }

    /// The first rows that match a search, for a component with no groups.
    pub fn flat(&self, image: Option<&String>, wanted: &Wanted, at_first: u32) -> Result<(Collection, Vec<Entry>)> {
        let arrangement = Arrangement { search: wanted.search.clone(), ..Arrangement::default() };
        let found = self.window(&Window { arrangement, offset: 0, limit: wanted.limit("", at_first) })?;
        let collection = Collection { total: found.total, ..self.collection(&[], image)? };
        let entries = self.entries(found.rows, &collection, &mut Keys::default());
        Ok((collection, entries))
    }

    /// In the app's own order.
    pub fn first(&self, narrowing: &Narrowing, limit: u32) -> Result<Vec<Row>> {
        let visible: Vec<_> = self.shown.iter().map(|(at, _)| self.dataset.columns[*at].visible()).collect();
        let select = format!("select *, {} from shown {} limit {limit}", visible.join(", "), narrowing.sql);
        let found = order::recall(&self.app.data, &self.dataset.query(&select, narrowing.values.clone()), usize::MAX)?;
        found.into_iter().map(|row| self.row(row)).collect()
    }

    /// The rows of `select what from shown`, narrowed, with `after` at the end.
    pub fn tally(&self, what: &str, narrowing: &Narrowing, after: &str) -> Result<Vec<Vec<Value>>> {
        let select = format!("select {what} from shown {} {after}", narrowing.sql);
        order::recall(&self.app.data, &self.dataset.query_unsorted(&select, narrowing.values.clone()), usize::MAX)
    }

    pub fn entries(&self, rows: Vec<Row>, collection: &Collection, keys: &mut Keys) -> Vec<Entry> {
        let columns = self.dataset.columns.iter();
        let ids: Vec<_> =
            columns.filter(|c| c.name == "id" || c.origin.is_some_and(|(_, stored)| stored.key)).collect();
        let entry = |row: Row| {
            let key = match ids.is_empty() {
                true => collection.name_of(&row).to_owned(),
                false => ids.iter().map(|column| row.values[&column.name].clone()).collect::<Value>().to_string(),
            };
            let seen = keys.0.entry(key.clone()).and_modify(|seen| *seen += 1).or_default();
            Entry { key: format!("{key} {seen}"), row }
        };
        rows.into_iter().map(entry).collect()
    }
}

pub(in crate::page) fn count(value: &Value) -> u32 {
    value.as_u64().unwrap_or_default() as u32
}

impl Collection {
    fn name_of<'r>(&self, row: &'r Row) -> &'r str {
        self.columns.iter().position(|column| column.lead).map_or("", |lead| &row.cells[lead])
    }

    /// A row in brief, as one line of plain text.
    pub(in crate::page) fn line(&self, row: &Row) -> String {
        let texts = row.texts(&self.columns);
        let places = self.columns.iter().position(|column| column.lead).into_iter().chain(self.details.clone());
        let parts: Vec<_> = places.map(|at| texts[at].replace('\n', " ")).filter(|text| !text.is_empty()).collect();
        row.actions.iter().fold(parts.join(" · "), |line, action| format!("{line} {}", button(action)))
    }

    /// Ends the plain text of `total` rows, of which `shown` were written.
    pub(in crate::page) fn rest(&self, f: &mut Formatter<'_>, shown: usize, total: u32) -> fmt::Result {
        match (total as usize).saturating_sub(shown) {
            0 if self.total == 0 => writeln!(f, "{}", self.empty),
            0 => Ok(()),
            more => writeln!(f, "… and {more} more"),
        }
    }
}
