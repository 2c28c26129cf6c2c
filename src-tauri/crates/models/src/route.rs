//! A route of the config, with its defaults filled in and checked, ready to be used.

use std::time::Duration;

use whittle_net::is_loopback;
use whittle_store::{
    Code, Error, Result,
    config::{self, BaseUrl, Config, RouteName},
};

use crate::{
    Environment, Location, RouteForm, RouteKind,
    presets::{ANTHROPIC, OLLAMA, OPENROUTER, PRESETS, Preset},
};

/// Long enough for a local model to load and read its prompt, or for a cloud model to think.
const SILENCE_SECONDS: u32 = 300;

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub name: String,
    pub kind: RouteKind,
    pub base_url: BaseUrl,
    /// The address is not the provider's own.
    pub is_redirected: bool,
    pub location: Location,
    pub num_ctx: Option<u32>,
    pub silence: Duration,
    pub key_variable: String,
    pub needs_key: bool,
    pub is_openrouter: bool,
    /// It is this machine's Ollama, spoken to by another provider's wire.
    pub hides_ollama: bool,
}

impl Route {
    pub fn named(name: &str, config: &Config, environment: &Environment) -> Result<Self> {
        let route = config.routes.get(name).ok_or_else(|| no_route(name))?;
        Self::resolve(name, route, environment)
    }

    pub fn resolve(name: &str, route: &config::Route, environment: &Environment) -> Result<Self> {
        let unusable = |field, why: &str| Error::new(Code::Config, format!("Route {name} {why}")).on_field(field);
        let provider = match route.kind {
            // Its own settings can send it anywhere.
            RouteKind::ClaudeCode if route.location == Location::Local => {
                return Err(unusable("location", "uses Claude Code, which is never local. Mark it cloud."));
            }
            RouteKind::ClaudeCode => Some(&ANTHROPIC),
            RouteKind::OpenaiCompatible => None,
            kind => PRESETS.iter().find(|preset| preset.kind == kind),
        };
        let namesake = PRESETS.iter().find(|preset| preset.kind == route.kind && preset.name == name);
        let base_url = match (&route.base_url, provider.or(namesake)) {
            (Some(url), _) => url.clone(),
            (None, Some(preset)) => preset.base_url(environment)?,
            (None, None) => return Err(unusable("baseUrl", "needs a base URL, such as http://127.0.0.1:8080/v1.")),
        };
        // Otherwise one word in the config would be the override that private_sensitive does not have.
        if route.location == Location::Local && !is_loopback(base_url.url()) {
            let why = format!("is marked local, but {} is not on this machine. Mark it cloud.", base_url.as_str());
            return Err(unusable("location", &why));
        }
        let is_openrouter = provider.is_none() && (name == OPENROUTER.name || base_url.as_str() == OPENROUTER.url);
        let provider = if is_openrouter { Some(&OPENROUTER) } else { provider };
        let is_on_port_of = |ollama: BaseUrl| ollama.url().port() == base_url.url().port();
        let hides_ollama = route.kind != RouteKind::Ollama
            && route.location == Location::Local
            && [environment, &Environment::default()].into_iter().flat_map(|it| OLLAMA.base_url(it)).any(is_on_port_of);
        Ok(Self {
            name: name.to_owned(),
            kind: route.kind,
            is_redirected: provider.is_none_or(|preset| preset.url != base_url.as_str()),
            base_url,
            location: route.location,
            num_ctx: route.num_ctx.map(u32::from),
            silence: Duration::from_secs(route.silence_seconds.map_or(SILENCE_SECONDS, u32::from).into()),
            key_variable: key_variable(provider.map_or(name, |preset| preset.name)),
            needs_key: route.kind != RouteKind::ClaudeCode && provider.is_some_and(Preset::needs_key),
            is_openrouter,
            hides_ollama,
        })
    }

    /// Open models can leave a tool call in their text. The providers' own never do, so there it is only text.
    pub fn may_write_calls(&self) -> bool {
        self.location == Location::Local || matches!(self.kind, RouteKind::Ollama | RouteKind::OpenaiCompatible)
    }

    pub fn is_mistral(&self) -> bool {
        self.name == "mistral" || self.base_url.url().host_str().is_some_and(|host| host.ends_with(".mistral.ai"))
    }

    /// The address of one of the provider's calls. Providers' own tools disagree on whether a base URL holds the
    /// version, so both spellings work.
    pub fn endpoint(&self, path: &str) -> String {
        let base = self.base_url.as_str();
        let last = self.base_url.url().path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        match self.kind {
            RouteKind::Anthropic if last != "v1" => format!("{base}/v1/{path}"),
            RouteKind::Openai if last.is_empty() => format!("{base}/v1/{path}"),
            RouteKind::Gemini if !last.starts_with("v1") => format!("{base}/v1beta/{path}"),
            RouteKind::Ollama => format!("{}/api/{path}", base.trim_end_matches("/v1").trim_end_matches("/api")),
            _ => format!("{base}/{path}"),
        }
    }

    /// Nearly every server that speaks as OpenAI does has a version in its path. The other kinds get theirs added.
    pub fn may_lack_version(&self) -> bool {
        let is_version = |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
        self.kind == RouteKind::OpenaiCompatible && !self.base_url.url().path().split('/').any(is_version)
    }
}

impl RouteForm {
    /// The route as the config holds it, and as it would be used.
    pub(crate) fn check(&self, environment: &Environment) -> Result<(RouteName, config::Route, Route)> {
        let name = RouteName::try_from(self.name.trim().to_owned()).map_err(|error| error.on_field("name"))?;
        let base_url = self.base_url.clone().filter(|url| !url.trim().is_empty()).map(BaseUrl::try_from);
        let base_url = base_url.transpose().map_err(|error| error.on_field("baseUrl"))?;
        let Self { kind, location, .. } = *self;
        let saved = config::Route { kind, base_url, location, num_ctx: None, silence_seconds: None };
        let route = Route::resolve(name.as_str(), &saved, environment);
        Ok((name, saved, route.map_err(|error| Error { code: Code::Invalid, ..error })?))
    }
}

/// Most providers name their variable after themselves, so a route called `groq` finds GROQ_API_KEY.
pub(crate) fn key_variable(provider: &str) -> String {
    format!("{}_API_KEY", provider.to_uppercase().replace('-', "_"))
}

pub(crate) fn no_route(name: &str) -> Error {
    Error::new(Code::Config, format!("There is no route called {name:?}. Add it in Settings, or choose another."))
}
