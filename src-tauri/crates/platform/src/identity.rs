//! Whether a file is the same one as before, and whether it has been written since.

#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::{fs::Metadata, time::UNIX_EPOCH};

/// Survives a rename. An inode's number is reused, so it counts only together with its time of birth.
pub fn of(about: &Metadata) -> Option<String> {
    let born = about.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let born = format!("{born} {}", about.ino());
    Some(born.to_string())
}

/// Differs after a write. Except on Windows, it does even if the time of the change is put back.
pub fn last_write(about: &Metadata) -> i64 {
    let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let changed = cfg_select! {
        unix => (about.ctime() << 30 | about.ctime_nsec()).rotate_left(17),
        windows => 0,
    };
    modified.as_nanos() as i64 ^ changed
}
