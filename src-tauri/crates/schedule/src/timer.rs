//! The scheduler's one thread. It sleeps until something is due, and for good while nothing is on.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use whittle_store::Result;

use crate::Scheduler;

/// A timer stops while the machine sleeps, and knows nothing of a clock or a zone that changes.
const LOOK_AT_CLOCK: Duration = Duration::from_secs(60);
/// How long runs under way get to finish once the host is stopping.
const GRACE: Duration = Duration::from_secs(5);

impl Scheduler {
    /// Blocks until [`Self::stop`]. With no time to `fire_after`, it only stops schedules whose subjects change.
    pub fn keep_time(self: &Arc<Self>, fire_after: Option<Duration>) {
        let fire_from = fire_after.map(|pause| Instant::now() + pause);
        loop {
            let pause = self.round(fire_from).unwrap_or_else(|error| {
                tracing::error!(code = ?error.code, "could not look at the schedules");
                Some(LOOK_AT_CLOCK)
            });
            let mut live = self.live.lock();
            let undisturbed = |live: &mut crate::Live| !live.stirred && !live.stopping;
            match pause {
                Some(pause) => drop(self.stir.wait_while_for(&mut live, undisturbed, pause)),
                None => self.stir.wait_while(&mut live, undisturbed),
            }
            if live.stopping {
                return;
            }
        }
    }

    /// How long the thread may sleep. Nothing, if it need never wake by itself.
    pub fn pause_for(&self) -> Result<Option<Duration>> {
        let now = self.store.clock.local();
        let next = self.list()?.iter().flat_map(|schedule| schedule.next(&now, 1)).min();
        let wait = |next: i64| Duration::from_millis((next - now.timestamp().as_millisecond()).max(1) as u64);
        Ok(next.map(|next| wait(next).min(LOOK_AT_CLOCK)))
    }

    /// Says that a subject may have changed. It returns at once.
    pub fn reconsider(&self) {
        let mut live = self.live.lock();
        (live.doubtful, live.stirred) = (true, true);
        self.stir.notify_all();
    }

    /// Starts nothing more.
    pub fn stop(&self) {
        self.live.lock().stopping = true;
        self.stir.notify_all();
    }

    /// Waits a little for what is running.
    pub fn finish(&self) {
        self.stir.wait_while_for(&mut self.live.lock(), |live| !live.running.is_empty(), GRACE);
    }

    fn round(self: &Arc<Self>, fire_from: Option<Instant>) -> Result<Option<Duration>> {
        let doubtful = {
            let mut live = self.live.lock();
            live.stirred = false;
            std::mem::take(&mut live.doubtful)
        };
        if doubtful {
            self.review()?;
        }
        match fire_from.map(|from| from.saturating_duration_since(Instant::now())) {
            Some(Duration::ZERO) => self.fire_due().and_then(|_| self.pause_for()),
            wait => Ok(wait),
        }
    }
}
