//! The voice models that are charged by the minute, from their provider's own price page.

use crate::Money;

/// Billionths of a dollar for a minute.
const RATES: [(&str, &str, i64); 2] = [("openai", "gpt-transcribe", 4_500_000), ("openai", "whisper-1", 6_000_000)];

#[derive(Clone, Copy)]
pub(crate) struct MinuteRate(i64);

impl MinuteRate {
    pub fn of(provider: &str, model: &str) -> Option<Self> {
        RATES.iter().find(|row| (row.0, row.1) == (provider, model)).map(|row| Self(row.2))
    }

    pub fn charge(self, seconds: u32) -> Money {
        Money(self.0 * i64::from(seconds) / 60)
    }
}
