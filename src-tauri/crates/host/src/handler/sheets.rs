//! Spreadsheets: import, export, and an app made from one.

use std::path::PathBuf;

use whittle_api::commands::*;
use whittle_apps::sheets::{
    AppFromFile, AppPlan, ExportFormat, ExportRequest, ExportedRows, ImportRequest, Imported, StoredTable,
};
use whittle_store::Result;

use super::Session;
use crate::Dialog;

impl SheetCommands for Session<'_> {
    fn sheet_choose(&self, _: SheetChoose) -> Result<Option<ChosenFile>> {
        Ok(self.host.desktop()?.choose(Dialog::Spreadsheet).map(|path| self.host.chosen.admit(path)))
    }

    fn stored_tables(&self, StoredTables { app, stage }: StoredTables) -> Result<Vec<StoredTable>> {
        self.host.apps.stored_tables(self.caller, self.target(&app, stage)?)
    }

    fn import(&self, Import { app, stage, table, file, options, preview, job }: Import) -> Result<Imported> {
        let (file, options) = (self.given(file)?, options.unwrap_or_default());
        let request = ImportRequest { table: &table, file: &file, options: &options, preview, job: job.as_deref() };
        self.host.apps.import_rows(self.place()?, self.target(&app, stage)?, request)
    }

    fn export(
        &self,
        Export { app, stage, table, format, file, view, attachments, job }: Export,
    ) -> Result<Option<ExportedRows>> {
        let name = format!("{}.{}", table.replace(['/', '\\'], "-"), format.unwrap_or(ExportFormat::Csv).extension());
        let is_asked = file.is_none();
        self.at_path(file, Dialog::Save { title: "Export rows", name: &name }, |file| {
            // An extension typed in the dialog is the person's last word.
            let typed =
                file.extension().and_then(|extension| ExportFormat::named(extension.to_str()?)).filter(|_| is_asked);
            let (format, attachments) = (typed.or(format), attachments != Some(false));
            let (view, job) = (view.as_ref(), job.as_deref());
            let request = ExportRequest { table: &table, view, file: &file, format, attachments, job };
            self.host.apps.export_rows(self.place()?, self.target(&app, stage)?, request)
        })
    }

    fn sheet_plan(&self, SheetPlan { file, layout, job }: SheetPlan) -> Result<AppPlan> {
        self.host.apps.plan_app(self.place()?, &self.given(file)?, layout.unwrap_or_default(), job.as_deref())
    }

    fn sheet_app(&self, SheetApp { app, file, plan, job }: SheetApp) -> Result<AppFromFile> {
        self.host.apps.create_from_file(self.place()?, app, &self.given(file)?, &plan, job.as_deref())
    }

    fn job_stop(&self, JobStop { job }: JobStop) -> Result<()> {
        self.host.apps.stop_job(job);
        Ok(())
    }
}

impl Session<'_> {
    pub(super) fn given(&self, file: FileGiven) -> Result<PathBuf> {
        match file {
            FileGiven::Handle(handle) => self.host.chosen.path(handle),
            FileGiven::Path(path) => self.named(path),
        }
    }
}
