//! How pages are shown: the person's locale, and paper.

use std::path::PathBuf;

use whittle_apps::LocaleSettings;
use whittle_store::config::LocaleTag;

use crate::table::commands;

commands! {
    DisplayCommands:

    locale: GetLocale {} -> LocaleSettings;
    /// With none, the system's is used.
    locale_set: LocaleSet { locale: Option<LocaleTag> } -> ();

    /// Here and below, `html` is the page that the window shows, as one file.
    print: Print { html: String } -> ();
    /// Asks where to save. Where only the print dialog can make a PDF, that opens instead.
    pdf_save: PdfSave { title: String, html: String } -> Option<PathBuf>;
    html_save: HtmlSave { title: String, html: String } -> Option<PathBuf>;
}
