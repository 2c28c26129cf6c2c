//! The corpora: folders whose files are searched, each with a kind and a classification.

use std::path::{Path, PathBuf};

use rusqlite::{Params, Row, params};
use whittle_locale::{fold, line};
use whittle_store::{Change, Classification, Code, Error, Result, files::real_path};

use crate::{
    CategoryCounts, Corpus, CorpusEdit, CorpusId, CorpusKind, CorpusOrigin, CorpusSelection, EntryState, Library,
    is_secret,
    moved::{identity_of, require_not_stranded},
    prepare::largest,
    walk,
};

pub struct NewCorpus {
    pub folder: PathBuf,
    /// The folder's, if left out.
    pub name: Option<String>,
    /// Judged by its files, if left out.
    pub kind: Option<CorpusKind>,
    /// If left out, `internal`. A new corpus starts no lower than the one that its files were in.
    pub classification: Option<Classification>,
    pub origin: CorpusOrigin,
    pub selection: CorpusSelection,
}

/// A corpus as `whittle.db` has it.
#[derive(Clone)]
pub(crate) struct Record {
    pub id: CorpusId,
    pub name: String,
    pub kind: CorpusKind,
    pub classification: Classification,
    pub origin: CorpusOrigin,
    pub folder: PathBuf,
    pub selection: CorpusSelection,
    /// Of the folder, when it was last added.
    pub identity: Option<String>,
}

impl Record {
    /// Whittle's own folders are stored relative to the data root, so that it can be moved or restored elsewhere.
    fn read(row: &Row<'_>, root: &Path) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            kind: row.get("kind")?,
            classification: row.get("classification")?,
            origin: row.get("origin")?,
            folder: root.join(row.get::<_, String>("folder")?),
            selection: serde_json::from_value(row.get("selection")?).map_err(rusqlite::types::FromSqlError::other)?,
            identity: row.get("identity")?,
        })
    }
}

impl Library {
    /// It is indexed in the background. A folder that is a corpus already stays the same one, with what is given here.
    pub fn add(&self, new: NewCorpus) -> Result<Corpus> {
        let folder = real_path(&new.folder).map_err(walk::unreadable(&new.folder))?;
        let refused = |why| Error::new(Code::Invalid, format!("{} {why}", folder.display()));
        if folder.ancestors().any(walk::is_data_root) {
            return Err(refused("is in Whittle's own data, where conversations and runs are. Choose another folder."));
        }
        if folder.is_file() {
            return Err(refused("is a file. Add the folder that holds it."));
        }
        let stored = folder.to_str().ok_or_else(|| refused("has a name that is not Unicode. Rename it."))?;
        let files = walk::files(&folder, &new.selection, self.apart_from(&folder)?)?;
        let records = self.records()?;
        let around: Vec<_> = records.iter().filter(|other| folder.starts_with(&other.folder)).collect();
        let id = if let Some(known) = around.iter().find(|other| other.folder == folder) {
            require_not_stranded(known, &records)?;
            self.edit(
                known.id,
                CorpusEdit { name: new.name, kind: new.kind, classification: new.classification },
                false,
            )?;
            let update = "update corpora set selection = ?, identity = ? where id = ?";
            let (selection, identity) = (serde_json::to_value(&new.selection)?, identity_of(&folder));
            self.store.db.lock().execute(update, params![selection, identity, known.id])?;
            if identity != known.identity {
                // They may have held back their new files.
                self.refresh(&Vec::from_iter(around.iter().map(|outer| outer.id)))?;
            }
            known.id
        } else {
            let name =
                named(&new.name.unwrap_or(folder.file_name().unwrap_or(stored.as_ref()).to_string_lossy().into()))?;
            let kind = new.kind.unwrap_or_else(|| walk::likely_kind(files));
            let outer = around.iter().max_by_key(|other| &other.folder).map(|outer| outer.classification);
            let classification = outer.into_iter().fold(new.classification.unwrap_or_default(), Ord::max);
            let id = self.insert(&name, kind, classification, new.origin, stored, &new.selection)?;
            around.iter().try_for_each(|outer| self.hand_over(outer, (id, &folder), classification))?;
            id
        };
        self.begin(id);
        self.corpus(id)
    }

    pub(crate) fn insert(
        &self,
        name: &str,
        kind: CorpusKind,
        classification: Classification,
        origin: CorpusOrigin,
        folder: &str,
        selection: &CorpusSelection,
    ) -> Result<CorpusId> {
        let insert = "insert into corpora values (null, ?, ?, ?, ?, ?, ?, ?)
                      on conflict (folder) do update set folder = folder returning id";
        let identity = identity_of(&self.root()?.join(folder));
        let row = params![name, kind, classification, origin, folder, serde_json::to_value(selection)?, identity];
        Ok(self.store.db.lock().query_row(insert, row, |row| row.get(0))?)
    }

