//! One turn, on a thread of its own: a run in which the model is told what is new, and uses tools until it answers.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread,
};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use whittle_gate::RunKind;
use whittle_models::Cleared;
use whittle_runner::{Conversation, Event, Launch, Runner, Scope, Talk, Urgency};
use whittle_store::{Code, Error, Result};

use crate::{
    Ask, ConversationId, Said, ToolStatus,
    context::{Context, trust},
    record::{Edit, Record, Underway},
    scribe::Scribe,
    thread::entries,
};

/// The most replies in one turn.
const STEPS: u32 = 30;

impl Ask {
    /// The conversation's record says that a turn is under way, and `deciding` is held.
    pub(crate) fn launch(self: &Arc<Self>, id: ConversationId, cleared: Cleared) {
        let (ask, stop) = (self.clone(), self.turns.begin(id));
        thread::spawn(move || {
            let mut again = true;
            while again {
                let scribe = Scribe::new(&ask, id, &stop);
                let crashed = |_| Err(Error::new(Code::Internal, "Ask hit a fault in Whittle itself. Retry."));
                let take = || ask.take_turn(id, &cleared, &stop, &scribe);
                let outcome = catch_unwind(AssertUnwindSafe(take)).unwrap_or_else(crashed);
                again = ask.finish(id, scribe.fault().or(outcome.err()), &scribe);
            }
        });
    }

    fn take_turn(
        &self,
        id: ConversationId,
        cleared: &Cleared,
        stop: &CancellationToken,
        scribe: &Scribe<'_>,
    ) -> Result<()> {
        let record = self.record(id)?;
        let watch = |event: Event<'_>| scribe.hear(event);
        self.runs.run(launch(id, &record, cleared, stop, &watch), |runner| {
            let Context { mut conversation, seen } = self.context(id)?;
            *scribe.seen.lock() = seen;
            let catch_up = || {
                self.holds(id, runner)?;
                self.catch_up(id, runner, &mut scribe.seen.lock())
            };
            if let Some(news) = catch_up()? {
                conversation.hear(&news);
            }

            let (mut system, mut tools) = (self.system_prompt(record.tier), Vec::new());
            for toolbox in &self.toolboxes {
                tools.extend(toolbox.tools(runner, &Scope::All)?);
                system.extend(toolbox.context(runner)?.map(|more| format!("\n\n{more}")));
            }
            // Until a step is saved, a person's entry that follows its entries must not count as heard.
            let unheard = Mutex::new(false);
            let news = || {
                if self.holds(id, runner)?.turn.is_none_or(|turn| turn.steering.is_empty()) {
                    return Ok(None);
                }
                scribe.seen.lock().entries = self.edit(id, |edit| {
                    let heard = edit.record.entries;
                    edit.take_steering().map(|_| heard)
                })?;
                *unheard.lock() = true;
                catch_up().inspect(|_| *unheard.lock() = false)
            };
            let save = |conversation: &Conversation| {
                let mut seen = scribe.seen.lock();
                self.edit_quietly(id, |edit| {
                    if !*unheard.lock() {
                        seen.entries = edit.record.entries;
                    }
                    edit.keep(conversation, &seen)
                })
            };
            let talk = Talk { system: &system, tools: &tools, steps: STEPS, news: &news, save: &save };
            runner.converse(&talk, &mut conversation)?;
            Ok(())
        })
    }

    /// History counts as read. It is asked before every step, as an app that was read can be made more private.
    pub(crate) fn holds(&self, id: ConversationId, runner: &Runner<'_>) -> Result<Record> {
        let record = self.record(id)?;
        runner.reads(record.classification, trust(record.untrusted))?;
        Ok(record)
    }

    /// Gives whether another turn follows, for what the person said too late for this one.
    fn finish(&self, id: ConversationId, failure: Option<Error>, scribe: &Scribe<'_>) -> bool {
        let failure = failure.map(|failure| if self.turns.closing.is_cancelled() { interrupted() } else { failure });
        let _deciding = self.turns.deciding.lock();
        let closed = self.edit_quietly(id, |edit| {
            let answered = failure.is_none();
            scribe.note_progress(edit);
            let again = edit.close(failure, false)? && answered;
            edit.record.turn = again.then(Underway::default);
            Ok(again)
        });
        if let Some(error) = closed.as_ref().err().filter(|error| error.code != Code::NotFound) {
            tracing::error!(code = ?error.code, "could not record the end of a turn");
        }
        let again = closed.unwrap_or(false);
        if !again {
            self.turns.end(id);
        }
        self.announce(id);
        again
    }

    /// Closes the turns that the last host left under way.
    pub(crate) fn recover(&self) -> Result<()> {
        let cut_off: Vec<u32> = {
            let db = self.store.db.lock();
            let mut query = db.prepare("select id from conversations where working")?;
            query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?
        };
        for id in cut_off.into_iter().map(ConversationId) {
            let run = self.record(id)?.turn.and_then(|turn| turn.run);
            let was_asking = run.map_or(Ok(false), |run| self.runs.ended_asking(run))?;
            self.edit_quietly(id, |edit| edit.close(Some(interrupted()), was_asking))?;
        }
        Ok(())
    }
}

pub fn launch<'a>(
    id: ConversationId,
    record: &Record,
    cleared: &Cleared,
    stop: &'a CancellationToken,
    watch: &'a (dyn Fn(Event<'_>) + Sync),
) -> Launch<'a> {
    Launch {
        kind: RunKind::Ask,
        // The ledger holds none of the person's words.
        title: "Ask".into(),
        app: None,
        subject: None,
        conversation: Some(id.0),
        cleared: cleared.clone(),
        tier: record.tier,
        untrusted: record.untrusted,
        standing: true,
        urgency: Urgency::Asked,
        stop,
        watch,
    }
}

impl Edit<'_> {
    /// Moves what the person said during the turn into the thread, and gives whether there was any.
    fn take_steering(&mut self) -> Result<bool> {
        let steering = self.record.turn.as_mut().map(|turn| std::mem::take(&mut turn.steering)).unwrap_or_default();
        let any = !steering.is_empty();
        steering.into_iter().try_for_each(|(text, chips)| self.add(&Said::Person { text, chips }).map(drop))?;
        Ok(any)
    }

    /// Ends the turn, losing nothing that either side said. Gives whether the person has said more.
    fn close(&mut self, failure: Option<Error>, was_asking: bool) -> Result<bool> {
        let Underway { run, partial, .. } = self.record.turn.clone().unwrap_or_default();
        let last = self.record.entries;
        for mut entry in entries(self.db, self.id, last.saturating_sub(STEPS), last)? {
            if let Said::Tool { status: status @ ToolStatus::Running, result, .. } = &mut entry.said {
                *status = if was_asking { ToolStatus::Denied } else { ToolStatus::Unknown };
                *result = was_asking.then(|| "It did not run, because Whittle closed before it was approved.".into());
                self.rewrite(entry.number, &entry.said)?;
            }
        }
        if !partial.trim().is_empty() {
            self.add(&Said::Answer { text: partial, cut: true })?;
        }
        // After a failure the end comes last, so that Retry is at the foot of the thread.
        let steered = failure.is_some() && self.take_steering()?;
        self.record.can_retry = failure.is_some();
        self.add(&Said::End { run, model: self.record.model.clone(), failure, cost: None })?;
        let steered = steered || self.take_steering()?;
        self.record.turn = None;
        Ok(steered)
    }
}

fn interrupted() -> Error {
    Error::new(Code::Unavailable, "Whittle closed before this was finished. Retry to go on from where it was.")
}
