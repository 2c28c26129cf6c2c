//! Routes, keys and the routing policy.

use whittle_api::commands::*;
use whittle_models::{Key, ListedModel, ModelId, ModelSettings, RouteKind, RouteOffer, RoutingPreview};
use whittle_runner::claude;
use whittle_store::Result;

use super::Session;

impl ModelCommands for Session<'_> {
    fn model_settings(&self, _: GetModelSettings) -> Result<ModelSettings> {
        Ok(self.host.models.settings())
    }

    fn route_offers(&self, _: RouteOffers) -> Result<Vec<RouteOffer>> {
        let mut offers = self.host.runtime.block_on(self.host.models.offers());
        offers.extend(claude::offer(&self.host.models.settings()));
        Ok(offers)
    }

    fn route_models(&self, RouteModels { route }: RouteModels) -> Result<Vec<ListedModel>> {
        self.require_claude_code(&route)?;
        self.host.runtime.block_on(self.host.models.list(&route))
    }

    fn route_set_up(&self, RouteSetUp { route, key }: RouteSetUp) -> Result<ModelId> {
        if route.as_ref().is_some_and(|route| route.kind == RouteKind::ClaudeCode) {
            claude::probe()?;
        }
        self.host.runtime.block_on(self.host.models.set_up(route, key.map(Key::try_from).transpose()?))
    }

    fn route_save(&self, RouteSave { route }: RouteSave) -> Result<()> {
        self.host.runtime.block_on(self.host.models.save_route(route))
    }

    fn route_remove(&self, RouteRemove { route }: RouteRemove) -> Result<()> {
        self.host.runtime.block_on(self.host.models.remove_route(&route))
    }

    fn route_key(&self, RouteKey { route, key }: RouteKey) -> Result<()> {
        self.host.runtime.block_on(self.host.models.set_key(&route, key.map(Key::try_from).transpose()?))
    }

    fn default_model_set(&self, DefaultModelSet { model }: DefaultModelSet) -> Result<()> {
        self.host.models.set_default(&model)
    }

    fn policy_set(&self, PolicySet { classification, allow }: PolicySet) -> Result<()> {
        self.host.models.set_policy(classification, &allow)
    }

    fn claude_code_set(&self, ClaudeCodeSet { own_settings }: ClaudeCodeSet) -> Result<()> {
        self.host.models.set_claude_code_own_settings(own_settings)
    }

    fn routing_preview(&self, PreviewRouting { model, classification }: PreviewRouting) -> Result<RoutingPreview> {
        Ok(self.host.models.preview(model.as_ref(), classification))
    }
}

impl Session<'_> {
    /// Claude Code's models are listed from memory, which says nothing of whether it is there.
    pub(super) fn require_claude_code(&self, route: &str) -> Result<()> {
        let routes = self.host.models.settings().routes;
        if routes.iter().any(|known| known.name == route && known.kind == RouteKind::ClaudeCode) {
            claude::probe()?;
        }
        Ok(())
    }
}
