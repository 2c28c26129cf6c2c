//! The window itself is printed, and the system's dialog offers a PDF.

use std::path::Path;

use tauri::WebviewWindow;
use whittle_store::{Code, Error, Result};

pub const SAVES_PDF: bool = false;

pub fn print(window: &WebviewWindow, _html: String) -> Result<()> {
    window.print().map_err(crate::app::failed)
}

pub fn save_pdf(_: &WebviewWindow, _html: String, _: &Path) -> Result<()> {
    Err(Error::new(Code::Unavailable, "Choose PDF in the print dialog."))
}
