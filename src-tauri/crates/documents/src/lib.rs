//! Files as text and as a tree that is safe to draw. It knows nothing of the index.
//!
//! Every format is read into one tree, whose kinds are a closed list that holds no script, style or remote source.
//! The index gets that tree's text, so what a search finds is what the reader shows.

mod builder;
mod code;
mod encoding;
mod epub;
mod folder;
mod format;
mod front_matter;
mod html;
mod links;
mod markdown;
mod parts;
mod pdf;
mod reader;
mod reading;
mod tree;
mod written;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use encoding::{decode, decode_exactly};
pub use folder::Folder;
pub use format::Format;
pub use front_matter::{FrontMatter, Property, split as split_front_matter};
pub use links::Reference;
pub use reader::{Reader, Reading, Target, Transcript};
pub use reading::{Heading, Matcher, Matches, Shown, Spot};
pub use tree::{Kind, Node, plain};
use whittle_store::{Code, Error, Result};

use crate::{builder::Builder, written::Writer};

/// What the index keeps of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub title: Option<String>,
    pub front_matter: FrontMatter,
    pub body: String,
}

/// A whole file, ready to be shown a part at a time.
#[derive(Debug, Default)]
pub struct Document {
    pub title: Option<String>,
    pub front_matter: FrontMatter,
    parts: Vec<Vec<Node>>,
    references: Vec<Reference>,
    /// The file's own contents, where it has some. Otherwise its headings serve.
    outline: Vec<Heading>,
}

pub fn text(format: Format, bytes: &[u8]) -> Result<Text> {
    if matches!(format, Format::Text | Format::Code) {
        format.admit(bytes.len() as u64)?;
        return Ok(Text { body: decode(bytes)?, ..Text::default() });
    }
    let Document { title, front_matter, parts, .. } = parse(format, "", bytes)?;
    Ok(Text { title, front_matter, body: plain(parts.iter().flatten()) })
}

/// A stranger's HTML as Markdown, with its structure and its links to the web. Its words pass through `clean`.
pub fn markdown_of(html: &str, clean: fn(&str) -> String) -> String {
    let mut out = Builder::default();
    html::read(html, &mut out);
    out.end_part();
    Writer::Markdown(clean).text(out.document.parts.iter().flatten())
}

impl Document {
    /// `name` is the file's, which says how code is coloured.
    pub fn read(format: Format, name: &str, bytes: &[u8]) -> Result<Self> {
        let mut document = parse(format, name, bytes)?;
        document.parts = parts::divide(document.parts);
        Ok(document)
    }

    /// What a link or a picture of the tree stands for.
    pub fn reference(&self, number: u32) -> Result<&Reference> {
        let gone = || Error::new(Code::NotFound, "The file has changed, and that link is gone. Open the file again.");
        self.references.get(number as usize).ok_or_else(gone)
    }
}

fn parse(format: Format, name: &str, bytes: &[u8]) -> Result<Document> {
    format.admit(bytes.len() as u64)?;
    let mut out = Builder::default();
    let read = AssertUnwindSafe(|| {
        match format {
            Format::Markdown => markdown::read(&decode(bytes)?, &mut out),
            Format::Text => code::prose(&decode(bytes)?, &mut out),
            Format::Code => code::file(&decode(bytes)?, name, &mut out),
            Format::Html => html::read(&encoding::decode_markup(bytes)?, &mut out),
            Format::Pdf => pdf::read(bytes, &mut out)?,
            Format::Epub => epub::read(bytes, &mut out)?,
        }
        Ok(())
    });
    // One file that trips a parser must not end the indexing of the rest.
    catch_unwind(read).unwrap_or_else(|_| Err(format.damaged("its structure makes no sense")))?;
    out.finish()
}
