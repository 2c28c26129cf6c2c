//! The one typed command table, and the ways to reach it: generated TypeScript, and a socket with its client.

pub mod bindings;
mod client;
pub mod commands;
pub mod log;
pub mod release;
mod table;
mod task;
mod types;
pub mod wire;

pub use client::{Client, Subscription};
pub use table::{Command, Json};
pub use task::{Task, TaskState, Wanted};
pub use types::{AnswerOutcome, Destination, Finding, Health, HostStatus, Need, NeedSubject, Presence, Severity};
