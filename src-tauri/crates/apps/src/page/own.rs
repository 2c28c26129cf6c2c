//! A page as the person has laid it out. Examples and the check run on databases that have no layout.

use serde_json::Value;
use whittle_store::Result;

use super::{component::Drawing, element::Element, listing::Lister};
use crate::{
    input,
    layout::{self, LayoutPart, PageLayout, SavedView, kept::Kept},
    problem::Failure,
    running::Running,
    view::Page,
};

impl Running {
    pub fn render_own(&self, address: &str) -> Result<Page, Failure> {
        let (drawing, elements) = self.elements(address)?;
        let mut page = self.draw(&drawing, &elements)?;
        if let Some(kept) = &drawing.layout {
            layout::arrange(&mut page, &kept.components);
            page.views = self.views(&drawing, kept, &elements)?;
        }
        Ok(page)
    }

    pub fn outline(&self, address: &str) -> Result<PageLayout, Failure> {
        let (drawing, elements) = self.elements(address)?;
        let kept = drawing.layout.clone().unwrap_or_default();
        let mut parts = layout::arrange(&mut self.draw(&drawing, &elements)?, &kept.components);
        self.add_columns(&mut parts, &Element::walk(&elements))?;
        let has_columns = kept.within.values().any(|within| !within.columns.each.is_empty());
        Ok(PageLayout {
            page: drawing.route.path.clone(),
            parts,
            changed: has_columns || !kept.components.each.is_empty(),
        })
    }

    fn add_columns(&self, parts: &mut [LayoutPart], elements: &[&Element]) -> Result<()> {
        parts.iter_mut().try_for_each(|part| {
            part.columns = self.columns_of(elements, &part.key)?.unwrap_or_default();
            self.add_columns(&mut part.children, elements)
        })
    }

    fn columns_of(&self, elements: &[&Element], id: &str) -> Result<Option<Vec<LayoutPart>>> {
        let Some(element) = elements.iter().find(|element| element.id() == Some(id)) else { return Ok(None) };
        let Some(listing) = element.listing() else { return Ok(None) };
        let feed = match element {
            Element::Detail(detail) => detail.feed(self)?,
            _ => listing.feed.clone(),
        };
        Ok(Lister::new(self, listing, &feed)?.map(|lister| lister.offered()))
    }

    fn views(&self, page: &Drawing<'_>, kept: &Kept, elements: &[Element]) -> Result<Vec<SavedView>> {
        let (elements, mut views) = (Element::walk(elements), Vec::new());
        let path = page.address.split('?').next().unwrap_or_default();
        for (id, within) in kept.within.iter().filter(|(_, within)| !within.views.is_empty()) {
            let columns = self.columns_of(&elements, id)?;
            let followed = within.following(columns.as_deref().unwrap_or_default());
            for (view, now) in within.views.iter().zip(followed.views) {
                let address = format!("{path}{}", view.address.find('?').map_or("", |at| &view.address[at..]));
                views.push(SavedView {
                    page: page.route.path.clone(),
                    component: id.clone(),
                    missing: self.view_lacks(within, view, columns.as_deref(), &address),
                    name: now.name,
                    arrangement: now.arrangement,
                    address,
                });
            }
        }
        Ok(views)
    }

    /// A parameter of the address's query that the page would refuse or pass over.
    pub fn lost_parameter(&self, address: &str) -> Option<String> {
        let ((route, _), (_, query)) = (self.route(address).ok()?, address.split_once('?')?);
        let is_lost = |(name, text): &(String, String)| {
            let Ok(input) = input::find(&route.parameters, name) else { return true };
            let mut alone = super::Route::new(String::new(), "/", String::new(), vec![(name.clone(), input.clone())]);
            // Or a default would pass for the row that is gone.
            alone.parameters[0].1.default = None;
            let given = self.parameters(&alone, vec![(name.clone(), text.clone())]).ok();
            let value = given.and_then(|mut given| given.remove(name)).unwrap_or_default();
            !text.is_empty() && (value.is_null() || value == Value::Array(Vec::new()))
        };
        self.begin_call();
        form_urlencoded::parse(query.as_bytes()).into_owned().find(is_lost).map(|(name, _)| name)
    }
}
