//! `routing.local.toml`, typed: what this one machine takes away from the routing policy. Whittle never writes it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{RouteName, parse, read};
use crate::{Classification, Code, Error, Result, Root};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocalRouting {
    pub machine: Option<Machine>,
    pub policy: BTreeMap<Classification, Narrowing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Machine {
    Personal,
    Work,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `allow`, `cloud` or `mcp`")]
pub struct Narrowing {
    /// The only routes that may be used, local ones included.
    pub allow: Option<Vec<RouteName>>,
    /// False for local routes only.
    pub cloud: Option<bool>,
    /// Whether MCP clients keep what they have. Left out, they lose it as soon as any cloud route does.
    pub mcp: Option<bool>,
}

impl LocalRouting {
    /// None if there is no such file.
    pub fn load(root: &Root) -> Result<Option<Self>> {
        let path = root.local_routing();
        // A link to nothing, as to a disk that is not mounted, must not lift what the file forbids.
        if path.is_symlink() && !path.exists() {
            let message =
                format!("{} is a link to a file that is missing. Mend the link, or remove it.", path.display());
            return Err(Error::new(Code::Config, message));
        }
        path.try_exists().unwrap_or(true).then(|| parse(&read(&path)?, &path)).transpose()
    }
}
