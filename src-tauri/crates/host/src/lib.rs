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
use whittle_connections::Connections;
use whittle_costs::Costs;
use whittle_engineer::Engineer;
use whittle_eval::Evaluations;
use whittle_gate::{Caller, Gate, Place};
use whittle_items::Items;
use whittle_models::{Environment, Models};
use whittle_outside::{Notify, Outside};
use whittle_platform::socket;
use whittle_runner::{Runs, Toolbox};
use whittle_schedule::Scheduler;
use whittle_store::{Clock, Code, Error, Result, Root, Store};
use whittle_tools::{AppTools, RunTools};
use whittle_web::{Surroundings, Web};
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
    lab: Arc<whittle_lab::Lab>,
    web: Arc<Web>,
    library: Arc<whittle_library::Library>,
    projects: Arc<whittle_projects::Projects>,
    inbox: Arc<whittle_inbox::Inbox>,
    research: Arc<whittle_research::Research>,
    skills: Arc<whittle_skills::Skills>,
    clones: Arc<whittle_clones::Clones>,
    voice: whittle_voice::Voice,
    workflows: Arc<Workflows>,
    scheduler: Arc<Scheduler>,
    reminders: Arc<Reminders>,
    traces: Arc<whittle_traces::Traces>,
    runtime: Runtime,
    presence: Presence,
    notifier: notices::Notifier,
    pings: Arc<whittle_pings::Pings>,
    lifetime: Arc<Lifetime>,
    upkeep: Upkeep,
    updates: updates::Updates,
    /// The file that the person last picked to import, which the window can then use without naming it.
    chosen_archive: Mutex<Option<PathBuf>>,
    pub chosen: chosen::Chosen,
    reader: whittle_documents::Reader,
    started_at: i64,
}

