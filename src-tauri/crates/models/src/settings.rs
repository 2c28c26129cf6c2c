//! What Settings and the first run show of routes, keys and the policy.

use futures::future::join_all;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::config::ModelTier;
use whittle_store::{
    Classification, Error,
    config::{self, Config, LocalRouting},
};

use crate::{
    Location, Machine, ModelId, Models, RouteKind,
    policy::{CLASSIFICATIONS, Refusal, Rules},
    presets::{PRESETS, claude_code},
    route::{Route, key_variable},
};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelSettings {
    pub routes: Vec<RouteSummary>,
    pub presets: Vec<RoutePreset>,
    pub default_model: Option<ModelId>,
    pub voice_model: Option<ModelId>,
    /// Lightest first.
    pub tiers: Vec<TierModel>,
    /// One for each classification, least sensitive first.
    pub policies: Vec<PolicySummary>,
    pub config_path: String,
    /// While `config.toml` is unreadable there are no routes, and nothing can be saved.
    pub config_error: Option<Error>,
    /// Whether Claude Code, as an actor in Ask, loads the person's own hooks, skills and servers.
    pub claude_code_own_settings: bool,
    pub local_routing_path: String,
    pub has_local_routing: bool,
    pub machine: Option<Machine>,
    /// A mistake in the policy, in either file. While there is one, nothing is sent.
    pub policy_error: Option<Error>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TierModel {
    pub tier: ModelTier,
    pub model: Option<ModelId>,
}

/// A route as the person fills it in. What is left out takes the kind's default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct RouteForm {
    pub name: String,
    pub kind: RouteKind,
    pub base_url: Option<String>,
    pub location: Location,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RouteSummary {
    pub name: String,
    pub kind: RouteKind,
    pub base_url: String,
    pub location: Location,
    pub key: KeyStatus,
    /// The environment variable that is read when the keychain has no key.
    pub key_variable: String,
    /// Why the route cannot be used as it stands, and how to mend that.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeyStatus {
    /// The keychain has not answered yet. A config change is announced when it does.
    Checking,
    Keychain,
    Environment,
    Missing,
    /// There is none, and the route may well work without.
    NotNeeded,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoutePreset {
    pub title: String,
    pub route: RouteForm,
    pub needs_key: bool,
    pub key_variable: String,
    /// How this provider's keys begin, by which a pasted key is recognised.
    pub key_prefixes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PolicySummary {
    pub classification: Classification,
    /// Every route that may be used: the local ones, and the cloud ones that the policy allows.
    pub allowed: Vec<String>,
    /// The routes that the config allows and `routing.local.toml` takes away.
    pub narrowed: Vec<String>,
    /// The local Ollama routes whose cloud models may be used too.
    pub forwarded: Vec<String>,
    /// Whether MCP clients may be shown it. For `internal`, each also needs the person's yes.
    pub clients: bool,
    /// The routes that the config names for it, if it has a list.
    pub allow: Option<Vec<String>>,
}

/// A route that could be set up with no typing.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RouteOffer {
    pub title: String,
    /// What was found, such as "ANTHROPIC_API_KEY is set".
    pub detail: String,
    pub route: RouteForm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedModel {
    pub id: ModelId,
    pub title: String,
    /// A local Ollama can list models that run in its maker's cloud.
    pub location: Location,
    /// True of the one that a first run would choose.
    pub recommended: bool,
}

/// What the routing policy would say, to show before anything is sent.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RoutingPreview {
    /// None when none was asked for and there is no default.
    pub model: Option<ModelId>,
    pub location: Option<Location>,
    pub classification: Classification,
    pub verdict: RoutingVerdict,
    /// For any verdict but `allowed`: why, and the next move.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RoutingVerdict {
    Allowed,
    /// Allowed once the person has said yes for this conversation.
    Confirm,
    Denied,
    /// There is no model to use, or the config is unreadable.
    Unconfigured,
}

impl Models {
    /// Waits for nothing: a key that the keychain has yet to be asked about is [`KeyStatus::Checking`].
    pub fn settings(&self) -> ModelSettings {
        let loaded = self.config();
        let config_error = loaded.as_ref().err().cloned();
        let config = loaded.unwrap_or_default();
        let root = &self.store.root;
        let (rules, local) = (Rules::load(root, config.clone()), LocalRouting::load(root));
        let policy_error = rules.as_ref().err().cloned();
        let rules = rules.ok().filter(|_| config_error.is_none());
        ModelSettings {
            routes: config.routes.iter().map(|(name, route)| self.route_summary(name.as_str(), route)).collect(),
            presets: PRESETS
                .iter()
                .flat_map(|preset| preset.summary(&self.environment))
                .chain([claude_code()])
                .collect(),
            policies: CLASSIFICATIONS
                .map(|classification| self.policy_summary(&config, rules.as_ref(), classification))
                .into(),
            tiers: ModelTier::ALL.map(|tier| TierModel { tier, model: config.models.of_tier(tier).cloned() }).into(),
            default_model: config.models.default,
            voice_model: config.models.voice,
            config_path: root.config().display().to_string(),
            config_error,
            claude_code_own_settings: config.claude_code.own_settings,
            local_routing_path: root.local_routing().display().to_string(),
            has_local_routing: local != Ok(None),
            machine: local.ok().flatten().and_then(|local| local.machine),
            policy_error,
        }
    }

    /// The settings once the keychain has answered, or has been given up on.
    pub async fn checked_settings(&self) -> ModelSettings {
        let routes = self.usable_routes(&self.config().unwrap_or_default());
        join_all(routes.iter().map(|route| self.key(route))).await;
        self.settings()
    }

    fn usable_routes(&self, config: &Config) -> Vec<Route> {
        config.routes.iter().flat_map(|(name, route)| Route::resolve(name.as_str(), route, &self.environment)).collect()
    }

    fn route_summary(&self, name: &str, saved: &config::Route) -> RouteSummary {
        let (base_url, key_variable, (key, problem)) = match Route::resolve(name, saved, &self.environment) {
            Ok(route) => (Some(route.base_url.clone()), route.key_variable.clone(), self.key_status(&route)),
            Err(error) => (saved.base_url.clone(), key_variable(name), (KeyStatus::NotNeeded, Some(error.message))),
        };
        let base_url = base_url.map(|url| url.as_str().to_owned()).unwrap_or_default();
        RouteSummary {
            name: name.into(),
            kind: saved.kind,
            base_url,
            location: saved.location,
            key,
            key_variable,
            problem,
        }
    }

    fn policy_summary(&self, config: &Config, rules: Option<&Rules>, classification: Classification) -> PolicySummary {
        let (mut allowed, mut narrowed, mut forwarded) = (Vec::new(), Vec::new(), Vec::new());
        for route in self.usable_routes(config) {
            let may_forward = route.kind == RouteKind::Ollama && route.location == Location::Local;
            if may_forward && rules.is_some_and(|it| it.judge(classification, &route.name, Location::Cloud).is_ok()) {
                forwarded.push(route.name.clone());
            }
            match rules.map(|rules| rules.judge(classification, &route.name, route.location)) {
                Some(Ok(_)) => allowed.push(route.name),
                Some(Err(Refusal::Narrowed(_))) => narrowed.push(route.name),
                _ => {}
            }
        }
        let clients = rules.is_some_and(|rules| rules.admits_clients(classification));
        let named = |policy: &config::Policy| policy.allow.iter().map(|name| name.as_str().to_owned()).collect();
        PolicySummary {
            classification,
            allowed,
            narrowed,
            forwarded,
            clients,
            allow: config.policy.get(&classification).map(named),
        }
    }
}
