//! Following the engineer's work from a terminal: what `build` and `change` share.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use whittle_api::{Client, Subscription, commands::*};
use whittle_engineer::{LogEntry, LogLevel, Work};
use whittle_models::{ModelId, RoutingVerdict};
use whittle_store::{Change, Classification, Code, Error, Result, Root};

use crate::{
    launch::reach,
    output::{indent, prompt, tell},
    text,
};

pub(crate) fn on_terminal() -> bool {
    io::stdin().is_terminal()
}

/// Everything that the command waits for comes as one stream, so Ctrl-C and an answer given in the window both
/// interrupt a prompt.
pub(crate) enum Event {
    Changed(Change),
    Typed(String),
    /// Ctrl-C, or the end of input.
    Interrupted,
    HostGone,
}

pub(crate) struct Follower {
    pub host: Client,
    /// The last entry that needs no printing.
    pub logged: Option<LogEntry>,
    pub yes: bool,
    /// The question that has been shown and not yet answered.
    pub asked: Option<whittle_gate::ApprovalId>,
    events: Receiver<Event>,
    sender: Sender<Event>,
    /// A line has been asked of the terminal and has not come yet.
    reading: bool,
}

impl Follower {
    pub fn open(root: &Root, yes: bool) -> Result<Self> {
        let host = reach(root)?;
        let (sender, events) = mpsc::channel();
        let (changes, on_change, on_interrupt) = (Subscription::open(root)?, sender.clone(), sender.clone());
        thread::spawn(move || {
            changes.map(Event::Changed).chain([Event::HostGone]).try_for_each(|event| on_change.send(event))
        });
        ctrlc::set_handler(move || drop(on_interrupt.send(Event::Interrupted)))
            .map_err(|cause| Error::new(Code::Internal, format!("Could not listen for Ctrl-C: {cause}.")))?;
        Ok(Self { host, events, sender, reading: false, logged: None, asked: None, yes })
    }

    pub fn next(&mut self) -> Event {
        let event = self.events.recv().unwrap_or(Event::HostGone);
        self.reading &= !matches!(event, Event::Typed(_));
        event
    }

    /// Says which model will be used, and gives whether the person has said yes to sending it `what`.
    pub fn clear(&mut self, model: Option<&ModelId>, classification: Classification, what: &str) -> Result<bool> {
        let routing = self.host.call(PreviewRouting { model: model.cloned(), classification })?;
        let (Some(chosen), RoutingVerdict::Allowed | RoutingVerdict::Confirm) = (&routing.model, routing.verdict)
        else {
            return Ok(false);
        };
        let location = routing.location.map_or("cloud", crate::text::location);
        tell(&format!("Model {chosen} ({location}), classification {classification}."));
        if routing.verdict == RoutingVerdict::Allowed {
            return Ok(false);
        }
        let is_default = self.host.call(GetModelSettings {})?.default_model.as_ref() == Some(chosen);
        Ok((self.yes && is_default) || self.confirm(chosen.route(), what)?)
    }

    pub fn confirm(&mut self, route: &str, what: &str) -> Result<bool> {
        if !on_terminal() {
            let advice = "Run this on a terminal to confirm it, or make the model the default and pass --yes.";
            return Err(Error::new(Code::Unconfirmed, format!("{route} is a cloud route. {advice}")));
        }
        self.ask(&format!("{what} will leave this machine for {route}. Send them? [y/N] "));
        self.agrees("Nothing was sent.").map(|()| true)
    }

    /// The answer to the last question, unless the person or the host has left.
    pub fn typed(&mut self) -> Option<String> {
        loop {
            match self.next() {
                Event::Changed(_) => {}
                Event::Typed(answer) => return Some(answer),
                _ => return None,
            }
        }
    }

    /// Fails with these words unless the answer is yes.
    pub fn agrees(&mut self, otherwise: &str) -> Result<()> {
        self.typed().filter(|answer| is_yes(answer)).map(drop).ok_or_else(|| Error::new(Code::Cancelled, otherwise))
    }

    /// The terminal is read only when there is a question, so the command can run in the background otherwise.
    pub fn ask(&mut self, question: &str) {
        prompt(question);
        if !std::mem::replace(&mut self.reading, true) {
            let sender = self.sender.clone();
            thread::spawn(move || match io::stdin().lines().next() {
                Some(Ok(line)) => sender.send(Event::Typed(line.trim().into())),
                _ => sender.send(Event::Interrupted),
            });
        }
    }

    pub fn print_log(&mut self, Work { log, .. }: &Work) {
        let printed = log.iter().rposition(|entry| Some(entry) == self.logged.as_ref());
        for entry in &log[printed.map_or(0, |last| last + 1)..] {
            let status = match entry.level {
                LogLevel::Info => "· info",
                LogLevel::Ok => text::OK,
                LogLevel::Warn => text::WARN,
                LogLevel::Fail => text::FAIL,
            };
            tell(&format!("{status:<6}  {}", entry.text));
            if let Some(detail) = &entry.detail {
                tell(&indent(&indent(detail)));
            }
        }
        self.logged = log.last().cloned();
    }
}

pub(crate) fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().as_str(), "y" | "yes")
}

/// Why the work ended and what was tried, followed by the `next` move.
pub(crate) fn failure(work: &Work, next: &str) -> Error {
    let Some(failure) = &work.failure else { return Error::new(Code::Cancelled, format!("It was stopped. {next}")) };
    let tried: String = failure.tried.iter().map(|attempt| format!("  - {attempt}\n")).collect();
    let heading = if tried.is_empty() { "" } else { "What was tried:\n" };
    Error::new(failure.code, format!("{}\n{heading}{tried}{next}", failure.message))
}

pub(crate) fn cost(Work { usage, worked_ms, .. }: &Work) -> String {
    format!(
        "Model calls: {}. Tokens: {} in ({} cached), {} out. Time: {:.1} s.",
        usage.model_calls,
        usage.input_tokens,
        usage.cached_tokens,
        usage.output_tokens,
        *worked_ms as f64 / 1000.0
    )
}
