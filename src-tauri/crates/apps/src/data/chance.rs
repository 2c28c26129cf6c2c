//! A call that can be repeated exactly, because its time and its luck are given to it.

use jiff::Timestamp;
use rusqlite::{Connection, ffi, functions::FunctionFlags};

use super::{Data, guard::MAX_VALUE_BYTES};

/// Makes SQL draw from the thread's generator, as `Math.random` does.
pub(super) fn install(db: &Connection) -> rusqlite::Result<()> {
    // The lowest integer has no `abs`.
    db.create_scalar_function("random", 0, FunctionFlags::SQLITE_INNOCUOUS, |_| Ok(fastrand::i64(i64::MIN + 1..)))?;
    db.create_scalar_function("randomblob", 1, FunctionFlags::SQLITE_INNOCUOUS, |context| {
        let length = context.get::<f64>(0).unwrap_or_default().max(1.0);
        if length > MAX_VALUE_BYTES.into() {
            let too_big = Some("string or blob too big".into());
            return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_TOOBIG), too_big));
        }
        let mut bytes = vec![0; length as usize];
        fastrand::fill(&mut bytes);
        Ok(bytes)
    })
}

impl Data {
    /// Within a call that has begun, does `work` as at that millisecond and with that seed.
    pub fn replaying<T>(&self, (at, seed): (i64, u64), work: impl FnOnce() -> T) -> T {
        let zone = self.now().time_zone().clone();
        self.watch.lock().now = Timestamp::from_millisecond(at).unwrap_or_default().to_zoned_datetime(zone);
        let afterwards = fastrand::u64(..);
        fastrand::seed(seed);
        let outcome = work();
        fastrand::seed(afterwards);
        outcome
    }
}
