//! Opens files for the person: a part at a time, with their pictures and what they link to.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::UNIX_EPOCH,
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result};

use crate::{
    Document, Folder, Format, Heading, Matcher, Matches, Property, Reference, Shown, Spot, epub::Book, written::Writer,
};

/// The files that were opened last, so that turning a page or showing a picture parses nothing.
const KEPT: usize = 3;
const LONGEST_TRAIL: usize = 16;
const LARGEST_PICTURE: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "DocumentReading")]
pub struct Reading {
    pub format: Format,
    pub title: Option<String>,
    pub properties: Vec<Property>,
    pub contents: Vec<Heading>,
    pub shown: Shown,
    /// It changes when the file does, and with it the numbers of its references.
    pub version: String,
}

/// A whole file, for a terminal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "DocumentTranscript")]
pub struct Transcript {
    pub format: Format,
    pub title: Option<String>,
    pub properties: Vec<Property>,
    pub text: String,
}

/// Where a trail of links ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// `path` is within the folder.
    File { path: PathBuf, anchor: Option<String> },
    /// A picture that is part of another file.
    Held { name: String, bytes: Vec<u8> },
}

struct Opened {
    path: PathBuf,
    version: String,
    format: Format,
    document: Document,
    /// The last search, and what it found.
    counted: Mutex<Option<(String, Matches)>>,
}

type Slot = Arc<Mutex<Option<Arc<Opened>>>>;

#[derive(Default)]
pub struct Reader {
    kept: Mutex<Vec<(PathBuf, Slot)>>,
}

impl Reader {
    /// `query` only names what `matcher` looks for.
    pub fn read(&self, folder: &Folder, path: &Path, spot: &Spot, query: &str, matcher: Matcher) -> Result<Reading> {
        let opened = self.open(folder, path)?;
        let Opened { document, format, version, counted, .. } = &*opened;
        let known = counted.lock().clone().filter(|(last, _)| last == query);
        let matches = known.map_or_else(|| document.count(matcher), |(_, matches)| matches);
        *counted.lock() = Some((query.to_owned(), matches.clone()));
        Ok(Reading {
            format: *format,
            title: document.title.clone(),
            properties: document.front_matter.0.clone(),
            contents: document.contents(),
            shown: document.show(spot, matcher, matches),
            version: version.clone(),
        })
    }

    /// A file that is text already is given as it was written.
    pub fn transcribe(&self, folder: &Folder, path: &Path) -> Result<Transcript> {
        let Opened { path, document, format, .. } = &*self.open(folder, path)?;
        let text = match format {
            Format::Markdown | Format::Text | Format::Code => crate::decode(&bytes(path)?)?,
            Format::Html | Format::Pdf | Format::Epub => Writer::Terminal.text(document.parts.iter().flatten()),
        };
        Ok(Transcript {
            format: *format,
            title: document.title.clone(),
            properties: document.front_matter.0.clone(),
            text,
        })
    }

    /// Follows references by their numbers, each in the file that the one before led to.
    pub fn follow(&self, folder: &Folder, from: &Path, trail: &[u32]) -> Result<Target> {
        if trail.len() > LONGEST_TRAIL {
            return Err(Error::new(
                Code::Limit,
                format!("That is over {LONGEST_TRAIL} attachments deep. Go back first."),
            ));
        }
        trail.iter().try_fold(Target::File { path: from.to_owned(), anchor: None }, |target, &number| {
            let path = target.path()?;
            let opened = self.open(folder, path)?;
            Ok(match opened.document.reference(number)? {
                Reference::File { path: link, anchor } => {
                    Target::File { path: folder.resolve(path, link)?, anchor: anchor.clone() }
                }
                Reference::Inline { name, bytes } => Target::Held { name: name.clone(), bytes: bytes.clone() },
                Reference::Packed(name) => {
                    let book = fs::File::open(&opened.path).map_err(Error::file("read", &opened.path))?;
                    Target::Held { name: name_of(Path::new(name)), bytes: Book::open(book)?.bytes(name)? }
                }
            })
        })
    }

    fn open(&self, folder: &Folder, path: &Path) -> Result<Arc<Opened>> {
        let (path, name) = (folder.file(path)?, name_of(path));
        let format = Format::of(Path::new(&name)).ok_or_else(|| unreadable(&name))?;
        let facts = fs::metadata(&path).map_err(Error::file("read", &path))?;
        format.admit(facts.len())?;
        let changed = facts.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let version = format!("{}-{}", changed.as_nanos(), facts.len());
        // Only this file is locked: a long book holds up no other, and is parsed once however fast the person types.
        let slot = self.slot(&path);
        let mut slot = slot.lock();
        if let Some(opened) = slot.as_ref().filter(|opened| opened.version == version) {
            return Ok(opened.clone());
        }
        let document = Document::read(format, &name, &bytes(&path)?)?;
        Ok(slot.insert(Arc::new(Opened { path, version, format, document, counted: Mutex::default() })).clone())
    }

    fn slot(&self, path: &Path) -> Slot {
        let mut kept = self.kept.lock();
        let slot = kept.iter().position(|(own, _)| own == path).map(|at| kept.remove(at).1).unwrap_or_default();
        kept.insert(0, (path.to_owned(), slot.clone()));
        kept.truncate(KEPT);
        slot
    }
}

impl Target {
    pub fn name(&self) -> String {
        match self {
            Self::File { path, .. } => name_of(path),
            Self::Held { name, .. } => name.clone(),
        }
    }

    pub fn path(&self) -> Result<&Path> {
        match self {
            Self::File { path, .. } => Ok(path),
            Self::Held { name, .. } => Err(unreadable(name)),
        }
    }

    /// The copy takes the place of `to` only when it is whole, even if that is the file itself. It is not executable.
    pub fn save(&self, folder: &Folder, to: &Path) -> Result<()> {
        let beside = to.parent().unwrap_or(Path::new("."));
        let mut copy = tempfile::NamedTempFile::new_in(beside).map_err(Error::file("write", to))?;
        match self {
            Self::File { path, .. } => {
                fs::File::open(folder.file(path)?).and_then(|mut own| io::copy(&mut own, &mut copy))
            }
            Self::Held { bytes, .. } => io::copy(&mut &bytes[..], &mut copy),
        }
        .and_then(|_| copy.as_file().sync_all())
        .map_err(Error::file("write", to))?;
        copy.persist(to).map(drop).map_err(Error::file("write", to))
    }

    /// Its bytes, for the host to decode.
    pub fn picture(self, folder: &Folder) -> Result<Vec<u8>> {
        match self {
            Self::Held { bytes, .. } => Ok(bytes),
            Self::File { path, .. } => {
                let real = folder.file(&path)?;
                if fs::metadata(&real).map_err(Error::file("read", &real))?.len() > LARGEST_PICTURE {
                    let message = format!("{} is over {} MB. Save it smaller.", name_of(&path), LARGEST_PICTURE >> 20);
                    return Err(Error::new(Code::Limit, message));
                }
                bytes(&real)
            }
        }
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::file("read", path))
}

fn unreadable(name: &str) -> Error {
    Error::new(
        Code::Invalid,
        format!("{name} is not Markdown, text, code, HTML, PDF or EPUB, so it cannot be read here."),
    )
}
