//! An item as it is raised, and as it is shown.

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Classification, RunId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct BotId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ItemId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "ItemRaiser")]
pub enum Raiser {
    Bot {
        bot: BotId,
    },
    /// With no model, from a reminder that it declares.
    App {
        app: AppId,
    },
}

/// Where an item was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ItemSource")]
pub struct Source {
    /// The app's or the connection's.
    pub name: String,
    pub link: Option<Link>,
}

/// The only places that Open can lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "ItemLink")]
pub enum Link {
    Web { url: String, site: String },
    Page { app: AppId, path: String },
}

/// Something that was read to find an item. The item's classification rises with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    App(AppId),
    Connection(u32),
    Feed(u32),
    Corpus(u32),
}

#[derive(Clone, Debug)]
pub struct NewItem {
    pub title: String,
    pub why: String,
    pub source: Source,
    pub read: Vec<Origin>,
    /// The highest of what was read to find it.
    pub classification: Classification,
    /// Whether a stranger's text may have shaped it.
    pub untrusted: bool,
    pub run: Option<RunId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NeededItem")]
pub struct Item {
    pub id: ItemId,
    pub raiser: Raiser,
    /// The bot's or the app's.
    pub raiser_name: String,
    pub title: String,
    pub why: String,
    pub source: Source,
    pub classification: Classification,
    pub untrusted: bool,
    pub run: Option<RunId>,
    #[ts(type = "number")]
    pub raised_at: i64,
    /// The time that a reminder was set for. Its ping does not wait for the hour.
    #[ts(type = "number | null")]
    pub set_for: Option<i64>,
    pub state: State,
    /// Its task's.
    pub conversation: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ItemState")]
pub enum State {
    Open,
    /// It is an unfinished task.
    Started,
    Done,
    Hidden,
    /// Whoever raised it found that it no longer holds, or was removed.
    Cleared,
}

whittle_store::sql_as_serde_text!(State);

/// What came of raising an item.
#[derive(Clone, Debug)]
pub enum Raised {
    New(Box<Item>),
    /// Why it was refused, for the model. It quotes no item.
    Repeat(&'static str),
}

/// What a bot may be told of its own items.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The open ones and unfinished tasks, then those lately hidden or done, each newest first.
    pub items: Vec<Item>,
    /// How many more there are, which its route may not see or which did not fit.
    pub left_out: u32,
}

/// What became of a bot's items in a span of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ItemCounts")]
pub struct Counts {
    pub raised: u32,
    pub started: u32,
    pub hidden: u32,
}

impl Item {
    pub fn bot(&self) -> Option<BotId> {
        match self.raiser {
            Raiser::Bot { bot } => Some(bot),
            Raiser::App { .. } => None,
        }
    }

    /// From `select * from items`.
    pub(crate) fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let raiser = match row.get::<_, Option<u32>>("bot")? {
            Some(bot) => Raiser::Bot { bot: BotId(bot) },
            None => Raiser::App { app: row.get("app")? },
        };
        let link = row.get::<_, Option<String>>("link")?.and_then(|json| serde_json::from_str(&json).ok());
        Ok(Self {
            id: ItemId(row.get("id")?),
            raiser,
            raiser_name: row.get("raiser_name")?,
            title: row.get("title")?,
            why: row.get("why")?,
            source: Source { name: row.get("source_name")?, link },
            classification: row.get("classification")?,
            untrusted: row.get("untrusted")?,
            run: row.get::<_, Option<u32>>("run")?.map(RunId),
            raised_at: row.get("raised_at")?,
            set_for: row.get("set_for")?,
            state: row.get("state")?,
            conversation: row.get("conversation")?,
        })
    }
}
