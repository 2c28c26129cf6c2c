//! What the targets make of the fuzzer's bytes.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    sync::Arc,
};

use whittle_store::{Clock, Code, Result, Root, Store};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Several texts, with a line of `%%` between them. Those that are missing are empty.
pub fn texts<const N: usize>(bytes: &[u8]) -> [String; N] {
    let whole = text(bytes);
    let mut each = whole.splitn(N, "\n%%\n");
    std::array::from_fn(|_| each.next().unwrap_or_default().to_owned())
}

/// The same text as it is saved on Unix, and by Notepad.
pub fn saved_both_ways(text: &str) -> [String; 2] {
    let clean = text.replace(['\r', '\u{feff}'], "");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    [clean, windows]
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> &Path {
    // A new file, since a file system may flush one that is written over.
    let _ = fs::remove_file(name);
    fs::write(name, bytes).unwrap();
    Path::new(name)
}

/// A fuzzer would seldom get past the checksums of a zip that it had changed itself.
pub fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn clock() -> Clock {
    Clock::stopped("2027-03-15T09:00[UTC]".parse().unwrap())
}

pub fn store() -> Arc<Store> {
    Store::open(Root::locate(Some("root".into())).unwrap(), clock()).unwrap()
}

/// Nothing for an input that is refused. A refusal may not blame Whittle or the disk.
pub fn accepted<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(!matches!(error.code, Code::Internal | Code::Storage), "{error}")).ok()
}
