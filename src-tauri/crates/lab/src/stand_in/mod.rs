//! Servers that look like the real connections and apps, and touch nothing.

mod files;
mod fixtures;
mod list;
mod made_up;
mod offers;
mod schema;
mod serve;
mod server;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_store::{AppId, Code, Error, Result, content_hash};

use self::server::Server;
pub use self::{
    fixtures::holds,
    list::{Annotations, ListedTool, ToolList},
    offers::{StandInDetail, StandInOffer, StandInTool},
    serve::Served,
};
use crate::{Lab, experiment::Experiment};

/// What an experiment names, as `{ connection = "github" }` or `{ app = "plants" }`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StandIn {
    Connection(String),
    App(AppId),
}

/// The real connections and apps. Nothing here may start a server or read an app's data.
pub trait Originals: Send + Sync {
    /// Each with its name as the person sees it.
    fn all(&self) -> Result<Vec<(StandIn, String)>>;

    /// None if this machine does not know its tools.
    fn tools(&self, of: &StandIn) -> Result<Option<ToolList>>;
}

/// An experiment's stand-ins with their fixtures, read once for all the runs of a batch.
#[derive(Default)]
pub struct StandIns {
    servers: Vec<Server>,
}

impl StandIn {
    /// As a client of the real one would call it.
    fn server(&self) -> String {
        match self {
            Self::Connection(name) => name.clone(),
            Self::App(app) => whittle_mcp::app_server(app),
        }
    }

    /// Of its folder of fixtures, and the first part of its tools' names.
    fn key(&self) -> String {
        whittle_mcp::plain_name(&self.server()).to_ascii_lowercase()
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connection(name) => write!(f, "the connection {name}"),
            Self::App(app) => write!(f, "the app {app}"),
        }
    }
}

impl StandIns {
    /// It changes with anything that could change what a model is offered or answered.
    pub fn fingerprint(&self) -> String {
        let of = |server: &Server| json!([server.of, server.tools]).to_string();
        content_hash(self.servers.iter().map(of))
    }
}

impl Lab {
    pub fn supply_originals(&self, originals: impl Originals + 'static) {
        self.originals.get_or_init(|| Box::new(originals));
    }

    pub fn stand_ins(&self, experiment: &Experiment) -> Result<StandIns> {
        load(self.originals(), experiment)
    }

    fn originals(&self) -> Option<&dyn Originals> {
        self.originals.get().map(|originals| &**originals)
    }
}

fn load(originals: Option<&dyn Originals>, experiment: &Experiment) -> Result<StandIns> {
    let mut servers: Vec<Server> = Vec::new();
    for stand_in in &experiment.stand_ins {
        if let Some(other) = servers.iter().find(|other| other.of.key() == stand_in.key()) {
            let message = format!("`stand_ins` has {} and {stand_in}, which share a name. Remove one.", other.of);
            return Err(Error::new(Code::Invalid, message));
        }
        let mut server = Server::find(originals, stand_in, experiment)?;
        server.clear(experiment.classification)?;
        server.read_fixtures()?;
        servers.push(server);
    }
    Ok(StandIns { servers })
}

/// Whether a check's `name` means the tool that was `called`: with its server or without, or as Claude Code spells it.
pub fn is_named(called: &str, name: &str) -> bool {
    let (called, name) = (called.to_ascii_lowercase(), whittle_mcp::plain_name(name).to_ascii_lowercase());
    called == name || name.strip_prefix("mcp__") == Some(&called) || called.ends_with(&format!("__{name}"))
}
