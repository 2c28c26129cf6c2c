//! A guarded folder that is renamed must not pass to the corpus around it, where its files would look like new ones.

use std::path::Path;

use walkdir::WalkDir;
use whittle_platform::identity;
use whittle_store::{Code, Error, Result};

use crate::{CorpusOrigin, corpora::Record};

pub(crate) fn identity_of(folder: &Path) -> Option<String> {
    identity::of(&folder.symlink_metadata().ok()?)
}

impl Record {
    /// Its folder has gone, or another has its name. So it also seems on another machine, or after a restore.
    fn is_lost(&self) -> bool {
        !self.folder.symlink_metadata().is_ok_and(|about| about.is_dir() && identity::of(&about) == self.identity)
    }

    fn is_guarded_within(&self, outer: &Record) -> bool {
        self.classification > outer.classification
            && self.origin != CorpusOrigin::Own
            && self.folder.starts_with(&outer.folder)
    }
}

pub(crate) fn lost_within<'a>(outer: &Record, records: &'a [Record]) -> Option<&'a Record> {
    records.iter().find(|inner| inner.is_guarded_within(outer) && inner.is_lost())
}

pub(crate) fn held_back(Record { name, classification, folder, .. }: &Record) -> Error {
    let (fault, way_on) = if folder.is_dir() {
        let way_on = format!("If it was restored or made anew, add {} again.", folder.display());
        ("is not the one that was added", way_on)
    } else {
        ("is missing", "Then remove the old corpus.".into())
    };
    let message = format!(
        "New files are not indexed, as the folder of {name} ({}) {fault} and they may be its own. \
         If it has moved, add it at its new place with that classification. {way_on}",
        classification.word()
    );
    Error::new(Code::Conflict, message)
}

/// Before a corpus takes the folder that now has its path: the one that it had must not be left to a lower corpus.
pub(crate) fn require_not_stranded(corpus: &Record, records: &[Record]) -> Result<()> {
    let around = records.iter().filter(|outer| corpus.is_guarded_within(outer));
    let outermost = around.map(|outer| &outer.folder).min().filter(|_| corpus.identity.is_some() && corpus.is_lost());
    let Some(outermost) = outermost else { return Ok(()) };
    let mut folders = WalkDir::new(outermost).into_iter().filter_entry(|entry| entry.file_type().is_dir()).flatten();
    let Some(moved) = folders.find(|folder| identity_of(folder.path()) == corpus.identity) else { return Ok(()) };
    let holder = records.iter().filter(|other| moved.path().starts_with(&other.folder)).max_by_key(|it| &it.folder);
    if holder.is_some_and(|holder| holder.folder != moved.path() && holder.classification < corpus.classification) {
        let (name, to, guarded) = (&corpus.name, moved.path().display(), corpus.classification.word());
        let message = format!("The folder of {name} has moved to {to}. Add that first, as {guarded}.");
        return Err(Error::new(Code::Conflict, message));
    }
    Ok(())
}
