//! The sections of the config that each belong to one feature, which supplies the defaults.

use std::{num::NonZeroU32, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::BaseUrl;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of settings for runs")]
pub struct Runs {
    pub at_once: Option<NonZeroU32>,
    pub keep_days: Option<NonZeroU32>,
    pub keep_count: Option<NonZeroU32>,
    pub keep_megabytes: Option<NonZeroU32>,
}

/// Amounts are in US dollars, as providers' prices are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of budgets")]
pub struct Budget {
    pub monthly: Option<Dollars>,
    pub daily: Option<Dollars>,
    pub build: Option<Dollars>,
    pub background_tokens: Option<u32>,
    /// False lifts the daily cap on background work.
    pub cap_background: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Dollars(pub f64);

impl TryFrom<f64> for Dollars {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        (0.0..=1e9).contains(&amount).then_some(Self(amount)).ok_or("an amount is between 0 and 1,000,000,000 dollars")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `endpoint`")]
pub struct Otlp {
    pub endpoint: Option<BaseUrl>,
    /// The address of a trace in the collector's own viewer.
    pub link: Option<String>,
    pub prompts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `on`")]
pub struct Memory {
    pub on: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `own_settings`")]
pub struct ClaudeCode {
    /// Whether, as an actor in Ask, it loads the person's own hooks, skills and servers.
    pub own_settings: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `on`, `engine` or `url`")]
pub struct Web {
    /// Whether the engineer may ask to search and to read pages.
    pub on: bool,
    pub engine: SearchEngine,
    /// Where the engine answers, if not at its usual address. SearXNG has no usual one.
    pub url: Option<BaseUrl>,
}

impl Default for Web {
    fn default() -> Self {
        Self { on: true, engine: SearchEngine::default(), url: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SearchEngine {
    #[default]
    Duckduckgo,
    Searxng,
    Brave,
}

/// Each is a command line.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `editor` or `terminal`")]
pub struct Projects {
    pub editor: Option<String>,
    pub terminal: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `instructions`")]
pub struct Engineer {
    /// The person's standing words, for every interview, build and change.
    pub instructions: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `skills_repository`")]
pub struct Lab {
    /// Where Promote commits.
    pub skills_repository: Option<PathBuf>,
}
