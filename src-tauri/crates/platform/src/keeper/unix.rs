//! Each program runs under a small shell that holds one end of a pipe. The system closes the other end however the
//! host goes, `kill -9` included, and the shell then ends the program and all that it started.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    io::{self, PipeWriter},
    iter,
    os::{fd::AsRawFd, unix::process::CommandExt},
    process::{Child, Command},
};

pub type Lifeline = PipeWriter;

const LIFELINE: i32 = 3;

pub fn command(program: &OsStr) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", include_str!("keeper.sh"), "whittle-keeper"]).arg(program);
    shell
}

#[allow(unsafe_code)]
pub fn start(mut shell: Command) -> io::Result<(Child, Lifeline)> {
    let (theirs, ours) = io::pipe()?;
    let descriptor = theirs.as_raw_fd();
    // SAFETY: between fork and exec this only makes system calls, on a descriptor that stays open until both are over.
    unsafe {
        shell.pre_exec(move || {
            // A program that detaches itself then stays the keeper's descendant.
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            let done = [libc::setsid(), libc::dup2(descriptor, LIFELINE), libc::fcntl(LIFELINE, libc::F_SETFD, 0)];
            if done.contains(&-1) { Err(io::Error::last_os_error()) } else { Ok(()) }
        });
    }
    Ok((shell.spawn()?, ours))
}

/// Whether the process descends from one of those that [`start`] gave. None if it has gone.
pub fn is_kept(process: u32, started: &BTreeSet<u32>) -> Option<bool> {
    descends(process, started, parent)
}

fn descends(process: u32, keepers: &BTreeSet<u32>, parent: impl Fn(u32) -> Option<u32>) -> Option<bool> {
    let mut unseen = None;
    loop {
        let line = iter::successors(Some(process), |&at| (at > 1 && !keepers.contains(&at)).then(|| parent(at))?);
        match line.last()? {
            top if top <= 1 || keepers.contains(&top) => return Some(top > 1),
            top if top == process => return None,
            // The children of an ancestor that leaves get a new parent. So one that is unseen twice is another
            // user's, which some systems hide.
            top if unseen.replace(top) == Some(top) => return Some(false),
            _ => {}
        }
    }
}

#[cfg(target_os = "linux")]
fn parent(process: u32) -> Option<u32> {
    let stat = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    // The program's name comes first, in brackets, and may hold anything.
    String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
}

#[cfg(not(target_os = "linux"))]
fn parent(process: u32) -> Option<u32> {
    let listed = Command::new("/bin/ps").args(["-o", "ppid=", "-p", &process.to_string()]).output().ok()?;
    String::from_utf8_lossy(&listed.stdout).trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn an_ancestor_that_is_hidden_is_told_from_one_that_has_just_left() {
        let keepers = BTreeSet::from([5]);
        assert_eq!(descends(9, &keepers, |process| (process == 9).then_some(8)), Some(false));
        let parents = RefCell::new(vec![5, 8]);
        assert_eq!(descends(9, &keepers, |process| (process == 9).then(|| parents.borrow_mut().pop())?), Some(true));
    }
}
