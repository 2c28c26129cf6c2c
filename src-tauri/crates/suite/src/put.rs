//! Adds and edits rows through the app's own operations, so that its rules and side effects hold.

use std::sync::LazyLock;

use jiff::civil::Date;
use serde_json::Value;
use whittle_apps::{
    trial::{Outline, Slot, Trial},
    view::Object,
};
use whittle_gate::Effect;
use whittle_locale::fold;

use crate::{
    bind::{DAY, Given, Pair, each, filler, pair, ranked, unbound},
    case::Row,
    role::{Field, Role},
    stop::{Stop, Went, first},
};

/// How many tables up a row may cause others to be made: a set, its workout, and that workout's plan.
const MAX_DEPTH: usize = 3;

static NAME: LazyLock<Field> = LazyLock::new(|| {
    Field::try_from("text: name title label code quote symbol currency".to_owned()).expect("this is a valid field")
});

/// The values that found a place, by field, as the app was given them.
pub(crate) type Placed = Object;

pub(crate) struct Binder<'a> {
    pub trial: &'a Trial,
    pub tables: Vec<Outline>,
}

/// A row on its way into the app.
#[derive(Clone, Copy)]
pub(crate) struct Wish<'a> {
    pub name: &'a str,
    /// None for a row that another needs, where any values that fit will do.
    pub role: Option<&'a Role>,
    pub given: &'a [Given<'a>],
    pub depth: usize,
}

impl<'a> Wish<'a> {
    pub fn new(name: &'a str, role: &'a Role, given: &'a [Given<'a>]) -> Self {
        Self { name, role: Some(role), given, depth: 0 }
    }

    /// The same, with no leave to make up a row that it does not name.
    pub fn as_it_is(self) -> Self {
        Self { depth: MAX_DEPTH, ..self }
    }

    pub fn unbound(self) -> Stop {
        unbound(self.name, self.given)
    }
}

