//! Which text is secret: what is taken out of a command or an address, and what is hidden in a server's answers.

use std::{collections::BTreeMap, net::IpAddr, path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::json;
use url::Url;
use whittle_net::{KEY_SHAPES, Scrubber};

use crate::FormValue;

/// Values by name.
pub(crate) type Secrets = BTreeMap<String, String>;

/// Begins the name of a key that was taken out of a command or an address.
const KEPT: &str = "KEPT_";
/// Begins the name of a part of an address's path.
pub(crate) const KEPT_PATH: &str = "KEPT_PATH";
const KEY_WORDS: &str = "key|token|secret|password|passwd|pass|pwd|authorization|credentials?|cookie";
const SETTING_WORDS: &str = "region|zone|location|model|deployment|version|profile|database|db|schema|catalog|warehouse|\
                             table|bucket|namespace|cluster|context|project|workspace|org|organization|repo|repository|\
                             branch|host|hostname|domain|env|environment|stage|mode|level|lang|locale|timezone|tz";

static KEY_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{KEY_WORDS})$")));
static KEY_IN_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?:{KEY_WORDS})[_.-]")));
static SETTING_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?:^|^pg|[_.-])(?:{SETTING_WORDS})(?:[_.-](?:id|name))?$")));
/// An address or a connection string, which can hold a password, has something else.
static SETTING_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w./-]+(?::[\w.-]+)?$"));
/// Any part of a path could be a key, so only those that every server has are left in the open.
static COMMON_PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:mcp|sse|api|v\d{1,2})?$"));
static WEB_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[=\s])https?://[^/?#\s]*(?<path>/[^?#\s]*)"));
/// A password in an address, any value of a query or a variable, and the likes of `--api-key=…` and `Authorization: …`.
static WRITTEN_KEYS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        pattern(r"://[^/:@\s]*:(?<value>[^/\s]+)@"),
        pattern(r"[?&](?<name>[\w.%-]+)=(?<value>[^&#\s]+)"),
        pattern(r"^(?:--env=|-e)?(?<name>(?-i:[A-Z][A-Z\d_]*))=(?<value>.+)$"),
        pattern(&format!(r"(?<name>[\w-]*(?:{KEY_WORDS}))=(?<value>[^&;\s]+)")),
        pattern(&format!(r"^(?<name>[\w-]*(?:{KEY_WORDS})):\s*(?:(?:bearer|basic)\s+)?(?<value>\S+)$")),
    ]
});

/// A reference with a default, which may be a key.
static WITH_DEFAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{[\w:]+:-(?<value>[^}]+)\}"));
/// An argument or a flag's value, also inside the script of `sh -c`.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?<flag>--?[\w-]+=)?(?<value>[^\s"',;]+)"#));
/// What keys are spelled with. A path, an address, a scoped package and an image's digest each have something else.
static KEY_LETTERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[a-z\d][\w+/=.-]*(?::[\w+=.-]+)?$"));
static UUID: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$"));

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
    let mut flag: Option<String> = None;
    for word in words {
        if let Some(flag) = flag.take().filter(|_| !word.starts_with('-')) {
            *word = reference(values, &flag, word);
            continue;
        }
        flag = (word.starts_with("--") && !word.contains('=') && KEY_NAME.is_match(word)).then(|| word.clone());
        for written in WRITTEN_KEYS.iter() {
            let replace = |found: &Captures<'_>| {
                let (whole, value) = (found.get_match(), found.name("value").expect("every pattern has one"));
                let name = found.name("name").map_or("password", |name| name.as_str());
                let (before, after) = (&word[whole.start()..value.start()], &word[value.end()..whole.end()]);
                format!("{before}{}{after}", reference(values, name, value.as_str()))
            };
            *word = written.replace_all(word, replace).into_owned();
        }
        if let Some(path) = WEB_PATH.captures(word).and_then(|found| found.name("path")) {
            let stays = |part: &str| COMMON_PART.is_match(part) || part.ends_with('}');
            let lifted = |part: &str| if stays(part) { part.to_owned() } else { reference(values, "path", part) };
            let (range, parts) = (path.range(), path.as_str().split('/').map(lifted).collect::<Vec<_>>());
            word.replace_range(range, &parts.join("/"));
        }
        *word = lift_bare(word, values);
    }
}

