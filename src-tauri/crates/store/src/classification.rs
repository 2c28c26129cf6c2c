//! How sensitive something is, which decides the routes that may see it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, de::IntoDeserializer};
use ts_rs::TS;

/// Ordered from least to most sensitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Classification {
    LowSensitive,
    #[default]
    Internal,
    PrivateSensitive,
}

crate::sql_as_serde_text!(Classification);

impl Classification {
    /// As a sentence says it. `Display` spells it as a flag or a config file does.
    pub fn word(self) -> &'static str {
        match self {
            Self::LowSensitive => "low-sensitivity",
            Self::Internal => "internal",
            Self::PrivateSensitive => "private",
        }
    }
}

impl FromStr for Classification {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.into_deserializer())
    }
}

impl fmt::Display for Classification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
