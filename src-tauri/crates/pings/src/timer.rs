//! The two threads: one pings, and one delivers, so that a slow channel makes no reminder late. Each sleeps for good
//! while nothing waits.

use std::{sync::Arc, thread, time::Duration};

use parking_lot::{Condvar, Mutex};
use whittle_store::{Change, Result, Store};

use crate::{MINUTE, Pings};

/// A timer stops while the machine sleeps, and knows nothing of a clock or a zone that changes.
const LOOK_AT_CLOCK: i64 = MINUTE;
/// Items that are raised one after another belong in one ping.
const SETTLE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Alarm {
    state: Mutex<State>,
    rung: Condvar,
}

#[derive(Default)]
struct State {
    rings: u64,
    stopping: bool,
}

impl Alarm {
    pub fn of(store: &Store) -> Arc<Self> {
        let alarm = Arc::new(Self::default());
        let weak = Arc::downgrade(&alarm);
        store.changes.listen(move |change| {
            let matters = matches!(change, Change::Items | Change::Bots | Change::Pings);
            !matters || weak.upgrade().map(|alarm| alarm.ring(|state| state.rings += 1)).is_some()
        });
        alarm
    }

    fn ring(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.rung.notify_all();
    }
}

impl Pings {
    /// Blocks until [`Self::stop`].
    pub fn keep_time(&self) {
        thread::scope(|threads| {
            threads.spawn(|| self.repeat(Duration::ZERO, || self.deliver_due()));
            self.repeat(SETTLE, || Ok(self.ping_due()?.1));
        });
    }

    /// Begins nothing more, and waits for a ping that is being shown.
    pub fn stop(&self) {
        self.alarm.ring(|state| state.stopping = true);
        drop(self.deciding.lock());
    }

    /// Blocks until it is not quiet hours.
    pub fn wait_out_quiet_hours(&self) {
        loop {
            let heard = self.alarm.state.lock().rings;
            if !self.is_quiet().unwrap_or(false) {
                return;
            }
            let look = Duration::from_millis(LOOK_AT_CLOCK as u64);
            self.alarm.rung.wait_while_for(&mut self.alarm.state.lock(), |state| state.rings == heard, look);
        }
    }

    /// `round` gives the time at which it wants to run again.
    fn repeat(&self, settle: Duration, round: impl Fn() -> Result<Option<i64>>) {
        let Alarm { state, rung } = &*self.alarm;
        loop {
            let heard = {
                let mut state = state.lock();
                rung.wait_while_for(&mut state, |state| !state.stopping, settle);
                if state.stopping {
                    return;
                }
                state.rings
            };
            let next = round().unwrap_or_else(|error| {
                tracing::error!(code = ?error.code, "could not look at the pings");
                Some(i64::MAX)
            });
            let wait = next.map(|at| at.saturating_sub(self.store.clock.now_ms()).clamp(0, LOOK_AT_CLOCK));
            let undisturbed = |state: &mut State| state.rings == heard && !state.stopping;
            match wait {
                Some(wait) => {
                    _ = rung.wait_while_for(&mut state.lock(), undisturbed, Duration::from_millis(wait as u64))
                }
                None => rung.wait_while(&mut state.lock(), undisturbed),
            }
        }
    }
}
