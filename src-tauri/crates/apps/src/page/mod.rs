//! Renders a page: runs the app's function for it, then gives each component its data, formats and actions.

mod action;
pub(crate) mod badge;
pub(crate) mod board;
pub(crate) mod calendar;

pub(crate) mod change;
mod chart;
pub(crate) mod checklist;
mod component;
mod dataset;
mod detail;
pub(crate) mod drill;
mod element;
pub(crate) mod filter;
mod form;
mod grouping;
pub(crate) mod heatmap;
pub(crate) mod list;
mod listing;
mod namesakes;
mod offered;
mod own;
pub(crate) mod period;
pub(crate) mod pivot;
pub(crate) mod progress;
mod route;
mod row_actions;
mod suggest;
mod table;
mod text;
pub(crate) mod timer;
mod units;
mod window;

use std::collections::HashSet;

use whittle_gate::Effect;
use whittle_store::{Code, Error, Result};

pub(crate) use component::Drawn;
pub(crate) use route::Route;

use crate::{
    Kind,
    problem::{Failure, fault},
    running::Running,
    session::{Session, without_place},
    view::{Node, Object, Page, Tab},
};
use action::Fields;
use component::Drawing;
use dataset::{Dataset, Feed, kind_of};
use element::{Element, Stat};

/// Past this, rows belong in a table, which pages them.
const MAX_COMPONENTS: usize = 2_000;

impl Running {
    /// With every component, whatever the person has hidden.
    pub fn render(&self, address: &str) -> Result<Page, Failure> {
        let (page, elements) = self.elements(address)?;
        self.draw(&page, &elements)
    }

    fn draw(&self, page: &Drawing<'_>, elements: &[Element]) -> Result<Page, Failure> {
        let locale = self.locale();
        Ok(Page {
            title: page.route.title.clone(),
            of_row: page.route.path.contains("/:"),
            currency: locale.currency.code().into(),
            locale: locale.tag(),
            week_start: locale.week_start().to_monday_one_offset() as u8,
            children: self.nodes(elements, page)?,
            views: Vec::new(),
        })
    }

    /// Works on one component of a page. The page is run again, so no SQL ever comes from outside the app.
    fn with_element<T>(
        &self,
        address: &str,
        id: &str,
        work: impl FnOnce(&Drawing<'_>, &Element) -> Result<T>,
    ) -> Result<T, Failure> {
        let (page, elements) = self.elements(address)?;
        let found = Element::walk(&elements).into_iter().find(|element| element.id() == Some(id));
        let missing = || Error::new(Code::NotFound, format!("The page has no component {id}."));
        Ok(work(&page, found.ok_or_else(missing)?)?)
    }

    fn elements<'a>(&'a self, address: &'a str) -> Result<(Drawing<'a>, Vec<Element>), Failure> {
        self.begin_call();
        let (route, texts) = self.route(address)?;
        let parameters = self.parameters(route, texts)?;
        let reply = Session::run(self, Effect::Read, &route.name, parameters.clone().into())?;
        let mut elements: Vec<Element> = serde_json::from_str(&reply).map_err(|error| {
            fault(format!("The page {} gave a component wrong props: {}.", route.path, without_place(&error)))
        })?;
        let all = Element::walk(&elements);
        if all.len() > MAX_COMPONENTS {
            let message = format!("The page has over {MAX_COMPONENTS} components. Show rows in a Table.");
            return Err(Error::new(Code::Limit, message).into());
        }
        let mut ids = HashSet::new();
        if let Some(id) = all.iter().filter_map(|element| element.id()).find(|&id| !ids.insert(id)) {
            return Err(within(Some(id))(fault(format!("Two components have the id {id}. Give each its own.")).into()));
        }
        let layout = self.data.layout(&route.path)?;
        layout.iter().for_each(|kept| Element::take_layout(&mut elements, kept));
        Ok((Drawing { app: self, address, route, parameters, layout }, elements))
    }

    fn nodes(&self, elements: &[Element], page: &Drawing<'_>) -> Result<Vec<Node>, Failure> {
        elements.iter().map(|element| self.node(element, page).map_err(within(element.id()))).collect()
    }

