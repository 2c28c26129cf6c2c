//! The protocol, on standard input and output. Each request blocks on a thread of its own.

use std::{
    borrow::Cow,
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
        ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ProtocolVersion, ServerCapabilities,
        ServerConfig, ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};
use tokio_util::sync::CancellationToken;
use whittle_store::{Code, Error, Result};

use crate::{Visit, bounded_text};

/// A client that hears of progress goes on waiting for a call, which may be waiting for the person.
const HEARTBEAT: Duration = Duration::from_secs(15);

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON schema of its arguments.
    pub input: Value,
    pub hints: Hints,
}

/// The worst that a tool can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hints {
    Reads,
    Adds,
    Overwrites,
    ReachesOut,
}

pub trait Tools: Send + Sync + 'static {
    /// What a model should know before it uses any of them.
    fn instructions(&self) -> String;

    fn list(&self, visit: &Visit) -> Result<Vec<Tool>>;

    /// Gives the parts of the result, or nothing if there is no such tool.
    fn call(&self, name: &str, arguments: Value, visit: &Visit) -> Result<Option<Vec<String>>>;
}

/// Blocks until the client hangs up.
pub fn serve(tools: impl Tools) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| {
        let advice = "This command is for an MCP client to start. `whittle clients setup` shows how.";
        Error::new(Code::Unavailable, format!("The MCP session failed: {cause}. {advice}"))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|cause| failed(&cause))?;
    let hung_up = CancellationToken::new();
    let outcome = runtime.block_on(async {
        let (input, output) = rmcp::transport::stdio();
        let input = input.chain(End(hung_up.clone()));
        match (Server { tools: Arc::new(tools), hung_up }).serve((input, output)).await {
            Ok(session) => session.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Says at once that the input has ended, as rmcp lets its calls run on for a while.
struct End(CancellationToken);

impl AsyncRead for End {
    fn poll_read(self: Pin<&mut Self>, _: &mut Context<'_>, _: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.0.cancel();
        Poll::Ready(Ok(()))
    }
}

struct Server<T> {
    tools: Arc<T>,
    hung_up: CancellationToken,
}

impl<T: Tools> Server<T> {
    async fn work<R: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl FnOnce(&T, &Visit) -> R + Send + 'static,
    ) -> Result<R, ErrorData> {
        let (tools, visit) = (self.tools.clone(), Visit::new(context, &self.hung_up));
        let mut working = tokio::task::spawn_blocking(move || work(&tools, &visit));
        let mut beats = 0.0;
        loop {
            if let Ok(done) = tokio::time::timeout(HEARTBEAT, &mut working).await {
                return done
                    .map_err(|_| ErrorData::internal_error("This failed inside Whittle. Please report it.", None));
            }
            if let Some(token) = context.meta.get_progress_token() {
                beats += 1.0;
                // The client may have gone.
                let _ = context.peer.notify_progress(ProgressNotificationParam::new(token, beats)).await;
            }
        }
    }
}

impl<T: Tools> ServerHandler for Server<T> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("whittle", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.tools.instructions())
    }

    /// Later versions have no prompt that can stay open beside the window's while the call waits.
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        ProtocolVersion::known_up_to(&ProtocolVersion::LATEST_WITH_INITIALIZE).into()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools =
            self.work(&context, T::list).await?.map_err(|error| ErrorData::internal_error(error.message, None))?;
        Ok(ListToolsResult::with_all_items(tools.into_iter().map(Tool::declared).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = format!("There is no tool {:.80}. List the tools again.", request.name);
        let (name, arguments) = (request.name, request.arguments.unwrap_or_default().into());
        let blocks = |parts: Vec<String>| parts.into_iter().map(ContentBlock::text).collect();
        match self.work(&context, move |tools, visit| tools.call(&name, arguments, visit)).await? {
            Ok(Some(parts)) => Ok(CallToolResult::success(blocks(parts)).into()),
            Ok(None) => Err(ErrorData::invalid_params(unknown, None)),
            Err(error) => Ok(CallToolResult::error(blocks(bounded_text(&error.message, "Mend these first."))).into()),
        }
    }
}

impl Tool {
    fn declared(self) -> model::Tool {
        let annotations = ToolAnnotations::new()
            .read_only(self.hints == Hints::Reads)
            .idempotent(self.hints == Hints::Reads)
            .destructive(matches!(self.hints, Hints::Overwrites | Hints::ReachesOut))
            .open_world(self.hints == Hints::ReachesOut);
        let mut input: JsonObject = serde_json::from_value(self.input).unwrap_or_default();
        // Some providers refuse an object's schema without it.
        input.entry("properties").or_insert(JsonObject::new().into());
        model::Tool::new(self.name, self.description, input).with_annotations(annotations)
    }
}
