mod judging;
mod statistics;
mod writing;

use std::collections::HashMap;

use super::*;

/// From what stands between the braces in a file, after the name.
fn read(keys: &str) -> Result<Check, toml::de::Error> {
    let mut file: HashMap<String, Check> = toml::from_str(&format!("check = {{ name = 'it', {keys} }}"))?;
    Ok(file.remove("check").unwrap())
}

fn check(keys: &str) -> Check {
    read(keys).unwrap()
}
