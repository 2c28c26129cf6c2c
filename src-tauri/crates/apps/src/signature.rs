//! What an operation takes, for callers that put its input together themselves.

use serde_json::Value;
use whittle_gate::{Caller, Effect};
use whittle_store::{AppId, Result};

use crate::{
    Apps, Kind,
    builtin::Verb,
    input::{self, Input},
    running::Running,
    view::{FormField, Object, Typed},
};

#[derive(Clone, Debug)]
pub struct Signature {
    pub description: String,
    pub effect: Effect,
    /// The table whose rows it gives, if it is one of a table's own five.
    pub table: Option<String>,
    pub inputs: Vec<InputOutline>,
}

#[derive(Clone, Debug)]
pub struct InputOutline {
    pub name: String,
    pub kind: Kind,
    /// It takes neither a list nor an object.
    pub single: bool,
    pub required: bool,
    /// Giving it null is the same as leaving it out.
    pub null_if_absent: bool,
    /// The table of which it names a row.
    pub row_of: Option<String>,
}

/// A value that is asked for apart from any one call, in the spelling of an app.
#[derive(Clone, Copy, Debug)]
pub struct Asked<'a> {
    pub app: &'a AppId,
    pub name: &'a str,
    pub label: Option<&'a str>,
    pub like: Like<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Like<'a> {
    Input { operation: &'a str, input: &'a str },
    Kind(Kind),
}

/// What a form needs to know of an app, to take amounts and dates.
pub struct Spelling {
    pub currency: String,
    pub locale: String,
    pub week_start: u8,
}

impl Apps {
    pub fn signature(&self, app: &AppId, operation: &str) -> Result<Signature> {
        self.describe(app.into(), |running| {
            let found = running.operation(operation)?;
            let creates = matches!(found.builtin, Some((_, Verb::Create)));
            let outline = |(name, input): &(String, Input)| InputOutline {
                name: name.clone(),
                kind: input.kind,
                single: input.item.is_none() && input.fields.is_none() && input.kind != Kind::Tags,
                required: input.is_required(),
                null_if_absent: creates && input.default_sql.is_none(),
                row_of: running.row_of(operation, name, input),
            };
            Ok(Signature {
                description: found.description.clone(),
                effect: found.effect,
                table: found.builtin.as_ref().map(|(table, _)| table.clone()),
                inputs: found.inputs.iter().map(outline).collect(),
            })
        })
    }

    pub fn spelling(&self, app: &AppId) -> Result<Spelling> {
        self.describe(app.into(), |running| {
            let locale = running.locale();
            Ok(Spelling {
                currency: running.release.manifest.currency().code().into(),
                locale: locale.tag(),
                week_start: locale.week_start().to_monday_one_offset() as u8,
            })
        })
    }

    /// It is a read, since a chosen row is shown by its name.
    pub fn field_for(&self, caller: Caller, asked: Asked<'_>, initial: Option<&Value>) -> Result<FormField> {
        self.read(caller, asked.app, "page:field", &Value::Null, |running| {
            running.field(asked.name, &running.input_like(asked)?, initial)
        })
    }

    /// Nothing, for a blank.
    pub fn read_for(&self, asked: Asked<'_>, typed: &Typed) -> Result<Option<Value>> {
        self.describe(asked.app.into(), |running| {
            let input = Input { optional: true, nullable: false, not_null: false, ..running.input_like(asked)? };
            input.read(asked.name, typed, &running.locale())
        })
    }

    /// The value in its stored spelling. Whether a row that it names exists is left to the call.
    pub fn check_for(&self, asked: Asked<'_>, value: &Value) -> Result<Value> {
        self.describe(asked.app.into(), |running| {
            let mut input = running.input_like(asked)?;
            forget_rows(&mut input);
            let given: Object = [(asked.name.to_owned(), value.clone())].into_iter().collect();
            let mut valid = running.validate(&vec![(asked.name.to_owned(), input)], &given.into())?;
            Ok(valid.remove(asked.name).unwrap_or_default())
        })
    }
}

impl Running {
    fn input_like(&self, asked: Asked<'_>) -> Result<Input> {
        self.begin_call();
        let input = match asked.like {
            Like::Kind(kind) => Input { kind, ..Input::default() },
            Like::Input { operation, input: name } => {
                let input = input::find(&self.operation(operation)?.inputs, name)?;
                Input { references: self.row_of(operation, name, input), ..input.clone() }
            }
        };
        Ok(Input { label: asked.label.map(str::to_owned).or(input.label.clone()), ..input })
    }

    /// The key that a table's own operations take names a row too.
    fn row_of(&self, operation: &str, name: &str, input: &Input) -> Option<String> {
        let own = || {
            let (table, verb) = self.operation(operation).ok()?.builtin.as_ref()?;
            let is_key = self.data.schema.table(table)?.only_key()?.name == name;
            (is_key && matches!(verb, Verb::Get | Verb::Update | Verb::Delete)).then(|| table.clone())
        };
        input.references.clone().or_else(own)
    }
}

fn forget_rows(input: &mut Input) {
    input.references = None;
    let inner = input.fields.iter_mut().flatten().map(|(_, field)| field);
    input.item.as_deref_mut().into_iter().chain(inner).for_each(forget_rows);
}
