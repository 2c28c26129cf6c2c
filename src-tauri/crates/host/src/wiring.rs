//! Makes each feature, lowest first, and hands it what it needs of the others.

use std::sync::Arc;

use parking_lot::Mutex;
use whittle_api::{Presence, wire};
use whittle_apps::Apps;
use whittle_ask::Ask;
use whittle_checkins::Bots;
use whittle_clones::Clones;
use whittle_connections::Connections;
use whittle_costs::Costs;
use whittle_engineer::Engineer;
use whittle_eval::Evaluations;
use whittle_gate::Gate;
use whittle_inbox::Inbox;
use whittle_items::Items;
use whittle_lab::Lab;
use whittle_library::Library;
use whittle_memory::Memory;
use whittle_models::{Environment, Models};
use whittle_net::Guard;
use whittle_outside::{Notify, Outside};
use whittle_projects::Projects;
use whittle_research::Research;
use whittle_runner::{Runs, Toolbox};
use whittle_schedule::Scheduler;
use whittle_skills::Skills;
use whittle_store::{Clock, Code, Error, Result, Root, Store};
use whittle_tools::{AppTools, RunTools};
use whittle_traces::Traces;
use whittle_voice::Voice;
use whittle_web::{Surroundings, Web};
use whittle_workflows::Workflows;

use crate::{
    Host, Reminders, automations, bots, handler, lifetime::Lifetime, logging, notices, originals, spending, toolboxes,
    upkeep::Upkeep, workbench,
};

impl Host {
    /// Takes the root's lock. This is on the way to the first paint, so anything slow waits until it is needed.
    pub(crate) fn open(root: Root, presence: Presence, clock: Clock) -> Result<Arc<Self>> {
        let store = Store::open(root, clock)?;
        logging::start(&store.root)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = runtime.map_err(cannot_start)?;
        let handle = runtime.handle();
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
        let runs = Runs::new(store.clone(), gate.clone(), models.clone(), costs.clone(), handle.clone());

        let engineer =
            Engineer::open(store.clone(), gate.clone(), apps.clone(), models.clone(), runs.clone(), handle.clone())?;
        let web = Web::new(store.clone(), gate.clone(), handle.clone(), Surroundings::system());
        engineer.supply_web(web.clone());
        let evaluations = Evaluations::new(runs.parts());
        let lab = Lab::new(runs.parts());

        let library = Library::new(store.clone());
        let projects = Projects::new(store.clone());
        let of_locale = apps.clone();
        let inbox = Inbox::new(store.clone(), move || of_locale.region());
        let public = Guard::new(whittle_net::system_resolver());
        let research = Research::new(store.clone(), library.clone(), handle.clone(), public);
        let skills = Skills::new(store.clone());
        let clones = Clones::new(store.clone(), library.clone());

        let workflows = Workflows::open(store.clone(), gate.clone(), apps.clone())?;
        let connections = Connections::new(store.clone(), gate.clone(), handle.clone());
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
        let budgets = (costs.clone(), spending::by_hand(gate.clone(), &workflows, &scheduler));
        apps.supply(Outside::new(store.clone(), gate.clone(), &apps, models.clone(), budgets, notify, handle.clone()));

        let traces = Traces::new(store.clone(), gate.clone(), costs.clone());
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
            Arc::new(Memory(store.clone())),
            research.clone(),
            workbench,
            connections.clone(),
        ];
        let ask = Ask::open(store.clone(), models.clone(), runs.clone(), costs.clone(), toolboxes, attachable)?;

        tracing::info!(version = wire::VERSION, pid = std::process::id(), ?presence, "started");
        Ok(Arc::new(Self {
            started_at: store.clock.now_ms(),
            voice: Voice::new(&store.root, models.clone(), runs.clone()),
            reminders: Reminders::new(store.clone(), apps.clone(), Items(store.clone())),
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
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(Code::Unavailable, format!("Whittle could not start: {cause}."))
}
