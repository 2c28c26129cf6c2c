//! One change to a page's layout, checked against what the page has now.

use whittle_store::{Code, Error, Result};

use super::{
    LayoutEdit, LayoutPart,
    kept::{Settings, View, Within},
};
use crate::{live::on_page, running::Running};

const MAX_NAME: usize = 80;
const MAX_VIEWS: usize = 50;

impl Running {
    pub(super) fn edit_layout(&self, address: &str, id: &str, column: Option<&str>, edit: &LayoutEdit) -> Result<()> {
        let outline = self.outline(address).map_err(|failure| on_page(self, address, failure))?;
        let all = LayoutPart::walk(&outline.parts);
        let component = find(&all, id, "component")?;
        let mut kept = self.data.layout(&outline.page)?.unwrap_or_default();
        (kept.title, kept.address) = (self.route(address)?.0.title.clone(), address.to_owned());

        let columns: Vec<_> = component.columns.iter().collect();
        let within = kept.within.entry(id.to_owned()).or_default();
        *within = within.following(&component.columns);
        (within.kind, within.label) = (component.kind.clone(), component.label.clone());
        within.origins.extend(columns.iter().filter_map(|column| Some((column.key.clone(), column.origin.clone()?))));
        match (edit, column) {
            (LayoutEdit::SaveView { name, arrangement, replace }, _) => {
                if component.kind != if arrangement.is_some() { "table" } else { "filter" } {
                    return Err(invalid("A view is of a table with its arrangement, or of a page's filters."));
                }
                let view = View { name: view_name(name)?, arrangement: arrangement.clone(), address: address.into() };
                view.columns().iter().try_for_each(|name| find(&columns, name, "column").map(drop))?;
                within.save(view, *replace)?;
            }
            (LayoutEdit::RenameView { name, to }, _) => {
                let (at, to) = (within.view(name)?, view_name(to)?);
                within.require_free(&to, Some(at))?;
                within.views[at].name = to;
            }
            (_, Some(column)) => {
                let is_last = columns.iter().all(|other| other.key == column || !other.shown);
                let part = find(&columns, column, "column")?;
                if is_last && matches!(edit, LayoutEdit::Show { shown: false }) {
                    return Err(invalid(format!("One column has to show. Hide the whole {} instead.", component.kind)));
                }
                within.columns.edit(part, &columns, edit)?;
            }
            (_, None) => kept.components.edit(component, &all, edit)?,
        }
        self.data.keep_layout(&outline.page, kept)
    }
}

impl Settings {
    fn edit(&mut self, part: &LayoutPart, all: &[&LayoutPart], edit: &LayoutEdit) -> Result<()> {
        let setting = self.each.entry(part.key.clone()).or_default();
        (setting.kind, setting.label) = (part.kind.clone(), part.label.clone());
        match edit {
            LayoutEdit::Rename { .. } if !part.renamable => return Err(invalid("This has no title to change.")),
            LayoutEdit::Rename { name } => {
                setting.name = Some(tidied(name)?).filter(|name| !name.is_empty() && *name != part.label);
            }
            LayoutEdit::Show { shown } => setting.shown = (*shown != part.usual).then_some(*shown),
            LayoutEdit::Move { order } => {
                setting.moved = true;
                let is_known = |key: &&String| all.iter().any(|other| other.key == **key);
                let mut seen = std::collections::HashSet::new();
                self.reorder(
                    &order.iter().filter(is_known).filter(|&key| seen.insert(key)).cloned().collect::<Vec<_>>(),
                );
            }
            LayoutEdit::SaveView { .. } | LayoutEdit::RenameView { .. } => {}
        }
        Ok(())
    }
}

impl Within {
    fn save(&mut self, view: View, replace: bool) -> Result<()> {
        if replace {
            return self.view(&view.name).map(|at| self.views[at] = view);
        }
        self.require_free(&view.name, None)?;
        if self.views.len() >= MAX_VIEWS {
            return Err(Error::new(Code::Limit, format!("There can be {MAX_VIEWS} views here. Delete one first.")));
        }
        self.views.push(view);
        Ok(())
    }

    fn view(&self, name: &str) -> Result<usize> {
        let found = self.views.iter().position(|view| view.name == name);
        found.ok_or_else(|| Error::new(Code::NotFound, format!("There is no view “{name}”.")))
    }

    fn require_free(&self, name: &str, own: Option<usize>) -> Result<()> {
        match self.views.iter().position(|view| view.name.to_lowercase() == name.to_lowercase()) {
            Some(at) if Some(at) != own => {
                Err(invalid(format!("There is a view “{name}” already. Choose another name.")))
            }
            _ => Ok(()),
        }
    }
}

fn find<'p>(parts: &[&'p LayoutPart], key: &str, noun: &str) -> Result<&'p LayoutPart> {
    let found = parts.iter().copied().find(|part| part.key == key);
    found.ok_or_else(|| Error::new(Code::NotFound, format!("The page has no {noun} {key}.")))
}

fn tidied(name: &str) -> Result<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join(" ");
    let too_long = || invalid(format!("A name can have {MAX_NAME} characters. Shorten it."));
    (name.chars().count() <= MAX_NAME).then_some(name).ok_or_else(too_long)
}

fn view_name(name: &str) -> Result<String> {
    Some(tidied(name)?).filter(|name| !name.is_empty()).ok_or_else(|| invalid("Give the view a name."))
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::Invalid, message.into())
}
