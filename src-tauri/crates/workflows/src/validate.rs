//! The one validator, run on every save and before every run, against the apps as they are now.

use std::collections::HashMap;

use jiff::civil::Date;
use whittle_apps::{
    Apps, Kind,
    signature::{Asked, InputOutline, Like},
};
use whittle_store::{Code, Error, Result};

use crate::{Definition, Parameter, Source, Step, Test};

pub(crate) const MAX_STEPS: usize = 50;
const MAX_PARAMETERS: usize = 20;
const MAX_RETRIES: u32 = 5;
const MAX_BYTES: usize = 256 << 10;
const MAX_NAME: usize = 80;
const MAX_DAYS: u32 = 36_500;

/// Gives the definition with what was typed turned into values, or every problem at once, a line each.
pub(crate) fn valid(apps: &Apps, mut definition: Definition, today: Date) -> Result<Definition> {
    within_limits(&definition)?;
    let mut found = read_typed(apps, &mut definition);
    if found.is_empty() {
        found = problems(apps, &definition, today);
    }
    if found.is_empty() { Ok(definition) } else { Err(Error::new(Code::Invalid, found.join("\n"))) }
}

fn within_limits(definition: &Definition) -> Result<()> {
    let limit = if definition.steps.len() > MAX_STEPS {
        format!("{MAX_STEPS} steps")
    } else if definition.parameters.len() > MAX_PARAMETERS {
        format!("{MAX_PARAMETERS} parameters")
    } else if serde_json::to_string(definition)?.len() > MAX_BYTES {
        format!("{} KB", MAX_BYTES >> 10)
    } else {
        return Ok(());
    };
    Err(Error::new(Code::Limit, format!("A workflow can have at most {limit}. Split it in two.")))
}

fn read_typed(apps: &Apps, definition: &mut Definition) -> Vec<String> {
    let (written, mut found) = (definition.clone(), Vec::new());
    // A blank is no value at all.
    let mut read = |whose: &str, asked: Option<Asked<'_>>, source: &Source| match (source, asked) {
        (Source::Typed { typed }, Some(asked)) => {
            let value = apps.read_for(asked, typed).map_err(|error| found.push(format!("{whose}: {error}")));
            value.ok().flatten().as_ref().map(Source::fixed)
        }
        _ => Some(source.clone()),
    };
    for (index, step) in written.steps.iter().enumerate() {
        let each = |(name, source): (&String, _)| {
            Some((name.clone(), read(&step.title(index), Some(step.asked(name)), source)?))
        };
        definition.steps[index].input = step.input.iter().filter_map(each).collect();
    }
    for (kept, parameter) in definition.parameters.iter_mut().zip(&written.parameters) {
        let whose = format!("Parameter {}", parameter.name);
        kept.default = parameter.default.as_ref().and_then(|default| read(&whose, written.asked(parameter), default));
    }
    definition.name = definition.name.trim().to_owned();
    found
}

pub(crate) fn problems(apps: &Apps, definition: &Definition, today: Date) -> Vec<String> {
    let Definition { name, parameters, steps } = definition;
    let mut found = Vec::new();
    if name.is_empty() || name.chars().count() > MAX_NAME || name.contains(char::is_control) {
        found.push(format!("Give the workflow a name, on one line of up to {MAX_NAME} characters."));
    }
    if steps.is_empty() {
        found.push("Add at least one step.".into());
    }
    let mut check = Check { apps, definition, today, kinds: HashMap::new(), found: Vec::new() };
    for (index, parameter) in parameters.iter().enumerate() {
        check.name(&parameter.name, parameters[..index].iter().map(|other| &other.name));
        check.parameter(parameter);
        found.extend(check.found.drain(..).map(|problem| format!("Parameter {}: {problem}", parameter.name)));
    }
    for (index, step) in steps.iter().enumerate() {
        check.name(&step.name, steps[..index].iter().map(|other| &other.name));
        check.step(step, &steps[..index]);
        found.extend(check.found.drain(..).map(|problem| format!("{}: {problem}", step.title(index))));
    }
    found
}

struct Check<'a> {
    apps: &'a Apps,
    definition: &'a Definition,
    today: Date,
    /// Of each parameter, once known.
    kinds: HashMap<&'a str, Kind>,
    found: Vec<String>,
}

