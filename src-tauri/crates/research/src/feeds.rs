//! The feeds that the person follows.

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;
use whittle_net::Site;
use whittle_store::{Classification, Code, Error, Result};
use whittle_web::quote;

use crate::{FeedWork, Research, scan};

pub(crate) const MOST_FEEDS: u32 = 1_000;
/// So many failures in a row are no accident.
pub(crate) const FAILURES_TO_TELL: u32 = 3;
const LONGEST_NAME: usize = 80;
const LONGEST_ADDRESS: usize = 2_000;
const SELECT: &str = "select * from feeds";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct FeedId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Feed {
    pub id: FeedId,
    pub name: String,
    /// It can hold a token, so no model is given it.
    pub address: String,
    pub host: String,
    pub classification: Classification,
    pub paused: bool,
    pub checked_at: Option<i64>,
    /// Why its last refresh failed, or why Whittle paused it.
    pub problem: Option<String>,
    /// It has failed several times in a row, or is gone, and the person has not paused it since.
    pub keeps_failing: bool,
    pub filed: u32,
    pub held: u32,
    #[serde(skip)]
    pub(crate) contact: Contact,
}

/// How a feed is asked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contact {
    pub own_network: bool,
    pub etag: Option<String>,
    pub modified: Option<String>,
    pub failures: u32,
    pub rests_until: i64,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FeedChanges {
    pub name: Option<String>,
    pub classification: Option<Classification>,
    pub paused: Option<bool>,
}

impl Feed {
    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let address: String = row.get("address")?;
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            host: host_of(&address),
            address,
            classification: row.get("classification")?,
            paused: row.get("paused")?,
            checked_at: row.get("checked_at")?,
            problem: row.get("problem")?,
            keeps_failing: row.get::<_, u32>("failures")? >= FAILURES_TO_TELL,
            filed: row.get("filed")?,
            held: row.get("held")?,
            contact: Contact {
                own_network: row.get("own_network")?,
                etag: row.get("etag")?,
                modified: row.get("modified")?,
                failures: row.get("failures")?,
                rests_until: row.get("rests_until")?,
            },
        })
    }
}

impl Research {
    /// By name.
    pub fn feeds(&self) -> Result<Vec<Feed>> {
        let db = self.store.db.lock();
        let mut feeds: Vec<_> = db.prepare_cached(SELECT)?.query_map([], Feed::read)?.collect::<Result<_, _>>()?;
        feeds.sort_by_cached_key(|feed| whittle_locale::fold(&feed.name).into_owned());
        Ok(feeds)
    }

    /// Those that keep failing. When several are followed and all fail, the fault is the network's, and none is given.
    pub fn failing(&self) -> Result<Vec<Feed>> {
        let db = self.store.db.lock();
        let mut rows = db.prepare_cached(&format!(
            "{SELECT} where failures >= ?
               and (paused or (select count(*) = 1 or min(failures) = 0 from feeds where not paused))"
        ))?;
        Ok(rows.query_map([FAILURES_TO_TELL], Feed::read)?.collect::<Result<_, _>>()?)
    }

    pub fn feed(&self, id: FeedId) -> Result<Feed> {
        let found = self.store.db.lock().query_row(&format!("{SELECT} where id = ?"), [id], Feed::read).optional()?;
        found
            .ok_or_else(|| Error::new(Code::NotFound, format!("There is no feed {}. `whittle feed` lists them.", id.0)))
    }

    /// Follows the feed at this address, or the one that the page there names, and takes its entries. It blocks.
    pub fn add(&self, typed: &str, name: Option<&str>, classification: Classification) -> Result<Feed> {
        let found = address(typed).and_then(|url| {
            self.refuse_known(&url)?;
            self.until_stopped(&self.stop_of(FeedWork::Adding), self.discover(url))?
        });
        let (url, own_network, answer) = found.map_err(|error| error.on_field("address"))?;
        let name = name.map(|name| quote::line(name, LONGEST_NAME)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| name_from(&answer.feed.title, &url));
        let id = self.insert(&url, &name, classification, own_network, None)?;
        self.take(id, Ok(Some(answer)))?;
        self.feed(id)
    }

