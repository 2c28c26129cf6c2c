//! Where a root's host listens, on each platform: a socket file on Unix, a named pipe on Windows. Never a TCP port.

use std::io;

pub use interprocess::local_socket::{Listener, Stream};
use interprocess::local_socket::{ListenerOptions, prelude::*};
use whittle_store::Root;

/// Only the holder of the root's lock may call this, so whatever was there is stale and is replaced.
pub fn listen(root: &Root) -> io::Result<Listener> {
    platform::prepare(root)?;
    platform::with_name(root, |name| ListenerOptions::new().name(name).reclaim_name(false).create_sync())
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

/// The process at the other end, where the system tells.
pub fn peer(stream: &Stream) -> Option<u32> {
    stream.peer_creds().ok()?.pid().and_then(|process| u32::try_from(i64::from(process)).ok())
}

pub(crate) fn connect(root: &Root) -> io::Result<Stream> {
    platform::with_name(root, Stream::connect)
}

#[cfg(unix)]
mod platform {
    use std::{
        fs::{self, Permissions},
        io,
        os::unix::fs::{PermissionsExt, symlink},
        path::PathBuf,
    };

    use interprocess::local_socket::{GenericFilePath, Name, prelude::*};
    use whittle_store::Root;

    const FILE: &str = "host.sock";
    /// A socket's path must fit in 104 bytes on macOS, and 108 on Linux.
    const MAX_PATH_BYTES: usize = 100;

    fn folder(root: &Root) -> PathBuf {
        root.path().join("run")
    }

    /// The folder keeps other users out, whatever the root's own mode and the umask are.
    pub fn prepare(root: &Root) -> io::Result<()> {
        let folder = folder(root);
        fs::create_dir_all(&folder)?;
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        match fs::remove_file(folder.join(FILE)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => Ok(()),
        }
    }

    /// A long path is reached through a short link that lasts only for this call. So the socket is always in the
    /// root, and clients find it whatever their environment.
    pub fn with_name<T>(root: &Root, act: impl FnOnce(Name<'static>) -> io::Result<T>) -> io::Result<T> {
        let path = folder(root).join(FILE);
        if path.as_os_str().len() <= MAX_PATH_BYTES {
            return act(path.to_fs_name::<GenericFilePath>()?);
        }
        let short = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp")?;
        let link = short.path().join("run");
        symlink(folder(root), &link)?;
        act(link.join(FILE).to_fs_name::<GenericFilePath>()?)
    }
}

#[cfg(windows)]
mod platform {
    use std::io;

    use interprocess::local_socket::{GenericNamespaced, Name, prelude::*};
    use whittle_store::{Root, content_hash};

    /// A pipe ends with its owner, and by default only that user and administrators can write to it.
    pub fn prepare(_: &Root) -> io::Result<()> {
        Ok(())
    }

    pub fn with_name<T>(root: &Root, act: impl FnOnce(Name<'static>) -> io::Result<T>) -> io::Result<T> {
        let hash = content_hash([root.path().canonicalize()?.as_os_str().as_encoded_bytes()]);
        act(format!("whittle-{hash}").to_ns_name::<GenericNamespaced>()?)
    }
}
