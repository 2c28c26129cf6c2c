//! What the rest of the window needs of an app's pages: a form for selected text, and where a row is shown.

use serde::Deserialize;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

use super::{
    action::Fields,
    dataset::{self, Dataset, Feed, Selected},
    element::Run,
    route,
};
use crate::{
    Kind,
    data::{Sql, schema::Table, tokens::quote},
    input,
    offers::Whereabouts,
    running::Running,
    session::Session,
    view::{Action, Arrangement, Object, Window},
};

/// Any component that is given rows.
#[derive(Deserialize)]
struct Fed {
    id: String,
    link: Option<String>,
    #[serde(flatten)]
    feed: Feed,
    #[serde(skip)]
    address: String,
    #[serde(skip)]
    is_table: bool,
}

impl Running {
    /// The form of one intent, with the text in its field.
    pub fn intent(&self, label: &str, text: &str) -> Result<Action> {
        self.begin_call();
        let gone = || Error::new(Code::NotFound, format!("The app no longer offers “{label}”."));
        let intent = self.release.manifest.intents.iter().find(|intent| intent.label.get_ref() == label);
        let (run, field) = intent.map(|intent| (intent.run.get_ref(), intent.field.get_ref())).ok_or_else(gone)?;
        let text = match input::find(&self.operation(run)?.inputs, field)?.kind {
            Kind::Markdown => text.trim().to_owned(),
            // A box of one line would join the lines with no space.
            _ => text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let initial: Object = [(field.clone(), text.into())].into_iter().collect();
        self.action(label, Run { run: Some(run.clone()), ..Run::default() }, Fields::All, &initial)
    }

    pub fn quick_form(&self, operation: &str) -> Result<Action> {
        self.begin_call();
        let gone = || Error::new(Code::NotFound, format!("The app no longer has a form for {operation}."));
        let form = self.quick_forms().into_iter().find(|form| form.operation == operation).ok_or_else(gone)?;
        self.action(&form.label, Run { run: Some(form.operation), ..Run::default() }, Fields::All, &Object::new())
    }

    /// The row's own page, or else a page that lists it, or else the page of a row that it belongs to. A table there
    /// gets the first of `searches` that finds anything.
    pub fn whereabouts(&self, table: &str, key: &Value, searches: &[String]) -> Result<Option<Whereabouts>> {
        let table = dataset::table(&self.data, table)?;
        let listed: Vec<_> = self.page_links().iter().flat_map(|page| self.fed(&page.path)).collect();
        if let Some(found) = self.among(&listed, table, key, searches) {
            return Ok(Some(found));
        }
        let Some(own) = table.only_key() else { return Ok(None) };
        for column in &table.columns {
            let Some(parent) = column.references.as_deref().and_then(|name| self.data.schema.table(name)) else {
                continue;
            };
            let (column, from, own) = (quote(&column.name), quote(&table.name), quote(&own.name));
            let select = Sql::new(format!("select {column} from {from} where {own} = ?"), [key.clone()]);
            let parent_key = self.data.value(&select, Effect::Read)?;
            if let Some(path) = listed.iter().find_map(|fed| self.own_page(fed, parent, &parent_key)) {
                let there = self.among(&self.fed(&path), table, key, searches);
                return Ok(there.or(Some(Whereabouts { path, search: None })));
            }
        }
        Ok(None)
    }

    fn among<'f>(&self, all: &'f [Fed], table: &Table, key: &Value, searches: &[String]) -> Option<Whereabouts> {
        if let Some(path) = all.iter().find_map(|fed| self.own_page(fed, table, key)) {
            return Some(Whereabouts { path, search: None });
        }
        let rank = |fed: &'f Fed| Some(((self.lists(fed, table, key)?, fed.is_table), fed));
        // Reversed, as the last of equals is the greatest.
        let (_, fed) = all.iter().rev().filter_map(rank).max_by_key(|(rank, _)| *rank)?;
        let finds = |search: &&String| {
            let arrangement = Arrangement { search: (*search).clone(), ..Arrangement::default() };
            let window = Window { arrangement, offset: 0, limit: 1 };
            fed.is_table && self.rows(&fed.address, &fed.id, &window).is_ok_and(|rows| rows.total > 0)
        };
        let search = searches.iter().find(finds).map(|search| (fed.id.clone(), search.clone()));
        Some(Whereabouts { path: fed.address.clone(), search })
    }

