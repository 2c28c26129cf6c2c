//! Giving a row another value in one column: moving a card, moving an entry to another day, or ticking an item.

use serde::Deserialize;
use serde_json::Value;
use whittle_store::Result;

use super::Lister;
use crate::{
    Kind,
    builtin::Verb,
    input,
    locale::is_true,
    page::{
        element::Run,
        row_actions::{RowAction, edited},
    },
    problem::fault,
    view::{Action, Object},
};

/// A prop that names an operation: by itself, as an action, or `false` for none.
#[derive(Deserialize)]
#[serde(untagged)]
pub(in crate::page) enum Through {
    Switch(bool),
    Operation(String),
    Action(Box<RowAction>),
}

impl Through {
    pub fn action(&self) -> Option<RowAction> {
        match self {
            Self::Switch(_) => None,
            Self::Operation(name) => Some(running(name.clone())),
            Self::Action(action) => Some((**action).clone()),
        }
    }
}

fn running(operation: String) -> RowAction {
    RowAction { run: Run { run: Some(operation), ..Run::default() }, ..RowAction::default() }
}

pub(in crate::page) struct Mover {
    action: RowAction,
    /// The input that takes the new value. An operation that toggles has none.
    input: Option<String>,
}

impl Lister<'_> {
    /// None where the column at `at` cannot be changed. `prop` is what the app calls `through`.
    pub fn mover(&self, at: usize, through: Option<&Through>, prop: &str) -> Result<Option<Mover>> {
        let action = match through {
            Some(Through::Switch(false)) => None,
            through => through.and_then(Through::action).or_else(|| self.built_in(at)),
        };
        let Some(mut action) = action else { return Ok(None) };
        let operation = self.app.operation(action.run.run.as_deref().unwrap_or_default())?;
        let own = [&self.dataset.columns[at].name, self.input_name(at)];
        let named = own.into_iter().find(|name| input::find(&operation.inputs, name).is_ok());
        let is_settled = |name: &String| {
            self.dataset.index(name).is_ok()
                || action.from.contains_key(name)
                || action.run.input.contains_key(name)
                || action.run.ask.contains(name)
        };
        let is_tick = self.is_boolean(at);
        let mut open = operation.inputs.iter().filter(|(name, input)| {
            operation.builtin.is_none() && !is_settled(name) && (input.kind == Kind::Boolean) == is_tick
        });
        let input = match (named, open.next(), open.next()) {
            (Some(name), ..) => Some(name.to_owned()),
            (None, Some((name, _)), None) => Some(name.clone()),
            (None, None, _) if is_tick && operation.builtin.is_none() => None,
            _ => {
                let (operation, column) = (&operation.name, own[0]);
                return Err(fault(format!(
                    "`{prop}` gives {operation} the new value in an input called {column}. Add it."
                )));
            }
        };
        if let Some(update) = action.run.run.as_ref().filter(|_| operation.builtin.is_some())
            && let Some(keys) = self.built_in(at).filter(|own| own.run.run.as_ref() == Some(update))
        {
            action.from = keys.from.into_iter().chain(action.from).collect();
        }
        action.from.values().chain(&action.when).try_for_each(|name| self.dataset.index(name).map(drop))?;
        let mover = Mover { action, input };
        // A wrong name should fail the check even where there are no rows to move.
        self.moved(&mover, "", &self.stand_in(), 1.into(), Object::new())?;
        Ok(Some(mover))
    }

    /// The update of the table that the column comes from, if the rows hold its keys.
    fn built_in(&self, at: usize) -> Option<RowAction> {
        let (owner, stored) = self.dataset.columns[at].origin?;
        let (table, places) = edited(self.app, &self.dataset, &self.listing.feed).ok()?;
        let can_change = table.name == owner.name && !stored.generated && !stored.key && !table.keeps(stored);
        let from = table.keys().zip(places).map(|(key, at)| (key.name.clone(), self.dataset.columns[at].name.clone()));
        (can_change && self.app.release.manifest.offers(&table.name, Verb::Update))
            .then(|| RowAction { from: from.collect(), ..running(Verb::Update.name(&table.name)) })
    }

    /// `along` holds what changes with it, for an operation that takes it. None where `when` does not hold.
    pub fn moved(&self, mover: &Mover, label: &str, row: &Object, to: Value, along: Object) -> Result<Option<Action>> {
        let mut action = RowAction { label: label.to_owned(), ..mover.action.clone() };
        if action.when.as_ref().is_some_and(|column| !row.get(column).is_some_and(is_true)) {
            return Ok(None);
        }
        let inputs = &self.app.operation(action.run.run.as_deref().unwrap_or_default())?.inputs;
        action.run.input.extend(along.into_iter().filter(|(name, _)| input::find(inputs, name).is_ok()));
        action.run.input.extend(mover.input.clone().map(|name| (name, to)));
        self.action(&action, row).map(Some)
    }

    /// What a built-in operation calls the column.
    pub fn input_name(&self, at: usize) -> &str {
        let column = &self.dataset.columns[at];
        column.origin.map_or(&column.name, |(_, stored)| &stored.name)
    }
}
