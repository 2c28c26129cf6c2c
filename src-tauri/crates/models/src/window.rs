//! How many tokens of prompt a model takes, from what is known without asking its provider.

use crate::{Cleared, ModelId, Models, RouteKind, wire::ollama};

impl Models {
    /// The route's `num_ctx`, else what the provider last said, else the least of that provider's present models.
    pub fn window(&self, cleared: &Cleared) -> Option<u32> {
        let (route, said) = (&cleared.route, self.windows.lock().get(cleared.model()).copied());
        let presumed = match route.kind {
            RouteKind::Ollama => return Some(ollama::context(route, said)),
            RouteKind::Anthropic | RouteKind::ClaudeCode => Some(200_000),
            RouteKind::Openai | RouteKind::Gemini => Some(128_000),
            RouteKind::OpenaiCompatible => None,
        };
        route.num_ctx.or(said).or(presumed)
    }

    pub(crate) fn note_window(&self, model: &ModelId, tokens: Option<u64>) {
        if let Some(tokens) = tokens.and_then(|tokens| tokens.try_into().ok()).filter(|&tokens| tokens > 0) {
            self.windows.lock().insert(model.clone(), tokens);
        }
    }
}
