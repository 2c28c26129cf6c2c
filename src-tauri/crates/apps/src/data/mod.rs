//! An app's database: one guarded connection, on which the app's SQL and the host's own are told apart.

mod additions;
mod adopt;
mod chance;
mod checkpoint;
mod copy;
mod explain;
mod files;
mod fuzzing;
mod guard;
pub(crate) mod impact;
mod imports;
mod layout;
mod lineage;
mod load;
mod maths;
pub(crate) mod migrate;
mod named;
mod people;
mod probe;
mod releases;
pub(crate) mod rewind;
mod scan;
pub(crate) mod schema;
mod statement;
mod strings;
mod time;
pub(crate) mod tokens;
mod undo;
mod unused;
mod upkeep;

use std::{
    cell::Cell,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::ZonedDateTime;
use parking_lot::Mutex;
use rusqlite::Connection;
use whittle_gate::Effect;
use whittle_store::{Clock, Code, Error, Result};

pub(crate) use copy::{copy, ensure_room, size};
pub use fuzzing::try_sql;
pub(crate) use imports::EarlierImport;
pub(crate) use load::Loader;
pub(crate) use named::{Found, NamedRows};
pub(crate) use people::PEOPLE;
pub(crate) use probe::Probe;
pub(crate) use scan::{Mark, Written};
pub use statement::SqlRows;
pub(crate) use statement::{MAX_ROWS, Sql, not_a_statement, unbound_values};
pub(crate) use undo::{Changed, Direction, OpenStep, encode_into};

use guard::{Author, Watch};
use schema::Schema;

/// How much one transaction may add to the file.
const MAX_GROWTH_BYTES: i64 = 256 << 20;
const PAGE_BYTES: i64 = 4096;

pub(crate) struct Data {
    /// First, so that it ends before the connection closes.
    checkpoint: Option<checkpoint::Checkpoint>,
    db: Connection,
    watch: guard::Shared,
    journal: Arc<Mutex<undo::Journal>>,
    /// The `max_page_count` in force. Whoever lifts it sets this to zero.
    page_limit: Cell<i64>,
    scanning: scan::Scanning,
    clock: Clock,
    region: Cell<whittle_locale::Region>,
    pub schema: Schema,
}

impl Data {
    pub fn open(path: &Path, clock: Clock) -> Result<Self> {
        let db = Connection::open(path).map_err(Error::file("open", path))?;
        db.execute_batch("pragma journal_mode = wal; pragma synchronous = full; pragma journal_size_limit = 8388608")
            .map_err(Error::file("open", path))?;
        // With the usual 2 MB, a join to 100,000 rows reads a page from the file for each row.
        db.execute_batch("pragma cache_size = -8192")?;
        Self::guard(db, clock)
    }

    /// An empty database in memory, for checks.
    pub fn scratch(clock: Clock) -> Result<Self> {
        Self::guard(Connection::open_in_memory()?, clock)
    }

    fn guard(mut db: Connection, clock: Clock) -> Result<Self> {
        db.execute_batch("pragma foreign_keys = on")?;
        db.execute_batch(releases::TABLES)?;
        [undo::TABLE, undo::SHELF, imports::TABLES, layout::TABLE]
            .iter()
            .try_for_each(|tables| db.execute_batch(tables))?;
        db.set_prepared_statement_cache_capacity(32);
        let watch = Arc::new(Mutex::new(Watch {
            author: Author::App,
            now: clock.local(),
            allowed: Duration::ZERO,
            deadline: Instant::now(),
            objection: None,
            touched: Vec::new(),
            inserted: false,
        }));
        time::install(&db, &watch)?;
        strings::install(&db)?;
        maths::install(&db)?;
        chance::install(&db)?;
        people::install(&db)?;
        upkeep::install(&db, &watch)?;
        let journal = undo::Journal::install(&db)?;
        let schema = Schema::read(&db)?.0;
        upkeep::begin(&db, &schema)?;
        guard::install(&mut db, &watch)?;
        let scanning = scan::Scanning::install(&mut db, &watch)?;
        Ok(Self {
            checkpoint: None,
            db,
            watch,
            journal,
            page_limit: Cell::new(0),
            region: Cell::default(),
            scanning,
            clock,
            schema,
        })
    }

    /// Starts a call: reads the clock once, and allows its SQL this long in all.
    pub fn begin_call(&self, allowed: Duration) {
        let mut watch = self.watch.lock();
        (watch.now, watch.allowed, watch.deadline) = (self.clock.local(), allowed, Instant::now() + allowed);
    }

    /// The time at which the call began.
    pub fn now(&self) -> ZonedDateTime {
        self.watch.lock().now.clone()
    }

    /// Rises whenever a row is written.
    pub fn version(&self) -> u64 {
        self.db.total_changes()
    }

    /// All of `work`'s writes, or none.
    pub fn atomically<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.begin()?;
        let outcome = work();
        self.end(outcome.is_ok())?;
        outcome
    }

    /// None of `work`'s writes, whatever comes of it.
    pub fn tentatively<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.begin()?;
        let outcome = work();
        self.end(false)?;
        outcome
    }

    /// Opens a transaction, or a savepoint within one.
    pub fn begin(&self) -> Result<()> {
        let is_outermost = self.db.is_autocommit();
        self.control("savepoint _whittle")?;
        self.enter_step(is_outermost);
        // Within the transaction, so that it takes no lock of its own.
        if is_outermost && let Err(error) = self.limit_growth(MAX_GROWTH_BYTES) {
            return self.end(false).and(Err(error));
        }
        Ok(())
    }

    pub fn end(&self, keep: bool) -> Result<()> {
        if self.db.is_autocommit() {
            self.leave_step(false)?;
            // SQLite has already rolled it all back.
            let lost = || Error::new(Code::AppFault, "The transaction was rolled back, so nothing was saved.");
            return if keep { Err(lost()) } else { Ok(()) };
        }
        let kept = self.leave_step(keep).and_then(|()| if keep { self.control("release _whittle") } else { Ok(()) });
        if (!keep || kept.is_err()) && !self.db.is_autocommit() {
            self.control("rollback to _whittle")?;
            self.control("release _whittle")?;
        }
        kept
    }

    pub fn in_transaction(&self) -> bool {
        !self.db.is_autocommit()
    }

    /// What a statement may do at this point.
    fn permits(&self, effect: Effect) -> bool {
        effect == Effect::Write && self.in_transaction()
    }

    fn limit_growth(&self, bytes: i64) -> Result<()> {
        self.acting_as(Author::Host, |db| {
            let pages: i64 = db.prepare_cached("pragma page_count")?.query_row([], |row| row.get(0))?;
            // Rounded, so that it stays the same while the file grows a little.
            let most = (pages + bytes / PAGE_BYTES) / 1024 * 1024;
            if most != self.page_limit.get() {
                db.execute_batch(&format!("pragma max_page_count = {most}"))?;
                self.page_limit.set(most);
            }
            Ok(())
        })
    }

    /// A cached statement skips the authorizer, which is safe for these: no app statement can start as they do.
    fn control(&self, sql: &str) -> Result<()> {
        let done = self.acting_as(Author::Host, |db| db.prepare_cached(sql)?.execute([]));
        done.map(drop).map_err(|error| self.explain(error, sql))
    }

    fn acting_as<T>(&self, author: Author, work: impl FnOnce(&Connection) -> T) -> T {
        let before = std::mem::replace(&mut self.watch.lock().author, author);
        let result = work(&self.db);
        self.watch.lock().author = before;
        result
    }
}
