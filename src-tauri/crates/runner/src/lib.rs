//! The one agent loop: ask the model, run the tools that it calls, tell it what came of them, until a tool ends the
//! task. It blocks, as tools do, so give it a thread of its own.

mod call;
mod conversation;
pub mod schema;
mod task;
mod tool;

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use whittle_gate::{Ledger, Usage};
use whittle_models::{Cleared, Models};
use whittle_store::RunId;

pub use conversation::Conversation;
pub use task::{Halt, SAME_FAILURES, Task};
pub use tool::{AnyTool, Step, Tool, ToolError};

/// One model, working within one run.
pub struct Runner<'a> {
    pub models: &'a Models,
    pub cleared: &'a Cleared,
    pub ledger: &'a Ledger,
    pub run: RunId,
    pub runtime: &'a tokio::runtime::Handle,
    pub stop: &'a CancellationToken,
    pub watch: &'a (dyn Fn(Event<'_>) + Sync),
}

/// News for whoever shows the work.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The present call is alive, and this is its text so far.
    Streaming(&'a str),
    /// The provider failed, and is asked again after `wait`.
    Retrying { cause: &'a str, wait: Duration },
    /// A call has ended, at this cost.
    Replied(Usage),
    /// The reply could not be used, and the model is told why.
    Unusable { cause: &'a str },
    /// The conversation outgrew the model, and was replaced by the task's recap.
    Shortened,
}
