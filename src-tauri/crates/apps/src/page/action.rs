//! Actions and forms: which inputs the page has settled, which the person is asked for, and what they typed.

use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::Result;

use super::{
    dataset::{self, row_name},
    element::Run,
    route,
};
use crate::{
    Kind,
    builtin::Verb,
    data::{PEOPLE, Sql, schema::Table, tokens::quote},
    fields::tags,
    input::{self, Input},
    kind,
    locale::plain,
    problem::fault,
    running::Running,
    view::{Action, Choice, FormField, NewChoice, Object, Outcome, Submission, Typed},
};

const MAX_CHOICES: u32 = 50;

/// Which inputs to ask for.
pub(super) enum Fields<'a> {
    /// Those that are required and unsettled, and those in `ask`.
    Missing,
    All,
    Named(&'a [String]),
}

pub(super) fn key(table: &Table, value: &Value) -> Result<Object> {
    let key = table.only_key().ok_or_else(|| fault(format!("`row` needs {} to have a single key.", table.name)))?;
    Ok([(key.name.clone(), value.clone())].into_iter().collect())
}

impl Running {
    pub(super) fn action(&self, label: &str, run: Run, fields: Fields<'_>, initial: &Object) -> Result<Action> {
        let operation = self.operation(run.run.as_deref().unwrap_or_default())?;
        let inputs = &operation.inputs;
        let named = if let Fields::Named(names) = fields { names } else { &run.ask };
        run.input.keys().chain(named).try_for_each(|name| input::find(inputs, name).map(drop))?;
        let is_asked = |(name, input): &&(String, Input)| {
            let is_open = !run.input.contains_key(name) && !input.kept;
            named.contains(name) || (is_open && (input.is_required() || matches!(fields, Fields::All)))
        };
        let mut asked: Vec<_> = inputs.iter().filter(is_asked).collect();
        if matches!(fields, Fields::Named(_)) {
            asked.sort_by_key(|(name, _)| named.iter().position(|known| known == name).unwrap_or(usize::MAX));
        }
        let is_missing =
            |(name, input): &&(String, Input)| input.kept && input.is_required() && !run.input.contains_key(name);
        if let Some((name, _)) = inputs.iter().find(is_missing) {
            return Err(fault(format!(
                "{} needs {name}. Select it in the query, or pass it in `input`.",
                operation.name
            )));
        }
        if let Some(then) = &run.then {
            self.route(then)?;
        }
        let start = |name: &String| run.input.get(name).or(initial.get(name));
        Ok(Action {
            label: label.to_owned(),
            operation: operation.name.clone(),
            fields: asked
                .into_iter()
                .map(|(name, input)| self.field(name, input, start(name)))
                .collect::<Result<_>>()?,
            danger: run.danger || matches!(operation.builtin, Some((_, Verb::Delete))),
            input: run.input,
            confirm: run.confirm,
            then: run.then,
            shortcut: run.shortcut,
        })
    }

    pub(crate) fn field(&self, name: &str, input: &Input, initial: Option<&Value>) -> Result<FormField> {
        let locale = self.locale();
        let each = input.item.as_deref().unwrap_or(input);
        let initial = match (initial.or(input.default.as_ref()), &input.default_sql) {
            (Some(value), _) => value.clone(),
            (None, Some(default)) => self.data.value(&Sql::new(format!("select {default}"), []), Effect::Read)?,
            (None, None) if input.is_required() && input.kind == Kind::Date => {
                self.data.now().date().to_string().into()
            }
            (None, None) if input.is_required() && input.kind == Kind::Datetime => {
                kind::spell(self.data.now().timestamp()).into()
            }
            (None, None) => Value::Null,
        };
        let values: Vec<_> = match &initial {
            Value::Array(values) => values.iter().collect(),
            value => Some(value).filter(|value| !value.is_null()).into_iter().collect(),
        };
        let mut chosen = Vec::new();
        if let Some(table) = each.references.as_deref().and_then(|name| self.data.schema.table(name)) {
            for &key in &values {
                let name = self
                    .data
                    .value(&Sql::new(format!("select {}", table.name_of("?")), [key.clone()]), Effect::Read)?;
                chosen.push(Choice { value: plain(key), label: row_name(table, key, &name, &locale) });
            }
        }
        let choice = |value: &Value| Choice { value: plain(value), label: plain(value) };
        let may_be_blank = input.default_sql.as_deref() == Some("''") || each.kind == Kind::Boolean;
        let many = input.item.is_some() || input.kind == Kind::Tags;
        Ok(FormField {
            name: name.to_owned(),
            label: input.label(name),
            kind: each.kind,
            required: (input.is_required() || input.not_null) && !may_be_blank,
            help: input.help.clone().or_else(|| each.grants_host().then(|| crate::reach::addresses::HELP.to_owned())),
            choices: each.choices.iter().map(choice).collect(),
            references: each.references.clone(),
            many,
            initial: match many {
                true if each.kind == Kind::Tags => Typed::Many(tags::names(&initial).unwrap_or_default()),
                true => Typed::Many(values.iter().map(|value| locale.editable(value, each.kind)).collect()),
                // A key is matched with the picker's choices, so it is not respelt.
                false if each.references.is_some() || !each.choices.is_empty() => Typed::One(plain(&initial)),
                false => Typed::One(locale.editable(&initial, each.kind)),
            },
            chosen,
            stars: (each.kind == Kind::Rating).then(|| each.stars()),
            multiline: each.multiline.then_some(true),
            suggests: input.suggests.clone(),
            usual_label: None,
            row_each: None,
        })
    }

