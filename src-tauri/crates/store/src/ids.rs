//! The ids that several crates pass around.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::{Code, Error, Result};

/// Stores an enum or id in SQLite as the text that serde gives it, so that it has one spelling everywhere.
#[macro_export]
macro_rules! sql_as_serde_text {
    ($($type:ty),+) => {$(
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, assign: rusqlite::types::Assign<'_>) -> rusqlite::Result<()> {
                match serde_json::to_value(self) {
                    Ok(serde_json::Value::String(text)) => rusqlite::ToSql::to_sql(&text, assign),
                    _ => Err(rusqlite::Error::ToSqlConversionFailure("not text".into())),
                }
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                serde_json::from_value(value.as_str()?.into()).map_err(rusqlite::types::FromSqlError::other)
            }
        }
    )+};
}

/// Stores an id that wraps a `u32` as that number.
#[macro_export]
macro_rules! sql_as_number {
    ($($type:ty),+) => {$(
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, assign: rusqlite::types::Assign<'_>) -> rusqlite::Result<()> {
                rusqlite::ToSql::to_sql(&self.0, assign)
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                u32::column_result(value).map(Self)
            }
        }
    )+};
}

/// Names an app in commands, addresses and the data root. Always safe as one path segment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct AppId(String);

impl AppId {
    const MAX_LENGTH: usize = 64;

    /// The nearest valid id to any text: "Reading Log!" gives `reading-log`.
    pub fn nearest(text: &str) -> Self {
        let lower = text.to_lowercase();
        let words: Vec<_> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let mut id = words.join("-");
        id.truncate(Self::MAX_LENGTH - 8);
        id.trim_end_matches('-').parse().unwrap_or_else(|_| Self("app".into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for AppId {
    type Error = Error;

    fn try_from(id: String) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
        if id.is_empty() || id.len() > Self::MAX_LENGTH || id.starts_with('-') || !id.chars().all(allowed) {
            let rule = format!("up to {} lower-case letters, digits, - and _", Self::MAX_LENGTH);
            return Err(Error::new(Code::Invalid, format!("{id:?} cannot be an app's id. Use {rule}.")));
        }
        Ok(Self(id))
    }
}

impl FromStr for AppId {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        id.to_owned().try_into()
    }
}

/// The content hash of a release's source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ReleaseId(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct RunId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ProjectId(pub u32);

sql_as_serde_text!(AppId, ReleaseId);
sql_as_number!(ProjectId);

impl fmt::Display for AppId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for ReleaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// 128 bits of SHA-256, in hex. Each part is length-prefixed, so moving a boundary changes the hash.
pub fn content_hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    format!("{:.32x}", hash.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_id_is_never_a_path() {
        for bad in ["", "..", "a/b", "a\\b", "-x", "Plants", "a b", &"a".repeat(65)] {
            assert_eq!(bad.parse::<AppId>().unwrap_err().code, Code::Invalid, "{bad}");
        }
    }

    #[test]
    fn any_text_has_a_nearest_id() {
        assert_eq!(AppId::nearest(" Reading Log! ").as_str(), "reading-log");
        assert_eq!(AppId::nearest("../../etc").as_str(), "etc");
        assert_eq!(AppId::nearest("読書").as_str(), "app");
    }

    #[test]
    fn a_hash_depends_on_where_the_parts_divide() {
        assert_ne!(content_hash(["ab", "c"]), content_hash(["a", "bc"]));
        assert_eq!(content_hash(["a"]).len(), 32);
    }
}
