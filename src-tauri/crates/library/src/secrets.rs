//! What is kept out of the index: files that are named as secrets are, and keys that stand inside other files.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use whittle_documents::Format;
use whittle_net::KEY_SHAPES;

const ENDINGS: &str = "env pem key p8 p12 pfx ppk jks keystore kdbx gpg ovpn tfvars tfstate secret secrets";
const STARTS: &str = ".env id_rsa id_dsa id_ecdsa id_ed25519 .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials";
const FOLDERS: &str = ".git .ssh .gnupg .aws .kube .docker .secrets secrets";
/// A file of settings with one of these in its name holds them. A page or a program is about them, unless that is
/// the whole of a page's name.
const WORDS: &str = "secret secrets credential credentials creds password passwords passwd apikey kubeconfig";
const SETTINGS: &str = "json yaml yml toml ini cfg conf properties xml csv txt";
const SETTINGS_NAMES: &str = "token tokens auth service-account service_account api_key api_keys api-keys";
/// What makes `the secret …` a credential, and no title.
const SECRET_THINGS: &str = "key keys token tokens code codes pin phrase phrases seed word words answer answers for of";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// By its name and its folders, so give the path within the corpus.
pub fn is_secret(path: &Path) -> bool {
    let lower = path.to_string_lossy().to_lowercase();
    let mut parts = lower.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let by_word = if has(SETTINGS, ending) {
        let words: Vec<_> = stem.split(['.', '_', '-', ' ']).collect();
        let telling = if ending == "txt" { after_title(&words) } else { &words };
        has(SETTINGS_NAMES, stem) || telling.iter().any(|word| has(WORDS, word))
    } else if Format::of(path) == Some(Format::Code) {
        stem == "secrets"
    } else {
        has(WORDS, stem)
    };
    by_word
        || has(ENDINGS, ending)
        || STARTS.split(' ').any(|start| name.starts_with(start))
        || parts.any(|folder| has(FOLDERS, folder))
}

/// In `The Secret Garden`, the word says nothing of what the file holds.
fn after_title<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    match words {
        ["the" | "a", "secret", rest @ ..] if !rest.is_empty() && !rest.iter().any(|word| has(SECRET_THINGS, word)) => {
            rest
        }
        _ => words,
    }
}

const REMOVED: &str = "[secret]";

/// A value that is given to a telling name, or a password in an address.
static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?:[Pp]ass(?:word|wd|phrase)|PASS(?:WORD|WD|PHRASE)|[Ss]ecret|SECRET|[Tt]oken|TOKEN|_key|_KEY\
                |(?:api|Api|API)[ -]?(?:key|Key|KEY))";
    let given = format!(r#"(?:{name}["']?[ \t]*(?::=|=>|[:=])|Bearer )[ \t]*"#);
    // Outside quotes this is only how a value starts, as any other sign may begin the next name.
    let named = format!(r#"{given}(?:["']([!#-&(-~]{{8,}})["']|["']?([\w/+=!@#$%^&*~.-]{{8,}}))"#);
    Regex::new(&format!(r"(?-u){named}|://[\w.-]*:([\w%!$&*+.=~-]+)@")).expect("the pattern is fixed")
});

/// Lines keep their numbers.
pub fn without_secrets(text: String) -> String {
    let text =
        changed(KEY_SHAPES.replace_all(&text, |found: &Captures<'_>| {
            REMOVED.to_owned() + &"\n".repeat(found[0].matches('\n').count())
        }))
        .unwrap_or(text);
    let (mut left, mut done) = (String::new(), 0);
    for found in ASSIGNED.captures_iter(&text) {
        let quoted = found.get(1).filter(|value| has_digit(value.as_str()));
        let bare = found.get(2).filter(|value| seems_secret(value.as_str()));
        let Some(value) = quoted.or(bare).or(found.get(3)).filter(|value| value.end() > done) else { continue };
        if value.start() >= done {
            left.extend([&text[done..value.start()], REMOVED]);
        }
        done = if bare.is_some() { end_of_value(&text, value.start()) } else { value.end() };
    }
    if done == 0 { text } else { left + &text[done..] }
}

/// With none, a value is likelier the name of a variable or a type.
fn has_digit(value: &str) -> bool {
    value.contains(|it: char| it.is_ascii_digit())
}

