//! The routing policy: which models may see which classification. It decides before any byte is sent.

mod cleared;
mod rules;

use cleared::RoutingRule;
pub use cleared::{Cleared, Confirmation};
pub(crate) use rules::{CLASSIFICATIONS, Refusal, Rules};
use whittle_store::{Classification, Code, Error, Result};

use crate::{Location, Machine, ModelId, Models, RoutingPreview, RoutingVerdict, route::Route};

impl Models {
    /// `model` defaults to the config's. `confirmed` is the person's yes to a cloud route, given just now.
    pub fn clear(&self, model: Option<&ModelId>, classification: Classification, confirmed: bool) -> Result<Cleared> {
        self.resume(model, classification, None, confirmed)
    }

    /// As [`Self::clear`], for a conversation that may have had its yes already.
    pub fn resume(
        &self,
        model: Option<&ModelId>,
        classification: Classification,
        earlier: Option<&Confirmation>,
        confirmed: bool,
    ) -> Result<Cleared> {
        let rules = self.rules()?;
        let model = model.or(rules.config.models.default.as_ref()).cloned().ok_or_else(|| {
            let advice = "Connect one in Settings → Models, or with `whittle models connect`.";
            Error::new(Code::Config, format!("No model is set up yet. {advice}"))
        })?;
        let route = Route::named(model.route(), &rules.config, &self.environment)?;
        let location = self.location_of(&route, &model);
        let rule = rules.judge(classification, &route.name, location);
        let rule = rule.map_err(|refusal| denial(refusal, &model, classification))?;
        let needed = Confirmation::of(&route);
        // A yes that nothing asked for is not kept, so it cannot cover a route that turns cloud later.
        let is_given = earlier == Some(&needed) || confirmed && rule == RoutingRule::Confirmed;
        if rule == RoutingRule::Confirmed && !is_given {
            let question =
                format!("{model} runs in the cloud, and this is {}. Confirm to send it.", classification.word());
            return Err(Error::new(Code::Unconfirmed, question));
        }
        let (narrowed, confirmation) = (rules.narrows(classification), is_given.then_some(needed));
        Ok(Cleared { model, classification, location, rule, confirmation, narrowed, route })
    }

    /// Leave for the same model to see `classification` too. It never lowers.
    pub fn raise(&self, before: &Cleared, classification: Classification, confirmed: bool) -> Result<Cleared> {
        let classification = classification.max(before.classification);
        let now = self.resume(Some(&before.model), classification, before.confirmation(), confirmed)?;
        let moved =
            before.location == Location::Local || Confirmation::of(&before.route) != Confirmation::of(&now.route);
        if now.location == Location::Cloud && moved {
            let message = format!("{} now runs elsewhere, in the cloud. Nothing was sent. Retry to use it.", now.model);
            return Err(Error::new(Code::Unconfirmed, message));
        }
        Ok(now)
    }

    /// Whether the clearance still holds, for a route that is not reached through [`Self::chat`].
    pub fn recheck(&self, cleared: &Cleared) -> Result<()> {
        self.reclear(cleared).map(drop)
    }

    /// The route as the config has it now, if the clearance still holds. Asked before every request.
    pub(crate) fn reclear(&self, before: &Cleared) -> Result<Route> {
        Ok(self.raise(before, before.classification, false)?.route)
    }

    /// What [`Self::clear`] would say without a confirmation.
    pub fn preview(&self, model: Option<&ModelId>, classification: Classification) -> RoutingPreview {
        self.preview_resumed(model, classification, None)
    }

    /// What [`Self::resume`] would say without a new confirmation.
    pub fn preview_resumed(
        &self,
        model: Option<&ModelId>,
        classification: Classification,
        earlier: Option<&Confirmation>,
    ) -> RoutingPreview {
        let config = self.config().unwrap_or_default();
        let model = model.or(config.models.default.as_ref()).cloned();
        let location = model.as_ref().and_then(|model| {
            Some(self.location_of(&Route::named(model.route(), &config, &self.environment).ok()?, model))
        });
        let refusal = self.resume(model.as_ref(), classification, earlier, false).err();
        let verdict = match refusal.as_ref().map(|refusal| refusal.code) {
            None => RoutingVerdict::Allowed,
            Some(Code::Unconfirmed) => RoutingVerdict::Confirm,
            Some(Code::Denied) => RoutingVerdict::Denied,
            Some(_) => RoutingVerdict::Unconfigured,
        };
        RoutingPreview { model, location, classification, verdict, reason: refusal.map(|refusal| refusal.message) }
    }

    /// An MCP client counts as a cloud route. This is the policy's part: `internal` also needs the person's yes.
    pub fn clear_clients(&self, classification: Classification) -> Result<()> {
        if self.rules()?.admits_clients(classification) {
            return Ok(());
        }
        let message =
            format!("The routing policy of this machine keeps {} data from MCP clients.", classification.word());
        Err(Error::new(Code::Denied, message))
    }

    /// As `routing.local.toml` marks it.
    pub fn machine(&self) -> Result<Option<Machine>> {
        Ok(self.rules()?.machine())
    }

    fn rules(&self) -> Result<Rules> {
        Rules::load(&self.store.root, self.config()?)
    }

    /// Ollama's cloud models answer on loopback, by its own wire or the OpenAI one, and run elsewhere.
    pub(crate) fn location_of(&self, route: &Route, model: &ModelId) -> Location {
        let name = model.model().to_lowercase();
        let tagged = name.rsplit_once(':').is_some_and(|(_, tag)| tag.trim() == "cloud" || tag.ends_with("-cloud"));
        if tagged || self.forwarded.lock().contains(model) { Location::Cloud } else { route.location }
    }
}

fn denial(refusal: Refusal, model: &ModelId, classification: Classification) -> Error {
    let (route, word) = (model.route(), classification.word());
    let message = match refusal {
        Refusal::Private => {
            format!("{model} runs in the cloud, and {word} data never leaves this machine. Choose a local model.")
        }
        Refusal::Unlisted => format!(
            "{model} runs in the cloud, and route {route} is not allowed for {word} data. \
             Allow it in Settings → Routing or under [policy.{classification}] in config.toml, or choose a local model."
        ),
        Refusal::Narrowed(under) => format!(
            "On this machine, {model} may not see {word} data: [policy.{under}] in routing.local.toml rules it \
             out. Choose another model."
        ),
    };
    Error::new(Code::Denied, message)
}
