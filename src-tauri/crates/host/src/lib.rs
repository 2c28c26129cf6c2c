//! The host: it owns a data root, wires the features together, and answers commands from the window and the socket.

mod automations;
mod bots;
mod chosen;
mod claim;
mod connection;
mod desktop;
mod doctor;
mod feed;
mod handler;
mod lifetime;
mod logging;
#[cfg(all(test, target_os = "linux"))]
mod month;
mod needs;
mod notices;
mod originals;
mod reminders;
mod restore;
mod spending;
mod tasks;
mod today;
mod toolboxes;
mod updates;
mod upkeep;
mod wiring;
mod workbench;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
    thread,
};

use parking_lot::Mutex;
use serde_json::value::RawValue;
use tokio::runtime::Runtime;
use whittle_api::{HostStatus, Presence, commands, wire};
use whittle_apps::Apps;
use whittle_ask::Ask;
use whittle_checkins::Bots;
use whittle_clones::Clones;
use whittle_connections::Connections;
use whittle_costs::Costs;
use whittle_documents::Reader;
use whittle_engineer::Engineer;
use whittle_eval::Evaluations;
use whittle_gate::{Caller, Gate, Place};
use whittle_inbox::Inbox;
use whittle_items::Items;
use whittle_lab::Lab;
use whittle_library::Library;
use whittle_models::Models;
use whittle_pings::Pings;
use whittle_platform::socket;
use whittle_projects::Projects;
use whittle_research::Research;
use whittle_runner::Runs;
use whittle_schedule::Scheduler;
use whittle_skills::Skills;
use whittle_store::{Code, Error, Result, Store};
use whittle_traces::Traces;
use whittle_voice::Voice;
use whittle_web::Web;
use whittle_workflows::Workflows;

pub use claim::{Claim, claim};
pub use desktop::{Desktop, Dialog, Glance, Notice, Preferences, Question};
pub use reminders::Reminders;
pub use restore::{choose_backup, restore_root};
pub use updates::{Offer, Publisher, Updater};

use crate::{feed::Feed, handler::Session, lifetime::Lifetime, upkeep::Upkeep};

pub struct Host {
    store: Arc<Store>,
    gate: Arc<Gate>,
    apps: Arc<Apps>,
    models: Arc<Models>,
    runs: Arc<Runs>,
    costs: Arc<Costs>,
    ask: Arc<Ask>,
    connections: Arc<Connections>,
    bots: Arc<Bots>,
    items: Arc<Items>,
    engineer: Arc<Engineer>,
    evaluations: Arc<Evaluations>,
    lab: Arc<Lab>,
    web: Arc<Web>,
    library: Arc<Library>,
    projects: Arc<Projects>,
    inbox: Arc<Inbox>,
    research: Arc<Research>,
    skills: Arc<Skills>,
    clones: Arc<Clones>,
    voice: Voice,
    workflows: Arc<Workflows>,
    scheduler: Arc<Scheduler>,
    reminders: Arc<Reminders>,
    traces: Arc<Traces>,
    runtime: Runtime,
    presence: Presence,
    notifier: notices::Notifier,
    pings: Arc<Pings>,
    lifetime: Arc<Lifetime>,
    upkeep: Upkeep,
    updates: updates::Updates,
    /// The file that the person last picked to import, which the window can then use without naming it.
    chosen_archive: Mutex<Option<PathBuf>>,
    pub chosen: chosen::Chosen,
    reader: Reader,
    started_at: i64,
}

impl Host {
    /// Lends the host the desktop, which hears of every change from then on. Only the first call counts.
    pub fn attach(self: &Arc<Self>, desktop: impl Desktop + 'static) {
        if self.notifier.desktop.set(Box::new(desktop)).is_ok() {
            self.gate.approvals.attend_always();
            let (host, feed) = (self.clone(), Feed::of(&self.store));
            thread::spawn(move || notices::relay(&host, &feed));
        }
    }

