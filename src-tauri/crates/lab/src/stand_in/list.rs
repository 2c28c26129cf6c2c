//! A server's tools, spelled as MCP's `tools/list` spells them, so that any client's copy can be saved as it is.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use whittle_store::{Classification, Result};

use super::files::Folder;

pub(super) const FILE: &str = "tools.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolList {
    /// Of the names and descriptions.
    #[serde(default = "lowest")]
    pub classification: Classification,
    pub tools: Vec<ListedTool>,
    /// The names of those that the person has turned off, whose fixtures are then no mistake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub off: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedTool {
    pub name: String,
    #[serde(default, deserialize_with = "unless_null")]
    pub description: String,
    pub input_schema: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
    #[serde(default, deserialize_with = "unless_null")]
    pub annotations: Annotations,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Annotations {
    #[serde(deserialize_with = "unless_null")]
    pub read_only_hint: bool,
}

/// The Python SDK writes null for whatever a server left out.
fn unless_null<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

fn lowest() -> Classification {
    Classification::LowSensitive
}

impl ToolList {
    pub(super) fn saved(folder: &Folder) -> Result<Option<Self>> {
        if !folder.has(FILE) {
            return Ok(None);
        }
        serde_json::from_str(&folder.read(FILE)?).map(Some).map_err(|cause| {
            folder.mistake(
                FILE,
                cause.line(),
                format!("This is not a list of tools: {cause}. Mend it, or save it again."),
            )
        })
    }
}
