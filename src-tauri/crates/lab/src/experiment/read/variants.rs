//! The file's variants, and the files that come along with a skill.

use std::collections::HashMap;

use toml::Table;

use super::{Harm, Reading, files, names, under};
use crate::experiment::{ArtifactKind, Files, Variant};

const KEYS: [&str; 4] = ["name", "text", "file", "files"];
const MAX_VARIANTS: usize = 50;

impl Reading {
    pub(super) fn read_variants(&mut self, top: &Table) {
        let given: Option<String> = self.value(top, "", "artifact_name");
        self.experiment.artifact_name = names::slug(given.as_ref().unwrap_or(&self.experiment.name), "artifact");
        if given.is_some_and(|given| given != self.experiment.artifact_name) {
            let fix = format!("Did you mean {}?", self.experiment.artifact_name);
            self.wrong("artifact_name", "This is up to 64 small letters and digits, with hyphens between words.")
                .fix(fix);
        }
        // Variants that name one folder share one copy of it.
        let mut folders = HashMap::new();
        let shared = self.others(top, "", None, &mut folders).unwrap_or_default();
        let mut keys = Vec::new();
        for (at, value) in self.list(top, "", "variants", MAX_VARIANTS) {
            let Some(table) = value.as_table() else {
                self.note(Harm::Unread, &at, "A variant is a table.").fix(r#"Write { name = "…", text = "…" }."#);
                continue;
            };
            self.known_keys(table, &at, &KEYS);
            if !table.contains_key("name") && !self.has_unread(&at) {
                self.note(Harm::Unread, &at, "It has no name.").fix(r#"Give it name = "…"."#);
            }
            let (text, file) = self.text(table, &at);
            let files = self.others(table, &at, file.as_deref(), &mut folders).unwrap_or_else(|| shared.clone());
            let Some(name) = self.value::<String>(table, &at, "name") else { continue };
            self.name(&under(&at, "name"), &name);
            keys.push((under(&at, "name"), name.clone()));
            self.experiment.variants.push(Variant { name, text, files });
            self.variant_files.push(file);
        }
        self.distinct(keys.iter().map(|(key, name)| (key.clone(), name.as_str())), "variant");
    }

    /// The folder that `files` names, or else the one of a `SKILL.md`.
    fn others(&mut self, of: &Table, at: &str, file: Option<&str>, read: &mut HashMap<String, Files>) -> Option<Files> {
        let named: Option<String> = self.value(of, at, "files");
        let key = under(at, if named.is_some() { "files" } else { "file" });
        if self.experiment.artifact != ArtifactKind::Skill {
            if named.is_some() && !self.faults.iter().any(|fault| fault.key == "artifact") {
                self.wrong(&key, "Only a skill has other files.").fix("Set artifact = \"skill\", or remove `files`.");
            }
            return None;
        }
        let folder = named.or_else(|| {
            let (folder, name) = file?.rsplit_once(['/', '\\'])?;
            let is_there = files::within(&self.folder, folder).is_ok_and(|folder| folder.is_dir());
            (name == files::SKILL && is_there).then(|| folder.into())
        })?;
        Some(read.entry(folder).or_insert_with_key(|folder| self.held(&key, folder, files::find_beside)).clone())
    }
}
