//! Routes, keys and the routing policy.

use whittle_models::{ListedModel, ModelId, ModelSettings, RouteForm, RouteOffer, RoutingPreview};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    ModelCommands:

    model_settings: GetModelSettings {} -> ModelSettings;
    route_offers: RouteOffers {} -> Vec<RouteOffer>;
    route_models: RouteModels { route: String } -> Vec<ListedModel>;
    /// The first run in one step, from an offer, a preset or a pasted key alone. Gives the default model.
    route_set_up: RouteSetUp { route: Option<RouteForm>, key: Option<String> } -> ModelId;
    route_save: RouteSave { route: RouteForm } -> ();
    route_remove: RouteRemove { route: String } -> ();
    /// With no `key`, forgets it.
    route_key: RouteKey { route: String, key: Option<String> } -> ();
    default_model_set: DefaultModelSet { model: ModelId } -> ();
    policy_set: PolicySet { classification: Classification, allow: Vec<String> } -> ();
    claude_code_set: ClaudeCodeSet { own_settings: bool } -> ();
    routing_preview: PreviewRouting { model: Option<ModelId>, classification: Classification } -> RoutingPreview;
}
