//! Daily snapshots, backups and update checks, keys that are left to erase and old runs and items, on one thread.

use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::{Host, contained, updates};

/// After the first paint, and before a transient host would leave.
const FIRST_PAUSE: Duration = Duration::from_secs(3);
/// A timer stops while the machine sleeps, so waiting for midnight in one go could miss a day.
const PAUSE: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub(crate) struct Upkeep {
    /// How many rounds have been asked for and not finished.
    owed: Mutex<u32>,
    requested: Condvar,
}

impl Upkeep {
    /// Does whatever is due, without waiting for the next round.
    pub(crate) fn request(&self) {
        *self.owed.lock() += 1;
        self.requested.notify_one();
    }

    pub(crate) fn busy(&self) -> bool {
        *self.owed.lock() > 0
    }

    /// Never returns.
    pub(crate) fn run(&self, host: &Host) {
        let (mut pause, mut snapshots_at) = (FIRST_PAUSE, i64::MIN);
        let mut owed = self.owed.lock();
        loop {
            self.requested.wait_while_for(&mut owed, |owed| *owed == 0, pause);
            *owed = (*owed).max(1);
            let covered = *owed;
            // A failed backup is recorded, and shows in Needs you.
            let _ = MutexGuard::unlocked(&mut owed, || {
                contained("upkeep", || {
                    let _turn = host.lifetime.turn()?;
                    let is_new_day = host.store.clock.now_ms() >= snapshots_at;
                    if is_new_day {
                        snapshots_at = host.apps.take_daily_snapshots();
                    }
                    let backed_up = host.apps.back_up_if_due();
                    // Not in every round, as a locked keychain asks the person each time.
                    if is_new_day {
                        host.apps.grants().erase_unowned_keys()?;
                    }
                    backed_up
                })
            });
            // It takes no turn, so the host need not wait for it to stop: each step is one transaction.
            let _ = MutexGuard::unlocked(&mut owed, || {
                contained("retention", || {
                    host.items.prune()?;
                    host.traces.prune(|| host.lifetime.turn().is_ok())
                })
            });
            // A failed check shows in Settings.
            let _ = MutexGuard::unlocked(&mut owed, || contained("updates", || updates::do_due(host)));
            *owed -= covered;
            pause = PAUSE;
        }
    }
}
