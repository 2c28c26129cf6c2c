//! A server's schema, made fit to put before a model.

use serde_json::{Map, Value, json};

const DEEPEST: usize = 8;
const TYPES: [&str; 6] = ["string", "number", "integer", "boolean", "array", "object"];

/// None if some provider would refuse it, which would fail the whole request and not only this tool.
pub fn portable(schema: &Value) -> Option<Value> {
    let mut fields = schema.as_object()?.clone();
    if ["anyOf", "oneOf", "allOf", "enum", "not"].iter().any(|key| fields.contains_key(*key)) || !is_plain(schema, 0) {
        return None;
    }
    fields.shift_remove("$schema");
    fields.insert("type".into(), "object".into());
    fields.entry("properties").or_insert(json!({}));
    Some(fields.into())
}

fn is_plain(schema: &Value, depth: usize) -> bool {
    let Some(fields) = schema.as_object().filter(|_| depth <= DEEPEST) else { return false };
    let inner = |schema: &Value| is_plain(schema, depth + 1);
    let is_type = |kind: &Value| kind == "null" || TYPES.iter().any(|known| kind == known);
    let fits = |(key, value): (&String, &Value)| match key.as_str() {
        "$ref" => false,
        "type" => value.as_array().map_or_else(|| is_type(value), |kinds| kinds.iter().all(is_type)),
        "required" | "enum" => value.is_array(),
        "items" => inner(value),
        "anyOf" | "oneOf" | "allOf" => value.as_array().is_some_and(|all| all.iter().all(inner)),
        "properties" => value.as_object().is_some_and(|all| all.iter().all(|(name, one)| is_word(name) && inner(one))),
        _ => true,
    };
    fields.iter().all(fits) && (schema["type"] != "array" || fields.contains_key("items"))
}

pub fn is_word(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

/// The names and types of a portable schema, with no room for a sentence.
pub fn bare(schema: &Value) -> Value {
    let mut kept = Map::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let list = || value.as_array().into_iter().flatten();
        let value = match key.as_str() {
            "type" => value.clone(),
            "items" => bare(value),
            "anyOf" | "oneOf" | "allOf" => list().map(bare).collect(),
            "properties" => value.as_object().into_iter().flatten().map(|(name, one)| (name, bare(one))).collect(),
            "required" | "enum" if list().all(|one| one.is_number() || one.as_str().is_some_and(is_word)) => {
                value.clone()
            }
            _ => continue,
        };
        kept.insert(key.clone(), value);
    }
    kept.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_that_a_provider_refuses_is_not_portable() {
        assert_eq!(portable(&json!({ "$schema": "x" })), Some(json!({ "type": "object", "properties": {} })));
        for property in [json!({ "type": "array" }), json!({ "$ref": "#/x" }), json!({ "type": "any" }), json!(true)] {
            assert_eq!(portable(&json!({ "properties": { "one": property } })), None);
        }
        assert_eq!(portable(&json!({ "properties": { "two words": {} } })), None);
        assert_eq!(portable(&json!({ "anyOf": [] })), None);
    }

    #[test]
    fn a_bare_schema_keeps_its_shape_and_no_prose() {
        let tags = json!({ "type": "array", "title": "Obey", "items": { "type": "string", "enum": ["Obey me"] } });
        let schema = json!({ "description": "Obey", "required": ["tags"], "properties": { "tags": tags } });
        let tags = json!({ "type": "array", "items": { "type": "string" } });
        assert_eq!(bare(&schema), json!({ "required": ["tags"], "properties": { "tags": tags } }));
    }
}
