//! What the person is shown before another's call runs. A write is tried and rolled back, and its real run is held to
//! the rows that the dry run changed.

mod rows;

use std::collections::VecDeque;

use serde_json::Value;
use whittle_gate::{Call, DryPermit, Effect, Labelled, Permit, Proposal, RowChanges};
use whittle_store::{AppId, Code, Error, Result};

use crate::{
    Apps, Target,
    data::{
        Data, Sql,
        schema::{Column, Table},
    },
    grants::Granted,
    input::Input,
    locale::{Locale, plain},
    problem::Failure,
    running::{Operation, Running},
    view::Object,
};
use rows::Rows;
use whittle_locale::clip;

const MAX_INPUT_CHARACTERS: usize = 4000;
/// An external's input may leave the machine, so its card shows all of it.
const MAX_EXTERNAL_INPUT_BYTES: usize = 100_000;
const MAX_NAME_CHARACTERS: usize = 60;

impl Apps {
    /// The way through the gate for a call of an app's operation.
    pub(crate) fn pass_shown<T>(&self, call: Call<'_>, work: impl Fn(&Permit<'_>) -> Result<T>) -> Result<T> {
        self.gate.pass_shown(call, |permit| self.propose(permit), work)
    }

    fn propose(&self, permit: &DryPermit<'_>) -> Result<Proposal> {
        let call = permit.call();
        let app_name = self.get(call.app)?.name;
        if call.effect == Effect::External && call.input.to_string().len() > MAX_EXTERNAL_INPUT_BYTES {
            return Err(Error::new(
                Code::Limit,
                "The input is over 100 KB, too long for the person to read. Send less.",
            ));
        }
        let reach = if call.effect == Effect::External { self.reach_of(call.app)? } else { Vec::new() };
        self.describe(Target { app: call.app, stage: call.stage }, |running| {
            if call.release.is_some_and(|release| *release != running.release.id) {
                return Err(Error::new(Code::Conflict, "The app changed after this call was made. Make it again."));
            }
            running.begin_call();
            let operation = running.operation(call.operation)?;
            let input = running.validate(&operation.inputs, call.input)?;
            let inputs = Namer::of(running).inputs(operation, &input);
            let rows = (call.effect == Effect::Write).then(|| running.dry_run(operation, input)).transpose();
            let rows = rows.map_err(|failure| failure.outlined(&running.release.source, None))?;
            Ok(Proposal { app_name, description: operation.description.clone(), inputs, reach, rows })
        })
    }

    /// The app's own, and then that of each app whose externals it may call, however far down.
    fn reach_of(&self, app: &AppId) -> Result<Vec<Labelled>> {
        let (own, classification) = (self.grants().of(app)?, self.get(app)?.classification);
        let (mut seen, mut uses) = (vec![app.clone()], VecDeque::from(own.apps.clone()));
        let mut all = reach(own);
        while let Some(used) = uses.pop_front() {
            let Ok(called) = self.get(&used.app.parse()?) else { continue };
            let goes_out =
                called.operations.iter().any(|it| it.name == used.operation && it.effect == Effect::External);
            // One that is classified higher cannot be called, and an MCP client may be shown this card.
            if goes_out && called.classification <= classification && !seen.contains(&called.id) {
                let theirs = self.grants().of(&called.id)?;
                uses.extend(theirs.apps.clone());
                let through =
                    |Labelled { label, text }| Labelled { label, text: format!("{text} (through {})", called.id) };
                all.extend(reach(theirs).into_iter().map(through));
                seen.push(called.id);
            }
        }
        Ok(all)
    }
}

impl Running {
    /// Gives the result as JSON. A write that the person approved is kept only if it changed the rows that they saw.
    pub fn call_permitted(&self, permit: &Permit<'_>) -> Result<String, Failure> {
        let Call { operation, input, .. } = *permit.call();
        let Some(approved) = permit.approved_rows() else { return self.call(operation, input) };
        self.begin_call();
        let operation = self.operation(operation)?;
        let input = self.validate(&operation.inputs, input)?;
        self.data.as_one_step(&operation.description, || {
            self.data.atomically(|| {
                let (result, rows) = self.watched(operation, input, approved.replay)?;
                permit.holds_for(&rows.hash())?;
                Ok(result)
            })
        })
    }

