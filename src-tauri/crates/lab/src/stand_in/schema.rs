//! Checks a value against the JSON Schema that tools use. A keyword that it does not know refuses nothing.

use std::cell::Cell;

use regex::Regex;
use serde_json::{Map, Value};

use super::holds;

/// A server's schema may refer to itself without end.
const DEEPEST: usize = 64;
const MOST_STEPS: u32 = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Strict,
    /// As an app takes its input: null for what is left out, and 0 or 1 for a boolean.
    App,
    /// Nothing is required.
    Partial,
}

type Checked = Result<(), String>;

/// The error is the first mistake, as the end of a sentence.
pub(super) fn check(value: &Value, schema: &Value, manner: Manner) -> Checked {
    check_within(value, schema, schema, manner)
}

/// `root` is what references begin at.
pub(super) fn check_within(value: &Value, schema: &Value, root: &Value, manner: Manner) -> Checked {
    Checker { root, manner, steps: Cell::new(0) }.check(value, schema, "", 0)
}

pub(super) fn referred<'s>(schema: &Value, root: &'s Value) -> Option<&'s Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn types(schema: &Value) -> Vec<&str> {
    items(&schema["type"]).iter().chain([&schema["type"]]).filter_map(Value::as_str).collect()
}

struct Checker<'s> {
    root: &'s Value,
    manner: Manner,
    steps: Cell<u32>,
}

impl Checker<'_> {
    fn check(&self, value: &Value, schema: &Value, at: &str, depth: usize) -> Checked {
        if depth > DEEPEST || self.steps.replace(self.steps.get().saturating_add(1)) > MOST_STEPS {
            return Ok(());
        }
        let must = |what: String| format!("{} must {what}", if at.is_empty() { "the input" } else { at });
        let against = |other: &Value| self.check(value, other, at, depth + 1);
        if schema == false {
            return Err(must("be left out".into()));
        }
        referred(schema, self.root).into_iter().chain(items(&schema["allOf"])).try_for_each(against)?;
        for choices in [items(&schema["anyOf"]), items(&schema["oneOf"])].into_iter().filter(|all| !all.is_empty()) {
            if let Some(mistakes) = choices.iter().map(|one| against(one).err()).collect::<Option<Vec<_>>>() {
                return Err(format!("{:.500}", mistakes.join(", or ")));
            }
        }
        let types = types(schema);
        if value.is_null() && schema["nullable"] == true {
            return Ok(());
        }
        if !types.is_empty() && !types.iter().any(|kind| self.is_of(value, kind)) {
            return Err(must(format!("be of type {}", types.join(" or "))));
        }
        let choices = schema.get("const").map_or(items(&schema["enum"]), std::slice::from_ref);
        if !choices.is_empty() && !choices.iter().any(|choice| holds(choice, value)) {
            return Err(must(format!("be one of {}", Value::from(choices))));
        }
        within_bounds(value, schema).map_err(must)?;
        match value {
            Value::String(text) => well_spelled(text, schema).map_err(must),
            Value::Object(fields) => self.fields(fields, schema, at, depth),
            Value::Array(values) => values.iter().enumerate().try_for_each(|(index, value)| {
                let of_place = schema["prefixItems"].get(index).or_else(|| schema["items"].get(index));
                self.check(value, of_place.unwrap_or(&schema["items"]), &format!("{at}[{index}]"), depth + 1)
            }),
            _ => Ok(()),
        }
    }

    fn fields(&self, fields: &Map<String, Value>, schema: &Value, at: &str, depth: usize) -> Checked {
        let place = |name: &str| if at.is_empty() { name.to_owned() } else { format!("{at}.{name}") };
        let required = items(&schema["required"]);
        let missing = required.iter().filter_map(Value::as_str).find(|name| !fields.contains_key(*name));
        if let Some(name) = missing.filter(|_| self.manner != Manner::Partial) {
            return Err(format!("{} is required", place(name)));
        }
        fields.iter().try_for_each(|(name, value)| match schema["properties"].get(name) {
            Some(_) if self.manner == Manner::App && value.is_null() && !required.iter().any(|it| it == name) => Ok(()),
            Some(property) => self.check(value, property, &place(name), depth + 1),
            None if schema.get("patternProperties").is_some() => Ok(()),
            None if schema["additionalProperties"] == false => Err(format!("there is no argument {}", place(name))),
            None => self.check(value, &schema["additionalProperties"], &place(name), depth + 1),
        })
    }

    fn is_of(&self, value: &Value, kind: &str) -> bool {
        match kind {
            "string" => value.is_string(),
            "number" => value.is_number(),
            "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            "boolean" => value.is_boolean() || self.manner == Manner::App && (value == 0 || value == 1),
            "array" => value.is_array(),
            "object" => value.is_object(),
            "null" => value.is_null(),
            _ => true,
        }
    }
}

fn within_bounds(value: &Value, schema: &Value) -> Checked {
    let (size, [least, most], verb, unit) = match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default(), ["minimum", "maximum"], "be", ""),
        Value::String(text) => (text.chars().count() as f64, ["minLength", "maxLength"], "have", " characters"),
        Value::Array(values) => (values.len() as f64, ["minItems", "maxItems"], "have", " items"),
        _ => return Ok(()),
    };
    let bound = |keyword: &str, side: &str, is_within: fn(&f64, &f64) -> bool| match schema[keyword].as_f64() {
        Some(bound) if !is_within(&size, &bound) => Err(format!("{verb} {side} {bound}{unit}")),
        _ => Ok(()),
    };
    bound(least, "at least", f64::ge)?;
    bound(most, "at most", f64::le)?;
    if value.is_number() {
        bound("exclusiveMinimum", "above", f64::gt)?;
        bound("exclusiveMaximum", "below", f64::lt)?;
    }
    Ok(())
}

fn well_spelled(text: &str, schema: &Value) -> Checked {
    // A pattern that only JavaScript can read refuses nothing.
    if let Some(pattern) = schema["pattern"].as_str()
        && Regex::new(pattern).is_ok_and(|pattern| !pattern.is_match(text))
    {
        return Err(format!("match {pattern}"));
    }
    let (fits, what) = match schema["format"].as_str() {
        Some("date") => (text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok(), "a date, as YYYY-MM-DD"),
        Some("date-time") => (text.parse::<jiff::Timestamp>().is_ok(), "a time, as 2025-01-31T09:00:00Z"),
        Some("email") => (text.contains('@'), "an email address"),
        Some("uri") => (text.contains(':'), "a whole address"),
        _ => return Ok(()),
    };
    if fits { Ok(()) } else { Err(format!("be {what}")) }
}
