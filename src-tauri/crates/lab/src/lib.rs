//! The Lab: an artifact's variants, tried on inputs and models, and judged by named checks.

pub mod agent;
pub mod batch;
pub mod checks;
pub mod experiment;
pub mod promote;
pub mod stand_in;
pub mod transcript;

use std::sync::{Arc, OnceLock};

use parking_lot::ReentrantMutex;
use whittle_runner::Parts;

pub struct Lab {
    pub parts: Parts,
    batches: batch::Batches,
    /// Held while an experiment's files and record are read or changed, so that they agree.
    editing: ReentrantMutex<()>,
    pub scratch: agent::Scratch,
    originals: OnceLock<Box<dyn stand_in::Originals>>,
}

impl Lab {
    /// Touches no file.
    pub fn new(parts: Parts) -> Arc<Self> {
        Arc::new(Self {
            scratch: agent::Scratch::new(&parts.store.root),
            parts,
            batches: batch::Batches::default(),
            editing: ReentrantMutex::new(()),
            originals: OnceLock::new(),
        })
    }
}
