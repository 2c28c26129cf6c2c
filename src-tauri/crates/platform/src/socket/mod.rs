//! Where a data root's host listens: a socket file on Unix, a named pipe on Windows. Never a TCP port.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{io, path::Path};

use interprocess::local_socket::prelude::*;
pub use interprocess::local_socket::{Listener, Stream};

/// For this OS user alone. Only the holder of the root's lock may call this, so whatever was there is replaced.
pub fn listen(root: &Path) -> io::Result<Listener> {
    let options = system::prepare(root)?.reclaim_name(false);
    system::with_name(root, |name| options.name(name).create_sync())
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.accept()
}

/// Only to a host of this OS user.
pub fn connect(root: &Path) -> io::Result<Stream> {
    system::with_name(root, system::connect)
}

/// The process at the other end.
pub fn peer(stream: &Stream) -> Option<u32> {
    system::peer(stream)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_known_by_its_process_however_long_the_roots_path() {
        let folder = tempfile::tempdir().unwrap();
        for root in [folder.path().join("short"), folder.path().join("long".repeat(30))] {
            std::fs::create_dir(&root).unwrap();
            assert_eq!(connect(&root).unwrap_err().kind(), io::ErrorKind::NotFound);
            let listener = listen(&root).unwrap();
            let _client = connect(&root).unwrap();
            assert_eq!(peer(&accept(&listener).unwrap()), Some(std::process::id()));
        }
    }
}
