//! When Whittle looks for a newer version, and when it may install one. The desktop does the fetching and replacing.

mod origin;

use std::{thread, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use whittle_api::{
    Destination,
    commands::{AboutBuild, UpdateStep},
    wire::VERSION,
};
use whittle_gate::Status;
use whittle_store::{Change, Code, Error, Result};

pub use origin::Publisher;

use crate::{Host, Notice};

const HOUR_MS: i64 = 60 * 60 * 1000;
const DAY_MS: i64 = 24 * HOUR_MS;

/// Every call blocks.
pub trait Updater {
    fn is_packaged(&self) -> bool;
    /// The latest version, if it is newer than this one.
    fn check(&self, publisher: &Publisher) -> Result<Option<Box<dyn Offer>>>;
    /// Once this host has stopped, the new version takes its place.
    fn restart_at_exit(&self);
}

pub trait Offer {
    fn version(&self) -> &str;
    /// Gives the package only if the publisher signed it as this version.
    fn download(&self, stop: &CancellationToken, on_percent: &dyn Fn(u8)) -> Result<Vec<u8>>;
    fn install(&self, package: Vec<u8>) -> Result<()>;
}

/// The last check that had an answer.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    at: i64,
    /// The version that asked. To any other, the answer means nothing.
    by: String,
    found: Option<String>,
}

#[derive(Default)]
pub(crate) struct Updates {
    state: Mutex<State>,
    /// Held for the whole of an install.
    installing: Mutex<()>,
}

#[derive(Default)]
struct State {
    step: Option<UpdateStep>,
    stop: CancellationToken,
    failure: Option<String>,
    tried_at: Option<i64>,
}

impl Updates {
    /// No check is made then, so the version that was found stays the one that a restart brings.
    fn is_ready(&self) -> bool {
        self.state.lock().step == Some(UpdateStep::Ready)
    }

    pub(crate) fn stop_download(&self) {
        self.state.lock().stop.cancel();
    }

    /// The process must not end with its program half replaced.
    pub(crate) fn shutdown(&self) {
        self.stop_download();
        drop(self.installing.lock());
    }
}

pub(crate) fn about(host: &Host) -> AboutBuild {
    let (checked, obstacle) = (last_check(host), origin::means(host).err());
    let state = host.updates.state.lock();
    AboutBuild {
        version: VERSION.into(),
        signed: Publisher::of_this_build().is_some(),
        licences: origin::licences().map(|path| path.display().to_string()),
        obstacle: obstacle.map(|error| error.message),
        checks_daily: host.preferences().checks_for_updates,
        checked_at: checked.as_ref().map(|checked| checked.at),
        found: checked.and_then(|checked| checked.found),
        failure: state.failure.clone(),
        step: state.step.clone(),
    }
}

/// The person sees the answer, so no notice follows.
pub(crate) fn check(host: &Host) -> Result<()> {
    if host.updates.is_ready() {
        return Ok(());
    }
    let found = look(host)?.map(|offer| offer.version().to_owned());
    host.prefer(|preferences| preferences.told_of_version = found)
}

pub(crate) fn set_daily(host: &Host, on: bool) -> Result<()> {
    if on {
        origin::means(host)?;
    }
    host.prefer(|preferences| preferences.checks_for_updates = on)?;
    host.store.changes.announce(Change::Updates);
    host.upkeep.request();
    Ok(())
}

/// The daily check, if it is turned on, and its one notice for each version.
pub(crate) fn do_due(host: &Host) -> Result<()> {
    if !host.preferences().checks_for_updates || host.updates.is_ready() {
        return Ok(());
    }
    let tried_at = host.updates.state.lock().tried_at;
    if is_due(host.store.clock.now_ms(), last_check(host).map(|checked| checked.at), tried_at) {
        look(host)?;
    }
    let Some(version) = last_check(host).and_then(|checked| checked.found) else { return Ok(()) };
    if host.preferences().told_of_version.as_ref() == Some(&version) || host.pings.is_quiet()? {
        return Ok(());
    }
    origin::means(host)?;
    let (title, body) = (format!("Whittle {version} is available"), "Install it when it suits you.".into());
    host.prefer(|preferences| preferences.told_of_version = Some(version))?;
    host.notifier.show(Notice {
        title,
        body,
        destination: Destination::Address { address: "#/settings/about".into() },
    });
    Ok(())
}

