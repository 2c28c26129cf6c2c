//! Tells one listener of each operation that succeeded on a live app.

use std::sync::OnceLock;

use serde_json::Value;
use whittle_gate::{Caller, Effect, Stage};

use crate::{Apps, Target};

pub struct Seen<'a> {
    pub caller: Caller,
    pub target: Target<'a>,
    pub operation: &'a str,
    pub effect: Effect,
    pub input: &'a Value,
    /// As JSON.
    pub result: &'a str,
}

type Listener = Box<dyn Fn(Seen<'_>) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Witness(OnceLock<Listener>);

impl Witness {
    pub fn saw(&self, seen: Seen<'_>) {
        if let Some(listener) = self.0.get().filter(|_| seen.target.stage == Stage::Live) {
            listener(seen);
        }
    }
}

impl Apps {
    /// The listener runs before the caller has their answer, so it must be quick. Only the first one counts.
    pub fn witness(&self, listener: impl Fn(Seen<'_>) + Send + Sync + 'static) {
        let _ = self.witness.0.set(Box::new(listener));
    }
}
