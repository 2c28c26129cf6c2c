//! The staged review. Only the person's own commands lead here.

use rusqlite::{OptionalExtension, Params, Row, params};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use whittle_store::{Classification, Code, Error, Result, RunId};
use whittle_web::{
    feed::Item,
    html::{self, Piece},
    quote,
};

use crate::{
    FeedId, FeedWork, Research, ResearchEntryId, ScanFinding, ScanRule,
    entries::{Arrival, LONGEST_SUMMARY, State},
    feeds::name_from,
    fetch::Page,
    scan::escaped,
};

const WAITING: &str = "state in ('suggested', 'held')";
/// Those of a JSON list that wait. The `+` has them found by id, and not among all that wait.
const CHOSEN: &str = "id in (select value from json_each(?)) and +state in ('suggested', 'held')";
const LONGEST_TITLE: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StagedOrigin {
    Feed {
        feed: FeedId,
        name: String,
    },
    /// Until it is `fetched`, it is only an address.
    Agent {
        run: RunId,
        reason: String,
        fetched: bool,
    },
}

/// Its texts are escaped.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StagedEntry {
    pub id: ResearchEntryId,
    pub origin: StagedOrigin,
    pub title: String,
    pub link: Option<String>,
    pub classification: Classification,
    pub findings: Vec<ScanFinding>,
    pub arrived_at: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Promoted {
    pub filed: u32,
    /// Addresses that turned out to be feeds.
    pub followed: u32,
    /// One sentence for each that still waits.
    pub problems: Vec<String>,
}

impl StagedEntry {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let origin = match row.get("feed")? {
            Some(feed) => StagedOrigin::Feed { feed, name: row.get("feed_name")? },
            None => StagedOrigin::Agent {
                run: RunId(row.get("run")?),
                reason: row.get("reason")?,
                fetched: row.get::<_, State>("state")? == State::Held,
            },
        };
        Ok(Self {
            id: row.get("id")?,
            origin,
            title: escaped(&row.get::<_, String>("title")?),
            link: row.get("link")?,
            classification: row.get("classification")?,
            findings: serde_json::from_value(row.get("findings")?).unwrap_or_default(),
            arrived_at: row.get("arrived_at")?,
        })
    }
}

impl Research {
    /// Newest first.
    pub fn staged(&self) -> Result<Vec<StagedEntry>> {
        self.select_staged(WAITING, [])
    }

