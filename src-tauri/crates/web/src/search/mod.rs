//! One search, on whichever engine is chosen. A failed engine never falls back to another.

mod brave;
mod duckduckgo;
mod searxng;

use std::{collections::HashSet, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::{WebPermit, WebTarget};
use whittle_net::{Fetch, FetchError, Fetched, Guard, Limits, Secret};
use whittle_store::{Code, Error, Result, keychain::Key};

use crate::{Asker, SearchEngine, Web, address, quote, settings::Endpoint};

/// Brave's limits, which are the lowest of the three.
const LONGEST_QUERY: usize = 400;
const MOST_WORDS: usize = 50;
const MOST_HITS: usize = 6;
const LIMITS: Limits = Limits { time: Duration::from_secs(20), bytes: 2 << 20 };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "WebHit")]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "WebResults")]
pub struct Results {
    /// As it was sent.
    pub query: String,
    pub hits: Vec<Hit>,
}

impl Results {
    /// For a model.
    pub fn quoted(&self) -> String {
        let hits = self.hits.iter().map(|Hit { title, url, snippet }| format!("{title}\n{url}\n{snippet}"));
        match self.hits.is_empty() {
            true => "Nothing was found. Try other words.".into(),
            false => quote::untrusted(&hits.collect::<Vec<_>>().join("\n\n")),
        }
    }
}

impl Web {
    pub fn search(&self, asker: Asker<'_>, query: &str) -> Result<Results> {
        let (config, query) = (self.config_if_on()?, plain(query)?);
        let endpoint = &Endpoint::of(&config)?;
        let key = self.key(endpoint)?.map(|(key, _)| key);
        let guard = if config.url.is_some() { &self.own_server } else { &self.surroundings.guard };
        let target = WebTarget::Search { query: &query, engine: &endpoint.described() };
        let found = self.send(asker, &config, target, async |permit| {
            let search = Search { _permit: permit, guard, endpoint, query: &query, key: key.as_ref() };
            match endpoint.engine {
                SearchEngine::Duckduckgo => duckduckgo::search(&search).await,
                SearchEngine::Searxng => searxng::search(&search).await,
                SearchEngine::Brave => brave::search(&search).await,
            }
        })?;
        let mut listed = HashSet::new();
        let hits = found.into_iter().filter_map(|hit| {
            let url = address(&hit.url).ok().filter(|url| listed.insert(url.clone()))?.into();
            Some(Hit { title: quote::line(&hit.title, 120), url, snippet: quote::line(&hit.snippet, 300) })
        });
        Ok(Results { hits: hits.take(MOST_HITS).collect(), query })
    }
}

/// The query with nothing that a card would hide. A word that begins with `!` would send it on to another site.
fn plain(query: &str) -> Result<String> {
    let visible = quote::visible(query);
    let words = visible.split_whitespace().map(|word| word.trim_start_matches('!')).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    match words.join(" ") {
        query if query.is_empty() => Err(Error::new(Code::Invalid, "Give some words to search for.")),
        query if query.chars().count() > LONGEST_QUERY || words.len() > MOST_WORDS => {
            let message = format!("A query may have {LONGEST_QUERY} characters and {MOST_WORDS} words. Use fewer.");
            Err(Error::new(Code::Limit, message))
        }
        query => Ok(query),
    }
}

struct Search<'a> {
    _permit: &'a WebPermit,
    guard: &'a Guard,
    endpoint: &'a Endpoint,
    query: &'a str,
    key: Option<&'a Key>,
}

impl Search<'_> {
    fn for_json(&self, parameters: &[(&str, &str)]) -> Fetch {
        let mut url = self.endpoint.url.clone();
        url.query_pairs_mut().append_pair("q", self.query).extend_pairs(parameters);
        Fetch { headers: vec![("accept".into(), "application/json".into())], ..Fetch::get(url) }
    }

    /// No redirect takes the query to another site than the one that the person was shown.
    async fn fetch(&self, fetch: Fetch, secrets: &[Secret]) -> Result<Fetched> {
        let fetched = self.guard.fetch(fetch, std::slice::from_ref(&self.endpoint.site), secrets, LIMITS).await;
        fetched.map_err(|error| match error {
            FetchError::RedirectNotGranted { .. } | FetchError::Redirect { .. } => {
                self.failed(Code::Unavailable, "redirects elsewhere. Check its address in Settings")
            }
            error => Error::new(Code::Unavailable, error.to_string()),
        })
    }

    fn failed(&self, code: Code, what: &str) -> Error {
        Error::new(code, format!("{} {what}.", self.endpoint.name()))
    }

    fn not_understood(&self, fetched: &Fetched) -> Error {
        let what = match fetched.status {
            200..300 => "sent something other than results. Check its address, or choose another engine".into(),
            status @ 500.. => format!("failed, with status {status}. Try again later"),
            status => format!("answered with status {status}. Check its address, or choose another engine"),
        };
        self.failed(Code::Unavailable, &what)
    }
}

/// Reads a JSON list of results, whose snippets are under `snippet`.
fn hits(list: &serde_json::Value, snippet: &str, text: impl Fn(&str) -> String) -> Vec<Hit> {
    let hit = |one: &serde_json::Value| {
        let field = |name: &str| one[name].as_str().unwrap_or_default();
        Hit { title: text(field("title")), url: field("url").into(), snippet: text(field(snippet)) }
    };
    list.as_array().into_iter().flatten().map(hit).collect()
}
