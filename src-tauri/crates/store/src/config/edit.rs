//! Changes to `config.toml` that keep its comments and layout, and land whole or not at all.

use parking_lot::Mutex;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::{Config, LocaleTag, ModelId, Route, RouteName, parse, read};
use crate::{Change, Classification, Code, Error, Result, Store, files::replace, word_for};

/// Two edits at once would each start from the old file, and one would be lost.
static EDITING: Mutex<()> = Mutex::new(());

pub struct Editor {
    /// The config as it was before this edit.
    pub before: Config,
    document: DocumentMut,
}

impl Config {
    /// Refuses to touch a file that it cannot read as a config, and announces the change.
    pub fn edit(store: &Store, change: impl FnOnce(&mut Editor) -> Result<()>) -> Result<()> {
        let editing = EDITING.lock();
        let path = store.root.config();
        let text = read(&path)?;
        let before = parse(&text, &path)?;
        // Left to toml_edit, the file's opening comment would go with the first table, or sink below a new one.
        let is_remark = |line: &&str| line.trim_start().chars().next().is_none_or(|first| first == '#');
        let (opening, body) = text.split_at(text.split_inclusive('\n').take_while(is_remark).map(str::len).sum());
        let document = body.parse().map_err(|_| Error::new(Code::Internal, "Could not edit the config."))?;
        let mut editor = Editor { before, document };
        change(&mut editor)?;
        let gap = if opening.is_empty() || opening.ends_with('\n') { "" } else { "\n" };
        let mut edited = format!("{opening}{gap}{}", editor.document);
        if text.contains("\r\n") {
            edited = edited.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        parse::<Self>(&edited, &path)?;
        replace(&path, &edited).map_err(Error::file("write", &path))?;
        drop(editing);
        store.changes.announce(Change::Config);
        Ok(())
    }
}

impl Editor {
    /// Writes the route's kind, base URL and location. Its other settings stay as they are.
    pub fn set_route(&mut self, name: &RouteName, route: &Route) {
        let table = self.table(&["routes", name.as_str()]);
        set(table, "kind", word_for(route.kind));
        match &route.base_url {
            Some(url) => set(table, "base_url", url.as_str()),
            None => drop(table.remove("base_url")),
        }
        set(table, "location", word_for(route.location));
    }

    /// Also takes it off the allow lists, so that a later route of the same name inherits nothing.
    pub fn remove_route(&mut self, name: &str) {
        self.table(&["routes"]).remove(name);
        if self.before.models.default.as_ref().is_some_and(|model| model.route() == name) {
            self.table(&["models"]).remove("default");
        }
        if self.before.models.voice.as_ref().is_some_and(|model| model.route() == name) {
            self.table(&["models"]).remove("voice");
        }
        for tier in super::ModelTier::ALL {
            if self.before.models.of_tier(tier).is_some_and(|model| model.route() == name) {
                self.set_tier(tier, None);
            }
        }
        for (classification, mut policy) in self.before.policy.clone() {
            policy.allow.retain(|allowed| allowed.as_str() != name);
            self.set_allow(classification, &policy.allow);
        }
    }

    pub fn set_default(&mut self, model: &ModelId) {
        set(self.table(&["models"]), "default", model.as_str());
    }

    /// With none, a step uses the model of its build or change.
    pub fn set_tier(&mut self, tier: super::ModelTier, model: Option<&ModelId>) {
        match model {
            Some(model) => set(self.table(&["models"]), tier.as_str(), model.as_str()),
            None => drop(self.table(&["models"]).remove(tier.as_str())),
        }
    }

    /// With none, the system's is used.
    pub fn set_locale(&mut self, locale: Option<&LocaleTag>) {
        match locale {
            Some(locale) => set(self.table(&["display"]), "locale", locale.as_str()),
            None => drop(self.table(&["display"]).remove("locale")),
        }
    }

    /// With no value, the key is removed. The edit as a whole is refused if the value does not fit.
    pub fn set_key(&mut self, section: &str, key: &str, value: Option<impl Into<Value>>) {
        match value {
            Some(value) => set(self.table(&[section]), key, value),
            None => drop(self.table(&[section]).remove(key)),
        }
    }

    pub fn set_allow(&mut self, classification: Classification, allow: &[RouteName]) {
        let table = self.table(&["policy", &word_for(classification)]);
        let list = table.entry("allow").or_insert(toml_edit::value(Array::new()));
        let list = list.as_array_mut().expect("the config was checked before the edit");
        list.retain(|old| allow.iter().any(|name| old.as_str() == Some(name.as_str())));
        for name in allow {
            if !list.iter().any(|old| old.as_str() == Some(name.as_str())) {
                list.push(name.as_str());
            }
        }
    }

    /// Makes whatever is missing on the way.
    fn table(&mut self, path: &[&str]) -> &mut dyn TableLike {
        path.iter().fold(self.document.as_table_mut(), |parent: &mut dyn TableLike, key| {
            if !parent.get(key).is_some_and(Item::is_table_like) {
                let mut table = Table::new();
                table.set_implicit(true);
                parent.insert(key, Item::Table(table));
            }
            parent.get_mut(key).and_then(Item::as_table_like_mut).expect("it was just made")
        })
    }
}

/// Keeps the comment beside the old value.
fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}
