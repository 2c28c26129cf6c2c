//! Undo and redo. Each call that changes rows leaves one step in the app's own database, in the same transaction.
//!
//! A step holds the images to put back, and a hash of those that they will replace. Taking it swaps the two, and flips
//! the sign of its id: steps to undo are positive, and steps to redo negative.

mod bulk;
mod changed;
mod image;
mod journal;
mod open;
mod orphans;
mod take;
mod words;

use rusqlite::{Connection, params, types::ValueRef};
use whittle_store::{Result, content_hash};

pub(super) use bulk::SHELF;
pub(crate) use changed::Changed;
pub(crate) use image::encode_into;
pub(super) use journal::{Journal, Notes};
pub(crate) use open::OpenStep;
pub(crate) use take::Direction;

use super::{Data, guard::Author};
use bulk::Bulk;
use image::{Address, encode};

/// `images` is null for a step that was too large to keep. Those of an import begin with its [`Bulk`], as JSON.
pub(super) const TABLE: &str = "create table if not exists _whittle_undo (
    id integer primary key, at integer not null, operation text not null, expected text not null, images blob)";

const MAX_STEPS: i64 = 100;
const MAX_STEP_BYTES: usize = 8 << 20;
const MAX_TOTAL_BYTES: i64 = 32 << 20;
/// Old steps are dropped in batches, so that most writes add just one page to their commit.
const TRIM_EVERY: i64 = 32;
const TRIM_AFTER_BYTES: usize = 32 << 10;

// A cached statement skips the authorizer. These begin with a semicolon, as no app's statement may.
const FORGET: &str = "; delete from _whittle_undo where id < 0 or id = ?";
const KEEP: &str = "; insert into _whittle_undo values (?, ?, ?, ?, ?)";
const TRIM: &str = "; delete from _whittle_undo where id <= max(?1 - ?2, (
    select coalesce(max(id), 0) from (select id, sum(length(images)) over (order by id desc) as total from _whittle_undo)
    where total > ?3))";

pub(super) fn forget(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch("delete from _whittle_undo")?;
    bulk::clear_shelf(db)
}

impl Data {
    /// However many transactions `work` makes, they are undone together.
    pub fn as_one_step<T>(&self, operation: &str, work: impl FnOnce() -> T) -> T {
        self.journal.lock().operation = Some(operation.to_owned());
        let outcome = work();
        *self.journal.lock() = Journal::default();
        outcome
    }

    /// One transaction and one step, however many rows it adds. `work` gives the id of its import, or nothing to have
    /// it all rolled back. Gives whether there is now a step that can be undone.
    pub fn as_import(&self, operation: &str, work: impl FnOnce() -> Result<Option<i64>>) -> Result<bool> {
        self.as_one_step(operation, || {
            self.begin()?;
            let bulk = self.acting_as(Author::Host, |db| Bulk::begin(db, &self.schema));
            self.journal.lock().bulk = Some(bulk);
            let import = work();
            if let (Ok(Some(import)), Some(bulk)) = (&import, &mut self.journal.lock().bulk) {
                bulk.import = *import;
            }
            self.end(matches!(import, Ok(Some(_))))?;
            let step = self.journal.lock().step;
            let kept = "select 1 from _whittle_undo where id = ? and images not null";
            Ok(import?.is_some() && self.without_size_limit(|db| db.prepare(kept)?.exists([step]))?)
        })
    }

    /// Whether the call so far has changed too much to be undone.
    pub fn outgrew_step(&self) -> bool {
        self.journal.lock().is_full()
    }

    pub fn forget_steps(&self) -> Result<()> {
        self.without_size_limit(forget)
    }

    /// Differs after any call that left a step.
    pub fn last_step(&self) -> Result<Option<i64>> {
        Ok(self.acting_as(Author::Host, |db| db.query_row("select max(id) from _whittle_undo", [], |row| row.get(0)))?)
    }

    /// Called as a savepoint opens.
    pub(super) fn enter_step(&self, is_outermost: bool) {
        let mut journal = self.journal.lock();
        if is_outermost && journal.operation.is_none() {
            *journal = Journal::default();
        }
        journal.depth = if is_outermost { 1 } else { journal.depth + 1 };
    }

    /// Called as a savepoint closes, and before it is released.
    pub(super) fn leave_step(&self, keep: bool) -> Result<()> {
        let mut journal = self.journal.lock();
        journal.depth = journal.depth.saturating_sub(1);
        if !keep || journal.depth > 0 || (journal.rows.is_empty() && journal.bulk.is_none()) {
            return Ok(());
        }
        let record = if journal.is_silent { Self::count_silent } else { Self::record };
        let recorded = self.without_size_limit(|db| Ok(record(self, db, &mut journal)))?;
        recorded.map_err(|error| self.explain(error, KEEP))
    }

    fn record(&self, db: &Connection, journal: &mut Journal) -> rusqlite::Result<()> {
        let (mut images, mut hashes, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut has_ranges = false;
        if let Some(mut bulk) = journal.bulk.take() {
            bulk.finish(db)?;
            has_ranges = !bulk.ranges.is_empty();
            // Even with no range, it says which import an undo takes back.
            images = encode([ValueRef::Text(&serde_json::to_vec(&bulk).unwrap_or_default())]);
        }
        let mut touched: Vec<_> = journal.rows.iter().filter(|_| !journal.is_full()).collect();
        touched.sort_by_key(|(_, (order, _))| order);
        for (place, (_, before)) in touched {
            let Some(address) = Address::read(place, &self.schema) else { continue };
            let after = address.image(db)?;
            if after != *before {
                images.extend(encode([ValueRef::Blob(place), ValueRef::Blob(before)]));
                hashes.push(content_hash([&after]));
                // Once undone, the step holds the later images instead.
                bytes += place.len() + before.len().max(after.len());
            }
            if bytes > MAX_STEP_BYTES {
                break;
            }
        }
        let fits = !journal.is_full() && bytes <= MAX_STEP_BYTES;
        let is_change = !fits || has_ranges || !hashes.is_empty();
        if (is_change || journal.step.is_some()) && db.prepare_cached(FORGET)?.execute([journal.step])? > 0 {
            bulk::clear_shelf(db)?;
        }
        if !is_change {
            return Ok(());
        }
        let operation = journal.operation.as_deref().unwrap_or("Change rows");
        let step = params![journal.step, self.clock.now_ms(), operation, content_hash(hashes), fits.then_some(images)];
        let id = db.prepare_cached(KEEP)?.insert(step)?;
        journal.step = Some(id);
        if !fits || bytes > TRIM_AFTER_BYTES || id % TRIM_EVERY == 0 {
            // No step can be reached past one that cannot be undone.
            db.prepare_cached(TRIM)?.execute([id, if fits { MAX_STEPS } else { 1 }, MAX_TOTAL_BYTES])?;
        }
        Ok(())
    }
}
