//! MCP clients: what they ask for on their channel, and what the person lets each do.

use serde_json::Value;
use whittle_apps::schemas::AppSchemas;
use whittle_mcp::{McpClient, Snippet};
use whittle_store::AppId;

use crate::{Json, table::commands};

commands! {
    McpCommands:

    mcp_describe: McpDescribe { app: AppId } -> AppSchemas;
    /// The apps that this client has started and that are not live.
    mcp_started: McpStarted {} -> Vec<AppId>;
    /// The draft's files, by path.
    mcp_source: McpSource { app: AppId } -> Json;
    mcp_start: McpStart { name: String } -> AppId;
    /// Gives the check's result, in words for a model.
    mcp_edit: McpEdit { app: AppId, edit: Value } -> String;
    /// Gives what became of the draft, in words for a model.
    mcp_activate: McpActivate { app: AppId, summary: String } -> String;

    mcp_clients: McpClients {} -> Vec<McpClient>;
    /// What is left out stays as it is. The client need not have called yet.
    mcp_client_set: McpClientSet { name: String, sees_internal: Option<bool>, trusts_prompts: Option<bool> } -> McpClient;
    /// Also ends its standing answers, and discards the apps that it started and that never went live.
    mcp_client_forget: McpClientForget { name: String } -> ();
    mcp_snippets: McpSnippets { app: Option<AppId> } -> Vec<Snippet>;
}
