//! The connections and apps as the Lab's stand-ins copy them: from stored lists and releases, never from the data.

use std::sync::Arc;

use serde_json::{Value, json};
use whittle_apps::{
    Apps,
    schemas::{AppSchemas, OperationSchema},
};
use whittle_connections::{Access, Connections};
use whittle_gate::Effect;
use whittle_lab::stand_in::{Annotations, ListedTool, Originals, StandIn, ToolList};
use whittle_mcp::{client::ServerTool, tool_names};
use whittle_store::{
    AppId,
    Classification::{LowSensitive, PrivateSensitive},
    Result,
};

pub struct RealTools {
    pub apps: Arc<Apps>,
    pub connections: Arc<Connections>,
}

impl Originals for RealTools {
    fn all(&self) -> Result<Vec<(StandIn, String)>> {
        let connections =
            self.connections.list()?.into_iter().map(|it| (StandIn::Connection(it.name.clone()), it.name));
        Ok(connections.chain(self.apps.list()?.into_iter().map(|app| (StandIn::App(app.id), app.name))).collect())
    }

    fn tools(&self, of: &StandIn) -> Result<Option<ToolList>> {
        match of {
            StandIn::Connection(name) => self.of_connection(name),
            StandIn::App(app) => self.of_app(app),
        }
    }
}

impl RealTools {
    fn of_connection(&self, name: &str) -> Result<Option<ToolList>> {
        let found = self.connections.list()?.into_iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let Some(connection) = found else { return Ok(None) };
        let stored = self.connections.definitions(connection.id)?;
        let mut list = ToolList { classification: connection.classification, tools: Vec::new(), off: Vec::new() };
        let is_known = !stored.is_empty();
        for (ServerTool { name, description, schema, output, hints, .. }, access) in stored {
            // A hint is enough here, as it decides only how a stand-in answers.
            let annotations = Annotations { read_only_hint: access == Access::Read || hints["readOnlyHint"] == true };
            match access {
                Access::Off => list.off.push(name),
                Access::Read | Access::Asks => list.tools.push(ListedTool {
                    name,
                    description,
                    input_schema: schema,
                    output_schema: output,
                    annotations,
                }),
            }
        }
        Ok(is_known.then_some(list))
    }

    /// As `whittle mcp APP` lists them.
    fn of_app(&self, id: &AppId) -> Result<Option<ToolList>> {
        let Some(app) = self.apps.find(id)? else { return Ok(None) };
        let schemas = self.apps.schemas(id)?;
        let names: Vec<_> = schemas.operations.iter().map(|operation| operation.name.as_str()).collect();
        let tool = |(name, operation): (String, &OperationSchema)| ListedTool {
            name,
            description: operation.description.clone(),
            input_schema: operation.input.clone(),
            output_schema: output(&schemas, operation),
            annotations: Annotations { read_only_hint: operation.effect == Effect::Read },
        };
        // An app's source is not its data, but only the engineer shows a private app's to a cloud model.
        let classification = if app.classification == PrivateSensitive { PrivateSensitive } else { LowSensitive };
        let tools = tool_names(&names).into_iter().zip(&schemas.operations).map(tool).collect();
        Ok(Some(ToolList { classification, tools, off: Vec::new() }))
    }
}

/// A table's operations give its rows. An app's own declare nothing.
fn output(schemas: &AppSchemas, operation: &OperationSchema) -> Option<Value> {
    let (table, verb) = operation.name.rsplit_once('.')?;
    let mut columns = schemas.tables[table].as_object()?.clone();
    // Only of a new row is every column known.
    let required: Vec<_> = columns.keys().filter(|_| verb == "create").cloned().collect();
    if verb != "list" {
        // Tags are inputs, and come back with the row.
        for (name, input) in operation.input["properties"].as_object()? {
            columns.entry(name).or_insert_with(|| input.clone());
        }
    }
    let row = json!({ "type": "object", "properties": columns, "required": required });
    Some(if verb == "list" { json!({ "type": "array", "items": row }) } else { row })
}
