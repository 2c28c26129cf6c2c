//! Fetching a clone's upstream with the person's own `git`, so that their keys, logins and proxy work.
//!
//! It runs in a scratch repository that shares only the clone's objects.

use std::{
    fs,
    io::Read,
    path::Path,
    process::Command,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use git2::{Oid, Reference};
use whittle_programs::{Started, environment, spawn};
use whittle_store::{Code, Error, Result};

use super::{failed, open};
use crate::scratch::scratch;

const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const LOOK_FOR_STOP: Duration = Duration::from_millis(100);
const TIP: &str = "refs/heads/fetched";
/// What a login needs, beyond what any program is given.
const LOGIN: &str = "SSH_AUTH_SOCK GIT_SSH GIT_SSH_COMMAND GIT_CONFIG_GLOBAL GIT_SSL_CAINFO SSL_CERT_FILE SSL_CERT_DIR \
    XDG_CONFIG_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS http_proxy https_proxy all_proxy no_proxy HTTPS_PROXY ALL_PROXY NO_PROXY";

/// Brings the upstream of the checked-out branch up to date, and changes no file. False if it follows no remote.
pub fn fetch(folder: &Path, stopped: &dyn Fn() -> bool) -> Result<bool> {
    let repository = open(folder)?;
    let text = |name: Result<git2::Buf, _>| Some(name.ok()?.as_str().ok()?.to_owned());
    let followed = || {
        let branch = repository.head().ok()?.name().ok()?.to_owned();
        let remote = repository.find_remote(&text(repository.branch_upstream_remote(&branch))?).ok()?;
        let theirs = text(repository.branch_upstream_merge(&branch)).filter(|name| Reference::is_valid_name(name))?;
        let ours = text(repository.branch_upstream_name(&branch)).filter(|name| name.starts_with("refs/remotes/"))?;
        Some((remote.url().ok()?.to_owned(), theirs, ours, repository.refname_to_id("HEAD").ok()?))
    };
    let Some((address, theirs, ours, head)) = followed() else { return Ok(false) };
    let known = repository.refname_to_id(&ours).ok();
    let (scratch, mut git) = scratch(head.object_format())?;
    let told = tell_known(scratch.path(), repository.commondir(), known.unwrap_or(head));
    told.map_err(Error::file("write in", scratch.path()))?;

    git.envs(environment().iter().filter(|(name, _)| LOGIN.split(' ').any(|known| *name == known)));
    git.env("GIT_OBJECT_DIRECTORY", repository.commondir().join("objects"));
    // An address such as `ext::…` is itself a command.
    git.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file");
    git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GCM_INTERACTIVE", "never"), ("LC_ALL", "C")]);
    // Housekeeping from here would take most of the clone's objects for garbage.
    git.args(["-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.writeCommitGraph=false"]);
    git.args(["fetch", "--no-auto-gc", "--no-tags", "--no-prune", "--no-recurse-submodules", "--progress", "--"]);
    let beside = Some(folder.join(&address)).filter(|path| path.exists());
    git.arg(beside.unwrap_or_else(|| address.into())).arg(format!("+{theirs}:{TIP}"));
    run(&git, stopped)?;

    let fetched = scratch.path().join(TIP);
    let tip = fs::read_to_string(&fetched).map_err(Error::file("read", &fetched))?;
    let tip = Oid::from_str_ext(tip.trim(), head.object_format()).map_err(failed)?;
    if known != Some(tip) {
        repository.reference(&ours, tip, true, "whittle: fetch").map_err(failed)?;
    }
    Ok(true)
}

/// So that only what is new is sent.
fn tell_known(scratch: &Path, clone: &Path, known: Oid) -> std::io::Result<()> {
    if clone.join("shallow").is_file() {
        fs::copy(clone.join("shallow"), scratch.join("shallow"))?;
    }
    fs::write(scratch.join(TIP), format!("{known}\n"))
}

fn run(git: &Command, stopped: &dyn Fn() -> bool) -> Result<()> {
    const KEPT_BYTES: usize = 4096;
    let Started { child, mut stderr, stdout: _stdout, .. } = spawn(git)?;
    let (send, printed) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut chunk = [0; KEPT_BYTES];
        while let Ok(length @ 1..) = stderr.read(&mut chunk)
            && send.send(chunk[..length].to_vec()).is_ok()
        {}
    });
    let (mut said, mut last_heard) = (Vec::new(), Instant::now());
    let status = loop {
        match printed.recv_timeout(LOOK_FOR_STOP) {
            Ok(chunk) => {
                said.drain(..said.len().saturating_sub(KEPT_BYTES));
                said.extend(chunk);
                last_heard = Instant::now();
            }
            Err(RecvTimeoutError::Disconnected) => break child.wait(LONGEST_SILENCE),
            Err(RecvTimeoutError::Timeout) if last_heard.elapsed() > LONGEST_SILENCE => break None,
            Err(RecvTimeoutError::Timeout) => {}
        }
        if stopped() {
            return Err(Error::new(Code::Cancelled, "The check was stopped."));
        }
    };
    let cause = match status {
        Some(status) if status.success() => return Ok(()),
        Some(_) => cause(&String::from_utf8_lossy(&said)),
        None => "the remote was silent for a minute".into(),
    };
    Err(Error::new(Code::Unavailable, format!("Could not fetch: {cause}.")))
}

/// Git's first complaint, without the login that an address may hold.
fn cause(said: &str) -> String {
    let complains = |line: &&str| {
        ["fatal:", "error:", "ssh:", "Permission denied", "Host key"].iter().any(|start| line.contains(start))
    };
    let line = said.split(['\n', '\r']).find(complains).unwrap_or("git gave no reason");
    let words = line.trim_start_matches("fatal: ").split(' ').map(crate::without_secrets);
    words.collect::<Vec<_>>().join(" ").trim_end_matches('.').chars().take(300).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failure_names_its_cause_and_no_password() {
        let said =
            "Counting: 5%\rfatal: could not read Password for 'https://to:ken@example.org': disabled\nfatal: end";
        assert_eq!(super::cause(said), "could not read Password for 'https://example.org': disabled");
    }
}
