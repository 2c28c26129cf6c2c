//! Reading an entry of the library.

use std::path::{Path, PathBuf};

use whittle_api::commands::*;
use whittle_documents::{Folder, Format, Reading, Target, Transcript};
use whittle_library::{EntryFile, EntryId, is_secret, marks};
use whittle_store::{Code, Error, Result};

use super::{Session, fields::data_address};
use crate::Dialog;

impl ReaderCommands for Session<'_> {
    fn library_read(&self, ReadEntry { entry, trail, query, spot }: ReadEntry) -> Result<Reading> {
        let (_, folder, target) = self.reach(&entry, &trail)?;
        self.host.reader.read(&folder, target.path()?, &spot, &query, &|text| marks(text, &query))
    }

    fn library_transcript(&self, TranscribeEntry { entry }: TranscribeEntry) -> Result<Transcript> {
        let (_, folder, target) = self.reach(&entry, &[])?;
        self.host.reader.transcribe(&folder, target.path()?)
    }

    fn library_follow(&self, FollowEntryLink { entry, trail }: FollowEntryLink) -> Result<Followed> {
        let (EntryFile { entry: from, folder, .. }, _, target) = self.reach(&entry, &trail)?;
        let name = target.name();
        let Target::File { path, anchor } = target else { return Ok(Followed::Picture { name }) };
        // A folder of this corpus may be a corpus of its own, and a more private one.
        let (corpus, within) = self.host.library.holding(&folder.join(&path))?.unwrap_or((from.corpus, path.clone()));
        let (holder, classification) = self.host.library.label(corpus)?;
        let steps: Vec<_> = within.iter().map(|step| step.to_string_lossy()).collect();
        Ok(match self.host.library.entry_at(corpus, &steps.join("/"))? {
            Some(entry) => Followed::Entry { entry: entry.id, anchor },
            // An attachment is captured and asked about as the entry that it was opened from.
            None if classification > from.classification && Format::of(&path).is_some() => {
                let message =
                    format!("{name} is in {holder}, which is {} and does not index it.", classification.word());
                return Err(Error::new(Code::Denied, message));
            }
            None if Format::of(&path).is_some() => Followed::Document { name, anchor },
            None if Folder::is_picture(&path) => Followed::Picture { name },
            None => Followed::Other { name },
        })
    }

    fn library_picture(&self, GetEntryPicture { entry, trail }: GetEntryPicture) -> Result<String> {
        let (_, folder, target) = self.reach(&entry, &trail)?;
        Ok(data_address(&whittle_apps::fields::redraw(&target.name(), || target.picture(&folder))?))
    }

    fn library_save(&self, SaveEntryAttachment { entry, trail }: SaveEntryAttachment) -> Result<Option<PathBuf>> {
        let (_, folder, target) = self.reach(&entry, &trail)?;
        self.at_path(None, Dialog::Save { title: "Save a copy", name: &target.name() }, |path| {
            target.save(&folder, &path).map(|()| path)
        })
    }
}

impl Session<'_> {
    fn reach(&self, entry: &EntryId, trail: &[u32]) -> Result<(EntryFile, Folder, Target)> {
        let file = self.host.library.file(entry)?;
        let folder = Folder::open(&file.folder, is_secret)?;
        let target = self.host.reader.follow(&folder, Path::new(&file.entry.path), trail)?;
        Ok((file, folder, target))
    }
}