    /// Lowering the classification needs `confirmed`. Its entries follow it.
    pub fn edit(&self, id: FeedId, changes: FeedChanges, confirmed: bool) -> Result<Feed> {
        let _filing = self.filing.lock();
        let before = self.feed(id)?;
        let name = changes.name.map_or(before.name, |name| quote::line(&name, LONGEST_NAME));
        if name.is_empty() {
            return Err(Error::new(Code::Invalid, "A feed needs a name.").on_field("name"));
        }
        let classification = changes.classification.unwrap_or(before.classification);
        if classification < before.classification && !confirmed {
            let message =
                format!("As {}, its entries may go to more routes. Confirm to lower it.", classification.word());
            return Err(Error::new(Code::Unconfirmed, message));
        }
        if classification != before.classification {
            self.reshelve(id, classification)?;
        }
        let paused = changes.paused.unwrap_or(before.paused);
        self.store.db.lock().execute(
            "update feeds set name = ?1, classification = ?2, paused = ?3,
               problem = iif(?4, null, problem), failures = iif(?6, 0, failures), rests_until = iif(?4, 0, rests_until)
             where id = ?5",
            params![name, classification, paused, before.paused && !paused, id, changes.paused.is_some()],
        )?;
        self.announce();
        self.feed(id)
    }

    /// What it holds back goes with it. Its notes stay in the library, unless `with_entries`.
    pub fn remove(&self, id: FeedId, with_entries: bool) -> Result<()> {
        let _filing = self.filing.lock();
        self.feed(id)?;
        if with_entries {
            self.unshelve(id)?;
        }
        self.store.db.lock().execute("delete from feeds where id = ?", [id])?;
        self.announce();
        Ok(())
    }

    /// With a reason to `pause` it, it starts paused.
    pub(crate) fn insert(
        &self,
        url: &Url,
        name: &str,
        classification: Classification,
        own_network: bool,
        pause: Option<&str>,
    ) -> Result<FeedId> {
        let _filing = self.filing.lock();
        self.refuse_known(url)?;
        let db = self.store.db.lock();
        if db.query_row("select count(*) >= ? from feeds", [MOST_FEEDS], |row| row.get(0))? {
            return Err(Error::new(Code::Limit, format!("You can follow {MOST_FEEDS} feeds. Remove one first.")));
        }
        Ok(db.query_row(
            "insert into feeds (address, name, classification, own_network, paused, problem)
             values (?1, ?2, ?3, ?4, ?5 is not null, ?5) returning id",
            params![url.as_str(), name, classification, own_network, pause],
            |row| row.get(0),
        )?)
    }

    fn refuse_known(&self, url: &Url) -> Result<()> {
        let select = "select name from feeds where address = ?";
        match self.store.db.lock().query_row(select, [url.as_str()], |row| row.get::<_, String>(0)).optional()? {
            Some(name) => Err(Error::new(Code::Conflict, format!("You follow that feed already, as “{name}”."))),
            None => Ok(()),
        }
    }
}

/// Models are told a feed's name, so a title that the scan would hold back gives way to the host.
pub(crate) fn name_from(title: &str, url: &Url) -> String {
    let name = quote::line(title, LONGEST_NAME);
    if name.is_empty() || !scan::findings(&[title], "").is_empty() { host_of(url.as_str()) } else { name }
}

pub(crate) fn host_of(address: &str) -> String {
    let host = Url::parse(address).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(&host).to_owned()
}

/// As people type or paste one: with no scheme, or with the `feed:` of a browser's button.
pub(crate) fn address(typed: &str) -> Result<Url> {
    let invalid = |message: &str| Error::new(Code::Invalid, message);
    if typed.len() > LONGEST_ADDRESS {
        return Err(Error::new(Code::Limit, format!("An address may have {LONGEST_ADDRESS} characters.")));
    }
    let typed = typed.trim();
    let bare = typed.strip_prefix("feed://").or(typed.strip_prefix("feed:")).unwrap_or(typed);
    let whole = if bare.contains("://") { bare.to_owned() } else { format!("https://{bare}") };
    let parsed = Url::parse(&whole);
    let mut url = parsed.map_err(|_| invalid("That is not an address. Write one like example.com/feed.xml."))?;
    url.set_fragment(None);
    if !url.username().is_empty() || url.password().is_some() {
        return Err(invalid("A feed's address cannot hold a user name or password. Use its address with a token."));
    }
    let site = Site::of(&url).map_err(|cause| invalid(&cause.to_string()))?;
    // A server on the person's own network seldom has a certificate.
    if site.is_private() && whole != bare {
        return address(&format!("http://{bare}"));
    }
    Ok(url)
}
