//! The queue of corpora that wait for a pass. Its one thread ends when the queue is empty, so an idle host has none.

use std::{
    collections::{HashMap, VecDeque},
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex, MutexGuard};
use whittle_store::{Code, Error, Result};

use crate::{CorpusId, IndexPass, IndexProgress, Library};

/// Folders with this many files between them are listed in a few milliseconds, so a search can wait for that.
const FEW_FILES: u32 = 1_000;
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// How long a larger corpus is searched before it is looked at again.
const FRESH_MS: i64 = 60_000;

#[derive(Default)]
pub(crate) struct Worker {
    state: Mutex<State>,
    moved: Condvar,
    /// Held while a pass writes a batch.
    pub writing: Mutex<()>,
}

#[derive(Default)]
struct State {
    queue: VecDeque<CorpusId>,
    running: bool,
    current: Option<CorpusId>,
    /// The current pass is to end.
    stopped: bool,
    progress: HashMap<CorpusId, IndexProgress>,
    passes: HashMap<CorpusId, IndexPass>,
}

impl State {
    fn has_work(&self, corpora: &[CorpusId]) -> bool {
        self.current.iter().chain(&self.queue).any(|id| corpora.is_empty() || corpora.contains(id))
    }
}

impl Worker {
    pub fn standing(&self, corpus: CorpusId) -> (Option<IndexProgress>, Option<IndexPass>) {
        let state = self.state.lock();
        (state.progress.get(&corpus).copied(), state.passes.get(&corpus).cloned())
    }
}

impl Library {
    /// Brings the corpora up to date in the background: all of them, if none is named.
    pub fn refresh(&self, corpora: &[CorpusId]) -> Result<()> {
        self.enqueue(self.chosen(corpora)?);
        Ok(())
    }

    /// Empties the index, and reads every file again.
    pub fn rebuild(&self) -> Result<()> {
        self.stop(&[]);
        self.wait(&[]);
        self.index()?.reset()?;
        self.chosen(&[])?.into_iter().for_each(|corpus| self.begin(corpus));
        Ok(())
    }

    /// Until no pass of these corpora is left: of any, if none is named.
    pub fn wait(&self, corpora: &[CorpusId]) {
        self.worker.moved.wait_while(&mut self.worker.state.lock(), |state| state.has_work(corpora));
    }

    /// As [`Self::wait`], for no longer than `most`. Whether they are done.
    pub fn wait_for(&self, corpora: &[CorpusId], most: Duration) -> bool {
        let mut state = self.worker.state.lock();
        self.worker.moved.wait_while_until(&mut state, |state| state.has_work(corpora), Instant::now() + most);
        !state.has_work(corpora)
    }

    /// What has been indexed stays, and only [`Self::refresh`] goes on from there.
    pub fn stop(&self, corpora: &[CorpusId]) {
        let is_meant = |id: &CorpusId| corpora.is_empty() || corpora.contains(id);
        let mut state = self.worker.state.lock();
        state.stopped |= state.current.as_ref().is_some_and(is_meant);
        for id in state.queue.iter().copied().filter(is_meant).collect::<Vec<_>>() {
            state.queue.retain(|waiting| *waiting != id);
            if state.progress.remove(&id).is_some() {
                state
                    .passes
                    .insert(id, IndexPass { at: self.store.clock.now_ms(), stopped: true, ..Default::default() });
            }
        }
        // A pass that is under way tells of its own end.
        let is_idle = state.current.is_none();
        drop(state);
        self.worker.moved.notify_all();
        if is_idle {
            self.announce();
        }
    }

    /// Whether files are being read. A look for changes is not worth keeping a host for.
    pub fn busy(&self) -> bool {
        !self.worker.state.lock().progress.is_empty()
    }