/// The keys that nothing names, and that only their looks give away.
fn lift_bare(word: &str, values: &mut Vec<FormValue>) -> String {
    // References do not nest, so the whole of this one is kept.
    let word = WITH_DEFAULT.replace_all(word, |found: &Captures<'_>| {
        let is_key = KEY_SHAPES.is_match(&found["value"]) || looks_random(&found["value"]);
        if is_key { keep(values, "key", &found[0]) } else { found[0].to_owned() }
    });
    let word = KEY_SHAPES.replace_all(&word, |found: &Captures<'_>| keep(values, "key", &found[0]));
    let word = ARGUMENT.replace_all(&word, |found: &Captures<'_>| match looks_random(&found["value"]) {
        true => found.name("flag").map_or("", |flag| flag.as_str()).to_owned() + &keep(values, "key", &found["value"]),
        false => found[0].to_owned(),
    });
    word.into_owned()
}

/// No name that a person chose goes back and forth between letters and digits for so long.
fn looks_random(text: &str) -> bool {
    let is_jumble = |run: &str| {
        let turns = run.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        run.len() >= 16 && turns.count() >= 3
    };
    KEY_LETTERS.is_match(text) && (UUID.is_match(text) || text.split(|c: char| !c.is_alphanumeric()).any(is_jumble))
}

/// As [`keep`], unless the value is taken from elsewhere already.
fn reference(values: &mut Vec<FormValue>, name: &str, value: &str) -> String {
    if value.contains("${") { value.to_owned() } else { keep(values, name, value) }
}

/// Adds the value under a free name, and gives the reference to it.
fn keep(values: &mut Vec<FormValue>, name: &str, value: &str) -> String {
    let name = name.trim_start_matches('-').replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
    let numbered = (2..).map(|count| format!("{KEPT}{name}_{count}"));
    let is_free = |name: &String| values.iter().all(|other| other.name != *name);
    let name = [format!("{KEPT}{name}")].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    values.push(FormValue { name: name.clone(), value: Some(value.into()) });
    format!("${{{name}}}")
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
    // A short part of a path is the name of a project, which results and their links repeat.
    if name.starts_with(KEPT_PATH) {
        return value.len() >= 16;
    }
    let name = name.to_lowercase();
    if KEY_NAME.is_match(&name) || name.contains("secret") {
        // A short "key" is the name of a project or a column.
        return value.len() >= if name.ends_with("key") { 8 } else { 4 } && !matches!(value, "true" | "false" | "none");
    }
    let is_word = value.len() < 24 && value.chars().all(|c| c.is_alphabetic() || "_/.@".contains(c));
    let is_site = Url::parse(value)
        .is_ok_and(|url| url.has_host() && url.password().is_none() && url.query().is_none() && url.path().len() < 12);
    value.len() >= 8 && !is_word && !is_site && !is_setting(&name, value) && value.parse::<IpAddr>().is_err()
}

/// Both must look the part, as `AWS_REGION=us-east-1` does.
fn is_setting(name: &str, value: &str) -> bool {
    let is_key = KEY_IN_NAME.is_match(name) || KEY_SHAPES.is_match(value) || looks_random(value);
    SETTING_NAME.is_match(name) && SETTING_VALUE.is_match(value) && !is_key
}

#[cfg(test)]
mod tests {
    use whittle_platform::shell;

    use super::*;

    #[test]
    fn keys_leave_a_command_and_settings_stay() {
        let line = "run --api-key k1 --key-file f postgres://ada:p@ss@db/x --token=k2 'Authorization: Bearer k3' \
                    http://h/?a=1&token=k4&b=2 --secret ${MINE} --password --quiet";
        let (mut words, mut values) = (shell::words(line).unwrap(), Vec::new());
        lift(&mut words, &mut values);
        assert_eq!(
            words.join(" "),
            "run --api-key ${KEPT_API_KEY} --key-file f postgres://ada:${KEPT_PASSWORD}@db/x --token=${KEPT_TOKEN} \
             Authorization: Bearer ${KEPT_AUTHORIZATION} http://h/?a=${KEPT_A}&token=${KEPT_TOKEN_2}&b=${KEPT_B} --secret ${MINE} \
             --password --quiet"
        );
        let lifted: Vec<_> = values.iter().flat_map(|one| one.value.as_deref()).collect();
        assert_eq!(lifted, ["k1", "p@ss", "k2", "k3", "1", "k4", "2"]);

        let mut edited = ["a-token=${KEPT_TOKEN}", "token=k5"].map(String::from);
        lift(&mut edited, &mut values);
        let left: Vec<_> = values.iter().map(|one| (one.name.as_str(), one.value.as_deref().unwrap())).collect();
        assert_eq!(left, [("KEPT_TOKEN", "k2"), ("KEPT_TOKEN_2", "k5")]);
    }

