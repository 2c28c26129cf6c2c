//! The policy's leave to send, the person's yes that it may rest on, and the record of why it was given.

use serde::{Deserialize, Serialize};
use whittle_store::Classification;

use crate::{Location, ModelId, RouteKind, route::Route};

/// The policy's leave to send one classification to one model. There is no other way to make one.
#[derive(Clone, Debug)]
pub struct Cleared {
    pub(super) model: ModelId,
    pub(super) classification: Classification,
    pub(super) location: Location,
    pub(super) rule: RoutingRule,
    pub(super) confirmation: Option<Confirmation>,
    pub(super) narrowed: bool,
    pub(crate) route: Route,
}

/// The person's yes to one cloud route at one address. It covers nothing once the route points elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmation(String);

whittle_store::sql_as_serde_text!(Confirmation);

impl Confirmation {
    pub(super) fn of(route: &Route) -> Self {
        let through = if route.kind == RouteKind::ClaudeCode { " through Claude Code" } else { "" };
        Self(format!("{} at {}{through}", route.name, route.base_url.as_str()))
    }
}

/// The part of the policy that let something be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RoutingRule {
    Local,
    /// `low_sensitive`, with no allow list.
    Open,
    Listed,
    /// Listed for `internal`, which also takes the person's yes.
    Confirmed,
}

impl Cleared {
    pub fn model(&self) -> &ModelId {
        &self.model
    }

    pub fn classification(&self) -> Classification {
        self.classification
    }

    pub fn location(&self) -> Location {
        self.location
    }

    pub fn kind(&self) -> RouteKind {
        self.route.kind
    }

    pub fn address(&self) -> &str {
        self.route.base_url.as_str()
    }

    /// The address, if the config or the provider's variable gives one in place of the provider's own.
    pub fn own_address(&self) -> Option<&str> {
        self.route.is_redirected.then(|| self.address())
    }

    /// The model and where it is, for a yes that covers this one model and not its whole route.
    pub fn destination(&self) -> String {
        format!("{} at {}", self.model, self.address())
    }

    /// Whether the person's yes was needed and given.
    pub fn confirmed(&self) -> bool {
        self.rule == RoutingRule::Confirmed
    }

    /// Keep this with the conversation, for [`crate::Models::resume`].
    pub fn confirmation(&self) -> Option<&Confirmation> {
        self.confirmation.as_ref()
    }

    /// Why the policy allowed it, for the run's record.
    pub fn reason(&self) -> String {
        let (route, address, classification) = (&self.route.name, self.address(), self.classification.word());
        let rule = match self.rule {
            RoutingRule::Local => "runs on this machine".to_owned(),
            RoutingRule::Open => format!("may see {classification} data, as any route may"),
            RoutingRule::Listed => format!("is allowed for {classification} data"),
            RoutingRule::Confirmed => format!("is allowed for {classification} data, and you confirmed it"),
        };
        let narrowed = if self.narrowed { " routing.local.toml allows it too." } else { "" };
        format!("Route {route}, at {address}, {rule}.{narrowed}")
    }
}
