//! Which text is secret: what is taken out of a command or an address, and what is hidden in a server's answers.

use std::{collections::BTreeMap, net::IpAddr, path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::json;
use url::Url;
use whittle_net::Scrubber;

use crate::FormValue;

/// Values by name.
pub(crate) type Secrets = BTreeMap<String, String>;

/// Begins the name of a key that was taken out of a command or an address.
const KEPT: &str = "KEPT_";
const KEY_WORDS: &str = "key|token|secret|password|passwd|pass|pwd|authorization|credentials?|cookie";

static KEY_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{KEY_WORDS})$")));
/// A password in an address, and the likes of `?token=…`, `--api-key=…` and `Authorization: Bearer …`.
static WRITTEN_KEYS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        pattern(r"://[^/:@\s]*:(?<value>[^/\s]+)@"),
        pattern(&format!(r"(?<name>[\w-]*(?:{KEY_WORDS}))=(?<value>[^&;\s]+)")),
        pattern(&format!(r"^(?<name>[\w-]*(?:{KEY_WORDS})):\s*(?:(?:bearer|basic)\s+)?(?<value>\S+)$")),
    ]
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("a fixed pattern")
}

pub(crate) fn pack(secrets: &Secrets) -> Option<String> {
    (!secrets.is_empty()).then(|| json!(secrets).to_string())
}

/// Moves the keys that are written in `words` to `values`, and leaves a `${NAME}` in the place of each.
pub(crate) fn lift(words: &mut [String], values: &mut Vec<FormValue>) {
    values.retain(|one| {
        !one.name.starts_with(KEPT) || words.iter().any(|word| word.contains(&format!("${{{}}}", one.name)))
    });
    let mut reference = |name: &str, value: &str| {
        if value.contains("${") {
            return value.to_owned();
        }
        let name = name.trim_start_matches('-').replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
        let numbered = (2..).map(|count| format!("{KEPT}{name}_{count}"));
        let is_free = |name: &String| values.iter().all(|other| other.name != *name);
        let name = [format!("{KEPT}{name}")].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        values.push(FormValue { name: name.clone(), value: Some(value.into()) });
        format!("${{{name}}}")
    };
    let mut flag: Option<String> = None;
    for word in words {
        if let Some(flag) = flag.take().filter(|_| !word.starts_with('-')) {
            *word = reference(&flag, word);
            continue;
        }
        flag = (word.starts_with("--") && !word.contains('=') && KEY_NAME.is_match(word)).then(|| word.clone());
        for written in WRITTEN_KEYS.iter() {
            let replace = |found: &Captures<'_>| {
                let (whole, value) = (found.get_match(), found.name("value").expect("every pattern has one"));
                let name = found.name("name").map_or("password", |name| name.as_str());
                let (before, after) = (&word[whole.start()..value.start()], &word[value.end()..whole.end()]);
                format!("{before}{}{after}", reference(name, value.as_str()))
            };
            *word = written.replace_all(word, replace).into_owned();
        }
    }
}

pub(crate) fn scrubber(values: &[(String, String)]) -> Scrubber {
    let mut hidden = Vec::new();
    for (_, value) in values.iter().filter(|(name, value)| is_secret(name, value)) {
        // A server may echo the key without its "Bearer", or the password without its address.
        let key = value.split_once(' ').map(|(_, key)| key.to_owned()).filter(|key| key.len() >= 8);
        let password = Url::parse(value).ok().and_then(|url| url.password().map(String::from));
        hidden.extend([value.clone()].into_iter().chain(key).chain(password.filter(|word| word.len() >= 8)));
    }
    Scrubber::of_values(hidden.iter().map(String::as_str))
}

/// Hiding a setting such as `production` or `/home/ada` would garble every result that has those words.
fn is_secret(name: &str, value: &str) -> bool {
    if Path::new(value).is_absolute() && Path::new(value).exists() {
        return false;
    }
    let name = name.to_lowercase();
    if KEY_NAME.is_match(&name) || name.contains("secret") {
        // A short "key" is the name of a project or a column.
        return value.len() >= if name.ends_with("key") { 8 } else { 4 } && !matches!(value, "true" | "false" | "none");
    }
    let is_word = value.len() < 24 && value.chars().all(|c| c.is_alphabetic() || "_/.@".contains(c));
    let is_site = Url::parse(value)
        .is_ok_and(|url| url.has_host() && url.password().is_none() && url.query().is_none() && url.path().len() < 12);
    value.len() >= 8 && !is_word && !is_site && value.parse::<IpAddr>().is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_leave_a_command_and_settings_stay() {
        let line = "run --api-key k1 --key-file f postgres://ada:p@ss@db/x --token=k2 'Authorization: Bearer k3' \
                    http://h/?a=1&token=k4&b=2 --secret ${MINE} --password --quiet";
        let (mut words, mut values) = (shlex::split(line).unwrap(), Vec::new());
        lift(&mut words, &mut values);
        assert_eq!(
            words.join(" "),
            "run --api-key ${KEPT_API_KEY} --key-file f postgres://ada:${KEPT_PASSWORD}@db/x --token=${KEPT_TOKEN} \
             Authorization: Bearer ${KEPT_AUTHORIZATION} http://h/?a=1&token=${KEPT_TOKEN_2}&b=2 --secret ${MINE} \
             --password --quiet"
        );
        let lifted: Vec<_> = values.iter().flat_map(|one| one.value.as_deref()).collect();
        assert_eq!(lifted, ["k1", "p@ss", "k2", "k3", "k4"]);

        let mut edited = ["a-token=${KEPT_TOKEN}", "token=k5"].map(String::from);
        lift(&mut edited, &mut values);
        let left: Vec<_> = values.iter().map(|one| (one.name.as_str(), one.value.as_deref().unwrap())).collect();
        assert_eq!(left, [("KEPT_TOKEN", "k2"), ("KEPT_TOKEN_2", "k5")]);
    }

    #[test]
    fn keys_are_hidden_in_answers_and_settings_are_not() {
        let values = [
            ("NODE_ENV", "production"),
            ("SITE", "https://example.com/api"),
            ("PROJECT_KEY", "PROD"),
            ("DB_PASSWORD", "tulip"),
            ("Authorization", "Bearer abcd1234"),
            ("ODD", "x9-f00d-cafe"),
        ];
        let scrubber = scrubber(&values.map(|(name, value)| (name.into(), value.into())));
        assert_eq!(
            scrubber.text("production https://example.com/api tulip abcd1234 x9-f00d-cafe"),
            "production https://example.com/api [secret] [secret] [secret]"
        );
    }
}