    /// A file is in the innermost corpus alone, so a private folder is never found through one around it.
    fn hand_over(&self, outer: &Record, (inner, folder): (CorpusId, &Path), guarded: Classification) -> Result<()> {
        let (index, _writing) = (self.index()?, self.restart(outer.id));
        let mut paths: Vec<_> = index.stamps(outer.id)?.into_keys().collect();
        paths.retain(|path| outer.folder.join(path).starts_with(folder));
        if !paths.is_empty() {
            self.inherit_readers(outer.id, inner, guarded)?;
        }
        index.write(outer, &[], &paths)
    }

    /// Nothing notes which files a conversation was shown, so any that read `outer` may hold some of `inner`.
    fn inherit_readers(&self, outer: CorpusId, inner: CorpusId, guarded: Classification) -> Result<()> {
        let mut db = self.store.db.lock();
        let both = db.transaction()?;
        for reader in ["conversation", "fact"] {
            let note = format!(
                "insert or ignore into {reader}_corpora select {reader}, ? from {reader}_corpora where corpus = ?"
            );
            both.execute(&note, params![inner, outer])?;
            let raise = format!(
                "update {reader}s set classification = ?1
                 where (?1 = 'private_sensitive' or classification = 'low_sensitive')
                   and id in (select {reader} from {reader}_corpora where corpus = ?2)"
            );
            both.execute(&raise, params![guarded, inner])?;
        }
        both.commit()?;
        drop(db);
        [Change::Conversations, Change::Memory].into_iter().for_each(|change| self.store.changes.announce(change));
        Ok(())
    }

    /// Lowering the classification needs `confirmed`.
    pub fn edit(&self, id: CorpusId, edit: CorpusEdit, confirmed: bool) -> Result<Corpus> {
        let before = self.record(id)?;
        let (kind, classification) =
            (edit.kind.unwrap_or(before.kind), edit.classification.unwrap_or(before.classification));
        if before.origin == CorpusOrigin::Own && (kind, classification) != (before.kind, before.classification) {
            let message = "Whittle files notes here by their kind and classification, so those cannot change.";
            return Err(Error::new(Code::Invalid, message));
        }
        if classification < before.classification && !confirmed {
            let message =
                format!("As {}, {} may go to more routes. Confirm to lower it.", classification.word(), before.name);
            return Err(Error::new(Code::Unconfirmed, message));
        }
        let name = edit.name.map_or(Ok(before.name), |name| named(&name))?;
        let update = "update corpora set name = ?, kind = ?, classification = ? where id = ?";
        self.store.db.lock().execute(update, params![name, kind, classification, id])?;
        if kind != before.kind {
            drop(self.restart(id));
        }
        self.announce();
        self.corpus(id)
    }

    /// No file of the person's is touched, and none passes to a corpus around it.
    pub fn remove(&self, id: CorpusId) -> Result<()> {
        let Record { origin, folder, .. } = self.record(id)?;
        if origin == CorpusOrigin::Own {
            return Err(Error::new(
                Code::Invalid,
                "Whittle keeps these notes itself. Prune those that you do not want.",
            ));
        }
        for outer in self.records()?.iter().filter(|outer| outer.id != id && folder.starts_with(&outer.folder)) {
            let insert = "insert or ignore into folders_left_out values (?, ?)";
            self.store.db.lock().execute(insert, params![outer.id, folder.to_str()])?;
        }
        self.store.db.lock().execute("delete from corpora where id = ?", [id])?;
        drop(self.restart(id));
        self.announce();
        Ok(())
    }

    /// By name.
    pub fn corpora(&self) -> Result<Vec<Corpus>> {
        self.records()?.into_iter().map(|record| self.counted(record)).collect()
    }

    pub fn corpus(&self, id: CorpusId) -> Result<Corpus> {
        self.counted(self.record(id)?)
    }

    /// The innermost corpus that a file is in, and its path there.
    pub fn holding(&self, file: &Path) -> Result<Option<(CorpusId, PathBuf)>> {
        let within = |record: Record| Some((record.id, file.strip_prefix(&record.folder).ok()?.to_owned()));
        Ok(self.records()?.into_iter().filter_map(within).min_by_key(|(_, path)| path.iter().count()))
    }

    /// The name and classification, without opening the index.
    pub fn label(&self, id: CorpusId) -> Result<(String, Classification)> {
        self.record(id).map(|record| (record.name, record.classification))
    }

