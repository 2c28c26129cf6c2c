//! Who may do what without asking.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{RunId, sql_as_serde_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    User,
    Ai,
    Mcp,
    Workflow,
    Scheduled,
}

/// Ordered by reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Read,
    Write,
    External,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Live,
    Preview,
}

/// Where the person was when they acted or answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Window,
    CommandLine,
    Tray,
    Notification,
    /// In the MCP client that asked, by elicitation.
    McpClient,
}

/// What a model's run is granted when it is launched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Only reads, and never asks.
    Reader,
    /// Asks before each change.
    #[default]
    Actor,
}

/// Untrusted content is what a stranger could have written: the web, mail, feeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Trusted,
    Untrusted,
}

sql_as_serde_text!(Channel, Effect, Place, Tier);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct ClientId(pub u32);

/// Set by the adapter that received the call. It cannot be deserialised, so no payload can claim one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Person(Place),
    /// A model, within its run.
    Ai(RunId),
    Mcp(ClientId),
    /// One firing of a schedule.
    Scheduled(RunId),
    Workflow(RunId),
}

impl Caller {
    pub fn channel(self) -> Channel {
        match self {
            Self::Person(_) => Channel::User,
            Self::Ai(_) => Channel::Ai,
            Self::Mcp(_) => Channel::Mcp,
            Self::Scheduled(_) => Channel::Scheduled,
            Self::Workflow(_) => Channel::Workflow,
        }
    }

    pub fn run(self) -> Option<RunId> {
        match self {
            Self::Ai(run) | Self::Scheduled(run) | Self::Workflow(run) => Some(run),
            Self::Person(_) | Self::Mcp(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Run,
    Ask,
    Refuse,
}

pub(crate) fn decide(channel: Channel, effect: Effect, stage: Stage) -> Verdict {
    match (channel, effect, stage) {
        (_, Effect::External, Stage::Preview) => Verdict::Refuse,
        (Channel::User, ..) | (_, Effect::Read, _) => Verdict::Run,
        _ => Verdict::Ask,
    }
}

/// Only a model's run has a tier.
pub(crate) fn grants(tier: Option<Tier>, effect: Effect) -> bool {
    tier != Some(Tier::Reader) || effect == Effect::Read
}

/// What a model has read may be giving the orders, so after that nothing leaves on an answer given ahead.
pub(crate) fn can_stand(untrusted: bool, effect: Effect) -> bool {
    !(untrusted && effect == Effect::External)
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    #[test]
    fn only_the_person_changes_things_unasked_and_no_preview_reaches_out() {
        let row = |channel, stage| [Effect::Read, Effect::Write, Effect::External].map(|e| decide(channel, e, stage));
        assert_eq!(row(Channel::User, Stage::Live), [Run, Run, Run]);
        assert_eq!(row(Channel::User, Stage::Preview), [Run, Run, Refuse]);
        for channel in [Channel::Ai, Channel::Mcp, Channel::Workflow, Channel::Scheduled] {
            assert_eq!(row(channel, Stage::Live), [Run, Ask, Ask]);
            assert_eq!(row(channel, Stage::Preview), [Run, Ask, Refuse]);
        }
    }
}
