//! Running a long command: its progress on a terminal, and Ctrl-C to stop it.

use std::{
    io::{self, IsTerminal, Write},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, SystemTime},
};

use whittle_api::{
    Client, Command, Json, Subscription,
    commands::{Call, CallStop, JobStop},
    wire::Channel,
};
use whittle_store::{Change, Code, Error, Result, Root};

use crate::{launch::reach, output::tell};

const CLEAR_LINE: &str = "\r\x1b[K";

pub(crate) struct Job {
    host: Client,
    id: String,
    /// Whether a command is under way, and so may be drawn.
    running: Arc<Mutex<bool>>,
}

impl Job {
    pub fn open(root: &Root) -> Result<Self> {
        Self::stopped_by(root, |host, job| drop(host.call(JobStop { job })))
    }

    /// At Ctrl-C, `stop` is given the job's id.
    pub fn stopped_by(root: &Root, stop: fn(&mut Client, String)) -> Result<Self> {
        let host = reach(root)?;
        let id = fresh_id();
        let job = id.clone();
        on_interrupt(root, move |host| stop(host, job))?;
        let running = Arc::<Mutex<bool>>::default();
        if io::stderr().is_terminal() {
            let (changes, id, running) = (Subscription::open(root)?, id.clone(), running.clone());
            thread::spawn(move || changes.for_each(|change| draw(&change, &id, &running)));
        }
        Ok(Self { host, id, running })
    }

    /// With no terminal, as in CI, it prints a line for each tenth of the work.
    pub fn logged(self, root: &Root) -> Result<Self> {
        if !io::stderr().is_terminal() {
            let (changes, id, mut told) = (Subscription::open(root)?, self.id.clone(), 0);
            let log = move |change| {
                if let Change::Progress { job, doing, percent: percent @ ..100, .. } = change
                    && job == id
                    && std::mem::replace(&mut told, percent / 10) < percent / 10
                {
                    tell(&format!("{doing}: {percent}%"));
                }
            };
            thread::spawn(move || changes.for_each(log));
        }
        Ok(self)
    }

    pub fn call<C: Command>(&mut self, command: impl FnOnce(Option<String>) -> C) -> Result<C::Output> {
        self.set_running(true);
        let outcome = self.host.call(command(Some(self.id.clone())));
        self.set_running(false);
        outcome
    }

    fn set_running(&self, now: bool) {
        if io::stderr().is_terminal()
            && let Ok(mut running) = self.running.lock()
        {
            *running = now;
            let _ = io::stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }
}

pub(crate) fn fresh_id() -> String {
    format!("{}-{}", std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos())
}

/// Runs `stop` at the first Ctrl-C, on a connection of its own.
pub(crate) fn on_interrupt(root: &Root, stop: impl FnOnce(&mut Client) + Send + 'static) -> Result<()> {
    let mut first = Some((root.clone(), stop));
    let handler = move || {
        // The second time, the person does not want to wait.
        let Some((root, stop)) = first.take() else { std::process::exit(1) };
        thread::spawn(move || {
            if let Ok(Some(mut host)) = Client::connect(&root, Channel::User) {
                stop(&mut host);
            }
        });
    };
    ctrlc::set_handler(handler)
        .map_err(|cause| Error::new(Code::Internal, format!("Could not listen for Ctrl-C: {cause}.")))
}

/// Ctrl-C stops an `external`. Any other operation is over in moments, and says how it ended.
pub(crate) fn call(root: &Root, call: Call) -> Result<Json> {
    let mut host = reach(root)?;
    let (app, operation, input) = (call.app.clone(), call.operation.clone(), call.input.clone());
    on_interrupt(root, move |host| {
        let stop = || CallStop { app: app.clone(), operation: operation.clone(), input: Some(input.clone()) };
        // It may not have begun yet.
        while host.call(stop()) == Ok(false) {
            thread::sleep(Duration::from_millis(20));
        }
    })?;
    host.call(call)
}

fn draw(change: &Change, id: &str, running: &Mutex<bool>) {
    if let (Change::Progress { job, doing, rows, percent }, Ok(running)) = (change, running.lock())
        && job == id
        && *running
    {
        let rows = if *rows > 0 { format!(", {rows} rows") } else { String::new() };
        let _ = write!(io::stderr(), "{CLEAR_LINE}{doing}: {percent}%{rows}");
    }
}
