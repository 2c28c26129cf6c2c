//! One request of a client, as the blocking code that serves it sees it.

use rmcp::{
    Peer, RoleServer,
    model::{ClientResult, ElicitRequest, ElicitRequestParams, ElicitationAction, ElicitationSchema, ServerRequest},
    service::{ElicitationMode, PeerRequestOptions, RequestContext},
};
use tokio::runtime::Handle;
use tokio_util::sync::{CancellationToken, DropGuard};

pub struct Visit {
    /// The client's own claim.
    pub client: String,
    /// Whether it can put a question to its user.
    pub prompts: bool,
    peer: Peer<RoleServer>,
    runtime: Handle,
    cancelled: CancellationToken,
    hung_up: CancellationToken,
}

impl Visit {
    pub(crate) fn new(context: &RequestContext<RoleServer>, hung_up: &CancellationToken) -> Self {
        Self {
            client: context.client_info().map(|client| client.name).unwrap_or_default(),
            prompts: context.peer.supported_elicitation_modes().contains(&ElicitationMode::Form),
            peer: context.peer.clone(),
            runtime: Handle::current(),
            cancelled: context.ct.clone(),
            hung_up: hung_up.clone(),
        }
    }

    /// Calls `act` if the client cancels this request or hangs up while the guard is held.
    pub fn when_abandoned(&self, act: impl FnOnce() + Send + 'static) -> DropGuard {
        let (cancelled, hung_up, over) = (self.cancelled.clone(), self.hung_up.clone(), CancellationToken::new());
        let guard = over.clone().drop_guard();
        self.runtime.spawn(async move {
            tokio::select! {
                biased;
                () = over.cancelled() => return,
                () = cancelled.cancelled() => {}
                () = hung_up.cancelled() => {}
            }
            tokio::task::spawn_blocking(act);
        });
        guard
    }

    /// Puts a question to the client's user, until the guard is dropped. `answer` is given yes or no. A prompt that is
    /// dismissed or fails gives nothing.
    pub fn prompt(&self, message: String, answer: impl FnOnce(Option<bool>) + Send + 'static) -> DropGuard {
        let (peer, over) = (self.peer.clone(), CancellationToken::new());
        let guard = over.clone().drop_guard();
        self.runtime.spawn(async move {
            let requested_schema = ElicitationSchema::new(Default::default());
            let form = ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema };
            let request = ServerRequest::ElicitRequest(ElicitRequest::new(form));
            let Ok(mut sent) = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await else {
                return;
            };
            let Some(reply) = over.run_until_cancelled(&mut sent.rx).await else {
                // The client may have gone.
                let _ = sent.cancel(Some("The question is settled.".into())).await;
                return;
            };
            let said = match reply {
                Ok(Ok(ClientResult::ElicitResult(result))) => match result.action {
                    ElicitationAction::Accept => Some(true),
                    ElicitationAction::Decline => Some(false),
                    _ => None,
                },
                _ => None,
            };
            tokio::task::spawn_blocking(move || answer(said));
        });
        guard
    }

    /// Gives a function that tells the client to list the tools again. It outlives the request.
    pub fn announcer(&self) -> impl Fn() + Send + Sync + 'static {
        let (peer, runtime) = (self.peer.clone(), self.runtime.clone());
        move || {
            let peer = peer.clone();
            runtime.spawn(async move { peer.notify_tool_list_changed().await });
        }
    }
}
