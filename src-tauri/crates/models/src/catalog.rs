//! The models that a route serves, and the one to start with.

use std::{cmp::Reverse, time::Duration};

use futures::future::join_all;
use serde_json::Value;
use whittle_store::Result;

use crate::{
    Key, ListedModel, ModelError, ModelId, Models, RouteKind,
    route::Route,
    wire::{Link, ollama},
};

const LIST_WITHIN: Duration = Duration::from_secs(20);
/// The largest page that Anthropic and Gemini serve.
const PAGE_SIZE: &str = "1000";
const MAX_PAGES: usize = 50;
/// As Anthropic, Gemini, OpenRouter, vLLM, Groq and Mistral name a model's context.
const WINDOW_FIELDS: &[&str] =
    &["max_input_tokens", "inputTokenLimit", "context_length", "max_model_len", "context_window", "max_context_length"];
/// These are listed beside chat models, with nothing but their names to tell them apart.
const NOT_FOR_CHAT: &[&str] = &[
    "embed",
    "rerank",
    "whisper",
    "tts",
    "transcribe",
    "dall-e",
    "-image",
    "-audio",
    "realtime",
    "moderation",
    "sora-",
];
const FOR_VOICE: &[&str] = &["whisper", "transcribe", "voxtral", "parakeet"];
/// These hear only a live stream, or need to be told how to tell speakers apart.
const NOT_FOR_FILES: &[&str] = &["realtime", "live", "diarize", "tts"];
/// Capable at a middling price, and on Gemini within the free tier. Best first.
const FAMILIES: &[&str] = &["claude-sonnet-", "gpt-", "-flash"];
/// Variants that are too small, too dear or too special to be a default.
const VARIANTS: &[&str] = &["mini", "nano", "lite", "pro", "codex", "chat", "search", "preview", "exp", "oss", "live"];

/// Claude Code lists no models. These are its own names for the newest of each size.
const CLAUDE_CODE: [(&str, &str); 5] =
    [("sonnet", "Sonnet"), ("default", "Its default"), ("opus", "Opus"), ("haiku", "Haiku"), ("fable", "Fable")];

impl Models {
    /// Sorted by name. Each route is asked apart, so a stalled one delays no other.
    pub async fn list(&self, route: &str) -> Result<Vec<ListedModel>> {
        let route = Route::named(route, &self.config()?, &self.environment)?;
        Ok(self.catalog(&route, self.key(&route).await?).await?)
    }

    /// The route's models that turn speech into text, by name.
    pub async fn list_for_voice(&self, route: &str) -> Result<Vec<ListedModel>> {
        let route = Route::named(route, &self.config()?, &self.environment)?;
        route.check_hearing()?;
        let link = Link::new(self, &route, self.key(&route).await?)?;
        let stalled = ModelError::Silence { route: route.name.clone(), after: LIST_WITHIN };
        let listed = tokio::time::timeout(LIST_WITHIN, pages(&link, hears)).await.unwrap_or(Err(stalled))?;
        Ok(by_name(self.listings(&route, listed)))
    }

    pub(crate) async fn catalog(&self, route: &Route, key: Option<Key>) -> Result<Vec<ListedModel>, ModelError> {
        let link = Link::new(self, route, key)?;
        let stalled = ModelError::Silence { route: route.name.clone(), after: LIST_WITHIN };
        let fetch = async {
            if route.kind == RouteKind::ClaudeCode {
                let entry = |(name, title): (&str, &str)| {
                    Some(Entry {
                        id: format!("{}:{name}", route.name).parse().ok()?,
                        title: title.into(),
                        is_leaving: false,
                    })
                };
                return Ok(CLAUDE_CODE.into_iter().filter_map(entry).collect());
            }
            let listed = pages(&link, chats).await?;
            Ok(if route.kind == RouteKind::Ollama { installed(&link, listed).await } else { by_family(listed) })
        };
        let ranked: Vec<Entry> = tokio::time::timeout(LIST_WITHIN, fetch).await.unwrap_or(Err(stalled))?;
        let mut models = self.listings(route, ranked);
        // Someone who chose a local route is not to be handed a cloud model.
        if let Some(best) = models.iter_mut().find(|model| model.location == route.location) {
            best.recommended = true;
        }
        Ok(by_name(models))
    }

    fn listings(&self, route: &Route, entries: Vec<Entry>) -> Vec<ListedModel> {
        let listing = |Entry { id, title, .. }| ListedModel {
            location: self.location_of(route, &id),
            id,
            title,
            recommended: false,
        };
        entries.into_iter().map(listing).collect()
    }
}

fn by_name(mut models: Vec<ListedModel>) -> Vec<ListedModel> {
    models.sort_by_cached_key(|model| model.id.as_str().to_lowercase());
    models.dedup_by(|a, b| a.id == b.id);
    models
}

/// Whether a listed model, of this name, does the job in hand.
type Suits = fn(&str, &Value) -> bool;

fn chats(name: &str, item: &Value) -> bool {
    item["supportedGenerationMethods"].as_array().is_none_or(|methods| methods.contains(&"generateContent".into()))
        && item["capabilities"]["completion_chat"] != false
        && !NOT_FOR_CHAT.iter().any(|word| name.contains(word))
}

