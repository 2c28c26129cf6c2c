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
    context::{Context, News, trust},
    live::Live,
    record::{Edit, Record, Underway},
    scribe::Scribe,
    task::{ask_person, may_pass},
    thread::entries,
};

/// The most replies in one turn.
const STEPS: u32 = 30;

/// Why a turn is taken.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Person,
    /// A task's one automatic retry.
    Retry,
}

impl Ask {
    /// The conversation's record says that a turn is under way, and `deciding` is held.
    pub(crate) fn launch(self: &Arc<Self>, id: ConversationId, cleared: Cleared) {
        let (ask, stop) = (self.clone(), self.turns.begin(id));
        thread::spawn(move || {
            let mut next = Some(Cause::Person);
            while let Some(cause) = next {
                let scribe = Scribe::new(&ask, id, &stop);
                let crashed = |_| Err(Error::new(Code::Internal, "Ask hit a fault in Whittle itself. Retry."));
                let take = || ask.take_turn(id, cause, &cleared, &stop, &scribe);
                let outcome = catch_unwind(AssertUnwindSafe(take)).unwrap_or_else(crashed);
                next = ask.finish(id, cause, scribe.fault().or(outcome.err()), &scribe);
            }
        });
    }

    fn take_turn(
        &self,
        id: ConversationId,
        cause: Cause,
        cleared: &Cleared,
        stop: &CancellationToken,
        scribe: &Scribe<'_>,
    ) -> Result<()> {
        let record = self.record(id)?;
        let profile = self.profile(&record)?;
        let scope = profile.as_ref().map_or(&Scope::All, |profile| &profile.scope);
        let watch = |event: Event<'_>| scribe.hear(event);
        self.runs.run(launch(id, &record, cleared, stop, &watch), |runner| {
            let Context { mut conversation, seen } = self.context(id)?;
            *scribe.seen.lock() = seen;
            let catch_up = || {
                self.holds(id, runner)?;
                self.catch_up(id, runner, &mut scribe.seen.lock())
            };
            if let Some(News { brief, whole }) = catch_up()? {
                conversation.hear_abridged(&brief, whole);
            }

            let (mut system, mut tools) = (self.system_prompt(&record, profile.as_ref()), Vec::new());
            tools.extend(record.task.map(|_| ask_person()));
            for toolbox in &self.toolboxes {
                tools.extend(toolbox.tools(runner, scope)?);
                system.extend(toolbox.context(runner)?.map(|more| format!("\n\n{more}")));
            }
            if cause == Cause::Retry {
                tools = tools.into_iter().map(|tool| self.not_again(id, tool)).collect();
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
                let news = catch_up()?;
                *unheard.lock() = false;
                // Whole, as it may be all that is kept when the conversation is shortened.
                Ok(news.map(|news| news.whole))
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
            runner.converse_within(scope, &talk, &mut conversation)?;
            Ok(())
        })
    }

    /// History counts as read. It is asked before every step, as an app that was read can be made more private.
    pub(crate) fn holds(&self, id: ConversationId, runner: &Runner<'_>) -> Result<Record> {
        let record = self.record(id)?;
        runner.reads(record.classification, trust(record.untrusted))?;
        Ok(record)
    }

    /// Gives why another turn follows: the person said something too late for this one, or a task tries once more.
    fn finish(&self, id: ConversationId, cause: Cause, failure: Option<Error>, scribe: &Scribe<'_>) -> Option<Cause> {
        let failure = failure.map(|failure| if self.turns.closing.is_cancelled() { interrupted() } else { failure });
        let _deciding = self.turns.deciding.lock();
        let goes_on = self.turns.with(id, |live| !live.stop.is_cancelled()) == Some(true);
        let may_retry = goes_on && cause == Cause::Person && failure.as_ref().is_some_and(may_pass);
        let closed = self.edit_quietly(id, |edit| {
            let answered = failure.is_none();
            scribe.note_progress(edit);
            let mut next = (edit.close(failure, false)? && answered).then_some(Cause::Person);
            if may_retry && edit.record.task.is_some() {
                edit.add(&Said::Notice { text: "Trying once more, from where it was.".into(), warning: false })?;
                (next, edit.record.can_retry) = (Some(Cause::Retry), false);
                self.turns.with(id, Live::begin_again);
            }
            edit.record.turn = next.map(|_| Underway::default());
            Ok(next)
        });
        if let Some(error) = closed.as_ref().err().filter(|error| error.code != Code::NotFound) {
            tracing::error!(code = ?error.code, "could not record the end of a turn");
        }
        let next = closed.unwrap_or(None);
        if next.is_none() {
            self.turns.end(id);
        }
        self.announce_turn(id);
        next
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
    let (kind, title) = if record.task.is_some() { (RunKind::Task, "Task") } else { (RunKind::Ask, "Ask") };
    Launch {
        kind,
        // The ledger holds none of the person's words.
        title: title.into(),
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
    pub(crate) fn close(&mut self, failure: Option<Error>, was_asking: bool) -> Result<bool> {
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
        // The thread outlives its runs.
        let cost = run.map(|run| whittle_costs::of_run(self.db, run)).transpose()?.flatten();
        self.add(&Said::End { run, model: self.record.model.clone(), failure, cost })?;
        let steered = steered || self.take_steering()?;
        self.record.turn = None;
        Ok(steered)
    }
}

fn interrupted() -> Error {
    Error::new(Code::Unavailable, "Whittle closed before this was finished. Retry to go on from where it was.")
}
