//! Puts what the window shows on paper, or in a PDF. Both block, so neither may be called on the UI thread.

use tauri::WebviewWindow;
use whittle_store::Result;

#[cfg(target_os = "linux")]
pub use linux::{print, save_pdf};

#[cfg(not(target_os = "linux"))]
pub fn print(window: &WebviewWindow) -> Result<()> {
    window.print().map_err(crate::app::failed)
}

#[cfg(not(target_os = "linux"))]
pub fn save_pdf(_: &WebviewWindow, _: &std::path::Path) -> Result<()> {
    Err(whittle_store::Error::new(whittle_store::Code::Unavailable, "Choose PDF in the print dialog."))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{path::Path, sync::mpsc};

    use gtk::{PageSetup, PrintSettings, Unit, glib};
    use webkit2gtk::{PrintOperation, PrintOperationExt, PrintOperationResponse};
    use whittle_store::{Code, Error};

    use super::{Result, WebviewWindow};
    use crate::app::failed;

    const MARGIN_MM: f64 = 14.0;

    pub fn print(window: &WebviewWindow) -> Result<()> {
        run(window, |operation| operation.run_dialog(None::<&gtk::Window>) == PrintOperationResponse::Print)
    }

    pub fn save_pdf(window: &WebviewWindow, file: &Path) -> Result<()> {
        let uri = glib::filename_to_uri(file, None).map_err(failed)?.to_string();
        run(window, move |operation| {
            let settings = PrintSettings::new();
            // GTK knows this printer only by its name in the person's language.
            settings.set_printer(&glib::dgettext(Some("gtk30"), "Print to File"));
            settings.set("output-file-format", Some("pdf"));
            settings.set("output-uri", Some(&uri));
            operation.set_print_settings(&settings);
            operation.print();
            true
        })
    }

    /// `start` says whether printing began.
    fn run(window: &WebviewWindow, start: impl FnOnce(&PrintOperation) -> bool + Send + 'static) -> Result<()> {
        let (tell, outcome) = mpsc::channel();
        let began = window.with_webview(move |webview| {
            let (operation, paper) = (PrintOperation::new(&webview.inner()), PageSetup::new());
            let sides = [
                PageSetup::set_top_margin,
                PageSetup::set_right_margin,
                PageSetup::set_bottom_margin,
                PageSetup::set_left_margin,
            ];
            sides.iter().for_each(|set| set(&paper, MARGIN_MM, Unit::Mm));
            operation.set_page_setup(&paper);
            // A failure comes first, and is followed by `finished`.
            let (on_failure, on_end) = (tell.clone(), tell.clone());
            operation.connect_failed(move |_, cause| drop(on_failure.send(Some(cause.to_string()))));
            operation.connect_finished(move |_| drop(on_end.send(None)));
            if !start(&operation) {
                let _ = tell.send(None);
            }
        });
        began.map_err(failed)?;
        match outcome.recv().unwrap_or_else(|_| Some("the window closed".into())) {
            Some(cause) => {
                Err(Error::new(Code::Unavailable, format!("Could not print: {cause}. Try saving it as HTML.")))
            }
            None => Ok(()),
        }
    }
}
