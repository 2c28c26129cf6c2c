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

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use whittle_library::Library;
use whittle_net::Guard;
use whittle_store::{Change, Store};

pub use entries::{FeedEntry, ResearchEntryId};
pub use feeds::{Feed, FeedChanges, FeedId};
pub use opml::FeedsImported;
pub use refresh::FeedsRefreshed;
pub use review::{Promoted, StagedEntry, StagedOrigin};
pub use scan::{ScanFinding, ScanRule};

pub struct Research {
    store: Arc<Store>,
    library: Arc<Library>,
    runtime: Handle,
    public: Guard,
    own_network: Guard,
    /// Held while entries change state, which spans the database and the library.
    filing: Mutex<()>,
    /// Of the requests under way.
    stop: Mutex<CancellationToken>,
}

impl Research {
    /// Touches no file or network. `public` guards every address but those on the person's own network.
    pub fn new(store: Arc<Store>, library: Arc<Library>, runtime: Handle, public: Guard) -> Arc<Self> {
        let (own_network, filing, stop) = (Guard::for_own_server(), Mutex::default(), Mutex::default());
        Arc::new(Self { store, library, runtime, public, own_network, filing, stop })
    }

    /// Ends the requests under way. What has arrived is kept.
    pub fn stop(&self) {
        std::mem::take(&mut *self.stop.lock()).cancel();
    }

    fn announce(&self) {
        self.store.changes.announce(Change::Research);
    }
}

macro_rules! sql_as_number {
    ($type:ty) => {
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, assign: rusqlite::types::Assign<'_>) -> rusqlite::Result<()> {
                rusqlite::ToSql::to_sql(&self.0, assign)
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                u32::column_result(value).map(Self)
            }
        }
    };
}

sql_as_number!(FeedId);
sql_as_number!(ResearchEntryId);
