//! Feeds and the staged review.

use serde_json::Value;
use whittle_api::commands::*;
use whittle_research::{Feed, FeedEntry, FeedsImported, FeedsRefreshed, Promoted, StagedEntry};
use whittle_store::{Cadence, Code, Error, Result};

use super::Session;
use crate::{Dialog, automations};

const HOURLY: Cadence = Cadence::Interval { minutes: 60 };

impl ResearchCommands for Session<'_> {
    fn feeds(&self, _: ListFeeds) -> Result<Vec<Feed>> {
        self.host.research.feeds()
    }

    fn feed_add(&self, AddFeed { address, name, classification }: AddFeed) -> Result<Feed> {
        self.keeping_schedule(self.host.research.add(&address, name.as_deref(), classification))
    }

    fn feed_edit(&self, EditFeed { feed, changes, confirmed }: EditFeed) -> Result<Feed> {
        self.host.research.edit(feed, changes, confirmed)
    }

    fn feed_remove(&self, RemoveFeed { feed, entries }: RemoveFeed) -> Result<()> {
        self.keeping_schedule(self.host.research.remove(feed, entries))
    }

    fn feeds_refresh(&self, RefreshFeeds { feed }: RefreshFeeds) -> Result<FeedsRefreshed> {
        self.host.research.refresh(feed)
    }

    fn feeds_stop(&self, StopFeeds { work }: StopFeeds) -> Result<()> {
        self.host.research.stop(work);
        Ok(())
    }

    fn feeds_import(&self, ImportFeeds { path, classification }: ImportFeeds) -> Result<Option<FeedsImported>> {
        self.at_path(path, Dialog::Feeds, |path| {
            self.keeping_schedule(self.host.research.import(&path, classification))
        })
    }

    fn feeds_export(&self, ExportFeeds { path }: ExportFeeds) -> Result<Option<String>> {
        self.at_path(path, Dialog::Save { title: "Export your feeds", name: "feeds.opml" }, |path| {
            std::fs::write(&path, self.host.research.opml()?).map_err(Error::file("write", &path))?;
            Ok(path.file_name().unwrap_or_default().to_string_lossy().into_owned())
        })
    }

    fn feed_entries(&self, ListFeedEntries { feed, count }: ListFeedEntries) -> Result<Vec<FeedEntry>> {
        self.host.research.entries(feed, count)
    }

    fn staged(&self, _: ListStaged) -> Result<Vec<StagedEntry>> {
        self.host.research.staged()
    }

    fn staged_text(&self, StagedText { entry }: StagedText) -> Result<String> {
        self.host.research.staged_text(entry)
    }

    fn staged_promote(&self, PromoteStaged { entries }: PromoteStaged) -> Result<Promoted> {
        let promoted = self.host.research.promote(&entries)?;
        if promoted.followed > 0 { self.keeping_schedule(Ok(promoted)) } else { Ok(promoted) }
    }

    fn staged_delete(&self, DeleteStaged { entries }: DeleteStaged) -> Result<u32> {
        self.host.research.delete(&entries)
    }
}

impl Session<'_> {
    /// There is a schedule for as long as there are feeds. One that the person changed or paused stays as it is.
    fn keeping_schedule<T>(&self, outcome: Result<T>) -> Result<T> {
        let (outcome, scheduler) = (outcome?, &self.host.scheduler);
        let subject = automations::subject(&ScheduledWork::Feeds)?;
        let schedule = scheduler.of(&subject)?.pop();
        match (schedule, self.host.research.feeds()?.is_empty()) {
            (None, false) => drop(scheduler.set(self.place()?, &subject, &Value::Null, &HOURLY)?),
            // One that is running stays, and finds nothing to do.
            (Some(schedule), true) => match scheduler.remove(schedule.id) {
                Err(error) if error.code == Code::Conflict => {}
                removed => removed?,
            },
            _ => {}
        }
        Ok(outcome)
    }
}
