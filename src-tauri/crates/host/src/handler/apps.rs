//! Making apps with no model, and using them.

use std::collections::HashMap;

use whittle_api::{Json, commands::*};
use whittle_apps::{App, Apps, Installed, Report, SqlRows, Starter, view};
use whittle_store::{Code, Error, Result};

use super::Session;

impl AppCommands for Session<'_> {
    fn apps(&self, _: ListApps) -> Result<Vec<App>> {
        self.check_policy()?;
        // The classification alone decides, and deciding reads the policy's files.
        let (mut apps, mut decided) = (self.host.apps.list()?, HashMap::new());
        apps.retain(|app| *decided.entry(app.classification).or_insert_with(|| self.may_know(app)));
        Ok(apps)
    }

    fn app(&self, GetApp { app }: GetApp) -> Result<App> {
        self.host.apps.get(&app)
    }

    fn starters(&self, _: Starters) -> Result<Vec<Starter>> {
        Ok(Apps::starters())
    }

    fn app_new(&self, AppNew { app, starter }: AppNew) -> Result<App> {
        self.host.apps.create_from_starter(self.place()?, app, &starter)
    }

    fn app_classify(&self, AppClassify { app, classification }: AppClassify) -> Result<()> {
        self.host.apps.set_classification(self.place()?, &app, classification)
    }

    fn check(&self, Check { dir }: Check) -> Result<Report> {
        self.host.apps.check_folder(&self.named(dir)?)
    }

    fn install(&self, Install { dir, options }: Install) -> Result<Installed> {
        self.host.apps.install(self.place()?, &self.named(dir)?, options)
    }

    fn call(&self, Call { app, stage, operation, input }: Call) -> Result<Json> {
        let target = self.target(&app, stage)?;
        self.showing_data(&app, || self.host.apps.call(self.caller, target, &operation, &input)).map(Json)
    }

    fn submit(&self, Submit { app, stage, submission }: Submit) -> Result<view::Outcome> {
        self.host.apps.submit(self.caller, self.target(&app, stage)?, submission)
    }

    fn call_stop(&self, CallStop { app, operation, input }: CallStop) -> Result<bool> {
        self.place().map(|_| self.host.apps.stop_external(self.caller, &app, &operation, input.as_ref()))
    }

    fn page(&self, Page { app, stage, path }: Page) -> Result<view::Page> {
        self.host.apps.page(self.caller, self.target(&app, stage)?, &path)
    }

    fn sql(&self, Sql { app, stage, select }: Sql) -> Result<SqlRows> {
        self.host.apps.sql(self.caller, self.target(&app, stage)?, &select)
    }

    fn open_link(&self, OpenLink { url }: OpenLink) -> Result<()> {
        let link = url::Url::parse(&url).ok().filter(|link| matches!(link.scheme(), "http" | "https" | "mailto"));
        let refusal = || Error::new(Code::Invalid, format!("Whittle opens http, https and mailto links, not {url:?}."));
        let link = link.ok_or_else(refusal)?;
        self.host.desktop()?.open_link(link.as_str())
    }
}
