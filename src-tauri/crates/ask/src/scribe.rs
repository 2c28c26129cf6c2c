//! Writes a turn's events into the thread. An answer streams through memory, and is saved once a second.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rusqlite::params;
use tokio_util::sync::CancellationToken;
use whittle_gate::Tier;
use whittle_runner::{Event, Source, ToolOutcome};
use whittle_store::{Change, Classification, Error, Result, RunId};

use crate::{Ask, ConversationId, Said, ToolStatus, context::Seen, live::Live, record::Edit, words::clip};

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// In bytes, of a tool's result as the thread shows it.
const LONGEST_RESULT: usize = 4_000;

pub struct Scribe<'a> {
    ask: &'a Ask,
    id: ConversationId,
    stop: &'a CancellationToken,
    pub seen: Mutex<Seen>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    run: Option<RunId>,
    /// When the answer being written was last saved.
    saved: Option<Instant>,
    /// The entries of the calls under way, by each call's id.
    calls: HashMap<String, (u32, Said)>,
    fault: Option<Error>,
}

impl<'a> Scribe<'a> {
    pub fn new(ask: &'a Ask, id: ConversationId, stop: &'a CancellationToken) -> Self {
        Self { ask, id, stop, seen: Mutex::default(), state: Mutex::default() }
    }

    /// A turn that cannot be recorded is stopped.
    pub fn hear(&self, event: Event<'_>) {
        if let Err(error) = self.write(event) {
            self.state.lock().fault.get_or_insert(error);
            self.stop.cancel();
        }
    }

    pub fn fault(&self) -> Option<Error> {
        self.state.lock().fault.clone()
    }

    /// Moves the run and the unfinished answer into the record.
    pub fn note_progress(&self, edit: &mut Edit<'_>) {
        if let Some(turn) = &mut edit.record.turn {
            turn.run = self.state.lock().run;
            turn.partial = self.live(|live| live.text.clone()).unwrap_or_default();
        }
    }

    fn write(&self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Queued { run, .. } | Event::Started(run) => {
                self.state.lock().run = Some(run);
                self.live(|live| (live.run, live.queued) = (Some(run), matches!(event, Event::Queued { .. })));
                self.ask.announce(self.id);
            }
            Event::Streaming(text) => self.stream(text)?,
            Event::Retrying { cause, .. } => {
                self.live(|live| live.retrying = Some(cause.into()));
                self.ask.announce(self.id);
            }
            Event::Said(text) => {
                self.edit(|edit| {
                    self.live(Live::begin_again);
                    if !text.trim().is_empty() {
                        edit.add(&Said::Answer { text: text.into(), cut: self.stop.is_cancelled() })?;
                    }
                    Ok(())
                })?;
                self.state.lock().saved = None;
            }
            Event::ToolStarted { id, name, input } => {
                let call =
                    Said::Tool { name: name.into(), input: input.clone(), status: ToolStatus::Running, result: None };
                let number = self.edit(|edit| edit.add(&call))?;
                self.state.lock().calls.insert(id.into(), (number, call));
            }
            Event::ToolEnded { id, result, outcome, .. } => {
                let Some((number, Said::Tool { name, input, .. })) = self.state.lock().calls.remove(id) else {
                    return Ok(());
                };
                let stopped = self.state.lock().run.filter(|_| self.stop.is_cancelled());
                let was_asking = stopped.map_or(Ok(false), |run| self.ask.runs.ended_asking(run))?;
                let status = match outcome {
                    _ if was_asking => ToolStatus::Denied,
                    ToolOutcome::Done => ToolStatus::Succeeded,
                    ToolOutcome::Failed => ToolStatus::Failed,
                    ToolOutcome::Denied => ToolStatus::Denied,
                };
                let result = Some(clip(result, LONGEST_RESULT).into());
                self.edit(|edit| edit.rewrite(number, &Said::Tool { name, input, status, result }))?;
            }
            Event::Read { classification, untrusted, sources } => self.rise(classification, untrusted, sources)?,
            Event::Warned(text) => self.notice(text, true)?,
            Event::Shortened => {
                // It may be a chip's own contents that were left out.
                self.seen.lock().attached.clear();
                self.notice(
                    "This has grown too long for the model, so it no longer sees all of the earlier part.",
                    false,
                )?;
            }
            Event::Replied(_) => self.end_retrying(),
            Event::Unusable { .. } => {}
        }
        Ok(())
    }

    fn stream(&self, text: &str) -> Result<()> {
        let Some(had) = self.live(|live| live.text.len()).filter(|had| *had != text.len()) else { return Ok(()) };
        let number = if had == 0 { Some(self.ask.record(self.id)?.entries + 1) } else { None };
        self.live(|live| {
            if !text.starts_with(&live.text) {
                live.begin_again();
            }
            live.text += &text[live.text.len()..];
            live.number = number.unwrap_or(live.number);
        });
        self.ask.store.changes.announce(Change::Answering { conversation: self.id.0 });
        if !text.is_empty() {
            self.end_retrying();
        }
        if self.state.lock().saved.is_none_or(|saved| saved.elapsed() >= SAVE_EVERY) {
            self.state.lock().saved = Some(Instant::now());
            self.ask.edit_quietly(self.id, |edit| {
                self.note_progress(edit);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn end_retrying(&self) {
        if self.live(|live| live.retrying.take()).flatten().is_some() {
            self.ask.announce(self.id);
        }
    }

    fn rise(&self, classification: Classification, untrusted: bool, sources: &[Source]) -> Result<()> {
        // What the conversation held already is heard at each turn's start, where a commit would delay the answer.
        let record = self.ask.record(self.id)?;
        let (higher, tainted) = (classification > record.classification, untrusted && !record.untrusted);
        if !higher && !tainted && sources.is_empty() {
            return Ok(());
        }
        self.edit(|edit| {
            if higher {
                let text = format!(
                    "This conversation is now {}, because of what {} read.",
                    classification.word(),
                    record.speaker
                );
                edit.add(&Said::Notice { text, warning: false })?;
            }
            if tainted {
                let then = match record.tier {
                    Tier::Actor if record.task.is_some() => "Allow only what you want done.",
                    Tier::Actor => "From here on it asks before every send, whatever you allowed before.",
                    Tier::Reader => "It can go on as an actor only from a summary that you review.",
                };
                edit.add(&Said::Notice {
                    text: format!("{} has read untrusted content. {then}", record.speaker),
                    warning: false,
                })?;
            }
            edit.hold(classification, untrusted, sources)
        })
    }

    fn notice(&self, text: &str, warning: bool) -> Result<()> {
        self.edit(|edit| edit.add(&Said::Notice { text: text.into(), warning }).map(drop))
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Edit<'_>) -> Result<T>) -> Result<T> {
        self.ask.edit(self.id, |edit| change(edit).inspect(|_| self.note_progress(edit)))
    }

    fn live<T>(&self, look: impl FnOnce(&mut Live) -> T) -> Option<T> {
        self.ask.turns.with(self.id, look)
    }
}

impl Edit<'_> {
    pub fn rewrite(&self, number: u32, said: &Said) -> Result<()> {
        let update = "update conversation_entries set said = ? where conversation = ? and number = ?";
        self.db.prepare_cached(update)?.execute(params![serde_json::to_string(said)?, self.id.0, number])?;
        Ok(())
    }
}