    /// The rows of a table, by name, for a picker.
    pub fn choices(&self, table: &str, search: &str) -> Result<Vec<Choice>> {
        self.begin_call();
        let (table, locale) = (dataset::table(&self.data, table)?, self.locale());
        let key = table.only_key().ok_or_else(|| fault(format!("{} has no single key to choose by.", table.name)))?;
        let column = table.name_column();
        let order = if column.kind == Kind::Text { format!("collate {PEOPLE}") } else { "desc".to_owned() };
        let (key, name, from) = (quote(&key.name), quote(&column.name), quote(&table.name));
        let select = format!(
            r"select {key}, {name} from {from} where coalesce({name}, '') like ? escape '\'
              order by instr(_whittle_fold({name}), _whittle_fold(?)) is not 1, {name} {order} limit {MAX_CHOICES}"
        );
        let found = crate::order::recall(
            &self.data,
            &Sql::new(select, [dataset::containing(search.trim()), search.trim().into()]),
            usize::MAX,
        )?;
        let mut choices: Vec<_> = found
            .iter()
            .map(|row| Choice { value: plain(&row[0]), label: row_name(table, &row[0], &row[1], &locale) })
            .collect();
        self.tell_apart(table, &mut choices)?;
        Ok(choices)
    }

    /// None where the app does not let a row be added, or its rows have no name to type.
    pub fn new_choice(&self, table: &str) -> Result<Option<NewChoice>> {
        self.begin_call();
        let table = dataset::table(&self.data, table)?;
        let name = table.name_column();
        let is_typed = name.kind == Kind::Text && !name.generated && name.references.is_none();
        let Some(key) =
            table.only_key().filter(|_| is_typed && self.release.manifest.offers(&table.name, Verb::Create))
        else {
            return Ok(None);
        };
        let run = Run { run: Some(Verb::Create.name(&table.name)), ask: vec![name.name.clone()], ..Run::default() };
        let action = self.action("Add", run, Fields::Missing, &Object::new())?;
        Ok(Some(NewChoice { action, key: key.name.clone(), name: name.name.clone() }))
    }

    /// The operation's whole input: what the page settled, and the values of what was typed.
    pub fn input_of(&self, submission: &Submission) -> Result<Object> {
        self.begin_call();
        let (inputs, locale) = (&self.operation(&submission.operation)?.inputs, self.locale());
        let mut whole = submission.input.clone();
        submission.typed.keys().try_for_each(|name| input::find(inputs, name).map(drop))?;
        // In the form's order, so that the first error is the topmost.
        for (name, input) in inputs {
            match submission.typed.get(name).map(|typed| input.read(name, typed, &locale)).transpose()? {
                Some(Some(value)) => whole.insert(name.clone(), value),
                Some(None) => whole.shift_remove(name),
                None => None,
            };
        }
        Ok(whole)
    }
}

impl Action {
    /// For an action that adds a row. Where the row cannot be without its one file, several files are several rows.
    pub(super) fn take_several_files(&mut self) {
        let mut files = self.fields.iter_mut().filter(|field| matches!(field.kind, Kind::File | Kind::Image));
        if let (Some(only), None) = (files.next(), files.next()) {
            only.row_each = (only.required && !only.many).then_some(true);
        }
    }
}

impl Outcome {
    /// The call has already happened, so a `then` that cannot be filled is reported beside it, not as its failure.
    pub(crate) fn new(result: Value, input: &Object, then: Option<&str>) -> (Self, Result<()>) {
        let returned = match &result {
            Value::Object(fields) => fields.clone(),
            Value::Number(_) => [("id".to_owned(), result.clone())].into_iter().collect(),
            _ => Object::new(),
        };
        match then.map(|then| route::fill(then, &[&returned, input])).transpose() {
            Ok(go_to) => (Self { result, go_to, undoable: false }, Ok(())),
            Err(error) => (Self { result, go_to: None, undoable: false }, Err(error)),
        }
    }
}