/// `keys.v2.first` and `pair.0.clone` are code, and `Tr0ub4dor.xyz` and `Tr0ub.4dor` are not.
fn seems_secret(value: &str) -> bool {
    let value = value.trim_end_matches('.');
    let is_field =
        |part: &str| part.parse::<u8>().is_ok() || part.starts_with(|it: char| it.is_alphabetic() || it == '_');
    match value.split_once('.') {
        None => value.len() >= 8 && has_digit(value),
        Some((first, rest)) => seems_secret(first) || has_digit(value) && !rest.split('.').all(is_field),
    }
}

/// A secret runs to its closing quote, or else to the next space, whatever signs it has. Those that end it stay.
fn end_of_value(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    let length = match text[..start].chars().next_back() {
        Some(quote @ ('"' | '\'')) => rest.find([quote, '\n']).unwrap_or(rest.len()),
        _ => {
            let is_part = |it: char| it.is_alphanumeric() || it.is_ascii_punctuation() && it != '"';
            let word = rest.split(|it| !is_part(it)).next().unwrap_or_default();
            word.trim_end_matches(['.', ',', ';', ':', ')', ']', '}', '>', '\'', '`']).len()
        }
    };
    start + length
}

fn changed(text: Cow<'_, str>) -> Option<String> {
    if let Cow::Owned(text) = text { Some(text) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_holds_secrets_is_told_from_one_about_them() {
        for path in [
            ".env.local",
            "a/id_rsa.txt",
            "TLS.PEM",
            "client_secret_1.json",
            "secrets/a.md",
            "Passwords.md",
            "secrets.py",
            "my passwords.txt",
            "client secret.txt",
            "the secret key.txt",
            "The Secret Garden passwords.txt",
        ] {
            assert!(is_secret(Path::new(path)), "{path}");
        }
        for path in [
            "src/token.rs",
            "src/credentials.rs",
            "docs/rotating-secrets.md",
            "The Secret Garden.epub",
            "The Secret Garden.txt",
            "env.rs",
        ] {
            assert!(!is_secret(Path::new(path)), "{path}");
        }
    }

    #[test]
    fn keys_are_cut_out_and_the_rest_stays() {
        let key = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
        for (text, left) in [
            (format!("a\n{}\nMIIB\n{}\nb", key("BEGIN"), key("END")), "a\n[secret]\n\n\nb"),
            (format!("-{}\n-Proc-Type: é\n-{}.", key("BEGIN"), key("END")), "-[secret]\n\n."),
            (
                format!("{}, and then {}\\nMIIB\\n{}", key("BEGIN"), key("BEGIN"), key("END")),
                "[secret], and then [secret]",
            ),
            (format!("id AKIA{} é", "Q".repeat(16)), "id [secret] é"),
            ("DB_PASSWORD = \"hunter2hunter\"".into(), "DB_PASSWORD = \"[secret]\""),
            ("postgres://ann:opensesame@db/x".into(), "postgres://ann:[secret]@db/x"),
            ("redis://:opensesame@db".into(), "redis://:[secret]@db"),
            ("token := \"ab.cd1.(rest)\"".into(), "token := \"[secret]\""),
            ("'password' => 'hunter2hunter.more'".into(), "'password' => '[secret]'"),
            ("API key: 0123abcd4567, x-api-key: 0123abcd".into(), "API key: [secret], x-api-key: [secret]"),
            ("Authorization: Bearer 0123abcd4567".into(), "Authorization: Bearer [secret]"),
            ("password: Tr0ub4dor.3xyzQ".into(), "password: [secret]"),
            ("password: Tr0ub.4dor, or password=Tr0ub4dor(é?3.".into(), "password: [secret], or password=[secret]."),
            ("password: 'Tr0ub4dor 3xyzQ' or none".into(), "password: '[secret]' or none"),
            ("f(token=abcd1234,password: hunter2hunter)".into(), "f(token=[secret]: [secret])"),
            ("f(token=some_name,password=hunter2hunter)".into(), "f(token=some_name,password=[secret])"),
            ("token = pair.0.clone()".into(), "token = pair.0.clone()"),
            ("sort_key = keys.v2.first".into(), "sort_key = keys.v2.first"),
            ("token: TokenStream, task-runner".into(), "token: TokenStream, task-runner"),
        ] {
            assert_eq!(without_secrets(text), left);
        }
    }
}
