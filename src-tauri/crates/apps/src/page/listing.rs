//! What every component that lists rows shares: which columns show and how, and each row's links and actions.

mod collection;
mod groups;
mod marks;
mod moves;
mod narrowing;
mod own;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use whittle_store::Result;

use self::marks::{Marks, Styling};
pub(super) use self::{
    collection::{Collects, Keys, MOST_ROWS, count},
    groups::Grouping,
    moves::{Mover, Through},
    narrowing::{MOST_KEYS, Narrowing},
};
use super::{
    dataset::{Dataset, Feed, Selected, row_name},
    drill, route,
    row_actions::{RowAction, edited},
};
use crate::{
    Kind,
    data::schema::{TIMESTAMPS, Table},
    fields::tags,
    layout::kept::Within,
    locale::{Locale, is_true, plain},
    running::Running,
    view::{self, Object},
};

/// The props that they have in common.
#[derive(Deserialize)]
pub(super) struct Listing {
    pub id: String,
    pub title: Option<String>,
    #[serde(flatten)]
    pub feed: Feed,
    pub show: Option<Vec<String>>,
    #[serde(default)]
    pub columns: BTreeMap<String, Styling>,
    #[serde(default)]
    pub actions: Vec<RowAction>,
    #[serde(default)]
    pub editable: bool,
    pub add: Option<Through>,
    pub tone: Option<Value>,
    pub empty: Option<String>,
    pub link: Option<String>,
    /// A null is kept, as it names no row, where leaving `row` out names the first.
    #[serde(default, deserialize_with = "given")]
    pub row: Option<Value>,
    pub then: Option<String>,
    /// The person's, which no app can give.
    #[serde(skip)]
    pub own: Option<Within>,
}

fn given<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

pub(super) struct Lister<'a> {
    pub app: &'a Running,
    pub listing: &'a Listing,
    pub locale: Locale,
    pub dataset: Dataset<'a>,
    /// Each column that shows, with its place in the dataset.
    pub shown: Vec<(usize, view::Column)>,
    /// Where the person has chosen the columns, the others.
    pub hidden: Vec<(usize, view::Column)>,
    /// The places of those that the app shows.
    usual: Vec<usize>,
    /// The table that edits go to, and the place in the dataset of each of its keys.
    pub edited: Option<(&'a Table, Vec<usize>)>,
    /// Columns that an array gave as booleans, which SQLite makes 0 and 1.
    booleans: Vec<usize>,
    tags: Vec<usize>,
    marks: Marks<'a>,
}

impl<'a> Lister<'a> {
    pub fn new(app: &'a Running, listing: &'a Listing, feed: &Feed) -> Result<Option<Self>> {
        let Some(dataset) = Dataset::new(&app.data, feed)? else { return Ok(None) };
        let named = listing.actions.iter().flat_map(|action| action.from.values().chain(&action.when));
        named.chain(listing.columns.keys()).try_for_each(|name| dataset.index(name).map(drop))?;
        let is_boolean =
            |name: &str| feed.rows.iter().flatten().any(|row| row.get(name).is_some_and(Value::is_boolean));
        let booleans: Vec<_> = (0..dataset.columns.len()).filter(|&at| is_boolean(&dataset.columns[at].name)).collect();
        let marks = Marks::new(&dataset, listing.tone.as_ref(), &listing.columns)?;
        let tags = (0..dataset.columns.len()).filter(|&at| dataset.columns[at].origin.is_none());
        let tags = tags.filter(|&at| dataset.declared(at) == Some(Kind::Tags)).collect();

        let mut usual: Vec<_> = match &listing.show {
            Some(names) => names.iter().map(|name| dataset.index(name)).collect::<Result<_>>()?,
            None => (0..dataset.columns.len())
                .filter(|&at| shows_by_default(&dataset.columns[at], listing, feed, &marks))
                .collect(),
        };
        if usual.is_empty() {
            usual.extend(0..dataset.columns.len());
        }
        let chosen: Vec<_> = match listing.own {
            Some(_) => {
                own::offered(listing, &dataset, &usual).into_iter().map(|(c, at)| (at, c.name, c.shown)).collect()
            }
            None => usual.iter().map(|&at| (at, None, true)).collect(),
        };
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for (at, name, shows) in chosen {
            let selected = &dataset.columns[at];
            let styling = listing.columns.get(&selected.name);
            let kind = match styling.and_then(|styling| styling.format) {
                _ if selected.references.is_some() => Kind::Text,
                Some(format) => format,
                None if booleans.contains(&at) => Kind::Boolean,
                None => dataset.kind(at)?,
            };
            let choices: Vec<_> = selected.choices().iter().filter(|_| kind == Kind::Text).map(plain).collect();
            let column = view::Column {
                name: selected.name.clone(),
                label: name.unwrap_or_else(|| listing.label(&selected.name)),
                kind,
                choice: !choices.is_empty() || styling.is_some_and(|styling| styling.badge),
                choices,
                lead: false,
                bar: styling.is_some_and(|styling| styling.bar.is_some()),
                stars: selected.origin.map_or(5, |(_, stored)| stored.stars),
            };
            if shows { &mut shown } else { &mut hidden }.push((at, column));
        }
        let has_words = |column: &&mut view::Column| !matches!(column.kind, Kind::Boolean | Kind::File | Kind::Image);
        if let Some(lead) = shown.iter_mut().map(|(_, column)| column).find(has_words) {
            lead.lead = true;
        }
        let edited = listing.editable.then(|| edited(app, &dataset, feed)).transpose()?;
        let lister =
            Self { app, listing, locale: app.locale(), dataset, shown, hidden, usual, edited, booleans, tags, marks };
        let stand_in = lister.stand_in();
        listing.link.iter().try_for_each(|link| app.route(&route::fill(link, &[&stand_in])?).map(drop))?;
        listing.actions.iter().try_for_each(|action| lister.action(action, &stand_in).map(drop))?;
        Ok(Some(lister))
    }

