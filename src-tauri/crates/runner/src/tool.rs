//! What a model can call.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use whittle_models::ToolSpec;
use whittle_store::{Code, Error};

use crate::{Waste, schema};

pub trait Tool {
    /// Its comments reach the model, in the schema.
    type Input: DeserializeOwned + JsonSchema;
    /// What the task yields if this tool ends it.
    type Output;
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    /// A valid input, as JSON, for a model that keeps getting it wrong.
    const EXAMPLE: &'static str = "";
    /// What a reply that is spent on it counts as, if it only looks something up.
    const WASTE: Option<Waste> = None;

    fn run(&self, input: Self::Input) -> Result<Step<Self::Output>, ToolError>;
}

/// Either way, the text is the call's result.
#[derive(Debug)]
pub enum Step<T> {
    Continue(String),
    Finish(T, String),
}

#[derive(Debug)]
pub enum ToolError {
    /// The model can mend this. Failures are the same one when their `kind` is.
    Tell { text: String, kind: String },
    /// As `Tell`, with the cause for the ledger. With no `kind` it is progress, and may come any number of times.
    Short { text: String, kind: Option<String>, why: Waste },
    /// The input did not fit the tool's schema. The model is told, likewise.
    Malformed(String),
    /// The gate or the person said no. The model is told, and the rest of its reply is not run.
    Denied(Error),
    /// Nothing that the model could do would help, so the task ends.
    Fatal(Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolOutcome {
    Done,
    Failed,
    Denied,
}

impl ToolError {
    /// Tells the model of any error that it could mend or explain.
    pub fn told(error: Error) -> Self {
        match error.code {
            Code::Denied | Code::Cancelled | Code::Unconfirmed | Code::Storage | Code::Internal => error.into(),
            _ => Self::tell(error.message),
        }
    }

    pub fn tell(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::Tell { kind: text.clone(), text }
    }

    pub(crate) fn waste(&self) -> Waste {
        match self {
            Self::Short { why, .. } => *why,
            Self::Malformed(_) => Waste::Malformed,
            Self::Denied(_) => Waste::Denied,
            Self::Tell { .. } | Self::Fatal(_) => Waste::Refused,
        }
    }
}

impl From<Error> for ToolError {
    fn from(error: Error) -> Self {
        if error.code == Code::Denied { Self::Denied(error) } else { Self::Fatal(error) }
    }
}

/// A [`Tool`] with its input type erased, so that a task can list several.
pub trait AnyTool<T> {
    fn spec(&self) -> ToolSpec;
    fn call(&self, arguments: Value) -> Result<Step<T>, ToolError>;

    fn example(&self) -> &str {
        ""
    }

    fn waste(&self) -> Option<Waste> {
        None
    }
}

impl<T: Tool> AnyTool<T::Output> for T {
    fn spec(&self) -> ToolSpec {
        debug_assert!(T::EXAMPLE.is_empty() || example_fits::<T::Input>(T::EXAMPLE), "the example of {}", T::NAME);
        ToolSpec { name: T::NAME.into(), description: T::DESCRIPTION.into(), parameters: schema::of::<T::Input>() }
    }

    fn call(&self, arguments: Value) -> Result<Step<T::Output>, ToolError> {
        self.run(input(T::NAME, arguments)?)
    }

    fn example(&self) -> &str {
        T::EXAMPLE
    }

    fn waste(&self) -> Option<Waste> {
        T::WASTE
    }
}

/// Strictly: with none of the slips that are forgiven in a model's input.
pub fn example_fits<Input: DeserializeOwned>(example: &str) -> bool {
    serde_json::from_str::<Input>(example).is_ok()
}

pub(crate) fn input<T: DeserializeOwned + JsonSchema>(tool: &str, arguments: Value) -> Result<T, ToolError> {
    schema::read(arguments)
        .map_err(|cause| ToolError::Malformed(format!("The input does not fit: {cause}. Call {tool} again.")))
}