fn hears(name: &str, _: &Value) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| name.to_lowercase().contains(word));
    has(FOR_VOICE) && !has(NOT_FOR_FILES)
}

struct Entry {
    id: ModelId,
    title: String,
    /// Its provider has deprecated it, and may refuse it to a new customer.
    is_leaving: bool,
}

async fn pages(link: &Link<'_>, suits: Suits) -> Result<Vec<Entry>, ModelError> {
    let (path, list, size, after) = match link.route.kind {
        RouteKind::Anthropic => ("models", "data", Some("limit"), "after_id"),
        RouteKind::Gemini => ("models", "models", Some("pageSize"), "pageToken"),
        RouteKind::Ollama => ("tags", "models", None, ""),
        _ => ("models", "data", None, ""),
    };
    let (mut entries, mut cursor) = (Vec::new(), None::<String>);
    for _ in 0..MAX_PAGES {
        let query: Vec<_> =
            [size.zip(Some(PAGE_SIZE)), Some(after).zip(cursor.as_deref())].into_iter().flatten().collect();
        let page = link.get(path, &query).await?;
        // Some compatible servers answer with a bare list, and Ollama with null for an empty one.
        // Gemini leaves an empty list out.
        let is_bare = page.is_array() || link.route.kind == RouteKind::Gemini && page.is_object();
        let items = page.get(list).or(is_bare.then_some(&page)).ok_or_else(|| link.route.stranger())?;
        entries.extend(items.as_array().into_iter().flatten().filter_map(|item| entry(link, item, suits)));
        let next = if page["has_more"] == true { &page["last_id"] } else { &page["nextPageToken"] };
        cursor = next.as_str().filter(|next| size.is_some() && !next.is_empty()).map(str::to_owned);
        if cursor.is_none() {
            return Ok(entries);
        }
    }
    Err(ModelError::Provider { route: link.route.name.clone(), detail: "its list of models never ends".into() })
}

fn entry(link: &Link<'_>, item: &Value, suits: Suits) -> Option<Entry> {
    let name = item["id"].as_str().or_else(|| Some(item["name"].as_str()?.trim_start_matches("models/")))?;
    let is_leaving = item["lifecycle"] == "deprecated" || item["deprecation"].is_string();
    let title = item["display_name"].as_str().or(item["displayName"].as_str()).unwrap_or(name);
    let id = format!("{}:{name}", link.route.name).parse().ok()?;
    link.models.note_window(&id, WINDOW_FIELDS.iter().find_map(|field| item[field].as_u64()));
    (suits(name, item) && item["lifecycle"] != "retired").then(|| Entry { id, title: title.to_owned(), is_leaving })
}

/// Best first: the newest plain model of a known family. No model is named here, so the choice does not go stale.
fn by_family(mut entries: Vec<Entry>) -> Vec<Entry> {
    let merit = |name: &str| {
        let family = FAMILIES.iter().position(|family| name.contains(family))?;
        let is_variant = name.split(['-', ':']).any(|word| VARIANTS.contains(&word));
        let numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        // A longer run of digits is a date.
        let version: Vec<u8> = numbers.take_while(|digits| digits.len() < 3).flat_map(str::parse).collect();
        Some((!is_variant, Reverse(family), version, Reverse(name.len())))
    };
    entries.sort_by_cached_key(|entry| (entry.is_leaving, Reverse(merit(entry.id.model()))));
    entries
}

/// Best first: models that can call tools, each group newest first, as Ollama lists them.
async fn installed(link: &Link<'_>, entries: Vec<Entry>) -> Vec<Entry> {
    let cards = join_all(entries.iter().map(|entry| ollama::card(link, &entry.id))).await;
    let mut models: Vec<_> = cards.into_iter().map(Result::unwrap_or_default).zip(entries).collect();
    models.retain(|(card, _)| card.can("completion"));
    models.sort_by_key(|(card, _)| !card.can("tools"));
    models.into_iter().map(|(_, entry)| entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_plain_model_of_a_known_family_comes_first() {
        for (names, best) in [
            ("claude-opus-5 claude-sonnet-4-20250514 claude-sonnet-4-6 claude-haiku-4-5", "claude-sonnet-4-6"),
            ("o3 gpt-4-0613 gpt-5.4-2026-03-05 gpt-5.4 gpt-5.5-mini gpt-5.5-pro gpt-4o", "gpt-5.4"),
            ("gemma-3 gemini-2.5-pro gemini-2.5-flash gemini-3.5-flash gemini-3.8-flash-lite", "gemini-3.5-flash"),
            ("openai/gpt-5.4 anthropic/claude-sonnet-4.5 x/y", "anthropic/claude-sonnet-4.5"),
            ("zeta alpha", "zeta"),
        ] {
            let entry =
                |name| Entry { id: format!("route:{name}").parse().unwrap(), title: String::new(), is_leaving: false };
            assert_eq!(by_family(names.split(' ').map(entry).collect())[0].id.model(), best);
        }
    }
}
