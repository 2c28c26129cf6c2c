//! Each program runs under a small shell that holds one end of a pipe. The system closes the other end however the
//! host goes, `kill -9` included, and the shell then ends the program and all that it started.

use std::{
    ffi::OsStr,
    io::{self, PipeWriter},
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

#[cfg(target_os = "linux")]
pub fn parent(process: u32) -> Option<u32> {
    let stat = std::fs::read(format!("/proc/{process}/stat")).ok()?;
    // The program's name comes first, in brackets, and may hold anything.
    String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()
}

#[cfg(not(target_os = "linux"))]
pub fn parent(process: u32) -> Option<u32> {
    let listed = Command::new("/bin/ps").args(["-o", "ppid=", "-p", &process.to_string()]).output().ok()?;
    String::from_utf8_lossy(&listed.stdout).trim().parse().ok()
}
