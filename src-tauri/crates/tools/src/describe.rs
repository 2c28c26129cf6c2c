//! An app in the words that a model needs to query and operate it. None of it comes from the data.

use serde_json::Value;
use whittle_apps::{App, Apps, schemas::OperationSchema};
use whittle_store::Result;

const TYPES: &str = "A date is YYYY-MM-DD, a datetime is UTC, and a boolean is 0 or 1 in SQL.";
const BUILT_INS: &str = "`.list` takes {where?, limit?, offset?}, `.create` the columns, `.get` and `.delete` the key, \
                         and `.update` the key and the columns to change";

pub fn describe(apps: &Apps, app: &App) -> Result<String> {
    let (schemas, sql) = (apps.schemas(&app.id)?, apps.schema_sql(&app.id)?);
    let mut parts = vec![heading(app), sql.trim().to_owned(), TYPES.into()];
    if sql.to_lowercase().contains("money") {
        let (code, digits) = &schemas.currency;
        parts.push(format!("A money value is an integer of minor units: {} is 1 {code}.", 10u32.pow((*digits).into())));
    }
    // An app's own operation is a JavaScript name, so only a table's has a dot.
    let (of_tables, own): (Vec<_>, Vec<_>) = schemas.operations.iter().partition(|it| it.name.contains('.'));
    if !own.is_empty() {
        parts.push("Its own operations, which keep its rules, so prefer them:".into());
        parts.extend(own.into_iter().map(operation));
    }
    if !of_tables.is_empty() {
        let names: Vec<_> = of_tables.iter().map(|it| it.name.as_str()).collect();
        parts.push(format!("Its tables' operations ({BUILT_INS}): {}", names.join(", ")));
    }
    let pages: Vec<_> = app.pages.iter().map(|page| format!("{} ({})", page.path, page.title)).collect();
    parts.push(format!("Pages: {}", pages.join(", ")));
    Ok(parts.join("\n"))
}

pub(crate) fn heading(App { id, name, description, .. }: &App) -> String {
    if description.is_empty() { format!("{id}: {name}") } else { format!("{id}: {name}. {description}") }
}

fn operation(OperationSchema { name, description, effect, input, .. }: &OperationSchema) -> String {
    let effect = format!("{effect:?}").to_lowercase();
    let takes = match input["properties"].as_object().filter(|properties| !properties.is_empty()) {
        Some(properties) => {
            format!(" Input: {}, of which {} are required.", Value::from(properties.clone()), input["required"])
        }
        None => String::new(),
    };
    format!("- {name} ({effect}): {}.{takes}", description.trim_end_matches('.'))
}
