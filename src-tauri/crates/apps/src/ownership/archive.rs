//! The file that an app is exported as: a zip of `whittle.json`, `source/` and, with data, `data.db`.
//! One that is read may come from anyone, so no name in it is ever used as a path.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use whittle_store::{AppId, Classification, Code, Error, Result};
use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::SimpleFileOptions};

use super::disk::failed;
use crate::{
    Source,
    source::{MAX_SAVED_BYTES, is_source_path},
};

pub(super) const FORMAT: u32 = 1;
const LABEL: &str = "whittle.json";
const SOURCE: &str = "source/";
const DATA: &str = "data.db";
const MAX_ENTRIES: usize = 2_000;
/// Data may unpack to this size, or else to [`MAX_RATIO`] times the archive's.
const SMALL_DATA_BYTES: u64 = 32 << 20;
const MAX_RATIO: u64 = 100;

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub format: u32,
    pub id: AppId,
    pub classification: Classification,
    pub exported_at: i64,
    pub with_data: bool,
}

pub(super) struct Archive {
    pub label: Label,
    pub source: Source,
    path: PathBuf,
    zip: ZipArchive<File>,
    /// Which entry it is.
    data: Option<usize>,
}

pub(super) fn write(file: &mut File, label: &Label, source: &Source, data: Option<&Path>) -> io::Result<()> {
    pack(file, label, source, data, CompressionMethod::Deflated)?;
    // Data that packs this well would be refused as a bomb.
    if data.is_some() && is_bomb(ZipArchive::new(&*file)?.by_name(DATA)?.size(), file.metadata()?.len()) {
        file.set_len(0)?;
        file.rewind()?;
        pack(file, label, source, data, CompressionMethod::Stored)?;
    }
    file.sync_all()
}

fn pack(file: &File, label: &Label, source: &Source, data: Option<&Path>, method: CompressionMethod) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(method);
    // The usual level takes far longer over a database, to save little.
    let options = options.compression_level((method == CompressionMethod::Deflated).then_some(2));
    let mut zip = ZipWriter::new(BufWriter::new(file));
    zip.start_file(LABEL, options)?;
    zip.write_all(&serde_json::to_vec_pretty(label)?)?;
    for (path, text) in source.files() {
        zip.start_file(format!("{SOURCE}{path}"), options)?;
        zip.write_all(text.as_bytes())?;
    }
    if let Some(data) = data {
        zip.start_file(DATA, options.large_file(true))?;
        io::copy(&mut File::open(data)?, &mut zip)?;
    }
    zip.finish()?.flush()
}

pub(super) fn is_archive(path: &Path) -> bool {
    let zip = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    zip.is_some_and(|zip| zip.index_for_name(LABEL).is_some())
}

impl Archive {
    /// Reads all but the data.
    pub fn open(path: &Path) -> Result<Self> {
        if !path.is_file() {
            let message = format!("{} is not a file. Choose one that Whittle exported.", path.display());
            return Err(Error::new(Code::NotFound, message));
        }
        let file = File::open(path).map_err(failed("read", path))?;
        let packed = file.metadata().map_err(failed("read", path))?.len();
        let mut zip = ZipArchive::new(file).map_err(|_| refusal(path, "it is cut short, or is not a zip file"))?;
        let names = names(&zip, path)?;
        // Unpacked and packed again by hand, it gains a folder around it.
        let labels = names.iter().enumerate().filter_map(|(at, name)| Some((at, name.strip_suffix(LABEL)?)));
        let found = labels.filter(|(_, top)| top.is_empty() || top.ends_with('/')).min_by_key(|(_, top)| top.len());
        let (at, top) =
            found.ok_or_else(|| refusal(path, format!("it has no {LABEL}, so it is not an exported app")))?;
        let label = Label::read(&small(&mut zip, at, &names[at], path)?, path)?;

        let (mut source, mut data) = (Source::default(), None);
        for (at, name) in names.iter().enumerate().filter_map(|(at, name)| Some((at, name.strip_prefix(top)?))) {
            if let Some(file) = name.strip_prefix(SOURCE).filter(|file| is_source_path(file)) {
                source.set_saved(file, &small(&mut zip, at, name, path)?)?;
            } else if name == DATA {
                data = Some(at);
            }
        }
        if label.with_data != data.is_some() {
            return Err(refusal(path, format!("{LABEL} is wrong about whether there is a {DATA}")));
        }
        if let Some(at) = data
            && is_bomb(zip.by_index_data(at).map_err(|cause| refusal(path, cause))?.size(), packed)
        {
            let cause = format!("{DATA} would unpack to over {MAX_RATIO} times the archive's size");
            return Err(Error { code: Code::Limit, ..refusal(path, cause) });
        }
        Ok(Self { label, source, path: path.to_owned(), zip, data })
    }

