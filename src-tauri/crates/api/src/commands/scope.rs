//! What the project selector narrows each surface to.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_engineer::BuildId;
use whittle_items::BotId;
use whittle_store::{AppId, ProjectId};
use whittle_workflows::WorkflowId;

use crate::table::commands;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ProjectScope {
    pub apps: Vec<AppId>,
    pub connections: Vec<u32>,
    /// Those that watch the project, or one of its apps or connections.
    pub bots: Vec<BotId>,
    /// Those with a step in one of its apps.
    pub workflows: Vec<WorkflowId>,
    /// Those that were begun in it, and are not yet live.
    pub builds: Vec<BuildId>,
}

commands! {
    ScopeCommands:

    scope: GetScope { project: ProjectId } -> ProjectScope;
}