    /// For whoever is about to search. Small corpora are brought up to date first, and others in the background.
    pub fn freshen(&self, corpora: &[CorpusId]) -> Result<()> {
        let (now, mut files, mut small, mut stale) = (self.store.clock.now_ms(), 0, Vec::new(), Vec::new());
        for id in self.chosen(corpora)? {
            let (progress, pass) = self.worker.standing(id);
            if progress.is_some() || pass.as_ref().is_some_and(|pass| pass.stopped) {
                continue;
            }
            let size = self.size(id, FEW_FILES - files + 1)?;
            if files + size <= FEW_FILES {
                files += size;
                small.push(id);
            } else if pass.is_none_or(|pass| (now - pass.at).abs() >= FRESH_MS) {
                stale.push(id);
            }
        }
        let is_free = !self.busy();
        self.enqueue(small.iter().copied().chain(stale));
        if is_free && !small.is_empty() {
            self.wait_for(&small, LONGEST_WAIT);
        }
        Ok(())
    }

    fn chosen(&self, corpora: &[CorpusId]) -> Result<Vec<CorpusId>> {
        if corpora.is_empty() {
            return Ok(self.records()?.iter().map(|corpus| corpus.id).collect());
        }
        corpora.iter().map(|id| self.record(*id).map(|corpus| corpus.id)).collect()
    }

    /// Queues a pass that is sure to have work, and shows that at once.
    pub(crate) fn begin(&self, corpus: CorpusId) {
        self.report(corpus, IndexProgress::default());
        self.enqueue([corpus]);
    }

    /// For a change to what a corpus should hold. A pass that knew nothing of it writes no more, and another follows.
    pub(crate) fn restart(&self, corpus: CorpusId) -> MutexGuard<'_, ()> {
        self.interrupt(corpus);
        self.enqueue([corpus]);
        self.worker.writing.lock()
    }

    /// As [`Self::restart`], for one who indexes the change itself: a pass follows only if one was cut short.
    pub(crate) fn step_in(&self, corpus: CorpusId) -> MutexGuard<'_, ()> {
        if self.interrupt(corpus) {
            self.enqueue([corpus]);
        }
        self.worker.writing.lock()
    }

    /// Whether a pass of it was under way.
    fn interrupt(&self, corpus: CorpusId) -> bool {
        let mut state = self.worker.state.lock();
        let is_current = state.current == Some(corpus);
        state.stopped |= is_current;
        is_current
    }

    pub(crate) fn report(&self, corpus: CorpusId, progress: IndexProgress) {
        self.worker.state.lock().progress.insert(corpus, progress);
        self.announce();
    }

    fn enqueue(&self, corpora: impl IntoIterator<Item = CorpusId>) {
        let mut state = self.worker.state.lock();
        for corpus in corpora {
            if !state.queue.contains(&corpus) {
                state.queue.push_back(corpus);
            }
        }
        if let Some(library) = self.this.upgrade().filter(|_| !state.running && !state.queue.is_empty()) {
            state.running = true;
            thread::spawn(move || while library.work() {});
        }
    }

    /// Makes the next pass, if there is one.
    fn work(&self) -> bool {
        let mut state = self.worker.state.lock();
        let Some(corpus) = state.current.or_else(|| state.queue.pop_front()) else {
            state.running = false;
            return false;
        };
        state.current = Some(corpus);
        drop(state);
        let (mut pass, is_stopped) = (IndexPass::default(), || self.worker.state.lock().stopped);
        let done = catch_unwind(AssertUnwindSafe(|| self.pass(corpus, &mut pass, &is_stopped)));
        let done = done
            .unwrap_or_else(|_| Err(Error::new(Code::Internal, "Indexing failed inside Whittle. Please report it.")));
        (pass.at, pass.problem) = (self.store.clock.now_ms(), done.err().map(|error| error.message));

        let mut state = self.worker.state.lock();
        state.current = state.queue.pop_front();
        state.running = state.current.is_some();
        let (goes_on, again) = (state.running, state.has_work(&[corpus]));
        pass.stopped = std::mem::take(&mut state.stopped) && !again;
        let before = state.passes.insert(corpus, pass.clone()).unwrap_or_default();
        let was_shown = state.progress.remove(&corpus).is_some();
        drop(state);
        self.worker.moved.notify_all();
        if was_shown || pass.removed > 0 || (pass.problem, pass.stopped) != (before.problem, before.stopped) {
            self.announce();
        }
        goes_on
    }
}
