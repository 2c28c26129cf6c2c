//! When a host ends: on `stop`, on a signal, or, for a transient one, soon after it was last of use.

use std::{
    io,
    sync::{Arc, Once},
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::runtime::Runtime;
use whittle_store::{Code, Error, Result};

/// Long enough that the commands of a script share one host.
const LINGER: Duration = Duration::from_secs(5);
/// How long commands under way get to finish once the host is stopping.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) struct Lifetime {
    transient: bool,
    state: Mutex<State>,
    changed: Condvar,
    pub(crate) ended: Once,
}

struct State {
    clients: u32,
    commands: usize,
    last_use: Instant,
    stopping: bool,
}

/// A client's connection, which keeps a transient host from leaving.
pub(crate) struct Visit<'a> {
    lifetime: &'a Lifetime,
    /// Merely asking for the status does not make the host stay longer.
    pub(crate) worked: bool,
}

/// A command under way.
pub(crate) struct Turn<'a>(&'a Lifetime);

impl Lifetime {
    pub(crate) fn new(transient: bool) -> Self {
        let state = State { clients: 0, commands: 0, last_use: Instant::now(), stopping: false };
        Self { transient, state: Mutex::new(state), changed: Condvar::new(), ended: Once::new() }
    }

    /// Nothing, once the host is stopping.
    pub(crate) fn visit(&self) -> Option<Visit<'_>> {
        let mut state = self.state.lock();
        (!state.stopping).then(|| {
            state.clients += 1;
            Visit { lifetime: self, worked: false }
        })
    }

    pub(crate) fn turn(&self) -> Result<Turn<'_>> {
        let mut state = self.state.lock();
        if state.stopping {
            return Err(Error::new(Code::Unavailable, "Whittle is stopping, so this did not run. Try again."));
        }
        state.commands += 1;
        Ok(Turn(self))
    }

    pub(crate) fn clients(&self) -> u32 {
        self.state.lock().clients
    }

    pub(crate) fn commands(&self) -> usize {
        self.state.lock().commands
    }

    pub(crate) fn stop(&self) {
        self.state.lock().stopping = true;
        self.changed.notify_all();
    }

    pub(crate) fn stop_on_signals(self: &Arc<Self>, runtime: &Runtime) -> io::Result<()> {
        let _inside = runtime.enter();
        let (asked, lifetime) = (whittle_platform::signals::asked_to_end()?, self.clone());
        runtime.spawn(async move {
            asked.await;
            lifetime.stop();
        });
        Ok(())
    }

    /// Returns once the host is stopping. `busy` says whether work is going on with no client.
    pub(crate) fn wait(&self, busy: impl Fn() -> bool) {
        let mut state = self.state.lock();
        while !state.stopping {
            let last_use = state.last_use;
            if !self.transient || state.clients > 0 {
                self.changed.wait(&mut state);
            } else if last_use.elapsed() < LINGER {
                self.changed.wait_until(&mut state, last_use + LINGER);
            } else if MutexGuard::unlocked(&mut state, &busy) {
                state.last_use = Instant::now();
            } else if state.clients == 0 && state.last_use == last_use {
                state.stopping = true;
            }
        }
    }

    /// Waits a little for all but `except` of the commands under way.
    pub(crate) fn drain(&self, except: usize) {
        self.changed.wait_while_for(&mut self.state.lock(), |state| state.commands > except, GRACE);
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut state = self.lifetime.state.lock();
        state.clients -= 1;
        if self.worked {
            state.last_use = Instant::now();
        }
        self.lifetime.changed.notify_all();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.commands -= 1;
        if state.stopping {
            self.0.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_transient_host_outlasts_its_work_and_then_admits_nobody() {
        let lifetime = Lifetime::new(true);
        lifetime.state.lock().last_use -= LINGER;
        let looks = Cell::new(0);
        lifetime.wait(|| looks.replace(looks.get() + 1) == 0);
        assert_eq!(looks.get(), 2);
        assert!(lifetime.visit().is_none());
        assert_eq!(lifetime.turn().err().map(|error| error.code), Some(Code::Unavailable));
    }
}
