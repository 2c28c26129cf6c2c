//! Apps: their format and its check, their data, pages and releases.

mod activate;
mod builtin;
mod catalog;
mod check;
mod data;
mod draft;
mod dry_run;
pub mod edits;
pub mod fields;
pub mod grants;
pub mod history;
mod input;
mod kind;
pub mod layout;
mod live;
mod locale;
mod manifest;
pub mod offers;
mod order;
pub mod ownership;
mod page;
mod precheck;
mod problem;
mod reach;
mod region;
mod release;
pub mod reminders;
pub mod reshape;
mod review;
mod running;
pub mod schemas;
mod sdk;
mod session;
pub mod sheets;
pub mod signature;
mod source;
mod starters;
mod topics;
pub mod trial;
pub mod view;
pub mod witness;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use whittle_gate::Gate;
use whittle_sandbox::Sandbox;
use whittle_store::{Result, Store};

pub use activate::{FIRST_ACTIVATION, InstallOptions, Installed};
pub use catalog::{App, PageLink};
pub use check::{ExampleResult, Report};
pub use data::{
    SqlRows,
    impact::{ColumnImpact, Impact, TableImpact, ValueSample},
    try_sql,
};
pub use draft::EDIT_DRAFT;
pub use kind::Kind;
pub use live::Target;
pub use manifest::ICONS;
pub use problem::{Problem, ProblemKind, suggest};
pub use reach::{Capabilities, FetchRequest, FetchResponse, FolderEntry, MAX_BODY_BYTES, ModelQuestion, Outing};
pub use region::LocaleSettings;
pub use review::*;
pub use running::OperationSummary;
pub use sdk::REFERENCE;
pub use source::Source;
pub use starters::Starter;
pub use topics::{TOPICS, Topic};

/// Every app of one data root. All methods block.
pub struct Apps {
    store: Arc<Store>,
    gate: Arc<Gate>,
    sandbox: Sandbox,
    open: live::Open,
    ownership: ownership::Locks,
    outings: reach::Outings,
    previews: live::Open,
    sheets: sheets::State,
    chosen: region::Chosen,
    witness: witness::Witness,
}

impl Apps {
    pub fn open(store: Arc<Store>, gate: Arc<Gate>) -> Result<Arc<Self>> {
        let cache = Self::cache_of(&store.root);
        Self::open_with_cache(store, gate, cache)
    }

    /// `WHITTLE_CACHE` lets several roots share one cache.
    pub fn cache_of(root: &whittle_store::Root) -> PathBuf {
        std::env::var_os("WHITTLE_CACHE").map_or_else(|| root.cache(), PathBuf::from)
    }

    pub fn open_with_cache(store: Arc<Store>, gate: Arc<Gate>, cache: PathBuf) -> Result<Arc<Self>> {
        let apps = Self {
            store,
            gate,
            sandbox: Sandbox::new(cache),
            open: live::Open::default(),
            ownership: Default::default(),
            outings: Default::default(),
            previews: live::Open::default(),
            sheets: Default::default(),
            chosen: Default::default(),
            witness: Default::default(),
        };
        let grants = apps.grants();
        apps.gate.standing.bind_to(move |app| Ok(grants.of(app)?.fingerprint()));
        apps.recover_folders();
        apps.finish_interrupted_activations()?;
        apps.relist_after_crash()?;
        Ok(Arc::new(apps))
    }

    /// Does what the next call would otherwise begin with.
    pub fn tidy(&self) {
        self.sandbox.tidy();
    }

    /// Prepares the sandbox ahead of need.
    pub fn warm(&self) {
        self.sandbox.warm();
        LazyLock::force(&sdk::MODULES);
    }

    /// Folds each open database's log into its file, so that the next start has nothing to recover.
    pub fn close(&self) {
        self.stop_externals();
        self.open.close_all();
        self.previews.close_all();
    }

    /// Touches no app's data.
    pub fn check(&self, source: &Source) -> Report {
        check::check(&self.sandbox, source, None)
    }

    /// As [`Self::check`], and marks the examples that assert nothing of the app.
    pub fn check_closely(&self, source: &Source) -> Report {
        check::check_fully(&self.sandbox, source, None).report
    }

    pub fn is_damaged(&self, app: &whittle_store::AppId) -> bool {
        data::rewind::is_damaged(&self.data_path(app))
    }

    pub fn check_folder(&self, folder: &Path) -> Result<Report> {
        Ok(self.check(&Source::read(folder)?))
    }
}
