//! What the library shows of itself.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, de::IntoDeserializer};
use ts_rs::TS;
use whittle_store::{Classification, Code, Error, Result, content_hash, sql_as_number, sql_as_serde_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct CorpusId(pub u32);

sql_as_number!(CorpusId);

/// A hash of the corpus and the path, so that a citation or a chip means the same file after the index is made again.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct EntryId(String);

impl EntryId {
    const LENGTH: usize = 14;

    pub(crate) fn of(corpus: CorpusId, path: &str) -> Self {
        Self(content_hash([&corpus.0.to_le_bytes(), path.as_bytes()])[..Self::LENGTH].into())
    }
}

impl TryFrom<String> for EntryId {
    type Error = Error;

    fn try_from(id: String) -> Result<Self> {
        if id.len() != Self::LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::new(Code::Invalid, "That is not an entry's id. A search gives the id of each result."));
        }
        Ok(Self(id.to_ascii_lowercase()))
    }
}

impl FromStr for EntryId {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        id.to_owned().try_into()
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CorpusKind {
    /// Notes and wikis.
    Notes,
    /// Each has a tier.
    Patterns,
    Research,
    Books,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CorpusOrigin {
    /// The person chose the folder.
    Folder,
    /// Accepted in Ingest.
    Clone,
    /// Whittle writes it, in the data root.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryCategory {
    Doc,
    Example,
    Source,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryState {
    Indexed,
    /// The person took it out.
    Pruned,
    /// It could not be read.
    Skipped,
}

sql_as_serde_text!(EntryId, CorpusKind, CorpusOrigin, EntryCategory, EntryState);

/// Reads and shows each enum as serde spells it.
macro_rules! spelled {
    ($($type:ty),+) => {$(
        impl FromStr for $type {
            type Err = serde::de::value::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::deserialize(text.into_deserializer())
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )+};
}

spelled!(CorpusKind, EntryCategory, EntryState);

/// Which of a folder's files are indexed. The default is all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CorpusSelection {
    pub categories: Vec<EntryCategory>,
    /// Relative to the corpus. With none, the whole of it.
    pub folders: Vec<String>,
}

impl Default for CorpusSelection {
    fn default() -> Self {
        use EntryCategory::*;
        Self { categories: vec![Doc, Example, Source, Test], folders: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CategoryCounts {
    pub docs: u32,
    pub examples: u32,
    pub source: u32,
    pub tests: u32,
}

impl CategoryCounts {
    pub fn total(&self) -> u32 {
        self.docs + self.examples + self.source + self.tests
    }

    pub(crate) fn add(&mut self, category: EntryCategory, files: u32) {
        *match category {
            EntryCategory::Doc => &mut self.docs,
            EntryCategory::Example => &mut self.examples,
            EntryCategory::Source => &mut self.source,
            EntryCategory::Test => &mut self.tests,
        } += files;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Corpus {
    pub id: CorpusId,
    pub name: String,
    pub kind: CorpusKind,
    pub classification: Classification,
    pub origin: CorpusOrigin,
    pub folder: String,
    pub selection: CorpusSelection,
    /// What can be searched.
    pub counts: CategoryCounts,
    pub pruned: u32,
    pub skipped: u32,
    /// Of its patterns.
    pub tiers: Vec<String>,
    /// While files are being read.
    pub indexing: Option<IndexProgress>,
    /// The latest since the host started.
    pub last_pass: Option<IndexPass>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct IndexProgress {
    pub done: u32,
    /// Zero until the folder has been listed.
    pub total: u32,
}

/// One comparison of a folder with its index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct IndexPass {
    pub at: i64,
    /// The files that were opened.
    pub read: u32,
    pub unchanged: u32,
    pub removed: u32,
    /// By the person, before it was done.
    pub stopped: bool,
    pub problem: Option<String>,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CorpusEdit {
    pub name: Option<String>,
    pub kind: Option<CorpusKind>,
    pub classification: Option<Classification>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LibraryEntry {
    pub id: EntryId,
    pub corpus: CorpusId,
    pub corpus_name: String,
    pub kind: CorpusKind,
    pub classification: Classification,
    /// Within the corpus, with `/` between its parts.
    pub path: String,
    pub title: String,
    pub category: EntryCategory,
    pub tier: Option<String>,
    pub state: EntryState,
    /// Why it was skipped.
    pub problem: Option<String>,
    pub modified: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct EntryPage {
    pub entries: Vec<LibraryEntry>,
    pub total: u32,
}

/// What is left out stays as it is. An empty tier gives back the file's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct EntryEdit {
    pub pruned: Option<bool>,
    pub category: Option<EntryCategory>,
    pub tier: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LibrarySearch {
    /// With none, the entries that changed last are found.
    pub text: String,
    /// All, if left out.
    pub corpora: Option<Vec<CorpusId>>,
    pub kind: Option<CorpusKind>,
    pub category: Option<EntryCategory>,
    pub tier: Option<String>,
    pub limit: Option<u32>,
    /// The last word may be unfinished.
    pub typing: Option<bool>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct LibraryResults {
    /// Best first.
    pub hits: Vec<LibraryHit>,
    pub total: u32,
    /// The query that found them, which completes an unfinished word.
    pub searched: String,
    /// Some of the corpora are still being indexed.
    pub partial: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LibraryHit {
    #[serde(flatten)]
    pub entry: LibraryEntry,
    pub snippet: Vec<SnippetPart>,
    /// Of the snippet, in a source file.
    pub line: Option<u32>,
    /// The public name that the file defines, if that is what was searched for.
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SnippetPart {
    pub text: String,
    pub marked: bool,
}
