//! Reading one key of the file: a value, a list, or what a path leads to.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::{Table, Value};
use whittle_apps::suggest;
use whittle_store::Result;

use super::{Fault, Harm, KEYS, Reading, under};
use crate::experiment::{
    Files,
    files::{self, Found},
    names,
    typed::typed,
};

impl Reading {
    pub(super) fn note(&mut self, harm: Harm, key: &str, message: impl Into<String>) -> &mut Fault {
        self.faults.push(Fault::new(harm, key, message));
        self.faults.last_mut().expect("it was just pushed")
    }

    pub(super) fn wrong(&mut self, key: &str, message: impl Into<String>) -> &mut Fault {
        self.note(Harm::Wrong, key, message)
    }

    pub(super) fn known_keys(&mut self, table: &Table, at: &str, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&key.as_str())).take(100) {
            let fix = match KEYS.contains(&key.as_str()) {
                true => "Move it to the top of the file, above the first [[table]].".into(),
                false => suggest(key, known),
            };
            self.note(Harm::Unread, &under(at, key), format!("`{key}` is not a key here.")).fix(fix);
        }
    }

    pub(super) fn value<T: DeserializeOwned>(&mut self, table: &Table, at: &str, key: &str) -> Option<T> {
        typed(table.get(key)?, &under(at, key), &mut self.faults)
    }

    /// Each entry, with its key.
    pub(super) fn list<'a>(&mut self, table: &'a Table, at: &str, name: &str, most: usize) -> Vec<(String, &'a Value)> {
        let key = under(at, name);
        let list = match table.get(name) {
            None => return Vec::new(),
            Some(Value::Array(list)) => list,
            Some(other) => {
                let fix = if other.is_table() { format!("Write [[{name}]].") } else { "Put it in [ ].".into() };
                self.note(Harm::Unread, &key, format!("`{name}` is a list.")).fix(fix);
                return Vec::new();
            }
        };
        if list.len() > most {
            self.note(Harm::Unread, &key, format!("There are {} {name}, and {most} is the most.", list.len()))
                .fix("Remove some, or split the experiment.");
        }
        list.iter().take(most).enumerate().map(|(index, value)| (under(&key, index), value)).collect()
    }

    pub(super) fn typed_list<T: DeserializeOwned>(
        &mut self,
        of: &Table,
        at: &str,
        name: &str,
        most: usize,
    ) -> Vec<(String, T)> {
        let entries = self.list(of, at, name, most).into_iter();
        entries.filter_map(|(key, value)| typed(value, &key, &mut self.faults).map(|typed| (key, typed))).collect()
    }

    pub(super) fn distinct<'a>(&mut self, named: impl Iterator<Item = (String, &'a str)>, what: &str) {
        let mut seen = std::collections::HashSet::new();
        for (key, name) in named.filter(|(_, name)| !seen.insert(name.trim().to_lowercase())) {
            self.wrong(&key, format!("The {what} {name:?} is there twice.")).fix("Rename one, or remove it.");
        }
    }

    pub(super) fn name(&mut self, key: &str, name: &str) {
        self.tried(key, names::plain(name));
    }

    pub(super) fn tried<T>(&mut self, key: &str, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.faults.push(Fault::new(Harm::Wrong, key, error.message))).ok()
    }

    pub(super) fn path(&mut self, key: &str, named: &str) -> Option<PathBuf> {
        self.tried(key, files::within(&self.folder, named))
    }

    /// The path, if something is there.
    pub(super) fn present(&mut self, key: &str, named: &str, what: &str) -> Option<PathBuf> {
        let path = self.path(key, named)?;
        if !path.exists() {
            let beside = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
            let beside = beside.take(200).map(|entry| entry.file_name().to_string_lossy().into_owned());
            let beside: Vec<_> = beside.filter(|name| !name.starts_with('.')).collect();
            let fix = match beside.is_empty() {
                true => "Paths begin at the folder of this file.".into(),
                false => suggest(&path.file_name().unwrap_or_default().to_string_lossy(), beside),
            };
            self.wrong(key, format!("There is no {what} {named}.")).fix(fix);
            return None;
        }
        Some(path)
    }

    pub(super) fn take_room(&mut self, bytes: u64) -> Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(files::too_much)?;
        Ok(())
    }

    pub(super) fn held(&mut self, key: &str, named: &str, find: fn(&Path, &Path) -> Result<Vec<Found>>) -> Files {
        let Some(folder) = self.present(key, named, "folder") else { return Files::default() };
        if !folder.is_dir() {
            self.wrong(key, format!("{named} is a file.")).fix("Name the folder that holds it.");
        }
        let held = find(&folder, &self.folder).and_then(|found| {
            self.take_room(found.iter().map(|file| file.bytes).sum())?;
            if self.setting.holds_files { files::hold(found) } else { Ok(Files::default()) }
        });
        self.tried(key, held).unwrap_or_default()
    }

    /// The `text` of a variant or an input, or that of its `file`.
    pub(super) fn text(&mut self, table: &Table, at: &str) -> (String, Option<String>) {
        let key = under(at, "file");
        match (table.contains_key("text"), table.contains_key("file")) {
            (true, true) => self.note(Harm::Unread, &key, "It has both `text` and `file`.").fix("Keep one."),
            (false, false) if !self.has_unread(at) => {
                self.note(Harm::Unread, at, "It has no text.").fix(r#"Give it text = "…" or file = "…"."#);
            }
            _ => {}
        }
        let text = self.value(table, at, "text");
        let Some(file) = self.value::<String>(table, at, "file") else { return (text.unwrap_or_default(), None) };
        let text = self.present(&key, &file, "file").and_then(|path| {
            let room = self.take_room(path.metadata().map_or(0, |about| about.len().min(files::MAX_TEXT)));
            self.tried(&key, room.and_then(|()| files::read(&path)))
        });
        (text.unwrap_or_default(), Some(file))
    }

    /// Whether something in the entry being read was passed over, which may be what it seems to lack.
    pub(super) fn has_unread(&self, at: &str) -> bool {
        let is_in = |fault: &&Fault| fault.key.strip_prefix(at).is_some_and(|rest| rest.starts_with('.'));
        self.faults.iter().rev().take_while(is_in).any(|fault| fault.harm == Harm::Unread)
    }
}
