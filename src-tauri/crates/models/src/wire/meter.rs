//! What a call cost, counted as its frames arrive, so that one which is cut, stopped or tried again is counted too.

use serde_json::Value;

use crate::{Message, Request, Usage};

/// More than in ordinary text, so that a guess is rather too low.
const BYTES_PER_TOKEN: usize = 6;

/// What one call cost, over all its attempts. Input includes the cache, and output includes reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spent {
    pub usage: Usage,
    /// An attempt ended before the provider had counted it, so this is a lower bound.
    pub cut: bool,
}

/// One attempt.
#[derive(Default)]
pub(crate) struct Meter {
    /// The provider has begun to answer.
    pub is_taken: bool,
    /// Bytes of text, reasoning and arguments.
    pub heard: usize,
    counted: Usage,
    /// Anthropic counts this apart from the cache, and need not repeat either.
    uncached: u32,
}

impl Meter {
    /// Every wire's counts are totals so far, so the latest stands.
    pub fn note(&mut self, frame: &Value) {
        let holders = [frame, &frame["message"], &frame["response"], &frame["x_groq"]];
        let usage = holders.into_iter().map(|holder| &holder["usage"]).find(|usage| usage.is_object());
        let usage = usage.or(frame.get("usageMetadata")).unwrap_or(frame);
        let count = |paths: &[&str]| {
            let tokens = paths.iter().find_map(|path| usage.pointer(path)?.as_u64())?;
            Some(u32::try_from(tokens).unwrap_or(u32::MAX))
        };
        let plus = |first: Option<u32>, path| Some(first.unwrap_or(0).saturating_add(count(&[path]).unwrap_or(0)));
        let counted = &mut self.counted;
        counted.cached_tokens = count(&[
            "/cache_read_input_tokens",
            "/prompt_tokens_details/cached_tokens",
            "/input_tokens_details/cached_tokens",
            "/cachedContentTokenCount",
            "/prompt_cache_hit_tokens",
            "/prompt_eval_cached_count",
        ])
        .unwrap_or(counted.cached_tokens);
        counted.cache_write_tokens = count(&[
            "/cache_creation_input_tokens",
            "/prompt_tokens_details/cache_write_tokens",
            "/input_tokens_details/cache_write_tokens",
        ])
        .unwrap_or(counted.cache_write_tokens);
        let mut input = count(&["/prompt_tokens", "/input_tokens", "/prompt_eval_count"]);
        let mut output = count(&["/completion_tokens", "/output_tokens", "/eval_count"]);
        if frame["type"] == "message_start" || frame["type"] == "message_delta" {
            self.uncached = input.unwrap_or(self.uncached);
            input =
                Some(self.uncached.saturating_add(counted.cached_tokens).saturating_add(counted.cache_write_tokens));
        } else if let Some(prompt) = count(&["/promptTokenCount"]) {
            input = plus(Some(prompt), "/toolUsePromptTokenCount");
            output = plus(count(&["/candidatesTokenCount"]), "/thoughtsTokenCount");
        } else if let Some((total, input)) = count(&["/total_tokens"]).zip(input) {
            // Some compatible servers leave reasoning out of the completion, and in the total.
            output = output.max(total.checked_sub(input));
        }
        counted.input_tokens = input.unwrap_or(counted.input_tokens);
        counted.output_tokens = output.unwrap_or(counted.output_tokens);
    }

    /// OpenRouter's own charge, in dollars, and with the person's own key what the provider behind it charged.
    pub fn note_cost(&mut self, usage: &Value) {
        let upstream = usage["cost_details"]["upstream_inference_cost"].as_f64().filter(|_| usage["is_byok"] == true);
        if let Some(dollars) = usage["cost"].as_f64() {
            self.counted.cost_micros = Some(((dollars + upstream.unwrap_or(0.0)) * 1e6).round() as u64);
        }
    }

    pub fn note_seconds(&mut self, seconds: Option<u32>) {
        self.counted.audio_seconds = seconds.unwrap_or(0);
    }

    pub fn usage(&self) -> Usage {
        Usage { model_calls: 1, ..self.counted }
    }
}

impl Spent {
    /// `is_whole` says whether the attempt gave a reply.
    pub(crate) fn add(&mut self, meter: &Meter, request: &Request, is_whole: bool) {
        if !meter.is_taken {
            return;
        }
        let mut usage = meter.usage();
        if !is_whole || usage.input_tokens == 0 && usage.audio_seconds == 0 {
            let guess = |bytes: usize| u32::try_from(bytes / BYTES_PER_TOKEN).unwrap_or(u32::MAX);
            usage.output_tokens = usage.output_tokens.max(guess(meter.heard));
            if usage.input_tokens == 0 && meter.heard > 0 {
                usage.input_tokens = guess(prompt_bytes(request));
            }
            self.cut = true;
        }
        // A charge for one attempt is not the charge for two.
        let is_charged =
            usage.cost_micros.is_some() && (self.usage.cost_micros.is_some() || self.usage.input_tokens == 0);
        self.usage += usage;
        self.usage.cost_micros = self.usage.cost_micros.filter(|_| is_charged);
    }
}

fn prompt_bytes(request: &Request) -> usize {
    let text =
        |(Message::User { text } | Message::Assistant { text, .. } | Message::Tool { text, .. }): &Message| text.len();
    request.system.len() + request.messages.iter().map(text).sum::<usize>()
}
