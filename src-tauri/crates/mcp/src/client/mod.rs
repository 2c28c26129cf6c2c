//! The MCP client: one session with one server, over stdio or streamable HTTP. It stores and decides nothing.

mod call;
mod content;
mod fault;
mod oauth;
mod redirect;
mod stderr;

use std::{
    collections::HashMap,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::{
    ClientHandler,
    model::{CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation, ProtocolVersion},
    service::{
        ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
        RoleClient, RunningService, ServiceError,
    },
    transport::{
        StreamableHttpClientTransport, auth::AuthClient, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::{
    process::{ChildStdin, ChildStdout},
    sync::Notify,
    time::timeout,
};
use url::Url;
use whittle_net::{Net, Scrubber};
use whittle_programs::Started;

pub use fault::{Fault, FaultKind};
pub use oauth::{SignIn, Tokens};

use stderr::Program;

pub const MAX_TOOLS: usize = 2000;
const MAX_LIST_BYTES: usize = 8 << 20;
/// The stream on which a server sends its news may be quiet for as long as the session lasts.
const HTTP_SILENCE: Duration = Duration::from_secs(60 * 60);

/// It has no `Debug`, as it holds secrets.
pub enum Server {
    Program(Command),
    Http { url: Url, headers: HashMap<HeaderName, HeaderValue>, tokens: Tokens },
}

/// A tool as its server describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServerTool {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub schema: Value,
    /// The schema of its result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Value>,
    pub hints: Value,
}

/// Dropping it ends the session, and the program.
pub struct Session {
    service: RunningService<RoleClient, Listener>,
    explainer: Explainer,
    news: Arc<News>,
}

impl Session {
    /// `secrets` are hidden in all that comes back.
    pub async fn open(net: &Net, server: Server, secrets: Scrubber, patience: Duration) -> Result<Self, Fault> {
        let news = Arc::new(News::default());
        let tokens = if let Server::Http { tokens, .. } = &server { Some(tokens.clone()) } else { None };
        let mut explainer = Explainer { secrets, tokens, program: None };
        let opening = async {
            let mut attempt =
                async |lifecycle| greet(net, &server, Listener(news.clone()), lifecycle, &mut explainer.program).await;
            // The older greeting goes first, because some servers end on a request that they do not know.
            Ok(match attempt(ClientLifecycleMode::Initialize).await? {
                Err(refusal @ ClientInitializeError::JsonRpcError(_)) => {
                    let preferred_versions = vec![ProtocolVersion::LATEST];
                    attempt(ClientLifecycleMode::Discover { preferred_versions }).await?.or(Err(refusal))
                }
                greeted => greeted,
            })
        };
        let fault = match timeout(patience, opening).await {
            Ok(Ok(Ok(service))) => {
                // A remembered list would hide a changed tool.
                service.peer().set_response_cache_config(ClientCacheConfig::disabled()).await;
                return Ok(Self { service, explainer, news });
            }
            Ok(Ok(Err(error))) => Fault::of_greeting(&error),
            Ok(Err(fault)) => fault,
            Err(_) => Fault::silent(patience),
        };
        Err(explainer.explain(fault).await)
    }

    /// Every page of the list. Of two tools with one name, the first counts.
    pub async fn tools(&self, patience: Duration) -> Result<Vec<ServerTool>, Fault> {
        self.news.stale.store(false, Ordering::SeqCst);
        let listed = match timeout(patience, self.service.peer().list_all_tools_with_max_pages(MAX_TOOLS)).await {
            Ok(Ok(listed))
                if listed.items.len() <= MAX_TOOLS && json!(listed.items).to_string().len() <= MAX_LIST_BYTES =>
            {
                Ok(listed.items)
            }
            Ok(Ok(_)) => {
                let limits = format!("{MAX_TOOLS} tools, or {} MB of them", MAX_LIST_BYTES >> 20);
                Err(Fault::unreachable(format!("It lists more than {limits}. Set it up with fewer.")))
            }
            // It offers only prompts or resources.
            Ok(Err(ServiceError::McpError(error))) if error.code == rmcp::model::ErrorCode::METHOD_NOT_FOUND => {
                Ok(Vec::new())
            }
            Ok(Err(ServiceError::McpError(error))) => {
                Err(Fault::unreachable(format!("It would not list its tools: {}", error.message)))
            }
            Ok(Err(error)) => Err(Fault::of_request(&error)),
            Err(_) => Err(Fault::silent(patience)),
        };
        let mut listed = match listed {
            Ok(listed) => listed,
            Err(fault) => {
                self.news.stale.store(true, Ordering::SeqCst);
                return Err(self.explainer.explain(fault).await);
            }
        };
        listed.sort_by(|one, other| one.name.cmp(&other.name));
        listed.dedup_by(|one, other| one.name == other.name);
        let described = |tool: rmcp::model::Tool| {
            let hidden = |mut schema| {
                self.explainer.hide_within(&mut schema);
                schema
            };
            ServerTool {
                name: tool.name.into(),
                title: tool.title.map(|title| self.explainer.hide(&title)),
                description: self.explainer.hide(tool.description.as_deref().unwrap_or_default()),
                schema: hidden(json!(tool.input_schema)),
                output: tool.output_schema.map(|output| hidden(json!(output))),
                hints: json!(tool.annotations),
            }
        };
        Ok(listed.into_iter().map(described).collect())
    }

    /// Gives the result as text. It fails after `patience` with no sign of progress, and dropping it cancels the call.
    pub async fn call(&self, tool: &str, input: Map<String, Value>, patience: Duration) -> Result<String, Fault> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(input);
        let fault = match call::call(self.service.peer(), request, patience).await {
            Ok(result) => {
                let text = content::bounded(&self.explainer.hide(&content::text(&result)));
                return if result["isError"] == true { Err(Fault::new(FaultKind::Tool, text)) } else { Ok(text) };
            }
            Err(fault) => fault,
        };
        Err(self.explainer.explain(fault).await)
    }

    /// Whether the server has said, since they were last listed, that its tools changed.
    pub fn is_stale(&self) -> bool {
        self.news.stale.load(Ordering::SeqCst)
    }

    /// Waits for the server to say so. It is for one waiter.
    pub async fn tools_changed(&self) {
        self.news.tools.notified().await;
    }

    pub fn has_ended(&self) -> bool {
        self.service.is_closed() || self.service.peer().is_transport_closed()
    }
}

/// The outer error is that there was nobody to greet.
async fn greet(
    net: &Net,
    server: &Server,
    listener: Listener,
    lifecycle: ClientLifecycleMode,
    program: &mut Option<Program>,
) -> Result<Result<RunningService<RoleClient, Listener>, ClientInitializeError>, Fault> {
    match server {
        Server::Program(command) => {
            let Started { child, stdin, stdout, stderr } =
                whittle_programs::spawn(command).map_err(|error| Fault::unreachable(error.message))?;
            *program = Some(Program::watch(child, stderr));
            let broken = |cause| Fault::unreachable(format!("Whittle could not talk to it: {cause}."));
            let pipes = (ChildStdout::from_std(stdout).map_err(broken)?, ChildStdin::from_std(stdin).map_err(broken)?);
            Ok(listener.serve_with_lifecycle(pipes, lifecycle).await)
        }
        Server::Http { url, headers, tokens } => {
            let client = net.client(url, HTTP_SILENCE).map_err(|fault| Fault::of_network(&fault))?;
            let config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers.clone());
            Ok(if let Some(manager) = tokens.manager(url).await? {
                let transport = StreamableHttpClientTransport::with_client(AuthClient::new(client, manager), config);
                listener.serve_with_lifecycle(transport, lifecycle).await
            } else {
                listener
                    .serve_with_lifecycle(StreamableHttpClientTransport::with_client(client, config), lifecycle)
                    .await
            })
        }
    }
}

/// Makes what a server says fit to show.
struct Explainer {
    secrets: Scrubber,
    tokens: Option<Tokens>,
    program: Option<Program>,
}

impl Explainer {
    fn hide(&self, text: &str) -> String {
        let tokens = self.tokens.iter().flat_map(Tokens::secrets);
        tokens.fold(self.secrets.text(text), |text, token| text.replace(&token, "[secret]"))
    }

    fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_within(field)),
            _ => {}
        }
    }

    async fn explain(&self, mut fault: Fault) -> Fault {
        if let Some(program) = self.program.as_ref().filter(|_| fault.kind != FaultKind::Tool) {
            if fault.kind == FaultKind::Unreachable
                && let Some(ending) = program.ending().await
            {
                fault.message = ending;
            }
            fault.stderr = program.last_words(|text| self.hide(text));
        }
        fault.message = content::bounded(&self.hide(&fault.message));
        fault
    }
}

#[derive(Default)]
struct News {
    stale: AtomicBool,
    tools: Notify,
}

/// It claims no capability, so no server can run a model or question the person through Whittle.
struct Listener(Arc<News>);

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("whittle", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.stale.store(true, Ordering::SeqCst);
        self.0.tools.notify_one();
    }
}
