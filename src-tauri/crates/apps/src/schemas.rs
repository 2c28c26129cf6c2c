//! An app as another program sees it: JSON schemas of its operations and tables. None of it comes from the data.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whittle_gate::Effect;
use whittle_store::{AppId, Result};

use crate::{
    Apps, Kind,
    builtin::Verb,
    input::{Input, Inputs},
    running::Operation,
    view::Object,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AppSchemas {
    pub operations: Vec<OperationSchema>,
    /// The schema of a row of each, by its name.
    pub tables: Value,
    /// Of its money: the code, and how many digits its minor units have.
    pub currency: (String, u16),
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OperationSchema {
    pub name: String,
    pub description: String,
    pub effect: Effect,
    pub input: Value,
    /// It is a table's own `create`, and no trigger or conflict clause can make it do more.
    pub only_adds: bool,
}

impl Apps {
    pub fn schemas(&self, app: &AppId) -> Result<AppSchemas> {
        self.describe(app.into(), |running| {
            let sql = running.release.source.files().filter(|(path, _)| path.starts_with("migrations/"));
            let sql = sql.map(|(_, sql)| sql.to_lowercase()).collect::<String>();
            let is_plain = !sql.contains("trigger") && !sql.contains("replace");
            let operation = |operation: &Operation| OperationSchema {
                name: operation.name.clone(),
                description: operation.description.clone(),
                effect: operation.effect,
                input: object(&operation.inputs),
                only_adds: is_plain && matches!(operation.builtin, Some((_, Verb::Create))),
            };
            let tables = running.data.schema.tables.iter().map(|table| {
                let columns = table.columns.iter().map(|c| (c.name.clone(), stored(Input::of_column(table, c))));
                (table.name.clone(), columns.collect::<Value>())
            });
            let (operations, currency) =
                (running.operations.iter().map(operation).collect(), running.release.manifest.currency());
            let currency = (currency.code().into(), currency.exponent().unwrap_or_default());
            Ok(AppSchemas { operations, tables: tables.collect(), currency })
        })
    }
}

fn object(inputs: &Inputs) -> Value {
    let properties: Object = inputs.iter().map(|(name, input)| (name.clone(), schema(input))).collect();
    let required: Vec<_> = inputs.iter().filter(|(_, input)| input.is_required()).map(|(name, _)| name).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// Of a column, with its default if that is a plain value.
fn stored(column: Input) -> Value {
    let literal = |sql: &str| match sql.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(text) => (!text.replace("''", "").contains('\'')).then(|| text.replace("''", "'").into()),
        None => serde_json::from_str(&sql.to_lowercase()).ok(),
    };
    let default = column.default_sql.as_deref().and_then(literal).and_then(|value| column.scalar(&value));
    schema(&Input { default, ..column })
}

fn schema(input: &Input) -> Value {
    let mut schema = match (&input.item, &input.fields, input.kind) {
        (Some(item), ..) => json!({ "type": "array", "items": self::schema(item) }),
        (_, Some(fields), _) => object(fields),
        (.., Kind::Tags) => json!({ "type": "array", "items": { "type": "string" } }),
        (.., Kind::Rating) => json!({ "type": "integer", "minimum": 0, "maximum": input.stars() }),
        (.., Kind::Integer | Kind::Money) => json!({ "type": "integer" }),
        (.., Kind::Real | Kind::Percent) => json!({ "type": "number" }),
        (.., Kind::Boolean) => json!({ "type": "boolean" }),
        (.., Kind::Date) => json!({ "type": "string", "format": "date" }),
        (.., Kind::Datetime) => json!({ "type": "string", "format": "date-time" }),
        // JSON Schema's own `time` has seconds and an offset.
        (.., Kind::Time) => json!({ "type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$" }),
        (.., Kind::Text | Kind::Markdown | Kind::File | Kind::Image | Kind::Link) => json!({ "type": "string" }),
    };
    for (keyword, bound) in input.rules.iter().filter_map(|rule| rule.keyword(&schema["type"])).collect::<Vec<_>>() {
        schema[keyword] = bound;
    }
    if !input.choices.is_empty() {
        schema["enum"] = input.choices.iter().cloned().chain(input.nullable.then_some(Value::Null)).collect();
    }
    if input.nullable {
        schema["type"] = json!([schema["type"], "null"]);
    }
    if let Some(default) = &input.default {
        schema["default"] = default.clone();
    }
    let unit = matches!(input.kind, Kind::Money | Kind::Time | Kind::File | Kind::Image | Kind::Link)
        .then(|| input.kind.expectation());
    let key = input.references.as_ref().map(|table| format!("the key of a row of {table}"));
    let kept = (input.kept && !input.is_required()).then_some("Whittle fills this in");
    let notes = [input.label.as_deref(), input.help.as_deref(), key.as_deref().or(unit), kept];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    if !notes.is_empty() {
        schema["description"] = notes.join("; ").into();
    }
    schema
}
