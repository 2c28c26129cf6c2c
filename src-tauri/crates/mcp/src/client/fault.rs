//! Why a server gave no result, as a kind to branch on and a sentence for the person.

use std::time::Duration;

use rmcp::{
    service::{ClientInitializeError, ServiceError},
    transport::{DynamicTransportError, auth::AuthError, streamable_http_client::StreamableHttpError},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ConnectionFaultKind")]
pub enum FaultKind {
    /// It could not be started or reached, or it broke off.
    Unreachable,
    /// It hung.
    Silent,
    /// It wants a sign-in, or rejects the header that it was given.
    SignedOut,
    /// The server is well, and this is the tool's own error.
    Tool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ConnectionFault")]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    /// The last that its program wrote to standard error, with secrets hidden.
    pub stderr: Option<String>,
    /// The server's `WWW-Authenticate`, which says where to sign in.
    #[serde(skip)]
    pub challenge: Option<String>,
}

const BROKE_OFF: &str = "It broke off before it answered. Check that it is running, then try again.";
const NOT_MCP: &str = "It answered, but not as an MCP server does. Check its command or address.";

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), stderr: None, challenge: None }
    }

    pub fn unreachable(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Unreachable, message)
    }

    pub(super) fn silent(patience: Duration) -> Self {
        let message = format!("It did not answer within {} seconds. Try again.", patience.as_secs());
        Self::new(FaultKind::Silent, message)
    }

    fn signed_out(challenge: Option<&str>) -> Self {
        let message = "It does not know who you are. Sign in, or give it a header with a valid key.";
        Self { challenge: challenge.map(Into::into), ..Self::new(FaultKind::SignedOut, message) }
    }

    pub(super) fn of_network(fault: &whittle_net::Fault) -> Self {
        Self::unreachable(format!("It could not be reached: {fault}. Check its address, and that it is running."))
    }

    pub(super) fn of_greeting(error: &ClientInitializeError) -> Self {
        use ClientInitializeError::*;
        match error {
            TransportError { error, .. } => Self::of_transport(error),
            ConnectionClosed(_) => Self::unreachable(BROKE_OFF),
            JsonRpcError(error) => Self::unreachable(format!("It refused to begin: {}", error.message)),
            NoCompatibleProtocolVersion { .. } => {
                Self::unreachable("It speaks no version of MCP that Whittle knows. Update it, or Whittle.")
            }
            _ => Self::unreachable(NOT_MCP),
        }
    }

    pub(super) fn of_request(error: &ServiceError) -> Self {
        use ServiceError::*;
        match error {
            McpError(error) => Self::new(FaultKind::Tool, error.message.clone()),
            Timeout { timeout } => Self::silent(*timeout),
            TransportSend(error) => Self::of_transport(error),
            TransportClosed | Cancelled { .. } => Self::unreachable(BROKE_OFF),
            ResponseTooLarge { max_line_length } => Self::too_large(*max_line_length),
            ListPaginationExceeded { .. } => Self::unreachable("Its list of tools has no end. Update it."),
            _ => Self::new(FaultKind::Tool, "Its answer is of a kind that Whittle cannot read."),
        }
    }

    pub(super) fn of_sign_in(error: &AuthError) -> Self {
        use AuthError::*;
        match error {
            AuthorizationRequired | TokenExpired | TokenRefreshRejected(_) => Self::signed_out(None),
            HttpError(error) => Self::of_network(&error.into()),
            DiscoveryRequestFailed { .. } | AuthorizationServersUnavailable { .. } | TokenRefreshFailed(_) => {
                Self::unreachable("Its sign-in service could not be reached. Check that it is running, then try again.")
            }
            NoAuthorizationSupport | RegistrationFailed(_) => Self::new(
                FaultKind::SignedOut,
                "It does not let Whittle register for a sign-in. Give it an Authorization header with a key instead.",
            ),
            CredentialStoreError(message) => Self::unreachable(message),
            _ => Self::new(FaultKind::SignedOut, format!("The sign-in failed. {error}.")),
        }
    }

    fn too_large(bytes: usize) -> Self {
        Self::new(FaultKind::Tool, format!("Its answer is larger than {} MB. Ask for less at a time.", bytes >> 20))
    }

    fn of_transport(error: &DynamicTransportError) -> Self {
        use StreamableHttpError::*;
        let Some(error) = error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() else {
            return Self::unreachable(BROKE_OFF);
        };
        match error {
            AuthRequired(refusal) => Self::signed_out(Some(&refusal.www_authenticate_header)),
            InsufficientScope(refusal) => Self::signed_out(Some(&refusal.www_authenticate_header)),
            Auth(error) => Self::of_sign_in(error),
            Client(error) => Self::of_network(&error.into()),
            HttpStatus(error) => Self::of_status(error.status),
            // rmcp gives the other statuses only as text, such as "HTTP 401 Unauthorized: …".
            UnexpectedServerResponse(text) => {
                let status = text.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)?.parse().ok());
                status.map_or_else(|| Self::unreachable(NOT_MCP), Self::of_status)
            }
            ResponseBodyTooLarge { max_size } => Self::too_large(*max_size),
            ReservedHeaderConflict(name) => Self::unreachable(format!("MCP sets the header {name} itself. Remove it.")),
            UnexpectedContentType(_) | Deserialize(_) => Self::unreachable(NOT_MCP),
            _ => Self::unreachable(BROKE_OFF),
        }
    }

    fn of_status(status: u16) -> Self {
        let advice = match status {
            401 | 403 => return Self::signed_out(None),
            300..=399 => "Whittle follows no redirect, so give the address that it leads to.",
            404 | 405 => {
                "Check the address. Whittle needs the streamable HTTP one, which usually ends in /mcp, not /sse."
            }
            429 => "It has had too many requests. Try again later.",
            500.. => "The fault is the server's. Try again later.",
            _ => "Check its address and its headers.",
        };
        Self::unreachable(format!("It answered with HTTP {status}. {advice}"))
    }
}
