//! The kinds of file that can be read, and how large each may be.

use std::{fmt::Display, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DocumentFormat")]
pub enum Format {
    Markdown,
    Text,
    Code,
    Html,
    Pdf,
    Epub,
}

impl Format {
    /// By its name alone.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Some(match ending(&name) {
            "md" | "markdown" | "mdx" | "mdown" | "mkd" | "qmd" | "rmd" => Self::Markdown,
            "txt" | "text" | "rst" | "adoc" | "asciidoc" | "org" | "textile" | "wiki" | "srt" | "vtt" => Self::Text,
            "readme" | "license" | "licence" | "copying" | "notice" | "changelog" | "changes" | "todo" => Self::Text,
            "html" | "htm" | "xhtml" => Self::Html,
            "pdf" => Self::Pdf,
            "epub" => Self::Epub,
            other => crate::code::Language::named(other).map(|_| Self::Code)?,
        })
    }

    /// In bytes. Books are mostly pictures and fonts, which are not read.
    pub fn largest(self) -> u64 {
        match self {
            Self::Pdf | Self::Epub => 128 << 20,
            Self::Html => 32 << 20,
            Self::Markdown | Self::Text | Self::Code => 8 << 20,
        }
    }

    /// Refuses a file that is over [`Self::largest`].
    pub fn admit(self, bytes: u64) -> Result<()> {
        if bytes <= self.largest() {
            return Ok(());
        }
        let (noun, most) = (self.noun(), self.largest() >> 20);
        Err(Error::new(Code::Limit, format!("This {noun} is over {most} MB. Split it into smaller files.")))
    }

    pub(crate) fn damaged(self, cause: impl Display) -> Error {
        Error::new(Code::Invalid, format!("This {} cannot be read: {cause}. Save or download it again.", self.noun()))
    }

    pub(crate) fn swollen(self) -> Error {
        let message =
            format!("This {} unpacks to more than Whittle will hold. Split it, or save a simpler copy.", self.noun());
        Error::new(Code::Limit, message)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Markdown | Self::Text | Self::Code => "file",
            Self::Html => "page",
            Self::Pdf => "PDF",
            Self::Epub => "EPUB",
        }
    }
}

/// The extension, or all of a name that has none.
pub(crate) fn ending(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
