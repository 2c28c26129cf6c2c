//! The one door to models: routes and their keys, the routing policy, and one `chat` for every provider.
//!
//! [`Models::chat`] takes a [`Cleared`], which only the policy makes, so sending around the policy does not compile.

mod calls;
mod catalog;
mod chat;
mod edits;
mod environment;
mod error;
mod first_run;
mod health;
mod keys;
mod message;
mod policy;
mod presets;
mod route;
mod settings;
mod voice;
mod window;
mod wire;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

pub use environment::Environment;
pub use error::ModelError;
pub use health::RouteHealth;
pub use message::{Audio, Echo, Ending, Message, Progress, Reply, Request, ToolCall, ToolSpec};
use parking_lot::Mutex;
pub use policy::{Cleared, Confirmation};
pub use settings::{
    KeyStatus, ListedModel, ModelSettings, PolicySummary, RouteForm, RouteOffer, RoutePreset, RouteSummary,
    RoutingPreview, RoutingVerdict, TierModel,
};
pub use whittle_gate::Usage;
use whittle_net::Net;
use whittle_store::{Result, Store, config::Config};
pub use whittle_store::{
    config::{Location, Machine, ModelId, RouteKind},
    keychain::Key,
};
pub use wire::Spent;

pub struct Models {
    store: Arc<Store>,
    environment: Environment,
    keys: Arc<keys::Keys>,
    net: Net,
    /// Models that Ollama has said it runs on another host, whatever their names.
    forwarded: Mutex<HashSet<ModelId>>,
    /// Contexts in tokens, as providers have stated them.
    windows: Mutex<HashMap<ModelId, u32>>,
}

impl Models {
    /// Touches no file, keychain or network.
    pub fn new(store: Arc<Store>, environment: Environment) -> Arc<Self> {
        let keys = Arc::new(keys::Keys::new(&store, environment.keychain));
        Arc::new(Self {
            store,
            environment,
            keys,
            net: Net::default(),
            forwarded: Mutex::default(),
            windows: Mutex::default(),
        })
    }

    fn config(&self) -> Result<Config> {
        Config::load(&self.store.root)
    }
}

/// Runs disk and keychain work off the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.expect("blocking work panicked or the runtime is gone")
}
