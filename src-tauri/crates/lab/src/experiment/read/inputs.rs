//! The file's inputs and checks.

use std::{collections::HashSet, sync::LazyLock};

use parking_lot::Mutex;
use toml::{Table, Value};
use whittle_store::{Result, content_hash};

use super::{Harm, Reading, names, under};
use crate::{
    checks::Check,
    experiment::{ArtifactKind, Input, InputSetup, Mode, typed::typed},
};

const KEYS: [&str; 5] = ["name", "text", "file", "turns", "checks"];
const MAX_INPUTS: usize = 2_000;
const MAX_TURNS: usize = 20;
const MAX_CHECKS: usize = 50;
const NAME_LENGTH: usize = 48;

/// Compiling patterns is most of the cost of a large file, which is read for every command. So sound checks are known.
fn validate(check: &Check, mode: Mode, artifact: ArtifactKind) -> Result<()> {
    static SOUND: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);
    let hash = content_hash([serde_json::to_string(&(check, mode, artifact))?]);
    if !SOUND.lock().contains(&hash) {
        check.validate_for(mode, artifact)?;
        let mut sound = SOUND.lock();
        if sound.len() >= MAX_INPUTS * MAX_CHECKS {
            sound.clear();
        }
        sound.insert(hash);
    }
    Ok(())
}

impl Reading {
    /// None of them may have the name of one of `shared`.
    pub(super) fn checks(&mut self, table: &Table, at: &str, shared: &[Check]) -> Vec<Check> {
        let entries = self.list(table, at, "checks", MAX_CHECKS).into_iter();
        let checks: Vec<_> = entries.filter_map(|(key, value)| self.check(value, &key).map(|it| (key, it))).collect();
        let own = checks.iter().map(|(key, check)| (under(key, "name"), check.name.as_str()));
        let shared: HashSet<_> = shared.iter().map(|check| check.name.to_lowercase()).collect();
        self.distinct(shared.iter().map(|name| (String::new(), name.as_str())).chain(own), "check");
        checks.into_iter().map(|(_, check)| check).collect()
    }

    fn check(&mut self, value: &Value, at: &str) -> Option<Check> {
        let check: Check = typed(value, at, &mut self.faults)?;
        // What it lacks may be the key that was misspelled.
        let error = validate(&check, self.experiment.mode, self.experiment.artifact).err();
        if let Some(error) = error.filter(|_| !self.has_unread(at)) {
            self.wrong(&under(at, error.field.unwrap_or_default()), error.message);
        }
        if self.faults.last().is_none_or(|last| last.key != under(at, "name")) {
            self.name(&under(at, "name"), &check.name);
        }
        Some(check)
    }

    pub(super) fn read_inputs(&mut self, top: &Table) {
        let shared = self.experiment.checks.clone();
        let entries = self.list(top, "", "inputs", MAX_INPUTS).into_iter();
        let inputs: Vec<_> =
            entries.filter_map(|(key, value)| Some((self.input(value, &key, &shared)?, key))).collect();
        let named = inputs.iter().filter_map(|(input, key)| Some((under(key, "name"), input.name.as_deref()?)));
        self.distinct(named, "input");
        let mut taken: HashSet<_> = inputs.iter().filter_map(|(input, _)| input.name.clone()).collect();
        for (number, (input, _)) in (1..).zip(inputs) {
            let name = input.name.clone().unwrap_or_else(|| {
                let start = whittle_locale::line(&input.text, NAME_LENGTH);
                let start = if taken.contains(&start) { format!("{start} ({number})") } else { start };
                names::unused(&start, ' ', |name| taken.contains(name))
            });
            taken.insert(name.clone());
            let InputSetup { text, turns, checks, .. } = input.clone();
            self.experiment.inputs.push(Input { name, text, turns, checks });
            self.inputs.push(input);
        }
    }

    fn input(&mut self, value: &Value, at: &str, shared: &[Check]) -> Option<InputSetup> {
        let faults = self.faults.len();
        let input = match value {
            Value::String(text) => InputSetup { text: text.clone(), ..InputSetup::default() },
            Value::Table(table) => self.full_input(table, at, shared),
            _ => {
                self.note(Harm::Unread, at, "An input is text in quotes, or a table with `text` or `file`.");
                return None;
            }
        };
        if input.text.trim().is_empty() && self.faults.len() == faults {
            self.wrong(&under(at, "text"), "This input is empty.").fix("Write what the person says, or remove it.");
        }
        Some(input)
    }

    fn full_input(&mut self, table: &Table, at: &str, shared: &[Check]) -> InputSetup {
        self.known_keys(table, at, &KEYS);
        let (text, file) = self.text(table, at);
        let name: Option<String> = self.value(table, at, "name");
        if let Some(name) = &name {
            self.name(&under(at, "name"), name);
        }
        let turns = self.typed_list::<String>(table, at, "turns", MAX_TURNS);
        for (key, _) in turns.iter().filter(|(_, turn)| turn.trim().is_empty()) {
            self.wrong(key, "This turn is empty.").fix("Write what the person says next, or remove it.");
        }
        let turns = turns.into_iter().map(|(_, turn)| turn).collect();
        InputSetup { name, text, file, turns, checks: self.checks(table, at, shared) }
    }
}
