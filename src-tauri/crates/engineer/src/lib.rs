//! The engineer: turns a request into a spec and a live app, and a request for a change into a draft to review.
//! Each command returns at once. The work goes on in the background, and announces `Change::Build` or `Change::Draft`.

mod build;
mod building;
mod change;
mod construct;
mod edit;
mod first;
mod go_on;
pub mod guest;
mod hunk;
mod instructions;
mod interview;
mod job;
mod learning;
mod losses;
mod mend;
mod names;
mod plan;
mod proof;
mod reading;
mod records;
mod scaffold;
mod sight;
mod sketch;
mod spec;
mod state;
mod stepwise;
mod terms;
mod turn;
mod web;
mod work;

use std::{sync::Arc, time::Duration};

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use whittle_apps::Apps;
use whittle_gate::Gate;
use whittle_models::Models;
use whittle_runner::Runs;
use whittle_store::{Code, Error, Result, Store};

pub use build::*;
pub use change::types::*;
pub use instructions::ExtraInstructions;
pub use learning::{Knowledge, Study};
pub use plan::types::*;
use records::Records;
pub use spec::*;
pub use terms::Terms;
pub use work::*;

/// In characters, for a request, an answer or feedback.
const LONGEST_TEXT: usize = 20_000;
/// A model call stops at once and a check does not, so Stop waits only this long to report that it has stopped.
const STOP_WAIT: Duration = Duration::from_secs(2);

pub struct Engineer {
    store: Arc<Store>,
    gate: Arc<Gate>,
    apps: Arc<Apps>,
    models: Arc<Models>,
    runs: Arc<Runs>,
    runtime: Handle,
    closing: CancellationToken,
    builds: Records<state::State>,
    changes: Records<change::State>,
    web: std::sync::OnceLock<Arc<whittle_web::Web>>,
    studies: learning::Studies,
}

impl Engineer {
    /// Work that the last host left in flight is marked as failed. It never restarts by itself.
    pub fn open(
        store: Arc<Store>,
        gate: Arc<Gate>,
        apps: Arc<Apps>,
        models: Arc<Models>,
        runs: Arc<Runs>,
        runtime: Handle,
    ) -> Result<Arc<Self>> {
        let closing = CancellationToken::new();
        let builds = Records::new(store.clone(), closing.clone());
        let changes = Records::new(store.clone(), closing.clone());
        let studies = Default::default();
        let web = Default::default();
        let engineer = Self { web, store, gate, apps, models, runs, runtime, closing, builds, changes, studies };
        engineer.recover_reviews()?;
        engineer.lessons().recover()?;
        engineer.recover_builds()?;
        engineer.recover_changes()?;
        Ok(Arc::new(engineer))
    }

    /// Stops all work and waits for it to be recorded. Call it before the runtime ends.
    pub fn shutdown(&self) {
        self.closing.cancel();
        self.builds.wait_for_all();
        self.changes.wait_for_all();
        self.studies.wait_for_all();
    }
}

fn words<'a>(text: &'a str, if_empty: &str) -> Result<&'a str> {
    match text.trim() {
        "" => Err(Error::new(Code::Invalid, if_empty)),
        text if text.chars().count() > LONGEST_TEXT => {
            Err(Error::new(Code::Limit, format!("That is over {LONGEST_TEXT} characters. Say it more briefly.")))
        }
        text => Ok(text),
    }
}

fn needs_no_retry(noun: &str) -> Error {
    Error::new(Code::Conflict, format!("This {noun} has not failed or been stopped, so it needs no retry."))
}
