//! An MCP client, an MCP server over any set of tools, and what the person has decided about each client of that.

mod bound;
pub mod client;
mod clients;
mod names;
mod server;
pub mod shape;
mod snippets;
mod visit;

pub use bound::{MAX_RESULT_BYTES, bounded_json, bounded_text};
pub use clients::{Clients, McpClient, client_name};
pub use names::{app_server, plain_name, qualified_name, tool_names};
pub use server::{Hints, Tool, Tools, serve};
pub use snippets::{Snippet, snippets};
pub use visit::Visit;
