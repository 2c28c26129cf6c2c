//! Reads a provider's error. Providers share no codes for the cases that matter most, so this is the one place
//! that matches on their words.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822};
use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

use super::Link;
use crate::{ModelError, ModelId};

/// Gemini says these with a 400.
const BAD_KEY: &[&str] = &["api_key_invalid", "api key not valid", "api key expired", "authentication_error"];
/// Not "exceeded your current quota", which Gemini also says of a limit that lifts within the minute.
const QUOTA: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_error",
    "spend_limit",
    "usage_limit_exceeded",
    "credit balance is too low",
    "api usage limits",
    "perday",
    "per-day",
    "limit: 0,",
];
const OVERSIZED: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "prompt too long",
    "exceeds the maximum number of tokens",
    "request too large",
];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "support tool use",
    "tools is not supported",
    "tools are not supported",
    "tool calling is not supported",
    "function calling is not enabled",
    "--enable-auto-tool-choice",
    "requires --jinja",
];
/// Errors inside a stream, so with no status, that another attempt would only meet again.
const LASTING: &[&str] =
    &["invalid_request", "invalid_prompt", "permission_error", "not_found_error", "_policy", "data_residency"];
const DETAIL_CHARS: usize = 300;

impl Link<'_> {
    /// `status` is `None` for an error inside a stream that began well.
    pub(super) fn refusal(
        &self,
        status: Option<StatusCode>,
        headers: &HeaderMap,
        body: &str,
        model: Option<&ModelId>,
    ) -> ModelError {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let json = json.get(0).or(json.get("response")).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        let code = status.map(|status| status.as_u16().into()).or(error["code"].as_u64());
        let lower = if error.is_null() { body.to_lowercase() } else { error.to_string().to_lowercase() };
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));

        // OpenRouter's own message only says that the provider behind it failed.
        let said =
            [error, &error["metadata"]["raw"], &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        // Mistral, like other FastAPI servers, lists the fields that it refuses.
        let refused = [&error["message"]["detail"][0], &error["detail"][0]]
            .into_iter()
            .find_map(|field| Some(format!("{} at {}", field["msg"].as_str()?, field["loc"])));
        let said = said.or(refused.as_deref()).unwrap_or(if body.trim_start().starts_with('<') { "" } else { body });
        let detail = match (self.quote(said), code) {
            (said, Some(code)) if said.is_empty() => format!("HTTP {code}"),
            (said, Some(code)) => format!("{said} (HTTP {code})"),
            (said, None) => said,
        };
        let route = self.route.name.clone();
        let retry_after = retry_after(headers, error, self.models.store.clock.now());
        // OpenRouter's 402 for too many paid calls at once passes, unlike its 402 for spent credit.
        let is_crowded = retry_after.is_some() && says(&["in_flight_budget"]);
        let is_passing = match headers.get("x-should-retry").and_then(|value| value.to_str().ok()?.parse().ok()) {
            Some(as_told) => as_told,
            None => is_crowded || code.map_or(!says(LASTING), |code| matches!(code, 408 | 409 | 429 | 500..600)),
        };
        match (code, model.cloned()) {
            // A local Ollama has its own login for its cloud models, which no key replaces.
            _ if code == Some(401) && json["signin_url"].is_string() => ModelError::Key(format!(
                "The Ollama of route {route} is not signed in. Run `ollama signin`, then retry."
            )),
            _ if code == Some(401) || says(BAD_KEY) => self.models.rejected(self.route, self.key.as_ref()),
            (Some(300..400), _) => ModelError::Provider {
                route,
                detail: format!("it redirects elsewhere ({detail}), which is never followed"),
            },
            _ if !is_crowded && (code == Some(402) || says(QUOTA)) => ModelError::Quota { route, detail },
            (_, Some(model)) if code == Some(413) || says(OVERSIZED) => ModelError::Oversized { model, detail },
            (_, Some(model)) if says(NO_TOOLS) => ModelError::NoTools { model },
            _ if is_passing => {
                let wait = retry_after.filter(|wait| wait.as_secs() > 0);
                let asked = wait.map(|wait| format!(", and asks for a wait of {} s", wait.as_secs()));
                ModelError::Busy { route, detail: detail + &asked.unwrap_or_default(), retry_after }
            }
            _ if status == Some(StatusCode::NOT_FOUND) && self.route.may_lack_version() => {
                let base = self.route.base_url.as_str();
                let detail = format!("{detail}. Its base URL may lack /v1, so try {base}/v1");
                ModelError::Provider { route, detail }
            }
            _ => ModelError::Provider { route, detail },
        }
    }

    /// A provider's words, fit to show: one short line, without the key.
    pub(super) fn quote(&self, said: &str) -> String {
        let said = self.key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key.reveal(), "[key]"));
        let line: String = said.chars().map(|c| if c.is_control() { ' ' } else { c }).take(DETAIL_CHARS).collect();
        line.trim().trim_end_matches('.').to_owned()
    }
}

/// `Retry-After` in seconds or as a date, its millisecond twin, or the delay that Gemini puts in the body.
fn retry_after(headers: &HeaderMap, error: &Value, now: Timestamp) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim_end_matches('s').parse().ok()?).ok();
    let until = |date| Some(rfc2822::parse(date).ok()?.timestamp().duration_since(now).try_into().unwrap_or_default());
    let milliseconds = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    milliseconds
        .or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| until(text))))
        .or_else(|| error["details"].as_array()?.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?)))
}
