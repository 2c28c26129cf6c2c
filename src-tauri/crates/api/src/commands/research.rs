//! Feeds and the staged review.

use std::path::PathBuf;

use whittle_research::{
    Feed, FeedChanges, FeedEntry, FeedId, FeedWork, FeedsImported, FeedsRefreshed, Promoted, ResearchEntryId,
    StagedEntry,
};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    ResearchCommands:

    feeds: ListFeeds {} -> Vec<Feed>;
    /// Fetches it. The first feed turns the schedule on.
    feed_add: AddFeed { address: String, name: Option<String>, classification: Classification } -> Feed;
    /// Lowering the classification needs `confirmed`.
    feed_edit: EditFeed { feed: FeedId, changes: FeedChanges, confirmed: bool } -> Feed;
    /// Its notes stay in the library, unless `entries`.
    feed_remove: RemoveFeed { feed: FeedId, entries: bool } -> ();
    /// This feed, or else all that are not paused.
    feeds_refresh: RefreshFeeds { feed: Option<FeedId> } -> FeedsRefreshed;
    /// Ends the requests of that work. A scheduled refresh goes on.
    feeds_stop: StopFeeds { work: FeedWork } -> ();
    /// From OPML. It fetches nothing.
    feeds_import: ImportFeeds { path: Option<PathBuf>, classification: Classification } -> Option<FeedsImported>;
    /// To OPML. Gives the file's name.
    feeds_export: ExportFeeds { path: Option<PathBuf> } -> Option<String>;
    /// Those in the library, newest first.
    feed_entries: ListFeedEntries { feed: Option<FeedId>, count: u32 } -> Vec<FeedEntry>;
    staged: ListStaged {} -> Vec<StagedEntry>;
    /// As it was sent, and escaped.
    staged_text: StagedText { entry: ResearchEntryId } -> String;
    staged_promote: PromoteStaged { entries: Vec<ResearchEntryId> } -> Promoted;
    staged_delete: DeleteStaged { entries: Vec<ResearchEntryId> } -> u32;
}
