//! Files that are opened through the handle of a granted folder.

#[cfg(unix)]
pub use unix::{copy_access, reading};
#[cfg(windows)]
pub use windows::{copy_access, reading};

#[cfg(unix)]
mod unix {
    use std::io;

    use cap_std::fs::{File, Metadata, OpenOptions, OpenOptionsExt, PermissionsExt};

    /// Never waits, as opening a named pipe otherwise would.
    pub fn reading() -> OpenOptions {
        OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).clone()
    }

    /// Who may read and write, but never the right to run.
    pub fn copy_access(from: &Metadata, to: &File) -> io::Result<()> {
        to.set_permissions(PermissionsExt::from_mode(from.permissions().mode() & 0o666))
    }
}

/// No folder holds a pipe, and a new file has its folder's access.
#[cfg(windows)]
mod windows {
    use std::io;

    use cap_std::fs::{File, Metadata, OpenOptions};

    pub fn reading() -> OpenOptions {
        OpenOptions::new().read(true).clone()
    }

    pub fn copy_access(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }
}
