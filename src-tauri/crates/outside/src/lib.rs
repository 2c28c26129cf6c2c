//! The host's side of each capability: what an app's `external` can reach, and no more.
//! Every method asks what is granted at that moment, so a revocation holds in the middle of a call.

mod fetch;
mod folder;
mod model;
mod other_app;

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Handle;
use whittle_apps::{
    Apps, Capabilities, FetchRequest, FetchResponse, FolderEntry, ModelQuestion, Outing, grants::Grants,
};
use whittle_costs::Costs;
use whittle_gate::{Caller, Gate};
use whittle_models::Models;
use whittle_net::{Guard, system_resolver};
use whittle_store::{AppId, Code, Error, Result, Store};

use crate::folder::Folder;

/// Shows an app's notification, given the app, its name, a title and a body.
pub type Notify = Box<dyn Fn(&AppId, &str, &str, &str) -> Result<()> + Send + Sync>;

/// Whether the person asked for this caller's work just now, which no budget then holds back.
pub type ByHand = Box<dyn Fn(Caller) -> bool + Send + Sync>;

pub struct Outside {
    store: Arc<Store>,
    gate: Arc<Gate>,
    /// Weak, because the apps hold this.
    apps: Weak<Apps>,
    models: Arc<Models>,
    costs: Arc<Costs>,
    by_hand: ByHand,
    grants: Grants,
    guard: Guard,
    notify: Notify,
    runtime: Handle,
    /// Held while tokens are set aside, so that two calls cannot both take the day's last.
    budget: Mutex<()>,
}

impl Outside {
    /// Touches no file, keychain or network.
    pub fn new(
        store: Arc<Store>,
        gate: Arc<Gate>,
        apps: &Arc<Apps>,
        models: Arc<Models>,
        (costs, by_hand): (Arc<Costs>, ByHand),
        notify: Notify,
        runtime: Handle,
    ) -> Arc<Self> {
        let (grants, guard, apps) = (apps.grants(), Guard::new(system_resolver()), Arc::downgrade(apps));
        Arc::new(Self {
            store,
            gate,
            apps,
            models,
            costs,
            by_hand,
            grants,
            guard,
            notify,
            runtime,
            budget: Mutex::default(),
        })
    }

    fn apps(&self) -> Result<Arc<Apps>> {
        self.apps.upgrade().ok_or_else(stopped)
    }

    /// Blocks until the work ends, or the call is stopped or out of time.
    fn wait<T>(&self, outing: &Outing<'_>, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = outing.stop.cancelled() => Err(stopped()),
                () = tokio::time::sleep_until(outing.deadline.into()) => {
                    Err(Error::new(Code::Limit, "The operation ran out of time while it waited. Do less in one call."))
                }
                outcome = work => outcome,
            }
        })
    }

    fn folder(&self, outing: &Outing<'_>, name: &str) -> Result<Folder> {
        let granted = self.grants.of(&outing.app)?;
        let is_declared = granted.declared.folders.iter().any(|folder| folder.name == name);
        let found = granted.folders.into_iter().find(|folder| folder.name == name);
        let found = found.ok_or_else(|| not_granted(&format!("use the folder {name:?}"), is_declared))?;
        Folder::open(found, self.store.root.path())
    }
}

impl Capabilities for Outside {
    fn fetch(&self, outing: &Outing<'_>, request: FetchRequest) -> Result<FetchResponse> {
        fetch::fetch(self, outing, request)
    }

    fn read_file(&self, outing: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<u8>> {
        self.folder(outing, folder)?.read(path)
    }

    fn write_file(&self, outing: &Outing<'_>, folder: &str, path: &str, bytes: &[u8]) -> Result<()> {
        self.folder(outing, folder)?.write(path, bytes)
    }

    fn list_files(&self, outing: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<FolderEntry>> {
        self.folder(outing, folder)?.list(path)
    }

    fn notify(&self, outing: &Outing<'_>, title: &str, body: &str) -> Result<()> {
        let granted = self.grants.of(&outing.app)?;
        if !granted.notify {
            return Err(not_granted("notify you", granted.declared.notify.is_some()));
        }
        // The name heads the notification, where it must not pass for Whittle's own. Other scripts have look-alikes.
        let name = self.apps()?.get(&outing.app)?.name;
        let could_pose = !name.is_ascii() || name.to_lowercase().contains("whitt");
        (self.notify)(&outing.app, &if could_pose { format!("Your app {name}") } else { name }, title, body)
    }

    fn ask_model(&self, outing: &Outing<'_>, question: ModelQuestion) -> Result<String> {
        model::ask(self, outing, question)
    }

    fn call_app(&self, outing: &Outing<'_>, app: &AppId, operation: &str, input: &Value) -> Result<String> {
        other_app::call(self, outing, app, operation, input)
    }
}

fn not_granted(act: &str, is_declared: bool) -> Error {
    let advice = if is_declared {
        "Grant it in the app's Permissions."
    } else {
        "It has to ask for that first, under [capabilities] in app.toml."
    };
    Error::new(Code::Denied, format!("This app may not {act}. {advice}"))
}

fn stopped() -> Error {
    Error::new(Code::Cancelled, "Stopped.")
}
