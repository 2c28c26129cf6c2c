//! What a tool answers when it has no fixture. The same calls in the same order get the same answers.

use serde_json::{Map, Value, json};

use super::{
    ListedTool,
    schema::{Manner, check_within, items, referred, types},
};

/// Far from the small ids that people put in fixtures.
pub(super) const FIRST_ID: u32 = 9001;
/// In bytes. A real server does not read a whole file back.
const LONGEST_ECHO: usize = 500;
const MOST_VALUES: u32 = 300;
const DEEPEST: usize = 12;
const NOTHING: &str = "Nothing was found.";

/// Its output schema, unless that only wraps a sentence.
pub(super) fn shape_of(tool: &ListedTool) -> Option<&Value> {
    let wraps_text = |schema: &Value| {
        let is_text =
            |(name, one): (&String, &Value)| one["type"] == "string" && ["content", "result"].contains(&&**name);
        schema["properties"].as_object().is_none_or(|all| all.iter().all(is_text))
    };
    tool.output_schema.as_ref().filter(|schema| schema["type"] == "array" || !wraps_text(schema))
}

/// It invents no data, and is no error, which a model would try to mend.
pub(super) fn empty_read(tool: &ListedTool) -> String {
    if shape_of(tool).is_some_and(|shape| shape["type"] == "array") { "[]".into() } else { NOTHING.into() }
}

pub(super) fn write(tool: &ListedTool, given: &Map<String, Value>, id: u32) -> String {
    if let Some(root) = shape_of(tool) {
        return Maker { root, given, id, is_sample: false, values: 0 }.make(root, "", 0).to_string();
    }
    let mut answer = Map::from_iter([("ok".to_owned(), json!(true)), ("id".to_owned(), json!(id))]);
    answer.extend(given.clone().into_iter().filter(|(_, value)| value.to_string().len() <= LONGEST_ECHO));
    Value::from(answer).to_string()
}

/// A value for a person to edit. It has no null, as TOML has none.
pub(super) fn sample(root: &Value) -> Value {
    Maker { root, given: &Map::new(), id: 1, is_sample: true, values: 0 }.make(root, "", 0)
}

struct Maker<'a> {
    root: &'a Value,
    given: &'a Map<String, Value>,
    id: u32,
    is_sample: bool,
    values: u32,
}

impl Maker<'_> {
    fn make(&mut self, schema: &Value, name: &str, depth: usize) -> Value {
        self.values += 1;
        if depth > DEEPEST || self.values > MOST_VALUES {
            return Value::Null;
        }
        if let Some(given) = self.given.get(name)
            && check_within(given, schema, self.root, Manner::Strict).is_ok()
        {
            return given.clone();
        }
        let kinds = types(schema);
        if let Some(value) = schema.get("const").or(schema.get("default")).filter(|value| !value.is_null()) {
            return value.clone();
        }
        let choices = || ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|key| items(&schema[key]));
        let may_be_null = kinds.contains(&"null") || choices().any(|one| one["type"] == "null");
        if may_be_null && name != "id" && !self.is_sample {
            return Value::Null;
        }
        if let Some(inner) = referred(schema, self.root).or_else(|| choices().find(|one| one["type"] != "null")) {
            return self.make(inner, name, depth + 1);
        }
        if let Some(first) = items(&schema["enum"]).first() {
            return first.clone();
        }
        match kinds.into_iter().find(|kind| *kind != "null").unwrap_or("object") {
            "string" => self.text(schema, name).into(),
            "integer" | "number" if is_id(name) => self.id.into(),
            "integer" | "number" => schema.get("minimum").cloned().unwrap_or(1.into()),
            "boolean" => matches!(name, "ok" | "success" | "created" | "updated" | "deleted").into(),
            "array" => {
                let count = schema["minItems"].as_u64().unwrap_or(self.is_sample.into()).min(MOST_VALUES.into());
                (0..count).map(|_| self.make(&schema["items"], "", depth + 1)).collect()
            }
            _ => self.object(schema, depth),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut made = Map::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = items(&schema["required"]).iter().any(|required| required == name);
            let is_shown = self.is_sample && items(&schema["required"]).is_empty();
            if is_required || is_shown || name == "id" || self.given.contains_key(name) {
                made.insert(name.clone(), self.make(property, name, depth + 1));
            }
        }
        made.into()
    }

    fn text(&self, schema: &Value, name: &str) -> String {
        let id = self.id;
        match schema["format"].as_str().unwrap_or_default() {
            "date" => "2025-01-01".into(),
            "date-time" => "2025-01-01T09:00:00Z".into(),
            "uuid" => format!("00000000-0000-4000-8000-{id:012}"),
            "email" => "someone@example.com".into(),
            format if format == "uri" || name.to_lowercase().ends_with("url") => format!("https://example.com/{id}"),
            _ if is_id(name) => id.to_string(),
            _ if !self.is_sample && matches!(name, "status" | "message" | "result") => "ok".into(),
            _ => String::new(),
        }
    }
}

fn is_id(name: &str) -> bool {
    matches!(name, "id" | "key" | "number") || name.ends_with("_id") || name.ends_with("Id")
}