    /// Starts answering on the socket, the schedules and the upkeep.
    pub fn listen(self: &Arc<Self>) -> Result<()> {
        let listener =
            socket::listen(self.store.root.path()).map_err(Error::file("listen in", self.store.root.path()))?;
        handler::traces::start(self)?;
        self.lab.scratch.sweep();
        self.engineer.resume_plans()?;
        automations::start(self);
        reminders::start(self);
        notices::start(self);
        let host = self.clone();
        thread::spawn(move || connection::accept_all(&host, &listener));
        let host = self.clone();
        thread::spawn(move || host.upkeep.run(&host));
        Ok(())
    }

    /// Runs a command from the window. It blocks.
    pub fn command(&self, request: &wire::Request<'_>) -> Result<Box<RawValue>> {
        let _turn = self.lifetime.turn()?;
        self.run(Caller::Person(Place::Window), request)
    }

    pub fn status(&self) -> Result<HostStatus> {
        Ok(HostStatus {
            version: wire::VERSION.into(),
            pid: std::process::id(),
            root: self.store.root.path().display().to_string(),
            presence: self.presence,
            started_at: self.started_at,
            clients: self.lifetime.clients(),
            apps: self.apps.count()?,
            builds_running: self.engineer.list()?.iter().filter(|build| build.working).count() as u32,
            changes_running: self.engineer.changes()?.iter().filter(|change| change.work.working).count() as u32,
            answers_running: self.ask.running() as u32,
            evaluations_running: self.evaluations.running() as u32,
            batches_running: self.lab.running(),
        })
    }

    /// Prepares the sandbox if there is an app, so that the first one opens quickly. It blocks.
    pub fn warm(&self) {
        if self.apps.count().is_ok_and(|count| count > 0) {
            self.apps.warm();
        }
    }

    /// Makes [`Self::run_until_stopped`] return.
    pub fn stop(&self) {
        self.lifetime.stop();
    }

    /// Blocks until the host is told to stop or has no reason to stay, and then puts its work in order. The process
    /// should end next, which releases the root.
    pub fn run_until_stopped(&self) {
        let is_busy = || self.upkeep.busy() || self.workflows.busy() || self.library.busy();
        self.lifetime.wait(|| is_busy() || self.status().is_ok_and(|status| status.working()));
        self.lifetime.ended.call_once(|| {
            self.scheduler.stop();
            self.updates.shutdown();
            self.research.shutdown();
            self.clones.stop();
            self.pings.stop();
            self.bots.shutdown();
            self.ask.shutdown();
            self.lab.shutdown();
            self.apps.stop_externals();
            // A call that waits for an approval has not begun, so there is nothing of it to finish.
            self.lifetime.drain(self.gate.approvals.pending().len());
            self.connections.shutdown();
            self.engineer.shutdown();
            self.evaluations.shutdown();
            self.workflows.shutdown();
            self.scheduler.finish();
            self.reminders.finish();
            self.apps.close();
            self.bots.flush();
            self.gate.ledger.flush();
            tracing::info!("stopped");
        });
    }

    fn run(&self, caller: Caller, request: &wire::Request<'_>) -> Result<Box<RawValue>> {
        let session = Session::admit(self, caller, &request.command)?;
        contained(&request.command, || commands::dispatch(&session, request))
    }

    fn desktop(&self) -> Result<&dyn Desktop> {
        let missing = || Error::new(Code::Unavailable, "Whittle is running with no window. Run `whittle` to open it.");
        self.notifier.desktop.get().map(Box::as_ref).ok_or_else(missing)
    }
}

/// A panic fails its own command and no other.
fn contained<T>(command: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = format!("`{command}` failed inside Whittle. Please report it, with host.log from the data root.");
        Err(Error::new(Code::Internal, message))
    });
    // A message can hold the person's values, so only the code is logged.
    result.inspect_err(|error| {
        if matches!(error.code, Code::Internal | Code::Storage) {
            tracing::error!(command, code = ?error.code, "a command failed");
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_failure_of_its_command() {
        let error = contained::<()>("page", || panic!("a bug")).unwrap_err();
        assert_eq!(error.code, Code::Internal);
        assert!(error.message.starts_with("`page` failed"));
    }
}
