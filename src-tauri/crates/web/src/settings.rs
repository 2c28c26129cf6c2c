//! Which engine searches, where it answers, and its key.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;
use whittle_net::Site;
use whittle_store::{
    Change, Code, Error, Result,
    config::{self, BaseUrl, Config},
    keychain::Key,
};

use crate::{SearchEngine, Web};

pub const KEY_VARIABLE: &str = "BRAVE_API_KEY";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WebSettings {
    pub on: bool,
    pub engine: SearchEngine,
    /// The address that the person gave, if they gave one.
    pub url: Option<String>,
    /// Who gets the queries, as a question names them.
    pub sent_to: Option<String>,
    /// Where the key is, if the engine needs one and has one.
    pub key: Option<WebKey>,
    /// What stops a search, and how to mend it.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WebKey {
    Keychain,
    Environment,
}

/// An engine, where it answers.
pub(crate) struct Endpoint {
    pub engine: SearchEngine,
    pub url: Url,
    pub site: Site,
}

impl Endpoint {
    pub fn of(config: &config::Web) -> Result<Self> {
        let (usual, path) = match config.engine {
            SearchEngine::Duckduckgo => (Some("https://html.duckduckgo.com"), "/html/"),
            SearchEngine::Searxng => (None, "/search"),
            SearchEngine::Brave => (Some("https://api.search.brave.com"), "/res/v1/web/search"),
        };
        let invalid = |message: &str| Error::new(Code::Config, message).on_field("url");
        let base = config.url.as_ref().map(BaseUrl::as_str).or(usual);
        let base =
            base.ok_or_else(|| invalid("SearXNG needs the address of its server, such as http://127.0.0.1:8888."))?;
        // People paste the address of the search itself as often as that of the server.
        let base = base.strip_suffix(path.trim_end_matches('/')).filter(|rest| !rest.ends_with('/')).unwrap_or(base);
        let url =
            Url::parse(&format!("{base}{path}")).map_err(|cause| invalid(&format!("Mend the address: {cause}.")))?;
        let site = Site::of(&url).map_err(|cause| invalid(&cause.to_string()))?;
        Ok(Self { engine: config.engine, url, site })
    }

    pub fn name(&self) -> &'static str {
        match self.engine {
            SearchEngine::Duckduckgo => "DuckDuckGo",
            SearchEngine::Searxng => "SearXNG",
            SearchEngine::Brave => "Brave Search",
        }
    }

    pub fn described(&self) -> String {
        format!("{} ({})", self.name(), self.site)
    }
}

impl Web {
    /// With Brave it asks the keychain, which can block.
    pub fn settings(&self) -> Result<WebSettings> {
        let config = self.config()?;
        let endpoint = Endpoint::of(&config);
        let key = endpoint.as_ref().map_err(Error::clone).and_then(|endpoint| self.key(endpoint));
        Ok(WebSettings {
            on: config.on,
            engine: config.engine,
            url: config.url.as_ref().map(|url| url.as_str().to_owned()),
            sent_to: endpoint.ok().map(|endpoint| endpoint.described()),
            problem: key.as_ref().err().map(|error| error.message.clone()),
            key: key.ok().flatten().map(|(_, kept)| kept),
        })
    }

    pub fn turn(&self, on: bool) -> Result<()> {
        Config::edit(&self.store, |editor| {
            editor.set_key("web", "on", Some(on));
            Ok(())
        })
    }

    /// With no `url`, the engine is at its usual address.
    pub fn choose(&self, engine: SearchEngine, url: Option<String>) -> Result<()> {
        let url = url.map(|url| url.trim().to_owned()).filter(|url| !url.is_empty()).map(BaseUrl::try_from);
        let url = url.transpose().map_err(|error| error.on_field("url"))?;
        Endpoint::of(&config::Web { on: true, engine, url: url.clone() })?;
        Config::edit(&self.store, |editor| {
            editor.set_key("web", "engine", serde_json::json!(engine).as_str());
            editor.set_key("web", "url", url.as_ref().map(BaseUrl::as_str));
            Ok(())
        })
    }

    /// For the engine that is chosen now. `None` forgets it.
    pub fn set_key(&self, key: Option<Key>) -> Result<()> {
        let endpoint = Endpoint::of(&self.config()?)?;
        if endpoint.engine != SearchEngine::Brave {
            let message = format!("{} needs no key. Choose Brave Search first.", endpoint.name());
            return Err(Error::new(Code::Conflict, message));
        }
        let stored = self.surroundings.keychain.set(&self.account(&endpoint), key);
        stored.map_err(|cause| Error::new(Code::Unavailable, cause.advice(KEY_VARIABLE)).on_field("key"))?;
        self.store.changes.announce(Change::Config);
        Ok(())
    }

    pub(crate) fn key(&self, endpoint: &Endpoint) -> Result<Option<(Key, WebKey)>> {
        if endpoint.engine != SearchEngine::Brave {
            return Ok(None);
        }
        let advice = match (self.surroundings.keychain.get(&self.account(endpoint)), &self.surroundings.key) {
            (Ok(Some(key)), _) => return Ok(Some((key, WebKey::Keychain))),
            (_, Some(key)) => return Ok(Some((key.clone(), WebKey::Environment))),
            (Ok(None), None) => "Paste one in Settings, or run `whittle web key`.".into(),
            (Err(cause), None) => cause.advice(KEY_VARIABLE),
        };
        Err(Error::new(Code::Key, format!("Brave Search needs a key. {advice}")))
    }

    /// A stored key belongs to one server, so a changed address never receives it.
    fn account(&self, endpoint: &Endpoint) -> String {
        format!("web search at {} in {}", endpoint.url.origin().ascii_serialization(), self.store.root.path().display())
    }
}