/// A machine that was offline tries again sooner. A time in the future comes of a clock that was put back.
fn is_due(now: i64, answered_at: Option<i64>, tried_at: Option<i64>) -> bool {
    let is_within = |at: Option<i64>, span| at.is_some_and(|at| (0..span).contains(&now.saturating_sub(at)));
    !is_within(answered_at, DAY_MS) && !is_within(tried_at, HOUR_MS)
}

pub(crate) fn install(host: &Host, version: &str, interrupt: bool, job: Option<&str>) -> Result<()> {
    let (_, updater) = origin::means(host)?;
    let twice = || Error::new(Code::Conflict, "An update is being installed already. Settings → About shows it.");
    let _installing = host.updates.installing.try_lock().ok_or_else(twice)?;
    let stop = CancellationToken::new();
    host.updates.state.lock().stop = stop.clone();
    let spare_work = |so: &str| match !interrupt && is_at_work(host)? {
        true => Err(Error::new(Code::Held, format!("Whittle is at work on something, so {so}."))),
        false => Ok(()),
    };
    if !host.updates.is_ready() {
        spare_work("nothing was installed")?;
        let replaced = replace(host, version, job, &stop);
        note(host, |state| {
            state.step = replaced.is_ok().then_some(UpdateStep::Ready);
            state.failure = failure(&replaced);
        });
        replaced?;
    }
    // Work can begin during a download.
    spare_work("the update waits for a restart")?;
    if stop.is_cancelled() {
        return Err(Error::new(
            Code::Cancelled,
            "It was too late to stop the install. The update waits for a restart.",
        ));
    }
    tracing::info!(version, "restarting to update");
    updater.restart_at_exit();
    host.stop();
    Ok(())
}

fn replace(host: &Host, version: &str, job: Option<&str>, stop: &CancellationToken) -> Result<()> {
    note(host, |state| state.failure = None);
    let on_percent = |percent| {
        note(host, |state| state.step = Some(UpdateStep::Downloading { percent }));
        if let Some(job) = job {
            let progress = Change::Progress { job: job.into(), doing: "Downloading".into(), rows: 0, percent };
            host.store.changes.announce(progress);
        }
    };
    on_percent(0);
    let gone = || Error::new(Code::Conflict, format!("{version} is no longer the latest version. Check again."));
    let offer = look(host)?.filter(|offer| offer.version() == version).ok_or_else(gone)?;
    let package = offer.download(stop, &on_percent)?;
    note(host, |state| state.step = Some(UpdateStep::Installing));
    offer.install(package)
}

/// The only way to a request, other than the download of what it finds.
fn look(host: &Host) -> Result<Option<Box<dyn Offer>>> {
    let (publisher, updater) = origin::means(host)?;
    let at = host.store.clock.now_ms();
    let offer = updater.check(&publisher).and_then(|offer| {
        let found = offer.as_ref().map(|offer| offer.version().into());
        host.prefer(|preferences| preferences.last_check = Some(Checked { at, by: VERSION.into(), found }))?;
        Ok(offer)
    });
    note(host, |state| (state.tried_at, state.failure) = (Some(at), failure(&offer)));
    offer
}

fn last_check(host: &Host) -> Option<Checked> {
    host.preferences().last_check.filter(|checked| checked.by == VERSION)
}

fn failure<T>(outcome: &Result<T>) -> Option<String> {
    outcome.as_ref().err().filter(|error| error.code != Code::Cancelled).map(|error| error.message.clone())
}

fn note(host: &Host, change: impl FnOnce(&mut State)) {
    change(&mut host.updates.state.lock());
    host.store.changes.announce(Change::Updates);
}

/// Whether a restart would cut something short: a run, or a command besides this one that lasts, as an import does.
fn is_at_work(host: &Host) -> Result<bool> {
    let is_running = host.gate.ledger.recent(1000)?.iter().any(|run| run.status == Status::Running);
    let lasts = |_| {
        thread::sleep(Duration::from_millis(50));
        host.lifetime.commands() > 1
    };
    Ok(host.status()?.working() || host.workflows.busy() || is_running || (0..60).all(lasts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_is_due_a_day_after_an_answer_or_an_hour_after_a_failure() {
        assert!(is_due(0, None, None));
        assert!(!is_due(DAY_MS - 1, Some(0), Some(0)));
        assert!(is_due(DAY_MS, Some(0), Some(0)));
        assert!(!is_due(HOUR_MS - 1, None, Some(0)));
        assert!(is_due(HOUR_MS, None, Some(0)));
        assert!(is_due(0, Some(DAY_MS), Some(DAY_MS)));
    }
}
