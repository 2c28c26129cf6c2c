//! Using a live app. Its data is reached only with a permit from the gate.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json, value::RawValue};
use whittle_gate::{Call, Caller, Channel, Effect, Permit, Place, Stage};
use whittle_store::{AppId, Change, Classification, Code, Error, ReleaseId, Result};

use crate::{
    Apps, SqlRows,
    data::{self, Data, Sql},
    problem::Failure,
    release::Release,
    running::Running,
    view::{Object, Outcome, Page, Submission},
};

/// How many apps keep their database and code open.
const MAX_OPEN: usize = 64;

/// Whoever holds the lock has the app to themselves. It is empty until the app is used.
pub(crate) type Slot = Arc<Mutex<Option<Running>>>;

/// The apps in use, the most recent last.
#[derive(Default)]
pub(crate) struct Open(Mutex<Vec<(AppId, Slot)>>);

impl Open {
    /// Passes over any that is in the middle of a call.
    pub fn close_all(&self) {
        self.0.lock().iter().filter_map(|(_, slot)| slot.try_lock()).for_each(|mut held| *held = None);
    }

    /// For a passing look, which must not push out the apps in use.
    pub fn glance(&self, app: &AppId) -> Slot {
        let mut open = self.0.lock();
        open.retain(|(_, slot)| Arc::strong_count(slot) > 1 || slot.lock().is_some());
        let at = open.iter().position(|(id, _)| id == app).unwrap_or_else(|| {
            open.insert(0, (app.clone(), Slot::default()));
            0
        });
        open[at].1.clone()
    }

    pub fn slot(&self, app: &AppId) -> Slot {
        let mut open = self.0.lock();
        let entry = match open.iter().rposition(|(id, _)| id == app) {
            Some(at) => open.remove(at),
            None => (app.clone(), Slot::default()),
        };
        if open.len() >= MAX_OPEN
            && let Some(idle) = open.iter().position(|(_, slot)| Arc::strong_count(slot) == 1)
        {
            open.remove(idle);
        }
        let slot = entry.1.clone();
        open.push(entry);
        slot
    }
}

/// An app, live or as its draft on a copy of the data.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub app: &'a AppId,
    pub stage: Stage,
}

impl<'a> From<&'a AppId> for Target<'a> {
    fn from(app: &'a AppId) -> Self {
        Self { app, stage: Stage::Live }
    }
}

