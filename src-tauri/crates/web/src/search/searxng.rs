//! A SearXNG server's JSON.

use serde_json::Value;
use whittle_store::{Code, Result};

use super::{Hit, Search, hits};

pub(super) async fn search(search: &Search<'_>) -> Result<Vec<Hit>> {
    let fetched = search.fetch(search.for_json(&[("format", "json")]), &[]).await?;
    let body: Value = serde_json::from_slice(&fetched.body).unwrap_or_default();
    let found = hits(&body["results"], "content", str::to_owned);
    let (code, what) = match fetched.status {
        200 if found.is_empty() && !body["unresponsive_engines"][0].is_null() => {
            (Code::Unavailable, "found nothing, and some of its own engines did not answer. Try again later")
        }
        200 if body["results"].is_array() => return Ok(found),
        403 => (Code::Config, "does not give JSON. Add json to search.formats in its settings.yml"),
        429 => (Code::Limit, "turned the search away. Add this machine to pass_ip in its limiter.toml"),
        _ => return Err(search.not_understood(&fetched)),
    };
    Err(search.failed(code, what))
}
