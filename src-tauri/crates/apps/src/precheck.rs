//! Refuses ahead of time a call that could only fail.

use serde_json::Value;
use whittle_store::{AppId, Result};

use crate::Apps;

impl Apps {
    /// Runs none of the app's code.
    pub fn check_input(&self, app: &AppId, operation: &str, input: &Value) -> Result<()> {
        self.describe(app.into(), |running| {
            running.begin_call();
            running.validate(&running.operation(operation)?.inputs, input).map(drop)
        })
    }
}
