//! From a first run to a live app with a real Ollama and nothing scripted. docs/contributing.md says how to run it.

use std::{sync::mpsc, time::Duration};

use whittle_apps::Apps;
use whittle_costs::Costs;
use whittle_engineer::{BuildStatus, Engineer, NewBuild, Terms};
use whittle_gate::{Caller, Gate, Place};
use whittle_models::{Environment, Models};
use whittle_runner::Runs;
use whittle_store::{Classification, Clock, Root, Store};

#[test]
#[ignore = "needs a running Ollama at OLLAMA_HOST: see docs/contributing.md"]
fn a_real_ollama_streams_reports_usage_and_yields_a_live_app() {
    let host = std::env::var("OLLAMA_HOST").expect("OLLAMA_HOST names the Ollama to test");
    let folder = tempfile::tempdir().unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let store = Store::open(Root::locate(Some(folder.path().into())).unwrap(), Clock::system()).unwrap();
    let gate = Gate::open(store.clone()).unwrap();
    let apps = Apps::open(store.clone(), gate.clone()).unwrap();
    let models = Models::new(store.clone(), Environment::only([("OLLAMA_HOST", host)]));
    let offer = runtime.block_on(models.offers()).pop().expect("Ollama answers at OLLAMA_HOST");
    runtime.block_on(models.set_up(Some(offer.route), None)).unwrap();

    let (tell, changes) = mpsc::channel();
    store.changes.listen(move |_| tell.send(()).is_ok());
    let costs = Costs::open(store.clone(), gate.clone()).unwrap();
    let runs = Runs::new(store.clone(), gate.clone(), models.clone(), costs, runtime.handle().clone());
    let engineer = Engineer::open(store, gate, apps.clone(), models, runs, runtime.handle().clone()).unwrap();
    let request = "a reading log with each book's title, author and the date I finished it".into();
    let new = NewBuild {
        request,
        terms: Terms { classification: Classification::PrivateSensitive, yes: true, ..Terms::default() },
        ..NewBuild::default()
    };
    let mut build = engineer.start(Place::CommandLine, new).unwrap();
    let mut streamed = false;
    while build.work.working {
        changes.recv_timeout(Duration::from_secs(600)).unwrap_or_else(|_| panic!("stuck at {build:#?}"));
        build = engineer.get(build.id).unwrap();
        streamed |= !build.work.streaming.is_empty();
    }
    engineer.shutdown();

    assert_eq!(build.status, BuildStatus::Live, "{build:#?}");
    assert!(streamed, "no text arrived before the reply's end");
    assert!(build.work.usage.input_tokens > 0 && build.work.usage.output_tokens > 0, "{:?}", build.work.usage);
    let app = apps.get(build.app.as_ref().unwrap()).unwrap();
    let home = apps.page(Caller::Person(Place::CommandLine), &app.id, "/").unwrap().to_string();
    assert!(home.contains(&app.pages[0].title), "{home}");
    println!("{} made {} with {:?}", build.work.model, app.name, build.work.usage);
}