impl Apps {
    pub fn call<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        operation: &str,
        input: &Value,
    ) -> Result<Box<RawValue>> {
        let is_typed = caller == Caller::Person(Place::CommandLine);
        let typed = |running: &Running, input: &Object| running.typed_addresses(operation, input, |_| is_typed);
        self.call_then(caller, app.into(), operation, input, typed, |_| Ok(())).map(|(result, _)| result)
    }

    /// Also gives what `look` sees just before the call and just after it. `typed` picks the addresses that
    /// the caller wrote, rather than a page.
    fn call_then<T>(
        &self,
        caller: Caller,
        app: Target<'_>,
        operation: &str,
        input: &Value,
        typed: impl Fn(&Running, &Object) -> Vec<url::Url>,
        look: impl Fn(&Data) -> Result<T>,
    ) -> Result<(Box<RawValue>, [T; 2])> {
        self.admit(caller, app.app)?;
        // The lock is not held while the gate asks the person.
        let (effect, release, addresses) = self.describe(app, |running| {
            let typed = input.as_object().map(|input| typed(running, input));
            let operation = running.operation(operation)?;
            // Nobody is asked to approve a call that could only fail.
            if !matches!(caller, Caller::Person(_)) {
                running.begin_call();
                running.validate(&operation.inputs, input)?;
            }
            Ok((operation.effect, running.release.id.clone(), typed.unwrap_or_default()))
        })?;
        let call = Call { caller, app: app.app, release: Some(&release), stage: app.stage, operation, effect, input };
        let (result, seen) = self.pass_shown(call, |permit| {
            self.admit(caller, app.app)?;
            if effect == Effect::External {
                self.grant_typed(caller, app, &addresses)?;
                let look = || self.describe(app, |running| look(&running.data));
                let before = look()?;
                return Ok((self.go_out(permit, None)?, [before, look()?]));
            }
            self.with_data(permit, |running, _| {
                let before = look(&running.data)?;
                let result = running.call_permitted(permit);
                Ok((
                    result.map_err(|failure| failure.outlined(&running.release.source, None))?,
                    [before, look(&running.data)?],
                ))
            })
        })?;
        if effect != Effect::External {
            self.grant_typed(caller, app, &addresses)?;
        }
        self.witness.saw(crate::witness::Seen { caller, target: app, operation, effect, input, result: &result });
        Ok((
            RawValue::from_string(result).map_err(|_| crate::problem::fault("The operation's result is not JSON."))?,
            seen,
        ))
    }

    /// Carries out an action of a page, with what the person typed.
    pub fn submit<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, submission: Submission) -> Result<Outcome> {
        let app = app.into();
        let input = self.describe(app, |running| running.input_of(&submission))?;
        let typed = |running: &Running, input: &Object| running.submitted_addresses(&submission, input);
        let (result, [before, after]) =
            self.call_then(caller, app, &submission.operation, &input.clone().into(), typed, Data::last_step)?;
        let (outcome, _) = Outcome::new(serde_json::from_str(result.get())?, &input, submission.then.as_deref());
        Ok(Outcome { undoable: before != after, ..outcome })
    }

    /// `path` may have a query.
    pub fn page<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, path: &str) -> Result<Page> {
        self.read(caller, app, "page:render", &json!(path), |running| {
            running.render_own(path).map_err(|failure| on_page(running, path, failure))
        })
    }

    pub fn sql<'a>(&self, caller: Caller, app: impl Into<Target<'a>>, select: &str) -> Result<SqlRows> {
        self.read(caller, app, "data:select", &json!(select), |running| {
            running.begin_call();
            running.data.query(&Sql::new(select, []))
        })
    }

    pub(crate) fn read<'a, T>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        operation: &str,
        input: &Value,
        work: impl FnOnce(&Running) -> Result<T>,
    ) -> Result<T> {
        self.pass(caller, app, None, operation, Effect::Read, input, |running, _| work(running))
    }

    #[expect(clippy::too_many_arguments, reason = "these are the parts of a call")]
    pub(crate) fn pass<'a, T>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        release: Option<&ReleaseId>,
        operation: &str,
        effect: Effect,
        input: &Value,
        work: impl FnOnce(&Running, &Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let Target { app, stage } = app.into();
        self.admit(caller, app)?;
        let call = Call { caller, app, release, stage, operation, effect, input };
        self.gate.pass(call, |permit| self.with_data(permit, work))
    }

    /// An MCP client may hand what it reads to any model.
    pub(crate) fn admit(&self, caller: Caller, app: &AppId) -> Result<()> {
        if matches!(caller, Caller::Mcp(_)) && self.get(app)?.classification == Classification::PrivateSensitive {
            return Err(Error::new(
                Code::Denied,
                format!("The data of {app} is private, so it stays on this machine."),
            ));
        }
        Ok(())
    }

    pub(crate) fn with_data<T>(
        &self,
        permit: &Permit<'_>,
        work: impl FnOnce(&Running, &Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let call = permit.call();
        self.describe(Target { app: call.app, stage: call.stage }, |running| {
            // The person's own call follows a new release. One that was allowed for the old release does not.
            let is_stale = call.release.is_some_and(|release| *release != running.release.id);
            if is_stale && !matches!(call.caller, Caller::Person(_)) {
                return Err(Error::new(Code::Conflict, "The app changed after this call was allowed. Make it again."));
            }
            if call.effect != Effect::Read && call.stage == Stage::Live {
                self.still_on_disk(call.app)?;
            }
            let version = running.data.version();
            let outcome = match call.caller.channel() {
                Channel::Scheduled => running.data.without_step(|| work(running, call)),
                _ => work(running, call),
            };
            if running.data.version() != version {
                self.store.changes.announce(Change::AppData { app: call.app.clone() });
            }
            outcome
        })
    }

    /// Without a permit, only for what the code and schema say.
    pub(crate) fn describe<T>(
        &self,
        Target { app, stage }: Target<'_>,
        look: impl FnOnce(&Running) -> Result<T>,
    ) -> Result<T> {
        let slot = if stage == Stage::Live { &self.open } else { &self.previews }.slot(app);
        let mut held = slot.lock();
        // Taken out for the call, so that a panic closes the database and with it any open transaction.
        let running = match held.take() {
            Some(running) => running,
            None if stage == Stage::Preview => self.start_preview(app)?,
            None => self.get(app).and_then(|_| self.start(app))?,
        };
        let outcome = running.data.set_region(self.region()).and_then(|()| look(&running));
        *held = Some(running);
        outcome
    }

    /// SQLite goes on writing to a file whose folder was deleted or unmounted, and would acknowledge each write.
    pub(crate) fn still_on_disk(&self, app: &AppId) -> Result<()> {
        let path = self.data_path(app);
        let gone = || format!("{} is missing, so nothing was saved. Put it back, or restore a backup.", path.display());
        path.exists().then_some(()).ok_or_else(|| Error::new(Code::Storage, gone()))
    }

    pub(crate) fn start(&self, app: &AppId) -> Result<Running> {
        let path = self.data_path(app);
        let advice = format!("Restore a snapshot of {app}, or a backup.");
        let gone = || Error::new(Code::Storage, format!("{} is missing or empty. {advice}", path.display()));
        if !path.exists() || data::size(&path) == 0 {
            return Err(gone());
        }
        let data = self.open_data(app).map_err(|error| {
            // Even opening it takes a little room.
            let no_room = data::ensure_room(&self.store.root.app(app), 1 << 20).err();
            no_room.unwrap_or_else(|| Error { message: format!("{error} {advice}"), ..error })
        })?;
        let (source, activated_at) = data.live()?.ok_or_else(gone)?;
        let running = Running::new(Arc::new(Release::open(&self.sandbox, &source, &data.now())?), data)?;
        self.relist(app, &running, activated_at)?;
        Ok(running)
    }

    pub(crate) fn open_data(&self, app: &AppId) -> Result<Data> {
        let data = Data::open(&self.data_path(app), self.store.clock.clone())?;
        data.set_region(self.region()).map(|()| data)
    }

    pub(crate) fn data_path(&self, app: &AppId) -> PathBuf {
        self.store.root.app(app).join("data.db")
    }
}

/// A page that politely refuses, or an address that names none, is nothing to mend.
pub(crate) fn on_page(running: &Running, address: &str, failure: Failure) -> Error {
    let is_fault = matches!(failure.error.code, Code::AppFault | Code::Limit);
    let page = running.route(address).ok().filter(|_| is_fault).map(|(route, _)| route.path.as_str());
    failure.outlined(&running.release.source, page)
}
