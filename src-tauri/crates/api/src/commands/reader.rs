//! Reading an entry of the library.
//!
//! A `trail` is the numbers of the links that were followed from the entry, each in the file that the last led to.
//! So the window reaches a note's own pictures and attachments, and no other file.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_documents::{Reading, Spot, Transcript};
use whittle_library::EntryId;

use crate::table::commands;

/// What is at the end of a trail.
#[derive(Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "to", rename_all = "snake_case")]
pub enum Followed {
    Entry {
        entry: EntryId,
        anchor: Option<String>,
    },
    /// It can be read, and is not indexed.
    Document {
        name: String,
        anchor: Option<String>,
    },
    Picture {
        name: String,
    },
    /// It can only be saved.
    Other {
        name: String,
    },
}

commands! {
    ReaderCommands:

    /// One part of the file, with what `query` matches marked.
    library_read: ReadEntry { entry: EntryId, trail: Vec<u32>, query: String, spot: Spot } -> Reading;
    library_transcript: TranscribeEntry { entry: EntryId } -> Transcript;
    library_follow: FollowEntryLink { entry: EntryId, trail: Vec<u32> } -> Followed;
    /// Gives a `data:` address.
    library_picture: GetEntryPicture { entry: EntryId, trail: Vec<u32> } -> String;
    /// Asks where to save. Gives the place, or nothing if the person cancels.
    library_save: SaveEntryAttachment { entry: EntryId, trail: Vec<u32> } -> Option<PathBuf>;
}
