//! Starting a process that has no [`crate::keeper`].

#[cfg(unix)]
pub use unix::{bare, detach, replace_with};
#[cfg(windows)]
pub use windows::{bare, detach, replace_with};

#[cfg(unix)]
mod unix {
    use std::{
        io,
        os::unix::process::CommandExt,
        process::{Command, ExitStatus},
    };

    /// It will outlive this process, and Ctrl-C here will not reach it.
    pub fn detach(command: &mut Command) -> &mut Command {
        command.process_group(0)
    }

    /// It will have none of this process's variables.
    pub fn bare(command: &mut Command) -> &mut Command {
        command.env_clear()
    }

    /// Becomes the program, so that signals and the exit code are its own.
    pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
        Err(command.exec())
    }
}

/// A console program would open a window of its own when its parent has no console.
#[cfg(windows)]
mod windows {
    use std::{
        env, io,
        os::windows::{io::AsRawHandle, process::CommandExt},
        process::{Command, ExitStatus},
    };

    use windows_sys::Win32::{
        Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation},
        System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW},
    };

    #[allow(unsafe_code)]
    pub fn detach(command: &mut Command) -> &mut Command {
        // It would inherit these beside its own, and whoever reads this process's output would wait for it too.
        for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            // SAFETY: each is this process's own, or null, which is refused.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW)
    }

    /// Some of the system's libraries do not load without this one variable.
    pub fn bare(command: &mut Command) -> &mut Command {
        let system = env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder));
        command.env_clear().envs(system).creation_flags(CREATE_NO_WINDOW)
    }

    /// No process can become another, so this one waits for it.
    pub fn replace_with(command: &mut Command) -> io::Result<ExitStatus> {
        command.status()
    }
}
