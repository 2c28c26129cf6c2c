//! Ask: conversations with a model that can use the tools it is handed.

mod chips;
mod context;
mod handover;
mod live;
mod owner;
mod preview;
mod prompt;
mod prompted;
mod record;
mod scribe;
mod task;
mod thread;
mod turn;
mod types;
mod words;

use std::sync::Arc;

use whittle_costs::Costs;
use whittle_gate::Place;
use whittle_locale::line;
use whittle_models::Models;
use whittle_runner::{Runs, Toolbox};
use whittle_store::{Code, Error, Result, Store};

pub use chips::{Subject, Subjects};
pub use owner::Profile;
pub use task::{NewTask, Outcome};
pub use types::*;

use crate::{
    live::Turns,
    record::{Record, Underway, Which},
    thread::LONGEST_TITLE,
};

/// In bytes.
const LONGEST_MESSAGE: usize = 100_000;
/// How many messages may wait for the turn under way to take them up.
const MOST_STEERING: usize = 20;

/// Every conversation of one data root. Methods return at once, and the work announces its changes.
pub struct Ask {
    store: Arc<Store>,
    models: Arc<Models>,
    runs: Arc<Runs>,
    costs: Arc<Costs>,
    toolboxes: Vec<Arc<dyn Toolbox>>,
    subjects: Box<dyn Subjects>,
    turns: Turns,
}

impl Ask {
    pub fn open(
        store: Arc<Store>,
        models: Arc<Models>,
        runs: Arc<Runs>,
        costs: Arc<Costs>,
        toolboxes: Vec<Arc<dyn Toolbox>>,
        subjects: impl Subjects + 'static,
    ) -> Result<Arc<Self>> {
        let ask = Self { store, models, runs, costs, toolboxes, subjects: Box::new(subjects), turns: Turns::default() };
        ask.recover()?;
        Ok(Arc::new(ask))
    }

    /// Begins a turn, in a new conversation if none is named, or steers the turn under way.
    pub fn send(
        self: &Arc<Self>,
        place: Place,
        id: Option<ConversationId>,
        text: &str,
        choice: &AskChoice,
    ) -> Result<AskConversation> {
        let text = message(text)?;
        let _deciding = self.turns.deciding.lock();
        let record = id.map(|id| self.record(id)).transpose()?;
        let decided = self.decide(record.as_ref(), choice)?;
        let (cleared, chips) = (&decided.cleared, decided.preview.chips.clone());
        if let Some((id, record)) = id.zip(record).filter(|(id, _)| self.turns.is_live(*id)) {
            let same = *cleared.model() == record.model
                && decided.preview.tier == record.tier
                && cleared.confirmation().is_none_or(|yes| Some(yes) == record.confirmation(&record.model));
            self.edit(id, |edit| {
                let turn = edit.record.turn.as_mut().filter(|turn| same && turn.steering.len() < MOST_STEERING);
                turn.ok_or_else(working)?.steering.push((text, chips));
                decided.apply(edit)
            })?;
            return self.get(id);
        }
        let (title, tier) = (line(&text, LONGEST_TITLE), decided.preview.tier);
        let blank = Record::new(title, cleared.model().clone(), cleared.classification(), tier);
        let new = || Which::New(Record { owner: choice.owner(), project: choice.project(), ..blank }.into());
        self.begin(
            place == Place::Window,
            id.map_or_else(new, Which::Kept),
            &decided,
            Some(Said::Person { text, chips }),
        )
    }

    /// Goes on from where the last turn ended short, perhaps with another model.
    pub fn retry(self: &Arc<Self>, place: Place, id: ConversationId, choice: &AskChoice) -> Result<AskConversation> {
        let _deciding = self.turns.deciding.lock();
        self.turns.require_idle(id)?;
        let record = self.record(id)?;
        if !record.can_retry {
            return Err(Error::new(Code::Conflict, "The last turn was answered. Send a message to go on."));
        }
        let decided = self.decide(Some(&record), &AskChoice { chips: Vec::new(), ..choice.clone() })?;
        self.begin(place == Place::Window, id.into(), &decided, None)
    }

    pub fn stop(&self, id: ConversationId) -> Result<()> {
        self.record(id).map(|_| self.turns.stop(id))
    }

    /// What is new of the answer being written, to a reader that has it up to a mark.
    pub fn answer(&self, id: ConversationId, have: Option<AnswerMark>) -> Option<AnswerPart> {
        self.turns.answer(id, have)
    }

    /// The entry that ended the last turn, unless a terminal showed it.
    pub fn end_in_window(&self, id: ConversationId) -> Option<ThreadEntry> {
        let record = self.record(id).ok().filter(|record| record.unwatched && record.turn.is_none())?;
        thread::entries(&self.store.db.lock(), id, record.entries.saturating_sub(1), record.entries).ok()?.pop()
    }

    /// How many turns are under way or queued.
    pub fn running(&self) -> usize {
        self.turns.count()
    }

    /// Closes every turn as interrupted.
    pub fn shutdown(&self) {
        self.turns.close();
    }

    fn begin(
        self: &Arc<Self>,
        unwatched: bool,
        which: Which,
        decided: &preview::Decided,
        said: Option<Said>,
    ) -> Result<AskConversation> {
        let id = self.edit_quietly(which, |edit| {
            decided.apply(edit)?;
            said.map(|said| edit.add(&said)).transpose()?;
            (edit.record.turn, edit.record.can_retry) = (Some(Underway::default()), false);
            edit.record.unwatched = unwatched;
            Ok(edit.id)
        })?;
        self.launch(id, decided.cleared.clone());
        self.announce_turn(id);
        self.get(id)
    }
}

fn message(text: &str) -> Result<String> {
    let refuse = |code, why: &str| Err(Error::new(code, why).on_field("text"));
    match text.trim() {
        "" => refuse(Code::Invalid, "There is nothing to send. Type something first."),
        text if text.len() > LONGEST_MESSAGE => refuse(Code::Limit, "That is over 100 kB. Send less at once."),
        text => Ok(text.into()),
    }
}

fn working() -> Error {
    Error::new(Code::Conflict, "Ask is still working. Wait for it, or stop it.")
}
