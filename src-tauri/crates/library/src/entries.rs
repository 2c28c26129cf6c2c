//! Looking entries up: by id, by a link from another, or as a corpus's list.

use std::path::{Component, Path, PathBuf};

use rusqlite::{OptionalExtension, Row, params};
use whittle_locale::fold;
use whittle_store::{Code, Error, Result};

use crate::{
    CorpusId, EntryId, EntryPage, EntryState, Library, LibraryEntry, corpora::Record, prepare::inside, walk::slashed,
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
        let (records, index) = (self.records()?, self.index()?);
        let found = index.read().prepare_cached("select * from entries where key = ?")?.query_row([id], |row| {
            let corpus: CorpusId = row.get("corpus")?;
            records.iter().find(|record| record.id == corpus).map(|record| LibraryEntry::read(row, record)).transpose()
        });
        found.optional()?.flatten().ok_or_else(|| no_entry(id))
    }

    pub fn file(&self, id: &EntryId) -> Result<EntryFile> {
        let entry = self.entry(id)?;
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

    /// Where a link leads within the same corpus: a relative path, or the name or title of a page in a wiki.
    pub fn linked(&self, from: &EntryId, target: &str) -> Result<Option<LibraryEntry>> {
        let from = self.entry(from)?;
        let beside = Path::new(&from.path).parent().unwrap_or(Path::new(""));
        for path in [beside, Path::new("")].into_iter().filter_map(|base| resolved(base, target)) {
            for ending in ["", ".md", "/README.md", "/index.md"] {
                if let Some(entry) = self.entry_at(from.corpus, &format!("{path}{ending}"))? {
                    return Ok(Some(entry));
                }
            }
        }
        let wanted = format!("/{}", fold(target.trim()));
        let by_name = |path: &str| {
            let path = format!("/{}", fold(path));
            path.ends_with(&wanted) || path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with(&wanted))
        };
        let found = self.listed(from.corpus, None, 0, |path, title| by_name(path) || fold(title) == wanted[1..])?;
        Ok(found.entries.into_iter().min_by_key(|entry| (!by_name(&entry.path), entry.path.len())))
    }

    /// A page of those whose path or title has `filter` in it, by path.
    pub fn entries(&self, corpus: CorpusId, filter: &str, offset: u32) -> Result<EntryPage> {
        self.entries_in(corpus, None, filter, offset)
    }

    /// As [`Self::entries`], of one state.
    pub fn entries_in(
        &self,
        corpus: CorpusId,
        state: Option<EntryState>,
        filter: &str,
        offset: u32,
    ) -> Result<EntryPage> {
        let filter = fold(filter.trim());
        self.listed(corpus, state, offset, |path, title| {
            fold(path).contains(&*filter) || fold(title).contains(&*filter)
        })
    }

    fn listed(
        &self,
        corpus: CorpusId,
        state: Option<EntryState>,
        offset: u32,
        is_kept: impl Fn(&str, &str) -> bool,
    ) -> Result<EntryPage> {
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
        }
        Ok(page)
    }
}

/// Nothing, if it leaves the corpus.
fn resolved(base: &Path, target: &str) -> Option<String> {
    let mut path = PathBuf::new();
    for part in base.join(target).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir if !path.pop() => return None,
            _ => {}
        }
    }
    slashed(&path)
}