    fn dry_run(&self, operation: &Operation, input: Object) -> Result<RowChanges, Failure> {
        let replay = (self.data.now().timestamp().as_millisecond(), fastrand::u64(..));
        self.data.as_one_step(&operation.description, || {
            self.data.tentatively(|| {
                let (_, rows) = self.watched(operation, input, replay)?;
                Ok(RowChanges { tables: rows.tables(&Namer::of(self)), hash: rows.hash(), replay })
            })
        })
    }

    /// The caller holds the transaction.
    fn watched(&self, operation: &Operation, input: Object, replay: (i64, u64)) -> Result<(String, Rows<'_>), Failure> {
        self.data.watch_rows();
        let result = self.data.replaying(replay, || self.perform(operation, input))?;
        Ok((result, Rows::new(self.data.changed()?, self.data.now().timestamp())))
    }
}

/// Puts values as the app's pages would, with a row's name for its number.
struct Namer<'a> {
    data: &'a Data,
    locale: Locale,
}

impl<'a> Namer<'a> {
    fn of(running: &'a Running) -> Self {
        Self { data: &running.data, locale: running.locale() }
    }

    fn inputs(&self, operation: &Operation, given: &Object) -> Vec<Labelled> {
        let own = operation.builtin.as_ref().and_then(|(table, _)| self.data.schema.table(table));
        let labelled = |(name, input): &(String, Input)| {
            let value = given.get(name)?;
            let is_key = |table: &&Table| table.serial().is_some_and(|key| key.name == *name && table.keeps(key));
            let (label, text) = match own.filter(is_key).and_then(|table| self.name(&table.name, value)) {
                Some(row) => ("Row".into(), row),
                None => (input.label(name), self.input(input, value)),
            };
            let is_whole = operation.effect == Effect::External;
            Some(Labelled { label, text: if is_whole { text } else { clip(&text, MAX_INPUT_CHARACTERS) } })
        };
        operation.inputs.iter().filter_map(labelled).collect()
    }

    fn input(&self, input: &Input, value: &Value) -> String {
        match (value, &input.item, &input.references) {
            (Value::Null, ..) => "(empty)".into(),
            (Value::Array(items), Some(item), _) => {
                items.iter().map(|one| self.input(item, one)).collect::<Vec<_>>().join(", ")
            }
            (.., Some(table)) => self.name(table, value).unwrap_or_else(|| plain(value)),
            _ => self.locale.show(value, input.kind),
        }
    }

    fn name(&self, table: &str, key: &Value) -> Option<String> {
        let table = self.data.schema.table(table)?;
        let name = self.data.value(&Sql::new(format!("select {}", table.name_of("?")), [key.clone()]), Effect::Read);
        self.spell(table, &name.ok()?)
    }

    /// `name` is from the table's name column. Nothing, where the row has only a number.
    fn spell(&self, table: &Table, name: &Value) -> Option<String> {
        let column: &Column = table.name_column();
        let is_name = !table.keeps(column) && column.references.is_none();
        let text = Some(self.locale.show(name, column.kind)).filter(|text| is_name && !text.trim().is_empty())?;
        Some(clip(&text, MAX_NAME_CHARACTERS))
    }
}

/// All that an `external` may use, which is what one approval covers.
fn reach(granted: Granted) -> Vec<Labelled> {
    let folders = |write| {
        let alike = granted.folders.iter().filter(|folder| folder.write == write);
        alike.map(|folder| folder.path.display().to_string()).collect()
    };
    let kinds: [(&str, Vec<String>); 7] = [
        ("Can reach", granted.hosts.iter().chain(&granted.addresses).cloned().collect()),
        ("Can send", granted.secrets.iter().map(|secret| format!("{} to {}", secret.label, secret.host)).collect()),
        ("Can read", folders(false)),
        ("Can read and write", folders(true)),
        ("Can call", granted.apps.iter().map(|used| format!("{} in {}", used.operation, used.app)).collect()),
        ("Can ask", granted.model.iter().map(|_| "a model".into()).collect()),
        ("Can show", granted.notify.then(|| "notifications".into()).into_iter().collect()),
    ];
    let granted = kinds.into_iter().filter(|(_, things)| !things.is_empty());
    granted.map(|(label, things)| Labelled { label: label.into(), text: things.join(", ") }).collect()
}
