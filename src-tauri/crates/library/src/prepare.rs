//! One file, read and made ready for the index.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use whittle_documents::{Format, Text};
use whittle_locale::line;
use whittle_store::{Code, Error, Result, content_hash, files::real_path};

use crate::{
    CorpusKind, EntryCategory, EntryEdit, EntryState,
    corpora::Record,
    defined,
    index::pack,
    secrets::{is_secret, without_secrets},
    symbols,
    walk::Listed,
    words::spaced,
};

/// A larger source file was written by a program.
const LARGEST_SOURCE: u64 = 2 << 20;

pub(crate) struct Prepared {
    pub path: String,
    pub stamp: i64,
    pub title: String,
    pub category: EntryCategory,
    pub tier: Option<String>,
    pub modified: i64,
    pub state: EntryState,
    pub problem: Option<String>,
    pub content: Option<Content>,
}

pub(crate) struct Content {
    /// The words of the title; of the path and tags; and of the text.
    pub words: [String; 3],
    /// The text, compressed.
    pub text: Vec<u8>,
    /// The words of its public names, and their declarations, compressed.
    pub defined: Option<(String, Vec<u8>)>,
}

impl Content {
    /// In words, each of which has a space after it.
    pub fn length(&self) -> u32 {
        self.words.iter().map(|words| memchr::memchr_iter(b' ', words.as_bytes()).count() as u32).sum()
    }

    pub fn bytes(&self) -> usize {
        let defined = self.defined.as_ref().map_or(0, |(names, declarations)| names.len() + declarations.capacity());
        self.words.iter().map(String::capacity).sum::<usize>() + self.text.capacity() + defined
    }
}

/// Changes with anything that the file's entry is made from.
pub(crate) fn stamp(corpus: &Record, file: &Listed, edit: &EntryEdit) -> i64 {
    let tiered = corpus.kind == CorpusKind::Patterns;
    let (pruned, category) = (edit.pruned == Some(true), edit.category.unwrap_or(file.category));
    let all = format!("{} {} {tiered} {pruned} {category} {:?}", file.bytes, file.written, edit.tier);
    i64::from_str_radix(&content_hash([all])[..15], 16).unwrap_or_default()
}

/// A file that cannot be read is an entry too, so that the person learns why and it is not tried again.
pub(crate) fn prepare(corpus: &Record, file: &Listed, edit: &EntryEdit) -> Prepared {
    let name = Path::new(&file.path);
    let title = if file.format == Format::Code { name.file_name() } else { name.file_stem() };
    let mut entry = Prepared {
        path: file.path.clone(),
        stamp: stamp(corpus, file, edit),
        title: line(&title.unwrap_or_default().to_string_lossy(), 200),
        category: edit.category.unwrap_or(file.category),
        tier: file.path.split_once('/').map(|(folder, _)| folder.to_owned()),
        modified: file.modified,
        state: EntryState::Pruned,
        problem: None,
        content: None,
    };
    if edit.pruned != Some(true) {
        entry.problem = read(&corpus.folder, file).and_then(|text| entry.fill(text)).err().map(|error| error.message);
        entry.state = if entry.problem.is_some() { EntryState::Skipped } else { EntryState::Indexed };
    }
    let tier = edit.tier.clone().or(entry.tier.take()).filter(|_| corpus.kind == CorpusKind::Patterns);
    Prepared { tier: tier.map(|tier| line(&tier, 40)), ..entry }
}

impl Prepared {
    fn fill(&mut self, Text { title, front_matter, body, .. }: Text) -> Result<()> {
        if let Some(title) = title.map(|title| line(&without_secrets(title), 200)).filter(|title| !title.is_empty()) {
            self.title = title;
        }
        if let Some(tier) = front_matter.get("tier") {
            self.tier = Some(tier.into());
        }
        let mut names = vec![self.path.rsplit_once('.').map_or(&*self.path, |(stem, _)| stem)];
        for key in ["tags", "aliases", "author", "description", "summary"] {
            names.extend(front_matter.list(key).iter().map(String::as_str));
        }
        let body = without_secrets(body);
        let is_api = self.category != EntryCategory::Test;
        let symbols = if is_api { symbols::of(self.path.as_ref(), &body) } else { Vec::new() };
        let declarations = (!symbols.is_empty()).then(|| pack(&defined::declarations(&symbols))).transpose()?;
        self.content = Some(Content {
            words: [spaced(&self.title), spaced(&without_secrets(names.join("\n"))), spaced(&body)],
            text: pack(&body)?,
            defined: declarations.map(|declarations| (defined::words(&symbols), declarations)),
        });
        Ok(())
    }
}

/// In bytes.
pub(crate) fn largest(format: Format) -> u64 {
    if format == Format::Code { LARGEST_SOURCE.min(format.largest()) } else { format.largest() }
}

/// Such a file is listed, so that the person learns why it is not found, and is never opened.
pub(crate) fn require_no_secret(path: &str) -> Result<()> {
    if is_secret(path.as_ref()) {
        let message = "It is named as files of secrets are, or its folder is. If it holds none, rename it.";
        return Err(Error::new(Code::Denied, message));
    }
    Ok(())
}

fn read(folder: &Path, file: &Listed) -> Result<Text> {
    require_no_secret(&file.path)?;
    let largest = largest(file.format);
    if file.bytes > largest {
        return Err(Error::new(Code::Limit, format!("It is larger than {} MB.", largest >> 20)));
    }
    let (path, mut bytes) = (inside(folder, &file.path)?, Vec::with_capacity(file.bytes as usize + 1));
    let read = File::open(path).and_then(|opened| opened.take(largest).read_to_end(&mut bytes));
    read.map_err(Error::file("read", file.path.as_ref()))?;
    whittle_documents::text(file.format, &bytes)
}

/// The whole path of a regular file, with no link on the way. One may have been put there since the folder was listed.
pub(crate) fn inside(folder: &Path, path: &str) -> Result<PathBuf> {
    let whole = folder.join(path);
    if real_path(&whole).is_ok_and(|real| real == whole && real.is_file()) {
        return Ok(whole);
    }
    Err(Error::new(Code::NotFound, format!("{path} has been moved or removed since it was indexed.")))
}
