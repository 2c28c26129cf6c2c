//! The person's own layout of an app's pages, and their saved views.

use whittle_api::commands::*;
use whittle_apps::layout::{LayoutEntry, PageLayout};
use whittle_store::Result;

use super::Session;

impl LayoutCommands for Session<'_> {
    fn layout(&self, GetLayout { app, stage }: GetLayout) -> Result<Vec<LayoutEntry>> {
        self.host.apps.layout(self.caller, self.target(&app, stage)?)
    }

    fn layout_at_risk(&self, LayoutAtRisk { app }: LayoutAtRisk) -> Result<Vec<LayoutEntry>> {
        self.host.apps.layout_at_risk(self.caller, &app)
    }

    fn page_layout(&self, GetPageLayout { app, stage, path }: GetPageLayout) -> Result<PageLayout> {
        self.host.apps.page_layout(self.caller, self.target(&app, stage)?, &path)
    }

    fn layout_edit(&self, EditLayout { app, stage, path, component, column, edit }: EditLayout) -> Result<()> {
        self.host.apps.edit_layout(
            self.caller,
            self.target(&app, stage)?,
            &path,
            (&component, column.as_deref()),
            &edit,
        )
    }

    fn layout_remove(&self, RemoveSetting { app, stage, setting }: RemoveSetting) -> Result<()> {
        self.host.apps.remove_setting(self.caller, self.target(&app, stage)?, &setting)
    }

    fn layout_reset(&self, ResetLayout { app, stage, page, views }: ResetLayout) -> Result<()> {
        self.host.apps.reset_layout(self.caller, self.target(&app, stage)?, page.as_deref(), views)
    }
}
