//! Live `external` calls: starting one, keeping it from overlapping itself, and stopping it.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use whittle_gate::{Call, Caller, Channel, Effect, Permit};
use whittle_store::{AppId, Code, Error, Result, RunId};

use super::{Capabilities, Errands, Ground, Outing, errands::MAX_TIME, stay::Stay};
use crate::{Apps, data::OpenStep, session::Session};

/// Each holds a thread and an instance for as long as it waits.
const MAX_OUTINGS: usize = 32;
/// Longer than code can run without asking the host for something.
const STOPPING_TIME: Duration = Duration::from_secs(6);

#[derive(Default)]
pub(crate) struct Outings {
    capabilities: OnceLock<Arc<dyn Capabilities>>,
    out: Mutex<Vec<Out>>,
    returned: Condvar,
    closing: CancellationToken,
}

struct Out {
    key: Arc<Key>,
    caller: Caller,
    /// The input as the caller spelt it.
    given: Value,
    stop: CancellationToken,
}

/// The same operation on two different rows is no accident.
#[derive(PartialEq)]
struct Key {
    app: AppId,
    operation: String,
    input: Value,
}

struct Listed<'a>(&'a Outings, Arc<Key>);

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        self.0.out.lock().retain(|out| !Arc::ptr_eq(&out.key, &self.1));
        self.0.returned.notify_all();
    }
}

impl Outings {
    fn list(&self, key: Key, given: &Value, description: &str, outing: &Outing<'_>) -> Result<Listed<'_>> {
        let (mut out, key) = (self.out.lock(), Arc::new(key));
        if out.iter().any(|other| other.key == key) {
            return Err(Error::new(Code::Busy, format!("“{description}” is still running. Wait for it to end.")));
        }
        if out.len() == MAX_OUTINGS {
            return Err(Error::new(
                Code::Busy,
                format!("{MAX_OUTINGS} operations are waiting already. Try again soon."),
            ));
        }
        out.push(Out { key: key.clone(), caller: outing.caller, given: given.clone(), stop: outing.stop.clone() });
        Ok(Listed(self, key))
    }

    /// Gives whether there was any.
    fn stop(&self, is_meant: impl Fn(&Out) -> bool) -> bool {
        self.out.lock().iter().filter(|out| is_meant(out)).inspect(|out| out.stop.cancel()).count() > 0
    }
}

impl Apps {
    /// Until this is called, an `external` reaches nothing. Only the first call counts.
    pub fn supply(&self, capabilities: Arc<dyn Capabilities>) {
        self.outings.capabilities.get_or_init(|| capabilities);
    }

    /// Stops the caller's own calls of it, or only the one with `input`, and gives whether there was any. What they
    /// have saved stays.
    pub fn stop_external(&self, caller: Caller, app: &AppId, operation: &str, input: Option<&Value>) -> bool {
        self.outings.stop(|out| {
            (out.caller, &out.key.app, out.key.operation.as_str()) == (caller, app, operation)
                && input.is_none_or(|input| out.given == *input)
        })
    }

    /// Stops those that a workflow, a firing or a model is waiting for.
    pub fn stop_run(&self, run: RunId) {
        self.outings.stop(|out| out.caller.run() == Some(run));
    }

    /// Stops them all and waits for their ends. None starts afterwards.
    pub fn stop_externals(&self) {
        self.outings.closing.cancel();
        self.outings.returned.wait_while_for(&mut self.outings.out.lock(), |out| !out.is_empty(), STOPPING_TIME);
    }

    /// Calls an operation that the outing's app has been granted, under the outing's own approval.
    pub fn call_for(&self, outing: &Outing<'_>, app: &AppId, operation: &str, input: &Value) -> Result<String> {
        let outer = outing.permit.ok_or_else(|| Error::new(Code::Denied, "An example cannot call a live app."))?;
        if outing.app == *app || outing.within.contains(app) {
            return Err(Error::new(Code::Denied, format!("{app} led to this call, so it cannot be called back.")));
        }
        self.admit(outing.caller, app)?;
        let (effect, release) = self
            .describe(app.into(), |running| Ok((running.operation(operation)?.effect, running.release.id.clone())))?;
        let call = Call { app, release: Some(&release), operation, effect, input, ..*outer.call() };
        let result = self.gate.pass_within(outer, call, |permit| match effect {
            Effect::External => self.go_out(permit, Some(outing)),
            _ => self.with_data(permit, |running, _| running.call(operation, input).map_err(|it| it.into_error())),
        });
        // Its fault is not the calling app's to mend, and `Busy` would say that the calling operation never began.
        result.map_err(|error| {
            let code = if error.code == Code::Busy { Code::Conflict } else { error.code };
            Error { code, outline: None, field: None, message: format!("{app}: {error}") }
        })
    }

    /// Runs the `external` that the permit names. `from` is the call of another app that asked for it.
    pub(crate) fn go_out(&self, permit: &Permit<'_>, from: Option<&Outing<'_>>) -> Result<String> {
        let call = permit.call();
        let slot = self.open.slot(call.app);
        let mut held = slot.lock();
        let running = match &mut *held {
            Some(running) => running,
            empty => empty.insert(self.get(call.app).and_then(|_| self.start(call.app))?),
        };
        let (release, operation) = (running.release.clone(), running.operation(call.operation)?);
        if call.release != Some(&release.id) {
            return Err(Error::new(Code::Conflict, "The app changed after this call was allowed. Make it again."));
        }
        self.still_on_disk(call.app)?;
        running.data.set_region(self.region())?;
        running.begin_call();
        let input = Value::from(running.validate(&operation.inputs, call.input)?);

        let outing = Outing {
            app: call.app.clone(),
            caller: call.caller,
            run: permit.run(),
            deadline: from.map_or_else(|| Instant::now() + MAX_TIME, |from| from.deadline),
            stop: from.map_or(&self.outings.closing, |from| &from.stop).child_token(),
            within: from.iter().flat_map(|from| from.within.iter().chain([&from.app])).cloned().collect(),
            permit: Some(permit),
        };
        let key = Key { app: call.app.clone(), operation: call.operation.to_owned(), input: input.clone() };
        let _listed = self.outings.list(key, call.input, &operation.description, &outing)?;
        let capabilities = self.outings.capabilities.get().map(Arc::as_ref);
        let errands = Errands::new(capabilities, outing, Some(&self.gate.ledger));
        errands.may_go_on()?;

        let is_unattended = matches!(call.caller.channel(), Channel::Scheduled | Channel::Workflow);
        let step = OpenStep::new(&operation.description, is_unattended);
        let running = held.take().expect("the app was started");
        let ground = Ground::Live(Box::new(Stay::new(self, call.app, held, running, step)));
        let result = Session::run_on(ground, Some(errands), Effect::External, call.operation, input);
        result.map_err(|failure| failure.outlined(&release.source, None))
    }
}
