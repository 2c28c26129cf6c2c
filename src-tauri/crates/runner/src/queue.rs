//! The line of runs, in order of arrival. The first few run, and the rest wait.

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use whittle_store::RunId;

#[derive(Default)]
struct Line {
    at_once: usize,
    runs: Vec<(RunId, CancellationToken)>,
}

#[derive(Default)]
pub(crate) struct Queue(watch::Sender<Line>);

/// A place in the line, which is given up when it is dropped.
pub(crate) struct Ticket<'a> {
    queue: &'a Queue,
    run: RunId,
}

impl Queue {
    /// Runs that have begun go on, however few are allowed now.
    pub fn allow(&self, at_once: usize) {
        self.0.send_modify(|line| line.at_once = at_once);
    }

    pub fn join(&self, run: RunId, stop: &CancellationToken) -> Ticket<'_> {
        self.0.send_modify(|line| line.runs.push((run, stop.clone())));
        Ticket { queue: self, run }
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().runs.is_empty()
    }

    pub fn stopper(&self, run: RunId) -> Option<CancellationToken> {
        self.0.borrow().runs.iter().find(|(id, _)| *id == run).map(|(_, stop)| stop.clone())
    }
}

impl Ticket<'_> {
    /// How many runs are before this one, unless its turn has come.
    pub fn ahead(&self) -> Option<usize> {
        let line = self.queue.0.borrow();
        line.runs.iter().position(|(id, _)| *id == self.run).filter(|place| *place >= line.at_once)
    }

    /// Waits for its turn, and tells `moved` each new place on the way.
    pub async fn turn(&self, moved: impl Fn(usize)) {
        let (mut changes, mut told) = (self.queue.0.subscribe(), None);
        while let Some(ahead) = self.ahead() {
            if told.replace(ahead) != Some(ahead) {
                moved(ahead);
            }
            changes.changed().await.expect("the queue outlives its tickets");
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.queue.0.send_modify(|line| line.runs.retain(|(id, _)| *id != self.run));
    }
}
