//! The providers that Whittle knows by name: where they are, and what their keys look like.

use reqwest::Url;
use whittle_net::is_loopback;
use whittle_store::{Code, Error, Result, config::BaseUrl};

use crate::{Environment, Location, RouteForm, RouteKind, RoutePreset, route::key_variable};

pub(crate) struct Preset {
    pub name: &'static str,
    pub title: &'static str,
    pub kind: RouteKind,
    pub url: &'static str,
    /// Overrides `url`.
    url_variable: &'static str,
    /// Empty for a server on this machine, which needs no key.
    pub key_prefixes: &'static [&'static str],
}

pub(crate) const OLLAMA: Preset = Preset {
    name: "ollama",
    title: "Ollama",
    kind: RouteKind::Ollama,
    url: "http://127.0.0.1:11434",
    url_variable: "OLLAMA_HOST",
    key_prefixes: &[],
};

pub(crate) const OPENROUTER: Preset = Preset {
    name: "openrouter",
    title: "OpenRouter",
    kind: RouteKind::OpenaiCompatible,
    url: "https://openrouter.ai/api/v1",
    url_variable: "OPENROUTER_BASE_URL",
    key_prefixes: &["sk-or-"],
};

pub(crate) const ANTHROPIC: Preset = Preset {
    name: "anthropic",
    title: "Anthropic",
    kind: RouteKind::Anthropic,
    url: "https://api.anthropic.com",
    url_variable: "ANTHROPIC_BASE_URL",
    key_prefixes: &["sk-ant-"],
};

pub(crate) const PRESETS: &[Preset] = &[
    ANTHROPIC,
    Preset {
        name: "openai",
        title: "OpenAI",
        kind: RouteKind::Openai,
        url: "https://api.openai.com/v1",
        url_variable: "OPENAI_BASE_URL",
        // Not a bare `sk-`: many providers use that, and a wrong guess would hand the key to a stranger.
        key_prefixes: &["sk-proj-", "sk-svcacct-"],
    },
    Preset {
        name: "gemini",
        title: "Gemini",
        kind: RouteKind::Gemini,
        url: "https://generativelanguage.googleapis.com",
        url_variable: "GOOGLE_GEMINI_BASE_URL",
        key_prefixes: &["AIza"],
    },
    OPENROUTER,
    OLLAMA,
    Preset {
        name: "lmstudio",
        title: "LM Studio",
        kind: RouteKind::OpenaiCompatible,
        url: "http://127.0.0.1:1234/v1",
        url_variable: "LMSTUDIO_BASE_URL",
        key_prefixes: &[],
    },
];

impl Preset {
    pub fn needs_key(&self) -> bool {
        !self.key_prefixes.is_empty()
    }

    pub fn base_url(&self, environment: &Environment) -> Result<BaseUrl> {
        let url = match environment.get(self.url_variable) {
            Some(host) if self.kind == RouteKind::Ollama => ollama_url(host).unwrap_or_default(),
            chosen => chosen.unwrap_or(self.url).to_owned(),
        };
        BaseUrl::try_from(url).map_err(|error| Error::new(Code::Config, format!("Mend {}. {error}", self.url_variable)))
    }

    pub fn form(&self, environment: &Environment) -> Result<RouteForm> {
        let url = self.base_url(environment)?;
        let location = if !self.needs_key() && is_loopback(url.url()) { Location::Local } else { Location::Cloud };
        Ok(RouteForm { name: self.name.into(), kind: self.kind, base_url: Some(url.as_str().into()), location })
    }

    pub fn summary(&self, environment: &Environment) -> Result<RoutePreset> {
        Ok(RoutePreset {
            title: self.title.into(),
            route: self.form(environment)?,
            needs_key: self.needs_key(),
            key_variable: key_variable(self.name),
            key_prefixes: self.key_prefixes.iter().map(|&prefix| prefix.into()).collect(),
        })
    }
}

/// The person's own installed program, which has its own login and address.
pub(crate) fn claude_code() -> RoutePreset {
    let route =
        RouteForm { name: "claude".into(), kind: RouteKind::ClaudeCode, base_url: None, location: Location::Cloud };
    RoutePreset {
        title: "Claude Code".into(),
        route,
        needs_key: false,
        key_variable: String::new(),
        key_prefixes: Vec::new(),
    }
}

/// `OLLAMA_HOST` may leave out the scheme, the host or the port, and often holds the address that the server binds.
fn ollama_url(host: &str) -> Option<String> {
    let host = host.trim_matches(['"', '\'']);
    let has_port = host.rsplit_once(':').is_some_and(|(_, rest)| !rest.ends_with(']'));
    let text = match host {
        _ if host.contains("://") => host.to_owned(),
        _ if host.starts_with(':') => format!("http://127.0.0.1{host}"),
        _ if has_port => format!("http://{host}"),
        _ => format!("http://{}:11434", host.trim_end_matches('/')),
    };
    let mut url = Url::parse(&text).ok()?;
    if matches!(url.host_str(), Some("0.0.0.0" | "[::]")) {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollama_host_is_read_as_ollama_reads_it() {
        for (host, url, location) in [
            ("0.0.0.0", "http://127.0.0.1:11434", Location::Local),
            (":9", "http://127.0.0.1:9", Location::Local),
            ("[::1]", "http://[::1]:11434", Location::Local),
            ("\"localhost:9\"", "http://localhost:9", Location::Local),
            ("https://gpu.example.com/", "https://gpu.example.com", Location::Cloud),
        ] {
            let form = OLLAMA.form(&Environment::only([("OLLAMA_HOST", host)])).unwrap();
            assert_eq!((form.base_url.as_deref(), form.location), (Some(url), location));
        }
        assert!(OLLAMA.form(&Environment::only([("OLLAMA_HOST", "a b")])).unwrap_err().message.contains("OLLAMA_HOST"));
    }
}
