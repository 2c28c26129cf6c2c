//! An item as it is raised, and as it is shown.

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

#[derive(Clone, Debug)]
pub struct NewItem {
    pub title: String,
    pub why: String,
    pub source: Source,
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
}
