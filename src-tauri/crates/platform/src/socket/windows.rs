use std::{io, path::Path};

use interprocess::{
    local_socket::{GenericNamespaced, ListenerOptions, Name, Stream, prelude::*},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
use sha2::{Digest, Sha256};
use widestring::u16cstr;

/// A pipe ends with its process, so none is stale. By default anyone could open it to read; this allows only its owner.
pub fn prepare(_: &Path) -> io::Result<ListenerOptions<'static>> {
    Ok(ListenerOptions::new().security_descriptor(SecurityDescriptor::deserialize(u16cstr!("D:P(A;;GA;;;OW)"))?))
}

pub fn with_name<T>(root: &Path, act: impl FnOnce(Name<'static>) -> io::Result<T>) -> io::Result<T> {
    let hash = Sha256::digest(root.canonicalize()?.as_os_str().as_encoded_bytes());
    act(format!("whittle-{hash:x}").to_ns_name::<GenericNamespaced>()?)
}

pub fn peer(stream: &Stream) -> Option<u32> {
    stream.peer_creds().ok()?.pid()
}
