//! The app's side of its capabilities. The world here is a stand-in whose answers the test hands over one at a time.

mod addresses;
mod examples;
mod waiting;

use std::{
    sync::{Arc, Weak, mpsc},
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::Value;
use whittle_apps::{
    Apps, Capabilities, FetchRequest, FetchResponse, FolderEntry, InstallOptions, Installed, ModelQuestion, Outing,
    Source,
};
use whittle_gate::{Caller, Channel, NewRun, Place, RunKind, StandingAnswer};
use whittle_store::{AppId, Code, Error, Result};

use crate::support::{World, source, with};

const PATIENCE: Duration = Duration::from_secs(60);

fn app(capabilities: &str, schema: &str, code: &str) -> Source {
    let code = format!("import {{ askModel, callApp, csv, folder, notify }} from \"whittle\";\n{code}");
    with(source(schema, &code), "app.toml", &format!("name = \"Test\"\n[capabilities]\n{capabilities}"))
}

struct StandIn {
    apps: Weak<Apps>,
    asked: mpsc::Sender<FetchRequest>,
    answers: Mutex<mpsc::Receiver<Result<String>>>,
}

/// The test's end of the stand-in.
struct Far {
    asked: mpsc::Receiver<FetchRequest>,
    answers: mpsc::Sender<Result<String>>,
}

impl Far {
    fn request(&self) -> FetchRequest {
        self.asked.recv_timeout(PATIENCE).unwrap()
    }

    fn answer(&self, body: &str) {
        self.answers.send(Ok(body.to_owned())).unwrap();
    }
}

impl Capabilities for StandIn {
    fn fetch(&self, outing: &Outing<'_>, request: FetchRequest) -> Result<FetchResponse> {
        let url = request.url.to_string();
        self.asked.send(request).ok();
        while !outing.stop.is_cancelled() {
            match self.answers.lock().recv_timeout(Duration::from_millis(5)) {
                Ok(body) => return Ok(FetchResponse { url, status: 200, headers: Vec::new(), body: body?.into() }),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
        }
        Err(Error::new(Code::Cancelled, "Stopped."))
    }

    fn read_file(&self, _: &Outing<'_>, _: &str, _: &str) -> Result<Vec<u8>> {
        Ok(vec![b'x'; 5 << 20])
    }

    fn write_file(&self, _: &Outing<'_>, _: &str, _: &str, _: &[u8]) -> Result<()> {
        Err(Error::new(Code::Storage, "The disk is full."))
    }

    fn list_files(&self, _: &Outing<'_>, _: &str, _: &str) -> Result<Vec<FolderEntry>> {
        Ok(Vec::new())
    }

    fn notify(&self, _: &Outing<'_>, _: &str, _: &str) -> Result<()> {
        Ok(())
    }

    fn ask_model(&self, _: &Outing<'_>, question: ModelQuestion) -> Result<String> {
        Ok(question.prompt)
    }

    fn call_app(&self, outing: &Outing<'_>, app: &AppId, operation: &str, input: &Value) -> Result<String> {
        self.apps.upgrade().unwrap().call_for(outing, app, operation, input)
    }
}

fn live(source: &Source) -> (World, Far) {
    let (world, (ask, asked), (answers, answered)) = (World::empty(), mpsc::channel(), mpsc::channel());
    let options = InstallOptions { grant: true, ..InstallOptions::default() };
    if let Installed::Failed { report } = world.apps.install(Place::CommandLine, &world.write(source), options).unwrap()
    {
        panic!("{report}");
    }
    world.apps.supply(Arc::new(StandIn { apps: Arc::downgrade(&world.apps), asked: ask, answers: answered.into() }));
    (world, Far { asked, answers })
}

/// A firing that may call these operations.
pub fn scheduled(world: &World, operations: &[&str]) -> Caller {
    let run = NewRun {
        kind: RunKind::Schedule,
        title: "A firing".into(),
        channel: Channel::Scheduled,
        app: None,
        classification: None,
        route: None,
        model: None,
    };
    let run = world.gate.ledger.begin(&run).unwrap();
    let answer = StandingAnswer { run, app: &world.id, operations, reason: "Set it", place: Place::Window };
    world.gate.stand(&answer).unwrap();
    Caller::Scheduled(run)
}
