//! The config's checked strings. Their errors never repeat the text, which may be a key pasted in the wrong place.

use std::{borrow::Borrow, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::{Code, Error, Result};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct RouteName(String);

impl RouteName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RouteName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || name.len() > 32 || !name.chars().all(allowed) {
            return Err(Error::new(Code::Invalid, "A route's name is 1 to 32 letters, digits, - and _."));
        }
        Ok(Self(name))
    }
}

impl Borrow<str> for RouteName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// How long a question waits. It can only be made shorter than its ten minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u32")]
pub struct ApprovalSeconds(u32);

impl ApprovalSeconds {
    const LONGEST: u32 = 10 * 60;

    pub fn get(self) -> u32 {
        self.0
    }
}

impl Default for ApprovalSeconds {
    fn default() -> Self {
        Self(Self::LONGEST)
    }
}

impl TryFrom<u32> for ApprovalSeconds {
    type Error = Error;

    fn try_from(seconds: u32) -> Result<Self> {
        let wrong = || Error::new(Code::Invalid, format!("An approval lasts from 1 to {} seconds.", Self::LONGEST));
        (1..=Self::LONGEST).contains(&seconds).then_some(Self(seconds)).ok_or_else(wrong)
    }
}

/// Such as `de-DE`. The system's spelling, `de_DE.UTF-8`, is read too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct LocaleTag(String);

impl LocaleTag {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for LocaleTag {
    type Error = Error;

    fn try_from(tag: String) -> Result<Self> {
        let locale = tag.split('.').next().unwrap_or_default().replace('_', "-").parse::<icu_locale_core::Locale>();
        let wrong = |_| Error::new(Code::Invalid, "A locale is a language and a country, such as de-DE.");
        locale.map(|locale| Self(locale.to_string())).map_err(wrong)
    }
}

/// `route:model`. The model's own name may hold more colons.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct ModelId(String);

impl ModelId {
    pub fn route(&self) -> &str {
        self.0.split_once(':').unwrap_or_default().0
    }

    pub fn model(&self) -> &str {
        self.0.split_once(':').unwrap_or_default().1
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for ModelId {
    type Error = Error;

    fn try_from(id: String) -> Result<Self> {
        let (route, model) = id.split_once(':').unwrap_or_default();
        let plain = (1..=200).contains(&model.len()) && model.trim() == model && !model.contains(char::is_control);
        if !plain || RouteName::try_from(route.to_owned()).is_err() {
            return Err(Error::new(Code::Invalid, "A model is written as route:model, such as ollama:qwen3:8b."));
        }
        Ok(Self(id))
    }
}

impl FromStr for ModelId {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        id.to_owned().try_into()
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

crate::sql_as_serde_text!(ModelId);

/// An http or https address with no part in which a key could hide.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    pub fn url(&self) -> &Url {
        &self.0
    }

    /// With no slash at the end.
    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::new(Code::Invalid, "A base URL is an http or https address, such as http://127.0.0.1:8080/v1.")
        })?;
        if !url.username().is_empty() || url.password().or(url.query()).or(url.fragment()).is_some() {
            return Err(Error::new(Code::Invalid, "A base URL has no user, password, query or fragment."));
        }
        Ok(Self(url))
    }
}