    /// Of every corpus, without opening the index.
    pub fn classifications(&self) -> Result<Vec<(CorpusId, Classification)>> {
        Ok(self.records()?.iter().map(|record| (record.id, record.classification)).collect())
    }

    /// What adding the folder would index.
    pub fn count(&self, folder: &Path, selection: &CorpusSelection) -> Result<CategoryCounts> {
        let folder = real_path(folder).map_err(walk::unreadable(folder))?;
        let mut counts = CategoryCounts::default();
        let files = walk::files(&folder, selection, self.apart_from(&folder)?)?;
        let known = self.records()?.into_iter().find(|corpus| corpus.folder == folder);
        let mut edits = known.map(|corpus| self.edits(corpus.id)).transpose()?.unwrap_or_default();
        for file in files.filter(|file| file.bytes <= largest(file.format) && !is_secret(file.path.as_ref())) {
            let edit = edits.remove(&file.path).unwrap_or_default();
            counts.add(edit.category.unwrap_or(file.category), (edit.pruned != Some(true)).into());
        }
        Ok(counts)
    }

    fn counted(&self, record: Record) -> Result<Corpus> {
        let Record { id, name, kind, classification, origin, folder, selection, .. } = record;
        let (indexing, last_pass) = self.worker.standing(id);
        let (mut counts, mut pruned, mut skipped, mut tiers) = (CategoryCounts::default(), 0, 0, Vec::new());
        let index = self.index()?;
        let db = index.read();
        let select = "select state, category, tier, count(*) from entries where corpus = ? group by 1, 2, 3";
        for group in db.prepare_cached(select)?.query_map([id], |row| row.try_into())? {
            let (state, category, tier, files): (_, _, Option<String>, u32) = group?;
            match state {
                EntryState::Indexed => {
                    counts.add(category, files);
                    tiers.extend(tier);
                }
                EntryState::Pruned => pruned += files,
                EntryState::Skipped => skipped += files,
            }
        }
        tiers.sort();
        tiers.dedup();
        let folder = folder.display().to_string();
        Ok(Corpus {
            id,
            name,
            kind,
            classification,
            origin,
            folder,
            selection,
            counts,
            pruned,
            skipped,
            tiers,
            indexing,
            last_pass,
        })
    }

    /// How many entries it has, counting no further than `most`.
    pub(crate) fn size(&self, id: CorpusId, most: u32) -> Result<u32> {
        let select = "select count(*) from (select 1 from entries where corpus = ? limit ?)";
        Ok(self.index()?.read().prepare_cached(select)?.query_row(params![id, most], |row| row.get(0))?)
    }

    pub(crate) fn records(&self) -> Result<Vec<Record>> {
        self.records_where("true", [])
    }

    pub(crate) fn records_where(&self, condition: &'static str, values: impl Params) -> Result<Vec<Record>> {
        let (root, db) = (self.root()?, self.store.db.lock());
        let mut select = db.prepare_cached(&format!("select * from corpora where {condition}"))?;
        let mut records: Vec<_> =
            select.query_map(values, |row| Record::read(row, &root))?.collect::<Result<_, _>>()?;
        records.sort_by_cached_key(|record| fold(&record.name).into_owned());
        Ok(records)
    }

    pub(crate) fn record(&self, id: CorpusId) -> Result<Record> {
        let found = self.records_where("id = ?", [id])?.pop();
        found.ok_or_else(|| Error::new(Code::NotFound, format!("There is no corpus {} in the library.", id.0)))
    }

    /// What is never part of a corpus at `folder`: other corpora, and those removed from within it.
    pub(crate) fn apart_from(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (root, db) = (self.root()?, self.store.db.lock());
        // Those of every corpus, as one that is added between the two must not take them up.
        let mut select =
            db.prepare_cached("select folder from corpora union all select inner_folder from folders_left_out")?;
        let all: Vec<_> =
            select.query_map([], |row| Ok(root.join(row.get::<_, String>(0)?)))?.collect::<Result<_, _>>()?;
        Ok(all.into_iter().filter(|other| other != folder && other.starts_with(folder)).collect())
    }

    pub(crate) fn root(&self) -> Result<PathBuf> {
        real_path(self.store.root.path()).map_err(Error::file("find", self.store.root.path()))
    }
}

fn named(name: &str) -> Result<String> {
    let missing = || Error::new(Code::Invalid, "Give the corpus a name.").on_field("name");
    Some(line(name, 80)).filter(|name| !name.is_empty()).ok_or_else(missing)
}
