//! Turns calls that were made into steps, and finds the values that one call had from an earlier one.

use jiff::Timestamp;
use serde_json::Value;
use whittle_apps::{
    Kind,
    signature::{InputOutline, Signature},
};
use whittle_store::{Code, Error, Result};

use crate::{Definition, OnFailure, RecentCall, Source, Step, Workflows, validate::MAX_STEPS};

/// Shorter text, such as a status, is too easily the same by chance.
const DISTINCTIVE: usize = 8;

struct Earlier<'a> {
    name: String,
    call: &'a RecentCall,
    signature: Signature,
}

impl Workflows {
    /// An unnamed, unsaved workflow that makes these recent calls again, in the order that they were made.
    pub fn draft(&self, calls: &[u32]) -> Result<Definition> {
        if calls.len() > MAX_STEPS {
            return Err(Error::new(Code::Limit, format!("A workflow can have at most {MAX_STEPS} steps. Pick fewer.")));
        }
        let recent = self.recent.list()?;
        if let Some(id) = calls.iter().find(|id| !recent.iter().any(|call| call.id == **id)) {
            let message = format!("Call {id} is not among the recent calls. `whittle workflow calls` lists them.");
            return Err(Error::new(Code::NotFound, message));
        }
        let (mut earlier, mut steps) = (Vec::<Earlier<'_>>::new(), Vec::new());
        for call in recent.iter().rev().filter(|call| calls.contains(&call.id)) {
            let signature = self.apps.signature(&call.app, &call.operation)?;
            let day = Timestamp::from_millisecond(call.at)
                .map(|at| self.store.clock.local().time_zone().to_datetime(at).date().to_string())
                .unwrap_or_default();
            let source = |input: &InputOutline| {
                let value = call.input.get(&input.name).filter(|value| !(value.is_null() && input.null_if_absent))?;
                let source = match input.kind {
                    Kind::Date if *value == day => Source::Today { today: 0 },
                    _ => traced(value, &input.name, input.row_of.as_deref(), call, &earlier),
                };
                Some((input.name.clone(), source))
            };
            let input = signature.inputs.iter().filter_map(source).collect();
            let name = free_name(&call.operation, &earlier);
            steps.push(Step {
                name: name.clone(),
                app: call.app.clone(),
                operation: call.operation.clone(),
                input,
                skip: None,
                retries: 0,
                failure: OnFailure::Stop,
            });
            earlier.push(Earlier { name, call, signature });
        }
        Ok(Definition { name: String::new(), parameters: Vec::new(), steps })
    }
}

fn free_name(operation: &str, earlier: &[Earlier<'_>]) -> String {
    let stem: String = operation.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).take(36).collect();
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| earlier.iter().all(|step| step.name != *name)).unwrap_or_default()
}

/// A reference to the latest step that gave the value, or else the value itself.
fn traced(value: &Value, name: &str, row_of: Option<&str>, call: &RecentCall, earlier: &[Earlier<'_>]) -> Source {
    match value {
        Value::Array(items) => {
            Source::List(items.iter().map(|item| traced(item, name, row_of, call, earlier)).collect())
        }
        Value::Object(fields) => {
            let each = |(name, value): (&String, _)| (name.clone(), traced(value, name, None, call, earlier));
            Source::Fields { fields: fields.iter().map(each).collect() }
        }
        Value::Number(_) | Value::String(_) => {
            let from = |step: &Earlier<'_>| {
                Some(Source::Step { step: step.name.clone(), path: step.path_to(value, name, row_of, call)? })
            };
            // A table's own operation says whose row it gives, so it is the surer match.
            let (sure, others): (Vec<_>, Vec<_>) =
                earlier.iter().rev().partition(|step| row_of.is_some() && step.signature.table.as_deref() == row_of);
            sure.into_iter().chain(others).find_map(from).unwrap_or_else(|| Source::fixed(value))
        }
        _ => Source::fixed(value),
    }
}

impl Earlier<'_> {
    /// Small numbers are often equal by chance, so one is followed only where the names or the tables agree.
    fn path_to(&self, value: &Value, name: &str, row_of: Option<&str>, call: &RecentCall) -> Option<String> {
        // Which of several rows was meant cannot be known.
        let (prefix, result) = match &self.call.result {
            Value::Array(rows) if rows.len() == 1 => ("0.", &rows[0]),
            result => ("", result),
        };
        let table = self.signature.table.as_deref();
        let may_be_its_key = match (row_of, table) {
            (Some(wanted), _) => self.call.app == call.app && table.is_none_or(|table| table == wanted),
            (None, Some(table)) => name == "id" || name.strip_suffix("_id").is_some_and(|stem| is_one_of(stem, table)),
            (None, None) => name == "id" || name.ends_with("_id"),
        };
        let is_distinctive = value.as_str().is_some_and(|text| text.chars().count() >= DISTINCTIVE);
        let Value::Object(fields) = result else {
            let is_match = result == value && (may_be_its_key || is_distinctive);
            return is_match.then(|| prefix.trim_end_matches('.').to_owned());
        };
        let is_match = |field: &str| match field {
            // What the step was given is not its doing.
            _ if self.call.input.get(field) == Some(value) => false,
            "id" => may_be_its_key,
            "created_at" | "updated_at" => false,
            _ if field == name => {
                value.as_f64().is_some_and(|number| number.abs() > 1.0) || is_distinctive || may_be_its_key
            }
            _ => is_distinctive,
        };
        fields
            .iter()
            .find(|(field, held)| *held == value && is_match(field))
            .map(|(field, _)| format!("{prefix}{field}"))
    }
}

/// Whether `category` could be one row of `categories`.
fn is_one_of(singular: &str, table: &str) -> bool {
    table.starts_with(singular.trim_end_matches('y'))
}
