use std::{
    io,
    os::windows::io::{AsHandle, AsRawHandle},
    path::Path,
    ptr::null_mut,
};

use interprocess::{
    local_socket::{GenericNamespaced, ListenerOptions, Name, Stream, prelude::*},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
use sha2::{Digest, Sha256};
use widestring::u16cstr;
use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::{GetSecurityInfo, SE_KERNEL_OBJECT},
        CheckTokenMembership, OWNER_SECURITY_INFORMATION,
    },
};

use crate::files::real_path;

/// A pipe ends with its process, so none is stale. By default anyone could open it to read; this allows only its owner.
pub fn prepare(_: &Path) -> io::Result<ListenerOptions<'static>> {
    Ok(ListenerOptions::new().security_descriptor(SecurityDescriptor::deserialize(u16cstr!("D:P(A;;GA;;;OW)"))?))
}

pub fn with_name<T>(root: &Path, act: impl FnOnce(Name<'static>) -> io::Result<T>) -> io::Result<T> {
    let hash = Sha256::digest(real_path(root)?.as_os_str().as_encoded_bytes());
    act(format!("whittle-{hash:x}").to_ns_name::<GenericNamespaced>()?)
}

/// Any user can make a pipe of any name, and so pose as the host. Its owner is asked for before a byte is sent.
pub fn connect(name: Name<'_>) -> io::Result<Stream> {
    let stream = Stream::connect(name)?;
    match is_ours(&stream)? {
        true => Ok(stream),
        false => Err(io::Error::new(io::ErrorKind::PermissionDenied, "another user of this machine holds its pipe")),
    }
}

/// The owner is this user or, if both ends run as an administrator, that group.
#[allow(unsafe_code)]
fn is_ours(Stream::NamedPipe(stream): &Stream) -> io::Result<bool> {
    let pipe = stream.inner().as_handle().as_raw_handle();
    let (kind, wanted) = (SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION);
    let (mut owner, mut descriptor, mut is_member) = (null_mut(), null_mut(), 0);
    // SAFETY: the pipe is open, and `owner` points into `descriptor`, which is freed after its last use.
    unsafe {
        let status =
            GetSecurityInfo(pipe, kind, wanted, &mut owner, null_mut(), null_mut(), null_mut(), &mut descriptor);
        if status != 0 {
            return Err(io::Error::from_raw_os_error(status as i32));
        }
        let is_known = !owner.is_null() && CheckTokenMembership(null_mut(), owner, &mut is_member) != 0;
        LocalFree(descriptor);
        Ok(is_known && is_member != 0)
    }
}

pub fn peer(stream: &Stream) -> Option<u32> {
    stream.peer_creds().ok()?.pid()
}
