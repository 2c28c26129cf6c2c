//! A workflow as it is written: its parameters and its steps.

use std::{cmp::Ordering, collections::BTreeMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::{
    Kind,
    signature::{Asked, Like},
};
use whittle_store::{AppId, Code, Error, Result};

use crate::{Source, source::Known};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "WorkflowDefinition")]
pub struct Definition {
    pub name: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "WorkflowParameter", optional_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Needed only where no input takes the parameter whole, and so gives it a type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Source>,
    #[serde(default)]
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "WorkflowStep", optional_fields)]
pub struct Step {
    /// What later steps call it.
    pub name: String,
    pub app: AppId,
    pub operation: String,
    #[serde(default)]
    pub input: BTreeMap<String, Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<Condition>,
    /// How many more times to try, before `failure` applies.
    #[serde(default)]
    pub retries: u32,
    #[serde(default)]
    pub failure: OnFailure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    #[default]
    Stop,
    Continue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "SkipCondition", optional_fields)]
pub struct Condition {
    pub when: Source,
    pub is: Test,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SkipTest")]
pub enum Test {
    Empty,
    NotEmpty,
    Equal,
    NotEqual,
    Above,
    Below,
}

impl Definition {
    /// Puts a new parameter in the place of one input, whose value becomes its default.
    pub fn make_parameter(&mut self, name: &str, step: &str, input: &str) -> Result<()> {
        let source = self.steps.iter_mut().find(|other| other.name == step).and_then(|step| step.input.get_mut(input));
        let missing = || Error::new(Code::NotFound, format!("There is no step {step} with an input {input}."));
        let default = std::mem::replace(source.ok_or_else(missing)?, Source::Parameter { parameter: name.into() });
        if !self.parameters.iter().any(|parameter| parameter.name == name) {
            self.parameters.push(Parameter { name: name.into(), default: Some(default), ..Parameter::default() });
        }
        Ok(())
    }

    /// A parameter is asked for as the first input that takes it would be. Nothing, if there are no steps.
    pub(crate) fn asked<'a>(&'a self, parameter: &'a Parameter) -> Option<Asked<'a>> {
        let whole = Source::Parameter { parameter: parameter.name.clone() };
        let taken = self.steps.iter().find_map(|step| {
            let (input, _) = step.input.iter().find(|(_, source)| **source == whole)?;
            Some((&step.app, Like::Input { operation: &step.operation, input }))
        });
        let (app, like) = taken.or(Some((&self.steps.first()?.app, Like::Kind(parameter.kind.unwrap_or_default()))))?;
        Some(Asked { app, name: &parameter.name, label: parameter.label.as_deref(), like })
    }
}

impl Step {
    pub(crate) fn asked<'a>(&'a self, input: &'a str) -> Asked<'a> {
        Asked { app: &self.app, name: input, label: None, like: Like::Input { operation: &self.operation, input } }
    }

    /// Those of its input, and those of its condition.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.input.values().chain(self.skip.iter().flat_map(|skip| [&skip.when].into_iter().chain(&skip.value)))
    }

    /// How a sentence names it.
    pub(crate) fn title(&self, index: usize) -> String {
        format!("Step {} ({})", index + 1, self.name)
    }
}

impl Condition {
    /// Whatever is not there counts as null. The error is a sentence.
    pub(crate) fn holds(&self, known: &Known<'_>) -> Result<bool, String> {
        let of = |source: &Source| source.value(known).ok().flatten().unwrap_or_default();
        let (left, right) = (of(&self.when), self.value.as_ref().map(of).unwrap_or_default());
        // SQLite gives a boolean as 0 or 1.
        let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
        let order = match (&left, &right) {
            (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
            _ => number(&left).zip(number(&right)).and_then(|(left, right)| left.partial_cmp(&right)),
        };
        let is_equal = order.map_or(left == right, Ordering::is_eq);
        let is_empty = left.is_null()
            || left == ""
            || number(&left) == Some(0.0)
            || left.as_array().is_some_and(Vec::is_empty)
            || left.as_object().is_some_and(|fields| fields.is_empty());
        Ok(match self.is {
            Test::Empty => is_empty,
            Test::NotEmpty => !is_empty,
            Test::Equal => is_equal,
            Test::NotEqual => !is_equal,
            Test::Above | Test::Below if order.is_none() && !left.is_null() && !right.is_null() => {
                return Err("Its condition can only compare two numbers, or two texts or dates.".into());
            }
            Test::Above => order == Some(Ordering::Greater),
            Test::Below => order == Some(Ordering::Less),
        })
    }
}
