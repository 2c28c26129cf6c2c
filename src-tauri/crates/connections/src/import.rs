//! Taking over the servers that Claude and Cursor know. Their files are only read.

mod added;
mod config;

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use serde_json::json;
use whittle_store::{Classification, Code, Error, Result, content_hash};

use crate::{
    Connection, Connections, Form, Imported, Offer, Offers,
    form::{self, Checked},
};

use added::Added;
pub(crate) use config::Config;
use config::Entry;

fn usual_configs() -> Vec<Config> {
    let (home, settings) = (dirs::home_dir(), dirs::config_dir());
    let moved = whittle_programs::environment().get(OsStr::new("CLAUDE_CONFIG_DIR")).map(PathBuf::from);
    let places = [
        ("Claude Code", moved.or(home.clone()), ".claude.json"),
        ("Claude Desktop", settings, "Claude/claude_desktop_config.json"),
        ("Cursor", home, ".cursor/mcp.json"),
    ];
    let config = |(source, folder, file): (&str, Option<PathBuf>, _)| {
        Some(Config { source: source.into(), path: folder?.join::<&str>(file) })
    };
    places.into_iter().filter_map(config).filter(|config| config.path.exists()).collect()
}

impl Connections {
    /// The servers in `file`, or else in the usual places. It starts none.
    pub fn offers(&self, file: Option<&Path>) -> Result<Offers> {
        let named = |path: &Path| Config {
            source: path.file_name().unwrap_or_default().to_string_lossy().into(),
            path: path.into(),
        };
        let (mut found, mut added) = (Offers::default(), Added::read(self)?);
        for config in file.map_or_else(usual_configs, |path| vec![named(path)]) {
            match config.read() {
                Ok(entries) => found.offers.extend(entries.iter().map(|entry| offer(&config, entry, &mut added))),
                Err(error) if file.is_some() => return Err(error),
                Err(error) => found.problems.push(error.message),
            }
            self.shown.lock().insert(config);
        }
        found.offers.sort_by_key(|offer| offer.name.to_lowercase());
        Ok(found)
    }

    /// Adds those of the offers that are still as they were shown. One that fails does not stop the others.
    pub fn import(&self, offers: &[String], classification: Classification) -> Result<Imported> {
        let (mut imported, mut wanted) = (Imported::default(), offers.to_vec());
        let configs = self.shown.lock().clone();
        for config in configs {
            for entry in config.read().unwrap_or_default() {
                let Some(place) = wanted.iter().position(|id| *id == offer_id(&config, &entry)) else { continue };
                wanted.swap_remove(place);
                let name = entry.name.clone();
                match self.import_one(entry, classification) {
                    Ok(connection) => imported.added.extend(connection),
                    Err(error) => imported.failures.push(Error::new(error.code, format!("{name}: {error}"))),
                }
            }
        }
        if !wanted.is_empty() {
            imported.failures.push(Error::new(Code::Conflict, "A config has changed since it was shown. Look again."));
        }
        Ok(imported)
    }

    /// Nothing if it is there already, as when two programs know the same server.
    fn import_one(&self, entry: Entry, classification: Classification) -> Result<Option<Connection>> {
        let form = entry.form.map_err(|problem| Error::new(Code::Invalid, problem))?;
        let mut added = Added::read(self)?;
        if added.has(&form::check(&form, None)?)? {
            return Ok(None);
        }
        let mut names =
            (1..).map(|count| if count == 1 { form.name.clone() } else { format!("{} {count}", form.name) });
        let name = names.find(|name| !added.has_name(name));
        let connection = self.add(Form { name: name.unwrap_or_default(), classification, ..form })?;
        if entry.is_on { Ok(Some(connection)) } else { self.turn(connection.id, false).map(Some) }
    }
}

fn check(entry: &Entry) -> Result<Checked, String> {
    form::check(entry.form.as_ref()?, None).map_err(|error| error.message)
}

fn offer_id(config: &Config, entry: &Entry) -> String {
    let setup = check(entry).ok().map(|checked| checked.setup);
    content_hash([json!([config.path.to_string_lossy(), config.source, entry.project, entry.name, setup]).to_string()])
}

fn offer(config: &Config, entry: &Entry, added: &mut Added<'_>) -> Offer {
    let checked = check(entry);
    let is_added =
        checked.as_ref().map_err(Clone::clone).and_then(|checked| added.has(checked).map_err(|error| error.message));
    let setup = checked.ok().map(|checked| checked.setup);
    Offer {
        id: offer_id(config, entry),
        name: entry.name.clone(),
        source: entry.project.as_ref().map_or(config.source.clone(), |project| format!("{}, {project}", config.source)),
        is_added: is_added == Ok(true),
        values: setup.iter().flat_map(|setup| &setup.values).map(|value| value.name.clone()).collect(),
        target: setup.map(|setup| setup.target),
        problem: is_added.err(),
    }
}
