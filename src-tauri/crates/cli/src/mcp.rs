//! The MCP server, and what the person lets each of its clients do.

mod all_apps;
mod link;
mod one_app;

use std::process::ExitCode;

use clap::Subcommand;
use serde_json::Value;
use whittle_api::commands::*;
use whittle_mcp::{MAX_RESULT_BYTES, McpClient, Snippet, Visit, bounded_json};
use whittle_store::{AppId, Result, Root};

use self::{all_apps::AllApps, link::Link, one_app::OneApp};
use crate::{
    launch::reach,
    output::{Output, indent, table},
};

const WAITING: &str = "A call that changes anything waits until the person answers in Whittle, as may the first one \
                       that reads. Never answer for them, and if they deny it, do not try again unasked.";
/// More than fit in a result, so a list that this stops is always cut and says so.
const MOST_ROWS: u64 = MAX_RESULT_BYTES as u64 / 4;

#[derive(Subcommand)]
pub(crate) enum McpVerb {
    /// Serve MCP on standard input and output
    Mcp {
        /// Offer only this app, with one tool for each operation
        app: Option<AppId>,
    },
    /// List the MCP clients, or change what one may do
    Clients {
        #[command(subcommand)]
        action: Option<ClientAction>,
    },
}

#[derive(Subcommand)]
pub(crate) enum ClientAction {
    /// Show how to connect Claude Code, Claude Desktop, Cursor and Codex
    Setup { app: Option<AppId> },
    /// Let a client see internal data
    Allow { name: String },
    /// Stop a client seeing internal data
    Revoke { name: String },
    /// Take an answer to a client's own prompt as yours
    Trust { name: String },
    /// Take answers only in Whittle
    Distrust { name: String },
    /// End all that a client may do, and discard the apps that it started and that never went live
    Forget { name: String },
}

pub(crate) fn run(root: &Root, verb: McpVerb, output: Output) -> Result<ExitCode> {
    let action = match verb {
        McpVerb::Mcp { app } => return Ok(serve(root, app)),
        McpVerb::Clients { action } => action,
    };
    let mut host = reach(root)?;
    let (name, sees_internal, trusts_prompts) = match action {
        None => return output.done(&host.call(McpClients {})?, |clients| listed(clients)),
        Some(ClientAction::Setup { app }) => return output.done(&host.call(McpSnippets { app })?, |all| setup(all)),
        Some(ClientAction::Forget { name }) => {
            return output.done(&host.call(McpClientForget { name })?, |()| "Forgotten.".into());
        }
        Some(ClientAction::Allow { name }) => (name, Some(true), None),
        Some(ClientAction::Revoke { name }) => (name, Some(false), None),
        Some(ClientAction::Trust { name }) => (name, None, Some(true)),
        Some(ClientAction::Distrust { name }) => (name, None, Some(false)),
    };
    output.done(&host.call(McpClientSet { name, sees_internal, trusts_prompts })?, |one| {
        listed(std::slice::from_ref(one))
    })
}

fn serve(root: &Root, app: Option<AppId>) -> ExitCode {
    let served = match app {
        Some(app) => whittle_mcp::serve(OneApp::new(Link::new(root), app)),
        None => whittle_mcp::serve(AllApps(Link::new(root))),
    };
    // Standard output is the protocol's, even with --json.
    served.map_or_else(|error| Output { json: false }.failure(&error), |()| ExitCode::SUCCESS)
}

fn operate(link: &Link, visit: &Visit, app: AppId, operation: String, mut input: Value) -> Result<Vec<String>> {
    let (is_list, offset) = (operation.ends_with(".list"), input["offset"].as_u64().unwrap_or_default());
    if is_list && (input["limit"].is_null() || input["limit"].as_i64().is_some_and(|rows| rows as u64 > MOST_ROWS)) {
        input["limit"] = MOST_ROWS.into();
    }
    let result = link.call(visit, Call { app, stage: None, operation, input })?;
    Ok(bounded_json(result.0.get(), |kept| match is_list {
        true => format!(
            "Call again with `offset`: {} for the next, or narrow it with `where`.",
            offset + kept.max(1) as u64
        ),
        false => "The operation ran in full. For the rest, read a table's `list` with `limit` and `offset`.".into(),
    }))
}

fn listed(clients: &[McpClient]) -> String {
    if clients.is_empty() {
        return "No MCP client has called yet. `whittle clients setup` shows how to connect one.".into();
    }
    table(clients.iter().map(|client| {
        let sees = if client.sees_internal { "sees internal data" } else { "asks before it sees internal data" };
        let answers = if client.trusts_prompts { "its prompts are trusted" } else { "you answer in Whittle" };
        vec![client.name.clone(), sees.into(), answers.into()]
    }))
}

fn setup(snippets: &[Snippet]) -> String {
    snippets
        .iter()
        .map(|Snippet { client, place, text }| format!("{client}. {place}\n\n{}\n\n", indent(text)))
        .collect()
}