    /// Where this component's link leads for the row, if the link is about such rows.
    fn own_page(&self, fed: &Fed, table: &Table, key: &Value) -> Option<String> {
        let link = fed.link.as_deref().filter(|_| !key.is_null())?;
        let dataset = Dataset::new(&self.data, &fed.feed).ok()??;
        let is_about = |column: &&Selected<'_>| {
            is_key(column, table) || column.references.is_some_and(|other| other.name == table.name)
        };
        // With the key alone, a row that the component leaves out still has its page.
        let by_key = dataset.columns.iter().filter(is_about).find_map(|column| {
            let values: Object = [(column.name.clone(), key.clone())].into_iter().collect();
            route::fill(link, &[&values]).ok().filter(|path| path != link)
        });
        by_key.or_else(|| {
            let is_own = |column: &&Selected<'_>| is_from(column, table) && column.references.is_none();
            let row = self.row_in(&dataset, table, key)?;
            let own = dataset.columns.iter().filter(is_own).map(|column| &column.name);
            let values: Object = own.filter_map(|name| Some((name.clone(), row.get(name)?.clone()))).collect();
            route::fill(link, &[&values]).ok().filter(|path| path != link)
        })
    }

    /// True if the component lists the row, and false if it may, as it leaves out the table's key.
    fn lists(&self, fed: &Fed, table: &Table, key: &Value) -> Option<bool> {
        let dataset = Dataset::new(&self.data, &fed.feed).ok()??;
        match dataset.columns.iter().any(|column| is_key(column, table)) && !key.is_null() {
            true => self.row_in(&dataset, table, key).map(|_| true),
            false => dataset.columns.iter().any(|column| is_from(column, table)).then_some(false),
        }
    }

    fn row_in(&self, dataset: &Dataset<'_>, table: &Table, key: &Value) -> Option<Object> {
        let alias = &dataset.columns.iter().find(|column| is_key(column, table))?.alias;
        let select = dataset.query_unsorted(&format!("select * from shown where {alias} = ? limit 1"), [key.clone()]);
        let row = self.data.select(&select).ok()?.rows.pop()?;
        Some(dataset.columns.iter().map(|column| column.name.clone()).zip(row).collect())
    }

    /// The components of a page that are given rows. A page that fails has none.
    fn fed(&self, address: &str) -> Vec<Fed> {
        self.begin_call();
        let run = || {
            let (route, texts) = self.route(address).ok()?;
            let parameters = self.parameters(route, texts).ok()?;
            serde_json::from_str(&Session::run(self, Effect::Read, &route.name, parameters.into()).ok()?).ok()
        };
        let mut found = Vec::new();
        gather(&run().unwrap_or_default(), address, &mut found);
        found
    }
}

fn gather(elements: &Value, address: &str, found: &mut Vec<Fed>) {
    for element in elements.as_array().into_iter().flatten() {
        let props = &element["props"];
        gather(&props["children"], address, found);
        let is_listing = ["Table", "List", "Cards", "Board", "Calendar", "Checklist"].map(Value::from);
        if is_listing.contains(&element["type"])
            && let Ok(fed) = Fed::deserialize(props)
        {
            found.push(Fed { address: address.to_owned(), is_table: element["type"] == "Table", ..fed });
        }
    }
}

fn is_from(column: &Selected<'_>, table: &Table) -> bool {
    column.origin.is_some_and(|(origin, _)| origin.name == table.name)
}

fn is_key(column: &Selected<'_>, table: &Table) -> bool {
    is_from(column, table) && table.only_key().is_some() && column.origin.is_some_and(|(_, stored)| stored.key)
}