impl<'a> Check<'a> {
    fn name<'n>(&mut self, name: &str, mut earlier: impl Iterator<Item = &'n String>) {
        if !(1..=40).contains(&name.chars().count()) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            self.found.push("Its name must be up to 40 letters, digits and _.".into());
        } else if earlier.any(|other| other == name) {
            self.found.push("Another has the same name. Rename one of them.".into());
        }
    }

    fn parameter(&mut self, parameter: &'a Parameter) {
        let Some(asked) = self.definition.asked(parameter) else { return };
        if let Like::Kind(kind) = asked.like {
            self.kinds.insert(&parameter.name, kind);
        } else if let Some(kind) = parameter.kind {
            self.kinds.insert(&parameter.name, kind);
        }
        let Some(default) = &parameter.default else { return };
        match default.constant(self.today).map(|value| self.apps.check_for(asked, &value)) {
            None => self.found.push("Its default must be a fixed value, or a number of days from today.".into()),
            // Any other failure is its step's to report.
            Some(Err(error)) if error.field.is_some() => self.found.push(error.message),
            Some(_) => {}
        }
    }

    fn step(&mut self, step: &'a Step, earlier: &[Step]) {
        if step.retries > MAX_RETRIES {
            self.found.push(format!("It can be tried again at most {MAX_RETRIES} times."));
        }
        match step.skip.as_ref().map(|skip| (matches!(skip.is, Test::Empty | Test::NotEmpty), skip.value.is_some())) {
            Some((true, true)) => self.found.push("A test for being empty takes no value. Remove it.".into()),
            Some((false, false)) => self.found.push("Its condition needs a value to compare with.".into()),
            _ => {}
        }
        step.sources().flat_map(Source::parts).for_each(|part| self.part(part, earlier));
        let signature = match self.apps.signature(&step.app, &step.operation) {
            Ok(signature) => signature,
            Err(error) => return self.found.push(error.message),
        };
        for (name, source) in &step.input {
            match signature.inputs.iter().find(|input| input.name == *name) {
                Some(input) => self.input(step, input, source),
                None => {
                    let known: Vec<_> = signature.inputs.iter().map(|input| input.name.as_str()).collect();
                    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                    self.found.push(format!("{} has no input {name}. It takes {known}.", step.operation));
                }
            }
        }
        let missing = signature.inputs.iter().filter(|input| input.required && !step.input.contains_key(&input.name));
        self.found.extend(missing.map(|input| format!("{} needs {}. Give it a value.", step.operation, input.name)));
    }

    fn part(&mut self, part: &Source, earlier: &[Step]) {
        self.found.push(match part {
            Source::Parameter { parameter } if self.find(parameter).is_none() => {
                format!("There is no parameter {parameter}. Add it, or use another value.")
            }
            Source::Step { step, .. } if !earlier.iter().any(|other| other.name == *step) => {
                format!("It uses the result of {step}, which is not an earlier step.")
            }
            Source::Today { today } if today.unsigned_abs() > MAX_DAYS => {
                format!("A date can be at most {MAX_DAYS} days from today.")
            }
            Source::Typed { .. } => "`typed` can only be a whole input or default.".into(),
            _ => return,
        });
    }

    fn input(&mut self, step: &Step, input: &InputOutline, source: &'a Source) {
        if let Some(value) = source.constant(self.today) {
            self.found.extend(self.apps.check_for(step.asked(&input.name), &value).err().map(|error| error.message));
        }
        let Source::Parameter { parameter: name } = source else { return };
        let kind = *self.kinds.entry(name).or_insert(input.kind);
        if input.single && !fits(kind, input.kind) {
            let [has, wants] = [kind, input.kind].map(|kind| format!("{kind:?}").to_lowercase());
            self.found.push(format!("{} takes {wants}, but the parameter {name} is {has}.", input.name));
        }
        if input.required && self.find(name).is_some_and(|found| found.optional) {
            self.found.push(format!("{} is required, so the parameter {name} cannot be optional.", input.name));
        }
    }

    fn find(&self, name: &str) -> Option<&'a Parameter> {
        self.definition.parameters.iter().find(|parameter| parameter.name == name)
    }
}

fn fits(given: Kind, wanted: Kind) -> bool {
    use Kind::*;
    given == wanted
        || matches!(
            (given, wanted),
            (Text | Markdown | Link | Date | Datetime | Time, Text | Markdown) | (Integer | Rating, Integer | Real)
        )
}
