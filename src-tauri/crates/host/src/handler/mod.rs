//! Each command, handed to the feature that does it. Those about the host itself are here.

mod approvals;
mod apps;
pub(crate) mod ask;
mod batches;
mod bots;
mod clones;
mod collections;
mod connections;
mod costs;
mod desktop;
mod display;
mod edits;
mod engineer;
mod eval;
mod experiments;
mod fields;
mod figures;
mod grants;
mod history;
mod inbox;
mod items;
mod layout;
mod lessons;
mod library;
pub(crate) mod mcp;
mod memory;
mod models;
mod offers;
mod ownership;
mod pings;
mod plans;
mod projects;
mod promote;
mod reader;
mod research;
mod reshape;
mod schedules;
mod scope;
mod sheets;
mod skills;
mod stand_ins;
mod tables;
mod tasks;
mod today;
pub(crate) mod traces;
mod updates;
mod voice;
mod web;
mod workflows;

use std::path::PathBuf;

use whittle_api::{Command, Destination, Finding, HostStatus, Need, commands::*};
use whittle_apps::Target;
use whittle_gate::{Caller, Place, Stage};
use whittle_store::{AppId, Code, Error, Result};

use crate::{Dialog, Host, doctor, needs};

/// All that anyone but the person may ask for. The gate then decides each call.
const OPEN_TO_ALL: [&str; 10] = [
    ListApps::NAME,
    Call::NAME,
    McpDescribe::NAME,
    McpStarted::NAME,
    McpSource::NAME,
    McpStart::NAME,
    McpEdit::NAME,
    McpActivate::NAME,
    McpSearchLibrary::NAME,
    McpReadLibrary::NAME,
];

/// The host, as one caller sees it.
pub(crate) struct Session<'a> {
    host: &'a Host,
    caller: Caller,
}

impl<'a> Session<'a> {
    pub(crate) fn admit(host: &'a Host, caller: Caller, command: &str) -> Result<Self> {
        let session = Self { host, caller };
        if !OPEN_TO_ALL.contains(&command) {
            session.place()?;
        }
        Ok(session)
    }

    fn place(&self) -> Result<Place> {
        match self.caller {
            Caller::Person(place) => Ok(place),
            _ => Err(Error::new(Code::Denied, "Only the person may do that, in the window or with `whittle`.")),
        }
    }

    /// A preview is the person's alone.
    fn target<'t>(&self, app: &'t AppId, stage: Option<Stage>) -> Result<Target<'t>> {
        let stage = stage.unwrap_or_default();
        if stage != Stage::Live && self.place().is_err() {
            return Err(Error::new(Code::Denied, "Only the person may use a preview. Leave out `stage`."));
        }
        Ok(Target { app, stage })
    }

    /// A path that the caller named. The window shows text from apps and models, so it is trusted with none.
    fn named(&self, path: PathBuf) -> Result<PathBuf> {
        if self.place()? == Place::Window {
            return Err(Error::new(Code::Denied, "The window cannot name a path. Leave it out to be asked for one."));
        }
        // The host's working folder is not the client's.
        if path.is_relative() {
            let message = format!("{} is a relative path. Give the whole path.", path.display());
            return Err(Error::new(Code::Invalid, message));
        }
        Ok(path)
    }

    /// Does `work` at the named path, or else at one that the person chooses. Nothing, if they cancel.
    fn at_path<T>(
        &self,
        named: Option<PathBuf>,
        dialog: Dialog<'_>,
        work: impl FnOnce(PathBuf) -> Result<T>,
    ) -> Result<Option<T>> {
        let path = match named {
            Some(path) => Some(self.named(path)?),
            None => self.host.desktop()?.choose(dialog),
        };
        path.map(work).transpose()
    }
}

impl HostCommands for Session<'_> {
    fn status(&self, _: Status) -> Result<HostStatus> {
        self.host.status()
    }

    fn stop(&self, _: Stop) -> Result<()> {
        self.host.stop();
        Ok(())
    }

    fn doctor(&self, _: Doctor) -> Result<Vec<Finding>> {
        Ok(doctor::examine(self.host))
    }

    fn raise(&self, _: Raise) -> Result<()> {
        self.host.desktop()?.raise()
    }

    fn destination(&self, _: TakeDestination) -> Result<Option<Destination>> {
        Ok(self.host.desktop()?.take_destination())
    }

    fn needs(&self, _: Needs) -> Result<Vec<Need>> {
        // The window hears of what falls due as it does. A command has only this answer.
        if self.caller == Caller::Person(Place::CommandLine) {
            self.host.reminders.do_due()?;
        }
        needs::fold(self.host)
    }

    fn approval_answer(&self, ApprovalAnswer { approval, approve }: ApprovalAnswer) -> Result<()> {
        self.host.gate.approvals.answer(approval, approve, self.place()?)
    }

    fn run_acknowledge(&self, RunAcknowledge { run }: RunAcknowledge) -> Result<()> {
        self.host.gate.ledger.run(run)?;
        self.host.gate.ledger.acknowledge(run)
    }
}
