//! Running compiled modules in QuickJS, inside wasmtime.

mod config;
mod engine;
mod guest;
mod image;
mod imports;
mod instance;
mod outcome;
mod program;
mod text;
mod ticker;

use std::time::Duration;

pub(crate) use engine::Engine;
pub use program::Program;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Time on the wall clock, that spent in the host included, but for its [`Host::take_wait`].
    pub time: Duration,
    /// Bytes of guest heap, the program itself included. About 2 MB are there whatever this says.
    pub memory: usize,
    /// Bytes of a reply, or of one request to the host.
    pub output: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// An `Error` that the guest may catch.
    Throw { message: String, token: u32 },
    /// Ends the call on the spot: no `catch` or `finally` runs, and the host is not called again.
    Abort { token: u32 },
}

/// All that the guest can reach.
pub trait Host {
    /// Answers the guest's `__host(name, request)`. It may call any program, this one included.
    fn call(&mut self, name: &str, request: &str) -> Result<String, Refusal>;

    /// How much of the last `call` went on waiting for something else, which does not count as the code's time.
    fn take_wait(&mut self) -> Duration {
        Duration::ZERO
    }

    /// `Date.now()`.
    fn now_ms(&self) -> i64;

    /// Seconds east of UTC.
    fn utc_offset(&self, unix_seconds: i64) -> i32;

    /// Asked when the result is pending and no job is. The answer goes to the entry module's `resume(message)`.
    /// None means that nothing more will come.
    fn poll(&mut self) -> Option<String> {
        None
    }
}
