//! Feeds, and the staged review of what they and agents bring. Nothing that waits there is in the library, so no
//! search and no agent can reach it.

mod entries;
mod feeds;
mod fetch;
mod note;
mod opml;
mod refresh;
mod review;
mod scan;
mod shelf;
mod toolbox;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use whittle_library::Library;
use whittle_net::Guard;
use whittle_store::{Change, Store, sql_as_number};

pub use entries::{FeedEntry, ResearchEntryId};
pub use feeds::{Feed, FeedChanges, FeedId};
pub use opml::FeedsImported;
pub use refresh::FeedsRefreshed;
pub use review::{Promoted, StagedEntry, StagedOrigin};
pub use scan::{ScanFinding, ScanRule};

/// What the person can wait for, and stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FeedWork {
    Adding,
    Refreshing,
    Promoting,
}

pub struct Research {
    store: Arc<Store>,
    library: Arc<Library>,
    runtime: Handle,
    public: Guard,
    own_network: Guard,
    /// Held while entries change state, which spans the database and the library.
    filing: Mutex<()>,
    /// Ends every request. The schedule's heed nothing else.
    closing: CancellationToken,
    stops: Mutex<HashMap<FeedWork, CancellationToken>>,
}

impl Research {
    /// Touches no file or network. `public` guards every address but those on the person's own network.
    pub fn new(store: Arc<Store>, library: Arc<Library>, runtime: Handle, public: Guard) -> Arc<Self> {
        let (own_network, (filing, closing, stops)) = (Guard::for_own_server(), Default::default());
        Arc::new(Self { store, library, runtime, public, own_network, filing, closing, stops })
    }

    /// Ends the requests of that work. What has arrived is kept.
    pub fn stop(&self, work: FeedWork) {
        if let Some(stop) = self.stops.lock().remove(&work) {
            stop.cancel();
        }
    }

    pub fn shutdown(&self) {
        self.closing.cancel();
    }

    fn stop_of(&self, work: FeedWork) -> CancellationToken {
        self.stops.lock().entry(work).or_insert_with(|| self.closing.child_token()).clone()
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Research);
    }
}

sql_as_number!(FeedId, ResearchEntryId);