    fn node(&self, element: &Element, page: &Drawing<'_>) -> Result<Node, Failure> {
        let id = element.id().map(str::to_owned);
        Ok(match element {
            Element::Section { title, description, focus, children, .. } => {
                let (title, description) = (title.clone(), description.clone());
                Node::Section {
                    id,
                    title,
                    description,
                    focus: *focus == Some(true),
                    children: self.nodes(children, page)?,
                }
            }
            Element::Row { children } => Node::Row { children: self.nodes(children, page)? },
            Element::Reveal { label, shortcut, children, .. } => {
                let (label, shortcut) = (label.clone(), shortcut.clone());
                Node::Reveal { id, label, shortcut, children: self.nodes(children, page)? }
            }
            Element::Dialog { label, title, children, .. } => {
                Node::Dialog { id, label: label.clone(), title: title.clone(), children: self.nodes(children, page)? }
            }
            Element::Tabs { children, .. } => {
                let tab = |child: &Element| match child {
                    Element::Tab { label, children } => {
                        Ok(Tab { label: label.clone(), children: self.nodes(children, page)? })
                    }
                    _ => Err(Failure::from(fault("Tabs holds only Tab components."))),
                };
                Node::Tabs { id, tabs: children.iter().map(tab).collect::<Result<_, _>>()? }
            }
            Element::Tab { .. } => return Err(fault("A Tab goes directly inside Tabs.").into()),
            Element::Text { text, tone, large, .. } => {
                Node::Text { id, text: text.clone(), tone: *tone, large: *large == Some(true) }
            }
            Element::Markdown { text, .. } => Node::Markdown { id, text: text.clone() },
            Element::Link { to, text, shortcut, .. } => link(id, to.as_deref().unwrap_or_default(), text, shortcut),
            Element::Button(button) => Node::Button {
                id,
                action: self.action(&button.text, button.run.clone(), Fields::Missing, &Object::new())?,
            },
            Element::Stat(stat) => self.stat(stat)?,
            other => other.component().expect("every other element is a component").draw(page)?,
        })
    }

    fn stat(&self, stat: &Stat) -> Result<Node> {
        let (mut value, mut declared) = (stat.value.clone(), None);
        if let Some(query) = &stat.query {
            let dataset = Dataset::new(&self.data, &Feed { query: Some(query.clone()), ..Feed::default() })?;
            declared = dataset.and_then(|dataset| dataset.declared(0));
            value = crate::order::recall_value(&self.data, query)?;
        }
        if value.is_object() || value.is_array() {
            return Err(fault("`value` takes one value. Use .value() or .count() on the query."));
        }
        let kind: Kind = stat.format.or(declared).unwrap_or_else(|| kind_of(&value));
        let text = if value.is_null() { "—".into() } else { self.locale().show(&value, kind) };
        Ok(Node::Stat {
            id: stat.id.clone(),
            label: stat.label.clone(),
            change: change::Change::of(self, stat, &value, kind)?,
            value,
            text,
            hint: stat.hint.clone(),
            tone: stat.tone,
        })
    }
}

/// An address may come from a row, so one that leads nowhere safe is shown as text.
fn link(id: Option<String>, to: &str, text: &str, shortcut: &Option<String>) -> Node {
    let label = if text.is_empty() { to } else { text }.to_owned();
    if ["/", "https://", "http://", "mailto:"].iter().any(|start| to.starts_with(start)) && !to.starts_with("//") {
        // A stray key must not send anything out of Whittle.
        Node::Link { id, label, to: to.to_owned(), shortcut: shortcut.clone().filter(|_| to.starts_with('/')) }
    } else {
        Node::Text { id, text: label, tone: None, large: false }
    }
}

/// Names the innermost component that an error came from. Whatever its code was, it is the page's fault.
fn within(id: Option<&str>) -> impl FnOnce(Failure) -> Failure {
    move |mut failure| {
        if matches!(failure.error.code, Code::Invalid | Code::NotFound) {
            failure.error.code = Code::AppFault;
        }
        Failure { component: failure.component.or(id.map(str::to_owned)), ..failure }
    }
}
