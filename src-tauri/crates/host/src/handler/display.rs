//! How pages are shown: the person's locale, and paper.

use std::{fs, path::PathBuf};

use whittle_api::commands::*;
use whittle_apps::LocaleSettings;
use whittle_store::{Error, Result};

use super::Session;
use crate::Dialog;

impl DisplayCommands for Session<'_> {
    fn locale(&self, _: GetLocale) -> Result<LocaleSettings> {
        Ok(self.host.apps.locale_settings())
    }

    fn locale_set(&self, LocaleSet { locale }: LocaleSet) -> Result<()> {
        self.host.apps.set_locale(locale.as_ref())
    }

    fn print(&self, Print { html }: Print) -> Result<()> {
        self.host.desktop()?.print(html)
    }

    fn pdf_save(&self, PdfSave { title, html }: PdfSave) -> Result<Option<PathBuf>> {
        let desktop = self.host.desktop()?;
        if !desktop.saves_pdf() {
            return desktop.print(html).map(|()| None);
        }
        self.save_page(&title, "pdf", || {
            // Made aside, so that a failure leaves any file of that name as it was.
            let made = tempfile::NamedTempFile::new().map_err(Error::file("write in", &std::env::temp_dir()))?;
            desktop.save_pdf(html, made.path())?;
            fs::read(made.path()).map_err(Error::file("read", made.path()))
        })
    }

    fn html_save(&self, HtmlSave { title, html }: HtmlSave) -> Result<Option<PathBuf>> {
        self.save_page(&title, "html", || Ok(html.into_bytes()))
    }
}

impl Session<'_> {
    fn save_page(
        &self,
        title: &str,
        extension: &str,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Option<PathBuf>> {
        let words = title.split(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c));
        let stem: String = words.collect::<Vec<_>>().join("-").trim_start_matches('.').chars().take(60).collect();
        self.at_path(None, Dialog::Save { title: "Save page", name: &format!("{stem}.{extension}") }, |path| {
            fs::write(&path, make()?).map_err(Error::file("write", &path))?;
            Ok(path)
        })
    }
}
