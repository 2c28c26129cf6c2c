//! One call of a tool, kept alive only by its own progress. The library's `call_tool` takes no timeout of that kind.

use std::time::Duration;

use rmcp::{
    model::{
        CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientRequest, RequestId, ServerResult,
    },
    service::{Peer, PeerRequestOptions, RoleClient, ServiceError},
};
use serde_json::{Value, json};
use tokio::{runtime::Handle, time::timeout};

use super::Fault;

/// Progress keeps a call alive, but not for ever.
const LONGEST_CALL: Duration = Duration::from_secs(30 * 60);
/// A server may answer with only a state to call it again with.
const MOST_ROUNDS: usize = 10;
const BETWEEN_ROUNDS: Duration = Duration::from_millis(250);

pub async fn call(
    peer: &Peer<RoleClient>,
    mut params: CallToolRequestParams,
    patience: Duration,
) -> Result<Value, Fault> {
    let rounds = async {
        for _ in 0..MOST_ROUNDS {
            match round(peer, params.clone(), patience).await? {
                ServerResult::CallToolResult(result) => return Ok(json!(result)),
                ServerResult::InputRequiredResult(more)
                    if more.request_state.is_some() && more.input_requests.iter().all(|asked| asked.is_empty()) =>
                {
                    params.request_state = more.request_state;
                    tokio::time::sleep(BETWEEN_ROUNDS).await;
                }
                other if is_bare(&json!(other)) => return Ok(json!({ "content": [] })),
                _ => break,
            }
        }
        Err(ServiceError::UnexpectedResponse)
    };
    let answer = timeout(LONGEST_CALL, rounds).await.map_err(|_| Fault::silent(LONGEST_CALL))?;
    answer.map_err(|error| Fault::of_request(&error))
}

/// Some servers leave `content` out when there is none.
fn is_bare(result: &Value) -> bool {
    result.as_object().is_some_and(|fields| fields.iter().all(|(name, value)| name == "_meta" || value == "complete"))
}

async fn round(
    peer: &Peer<RoleClient>,
    params: CallToolRequestParams,
    patience: Duration,
) -> Result<ServerResult, ServiceError> {
    let request = ClientRequest::CallToolRequest(CallToolRequest::new(params));
    let options = PeerRequestOptions::with_timeout(patience).reset_timeout_on_progress();
    let sent = peer.send_cancellable_request(request, options).await?;
    let mut awaited = Awaited { peer: peer.clone(), runtime: Handle::current(), id: Some(sent.id.clone()) };
    let answer = sent.await_response().await;
    awaited.id = None;
    answer
}

/// Tells the server of a call that is dropped before its answer.
struct Awaited {
    peer: Peer<RoleClient>,
    runtime: Handle,
    id: Option<RequestId>,
}

impl Drop for Awaited {
    fn drop(&mut self) {
        if let Some(id) = self.id.take() {
            let peer = self.peer.clone();
            self.runtime
                .spawn(async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await });
        }
    }
}
