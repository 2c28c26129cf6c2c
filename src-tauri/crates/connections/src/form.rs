//! Checks what the person typed or imported, and parts it into what the database keeps and what the keychain does.

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use reqwest::header::{HeaderName, HeaderValue};
use url::{Host, Url};
use whittle_net::is_loopback;
use whittle_platform::shell;
use whittle_store::{Code, Error, Result};

use crate::{
    Form, FormValue, Target, ValueName,
    record::Setup,
    secrets::{Secrets, lift},
};

pub(crate) const LONGEST_NAME: usize = 60;
const LONGEST_TEXT: usize = 16_000;
const MOST_VALUES: usize = 100;
const DEFAULT_TIMEOUT: u32 = 60;
const LONGEST_TIMEOUT: u32 = 1800;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[A-Za-z_][A-Za-z0-9_.-]*$").expect("fixed"));
static ONLY_A_REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?i:(?:bearer|basic|token) )?\$\{(?:env:)?[A-Za-z_]\w*\}$").expect("fixed"));

pub(crate) struct Checked {
    pub name: String,
    pub setup: Setup,
    /// Only those that the form gave.
    pub secrets: Secrets,
}

pub(crate) fn check(form: &Form, before: Option<&Setup>) -> Result<Checked> {
    let name = form.name.trim();
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(invalid("name", format!("Give it a name of up to {LONGEST_NAME} characters, on one line.")));
    }
    let timeout = form.timeout.unwrap_or(DEFAULT_TIMEOUT);
    if !(1..=LONGEST_TIMEOUT).contains(&timeout) {
        return Err(invalid("timeout", format!("Give a timeout of 1 to {LONGEST_TIMEOUT} seconds.")));
    }
    let mut values = form.values.clone();
    let target = match &form.target {
        Target::Program { command, folder } => program(command, folder.as_deref(), &mut values)?,
        Target::Http { url } => http(url, &mut values)?,
    };
    if values.len() > MOST_VALUES {
        return Err(invalid("values", format!("A connection can have {MOST_VALUES} values. Remove some.")));
    }
    let (mut setup, mut secrets) = (Setup { target, values: Vec::new(), timeout }, Secrets::new());
    for FormValue { name, value } in values {
        let name = name.trim().to_owned();
        check_value(&setup, &name, value.as_deref().unwrap_or_default())?;
        let reference = match value {
            None => kept(before, &setup, &name)?,
            Some(value) if ONLY_A_REFERENCE.is_match(&value) => Some(value),
            Some(value) => secrets.insert(name.clone(), value).and(None),
        };
        setup.values.push(ValueName { name, reference });
    }
    Ok(Checked { name: name.into(), setup, secrets })
}

fn invalid(field: &str, message: impl Into<String>) -> Error {
    Error::new(Code::Invalid, message).on_field(field)
}

fn program(command: &str, folder: Option<&str>, values: &mut Vec<FormValue>) -> Result<Target> {
    let refuse = |message: &str| invalid("target", message);
    if command.len() > LONGEST_TEXT || command.contains('\0') {
        return Err(refuse("That command is too long, or holds a zero byte. Put it in a script, and name the script."));
    }
    let mut words = shell::words(command).ok_or_else(|| refuse("A quote in the command is not closed. Close it."))?;
    while let Some((name, value)) = words.first().and_then(|word| word.split_once('='))
        && VARIABLE.is_match(name)
    {
        values.retain(|other| other.name != name);
        values.push(FormValue { name: name.into(), value: Some(value.into()) });
        words.remove(0);
    }
    if words.first().is_none_or(String::is_empty) {
        return Err(refuse("Give the command that starts the server, such as: npx -y some-mcp-server"));
    }
    if words.iter().any(|word| matches!(word.as_str(), "|" | "&&" | "||" | ";" | ">" | "<")) {
        return Err(refuse("No shell runs the command, so it must be one program. For more, use: sh -c '…'"));
    }
    lift(&mut words[1..], values);
    let command = shell::command_line(&words);
    let folder = folder.map(str::trim).filter(|folder| !folder.is_empty());
    if folder.is_some_and(|folder| Path::new(folder).is_relative() && !folder.starts_with(['~', '$'])) {
        return Err(invalid("folder", "Give the folder's whole path, or one that begins with ~."));
    }
    Ok(Target::Program { command, folder: folder.map(Into::into) })
}

fn http(url: &str, values: &mut Vec<FormValue>) -> Result<Target> {
    let mut url = [url.trim().to_owned()];
    // One with a reference is checked when that is filled in.
    if !url[0].contains("${") {
        address(&url[0])?;
    }
    lift(&mut url, values);
    let [url] = url;
    Ok(Target::Http { url })
}

