//! The Brave Search API.

use std::time::Duration;

use serde_json::Value;
use whittle_net::{Fetched, Secret, SecretPlace};
use whittle_store::{Code, Result};

use super::{Hit, Search, hits};
use crate::{header, html};

/// In seconds. It is enough for the limit on requests a second, and the monthly one is not worth waiting for.
const LONGEST_WAIT: u64 = 2;

pub(super) async fn search(search: &Search<'_>) -> Result<Vec<Hit>> {
    let place = || SecretPlace::Header { name: "x-subscription-token".into(), prefix: String::new() };
    let key = Vec::from_iter(search.key.map(|key| Secret { place: place(), value: key.reveal().into() }));
    let request = search.for_json(&[("count", "10"), ("result_filter", "web"), ("text_decorations", "false")]);
    let mut fetched = search.fetch(request.clone(), &key).await?;
    if fetched.status == 429 && wait(&fetched) <= LONGEST_WAIT {
        tokio::time::sleep(Duration::from_secs(wait(&fetched))).await;
        fetched = search.fetch(request, &key).await?;
    }
    let body: Value = serde_json::from_slice(&fetched.body).unwrap_or_default();
    let (code, what) = match (fetched.status, body["error"]["code"].as_str().unwrap_or_default()) {
        // With nothing found there is no `web` at all.
        (200, _) if body["type"] == "search" => return Ok(hits(&body["web"]["results"], "description", html::text)),
        (401 | 403, _) | (_, "SUBSCRIPTION_TOKEN_INVALID") => {
            (Code::Key, "rejected its key. Paste a new one in Settings")
        }
        (_, "OPTION_NOT_IN_PLAN") => {
            (Code::Key, "has no web search in this key's plan. Paste a key of its Search plan")
        }
        (429, _) if wait(&fetched) <= LONGEST_WAIT => (Code::Limit, "is getting too many searches. Try again soon"),
        (402 | 429, _) => (Code::Limit, "has no searches left in this key's plan. Raise it, or choose another engine"),
        _ => return Err(search.not_understood(&fetched)),
    };
    Err(search.failed(code, what))
}

/// Each header has a number for each window, such as `0, 1500` for the second and the month. A limit of 0 is none.
fn wait(fetched: &Fetched) -> u64 {
    let numbers = |name| header(fetched, name).split(',').map(|number| number.trim().parse::<u64>().ok());
    let windows = numbers("x-ratelimit-limit").zip(numbers("x-ratelimit-remaining")).zip(numbers("x-ratelimit-reset"));
    let spent = windows.filter(|((limit, left), _)| *limit != Some(0) && *left == Some(0));
    spent.filter_map(|(_, reset)| reset).max().unwrap_or(1)
}
