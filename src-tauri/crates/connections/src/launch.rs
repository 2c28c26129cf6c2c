//! Turns a record into a server to start or call, with its values from the keychain and the person's environment.

use std::{
    collections::HashMap,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use regex::Regex;
use reqwest::header::{HeaderName, HeaderValue};
use whittle_mcp::client::{Server, Tokens};
use whittle_net::Scrubber;
use whittle_platform::shell;
use whittle_store::{Code, Error, Result};

use crate::{
    Connections, Target, form,
    record::{Record, Setup},
    secrets::{Secrets, scrubber},
};

/// `${NAME}` and `${NAME:-default}`, as Claude Code spells them, and Cursor's `${env:NAME}`.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}").expect("fixed"));

impl Connections {
    /// `tokens` is asked only for an address.
    pub(crate) fn server(
        &self,
        record: &Record,
        tokens: impl FnOnce() -> Result<Tokens>,
    ) -> Result<(Server, Scrubber)> {
        let mut secrets = Secrets::new();
        self.fill_in(record, &record.setup, &mut secrets)?;
        let mut filler = Filler::default();
        for value in &record.setup.values {
            let text = value.reference.as_ref().or(secrets.get(&value.name)).map_or("", String::as_str);
            let filled = filler.fill(text)?;
            filler.own.push((value.name.clone(), filled));
        }
        let server = match &record.setup.target {
            Target::Program { command, folder } => Server::Program(filler.command(command, folder.as_deref())?),
            Target::Http { url } => {
                let headers = filler.headers(url)?;
                Server::Http { url: form::address(&filler.fill(url)?)?, headers, tokens: tokens()? }
            }
        };
        Ok((server, scrubber(&[filler.own, filler.borrowed].concat())))
    }

    /// Adds to `secrets` those of `setup` that it lacks, from what the keychain has for `record`.
    pub(crate) fn fill_in(&self, record: &Record, setup: &Setup, secrets: &mut Secrets) -> Result<()> {
        let lacking =
            setup.values.iter().filter(|value| value.reference.is_none() && !secrets.contains_key(&value.name));
        let lacking: Vec<_> = lacking.map(|value| &value.name).collect();
        let account = record.values_account.as_ref().filter(|_| !lacking.is_empty());
        let text = account.map(|account| self.vault.get(account)).transpose()?.flatten();
        let mut kept: Secrets = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        for name in lacking {
            let lost = || format!("The keychain no longer has {name}. Edit the connection, and enter it again.");
            let value = kept.remove(name).ok_or_else(|| Error::new(Code::Key, lost()).on_field("values"))?;
            secrets.insert(name.clone(), value);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Filler {
    /// The connection's own values.
    own: Vec<(String, String)>,
    /// Those of the person's environment that it refers to.
    borrowed: Vec<(String, String)>,
}

impl Filler {
    fn fill(&mut self, text: &str) -> Result<String> {
        let (mut filled, mut done) = (String::new(), 0);
        for found in REFERENCE.captures_iter(text) {
            let (whole, name) = (found.get_match(), &found[1]);
            let unset = || format!("{name} is not set in your environment. Set it, then start Whittle again.");
            let default = found.get(2).map(|default| default.as_str().to_owned());
            let value = self.look_up(name).filter(|value| !value.is_empty() || default.is_none()).or(default);
            filled += &text[done..whole.start()];
            filled += &value.ok_or_else(|| Error::new(Code::Config, unset()))?;
            done = whole.end();
        }
        Ok(filled + &text[done..])
    }

    fn look_up(&mut self, name: &str) -> Option<String> {
        if let Some((_, value)) = self.own.iter().find(|(own, _)| own == name) {
            return Some(value.clone());
        }
        let value = whittle_programs::environment().get(OsStr::new(name))?.to_string_lossy().into_owned();
        self.borrowed.push((name.into(), value.clone()));
        Some(value)
    }

    fn command(&mut self, line: &str, folder: Option<&str>) -> Result<Command> {
        let folder = at_home(&self.fill(folder.unwrap_or("~"))?);
        if !folder.is_dir() {
            let message = format!("Its folder, {}, is not there. Edit the connection.", folder.display());
            return Err(Error::new(Code::Config, message));
        }
        let words = shell::words(line).into_iter().flatten().map(|word| Ok(at_home(&self.fill(&word)?)));
        let mut words = words.collect::<Result<Vec<_>>>()?.into_iter();
        let program = words.next().unwrap_or_default();
        let program = if program.components().count() > 1 { folder.join(program) } else { program };
        let mut command = Command::new(whittle_programs::find(program)?);
        command.args(words).current_dir(folder).envs(self.own.iter().cloned());
        Ok(command)
    }

    /// A value that the address refers to goes there, and is no header.
    fn headers(&self, url: &str) -> Result<HashMap<HeaderName, HeaderValue>> {
        let is_in_address = |name: &str| REFERENCE.captures_iter(url).any(|found| &found[1] == name);
        let header = |(name, value): &(String, String)| {
            let unfit =
                || Error::new(Code::Config, format!("The value of {name} cannot be sent as a header. Mend it."));
            let mut value = HeaderValue::try_from(value.trim()).map_err(|_| unfit())?;
            value.set_sensitive(true);
            Ok((HeaderName::try_from(name).map_err(|_| unfit())?, value))
        };
        self.own.iter().filter(|(name, _)| !is_in_address(name)).map(header).collect()
    }
}

/// Reads a leading `~` as a shell would.
fn at_home(word: &str) -> PathBuf {
    match (Path::new(word).strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => word.into(),
    }
}
