//! One request to the collector, and what the OTLP specification makes of each answer.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822};
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use serde_json::Value;
use whittle_net::{Body, Fault, Net};
use whittle_store::config::BaseUrl;

const PATH: &str = "/v1/traces";
/// The specification's default, for the whole request.
const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REASON_CHARACTERS: usize = 300;

pub(super) enum Outcome {
    /// It may have rejected some spans, or added a warning. Neither is sent again.
    Taken {
        remark: Option<String>,
    },
    Refused {
        why: String,
    },
    TryAgain {
        why: String,
        after: Option<Duration>,
    },
}

pub(super) async fn post(net: &Net, endpoint: &BaseUrl, body: String, now: Timestamp) -> Outcome {
    let url = format!("{}{PATH}", endpoint.as_str().trim_end_matches(PATH));
    let sent = async {
        let request = net.client(endpoint.url(), TIMEOUT)?.post(url).timeout(TIMEOUT);
        request.header(CONTENT_TYPE, "application/json").body(body).send().await.map_err(|error| Fault::from(&error))
    };
    let response = match sent.await {
        Ok(response) => response,
        Err(fault) => {
            return Outcome::TryAgain { why: format!("Could not reach the collector: {fault}."), after: None };
        }
    };
    let status = response.status();
    let after = response.headers().get(RETRY_AFTER).and_then(|value| retry_after(value.to_str().ok()?, now));
    let answer: Value = serde_json::from_str(&Body::new(response).text().await.unwrap_or_default()).unwrap_or_default();
    if status.is_success() {
        return Outcome::Taken { remark: remark(&answer["partialSuccess"]) };
    }
    let why = format!("The collector answered {status}{}", reason(&answer["message"]));
    match status.as_u16() {
        429 | 502 | 503 | 504 => Outcome::TryAgain { why, after },
        _ => Outcome::Refused { why },
    }
}

fn remark(partial: &Value) -> Option<String> {
    let (rejected, message) = (&partial["rejectedSpans"], &partial["errorMessage"]);
    match rejected.as_u64().or_else(|| rejected.as_str()?.parse().ok()).unwrap_or(0) {
        0 if message.as_str().is_none_or(str::is_empty) => None,
        0 => Some(format!("The collector warned{}", reason(message))),
        spans => Some(format!("The collector rejected {spans} of the spans{}", reason(message))),
    }
}

/// The end of a sentence.
fn reason(message: &Value) -> String {
    match message.as_str().filter(|message| !message.is_empty()) {
        Some(message) => format!(": {}", message.chars().take(MAX_REASON_CHARACTERS).collect::<String>()),
        None => ".".into(),
    }
}

/// In seconds, or as a date.
fn retry_after(text: &str, now: Timestamp) -> Option<Duration> {
    let until =
        || Some(rfc2822::parse(text).ok()?.timestamp().as_second().saturating_sub(now.as_second()).max(0) as u64);
    text.trim().parse().ok().or_else(until).map(Duration::from_secs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2027-03-15T09:00:00Z".parse().unwrap();
        let seconds = |text| retry_after(text, now).map(|wait| wait.as_secs());
        assert_eq!(seconds("120"), Some(120));
        assert_eq!(seconds("Mon, 15 Mar 2027 09:00:30 GMT"), Some(30));
        assert_eq!(seconds("Mon, 15 Mar 2027 08:00:00 GMT"), Some(0));
        assert_eq!(seconds("soon"), None);
    }
}