impl Binder<'_> {
    /// It is the `place`th of its step.
    pub fn add(&self, name: &str, role: &Role, row: &Row, place: usize) -> Went<Placed> {
        let before = self.trial.now();
        let day = row.values.get(DAY).and_then(Value::as_str).and_then(|day| day.parse::<Date>().ok());
        self.trial.set_clock(day.and_then(|day| before.with().date(day).build().ok()).unwrap_or(before.clone()));
        let given = role.given(&row.values);
        let wish = Wish::new(name, role, &given);
        let added = first(role.among(&self.tables), wish.unbound(), |table| {
            if let Some(stand_in) = self.trial.rows(&table.name)?.get(place).filter(|_| role.takes_over) {
                return self.update(table, stand_in, wish);
            }
            // An app may take a rate for a project or for a client, and refuse both at once. The first named stays.
            let without = |left: &Given<'_>| given.iter().filter(|it| it.name != left.name).copied().collect();
            let fewer = given.iter().rev().filter(|it| it.field.optional && it.value.is_string()).map(without);
            let create =
                |given: Vec<Given<'_>>| self.create(table, Wish { given: &given, ..wish }).map(|(_, placed)| placed);
            match create(given.clone()) {
                Err(refusal @ Stop::Refused(_)) => first(fewer, refusal, create),
                added => added,
            }
        });
        self.trial.set_clock(before);
        added
    }

    pub fn edit(&self, name: &str, role: &Role, row: &Row) -> Went<Placed> {
        let given = role.given(&row.values);
        let wish = Wish::new(name, role, &given);
        first(role.among(&self.tables), wish.unbound(), |table| {
            let rows = self.called(table, row.is.as_deref())?;
            rows.iter()
                .map(|stored| self.update(table, stored, wish))
                .reduce(Went::and)
                .ok_or_else(|| wish.unbound())?
        })
    }

    /// The rows that hold the name, or else those that refer to one that does.
    fn called(&self, table: &Outline, name: Option<&str>) -> Went<Vec<Object>> {
        let all = self.trial.rows(&table.name)?;
        let (mut own, mut others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|row| name.is_none_or(|it| holds(row, it)));
        for (slot, parent) in table.slots.iter().filter_map(|slot| Some((slot, self.referred(slot)?))) {
            let Some(name) = name.filter(|_| own.is_empty()) else { break };
            let parents = self.trial.rows(&parent.name)?;
            let keys: Vec<_> = parents.iter().filter(|row| holds(row, name)).map(|row| key(parent, row)).collect();
            own.extend(others.extract_if(.., |row| keys.contains(&row[&slot.name])));
        }
        Ok(own)
    }

    fn update(&self, table: &Outline, stored: &Object, wish: Wish<'_>) -> Went<Placed> {
        let operation = self.trial.operation(&format!("{}.update", table.name)).map_err(|_| wish.unbound())?;
        let keys = table.slots.iter().filter(|slot| slot.key);
        let keys = keys.map(|slot| (slot.name.clone(), stored[&slot.name].clone())).collect();
        let (input, placed) = self.input(&operation, keys, wish.as_it_is())?;
        if placed.is_empty() {
            return Err(wish.unbound());
        }
        self.trial.call(&operation.name, input)?;
        Ok(placed)
    }

    /// An operation of the app's own comes first, as it may do more than add the row. It is known by what it does.
    fn create(&self, table: &Outline, wish: Wish<'_>) -> Went<(Object, Placed)> {
        let own = |wanted| {
            let all = self.trial.operations().into_iter().filter(|(effect, _)| *effect == wanted);
            let rank = |it: &Outline| Some(pair(wish.given, &it.slots).len()).filter(|taken| *taken > 0);
            ranked(all.map(|(_, it)| (rank(&it).map(|taken| wish.given.len() - taken), it)))
        };
        let builtin = self.trial.operation(&format!("{}.create", table.name)).ok();
        let mut writes = own(Effect::Write);
        // A row that is only needed by another should have no side effects.
        writes.splice(if wish.role.is_some() { writes.len()..writes.len() } else { 0..0 }, builtin.clone());
        let attempt = |operation: &Outline| {
            let (input, placed) = self.input(operation, Object::new(), wish)?;
            let before = self.trial.rows(&table.name)?;
            self.trial.call(&operation.name, input)?;
            let after = self.trial.rows(&table.name)?;
            let grew = after.len() > before.len();
            after.into_iter().rfind(|row| grew && !before.contains(row)).map(|row| (row, placed)).ok_or(wish.unbound())
        };
        let made = first(&writes, wish.unbound(), |operation| {
            // Another table's operation may break on these values, which says nothing about the app.
            let is_builtin = builtin.as_ref().is_some_and(|builtin| builtin.name == operation.name);
            let rehearsed = self.trial.rehearse(|| attempt(operation));
            rehearsed.map_err(|stop| if is_builtin { stop } else { wish.unbound() })?;
            attempt(operation)
        });
        let (row, mut placed) = match made {
            // These cannot be rehearsed.
            Err(stop) if builtin.is_none() && wish.depth == 0 => first(own(Effect::External), stop, |it| attempt(&it))?,
            made => made?,
        };
        let rest: Vec<_> = wish.given.iter().filter(|it| !placed.contains_key(it.name)).copied().collect();
        placed.extend(self.update(table, &row, Wish { role: None, given: &rest, ..wish }).unwrap_or_default());
        Ok((row, placed))
    }

    /// Completes `input`, which holds what is settled already.
    pub fn input(&self, operation: &Outline, mut input: Object, wish: Wish<'_>) -> Went<(Object, Placed)> {
        let open: Vec<_> = operation.slots.iter().filter(|slot| !input.contains_key(&slot.name)).cloned().collect();
        let pairs = pair(wish.given, &open);
        let mut placed: Placed = pairs.iter().map(|it| (it.given.name.to_owned(), it.value.clone())).collect();
        let rest = |placed: &Placed| -> Vec<_> {
            wish.given.iter().filter(|it| !placed.contains_key(it.name)).copied().collect()
        };
        for Pair { slot, value, .. } in &pairs {
            let Some(table) = self.referred(slot) else {
                input.insert(slot.name.clone(), value.clone());
                continue;
            };
            let mut keys = Vec::new();
            for name in each(value) {
                keys.push(self.named(table, name, Wish { given: &rest(&placed), ..wish }, &mut placed)?);
            }
            input.insert(slot.name.clone(), if slot.many { keys.into() } else { keys.remove(0) });
        }
        for slot in open.iter().filter(|slot| !slot.kept && pairs.iter().all(|it| it.slot.name != slot.name)) {
            let rest = rest(&placed);
            let value = match self.referred(slot) {
                Some(table) if slot.required || (wish.depth < MAX_DEPTH && pair(&rest, &table.slots).len() >= 2) => {
                    let key = self.parent(table, Wish { given: &rest, ..wish }, &mut placed)?;
                    if slot.many { [key].into() } else { key }
                }
                None if slot.required => filler(slot, &self.trial.now(), self.count()?),
                _ => continue,
            };
            input.insert(slot.name.clone(), value);
        }
        let is_met = wish.role.is_none_or(|role| role.is_met(wish.given, |name| placed.contains_key(name)));
        if is_met { Ok((input, placed)) } else { Err(wish.unbound()) }
    }

    /// The key of the row with this name, which is made if need be.
    fn named(&self, table: &Outline, name: &Value, wish: Wish<'_>, placed: &mut Placed) -> Went<Value> {
        let text = name.as_str().unwrap_or_default();
        if let Some(row) = self.trial.rows(&table.name)?.iter().rfind(|row| text == "@last" || holds(row, text)) {
            return Ok(key(table, row));
        }
        let name = Given { name: "@name", field: &NAME, value: name };
        if pair(&[name], &table.slots).is_empty() {
            return Err(wish.unbound());
        }
        let given: Vec<_> = [name].into_iter().chain(wish.given.iter().copied()).collect();
        self.make(table, Wish { given: &given, ..wish }, placed)
    }

    /// The key of a row that the case does not speak of, such as the workout that a set belongs to.
    fn parent(&self, table: &Outline, wish: Wish<'_>, placed: &mut Placed) -> Went<Value> {
        let rows = self.trial.rows(&table.name)?;
        if wish.depth >= MAX_DEPTH {
            return if let [only] = &rows[..] { Ok(key(table, only)) } else { Err(wish.unbound()) };
        }
        let pairs = pair(wish.given, &table.slots);
        let Some(same) = rows.iter().find(|row| pairs.iter().all(|it| row.get(&it.slot.name) == Some(&it.value)))
        else {
            return self.make(table, wish, placed);
        };
        placed.extend(pairs.into_iter().map(|it| (it.given.name.to_owned(), it.value)));
        Ok(key(table, same))
    }

    fn make(&self, table: &Outline, wish: Wish<'_>, placed: &mut Placed) -> Went<Value> {
        let (row, more) = self.create(table, Wish { role: None, depth: wish.depth + 1, ..wish })?;
        placed.extend(more.into_iter().filter(|(name, _)| name != "@name"));
        Ok(key(table, &row))
    }

    fn count(&self) -> Went<usize> {
        self.tables.iter().map(|table| Ok(self.trial.rows(&table.name)?.len())).sum()
    }

    pub fn referred(&self, slot: &Slot) -> Option<&Outline> {
        self.tables.iter().find(|table| Some(&table.name) == slot.references.as_ref())
    }
}

fn holds(row: &Object, text: &str) -> bool {
    row.values().filter_map(Value::as_str).any(|value| fold(value) == fold(text))
}

/// A table that is referred to has a single key.
pub(crate) fn key(table: &Outline, row: &Object) -> Value {
    table.slots.iter().find(|slot| slot.key).and_then(|slot| row.get(&slot.name)).cloned().unwrap_or_default()
}
