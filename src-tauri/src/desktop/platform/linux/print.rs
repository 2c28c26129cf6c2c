//! A still copy is printed, because WebKitGTK leaves a sheet blank if the page changes while it is drawn.

use std::{path::Path, sync::mpsc};

use gtk::{OffscreenWindow, PageSetup, PrintSettings, Unit, glib, prelude::*};
use tauri::WebviewWindow;
use webkit2gtk::{
    LoadEvent, PrintOperation, PrintOperationExt, PrintOperationResponse, Settings, WebContext, WebView, WebViewExt,
};
use whittle_store::{Code, Error, Result};

use crate::app::failed;

pub const SAVES_PDF: bool = true;
const MARGIN_MM: f64 = 14.0;

pub fn print(window: &WebviewWindow, html: String) -> Result<()> {
    run(window, html, |operation| operation.run_dialog(None::<&gtk::Window>) == PrintOperationResponse::Print)
}

pub fn save_pdf(window: &WebviewWindow, html: String, file: &Path) -> Result<()> {
    let uri = glib::filename_to_uri(file, None).map_err(failed)?.to_string();
    run(window, html, move |operation| {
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
fn run(window: &WebviewWindow, html: String, start: impl Fn(&PrintOperation) -> bool + Send + 'static) -> Result<()> {
    let (tell, outcome) = mpsc::channel();
    let began = window.run_on_main_thread(move || {
        let settings = Settings::builder().enable_javascript(false).print_backgrounds(true).build();
        let view = WebView::builder().web_context(&WebContext::new_ephemeral()).settings(&settings).build();
        let frame = OffscreenWindow::new();
        frame.set_default_size(800, 600);
        frame.add(&view);
        frame.show_all();
        let end = move |failure: Option<String>| {
            let _ = tell.send(failure);
            frame.close();
        };
        let on_crash = end.clone();
        view.connect_web_process_terminated(move |_, _| on_crash(Some("the page could not be drawn".into())));
        view.connect_load_changed(move |view, event| {
            if event != LoadEvent::Finished {
                return;
            }
            let operation = PrintOperation::builder().web_view(view).page_setup(&paper()).build();
            // A failure comes first, and is followed by `finished`.
            let (on_failure, on_finish) = (end.clone(), end.clone());
            operation.connect_failed(move |_, cause| on_failure(Some(cause.to_string())));
            operation.connect_finished(move |_| on_finish(None));
            if !start(&operation) {
                end(None);
            }
        });
        view.load_html(&html, None);
    });
    began.map_err(failed)?;
    match outcome.recv().map_err(failed)? {
        Some(cause) => {
            Err(Error::new(Code::Unavailable, format!("Could not print: {cause}. Save it as HTML instead.")))
        }
        None => Ok(()),
    }
}

fn paper() -> PageSetup {
    let paper = PageSetup::new();
    paper.set_top_margin(MARGIN_MM, Unit::Mm);
    paper.set_right_margin(MARGIN_MM, Unit::Mm);
    paper.set_bottom_margin(MARGIN_MM, Unit::Mm);
    paper.set_left_margin(MARGIN_MM, Unit::Mm);
    paper
}