    #[test]
    fn a_key_needs_no_telling_name() {
        let mut words = ["https://h/api/k1/mcp?auth=k2&sig=k3", "GITHUB_PAT=k4", "--port=80", "https://h/v1/${MINE}/"]
            .map(String::from);
        let mut values = Vec::new();
        lift(&mut words, &mut values);
        let left = "https://h/api/${KEPT_PATH}/mcp?auth=${KEPT_AUTH}&sig=${KEPT_SIG} GITHUB_PAT=${KEPT_GITHUB_PAT} \
                    --port=80 https://h/v1/${MINE}/";
        assert_eq!(words.join(" "), left);
        lift(&mut words, &mut values);
        assert_eq!(words.join(" "), left, "an edit moves nothing twice");
        assert_eq!(values.iter().flat_map(|one| one.value.as_deref()).collect::<Vec<_>>(), ["k2", "k3", "k1", "k4"]);
    }

    #[test]
    fn a_bare_argument_moves_if_it_looks_like_a_key() {
        let (shaped, random) = (format!("ghp_{}", "x".repeat(36)), "9f86d081884c7d659a2feaa0");
        let uuid = "123e4567-e89b-12d3-a456-426614174000";
        for (word, left, kept) in [
            (shaped.clone(), "${KEPT_KEY}", shaped.clone()),
            (format!(r#"{{"auth":"{shaped}"}}"#), r#"{"auth":"${KEPT_KEY}"}"#, shaped.clone()),
            (format!("${{MINE:-{shaped}}}"), "${KEPT_KEY}", format!("${{MINE:-{shaped}}}")),
            (format!("serve {random} | tee log"), "serve ${KEPT_KEY} | tee log", random.into()),
            (format!("--auth=live_{random}"), "--auth=${KEPT_KEY}", format!("live_{random}")),
            (uuid.into(), "${KEPT_KEY}", uuid.into()),
        ] {
            let (mut words, mut values) = ([word], Vec::new());
            for _ in ["added", "edited"] {
                lift(&mut words, &mut values);
                assert_eq!(words, [left]);
                assert_eq!(Vec::from_iter(values.iter().flat_map(|one| one.value.as_deref())), [&kept]);
            }
        }
        let plain = format!(
            "-y @scope/server-filesystem@2026.8.31 awslabs.s3-tables-mcp-server QuarterlyReports2026 /data/{random} \
             ~/{uuid} mcp/time@sha256:{random} ${{PORT:-8080}}"
        );
        let (mut words, mut values) = (shell::words(&plain).unwrap(), Vec::new());
        lift(&mut words, &mut values);
        assert_eq!((words.join(" "), values.len()), (plain, 0));
    }

    #[test]
    fn a_setting_is_known_by_its_name_unless_it_could_hold_a_key() {
        for (name, value, is_hidden) in [
            ("AWS_REGION", "us-east-1", false),
            ("BEDROCK_MODEL_ID", "anthropic.claude-3-5-sonnet-20241022-v2:0", false),
            ("X-Api-Version", "2026-11-01", false),
            ("PGDATABASE", "shop-2026", false),
            ("DATABASE", "postgres://ada:tulip-4711@db/shop", true),
            ("DATABASE", "host=db password=tulip-4711", true),
            ("DB", "ada:tulip-4711@tcp(db)/shop", true),
            ("PASSWORD_DB", "tulip-4711", true),
            ("PROFILE", "9f86d081884c7d659a2feaa0", true),
        ] {
            let shown = if is_hidden { "[secret]" } else { value };
            assert_eq!(scrubber(&[(name.into(), value.into())]).text(value), shown, "{name}");
        }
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
