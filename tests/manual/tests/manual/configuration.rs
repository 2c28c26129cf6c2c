//! `docs/configuration.md` lists the keys that the config's own reader takes.

use std::{collections::BTreeSet, fs};

use whittle_store::{
    Error, Root,
    config::{Config, LocalRouting},
};

use crate::repository;

/// Each `code` of a text.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Those in the first column of the table under this heading.
fn listed(heading: &str) -> BTreeSet<String> {
    let page = fs::read_to_string(repository().join("docs/configuration.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    section.lines().filter_map(|line| line.split('|').nth(1)).flat_map(quoted).map(String::from).collect()
}

/// The keys at and below `path`. The reader names a table's keys as it refuses one that is unknown.
fn taken(path: &str, refusal: &dyn Fn(&str) -> Error) -> BTreeSet<String> {
    let table = match path {
        "" => String::new(),
        "routes" => "routes.NAME.".into(),
        "policy" => "policy.CLASSIFICATION.".into(),
        _ => format!("{path}."),
    };
    let message = refusal(&format!("{}unheard_of = 1", table.replace("CLASSIFICATION", "internal"))).message;
    match message.split_once("unknown setting `unheard_of`") {
        Some((_, keys)) => quoted(keys).flat_map(|key| taken(&format!("{table}{key}"), refusal)).collect(),
        None => [path.into()].into(),
    }
}

#[test]
fn every_key_of_both_files_is_listed_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::locate(Some(folder.path().into())).unwrap();
    let config = |text: &str| {
        fs::write(root.config(), text).unwrap();
        Config::load(&root).unwrap_err()
    };
    let local = |text: &str| {
        fs::write(root.local_routing(), text).unwrap();
        LocalRouting::load(&root).unwrap_err()
    };
    assert_eq!(listed("config.toml"), taken("", &config));
    assert_eq!(listed("routing.local.toml"), taken("", &local));
}
