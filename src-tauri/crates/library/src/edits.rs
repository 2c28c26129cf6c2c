//! What the person says of single entries. It is kept in `whittle.db`, so it outlasts the index and changes to the file.

use std::collections::{BTreeMap, HashMap};

use rusqlite::params;
use whittle_documents::Format;
use whittle_locale::line;
use whittle_store::{Code, Error, Result};

use crate::{
    CorpusId, CorpusKind, EntryEdit, EntryId, Library,
    corpora::Record,
    prepare::{inside, prepare},
    walk::Listed,
};

const SAVE: &str = "insert into entry_edits values (?1, ?2, ?3, ?4, nullif(?5, '')) on conflict do update set
    pruned = coalesce(?3, pruned), category = coalesce(?4, category), tier = nullif(coalesce(?5, tier), '')";

impl Library {
    /// A search sees the change as soon as this returns.
    pub fn edit_entries(&self, entries: &[EntryId], edit: &EntryEdit) -> Result<()> {
        let mut paths = BTreeMap::<CorpusId, Vec<String>>::new();
        for id in entries {
            let entry = self.entry(id)?;
            if edit.tier.is_some() && entry.kind != CorpusKind::Patterns {
                let message = format!("Only patterns have a tier, and {} holds {}.", entry.corpus_name, entry.kind);
                return Err(Error::new(Code::Invalid, message).on_field("tier"));
            }
            paths.entry(entry.corpus).or_default().push(entry.path);
        }
        let tier = edit.tier.as_deref().map(|tier| line(tier, 40));
        let mut db = self.store.db.lock();
        let saving = db.transaction()?;
        for (corpus, paths) in &paths {
            for path in paths {
                saving.prepare_cached(SAVE)?.execute(params![corpus, path, edit.pruned, edit.category, tier])?;
            }
        }
        saving.commit()?;
        drop(db);
        for (corpus, paths) in paths {
            let _writing = self.restart(corpus);
            self.index_now(&self.record(corpus)?, &paths)?;
        }
        self.announce();
        Ok(())
    }

    /// Reads these files again, without waiting for a pass.
    pub(crate) fn index_now(&self, corpus: &Record, paths: &[String]) -> Result<()> {
        let (index, mut edits) = (self.index()?, self.edits(corpus.id)?);
        let mut prepared = |path: &String| {
            let about = inside(&corpus.folder, path).ok()?.metadata().ok()?;
            let file = Listed::new(path.clone(), Format::of(path.as_ref())?, &about);
            Some(prepare(corpus, &file, &edits.remove(path).unwrap_or_default()))
        };
        paths.chunks(20).try_for_each(|paths| {
            index.write(corpus, &paths.iter().filter_map(&mut prepared).collect::<Vec<_>>(), paths)
        })
    }

    /// By path.
    pub(crate) fn edits(&self, corpus: CorpusId) -> Result<HashMap<String, EntryEdit>> {
        let db = self.store.db.lock();
        let mut select = db.prepare_cached("select path, pruned, category, tier from entry_edits where corpus = ?")?;
        let edits = select.query_map([corpus], |row| {
            Ok((row.get(0)?, EntryEdit { pruned: row.get(1)?, category: row.get(2)?, tier: row.get(3)? }))
        });
        Ok(edits?.collect::<Result<_, _>>()?)
    }
}
