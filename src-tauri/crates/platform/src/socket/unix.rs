use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

use interprocess::local_socket::{GenericFilePath, ListenerOptions, Name, Stream, prelude::*};

use crate::files::{link, make_private};

const FOLDER: &str = "run";
const FILE: &str = "host.sock";
/// A socket's path must fit in 104 bytes on macOS, and 108 on Linux.
const MAX_PATH_BYTES: usize = 100;

/// The folder keeps other users out, whatever the root's own mode and the umask are.
pub fn prepare(root: &Path) -> io::Result<ListenerOptions<'static>> {
    let folder = root.join(FOLDER);
    fs::create_dir_all(&folder)?;
    make_private(&folder)?;
    match fs::remove_file(folder.join(FILE)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(ListenerOptions::new()),
    }
}

/// A long path is reached through a short link that lasts only for this call. So the socket is always in the root,
/// and clients find it whatever their environment.
pub fn with_name<T>(root: &Path, act: impl FnOnce(Name<'static>) -> io::Result<T>) -> io::Result<T> {
    let path = root.join(FOLDER).join(FILE);
    if path.as_os_str().len() <= MAX_PATH_BYTES {
        return act(path.to_fs_name::<GenericFilePath>()?);
    }
    let short = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp")?;
    let folder = short.path().join(FOLDER);
    link(root.join(FOLDER), &folder)?;
    act(folder.join(FILE).to_fs_name::<GenericFilePath>()?)
}

/// Nobody else can have put a socket in the folder.
pub fn connect(name: Name<'_>) -> io::Result<Stream> {
    Stream::connect(name)
}

#[cfg(not(target_os = "macos"))]
pub fn peer(stream: &Stream) -> Option<u32> {
    stream.peer_creds().ok()?.pid()?.try_into().ok()
}

/// There a peer's credentials name no process.
#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
pub fn peer(Stream::UdSocket(stream): &Stream) -> Option<u32> {
    let socket = std::os::fd::AsRawFd::as_raw_fd(stream.inner());
    let (mut process, mut size) = (0 as libc::pid_t, size_of::<libc::pid_t>() as libc::socklen_t);
    // SAFETY: the socket is open, and `size` is that of `process`.
    let status =
        unsafe { libc::getsockopt(socket, libc::SOL_LOCAL, libc::LOCAL_PEERPID, (&raw mut process).cast(), &mut size) };
    if status == 0 { process.try_into().ok() } else { None }
}
