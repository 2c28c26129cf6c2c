//! Work that mostly waits, on a disk or a server, done a few at a time.

use std::{num::NonZero, thread};

use rayon::{ThreadPoolBuilder, prelude::*};

use crate::{Code, Error, Result};

/// For work that both computes and reads. More than the cores, so that a large piece or a slow disk holds up few others.
pub fn busy_threads() -> usize {
    (thread::available_parallelism().map_or(2, NonZero::get) * 2).min(16)
}

/// The results are in order. One failure stops no other. The threads are its own, so the waiting holds up nothing else.
pub fn side_by_side<T: Sync, R: Send>(
    at_once: usize,
    all: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let pool = ThreadPoolBuilder::new().num_threads(at_once.min(all.len()).max(1)).build();
    let pool = pool.map_err(|cause| Error::new(Code::Unavailable, format!("Could not start a thread: {cause}.")))?;
    let results: Vec<_> = pool.install(|| all.par_iter().with_max_len(1).map(&work).collect());
    results.into_iter().collect()
}