impl Host {
    /// Takes the root's lock. This is on the way to the first paint, so anything slow waits until it is needed.
    fn open(root: Root, presence: Presence, clock: Clock) -> Result<Arc<Self>> {
        let store = Store::open(root, clock)?;
        logging::start(&store.root)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = runtime.map_err(cannot_start)?;
        let lifetime = Arc::new(Lifetime::new(presence == Presence::Transient));
        lifetime.stop_on_signals(&runtime).map_err(cannot_start)?;
        let notifier = notices::Notifier::open(&store)?;
        let items = Arc::new(Items(store.clone()));
        let gate = Gate::open(store.clone())?;
        let apps = Apps::open(store.clone(), gate.clone())?;
        let models = Models::new(store.clone(), Environment::system());
        let costs = Costs::open(store.clone(), gate.clone())?;
        let to_person = notifier.clone();
        let notify: Notify = Box::new(move |app, name, title, body| to_person.of_app(app, name, title, body));
        let runs = Runs::new(store.clone(), gate.clone(), models.clone(), costs.clone(), runtime.handle().clone());
        let engineer = Engineer::open(
            store.clone(),
            gate.clone(),
            apps.clone(),
            models.clone(),
            runs.clone(),
            runtime.handle().clone(),
        )?;
        let web = Web::new(store.clone(), gate.clone(), runtime.handle().clone(), Surroundings::system());
        engineer.supply_web(web.clone());
        let evaluations = Evaluations::new(whittle_eval::Parts {
            store: store.clone(),
            gate: gate.clone(),
            models: models.clone(),
            costs: costs.clone(),
            runs: runs.clone(),
            runtime: runtime.handle().clone(),
        });
        let lab = whittle_lab::Lab::new(whittle_lab::Parts {
            store: store.clone(),
            gate: gate.clone(),
            models: models.clone(),
            costs: costs.clone(),
            runs: runs.clone(),
            runtime: runtime.handle().clone(),
        });
        let library = whittle_library::Library::new(store.clone());
        let projects = whittle_projects::Projects::new(store.clone());
        let of_locale = apps.clone();
        let inbox = whittle_inbox::Inbox::new(store.clone(), move || of_locale.region());
        let public = whittle_net::Guard::new(whittle_net::system_resolver());
        let research =
            whittle_research::Research::new(store.clone(), library.clone(), runtime.handle().clone(), public);
        let skills = whittle_skills::Skills::new(store.clone());
        let clones = whittle_clones::Clones::new(store.clone(), library.clone());
        let workflows = Workflows::open(store.clone(), gate.clone(), apps.clone())?;
        let connections = Connections::new(store.clone(), gate.clone(), runtime.handle().clone());
        lab.supply_originals(originals::RealTools { apps: apps.clone(), connections: connections.clone() });
        let workbench = Arc::new(workbench::WorkbenchTools {
            projects: projects.clone(),
            research: research.clone(),
            library: library.clone(),
        });
        let bots = Bots::open(whittle_checkins::Parts {
            store: store.clone(),
            gate: gate.clone(),
            apps: apps.clone(),
            connections: connections.clone(),
            workbench: workbench.clone(),
            models: models.clone(),
            costs: costs.clone(),
            runs: runs.clone(),
            on_pause: bots::notify_of_pause(notifier.clone()),
        })?;
        let jobs = automations::Jobs {
            clones: clones.clone(),
            research: research.clone(),
            bots: bots.clone(),
            gate: gate.clone(),
            apps: apps.clone(),
            workflows: workflows.clone(),
            notifier: notifier.clone(),
        };
        let scheduler = Scheduler::open(store.clone(), gate.clone(), jobs)?;
        bots.schedule_on(&scheduler);
        spending::notify_of_alerts(&costs, notifier.clone());
        let (budgets, handle) =
            ((costs.clone(), spending::by_hand(gate.clone(), &workflows, &scheduler)), runtime.handle());
        apps.supply(Outside::new(store.clone(), gate.clone(), &apps, models.clone(), budgets, notify, handle.clone()));
        let traces = whittle_traces::Traces::new(store.clone(), gate.clone(), costs.clone());
        let attachable = handler::ask::Attachable {
            library: library.clone(),
            projects: projects.clone(),
            bots: bots.clone(),
            connections: connections.clone(),
            apps: apps.clone(),
            engineer: engineer.clone(),
            workflows: workflows.clone(),
            traces: traces.clone(),
        };
        let toolboxes: Vec<Arc<dyn Toolbox>> = vec![
            Arc::new(AppTools(apps.clone())),
            Arc::new(RunTools { apps: apps.clone(), traces: traces.clone(), costs: costs.clone() }),
            Arc::new(toolboxes::EngineerTools { apps: apps.clone(), engineer: engineer.clone() }),
            Arc::new(whittle_memory::Memory(store.clone())),
            research.clone(),
            workbench,
            connections.clone(),
        ];
        let ask = Ask::open(store.clone(), models.clone(), runs.clone(), costs.clone(), toolboxes, attachable)?;
        tracing::info!(version = wire::VERSION, pid = std::process::id(), ?presence, "started");
        Ok(Arc::new(Self {
            started_at: store.clock.now_ms(),
            voice: whittle_voice::Voice::new(&store.root, models.clone(), runs.clone()),
            reminders: Reminders::new(store.clone(), apps.clone(), whittle_items::Items(store.clone())),
            store,
            gate,
            apps,
            models,
            costs,
            runs,
            ask,
            connections,
            bots,
            items,
            engineer,
            evaluations,
            lab,
            web,
            library,
            projects,
            inbox,
            research,
            skills,
            clones,
            workflows,
            scheduler,
            traces,
            runtime,
            presence,
            pings: notifier.pings.clone(),
            notifier,
            lifetime,
            upkeep: Upkeep::default(),
            updates: Default::default(),
            chosen_archive: Mutex::default(),
            chosen: Default::default(),
            reader: Default::default(),
        }))
    }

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
            apps: self.apps.list()?.len() as u32,
            builds_running: self.engineer.list()?.iter().filter(|build| build.working).count() as u32,
            changes_running: self.engineer.changes()?.iter().filter(|change| change.work.working).count() as u32,
            answers_running: self.ask.running() as u32,
            evaluations_running: self.evaluations.running() as u32,
            batches_running: self.lab.running(),
        })
    }

    /// Prepares the sandbox if there is an app, so that the first one opens quickly. It blocks.
    pub fn warm(&self) {
        if self.apps.list().is_ok_and(|apps| !apps.is_empty()) {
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

fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(Code::Unavailable, format!("Whittle could not start: {cause}."))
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
