//! One call of one tool, through the gate.

use std::time::Duration;

use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;
use whittle_gate::{Caller, Effect, ToolUse};
use whittle_store::{Classification, Code, Error};

use crate::{Access, Connections, Fault, FaultKind, Review, Tool, toolbox_id};

pub struct Call<'a> {
    pub caller: Caller,
    pub connection: u32,
    pub tool: &'a str,
    pub input: Map<String, Value>,
    /// The classification of what the caller knows, any of which could be in the input.
    pub carries: Classification,
    pub stop: &'a CancellationToken,
}

#[derive(Debug)]
pub enum CallError {
    /// Its words may be the server's: they are as private as the connection, and untrusted.
    Server(Fault),
    /// The gate said no, the call was stopped, or there is no such tool.
    Whittle(Error),
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        Self::Server(fault)
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Whittle(error)
    }
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Server(fault) => Self::new(outline(fault.kind).code, fault.message),
            CallError::Whittle(error) => error,
        }
    }
}

/// A fault without the server's words, for the ledger.
pub(crate) fn outline(kind: FaultKind) -> Error {
    match kind {
        FaultKind::Unreachable => Error::new(Code::Unavailable, "The server could not be reached, or broke off."),
        FaultKind::Silent => Error::new(Code::Limit, "The server did not answer in time."),
        FaultKind::SignedOut => Error::new(Code::Key, "The server wants a sign-in or a valid key."),
        FaultKind::Tool => Error::new(Code::Refused, "The tool gave an error."),
    }
}

impl Tool {
    pub(crate) fn effect(&self) -> Effect {
        if self.access == Access::Read { Effect::Read } else { Effect::External }
    }
}

impl Connections {
    /// Gives the result as text, which is as private as the connection, and untrusted. It is never tried twice.
    pub fn call(&self, call: Call<'_>) -> Result<String, CallError> {
        let Call { caller, connection: id, tool, input, carries, stop } = call;
        self.record_if_on(id)?;
        let link = self.link(id);
        // The server goes first, because what it lists now decides whether the call asks.
        self.wait(&link, stop, self.session(&link))?;
        let (record, tool) = (self.record_if_on(id)?, self.usable(id, tool)?);
        let private = Classification::PrivateSensitive;
        let warning = (carries == private && record.classification < private).then(|| {
            format!("This may hold private data, and {} is classified {}.", record.name, record.classification.word())
        });
        let description = match tool.review {
            Review::New => format!("You have not reviewed this tool. Its server says: {}", tool.description),
            Review::Changed => {
                format!("This tool has changed since your review. Its server says: {}", tool.description)
            }
            Review::Reviewed => tool.description.clone(),
        };
        let used = ToolUse {
            caller,
            toolbox: &toolbox_id(id),
            toolbox_name: &record.name,
            tool: &tool.name,
            effect: tool.effect(),
            input: &Value::Object(input.clone()),
            description: &description,
            fingerprint: (tool.review == Review::Reviewed).then_some(tool.hash.as_str()),
            warning: warning.as_deref(),
        };
        let calling = async {
            // The question may have waited for minutes.
            let session = self.session(&link).await?;
            if self.usable(id, &tool.name)?.hash != tool.hash {
                return Err(Error::new(Code::Conflict, "The tool changed meanwhile, so it was not called.").into());
            }
            let outcome = session.call(&tool.name, input, Duration::from_secs(record.setup.timeout.into())).await;
            let is_ill = outcome.as_ref().is_err_and(|fault| fault.kind != FaultKind::Tool);
            let outcome = outcome.map_err(CallError::Server);
            if is_ill {
                link.retire(&session);
                self.fared(&link, &outcome).await?;
            }
            outcome
        };
        let mut fault = None;
        let passed = self.gate.pass_tool(used, |_permit| {
            self.wait(&link, stop, calling).map_err(|error| match error {
                CallError::Server(found) => outline(fault.insert(found).kind),
                CallError::Whittle(error) => error,
            })
        });
        passed.map_err(|error| fault.map_or(CallError::Whittle(error), CallError::Server))
    }

    fn usable(&self, id: u32, name: &str) -> Result<Tool, Error> {
        let tool = self.tool(id, name)?;
        if tool.access == Access::Off {
            return Err(Error::new(Code::Conflict, "That tool is turned off. It can be turned on in Connections."));
        }
        Ok(tool)
    }
}
