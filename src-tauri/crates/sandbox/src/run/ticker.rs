//! Advances wasmtime's epoch while code is running, and sleeps without waking while none is.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

pub const TICK: Duration = Duration::from_millis(20);

pub struct Ticker {
    running: Arc<AtomicUsize>,
    /// Declared last, so that the thread it wakes finds `running` gone.
    thread: Waker,
}

struct Waker(Thread);

impl Drop for Waker {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

/// Keeps the epoch advancing while it lives.
pub struct Ticking<'a>(&'a AtomicUsize);

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

/// Takes a [`Ticking`]'s share out while it lives.
pub struct Resting<'a>(&'a Ticker);

impl Drop for Resting<'_> {
    fn drop(&mut self) {
        std::mem::forget(self.0.keep_ticking());
    }
}

impl Ticker {
    pub fn start(engine: wasmtime::Engine) -> io::Result<Self> {
        let running = Arc::new(AtomicUsize::new(0));
        let watched = Arc::downgrade(&running);
        let thread = thread::Builder::new().name("sandbox-epoch".into()).spawn(move || {
            // Sleeping before looking means that back-to-back calls wake this thread once a tick, not once each.
            loop {
                thread::sleep(TICK);
                engine.increment_epoch();
                match watched.upgrade().map(|running| running.load(SeqCst)) {
                    None => return,
                    Some(0) => thread::park(),
                    Some(_) => {}
                }
            }
        })?;
        Ok(Self { running, thread: Waker(thread.thread().clone()) })
    }

    /// For while the caller, who keeps it ticking, is in the host. No epoch can interrupt that, and it may wait long.
    pub fn rest(&self) -> Resting<'_> {
        self.running.fetch_sub(1, SeqCst);
        Resting(self)
    }

    pub fn keep_ticking(&self) -> Ticking<'_> {
        self.running.fetch_add(1, SeqCst);
        self.thread.0.unpark();
        Ticking(&self.running)
    }
}
