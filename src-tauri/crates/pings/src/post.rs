//! One try at sending a message to a channel. It blocks.

use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use whittle_net::{Body, Fault, Net};

use crate::{Pings, Service, address::Address, channels::Stored, services::Answer, wording::Message};

/// Longer than `Net` waits to connect, so that a time-out says whether anything was sent.
const TIMEOUT: Duration = Duration::from_secs(20);

impl Pings {
    pub(crate) fn post(&self, channel: &Stored, message: &Message) -> Answer {
        let not_now = |why| Answer::NotNow { why, wait: None };
        let address = match self.address(channel) {
            Ok(Some(address)) => address,
            Ok(None) => {
                return Answer::Refused("The keychain no longer has its address. Add the channel again.".into());
            }
            Err(cause) => return not_now(format!("{cause}.")),
        };
        let service = channel.service;
        // Messages are hours apart, so no runtime or connection is kept between them.
        let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime,
            Err(cause) => return not_now(format!("Whittle could not start to send: {cause}.")),
        };
        runtime.block_on(exchange(service, &address, message)).unwrap_or_else(|fault| match fault {
            Fault::Unreachable(_) => not_now(format!("Couldn't reach {service}: {fault}.")),
            _ => Answer::Unsure(format!("{service} gave no answer: {fault}.")),
        })
    }
}

async fn exchange(service: Service, address: &Address, message: &Message) -> Result<Answer, Fault> {
    let (url, body) = service.request(&address.url, message);
    let mut request = Net::default().client(&url, TIMEOUT)?.post(url).timeout(TIMEOUT).json(&body);
    if let Some(token) = &address.token {
        request = request.bearer_auth(token.reveal());
    }
    let response = request.send().await.map_err(|error| Fault::from(&error.without_url()))?;
    let wait = response.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.trim().parse().ok());
    Ok(service.answer(response.status(), &Body::new(response).text().await?, wait))
}
