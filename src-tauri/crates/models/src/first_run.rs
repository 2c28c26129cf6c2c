//! From nothing to a working default model: what can be offered, and setting it up in one step.

use std::time::Duration;

use whittle_store::{Classification, Code, Error, Result};

use crate::{
    Key, Location, ModelId, Models, RouteForm, RouteKind, RouteOffer,
    presets::{OLLAMA, PRESETS, Preset},
    route::key_variable,
    wire::Link,
};

const PROBE_WITHIN: Duration = Duration::from_secs(3);

impl Models {
    /// A running Ollama and keys in the environment, for routes not yet set up. Nothing leaves this machine.
    pub async fn offers(&self) -> Vec<RouteOffer> {
        let config = self.config().unwrap_or_default();
        let is_new = |preset: &Preset| !config.routes.contains_key(preset.name);
        let ollama = if is_new(&OLLAMA) { self.ollama_offer().await } else { None };
        let keyed = PRESETS.iter().filter(|preset| preset.needs_key() && is_new(preset)).filter_map(|preset| {
            let variable = key_variable(preset.name);
            self.key_in_environment(&variable)?;
            let route = preset.form(&self.environment).ok()?;
            Some(RouteOffer { title: preset.title.into(), detail: format!("{variable} is set"), route })
        });
        ollama.into_iter().chain(keyed).collect()
    }

    async fn ollama_offer(&self) -> Option<RouteOffer> {
        let form = OLLAMA.form(&self.environment).ok().filter(|form| form.location == Location::Local)?;
        let (.., route) = form.check(&self.environment).ok()?;
        let models = tokio::time::timeout(PROBE_WITHIN, self.catalog(&route, None)).await.ok()?.ok()?;
        let detail = match models.iter().find(|model| model.recommended) {
            Some(model) => format!("Running on this machine, with {}", model.title),
            None => "Running on this machine, with no model yet: get one with `ollama pull`".into(),
        };
        Some(RouteOffer { title: OLLAMA.title.into(), detail, route: form })
    }

    /// Takes an offer's or a preset's route, a pasted key, or both. Once the route has listed its models, it is saved
    /// with its key, given the default model and allowed for `internal`. Until then nothing is saved.
    pub async fn set_up(&self, route: Option<RouteForm>, key: Option<Key>) -> Result<ModelId> {
        self.config()?;
        let form = route.map_or_else(|| self.provider_of(key.as_ref()), Ok)?;
        let (name, saved, route) = form.check(&self.environment)?;
        let sent = if key.is_some() { key.clone() } else { self.key(&route).await? };
        if route.is_openrouter {
            // Its list of models is public, so it proves nothing about the key.
            Link::new(self, &route, sent.clone())?.get("key", &[]).await?;
        }
        let models = self.catalog(&route, sent).await?;
        let model = models.into_iter().find(|model| model.recommended).map(|model| model.id).ok_or_else(|| {
            let how = if route.kind == RouteKind::Ollama { "Get one with `ollama pull`" } else { "Load one there" };
            Error::new(Code::Unavailable, format!("Route {} has no model to use. {how}, then try again.", route.name))
        })?;
        if key.is_some() {
            self.store_key(&route, key).await?;
        }
        let default = model.clone();
        self.edit(move |editor| {
            editor.set_route(&name, &saved);
            editor.set_default(&default);
            if saved.location == Location::Cloud {
                let policy = editor.before.policy.get(&Classification::Internal);
                let allow: Vec<_> = policy.into_iter().flat_map(|policy| policy.allow.clone()).chain([name]).collect();
                editor.set_allow(Classification::Internal, &allow);
            }
        })
        .await?;
        self.forget_health(&route.name)?;
        Ok(model)
    }

    /// A key is only ever sent to the provider whose prefix it bears.
    fn provider_of(&self, key: Option<&Key>) -> Result<RouteForm> {
        let bears = |prefix: &&str| key.is_some_and(|key| key.reveal().starts_with(prefix));
        let preset = PRESETS.iter().find(|preset| preset.key_prefixes.iter().any(bears)).ok_or_else(|| {
            Error::new(Code::Invalid, "Whittle cannot tell whose key that is. Choose its provider.").on_field("route")
        })?;
        preset.form(&self.environment)
    }
}
