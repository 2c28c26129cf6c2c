//! One call to a model: the policy, the key, the wire, and retries on the same route and no other.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use whittle_store::{Code, Error};

use crate::{
    Cleared, Location, ModelError, Models, Progress, Reply, Request, RouteKind, calls,
    route::Route,
    wire::{self, Link, Meter, Spent},
};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// A provider that asks for a longer wait is better reported than waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(90);

impl Models {
    /// Streams one reply, and gives what all the attempts cost, however the call ended. Once `cancel` fires, the
    /// connection is dropped and `on` is not called again.
    pub async fn chat(
        &self,
        cleared: &Cleared,
        request: &Request,
        mut on: impl FnMut(Progress) + Send,
        cancel: &CancellationToken,
    ) -> (Result<Reply, ModelError>, Spent) {
        let (mut spent, mut meter) = (Spent::default(), Meter::default());
        let request = Request { messages: calls::answered(&request.messages), ..request.clone() };
        let mut on = |progress| {
            if !cancel.is_cancelled() {
                on(progress);
            }
        };
        let mut is_waiting = false;
        let attempts = async {
            let mut failures = 0;
            loop {
                is_waiting = true;
                let outcome = self.attempt(cleared, &request, &mut meter, &mut on).await;
                is_waiting = false;
                spent.add(&std::mem::take(&mut meter), &request, outcome.is_ok());
                let error = match outcome {
                    Ok(reply) => return Ok(calls::mend(reply, &request.tools, &cleared.route)),
                    Err(error) => error,
                };
                failures += 1;
                let Some((cause, wait)) = retry(&error, failures, cleared.location()) else { return Err(error) };
                on(Progress::Retrying { cause, wait });
                tokio::time::sleep(wait).await;
            }
        };
        let outcome = cancel.run_until_cancelled(attempts).await;
        spent.add(&meter, &request, false);
        // A model that was stopped while it thought has sent nothing yet, and is paid for all the same.
        spent.cut |= is_waiting;
        let outcome = outcome.filter(|_| !cancel.is_cancelled()).unwrap_or(Err(ModelError::Cancelled));
        self.fared(cleared.model().route(), outcome.as_ref().err()).await;
        (outcome, spent)
    }

    async fn attempt(
        &self,
        cleared: &Cleared,
        request: &Request,
        meter: &mut Meter,
        on: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<Reply, ModelError> {
        let route = self.reclear(cleared).map_err(ModelError::Policy)?;
        if request.audio.is_some() {
            route.check_hearing().map_err(ModelError::Policy)?;
        }
        if route.kind == RouteKind::ClaudeCode {
            let message = "An app cannot ask Claude Code. Choose another default model in Settings.";
            return Err(ModelError::Policy(Error::new(Code::Config, message)));
        }
        let link = Link::new(self, &route, self.key(&route).await?)?;
        let model = cleared.model();
        if route.hides_ollama {
            let ollama = Route { kind: RouteKind::Ollama, ..route.clone() };
            match wire::ollama::card(&Link::new(self, &ollama, self.key(&route).await?)?, model).await {
                // Another server has Ollama's port, or there is no such model.
                Ok(_) | Err(ModelError::Provider { .. }) => drop(self.reclear(cleared).map_err(ModelError::Policy)?),
                Err(error) => return Err(error),
            }
        }
        if let Some(audio) = &request.audio {
            return wire::speech::transcribe(&link, model, audio, meter).await;
        }
        if route.kind != RouteKind::Ollama {
            return wire::hosted::chat(&link, model, request, meter, on).await;
        }
        // Only Ollama knows that an innocent name is a copy of a cloud model, so ask it before sending the prompt.
        let card = wire::ollama::card(&link, model).await?;
        self.reclear(cleared).map_err(ModelError::Policy)?;
        wire::ollama::chat(&link, model, &card, request, meter, on).await
    }
}

/// The cause and the wait, if the call is worth another attempt.
fn retry(error: &ModelError, failures: u32, location: Location) -> Option<(String, Duration)> {
    let (cause, attempts, asked) = match error {
        ModelError::Busy { detail, retry_after, .. } => (detail.clone(), 5, *retry_after),
        // Fewer, because each may be paid for.
        ModelError::CutStream { .. } => ("the reply broke off".into(), 3, None),
        // A network comes back by itself. A server on this machine has to be started.
        ModelError::Unreachable { cause, .. } if location == Location::Cloud => (cause.clone(), 3, None),
        _ => return None,
    };
    let backoff = (FIRST_BACKOFF * 2u32.pow(failures - 1)).mul_f64(1.0 + fastrand::f64() / 2.0);
    let wait = asked.unwrap_or(backoff);
    (failures < attempts && wait <= LONGEST_WAIT).then_some((cause, wait))
}