    fn select_staged(&self, condition: &str, values: impl Params) -> Result<Vec<StagedEntry>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached(&format!(
            "select id, feed, (select name from feeds where id = feed) as feed_name, run, reason, state, title, link,
               classification, findings, arrived_at
             from research_entries where {condition} order by id desc"
        ))?;
        Ok(rows.query_map(values, StagedEntry::read)?.collect::<Result<_, _>>()?)
    }

    /// As it was sent, markup and all, and escaped.
    pub fn staged_text(&self, id: ResearchEntryId) -> Result<String> {
        let select = format!("select html from research_entries where id = ? and {WAITING}");
        let html: Option<String> = self.store.db.lock().query_row(&select, [id], |row| row.get(0)).optional()?;
        Ok(escaped(&html.ok_or_else(|| not_staged(id))?))
    }

    /// An address is fetched now, and its page is scanned like any entry, since the person has not seen it. It blocks.
    pub fn promote(&self, ids: &[ResearchEntryId]) -> Result<Promoted> {
        let (chosen, mut promoted) = (self.chosen(ids)?, Promoted::default());
        let is_address = |entry: &&StagedEntry| matches!(entry.origin, StagedOrigin::Agent { fetched: false, .. });
        let (addresses, held): (Vec<_>, Vec<_>) = chosen.iter().partition(is_address);
        self.change_each(held.iter().map(|entry| entry.id), "state = 'passed'")?;
        let stop = self.stop_of(FeedWork::Promoting);
        for entry in addresses {
            match self.fetch_suggested(entry, &stop) {
                Ok(followed) => promoted.followed += u32::from(followed),
                Err(error) => {
                    promoted.problems.push(format!("{}: {error}", entry.title));
                    if error.code == Code::Cancelled {
                        break;
                    }
                }
            }
        }
        let _filing = self.filing.lock();
        let filed = self.file_passed();
        self.announce();
        Ok(Promoted { filed: filed?, ..promoted })
    }

    /// Their text is dropped, and they do not come again. Gives how many there were.
    pub fn delete(&self, ids: &[ResearchEntryId]) -> Result<u32> {
        let chosen = self.chosen(ids)?;
        self.drop_each(chosen.iter().map(|entry| entry.id))?;
        self.announce();
        Ok(chosen.len() as u32)
    }

    /// All of them or none, so that a mistyped number does nothing.
    fn chosen(&self, ids: &[ResearchEntryId]) -> Result<Vec<StagedEntry>> {
        let chosen = self.select_staged(CHOSEN, [serde_json::to_string(ids)?])?;
        let found: std::collections::HashSet<_> = chosen.iter().map(|entry| entry.id).collect();
        ids.iter().find(|id| !found.contains(id)).map_or(Ok(chosen), |id| Err(not_staged(*id)))
    }

    fn drop_each(&self, ids: impl IntoIterator<Item = ResearchEntryId>) -> Result<()> {
        let emptied = "title = '', link = null, author = null, summary = '', html = '', findings = '[]', reason = null";
        self.change_each(ids, &format!("state = 'deleted', {emptied}"))
    }

    fn change_each(&self, ids: impl IntoIterator<Item = ResearchEntryId>, change: &str) -> Result<()> {
        let (_filing, ids) = (self.filing.lock(), serde_json::to_string(&Vec::from_iter(ids))?);
        self.store.db.lock().execute(&format!("update research_entries set {change} where {CHOSEN}"), [ids])?;
        Ok(())
    }

    /// Whether it was a feed.
    fn fetch_suggested(&self, entry: &StagedEntry, stop: &CancellationToken) -> Result<bool> {
        let url = whittle_web::address(entry.link.as_deref().unwrap_or_default())?;
        let html = match self.until_stopped(stop, self.page(&url))?? {
            Page::Html(html) => html,
            Page::Feed(answer) => {
                let id = self.insert(&url, &name_from(&answer.feed.title, &url), entry.classification, false, None)?;
                self.drop_each([entry.id])?;
                return self.take(id, Ok(Some(answer))).map(|_| true);
            }
        };
        let summary = quote::line(&html::plain(&html), LONGEST_SUMMARY);
        if summary.is_empty() {
            return Err(Error::new(Code::Invalid, "The page has no text, and may need a browser's scripts."));
        }
        let item = Item { title: title_of(&html), link: entry.link.clone(), html, ..Item::default() };
        let mut page = Arrival::scanned(String::new(), item);
        // Nearly every whole page has scripts, and none is kept.
        page.findings.retain(|finding| finding.rule != ScanRule::Script);
        let findings = serde_json::to_string(&page.findings)?;
        self.store.db.lock().execute(
            "update research_entries set state = ?, title = ?, summary = ?, html = ?, findings = ?
             where id = ? and state = 'suggested'",
            params![page.state(), page.title, summary, page.html, findings, entry.id],
        )?;
        if page.is_held() {
            return Err(Error::new(Code::Held, "The scan held its page back. Read it, then promote it again."));
        }
        Ok(false)
    }
}

fn title_of(html: &str) -> String {
    let mut title = html::pieces(html).skip_while(|piece| !matches!(piece, Piece::Open(tag) if tag.name == "title"));
    if let Some(Piece::Text(text)) = title.nth(1) { quote::line(&text, LONGEST_TITLE) } else { String::new() }
}

fn not_staged(id: ResearchEntryId) -> Error {
    Error::new(Code::NotFound, format!("Entry {} is not waiting for review. `whittle feed staged` lists them.", id.0))
}