    /// A made-up row, since a wrong name should fail the check even where there are no rows to show it.
    fn stand_in(&self) -> Object {
        self.dataset.columns.iter().map(|column| (column.name.clone(), 1.into())).collect()
    }

    /// The kind that the page or the schema gives a column, whether or not it shows.
    pub fn stated_kind(&self, at: usize) -> Option<Kind> {
        let format = self.listing.columns.get(&self.dataset.columns[at].name).and_then(|styling| styling.format);
        format.or(self.booleans.contains(&at).then_some(Kind::Boolean)).or_else(|| self.dataset.declared(at))
    }

    fn is_boolean(&self, at: usize) -> bool {
        self.stated_kind(at) == Some(Kind::Boolean)
    }

    /// For a computed column, of which SQLite knows only that it holds 0 and 1.
    pub fn take_as_boolean(&mut self, at: usize) {
        self.booleans.push(at);
        self.shown.iter_mut().filter(|(shown, _)| *shown == at).for_each(|(_, column)| column.kind = Kind::Boolean);
    }

    pub fn columns(&self) -> Vec<view::Column> {
        self.shown.iter().map(|(_, column)| column.clone()).collect()
    }

    /// None where a blank leaves the link without a page to lead to.
    fn link(&self, row: &Object) -> Result<Option<String>> {
        let Some(link) = &self.listing.link else { return Ok(None) };
        let is_blank = |value: &Value| plain(value).is_empty();
        if !route::placeholders(link).filter_map(|name| row.get(name)).any(is_blank) {
            return route::fill(link, &[row]).map(Some);
        }
        let mut filled = row.clone();
        filled.retain(|_, value| !is_blank(value));
        Ok(drill::address(self.app, link, &filled))
    }

    /// `selected` holds every column's value, then what each shown column shows.
    pub fn row(&self, mut selected: Vec<Value>) -> Result<view::Row> {
        let columns = &self.dataset.columns;
        let visible = selected.split_off(columns.len());
        for &at in &self.booleans {
            selected[at] = if selected[at].is_null() { Value::Null } else { is_true(&selected[at]).into() };
        }
        for &at in &self.tags {
            selected[at] = tags::list(&selected[at]);
        }
        let cell = |((at, column), visible): (&(usize, view::Column), &Value)| match columns[*at].references {
            Some(table) => row_name(table, &selected[*at], visible, &self.locale),
            None => self.locale.show(visible, column.kind),
        };
        let cells = self.shown.iter().zip(&visible).map(cell).collect();
        let (edit, delete) = self.edits(&selected)?;
        let values: Object = columns.iter().map(|column| column.name.clone()).zip(selected).collect();
        let offered = |action: &&RowAction| action.when.as_ref().is_none_or(|column| is_true(&values[column]));
        Ok(view::Row {
            cells,
            tone: self.marks.tone(&values),
            tones: self.marks.tones(&values),
            bars: self.marks.bars(&values),
            link: self.link(&values)?,
            actions: self
                .listing
                .actions
                .iter()
                .filter(offered)
                .map(|action| self.action(action, &values))
                .collect::<Result<_>>()?,
            edit,
            delete,
            values,
        })
    }
}

fn shows_by_default(column: &Selected<'_>, listing: &Listing, feed: &Feed, marks: &Marks<'_>) -> bool {
    let name = column.name.as_str();
    let is_id = column.references.is_none()
        && column
            .origin
            .map_or(name == "id" || name.ends_with("_id"), |(table, stored)| stored.key && table.keeps(stored));
    let is_condition = (marks.is_signal(name)
        || listing.actions.iter().any(|action| action.when.as_deref() == Some(name)))
        && column.origin.is_none();
    let is_timestamp = feed.query.is_none() && TIMESTAMPS.contains(&name);
    listing.columns.contains_key(name)
        || !(is_id || is_condition || is_timestamp || (feed.r#where.contains_key(name) && listing.row.is_none()))
}
