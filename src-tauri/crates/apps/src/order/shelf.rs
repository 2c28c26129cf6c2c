//! Keeps frames and answers between calls, within one budget for all apps, until they have lain unused for a while.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;

use super::frame::Frame;
use crate::data::Mark;

pub(super) const BUDGET: usize = 512 << 20;
const MAX_FRAMES: usize = 256;
const IDLE: Duration = Duration::from_secs(5 * 60);

static SHELF: Mutex<Shelf<(Held, Mark)>> = Mutex::new(Shelf { kept: Vec::new(), is_swept: false });

/// The id of a database, and all that an item depends on apart from its rows.
pub(super) type Label = (u64, String);

pub(super) enum Held {
    Frame(Frame),
    Answer(Vec<Vec<Value>>),
}

impl Held {
    fn bytes(&self) -> usize {
        let size = |value: &Value| size_of::<Value>() + value.as_str().map_or(0, str::len);
        match self {
            Self::Frame(frame) => frame.bytes(),
            Self::Answer(rows) => size_of_val(&rows[..]) + rows.iter().flatten().map(size).sum::<usize>(),
        }
    }
}

struct Shelf<T> {
    /// The latest last.
    kept: Vec<Kept<T>>,
    is_swept: bool,
}

struct Kept<T> {
    label: Label,
    item: T,
    bytes: usize,
    used: Instant,
}

impl<T> Shelf<T> {
    fn put(&mut self, kept: Kept<T>) {
        if kept.bytes <= BUDGET {
            self.kept.push(kept);
        }
        self.make_room(0);
    }

    fn make_room(&mut self, bytes: usize) {
        let room = BUDGET.saturating_sub(bytes);
        while self.kept.len() > MAX_FRAMES || self.kept.iter().map(|kept| kept.bytes).sum::<usize>() > room {
            self.kept.remove(0);
        }
    }

    /// Gives when to sweep next, if anything is left.
    fn sweep(&mut self, now: Instant) -> Option<Instant> {
        self.kept.retain(|kept| now < kept.used + IDLE);
        self.is_swept = !self.kept.is_empty();
        self.kept.first().map(|oldest| oldest.used + IDLE)
    }
}

pub(super) fn holds(label: &Label) -> bool {
    SHELF.lock().kept.iter().any(|kept| kept.label == *label)
}

pub(crate) fn holds_any(database: u64) -> bool {
    SHELF.lock().kept.iter().any(|kept| kept.label.0 == database)
}

pub(super) fn take(label: &Label) -> Option<(Held, Mark)> {
    SHELF.lock().kept.extract_if(.., |kept| kept.label == *label).next().map(|kept| kept.item)
}

pub(super) fn put(label: Label, held: Held, mark: Mark) {
    let mut shelf = SHELF.lock();
    shelf.put(Kept { bytes: held.bytes() + label.1.len(), label, item: (held, mark), used: Instant::now() });
    if !std::mem::replace(&mut shelf.is_swept, true) {
        std::thread::spawn(|| {
            let sweep = || SHELF.lock().sweep(Instant::now());
            while let Some(next) = sweep() {
                std::thread::sleep(next.saturating_duration_since(Instant::now()));
            }
        });
    }
}

/// For what is being read, so that it is not held beside a full shelf.
pub(super) fn make_room(bytes: usize) {
    SHELF.lock().make_room(bytes);
}

pub(crate) fn forget(database: u64) {
    SHELF.lock().kept.retain(|kept| kept.label.0 != database);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recent_goes_when_the_budget_is_spent_and_all_go_when_idle() {
        let (mut shelf, start) = (Shelf { kept: Vec::new(), is_swept: true }, Instant::now());
        for (app, bytes) in [(0, BUDGET / 2), (1, BUDGET / 2), (2, 1), (3, BUDGET + 1)] {
            shelf.put(Kept { label: (app, String::new()), item: (), bytes, used: start + Duration::from_secs(app) });
        }
        let apps = |shelf: &Shelf<()>| shelf.kept.iter().map(|kept| kept.label.0).collect::<Vec<_>>();
        assert_eq!(apps(&shelf), [1, 2]);
        let next = shelf.sweep(start).unwrap();
        let last = shelf.sweep(next).unwrap();
        assert_eq!(apps(&shelf), [2]);
        assert_eq!((shelf.sweep(last), shelf.is_swept), (None, false));
    }

    #[test]
    fn room_is_made_for_what_is_being_read() {
        let mut shelf = Shelf { kept: Vec::new(), is_swept: true };
        for app in 0..4 {
            shelf.put(Kept { label: (app, String::new()), item: (), bytes: BUDGET / 4, used: Instant::now() });
        }
        shelf.make_room(BUDGET / 2);
        assert_eq!(Vec::from_iter(shelf.kept.iter().map(|kept| kept.label.0)), [2, 3]);
    }
}
