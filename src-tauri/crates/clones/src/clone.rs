//! One clone: what is stored of it, and how it is shown.

use std::path::PathBuf;

use rusqlite::{OptionalExtension, Row};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;
use whittle_library::{CategoryCounts, Corpus, CorpusId, EntryCategory};
use whittle_repos::{RepoState, RepoStatus, short_remote};
use whittle_store::{Classification, Code, Error, Result};

use crate::{CloneKind, Clones, KindSuggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct CloneId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CloneStage {
    /// It has been found, and not yet looked at.
    Reading,
    Suggested,
    /// Its kind is settled, and what that selects is not yet what is indexed.
    Confirmed,
    Accepted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CloneFreshness")]
pub enum Freshness {
    Reading,
    Current,
    /// It is not known to be behind, and has never been fetched.
    Unchecked,
    Behind,
    /// It has commits of its own, and lacks none.
    Ahead,
    Diverged,
    /// It is at a tag or a commit, and on no branch.
    Pinned,
    /// Its branch follows none.
    Local,
    Missing,
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CloneWork {
    Checking,
    Updating,
    Resetting,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CodeClone {
    pub id: CloneId,
    pub name: String,
    pub path: String,
    /// Such as `github.com/rust-lang/cargo`.
    pub remote: Option<String>,
    pub stage: CloneStage,
    pub suggestion: Option<KindSuggestion>,
    /// The confirmed one, or else the suggested.
    pub kind: CloneKind,
    /// What Accept makes searchable.
    pub categories: Vec<EntryCategory>,
    pub classification: Classification,
    pub corpus: Option<CorpusId>,
    /// What is searchable now.
    pub indexed: Option<CategoryCounts>,
    pub indexing: bool,
    pub freshness: Freshness,
    /// Such as "3 behind".
    pub standing: String,
    pub branch: Option<String>,
    pub ahead: u32,
    pub behind: u32,
    pub committed_at: Option<i64>,
    /// Such as "2 changed, 1 untracked".
    pub edits: Option<String>,
    /// Whether it has a commit or an edit that a reset would discard.
    pub resettable: bool,
    pub checked_at: Option<i64>,
    /// Why it cannot be read, or its last check failed.
    pub problem: Option<String>,
    pub work: Option<CloneWork>,
}

pub(crate) struct Stored {
    pub id: CloneId,
    pub path: PathBuf,
    pub name: String,
    pub kind: Option<CloneKind>,
    pub categories: Option<Vec<EntryCategory>>,
    pub classification: Classification,
    pub corpus: Option<CorpusId>,
    pub suggestion: Option<KindSuggestion>,
    pub status: Option<RepoStatus>,
    pub stamp: Option<i64>,
    pub checked_at: Option<i64>,
    pub problem: Option<String>,
    pub behind_since: Option<i64>,
}

impl Stored {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        // What an older version wrote in another shape is read from the clone again.
        fn json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> rusqlite::Result<Option<T>> {
            Ok(row.get::<_, Option<String>>(column)?.and_then(|text| serde_json::from_str(&text).ok()))
        }
        Ok(Self {
            id: CloneId(row.get("id")?),
            path: row.get::<_, String>("path")?.into(),
            name: row.get("name")?,
            kind: row.get("kind")?,
            categories: json(row, "categories")?,
            classification: row.get("classification")?,
            corpus: row.get::<_, Option<u32>>("corpus")?.map(CorpusId),
            suggestion: json(row, "suggestion")?,
            status: json(row, "status")?,
            stamp: row.get("stamp")?,
            checked_at: row.get("checked_at")?,
            problem: row.get("problem")?,
            behind_since: row.get("behind_since")?,
        })
    }

    pub fn kind(&self) -> CloneKind {
        self.kind.or(self.suggestion.as_ref().map(|suggestion| suggestion.kind)).unwrap_or(CloneKind::Library)
    }

    pub fn categories(&self) -> Vec<EntryCategory> {
        self.categories.clone().unwrap_or_else(|| self.kind().categories())
    }

    pub fn ahead_and_behind(&self) -> (u32, u32) {
        let upstream = self.status.as_ref().and_then(|status| status.upstream.as_ref());
        upstream.map_or((0, 0), |upstream| (upstream.ahead, upstream.behind))
    }

    fn freshness(&self) -> (Freshness, String) {
        let Some(status) = &self.status else { return (Freshness::Reading, "Reading".into()) };
        let follows = status.upstream.as_ref().is_some_and(|upstream| !upstream.gone);
        match (status.state, self.ahead_and_behind()) {
            (RepoState::Missing | RepoState::Folder, _) => (Freshness::Missing, "Missing".into()),
            (RepoState::Broken, _) => (Freshness::Broken, "Broken".into()),
            (RepoState::Empty, _) => (Freshness::Local, "No commits".into()),
            _ if status.detached => (Freshness::Pinned, "On no branch".into()),
            _ if !follows => (Freshness::Local, "No upstream".into()),
            (_, (0, 0)) if self.checked_at.is_none() || self.problem.is_some() => {
                (Freshness::Unchecked, "Not checked".into())
            }
            (_, (0, 0)) => (Freshness::Current, "Up to date".into()),
            (_, (0, behind)) => (Freshness::Behind, format!("{behind} behind")),
            (_, (ahead, 0)) => (Freshness::Ahead, format!("{ahead} ahead")),
            _ => (Freshness::Diverged, "Diverged".into()),
        }
    }

    /// Its corpus's. Until it has one, the person's choice, but never below that of a corpus that holds its files now.
    pub fn classification(&self, corpora: &[Corpus]) -> Classification {
        let around = corpora.iter().filter(|corpus| self.path.starts_with(&corpus.folder));
        let at_least = || around.map(|corpus| corpus.classification).fold(self.classification, Ord::max);
        corpora.iter().find(|corpus| Some(corpus.id) == self.corpus).map_or_else(at_least, |own| own.classification)
    }

    fn shown(self, corpora: &[Corpus], work: Option<CloneWork>) -> CodeClone {
        let corpus = corpora.iter().find(|corpus| Some(corpus.id) == self.corpus);
        let classification = self.classification(corpora);
        let (categories, (freshness, standing)) = (self.categories(), self.freshness());
        let stage = match corpus {
            Some(corpus) if corpus.selection.categories == categories => CloneStage::Accepted,
            _ if self.kind.is_some() => CloneStage::Confirmed,
            _ if self.suggestion.is_some() => CloneStage::Suggested,
            _ => CloneStage::Reading,
        };
        let (kind, (ahead, behind)) = (self.kind(), self.ahead_and_behind());
        let status = self.status.unwrap_or_default();
        CodeClone {
            id: self.id,
            name: self.name,
            path: self.path.display().to_string(),
            remote: status.remote.as_deref().map(short_remote),
            stage,
            suggestion: self.suggestion,
            kind,
            categories,
            classification,
            corpus: corpus.map(|corpus| corpus.id),
            indexed: corpus.map(|corpus| corpus.counts),
            indexing: corpus.is_some_and(|corpus| corpus.indexing.is_some()),
            freshness,
            standing,
            committed_at: status.last_commit.as_ref().map(|commit| commit.at),
            edits: (status.tree.files > 0 || status.operation.is_some()).then(|| status.words()),
            resettable: status.last_commit.is_some() && (ahead > 0 || status.tree.files > status.tree.untracked),
            branch: status.branch,
            ahead,
            behind,
            checked_at: self.checked_at,
            problem: status.fault.map(|fault| format!("Could not read it: {fault}.")).or(self.problem),
            work,
        }
    }
}

impl Clones {
    /// By name, as they were last read. It touches none of them.
    pub fn list(&self) -> Result<Vec<CodeClone>> {
        let (corpora, working) = (self.library.corpora()?, self.working.lock().clone());
        let shown = self.stored_where("true")?.into_iter().map(|clone| {
            let work = working.get(&clone.id).copied();
            clone.shown(&corpora, work)
        });
        Ok(shown.collect())
    }

    /// As it is now. It touches no other.
    pub fn read_one(&self, id: CloneId) -> Result<CodeClone> {
        self.read(&self.stored(id)?)?;
        let clone = self.stored(id)?;
        let corpora = self.corpus_of(&clone)?.map_or_else(|| self.library.corpora(), |own| Ok(vec![own]))?;
        Ok(clone.shown(&corpora, self.working.lock().get(&id).copied()))
    }

    pub(crate) fn stored_where(&self, condition: &'static str) -> Result<Vec<Stored>> {
        let db = self.store.db.lock();
        let mut query = db.prepare_cached(&format!("select * from clones where {condition}"))?;
        let mut all: Vec<_> = query.query_map([], Stored::read)?.collect::<Result<_, _>>()?;
        all.sort_by_cached_key(|clone| whittle_locale::fold(&clone.name).into_owned());
        Ok(all)
    }

    pub(crate) fn stored(&self, CloneId(id): CloneId) -> Result<Stored> {
        let found = self.store.db.lock().query_row("select * from clones where id = ?", [id], Stored::read);
        let unknown = || Error::new(Code::NotFound, format!("There is no clone {id}. `whittle clones` lists them."));
        found.optional()?.ok_or_else(unknown)
    }

    pub(crate) fn all_stored(&self, ids: &[CloneId]) -> Result<Vec<Stored>> {
        let mut seen = std::collections::HashSet::new();
        ids.iter().filter(|id| seen.insert(**id)).map(|id| self.stored(*id)).collect()
    }
}
