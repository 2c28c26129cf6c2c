//! The one agent loop: ask the model, run the tools that it calls, tell it what came of them, until it answers or a
//! tool ends the task. It blocks, as tools do, so give it a thread of its own.

mod apart;
mod call;
pub mod claude;
mod conversation;
mod elision;
mod queue;
mod runner;
mod runs;
pub mod schema;
mod talk;
mod task;
mod tool;
mod toolbox;
mod toolset;
mod waste;
mod window;

use std::time::Duration;

use serde_json::Value;
use whittle_gate::Usage;
use whittle_store::{Classification, RunId};

pub use call::Overheard;
pub use conversation::Conversation;
pub use runner::{Runner, Source};
pub use runs::{DEFAULT_AT_ONCE, Launch, Parts, Runs};
pub use talk::{NO_TOOLS, Talk};
pub use task::{Halt, SAME_FAILURES, Task};
pub use tool::{AnyTool, Step, Tool, ToolError, ToolOutcome, example_fits};
pub use toolbox::{Offered, Scope, Toolbox, read};
pub use waste::Waste;
pub use whittle_costs::Urgency;
pub use whittle_gate::{Effect, Tier, Trust};
pub use whittle_models::ToolSpec;

/// News for whoever shows the work. It comes on the run's own thread, which waits until it has been taken in.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The run waits for its turn, behind this many others that run or wait. It is sent again as that falls.
    Queued {
        run: RunId,
        ahead: usize,
    },
    Started(RunId),
    /// The present call is alive, and this is its text so far.
    Streaming(&'a str),
    /// The whole text of a reply in a conversation, or what there was of it at Stop.
    Said(&'a str),
    ToolStarted {
        id: &'a str,
        name: &'a str,
        input: &'a Value,
    },
    ToolEnded {
        id: &'a str,
        name: &'a str,
        result: &'a str,
        outcome: ToolOutcome,
    },
    /// The model is about to be given this.
    Read {
        classification: Classification,
        untrusted: bool,
        sources: &'a [Source],
    },
    /// Something that the person should know, and that does not stop the work.
    Warned(&'a str),
    /// The provider failed, and is asked again after `wait`.
    Retrying {
        cause: &'a str,
        wait: Duration,
    },
    /// A call has ended, well or not, at this cost.
    Replied(Usage),
    /// The reply could not be used, and the model is told why.
    Unusable {
        cause: &'a str,
    },
    /// The conversation outgrew the model, and a summary stands for its earlier part.
    Shortened,
}
