//! Tools that are made at run time, and the features that supply them.

use std::convert::Infallible;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use whittle_gate::{Effect, ToolUse};
use whittle_models::ToolSpec;
use whittle_store::{AppId, ProjectId, Result};

use crate::{AnyTool, Runner, Step, ToolError, schema, tool::input};

pub trait Toolbox: Send + Sync {
    /// In the same order each time, because providers cache them.
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>>;

    /// What the model should know before it starts.
    fn context(&self, _runner: &Runner<'_>) -> Result<Option<String>> {
        Ok(None)
    }
}

/// What a run may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    All,
    Only { apps: Vec<AppId>, connections: Vec<u32>, projects: Vec<ProjectId>, feeds: Vec<u32>, corpora: Vec<u32> },
}

impl Scope {
    pub fn has_app(&self, app: &AppId) -> bool {
        match self {
            Self::All => true,
            Self::Only { apps, .. } => apps.contains(app),
        }
    }

    pub fn has_connection(&self, connection: u32) -> bool {
        match self {
            Self::All => true,
            Self::Only { connections, .. } => connections.contains(&connection),
        }
    }
}

type Run<'a> = Box<dyn Fn(Value) -> Result<String, ToolError> + 'a>;

pub struct Offered<'a> {
    pub spec: ToolSpec,
    /// The furthest that it can reach. A reader is offered only reads.
    pub effect: Effect,
    pub run: Run<'a>,
}

impl<'a> Offered<'a> {
    /// The comments on `Input` reach the model, in the schema.
    pub fn new<Input: DeserializeOwned + JsonSchema>(
        name: &str,
        description: &str,
        effect: Effect,
        run: impl Fn(Input) -> Result<String, ToolError> + 'a,
    ) -> Self {
        let spec = ToolSpec { name: name.into(), description: description.into(), parameters: schema::of::<Input>() };
        let name = name.to_owned();
        Self { spec, effect, run: Box::new(move |arguments| run(input(&name, arguments)?)) }
    }
}

impl AnyTool<Infallible> for Offered<'_> {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    fn call(&self, arguments: Value) -> Result<Step<Infallible>, ToolError> {
        (self.run)(arguments).map(Step::Continue)
    }
}

/// A tool that reads. It goes through the gate, so that the read is in the ledger.
pub fn read<'a, Input: DeserializeOwned + JsonSchema>(
    runner: &'a Runner<'a>,
    tool: &'static str,
    description: &'static str,
    work: impl Fn(Input) -> Result<String> + 'a,
) -> Offered<'a> {
    Offered::new(tool, description, Effect::Read, move |input| {
        let used = ToolUse::whittles(runner.caller(), tool, Effect::Read, &Value::Null, description);
        runner.gate().pass_tool(used, |_| work(input)).map_err(ToolError::told)
    })
}
