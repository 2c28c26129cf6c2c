//! One reader's queue of changes. Repeats fold together, so a slow reader costs little and holds nobody up.

use std::{iter, sync::Arc, time::Duration};

use parking_lot::{Condvar, Mutex};
use whittle_store::{Change, Store};

/// The least time between batches, since a model's stream changes its build with every word.
const PACE: Duration = Duration::from_millis(25);

#[derive(Default)]
pub(crate) struct Feed {
    queue: Mutex<Queue>,
    filled: Condvar,
}

#[derive(Default)]
struct Queue {
    changes: Vec<Change>,
    /// The answers that the reader has heard of since the last whole pause.
    streaming: Vec<Change>,
    closed: bool,
}

impl Queue {
    fn new_answers(&self) -> impl Iterator<Item = &Change> {
        let is_new = |change: &&Change| matches!(change, Change::Answering { .. }) && !self.streaming.contains(change);
        self.changes.iter().filter(is_new)
    }
}

impl Feed {
    pub(crate) fn of(store: &Store) -> Arc<Self> {
        let feed = Arc::new(Self::default());
        let weak = Arc::downgrade(&feed);
        store.changes.listen(move |change| weak.upgrade().map(|feed| feed.push(change)).is_some());
        feed
    }

    /// Blocks for each change, until the feed is closed.
    pub(crate) fn changes(&self) -> impl Iterator<Item = Change> {
        let first = self.batch();
        let pause_then_batch = || {
            self.pause(PACE);
            self.batch()
        };
        first.into_iter().chain(iter::from_fn(pause_then_batch)).flatten()
    }

    pub(crate) fn close(&self) {
        self.queue.lock().closed = true;
        self.filled.notify_one();
    }

    fn push(&self, change: &Change) {
        let mut queue = self.queue.lock();
        if !queue.changes.contains(change) {
            queue.changes.push(change.clone());
            self.filled.notify_one();
        }
    }

    /// An answer's first words cut it short, as the person is waiting for them. Gives whether they did.
    fn pause(&self, length: Duration) -> bool {
        let mut queue = self.queue.lock();
        let is_calm = |queue: &mut Queue| queue.new_answers().next().is_none();
        let is_whole = self.filled.wait_while_for(&mut queue, is_calm, length).timed_out();
        if is_whole {
            queue.streaming.clear();
        }
        !is_whole
    }

    fn batch(&self) -> Option<Vec<Change>> {
        let mut queue = self.queue.lock();
        self.filled.wait_while(&mut queue, |queue| queue.changes.is_empty() && !queue.closed);
        let begun: Vec<_> = queue.new_answers().cloned().collect();
        queue.streaming.extend(begun);
        (!queue.closed).then(|| std::mem::take(&mut queue.changes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_fold_together_until_they_are_read() {
        let feed = Feed::default();
        [Change::Apps, Change::Config, Change::Apps].iter().for_each(|change| feed.push(change));
        let mut changes = feed.changes();
        assert_eq!([changes.next(), changes.next()], [Some(Change::Apps), Some(Change::Config)]);
        feed.push(&Change::Apps);
        assert_eq!(changes.next(), Some(Change::Apps));
        feed.close();
        assert_eq!(changes.next(), None);
    }

    #[test]
    fn only_the_first_words_of_an_answer_cut_a_pause_short() {
        let (feed, short) = (Feed::default(), Duration::from_millis(1));
        let cut = [1, 2, 1].map(|conversation| {
            feed.push(&Change::Answering { conversation });
            let cut = feed.pause(short);
            feed.batch();
            cut
        });
        assert_eq!(cut, [true, true, false]);
    }
}
