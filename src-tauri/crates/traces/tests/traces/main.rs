mod finding;
mod friction;
mod otlp;
mod retention;

use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::TempDir;
use whittle_costs::Costs;
use whittle_gate::*;
use whittle_store::{Classification, Clock, Code, Error, Root, RunId, Store};
use whittle_traces::*;

/// A root with the apps `plants` (low) and `diary` (private).
struct Fixture {
    store: Arc<Store>,
    gate: Arc<Gate>,
    traces: Arc<Traces>,
    folder: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let clock = Clock::stopped("2027-03-01T09:00[UTC]".parse().unwrap());
        let store = Store::open(Root::locate(Some(folder.path().join("root"))).unwrap(), clock).unwrap();
        let gate = Gate::open(store.clone()).unwrap();
        let traces = Traces::new(store.clone(), gate.clone(), Costs::open(store.clone(), gate.clone()).unwrap());
        let it = Self { store, gate, traces, folder };
        it.sql(
            "pragma synchronous = off;
             insert into apps (id, classification, created_at)
             values ('plants', 'low_sensitive', 0), ('diary', 'private_sensitive', 0)",
        );
        it
    }

    fn sql(&self, sql: &str) {
        self.store.db.lock().execute_batch(sql).unwrap();
    }

    fn number(&self, select: &str) -> i64 {
        self.store.db.lock().query_row(select, [], |row| row.get(0)).unwrap()
    }

    fn configure(&self, config: &str) {
        std::fs::write(self.store.root.config(), config).unwrap();
    }

    fn wait(&self, milliseconds: i64) {
        self.store.clock.advance(SignedDuration::from_millis(milliseconds));
    }

    fn begin(&self, kind: RunKind, title: &str) -> RunId {
        let (title, classification) = (title.into(), Some(Classification::LowSensitive));
        let (route, model) = (Some("lab".into()), Some("atlas".into()));
        self.gate
            .ledger
            .begin(&NewRun { kind, title, channel: Channel::Ai, app: None, classification, route, model })
            .unwrap()
    }

    /// A whole run of Ask.
    fn ask(&self, title: &str, error: Option<&str>, work: impl FnOnce(RunId)) -> RunId {
        let run = self.begin(RunKind::Ask, title);
        work(run);
        self.gate.ledger.end(run, failure(error).as_ref()).unwrap();
        run
    }

    fn span(&self, run: RunId, kind: EventKind, name: &str, detail: Value, work: impl FnOnce(EventId)) {
        let event = self.gate.ledger.begin_span(run, kind, name, &detail).unwrap();
        work(event);
        self.gate.ledger.end_event(event, None).unwrap();
    }

    /// A read through the gate, which takes that long.
    fn read(&self, caller: Caller, app: &str, operation: &str, milliseconds: i64, error: Option<&str>) {
        let _ = self.call(caller, app, operation, Effect::Read, || {
            self.wait(milliseconds);
            failure(error)
        });
    }

    fn call(
        &self,
        caller: Caller,
        app: &str,
        operation: &str,
        effect: Effect,
        work: impl FnOnce() -> Option<Error>,
    ) -> bool {
        let (app, input) = (app.parse().unwrap(), json!({}));
        let call = Call { caller, app: &app, release: None, stage: Stage::Live, operation, effect, input: &input };
        self.gate.pass(call, |_| work().map_or(Ok(()), Err)).is_ok()
    }

    /// A model's tool that writes, once the person has thought for a minute.
    fn asked_write(&self, run: RunId, approve: bool, place: Place) {
        let tool = self.gate.ledger.begin_span(run, EventKind::Tool, "call", &json!({})).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let asked = until(|| self.gate.approvals.pending().pop());
                assert!(self.traces.get(run).unwrap().run.asking);
                self.wait(60_000);
                self.gate.approvals.answer(asked.id, approve, place).unwrap();
            });
            assert_eq!(self.call(Caller::Ai(run), "plants", "water", Effect::Write, || None), approve);
        });
        self.gate.ledger.end_event(tool, failure((!approve).then_some("Denied")).as_ref()).unwrap();
    }

    fn ids(&self, filter: RunFilter) -> Vec<u32> {
        self.traces.list(&filter, None, 1000).unwrap().runs.iter().map(|run| run.id.0).collect()
    }
}

const CLIENT: Caller = Caller::Mcp(ClientId(1));

fn failure(message: Option<&str>) -> Option<Error> {
    message.map(|message| Error::new(Code::AppFault, message))
}

#[track_caller]
fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}
