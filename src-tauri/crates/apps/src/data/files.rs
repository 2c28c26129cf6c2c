//! Attached files. They are kept in the app's database, so every copy of the data has them. A `file text` or
//! `image text` column holds `HASH/NAME`, or `sample/NAME` for a stand-in.

use rusqlite::{OptionalExtension, params};
use whittle_store::{Code, Error, Result, content_hash};

use super::Data;
use crate::fields::{MAX_FILE_BYTES, pictures::stand_in, too_large};

const SAMPLE: &str = "sample";

impl Data {
    pub fn attach(&self, name: &str, bytes: &[u8]) -> Result<String> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large(file_name(name)));
        }
        let hash = content_hash([bytes]);
        let store = "insert into _whittle_files values (?, ?, ?) on conflict do update set at = excluded.at";
        self.atomically(|| self.without_size_limit(|db| db.execute(store, params![hash, self.clock.now_ms(), bytes])))?;
        Ok(format!("{hash}/{}", file_name(name)))
    }

    /// The name and contents.
    pub fn attachment(&self, value: &str) -> Result<(String, Vec<u8>)> {
        let (hash, name) = value.split_once('/').unwrap_or_default();
        if hash == SAMPLE {
            return Ok((file_name(name).to_owned(), stand_in(name)?));
        }
        let find = "select bytes from _whittle_files where hash = ?";
        let bytes = self.without_size_limit(|db| db.query_row(find, [hash], |row| row.get(0)).optional())?;
        Ok((file_name(name).to_owned(), bytes.ok_or_else(missing)?))
    }

    /// Names the contents without reading them, and is safe as the name of a file.
    pub fn attachment_id(&self, value: &str) -> Result<String> {
        let (hash, _) = value.split_once('/').unwrap_or_default();
        let find = "select 1 from _whittle_files where hash = ?";
        let is_there = hash == SAMPLE || self.without_size_limit(|db| db.prepare(find)?.exists([hash]))?;
        is_there.then(|| content_hash([if hash == SAMPLE { value } else { hash }])).ok_or_else(missing)
    }
}

fn missing() -> Error {
    Error::new(Code::NotFound, "No file is attached under that name. Attach it again.")
}

/// An app can write any text to a column, so a name is never trusted as a path.
fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().filter(|name| !name.trim_matches('.').is_empty()).unwrap_or("file")
}
