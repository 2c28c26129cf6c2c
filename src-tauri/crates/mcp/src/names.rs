//! Tool names that every client and provider takes: letters, digits, `_` and `-`.

use whittle_store::{AppId, content_hash};

/// Providers take 64 characters, and clients put the server's name in front.
const LONGEST: usize = 48;

/// One for each of `names`, all different. One that is valid as it is stays so.
pub fn tool_names(names: &[&str]) -> Vec<String> {
    let plains: Vec<_> = names.iter().map(|name| plain_name(name)).collect();
    let name = |(name, plain): (&&str, &String)| {
        let is_alone = plains.iter().filter(|other| *other == plain).count() == 1;
        if plain.len() <= LONGEST && (is_alone || plain == name) {
            return plain.clone();
        }
        format!("{}-{}", &plain[..plain.len().min(LONGEST - 9)], &content_hash([name])[..8])
    };
    names.iter().zip(&plains).map(name).collect()
}

pub fn plain_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// A server's tool among those of others. One provider wants a letter or `_` first.
pub fn qualified_name(server: &str, tool: &str) -> String {
    let lead = if server.starts_with(|c: char| c.is_ascii_digit() || c == '-') { "_" } else { "" };
    format!("{lead}{}__{tool}", server.to_ascii_lowercase())
}

/// What a client is told to call `whittle mcp APP`.
pub fn app_server(app: &AppId) -> String {
    format!("whittle-{app}")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_that_clash_or_are_too_long_stay_valid_and_apart() {
        let (long, longer) = ("x".repeat(70), "x".repeat(71));
        let names = tool_names(&["plants.list", "a.get", "a_get", "本.get", "猫.get", &long, &longer]);
        assert_eq!([&names[0], &names[2]], ["plants_list", "a_get"]);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), 7);
        assert!(names.iter().all(|name| name.is_ascii() && !name.contains('.') && name.len() <= LONGEST));
    }
}
