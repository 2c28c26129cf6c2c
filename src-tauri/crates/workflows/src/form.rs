//! A workflow's parameters as a form, and the values of what was typed in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_apps::{
    signature::{Asked, Like},
    view::{FormField, Object, Typed},
};
use whittle_gate::{Caller, Place};
use whittle_store::{AppId, Code, Error, Result};

use crate::{Definition, Parameter, WorkflowId, Workflows};

/// A field, with the app whose rows, currency and dates it speaks of.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppField {
    pub app: AppId,
    pub field: FormField,
    pub currency: String,
    pub locale: String,
    pub week_start: u8,
}

/// Parameters as values, or as the person typed them. One that is in neither takes its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "WorkflowArguments")]
pub struct Arguments {
    pub values: Object,
    pub typed: BTreeMap<String, Typed>,
}

impl Workflows {
    pub fn form(&self, place: Place, id: WorkflowId) -> Result<Vec<AppField>> {
        let (definition, _) = self.load(id)?;
        let asked =
            definition.parameters.iter().filter_map(|parameter| Some((parameter, definition.asked(parameter)?)));
        let field = |(parameter, asked): (&Parameter, _)| {
            let mut found = self.field(place, asked, self.default_of(parameter).as_ref())?;
            found.field.required = !parameter.optional;
            Ok(found)
        };
        asked.map(field).collect()
    }

    /// A field for each input of an operation, for the editor.
    pub fn fields(&self, place: Place, app: &AppId, operation: &str, values: &Object) -> Result<Vec<AppField>> {
        let mut fields = Vec::new();
        for input in self.apps.signature(app, operation)?.inputs {
            let like = Like::Input { operation, input: &input.name };
            let mut found =
                self.field(place, Asked { app, name: &input.name, label: None, like }, values.get(&input.name))?;
            found.field.required = input.required;
            fields.push(found);
        }
        Ok(fields)
    }

    fn field(&self, place: Place, asked: Asked<'_>, initial: Option<&Value>) -> Result<AppField> {
        let (field, spelling) =
            (self.apps.field_for(Caller::Person(place), asked, initial)?, self.apps.spelling(asked.app)?);
        Ok(AppField {
            app: asked.app.clone(),
            field,
            currency: spelling.currency,
            locale: spelling.locale,
            week_start: spelling.week_start,
        })
    }

    fn default_of(&self, parameter: &Parameter) -> Option<Value> {
        parameter.default.as_ref()?.constant(self.today())
    }

    pub(crate) fn parameters(&self, definition: &Definition, given: &Arguments) -> Result<Object> {
        let names: Vec<_> = definition.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        if let Some(name) = given.values.keys().chain(given.typed.keys()).find(|name| !names.contains(&name.as_str())) {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(Error::new(Code::Invalid, format!("There is no parameter {name}. It takes {known}.")));
        }
        let mut values = Object::new();
        for parameter in &definition.parameters {
            let (name, Some(asked)) = (&parameter.name, definition.asked(parameter)) else { continue };
            let value = match given.typed.get(name) {
                Some(typed) => self.apps.read_for(asked, typed)?,
                None => given.values.get(name).cloned().or_else(|| self.default_of(parameter)),
            };
            match value.filter(|value| !value.is_null()) {
                Some(value) => drop(values.insert(name.clone(), self.apps.check_for(asked, &value)?)),
                None if parameter.optional => {}
                None => {
                    let label = parameter.label.as_ref().unwrap_or(name);
                    return Err(Error::new(Code::Invalid, format!("{label} is required.")).on_field(name));
                }
            }
        }
        Ok(values)
    }
}
