//! The web with the real gate and guard. One loopback server stands in for every engine and page.

mod asking;
mod feeds;
mod pages;
mod searching;

use std::{net::Ipv4Addr, sync::Arc};

use tokio_util::sync::CancellationToken;
use whittle_gate::{Caller, Gate, Place};
use whittle_net::Guard;
use whittle_scripted_model::ScriptedModel;
use whittle_store::{Clock, Result, Root, Store, keychain::Keychain};
use whittle_web::{Asker, Page, Results, SearchEngine, Surroundings, Web};

const KEY: &str = "BSA-made-up-key";

struct World {
    server: ScriptedModel,
    gate: Arc<Gate>,
    web: Arc<Web>,
    stop: CancellationToken,
    _runtime: tokio::runtime::Runtime,
    _folder: tempfile::TempDir,
}

impl World {
    /// `docs.test` counts as public. Every other name leads to the same server, as the private address that it is.
    fn new(engine: SearchEngine) -> Self {
        let (server, folder) = (ScriptedModel::start([]), tempfile::tempdir().unwrap());
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let guard = Guard::new(Arc::new(|_| Ok(vec![Ipv4Addr::LOCALHOST.into()])));
        let guard = guard.pinning("docs.test", server.origin()["http://".len()..].parse().unwrap());
        let surroundings = Surroundings { guard, keychain: Keychain::Absent, key: KEY.to_owned().try_into().ok() };
        let web = Web::new(store, gate.clone(), runtime.handle().clone(), surroundings);
        web.choose(engine, Some(server.origin())).unwrap();
        Self { server, gate, web, stop: CancellationToken::new(), _runtime: runtime, _folder: folder }
    }

    fn at(&self, host: &str, path: &str) -> String {
        self.server.origin().replace("127.0.0.1", host) + path
    }

    fn person(&self) -> Asker<'_> {
        Asker { caller: Caller::Person(Place::Window), seen: None, stop: &self.stop }
    }

    fn search(&self, query: &str) -> Result<Results> {
        self.web.search(self.person(), query)
    }

    fn read(&self, path: &str) -> Result<Page> {
        self.web.read(self.person(), &self.at("docs.test", path))
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "wanted {parts:?} in:\n{text}");
}
