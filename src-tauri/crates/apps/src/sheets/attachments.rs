//! Attached files travel in a folder beside the export, and their cells hold the path from there.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use whittle_store::{Code, Error, Result, files::real_path};

use crate::data::Data;

/// Well past what can be attached, and only so that nothing huge is read to find that out.
const MAX_READ_BYTES: u64 = 64 << 20;

/// Where the attachments of an export go.
pub(super) struct Folder {
    pub path: PathBuf,
    name: String,
    pub written: u64,
}

impl Folder {
    pub fn beside(file: &Path) -> Self {
        let name = format!("{}-files", file.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches('.'));
        Self { path: file.with_file_name(&name), name, written: 0 }
    }

    /// Gives the cell for a stored value. One that names no file stays as it is.
    pub fn write(&mut self, data: &Data, value: &str) -> Result<String> {
        let hash = value.split_once('/').unwrap_or_default().0;
        let (name, bytes) = match data.attachment(value) {
            Ok(found) if is_hash(hash) => found,
            Err(error) if error.code != Code::NotFound => return Err(error),
            _ => return Ok(value.to_owned()),
        };
        // An app can write any name.
        let name = whittle_platform::files::allowed_name(&name);
        let folder = self.path.join(hash);
        fs::create_dir_all(&folder).map_err(Error::file("create", &folder))?;
        fs::write(folder.join(&name), bytes).map_err(Error::file("write", &folder.join(&name)))?;
        self.written += 1;
        Ok(format!("{}/{hash}/{name}", self.name))
    }
}

/// The stored value for a cell: a file that the app has already, or one within the imported file's own folder.
pub(super) fn take(data: &Data, imported: &Path, cell: &str) -> Result<String> {
    let mut parts = cell.rsplit('/');
    let (name, hash) = (parts.next().unwrap_or_default(), parts.next().filter(|hash| is_hash(hash)));
    if let Some(value) = hash.map(|hash| format!("{hash}/{name}")).filter(|value| data.attachment(value).is_ok()) {
        return Ok(value);
    }
    let refuse = |why: &str| Error::new(Code::Invalid, format!("“{cell}” {why}."));
    let outside = || refuse("cannot be attached. Name a file within the imported file's folder that is not hidden");
    // A file from a stranger, saved in the home folder, must not reach for `.ssh`.
    let is_plain = |path: &Path| {
        let folder = path.parent().filter(|_| hash.is_some()).unwrap_or(path);
        folder
            .components()
            .all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
    };
    let within = real_path(imported.with_file_name("")).map_err(Error::file("find", imported))?;
    if !is_plain(Path::new(cell)) {
        return Err(outside());
    }
    let missing = || refuse("is not beside the file. Keep an export together with its folder of attachments");
    let path = real_path(within.join(cell)).map_err(|_| missing())?;
    if !path.strip_prefix(&within).is_ok_and(is_plain) {
        return Err(outside());
    }
    let about = path.metadata().ok().filter(fs::Metadata::is_file).ok_or_else(missing)?;
    if about.len() > MAX_READ_BYTES {
        return Err(refuse("is too large to attach"));
    }
    data.attach(name, &fs::read(&path).map_err(Error::file("read", &path))?)
}

fn is_hash(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
