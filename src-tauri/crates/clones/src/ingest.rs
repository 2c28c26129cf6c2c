//! From a suggestion to the index: confirm a kind, count what it selects, and accept.

use rusqlite::params;
use whittle_library::{
    CategoryCounts, Corpus, CorpusId, CorpusKind, CorpusOrigin, CorpusSelection, EntryCategory, NewCorpus,
};
use whittle_store::{Classification, Code, Error, Result};

use crate::{CloneId, CloneKind, Clones, clone::Stored};

impl Clones {
    /// Settles each one's kind: `kind`, or else the one that it has. It indexes nothing.
    pub fn confirm(&self, clones: &[CloneId], kind: Option<CloneKind>) -> Result<()> {
        let clones = self.all_stored(clones)?;
        if let Some(unread) = clones.iter().find(|clone| kind.or(clone.kind).is_none() && clone.suggestion.is_none()) {
            return Err(Error::new(Code::Conflict, format!("{} is still being read. Try again shortly.", unread.name)));
        }
        let mut db = self.store.db.lock();
        let confirming = db.transaction()?;
        for clone in clones {
            let kind = kind.unwrap_or(clone.kind());
            confirming.execute(
                "update clones set kind = ?, categories = iif(?, categories, null) where id = ?",
                params![kind, kind == clone.kind(), clone.id.0],
            )?;
        }
        confirming.commit()?;
        drop(db);
        self.changed();
        Ok(())
    }

    /// Changes what Accept would do. It indexes nothing. Once it has a corpus, the classification is that corpus's.
    pub fn choose(
        &self,
        clone: CloneId,
        categories: Option<&[EntryCategory]>,
        classification: Option<Classification>,
    ) -> Result<()> {
        let clone = self.stored(clone)?;
        if let Some(corpus) = self.corpus_of(&clone)?
            && classification.is_some_and(|chosen| chosen != corpus.classification)
        {
            let message = format!("{} is in the library already. Change its corpus's classification.", clone.name);
            return Err(Error::new(Code::Conflict, message));
        }
        let categories =
            categories.map(|chosen| Ok::<_, Error>(serde_json::to_string(&selection(chosen)?.categories)?));
        self.store.db.lock().execute(
            "update clones set categories = coalesce(?, categories), classification = coalesce(?, classification)
             where id = ?",
            params![categories.transpose()?, classification, clone.id.0],
        )?;
        self.changed();
        Ok(())
    }

    /// How many files of those categories agents could search, were it accepted now.
    pub fn count(&self, clone: CloneId, categories: &[EntryCategory]) -> Result<CategoryCounts> {
        self.library.count(&self.stored(clone)?.path, &selection(categories)?)
    }

    /// Makes each a corpus, which is indexed in the background. If any has no confirmed kind, none is accepted.
    pub fn accept(&self, clones: &[CloneId]) -> Result<Vec<CorpusId>> {
        let clones = self.all_stored(clones)?;
        if let Some(unsettled) = clones.iter().find(|clone| clone.kind.is_none()) {
            return Err(Error::new(Code::Unconfirmed, format!("Confirm the kind of {} first.", unsettled.name)));
        }
        let corpora = self.library.corpora()?;
        // Accepting would change what that corpus holds, and withdrawing would remove it.
        let is_theirs = |clone: &&Stored| {
            corpora.iter().any(|corpus| corpus.folder == clone.path && corpus.origin != CorpusOrigin::Clone)
        };
        if let Some(Stored { name, .. }) = clones.iter().find(is_theirs) {
            let message = format!("{name} is in the library already, as a folder. Leave it out, or remove that first.");
            return Err(Error::new(Code::Conflict, message));
        }
        let accepted = clones.into_iter().map(|clone| {
            let corpus = self.library.add(NewCorpus {
                classification: Some(clone.classification(&corpora)),
                selection: selection(&clone.categories())?,
                name: Some(clone.name),
                folder: clone.path,
                kind: Some(CorpusKind::Code),
                origin: CorpusOrigin::Clone,
            })?;
            self.store.db.lock().execute("update clones set corpus = ? where id = ?", [corpus.id.0, clone.id.0])?;
            Ok(corpus.id)
        });
        let accepted = accepted.collect();
        self.changed();
        accepted
    }

    /// Takes each out of the index. It stays in the list, and its files are not touched.
    pub fn withdraw(&self, clones: &[CloneId]) -> Result<()> {
        for clone in self.all_stored(clones)? {
            let corpus = self.corpus_of(&clone)?;
            // Kept, so that accepting it again cannot lower it unnoticed.
            let classification = corpus.as_ref().map_or(clone.classification, |corpus| corpus.classification);
            corpus.map(|corpus| self.library.remove(corpus.id)).transpose()?;
            let forget = "update clones set corpus = null, classification = ? where id = ?";
            self.store.db.lock().execute(forget, params![classification, clone.id.0])?;
        }
        self.changed();
        Ok(())
    }

    pub(crate) fn corpus_of(&self, clone: &Stored) -> Result<Option<Corpus>> {
        match clone.corpus.map(|corpus| self.library.corpus(corpus)).transpose() {
            Err(error) if error.code == Code::NotFound => Ok(None),
            found => found,
        }
    }
}

/// In one order, so that two can be compared.
fn selection(chosen: &[EntryCategory]) -> Result<CorpusSelection> {
    let mut categories = CloneKind::Collection.categories();
    categories.retain(|category| chosen.contains(category));
    if categories.is_empty() {
        return Err(Error::new(Code::Invalid, "Choose at least one of docs, examples, source files and tests."));
    }
    Ok(CorpusSelection { categories, ..CorpusSelection::default() })
}
