//! `config.toml`, typed. It is read afresh for each command, so an edit by hand holds from the next one.

mod edit;
mod features;
mod local;
mod restored;
mod values;

use std::{collections::BTreeMap, io::ErrorKind, num::NonZeroU32, path::Path};

pub use edit::Editor;
pub use features::{Budget, ClaudeCode, Dollars, Engineer, Lab, Memory, Otlp, Projects, Runs, SearchEngine, Web};
pub use local::{LocalRouting, Machine, Narrowing};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;
pub use values::{ApprovalSeconds, BaseUrl, LocaleTag, ModelId, RouteName};

use crate::{Classification, Code, Error, Result, Root, files::read_start};

const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub routes: BTreeMap<RouteName, Route>,
    pub models: Models,
    pub display: Display,
    pub approvals: Approvals,
    pub runs: Runs,
    pub budget: Budget,
    pub otlp: Otlp,
    pub memory: Memory,
    pub claude_code: ClaudeCode,
    pub web: Web,
    pub projects: Projects,
    pub engineer: Engineer,
    pub lab: Lab,
    pub policy: BTreeMap<Classification, Policy>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with the route's `kind`")]
pub struct Route {
    pub kind: RouteKind,
    pub base_url: Option<BaseUrl>,
    #[serde(default)]
    pub location: Location,
    /// The models' context in tokens. Ollama is told it, and on any route a conversation is kept within it.
    pub num_ctx: Option<NonZeroU32>,
    /// How long the route may send nothing at all.
    pub silence_seconds: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `default`")]
pub struct Models {
    pub default: Option<ModelId>,
    pub light: Option<ModelId>,
    pub standard: Option<ModelId>,
    pub deep: Option<ModelId>,
    /// It turns speech into text.
    pub voice: Option<ModelId>,
}

/// How much a step of a plan asks of its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelTier {
    Light,
    Standard,
    Deep,
}

impl ModelTier {
    pub const ALL: [Self; 3] = [Self::Light, Self::Standard, Self::Deep];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Standard => "standard",
            Self::Deep => "deep",
        }
    }
}

impl Models {
    pub fn of_tier(&self, tier: ModelTier) -> Option<&ModelId> {
        match tier {
            ModelTier::Light => self.light.as_ref(),
            ModelTier::Standard => self.standard.as_ref(),
            ModelTier::Deep => self.deep.as_ref(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `locale`")]
pub struct Display {
    pub locale: Option<LocaleTag>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `seconds`")]
pub struct Approvals {
    #[serde(default)]
    pub seconds: ApprovalSeconds,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `allow`")]
pub struct Policy {
    pub allow: Vec<RouteName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RouteKind {
    Anthropic,
    Openai,
    Gemini,
    Ollama,
    OpenaiCompatible,
    ClaudeCode,
}

/// Where a route's models run. Cloud unless the person says otherwise, because a loopback gateway may forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    Local,
    #[default]
    Cloud,
}

impl Config {
    /// A missing file is an empty config.
    pub fn load(root: &Root) -> Result<Self> {
        // Each model call asks several times. The file is read every time, and parsed when its text is new.
        static LAST: Mutex<Option<(String, Config)>> = Mutex::new(None);
        let path = root.config();
        let text = read(&path)?;
        if let Some((_, config)) = LAST.lock().as_ref().filter(|(last, _)| *last == text) {
            return Ok(config.clone());
        }
        let config: Self = parse(&text, &path)?;
        *LAST.lock() = Some((text, config.clone()));
        Ok(config)
    }
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let cause = without_values(error.message());
        let message = format!("{}:{line}:{column}: {cause}. Mend that line, then try again.", path.display());
        Error::new(Code::Config, message)
    })
}

/// The file's text, however an editor encoded it.
fn read(path: &Path) -> Result<String> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(Code::Config, format!("Could not read {}: {cause}. Mend it, or move it aside.", path.display()))
    };
    let bytes = match read_start(path, MAX_BYTES + 1) {
        Ok(bytes) if bytes.len() as u64 > MAX_BYTES => return Err(unreadable(&"it is larger than 1 MB")),
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(unreadable(&cause)),
    };
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| match rest.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok(),
        _ => None,
    };
    let text = match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    };
    text.ok_or_else(|| unreadable(&"it is not UTF-8 text"))
}

/// serde quotes the value that it refuses, which may be a key pasted in the wrong place.
fn without_values(message: &str) -> String {
    let message = message.trim().trim_end_matches('.');
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    match found.strip_prefix("unknown field ") {
        Some(name) if name.len() > 30 => format!("unknown setting, expected {expected}"),
        Some(name) if name.contains("key") => {
            format!("unknown setting {name}: keys go in Settings or in an environment variable, never in this file")
        }
        Some(name) => format!("unknown setting {name}, expected {expected}"),
        None => format!("expected {expected}"),
    }
}

#[cfg(test)]
mod tests;