    /// Unpacked, if it has any.
    pub fn data_bytes(&self) -> Option<u64> {
        Some(self.zip.by_index_data(self.data?).ok()?.size())
    }

    /// Stops at the size that the archive states.
    pub fn unpack_data(&mut self, to: &Path) -> Result<()> {
        let Some(at) = self.data else { return Ok(()) };
        let entry = self.zip.by_index(at).map_err(|cause| refusal(&self.path, cause))?;
        let (size, mut file) = (entry.size(), File::create_new(to).map_err(failed("create", to))?);
        match io::copy(&mut entry.take(size.saturating_add(1)), &mut file) {
            Ok(copied) if copied == size => Ok(()),
            Err(cause) if cause.raw_os_error().is_some() => Err(failed("unpack", &self.path)(cause)),
            _ => Err(refusal(&self.path, format!("{DATA} is damaged"))),
        }
    }

    pub fn refusal(&self, cause: impl Display) -> Error {
        refusal(&self.path, cause)
    }
}

impl Label {
    fn read(bytes: &[u8], path: &Path) -> Result<Self> {
        let unreadable = |cause| refusal(path, format!("{LABEL} cannot be read: {cause}"));
        let label: serde_json::Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(unreadable)?;
        if label["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            let message = format!("{} was exported by a newer Whittle. Update Whittle to import it.", path.display());
            return Err(Error::new(Code::Invalid, message));
        }
        serde_json::from_value(label).map_err(unreadable)
    }
}

/// Each entry's name, once none is found to be a link or to lead outside.
fn names(zip: &ZipArchive<File>, path: &Path) -> Result<Vec<String>> {
    if zip.len() > MAX_ENTRIES {
        return Err(Error { code: Code::Limit, ..refusal(path, format!("it holds over {MAX_ENTRIES} files")) });
    }
    let name = |at| {
        let entry = zip.by_index_data(at).map_err(|cause| refusal(path, cause))?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let fault = match name.as_bytes() {
            [b'/', ..] | [_, b':', ..] => "is an absolute path",
            _ if name.split('/').any(|part| part == "..") => "leads outside the archive",
            _ if entry.is_symlink() => "is a link",
            _ => return Ok(name.trim_start_matches("./").to_owned()),
        };
        Err(refusal(path, format!("{:?} {fault}", &name[..name.floor_char_boundary(200)])))
    };
    (0..zip.len()).map(name).collect()
}

/// An entry's stated size is not believed.
fn small(zip: &mut ZipArchive<File>, at: usize, name: &str, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = zip.by_index(at).and_then(|entry| Ok(entry.take(MAX_SAVED_BYTES + 1).read_to_end(&mut bytes)?));
    match read {
        Ok(size) if size as u64 <= MAX_SAVED_BYTES => Ok(bytes),
        Ok(_) => Err(Error { code: Code::Limit, ..refusal(path, format!("{name:?} is too large for an app")) }),
        Err(ZipError::Io(_)) => Err(refusal(path, format!("{name:?} is damaged"))),
        Err(cause) => Err(refusal(path, cause)),
    }
}

fn is_bomb(data_bytes: u64, archive_bytes: u64) -> bool {
    data_bytes > SMALL_DATA_BYTES.max(archive_bytes.saturating_mul(MAX_RATIO))
}

fn refusal(path: &Path, cause: impl Display) -> Error {
    let cause = cause.to_string();
    let message =
        format!("{} cannot be imported: {}. Export the app again.", path.display(), cause.trim_end_matches('.'));
    Error::new(Code::Invalid, message)
}
