//! The servers that a seeded root talks to, all on loopback and all answering at once.

use whittle_scripted_model::ScriptedModel;

/// They stop when this is dropped.
pub struct Remote {
    /// The route `scripted`, for the engineer and for speech.
    pub model: ScriptedModel,
    /// Publishes the feeds.
    pub site: ScriptedModel,
    /// The MCP server behind the connections.
    pub tools: ScriptedModel,
}

impl Remote {
    pub fn start() -> Self {
        let [model, site, tools] = [(); 3].map(|()| ScriptedModel::start([]));
        Self { model, site, tools }
    }
}
