//! The person's own layout of an app's pages: names, what shows and in what order, and saved views. It is no part of a
//! release and no step of undo, and nothing is dropped from it but by the person.

mod components;
mod edit;
mod entries;
pub(crate) mod kept;
mod types;

use serde_json::json;
use whittle_gate::{Caller, Effect, Stage};
use whittle_store::{AppId, Code, Error, Result};

pub(crate) use components::arrange;
pub use types::*;

use crate::{Apps, Target, live::on_page};

impl Apps {
    /// Everything that can be arranged on the page at `path`.
    pub fn page_layout<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, path: &str) -> Result<PageLayout> {
        self.read(caller, app, "layout:page", &json!(path), |running| {
            running.outline(path).map_err(|failure| on_page(running, path, failure))
        })
    }

    pub fn layout<'a>(&self, caller: Caller, app: impl Into<Target<'a>>) -> Result<Vec<LayoutEntry>> {
        self.read(caller, app, "layout:list", &json!(null), |running| {
            Ok(running.layout_entries(running.data.layouts()?))
        })
    }

    /// What is in use today and would not be once the previewed draft was live.
    pub fn layout_at_risk(&self, caller: Caller, app: &AppId) -> Result<Vec<LayoutEntry>> {
        if self.is_reserved(app)? {
            return Ok(Vec::new());
        }
        let mut layouts = self.read(caller, app, "layout:list", &json!(null), |running| running.data.layouts())?;
        if layouts.is_empty() {
            return Ok(Vec::new());
        }
        let today = self.layout(caller, app)?;
        let mut then =
            self.read(caller, Target { app, stage: Stage::Preview }, "layout:list", &json!(null), |draft| {
                // The copy's layout may be older, but it has followed the draft's renames.
                for (page, kept) in &mut layouts {
                    for (id, copied) in draft.data.layout(page)?.unwrap_or_default().within {
                        kept.within.entry(id).and_modify(|within| within.origins.extend(copied.origins));
                    }
                }
                Ok(draft.layout_entries(layouts))
            })?;
        then.retain(|entry| {
            entry.missing.is_some() && today.iter().any(|now| now.id == entry.id && now.missing.is_none())
        });
        Ok(then)
    }

    /// Changes one component of the page at `path`, or else one of its columns.
    pub fn edit_layout<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        path: &str,
        (component, column): (&str, Option<&str>),
        edit: &LayoutEdit,
    ) -> Result<()> {
        let input = json!([path, component, column, edit]);
        self.pass(caller, app, None, "layout:edit", Effect::Write, &input, |running, _| {
            running.edit_layout(path, component, column, edit)
        })
    }

    pub fn remove_setting<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, id: &SettingId) -> Result<()> {
        self.pass(caller, app, None, "layout:remove", Effect::Write, &json!(id), |running, _| {
            let mut kept = running.data.layout(&id.page)?.unwrap_or_default();
            let was_there = match (&id.column, &id.view, kept.within.get_mut(&id.component)) {
                (None, None, _) => kept.components.remove(&id.component),
                (Some(column), _, Some(within)) => within.columns.remove(column),
                (_, Some(name), Some(within)) => within.views.extract_if(.., |view| view.name == *name).count() > 0,
                _ => false,
            };
            if !was_there {
                return Err(Error::new(Code::NotFound, "That has been removed already."));
            }
            running.data.keep_layout(&id.page, kept)
        })
    }

    /// Puts one page, by its declared path, or else every page back as the app has it. Views stay unless `views`.
    pub fn reset_layout<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        page: Option<&str>,
        views: bool,
    ) -> Result<()> {
        self.pass(caller, app, None, "layout:reset", Effect::Write, &json!([page, views]), |running, _| {
            let mut all = running.data.layouts()?;
            all.retain(|(path, _)| page.is_none_or(|page| page == path));
            if let Some(page) = page.filter(|&page| all.is_empty() && running.routes.iter().all(|to| to.path != page)) {
                let known = crate::problem::suggest(page, running.routes.iter().map(|route| &route.path));
                return Err(Error::new(Code::NotFound, format!("There is no page {page}. {known}")));
            }
            all.into_iter().try_for_each(|(path, mut kept)| {
                kept.components = Default::default();
                kept.within.retain(|_, _| !views);
                kept.within.values_mut().for_each(|within| within.columns = Default::default());
                running.data.keep_layout(&path, kept)
            })
        })
    }
}
