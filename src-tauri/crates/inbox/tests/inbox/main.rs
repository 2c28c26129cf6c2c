//! The inbox on a real database, with a clock that stands at Wednesday 6 January 2027.

mod captures;
mod commitments;
mod dates;

use std::sync::Arc;

use tempfile::TempDir;
use whittle_inbox::{Commitment, Inbox, TypedCommitment};
use whittle_locale::Region;
use whittle_store::{Clock, ProjectId, Root, Store};

struct Desk {
    inbox: Arc<Inbox>,
    store: Arc<Store>,
    _folder: TempDir,
}

impl Desk {
    fn new(locale: &str) -> Self {
        let (folder, region) = (tempfile::tempdir().unwrap(), Region::new(locale).unwrap());
        let clock = Clock::stopped("2027-01-06T23:30-08:00[America/Los_Angeles]".parse().unwrap());
        let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), clock).unwrap();
        Self { inbox: Inbox::new(store.clone(), move || region), store, _folder: folder }
    }

    fn commit(&self, text: &str, project: Option<ProjectId>) -> Commitment {
        self.inbox.commit(&TypedCommitment { text: text.into(), project, ..TypedCommitment::default() }).unwrap()
    }

    fn pass_days(&self, days: i64) {
        self.store.clock.advance(jiff::SignedDuration::from_hours(24 * days));
    }
}
