//! "Continue", typed by the person. It takes up the work as a retry does, and is no request that needs its own proof.

use std::sync::Arc;

use whittle_gate::Place;
use whittle_store::{AppId, Code, Error, Result};

use crate::{AppChange, Build, BuildId, BuildStatus, ChangeMessage, ChangeStatus, Engineer, PlanGo, Retry};

const COURTESIES: &[&str] = &["please", "ok", "okay", "yes", "just", "now", "then", "thanks"];
const PHRASES: &[&str] = &[
    "continue",
    "continue working",
    "continue where you left off",
    "go on",
    "carry on",
    "keep going",
    "proceed",
    "resume",
    "retry",
    "try again",
    "finish it",
];

/// Only if that is all it says: "continue, but in blue" is a request.
pub fn says_go_on(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !COURTESIES.contains(word));
    PHRASES.contains(&words.collect::<Vec<_>>().join(" ").as_str())
}

impl ChangeMessage {
    pub(crate) fn says_go_on(&self) -> bool {
        self.outline.is_none() && says_go_on(&self.request)
    }
}

impl Engineer {
    /// Whatever the person types to a build.
    pub fn send(self: &Arc<Self>, place: Place, id: BuildId, text: &str) -> Result<Build> {
        match says_go_on(text).then(|| self.go_on_building(place, id)).transpose()?.flatten() {
            Some(build) => Ok(build),
            None => self.reply(id, text),
        }
    }

    /// None where a question waits, and the words are the answer to it.
    pub(crate) fn go_on_building(self: &Arc<Self>, place: Place, id: BuildId) -> Result<Option<Build>> {
        let build = self.get(id)?;
        match build.status {
            BuildStatus::Failed => self.retry(place, id, &Retry::default()).map(Some),
            BuildStatus::Review => Err(nothing_left()),
            // It is no approval, which may grant capabilities, and as feedback it would cost a call for nothing.
            BuildStatus::Ready if !build.work.working => {
                Err(Error::new(Code::Invalid, "The spec waits for your approval. Approve it, or say what to change."))
            }
            _ => Ok(build.work.working.then_some(build)),
        }
    }

    /// Likewise.
    pub(crate) fn go_on_changing(self: &Arc<Self>, place: Place, app: &AppId) -> Result<Option<AppChange>> {
        let change = self.change(app)?.ok_or_else(nothing_left)?;
        match change.status {
            ChangeStatus::Failed => self.retry_change(place, app, &Retry::default()).map(Some),
            ChangeStatus::Planned if change.questions.is_empty() => {
                self.run_change_plan(place, app, &PlanGo::default()).map(Some)
            }
            ChangeStatus::Review => Err(nothing_left()),
            _ => Ok(change.work.working.then_some(change)),
        }
    }
}

pub fn nothing_left() -> Error {
    Error::new(Code::Conflict, "There is no unfinished work to go on with. Say what else you would like changed.")
}
