//! A model's run on a case, which the person asked for and can stop.

use std::collections::HashMap;

use parking_lot::{Condvar, Mutex};
use tokio_util::sync::CancellationToken;
use whittle_gate::{RunKind, Tier, Usage};
use whittle_lessons::Case;
use whittle_models::Cleared;
use whittle_runner::{Event, Launch, Runner, Urgency};
use whittle_store::{Change, Code, Error, Result};

use super::Study;
use crate::{Engineer, Retry};

/// By case.
#[derive(Default)]
pub struct Studies {
    going: Mutex<HashMap<u32, (Study, CancellationToken)>>,
    ended: Condvar,
}

impl Studies {
    pub fn list(&self) -> Vec<Study> {
        self.going.lock().values().map(|(study, _)| *study).collect()
    }

    pub fn wait_for_all(&self) {
        self.ended.wait_while(&mut self.going.lock(), |going| !going.is_empty());
    }
}

/// While it lasts, no other study of its case begins.
pub struct Sitting<'a> {
    engineer: &'a Engineer,
    case: &'a Case,
    pub cleared: Cleared,
    stop: CancellationToken,
}

impl Engineer {
    pub fn stop_study(&self, case: u32) {
        if let Some((_, stop)) = self.studies.going.lock().get(&case) {
            stop.cancel();
        }
    }

    /// The model must be one that may see the case.
    pub(super) fn sit<'a>(&'a self, case: &'a Case, lesson: Option<u32>, choice: &Retry) -> Result<Sitting<'a>> {
        let cleared = self.models.clear(choice.model.as_ref(), case.classification, choice.confirmed)?;
        let (mut going, stop) = (self.studies.going.lock(), self.closing.child_token());
        if going.contains_key(&case.id) {
            return Err(Error::new(Code::Conflict, "A model is at work on this case. Wait for it, or stop it."));
        }
        going.insert(case.id, (Study { case: case.id, lesson }, stop.clone()));
        drop(going);
        self.store.changes.announce(Change::Lessons);
        Ok(Sitting { engineer: self, case, cleared, stop })
    }
}

impl Sitting<'_> {
    /// As a reader, so the gate would refuse it any change to the app.
    pub fn run<T>(&self, title: String, work: impl FnOnce(&Runner<'_>) -> Result<T>) -> Result<(T, Usage)> {
        let usage = Mutex::new(Usage::default());
        let watch = |event: Event<'_>| {
            if let Event::Replied(more) = event {
                *usage.lock() += more;
            }
        };
        let launch = Launch {
            kind: RunKind::Lesson,
            title,
            app: Some(self.case.app.clone()),
            conversation: None,
            subject: None,
            cleared: self.cleared.clone(),
            tier: Tier::Reader,
            untrusted: self.case.read_web,
            standing: false,
            urgency: Urgency::Build,
            stop: &self.stop,
            watch: &watch,
        };
        Ok((self.engineer.runs.run(launch, work)?, usage.into_inner()))
    }
}

impl Drop for Sitting<'_> {
    fn drop(&mut self) {
        self.engineer.studies.going.lock().remove(&self.case.id);
        self.engineer.studies.ended.notify_all();
        self.engineer.store.changes.announce(Change::Lessons);
    }
}
