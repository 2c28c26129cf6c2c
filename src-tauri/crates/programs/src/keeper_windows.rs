//! Windows has no keeper. A program's tree is ended when Whittle lets go of it, but after a crash the program has to
//! notice that its input has closed.

use std::{
    ffi::OsStr,
    io,
    os::windows::process::CommandExt,
    process::{Child, Command},
};

const NO_WINDOW: u32 = 0x0800_0000;

pub struct Lifeline {
    process: u32,
    /// While this is open, the id passes to no other process.
    _handle: std::os::windows::io::OwnedHandle,
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        let _ = command("taskkill".as_ref()).args(["/T", "/F", "/PID", &self.process.to_string()]).output();
    }
}

pub fn command(program: &OsStr) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(NO_WINDOW);
    command
}

pub fn start(mut command: Command) -> io::Result<(Child, Lifeline)> {
    let child = command.spawn()?;
    let handle = std::os::windows::io::AsHandle::as_handle(&child).try_clone_to_owned()?;
    let process = child.id();
    Ok((child, Lifeline { process, _handle: handle }))
}

/// Only a program itself is known here, and none that it starts.
pub fn parent(_: u32) -> Option<u32> {
    Some(0)
}
