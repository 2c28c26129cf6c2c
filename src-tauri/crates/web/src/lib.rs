//! Searching the web and reading its pages, as text. Every request passes the gate first, and blocks.
//! An error holds only Whittle's words and the asker's, never a server's, so being told of one is not reading the web.

pub mod feed;
pub mod html;
mod page;
pub mod quote;
mod search;
mod settings;

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use whittle_gate::{Caller, Gate, Seen, WebPermit, WebRead, WebTarget};
use whittle_net::{Guard, system_resolver};
use whittle_store::{
    Code, Error, Result, Store,
    config::{self, Config},
    keychain::{Key, Keychain},
};

pub use page::{Page, address, decode};
pub use search::{Hit, Results};
pub use settings::{KEY_VARIABLE, WebKey, WebSettings};
pub use whittle_store::config::SearchEngine;

/// What the web is reached through.
pub struct Surroundings {
    pub guard: Guard,
    pub keychain: Keychain,
    /// From the environment.
    pub key: Option<Key>,
}

impl Surroundings {
    pub fn system() -> Self {
        let key = std::env::var(KEY_VARIABLE).ok().and_then(|key| key.try_into().ok());
        Self { guard: Guard::new(system_resolver()), keychain: Keychain::System, key }
    }
}

#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub caller: Caller,
    pub seen: Option<Seen>,
    pub stop: &'a CancellationToken,
}

pub struct Web {
    store: Arc<Store>,
    gate: Arc<Gate>,
    runtime: Handle,
    surroundings: Surroundings,
    /// For an engine at an address that the person gave.
    own_server: Guard,
}

impl Web {
    /// Touches no file, keychain or network.
    pub fn new(store: Arc<Store>, gate: Arc<Gate>, runtime: Handle, surroundings: Surroundings) -> Arc<Self> {
        Arc::new(Self { store, gate, runtime, surroundings, own_server: Guard::for_own_server() })
    }

    /// A config that cannot be read turns nothing on.
    pub fn is_on(&self) -> bool {
        self.config_if_on().is_ok()
    }

    fn config(&self) -> Result<config::Web> {
        Ok(Config::load(&self.store.root)?.web)
    }

    fn config_if_on(&self) -> Result<config::Web> {
        let off = || Error::new(Code::Config, "The web is off. Turn it on in Settings, or with `whittle web on`.");
        Some(self.config()?).filter(|config| config.on).ok_or_else(off)
    }

    /// `config` is what the question is asked under.
    fn send<T>(
        &self,
        Asker { caller, seen, stop }: Asker<'_>,
        config: &config::Web,
        target: WebTarget<'_>,
        request: impl AsyncFnOnce(&WebPermit) -> Result<T>,
    ) -> Result<T> {
        self.gate.pass_web(WebRead { caller, target, seen }, |permit| {
            if self.config_if_on()? != *config {
                let message = "The web's settings changed while this waited, so it was not sent. Ask again.";
                return Err(Error::new(Code::Conflict, message));
            }
            let outcome = self.runtime.block_on(stop.run_until_cancelled(request(permit)));
            outcome.unwrap_or_else(|| Err(Error::new(Code::Cancelled, "Stopped.")))
        })
    }
}

/// Empty if there is none.
pub fn header<'a>(fetched: &'a whittle_net::Fetched, name: &str) -> &'a str {
    fetched.headers.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
}
