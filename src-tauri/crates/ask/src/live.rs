//! The turns under way: how to stop each, and the answer that it is writing, which is read from memory.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use tokio_util::sync::CancellationToken;
use whittle_store::{Result, RunId};

use crate::{AnswerMark, AnswerPart, AskConversation, AskState, ConversationId, working};

/// How long a stopping host waits for its turns. The next host closes any that are left.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Live {
    pub stop: CancellationToken,
    pub run: Option<RunId>,
    pub queued: bool,
    pub retrying: Option<String>,
    /// The answer being written, and the number of the entry that it will become.
    pub text: String,
    pub number: u32,
    /// Changes whenever the text begins again.
    pub attempt: u32,
}

impl Live {
    pub fn begin_again(&mut self) {
        self.text.clear();
        self.attempt += 1;
    }
}

#[derive(Default)]
pub struct Turns {
    /// Held from deciding whether a turn is under way until acting on that.
    pub deciding: Mutex<()>,
    pub closing: CancellationToken,
    live: Mutex<HashMap<ConversationId, Live>>,
    ended: Condvar,
    begun: AtomicU32,
}

impl Turns {
    pub fn begin(&self, id: ConversationId) -> CancellationToken {
        // Far from the last turn's, so that no mark of that turn fits this one.
        let (stop, attempt) = (self.closing.child_token(), self.begun.fetch_add(1 << 10, Ordering::Relaxed));
        self.live.lock().insert(id, Live { stop: stop.clone(), attempt, ..Live::default() });
        stop
    }

    pub fn end(&self, id: ConversationId) {
        self.live.lock().remove(&id);
        self.ended.notify_all();
    }

    pub fn with<T>(&self, id: ConversationId, look: impl FnOnce(&mut Live) -> T) -> Option<T> {
        self.live.lock().get_mut(&id).map(look)
    }

    pub fn stop(&self, id: ConversationId) {
        self.with(id, |live| live.stop.cancel());
    }

    pub fn require_idle(&self, id: ConversationId) -> Result<()> {
        if self.is_live(id) { Err(working()) } else { Ok(()) }
    }

    pub fn is_live(&self, id: ConversationId) -> bool {
        self.live.lock().contains_key(&id)
    }

    pub fn count(&self) -> usize {
        self.live.lock().len()
    }

    pub fn close(&self) {
        self.closing.cancel();
        self.ended.wait_while_for(&mut self.live.lock(), |live| !live.is_empty(), GRACE);
    }

    pub fn describe(&self, conversation: &mut AskConversation) {
        self.with(conversation.id, |live| {
            (conversation.run, conversation.retrying) = (live.run, live.retrying.clone());
            if live.queued {
                conversation.state = AskState::Queued;
            }
        });
    }

    pub fn answer(&self, id: ConversationId, have: Option<AnswerMark>) -> Option<AnswerPart> {
        let live = self.live.lock();
        let Live { text, number, attempt, .. } = live.get(&id).filter(|live| !live.text.is_empty())?;
        let rest = have.filter(|have| have.attempt == *attempt).and_then(|have| text.get(have.bytes as usize..));
        let mark = AnswerMark { attempt: *attempt, bytes: text.len() as u32 };
        Some(AnswerPart { number: *number, follows: rest.is_some(), text: rest.unwrap_or(text).into(), mark })
    }
}
