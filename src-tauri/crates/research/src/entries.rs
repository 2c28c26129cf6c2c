//! Entries as they arrive, and those that are in the library.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_library::EntryId;
use whittle_store::{Result, content_hash, sql_as_serde_text};
use whittle_web::{feed::Item, html, quote};

use crate::{Feed, FeedId, Research, ScanFinding, feeds::host_of, scan, shelf::CORPUS};

/// In bytes. The rest is neither scanned nor kept.
const LONGEST_HTML: usize = 1 << 20;
const LONGEST_LINK: usize = 2_000;
pub(crate) const LONGEST_SUMMARY: usize = 300;
const SUMMARY_FROM: usize = 4 << 10;
const TITLE_FROM_TEXT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ResearchEntryId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    /// An address, which nobody has fetched.
    Suggested,
    Held,
    /// By the scan or the person, and on its way to the library.
    Passed,
    Filed,
    Deleted,
}

sql_as_serde_text!(State);

/// One that is in the library. All its text is a stranger's.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FeedEntry {
    pub id: ResearchEntryId,
    /// None for a page that an agent suggested.
    pub feed: Option<FeedId>,
    pub title: String,
    pub link: Option<String>,
    pub author: Option<String>,
    pub published: Option<i64>,
    pub summary: String,
    pub filed_at: i64,
    /// Its entry in the library, where that was looked up and is still there.
    pub note: Option<EntryId>,
    #[serde(skip)]
    pub(crate) name: String,
}

impl FeedEntry {
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            feed: row.get("feed")?,
            title: quote::visible(&row.get::<_, String>("title")?),
            link: row.get("link")?,
            author: row.get::<_, Option<String>>("author")?.as_deref().map(quote::visible),
            published: row.get("published")?,
            summary: row.get("summary")?,
            filed_at: row.get::<_, Option<i64>>("filed_at")?.unwrap_or_default(),
            note: None,
            name: row.get("name")?,
        })
    }
}

/// An entry or a page that has been scanned. Everything that is kept of it was.
pub(crate) struct Arrival {
    name: String,
    pub title: String,
    link: Option<String>,
    author: Option<String>,
    published: Option<i64>,
    summary: String,
    pub html: String,
    pub findings: Vec<ScanFinding>,
}

impl Arrival {
    /// Such as `example-com-0af7b984948eaa7d`. The library shows it.
    pub fn name_of(address: &str, id: &str) -> String {
        let host = host_of(address).replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        format!("{host:.60}-{:.16}", content_hash([address, id]))
    }

    pub fn scanned(name: String, Item { title, link, author, published, mut html, .. }: Item) -> Self {
        html.truncate(html.floor_char_boundary(LONGEST_HTML));
        let link = link.filter(|link| link.len() <= LONGEST_LINK);
        let findings = scan::findings(&[&title, author.as_deref().unwrap_or(""), link.as_deref().unwrap_or("")], &html);
        let summary = quote::line(&html::plain(&html[..html.floor_char_boundary(SUMMARY_FROM)]), LONGEST_SUMMARY);
        let titles = [title, quote::line(&summary, TITLE_FROM_TEXT)];
        let title = titles.into_iter().find(|title| !title.is_empty()).unwrap_or_else(|| "Untitled".into());
        let published = published.and_then(|moment| moment.parse().ok()).map(Timestamp::as_millisecond);
        Self { name, title, link, author, published, summary, html, findings }
    }

    pub fn is_held(&self) -> bool {
        !self.findings.is_empty()
    }

    pub fn state(&self) -> State {
        if self.is_held() { State::Held } else { State::Passed }
    }

    pub fn insert(&self, db: &Connection, feed: &Feed, now: i64) -> Result<()> {
        let Self { name, title, link, author, published, summary, html, findings } = self;
        let (state, findings, classification) = (self.state(), serde_json::to_string(findings)?, feed.classification);
        let mut insert = db.prepare_cached(
            "insert into research_entries
               (name, feed, state, classification, title, link, author, published, summary, html, findings, arrived_at)
             values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let feed = feed.id;
        insert.execute(params![
            name,
            feed,
            state,
            classification,
            title,
            link,
            author,
            published,
            summary,
            html,
            findings,
            now
        ])?;
        Ok(())
    }
}

impl Research {
    /// Newest first, by their own dates. A date in the future does not keep an entry on top.
    pub fn entries(&self, feed: Option<FeedId>, count: u32) -> Result<Vec<FeedEntry>> {
        // The `+` keeps a quiet feed's entries from being looked for in the index of all dates.
        let which = if feed.is_some() { "feed = ?1 order by +" } else { "?1 is null order by " };
        let rest = format!("{which}min(coalesce(published, filed_at), filed_at) desc, id desc limit ?2");
        let mut entries = self.select_entries(&rest, params![feed, count])?;
        for entry in &mut entries {
            entry.note = self.library.note(CORPUS, &entry.name)?.map(|note| note.id);
        }
        Ok(entries)
    }

    /// For a bot: those that were filed at or after `since`, the latest first. One that was promoted is new from then.
    pub fn entries_since(&self, feed: FeedId, since: i64, count: u32) -> Result<Vec<FeedEntry>> {
        self.select_entries(
            "feed = ? and filed_at >= ? order by filed_at desc, id desc limit ?",
            params![feed, since, count],
        )
    }

    fn select_entries(&self, rest: &str, values: impl rusqlite::Params) -> Result<Vec<FeedEntry>> {
        let db = self.store.db.lock();
        let mut rows =
            db.prepare_cached(&format!("select * from research_entries where state = 'filed' and {rest}"))?;
        Ok(rows.query_map(values, FeedEntry::read)?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn knows(&self, name: &str) -> Result<bool> {
        Ok(self.store.db.lock().prepare_cached("select 1 from research_entries where name = ?")?.exists([name])?)
    }
}
