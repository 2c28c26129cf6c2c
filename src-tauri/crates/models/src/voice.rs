//! The model that turns speech into text. It is a setting of its own, as chat models cannot do that.

use whittle_store::{Classification, Code, Error, Result, config::Config};

use crate::{Cleared, ModelId, Models, RouteKind, route::Route};

impl Models {
    /// With no model, nothing is transcribed.
    pub fn set_voice(&self, model: Option<&ModelId>) -> Result<()> {
        Config::edit(&self.store, |editor| {
            if let Some(model) = model {
                Route::named(model.route(), &editor.before, &self.environment)?.check_hearing()?;
            }
            editor.set_key("models", "voice", model.map(ModelId::as_str));
            Ok(())
        })
    }

    /// As [`Self::clear`], but `model` defaults to the voice model.
    pub fn clear_voice(
        &self,
        model: Option<&ModelId>,
        classification: Classification,
        confirmed: bool,
    ) -> Result<Cleared> {
        let config = self.config()?;
        let model = model.or(config.models.voice.as_ref()).ok_or_else(|| {
            let advice = "Choose one under Models in Settings, or with `whittle voice ROUTE:MODEL`.";
            Error::new(Code::Config, format!("No voice model is set up yet. {advice}"))
        })?;
        self.clear(Some(model), classification, confirmed)
    }
}

impl Route {
    pub(crate) fn check_hearing(&self) -> Result<()> {
        if matches!(self.kind, RouteKind::Openai | RouteKind::OpenaiCompatible) {
            return Ok(());
        }
        let advice = "Choose OpenAI, or an OpenAI-compatible route such as Groq or a local Whisper server.";
        Err(Error::new(Code::Config, format!("Route {} cannot transcribe. {advice}", self.name)))
    }
}
