//! Servers that look like the real connections and apps, and touch nothing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::AppId;

/// What an experiment names, as `{ connection = "github" }` or `{ app = "plants" }`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StandIn {
    Connection(String),
    App(AppId),
}
