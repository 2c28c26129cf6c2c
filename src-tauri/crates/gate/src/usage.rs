//! What model calls consumed, in the parts that providers bill apart.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Usage {
    pub model_calls: u32,
    pub input_tokens: u32,
    /// The part of `input_tokens` that the provider read from its cache.
    pub cached_tokens: u32,
    /// The part of `input_tokens` that the provider wrote to its cache.
    pub cache_write_tokens: u32,
    /// Reasoning included.
    pub output_tokens: u32,
    /// In millionths of a US dollar, where the provider reports a cost. The ledger does not keep it.
    pub cost_micros: Option<u64>,
    /// Of sound that was transcribed. It serves only to price the call.
    #[serde(skip)]
    pub audio_seconds: u32,
}

impl Usage {
    /// From a row of `runs`.
    pub fn read(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            model_calls: row.get("model_calls")?,
            input_tokens: row.get("input_tokens")?,
            cached_tokens: row.get("cached_tokens")?,
            cache_write_tokens: row.get("cache_write_tokens")?,
            output_tokens: row.get("output_tokens")?,
            ..Self::default()
        })
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.model_calls = self.model_calls.saturating_add(more.model_calls);
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(more.cached_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.audio_seconds = self.audio_seconds.saturating_add(more.audio_seconds);
        self.cost_micros = self.cost_micros.into_iter().chain(more.cost_micros).reduce(u64::saturating_add);
    }
}