/// No error quotes it, as it may hold a key.
pub(crate) fn address(text: &str) -> Result<Url> {
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && text.len() <= LONGEST_TEXT);
    let url = url.ok_or_else(|| invalid("target", "Give an address such as https://example.com/mcp."))?;
    let is_near = match url.host() {
        Some(Host::Ipv4(address)) => address.is_private(),
        Some(Host::Domain(name)) => {
            !name.contains('.') || [".local", ".lan", ".internal"].iter().any(|end| name.ends_with(end))
        }
        _ => false,
    };
    if url.scheme() == "http" && !is_near && !is_loopback(&url) {
        return Err(invalid("target", "Plain http would show your data to the internet on its way. Use https."));
    }
    Ok(url)
}

fn check_value(setup: &Setup, name: &str, value: &str) -> Result<()> {
    let is_http = matches!(setup.target, Target::Http { .. });
    let is_name = if is_http { HeaderName::try_from(name).is_ok() } else { VARIABLE.is_match(name) };
    let is_same = |other: &ValueName| other.name == name || is_http && other.name.eq_ignore_ascii_case(name);
    // A wrong name is often a whole line pasted with its value, so it is not quoted.
    let problem = if !is_name || name.len() > 200 {
        "A name may have only letters, digits, _ and -. Put the name and its value each in their own place.".into()
    } else if setup.values.iter().any(is_same) {
        format!("{name} is given twice. Remove one.")
    } else if value.len() > LONGEST_TEXT {
        format!("The value of {name} is longer than {LONGEST_TEXT} bytes. Keep it in a file, and give the file's path.")
    } else if value.contains('\0') || is_http && HeaderValue::try_from(value.trim()).is_err() {
        format!(
            "The value of {name} holds a character that cannot be sent, such as an accent or a line break. Enter it again."
        )
    } else {
        return Ok(());
    };
    Err(invalid("values", problem))
}

/// The reference of a value that the form left as it is.
fn kept(before: Option<&Setup>, setup: &Setup, name: &str) -> Result<Option<String>> {
    let known = before.and_then(|before| Some((before, before.values.iter().find(|value| value.name == name)?)));
    let Some((before, value)) = known else { return Err(invalid("values", format!("Give {name} a value."))) };
    let is_program = |setup: &Setup| matches!(setup.target, Target::Program { .. });
    if !(is_program(before) && is_program(setup)) && before.server() != setup.server() {
        let message = format!("{name} was given for another server, so it is not sent to this one. Enter it again.");
        return Err(invalid("values", message));
    }
    Ok(value.reference.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(line: &str, values: &[(&str, Option<&str>)]) -> Form {
        let target = match line.starts_with("http") {
            true => Target::Http { url: line.into() },
            false => Target::Program { command: line.into(), folder: None },
        };
        let values =
            values.iter().map(|(name, value)| FormValue { name: (*name).into(), value: value.map(Into::into) });
        Form { name: "One".into(), target, values: values.collect(), timeout: None, classification: Default::default() }
    }

    #[test]
    fn only_references_reach_the_database() {
        let form = form("A=s3cret serve 'my files'", &[("B", Some("${B}")), ("C", Some("${C:-s3cret}"))]);
        let Checked { setup, secrets, .. } = check(&form, None).unwrap();
        assert_eq!(setup.target.line(), shell::command_line(&["serve", "my files"]));
        assert_eq!(secrets.keys().collect::<Vec<_>>(), ["A", "C"]);
        assert!(!serde_json::to_string(&setup).unwrap().contains("s3cret"));
    }

    #[test]
    fn a_bad_form_is_refused_on_its_field_and_no_value_is_quoted() {
        let before = check(&form("https://one.example/mcp", &[("X-Key", Some("s3cret"))]), None).unwrap().setup;
        assert!(check(&form("https://one.example/v2", &[("X-Key", None)]), Some(&before)).is_ok());
        for (bad, field) in [
            (form("https://two.example/mcp", &[("X-Key", None)]), "values"),
            (form("https://one.example", &[("X-Key", Some("s3cret\nmore"))]), "values"),
            (form("serve", &[("KEY=s3cret", Some(""))]), "values"),
            (form("http://one.example/?key=s3cret", &[]), "target"),
            (form("serve 's3cret", &[]), "target"),
            (form("cd x && serve", &[]), "target"),
            (form("A=s3cret", &[]), "target"),
        ] {
            let error = check(&bad, Some(&before)).err().unwrap();
            assert_eq!(error.field.as_deref(), Some(field), "{error}");
            assert!(!error.message.contains("s3cret"));
        }
    }
}
