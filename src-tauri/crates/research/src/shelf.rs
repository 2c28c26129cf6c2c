//! Entries' notes in the library's research corpus. Callers hold `filing`.

use rusqlite::params;
use whittle_library::CorpusKind;
use whittle_store::{Classification, Result};

use crate::{FeedEntry, FeedId, Research, note};

pub(crate) const CORPUS: CorpusKind = CorpusKind::Research;
const AT_ONCE: u32 = 100;

struct Passed {
    entry: FeedEntry,
    feed: Option<String>,
    html: String,
    classification: Classification,
}

impl Research {
    /// Gives how many. A note is named after its entry, so one that a crash cut off is written again, and only once.
    pub(crate) fn file_passed(&self) -> Result<u32> {
        let mut filed = 0;
        loop {
            let passed = self.passed()?;
            let Some(alike) = passed.chunk_by(|a, b| a.classification == b.classification).next() else {
                return Ok(filed);
            };
            let note = |it: &Passed| (it.entry.name.clone(), note::markdown(&it.entry, it.feed.as_deref(), &it.html));
            self.library.put_notes(CORPUS, alike[0].classification, &Vec::from_iter(alike.iter().map(note)))?;
            let ids = serde_json::to_string(&Vec::from_iter(alike.iter().map(|it| it.entry.id)))?;
            filed += self.store.db.lock().execute(
                "update research_entries set state = 'filed', filed_at = ?, html = '', findings = '[]'
                 where id in (select value from json_each(?))",
                params![self.store.clock.now_ms(), ids],
            )? as u32;
        }
    }

    /// The notes move first, so none is ever below what its feed is said to be.
    pub(crate) fn reshelve(&self, feed: FeedId, to: Classification) -> Result<()> {
        self.library.move_notes(CORPUS, &self.notes_of(feed)?, to)?;
        let update = "update research_entries set classification = ? where feed = ?";
        Ok(self.store.db.lock().execute(update, params![to, feed]).map(drop)?)
    }

    pub(crate) fn unshelve(&self, feed: FeedId) -> Result<()> {
        self.library.remove_notes(CORPUS, &self.notes_of(feed)?)
    }

    fn notes_of(&self, feed: FeedId) -> Result<Vec<String>> {
        let db = self.store.db.lock();
        let mut rows =
            db.prepare("select name from research_entries where feed = ? and state in ('passed', 'filed')")?;
        Ok(rows.query_map([feed], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    fn passed(&self) -> Result<Vec<Passed>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached(
            "select *, (select name from feeds where id = feed) as feed_name from research_entries
             where state = 'passed' limit ?",
        )?;
        let passed = rows.query_map([AT_ONCE], |row| {
            Ok(Passed {
                entry: FeedEntry::read(row)?,
                feed: row.get("feed_name")?,
                html: row.get("html")?,
                classification: row.get("classification")?,
            })
        })?;
        Ok(passed.collect::<Result<_, _>>()?)
    }
}
