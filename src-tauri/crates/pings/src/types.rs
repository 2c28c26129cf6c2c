//! A ping, the person's choices, and the delivery log.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_items::ItemId;

/// One notification. Every text is one plain line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ping {
    pub title: String,
    pub lines: Vec<String>,
    pub items: Vec<ItemId>,
    /// It is of reminders for a set time, and so is outside the hourly limit.
    pub set_time: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "NoticeKind")]
pub enum Kind {
    Approval,
    /// Anything else that has stopped until the person decides.
    Question,
    Finished,
    Ping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PingService")]
pub enum Service {
    Ntfy,
    Slack,
    Teams,
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ntfy => "ntfy",
            Self::Slack => "Slack",
            Self::Teams => "Teams",
        })
    }
}

/// Readings of the wall clock, such as `22:00`. They may span midnight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct QuietHours {
    pub from: String,
    pub until: String,
}

/// A phone or a chat.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "PingChannel")]
pub struct Channel {
    pub name: String,
    pub service: Service,
    /// The host of its address. The rest is a secret.
    pub site: String,
    pub kinds: BTreeSet<Kind>,
    pub last: Option<Delivery>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PingSettings")]
pub struct Settings {
    pub quiet: Option<QuietHours>,
    /// The kinds that come as system notifications.
    pub desktop: BTreeSet<Kind>,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "DeliveryOutcome")]
pub enum Outcome {
    Waiting,
    Sending,
    Sent,
    Failed,
    /// It may have arrived, so it is not sent again.
    Unknown,
    /// There was no longer a reason to send it.
    Dropped,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "PingDelivery")]
pub struct Delivery {
    pub id: u32,
    #[ts(type = "number")]
    pub at: i64,
    /// The channel's name, or the desktop.
    pub place: String,
    /// Such as "A ping of 3 items".
    pub what: String,
    pub outcome: Outcome,
    pub note: String,
}

whittle_store::sql_as_serde_text!(Kind, Service, Outcome);
