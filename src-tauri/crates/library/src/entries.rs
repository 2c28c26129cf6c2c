//! Looking entries up: by id, by path, or as a corpus's list.

use std::path::PathBuf;

use rusqlite::{OptionalExtension, Row, params};
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    CorpusId, EntryId, EntryPage, EntryState, Library, LibraryEntry,
    corpora::Record,
    prepare::{inside, require_no_secret},
};

const PAGE: usize = 100;

pub struct EntryFile {
    pub entry: LibraryEntry,
    /// The corpus's.
    pub folder: PathBuf,
    /// A regular file inside `folder`.
    pub path: PathBuf,
}

impl LibraryEntry {
    pub(crate) fn read(row: &Row<'_>, corpus: &Record) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("key")?,
            corpus: corpus.id,
            corpus_name: corpus.name.clone(),
            kind: corpus.kind,
            classification: corpus.classification,
            path: row.get("path")?,
            title: row.get("title")?,
            category: row.get("category")?,
            tier: row.get("tier")?,
            state: row.get("state")?,
            problem: row.get("problem")?,
            modified: row.get("modified")?,
        })
    }
}

pub(crate) fn no_entry(id: &EntryId) -> Error {
    Error::new(
        Code::NotFound,
        format!("The library has no entry {id}. Its file may have moved, so search for it again."),
    )
}

impl Library {
    pub fn entry(&self, id: &EntryId) -> Result<LibraryEntry> {
        let (index, select) = (self.index()?, "select * from entries where key = ?");
        let corpus: Option<CorpusId> =
            index.read().prepare_cached(select)?.query_row([id], |row| row.get("corpus")).optional()?;
        // The index can still hold the entries of a corpus that was just removed.
        let record = self.records_where("id = ?", [corpus])?.pop().ok_or_else(|| no_entry(id))?;
        let found = index.read().prepare_cached(select)?.query_row([id], |row| LibraryEntry::read(row, &record));
        found.optional()?.ok_or_else(|| no_entry(id))
    }

    /// As [`Self::entry`], if a model may be given it.
    pub fn searchable(&self, id: &EntryId) -> Result<LibraryEntry> {
        let entry = self.entry(id)?;
        let why = match entry.state {
            EntryState::Indexed => return Ok(entry),
            EntryState::Pruned => "It is pruned. Restore it first.".into(),
            EntryState::Skipped => entry.problem.unwrap_or_default(),
        };
        Err(Error::new(Code::Conflict, format!("{} is not in the index. {why}", entry.path)))
    }

    pub fn file(&self, id: &EntryId) -> Result<EntryFile> {
        let entry = self.entry(id)?;
        require_no_secret(&entry.path)?;
        let folder = self.record(entry.corpus)?.folder;
        Ok(EntryFile { path: inside(&folder, &entry.path)?, entry, folder })
    }

    /// The entry at a path within a corpus.
    pub fn entry_at(&self, corpus: CorpusId, path: &str) -> Result<Option<LibraryEntry>> {
        match self.entry(&EntryId::of(corpus, path)) {
            Err(error) if error.code == Code::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// A page of those whose path or title has `filter` in it, by path.
    pub fn entries(&self, corpus: CorpusId, state: Option<EntryState>, filter: &str, offset: u32) -> Result<EntryPage> {
        let filter = fold(filter.trim());
        let is_kept = |path: &str, title: &str| fold(path).contains(&*filter) || fold(title).contains(&*filter);
        let (record, index) = (self.record(corpus)?, self.index()?);
        let db = index.read();
        let select = "select path, title, * from entries where corpus = ?1 and (?2 is null or state = ?2) order by 1";
        let mut select = db.prepare_cached(select)?;
        let (mut rows, mut page) = (select.query(params![corpus, state])?, EntryPage { entries: Vec::new(), total: 0 });
        while let Some(row) = rows.next()? {
            if is_kept(&row.get::<_, String>(0)?, &row.get::<_, String>(1)?) {
                if page.total >= offset && page.entries.len() < PAGE {
                    page.entries.push(LibraryEntry::read(row, &record)?);
                }
                page.total += 1;
            }
            // With no filter, the rest need not be read to be counted.
            if filter.is_empty() && page.entries.len() == PAGE {
                let count = "select count(*) from entries where corpus = ?1 and (?2 is null or state = ?2)";
                page.total = db.query_row(count, params![corpus, state], |row| row.get(0))?;
                break;
            }
        }
        Ok(page)
    }
}
