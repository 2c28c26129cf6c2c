//! Taking over the servers that Claude and Cursor know. Their files are only read.

mod config;

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use serde_json::json;
use whittle_store::{Classification, Code, Error, Result, content_hash};

use crate::{Connection, Connections, Form, Imported, Offer, Offers, form};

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
        let (mut found, added) = (Offers::default(), self.list()?);
        for config in file.map_or_else(usual_configs, |path| vec![named(path)]) {
            match config.read() {
                Ok(entries) => found.offers.extend(entries.iter().map(|entry| offer(&config, entry, &added))),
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
                let Some(place) = wanted.iter().position(|id| *id == offer(&config, &entry, &[]).id) else { continue };
                wanted.swap_remove(place);
                let name = entry.name.clone();
                match self.import_one(&config, entry, classification) {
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
    fn import_one(&self, config: &Config, entry: Entry, classification: Classification) -> Result<Option<Connection>> {
        let added = self.list()?;
        if offer(config, &entry, &added).is_added {
            return Ok(None);
        }
        let form = entry.form.map_err(|problem| Error::new(Code::Invalid, problem))?;
        let mut names =
            (1..).map(|count| if count == 1 { form.name.clone() } else { format!("{} {count}", form.name) });
        let name = names.find(|name| added.iter().all(|other| !other.name.eq_ignore_ascii_case(name)));
        let connection = self.add(Form { name: name.unwrap_or_default(), classification, ..form })?;
        if entry.is_on { Ok(Some(connection)) } else { self.turn(connection.id, false).map(Some) }
    }
}

fn offer(config: &Config, entry: &Entry, added: &[Connection]) -> Offer {
    let checked = entry.form.clone().and_then(|form| form::check(&form, None).map_err(|error| error.message));
    let (setup, problem) = checked.map_or_else(|problem| (None, Some(problem)), |checked| (Some(checked.setup), None));
    let source =
        entry.project.as_ref().map_or(config.source.clone(), |project| format!("{}, {project}", config.source));
    let is_same = |other: &Connection| {
        // It may have been given a number, to keep its name apart.
        let name = other.name.strip_prefix(&entry.name).map(str::trim_start);
        name.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit()))
            && setup.as_ref().is_some_and(|setup| setup.target == other.target)
    };
    Offer {
        id: content_hash([json!([config.path.to_string_lossy(), source, entry.name, setup]).to_string()]),
        name: entry.name.clone(),
        source,
        is_added: added.iter().any(is_same),
        values: setup.iter().flat_map(|setup| &setup.values).map(|value| value.name.clone()).collect(),
        target: setup.map(|setup| setup.target),
        problem,
    }
}
