//! Keeps the routing policy of a restored root from being wider than the one that it replaces.

use std::fs;

use super::{Config, Location, Route, RouteName};
use crate::{Classification, Error, Result, Root, Store};

impl Config {
    /// Gives the routes that lost something. A root that has no config yet has taken nothing back.
    pub fn narrow_restored(restored: &Store, present: &Root) -> Result<Vec<String>> {
        keep_local_routing(present, &restored.root)?;
        // With a config that cannot be read, nothing is sent.
        let Some(then) = Self::load(&restored.root).ok().filter(|_| present.config().exists()) else {
            return Ok(Vec::new());
        };
        let now = Self::load(present).ok();
        let route_now = |name: &RouteName| now.as_ref()?.routes.get(name);
        // A server on this machine that the person has since found to forward, under whatever name, kind or spelling.
        let is_forwarding = |(_, route): &(&RouteName, &Route)| {
            let is_twin =
                |other: &Route| is_same(other, route) || port(other).is_some_and(|it| Some(it) == port(route));
            let is_cloud_twin = |other: &Route| other.location == Location::Cloud && is_twin(other);
            route.location == Location::Local && now.as_ref().is_some_and(|now| now.routes.values().any(is_cloud_twin))
        };
        let forwarding: Vec<_> = then.routes.iter().filter(is_forwarding).collect();
        let mut narrowed: Vec<_> = forwarding.iter().map(|(name, _)| (*name).clone()).collect();
        let mut lists = Vec::new();
        for classification in [Classification::LowSensitive, Classification::Internal] {
            let is_open = |config: &Config| {
                classification == Classification::LowSensitive && !config.policy.contains_key(&classification)
            };
            if now.as_ref().is_some_and(is_open) {
                continue;
            }
            let listed = |config: &Config| config.policy.get(&classification).map(|policy| policy.allow.clone());
            let before =
                if is_open(&then) { then.routes.keys().cloned().collect() } else { listed(&then).unwrap_or_default() };
            let allowed_now = now.as_ref().and_then(listed).unwrap_or_default();
            let (kept, dropped): (Vec<_>, Vec<_>) = before.into_iter().partition(|name| {
                allowed_now.contains(name)
                    && then.routes.get(name).zip(route_now(name)).is_some_and(|(a, b)| is_same(a, b))
            });
            if is_open(&then) || !dropped.is_empty() {
                lists.push((classification, kept));
            }
            let is_cloud = |name: &RouteName| then.routes.get(name).is_some_and(|it| it.location == Location::Cloud);
            narrowed.extend(dropped.into_iter().filter(is_cloud));
        }
        let (switches, has_lost_collector) = taken_back(&then, &now.clone().unwrap_or_default());
        if !lists.is_empty() || !forwarding.is_empty() || !switches.is_empty() || has_lost_collector {
            Self::edit(restored, |editor| {
                switches.iter().for_each(|(section, key)| editor.set_key(section, key, Some(false)));
                if has_lost_collector {
                    editor.set_key("otlp", "endpoint", None::<bool>);
                }
                lists.iter().for_each(|(classification, allow)| editor.set_allow(*classification, allow));
                for (name, route) in forwarding {
                    editor.set_route(name, &Route { location: Location::Cloud, ..route.clone() });
                }
                Ok(())
            })?;
        }
        narrowed.sort();
        narrowed.dedup();
        Ok(narrowed.iter().map(|name| name.as_str().to_owned()).collect())
    }
}

/// The switches that let more out and have since been turned off, and whether runs no longer go to that collector.
fn taken_back(then: &Config, now: &Config) -> (Vec<(&'static str, &'static str)>, bool) {
    let switches = [
        (("memory", "on"), then.memory.on && !now.memory.on),
        (("web", "on"), then.web.on && !now.web.on),
        (("otlp", "prompts"), then.otlp.prompts && !now.otlp.prompts),
        (("claude_code", "own_settings"), then.claude_code.own_settings && !now.claude_code.own_settings),
    ];
    let turned_off = switches.into_iter().filter_map(|(setting, is_off)| is_off.then_some(setting));
    (turned_off.collect(), then.otlp.endpoint.is_some() && then.otlp.endpoint != now.otlp.endpoint)
}

/// Only one that is written out, as 443 says nothing of whose server it is.
fn port(route: &Route) -> Option<u16> {
    route.base_url.as_ref()?.url().port()
}

/// A name alone says nothing: it may since have been pointed at another server.
fn is_same(one: &Route, other: &Route) -> bool {
    one.kind == other.kind && one.base_url == other.base_url
}

/// Where the machine has no file of its own, the backup's stays, as it can only narrow.
fn keep_local_routing(present: &Root, restored: &Root) -> Result<()> {
    let (from, to) = (present.local_routing(), restored.local_routing());
    if fs::symlink_metadata(&from).is_err() {
        return Ok(());
    }
    fs::remove_file(&to).ok();
    if let Ok(target) = fs::read_link(&from) {
        return whittle_platform::files::link(target, &to).map_err(Error::file("keep", &from));
    }
    let copied = fs::read(&from).and_then(|bytes| fs::write(&to, bytes));
    copied.and_then(|()| fs::File::options().write(true).open(&to)?.sync_all()).map_err(Error::file("keep", &from))
}
