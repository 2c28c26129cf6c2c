//! The policy's two files as one set of rules: `config.toml` allows, and `routing.local.toml` can only take away.

use whittle_store::{
    Classification::{self, Internal, LowSensitive, PrivateSensitive},
    Code, Error, Result, Root,
    config::{Config, LocalRouting, Narrowing, RouteName},
};

use super::RoutingRule;
use crate::{Location, Machine, ModelId};

/// Least sensitive first.
pub(crate) const CLASSIFICATIONS: [Classification; 3] = [LowSensitive, Internal, PrivateSensitive];

pub(crate) struct Rules {
    pub config: Config,
    local: LocalRouting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Private,
    Unlisted,
    /// By this classification's table in `routing.local.toml`.
    Narrowed(Classification),
}

impl Rules {
    /// Rules with a mistake in them are not guessed at: there are none, so nothing is sent.
    pub fn load(root: &Root, config: Config) -> Result<Self> {
        let rules = Self { config, local: LocalRouting::load(root)?.unwrap_or_default() };
        let in_config = rules.config_mistake().map(|mistake| (root.config(), mistake));
        match in_config.or_else(|| Some((root.local_routing(), rules.local_mistake()?))) {
            Some((path, mistake)) => {
                Err(Error::new(Code::Config, format!("{}: {mistake}. Until then nothing is sent.", path.display())))
            }
            None => Ok(rules),
        }
    }

    pub fn judge(&self, classification: Classification, route: &str, at: Location) -> Result<RoutingRule, Refusal> {
        let rule = configured(&self.config, classification, route, at)?;
        let rules_out = |narrowing: &Narrowing| {
            narrowing.allow.as_ref().is_some_and(|allow| !names(allow, route))
                || at == Location::Cloud && narrowing.cloud == Some(false)
        };
        // Raising a classification is free, so it must not be a way to a cloud route that a lower one has lost.
        let mut tables =
            self.narrowings(classification).filter(|(under, _)| at == Location::Cloud || *under == classification);
        tables.find(|(_, narrowing)| rules_out(narrowing)).map_or(Ok(rule), |(under, _)| Err(Refusal::Narrowed(under)))
    }

    /// A client is a cloud route that no list names, so it is out wherever cloud routes are narrowed.
    pub fn admits_clients(&self, classification: Classification) -> bool {
        let admits = |it: &Narrowing| it.mcp.unwrap_or(it.allow.is_none() && it.cloud != Some(false));
        classification != PrivateSensitive && self.narrowings(classification).all(|(_, narrowing)| admits(narrowing))
    }

    pub fn narrows(&self, classification: Classification) -> bool {
        self.narrowings(classification).next().is_some()
    }

    pub fn machine(&self) -> Option<Machine> {
        self.local.machine
    }

    /// The classification's own table, and those of the less sensitive ones.
    fn narrowings(&self, classification: Classification) -> impl Iterator<Item = (Classification, &Narrowing)> {
        self.local.policy.range(..=classification).map(|(under, narrowing)| (*under, narrowing))
    }

    fn config_mistake(&self) -> Option<String> {
        let default = self.config.models.default.as_ref().map(ModelId::route);
        if let Some(name) = default.filter(|name| !self.config.routes.contains_key(*name)) {
            return Some(format!("the default model is on {name}, and there is no such route. Choose another model"));
        }
        self.config.policy.iter().find_map(|(&under, policy)| self.list_mistake(under, &policy.allow))
    }

    fn local_mistake(&self) -> Option<String> {
        self.local.policy.iter().find_map(|(&under, narrowing)| {
            let Narrowing { allow, cloud, mcp } = narrowing;
            if *narrowing == Narrowing::default() {
                return Some(format!("[policy.{under}] is empty. Give it `allow`, `cloud` or `mcp`, or remove it"));
            }
            if under == PrivateSensitive && [cloud, mcp].contains(&&Some(true)) {
                let key = if *cloud == Some(true) { "cloud" } else { "mcp" };
                return Some(format!("{under} never leaves this machine. Remove `{key} = true` from [policy.{under}]"));
            }
            self.list_mistake(under, allow.as_ref()?)
        })
    }

    /// The first name on a list that is no route, or that would widen the policy.
    fn list_mistake(&self, under: Classification, allow: &[RouteName]) -> Option<String> {
        allow.iter().map(RouteName::as_str).find_map(|name| {
            let Some(route) = self.config.routes.get(name) else {
                return Some(format!("[policy.{under}] allows {name}, and there is no such route. Mend the name, or remove it"));
            };
            Some(match configured(&self.config, under, name, route.location).err()? {
                Refusal::Private => {
                    format!("[policy.{under}] allows {name}, a cloud route, but {under} never leaves this machine. Remove it")
                }
                _ => format!(
                    "[policy.{under}] allows {name}, which config.toml does not, and this file can only narrow the \
                     policy. Remove it here, or allow it there"
                ),
            })
        })
    }
}

/// What `config.toml` alone says.
fn configured(
    config: &Config,
    classification: Classification,
    route: &str,
    at: Location,
) -> Result<RoutingRule, Refusal> {
    let listed = config.policy.get(&classification).map(|policy| names(&policy.allow, route));
    match (at, classification, listed) {
        (Location::Local, ..) => Ok(RoutingRule::Local),
        (_, PrivateSensitive, _) => Err(Refusal::Private),
        (_, LowSensitive, None) => Ok(RoutingRule::Open),
        (_, LowSensitive, Some(true)) => Ok(RoutingRule::Listed),
        (_, Internal, Some(true)) => Ok(RoutingRule::Confirmed),
        _ => Err(Refusal::Unlisted),
    }
}

fn names(allow: &[RouteName], route: &str) -> bool {
    allow.iter().any(|name| name.as_str() == route)
}
