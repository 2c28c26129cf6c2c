//! What an app's SQL may do, enforced by SQLite itself: the authorizer, the deadline and the size limits.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::ZonedDateTime;
use parking_lot::Mutex;
use rusqlite::{
    Connection,
    config::DbConfig,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
};
use whittle_store::Error;

use crate::problem::fault;

/// Every table, trigger and function of the host's starts with this.
pub(crate) const HOST_PREFIX: &str = "_whittle";
pub(crate) const MAX_VALUE_BYTES: i32 = 2 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Host,
    App,
    Migration,
}

/// What a migration's statement does to one table.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Touch {
    Write,
    Update { column: String },
    Alter,
    Drop,
}

/// What SQLite's callbacks need to know, and what they have to say.
pub(super) struct Watch {
    pub author: Author,
    /// Held still for the length of a call.
    pub now: ZonedDateTime,
    pub allowed: Duration,
    pub deadline: Instant,
    /// Why a callback stopped the statement, which SQLite's own message would not say.
    pub objection: Option<Error>,
    pub touched: Vec<(String, Touch)>,
    pub inserted: bool,
}

pub(super) type Shared = Arc<Mutex<Watch>>;

pub(super) fn install(db: &mut Connection, watch: &Shared) -> rusqlite::Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    // Otherwise a misspelt "name" is quietly read as text.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DDL, false)?;
    // The progress handler does not run inside one function call, so these bound what one can cost.
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
    db.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 256)?;
    db.set_limit(Limit::SQLITE_LIMIT_SQL_LENGTH, 1 << 20)?;
    db.set_limit(Limit::SQLITE_LIMIT_TRIGGER_DEPTH, 50)?;
    // `vacuum into` attaches its target, so this stops that too.
    db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    // Both are for the whole process. The soft one makes all open apps share a budget for their page caches.
    db.execute_batch("pragma hard_heap_limit = 536870912; pragma soft_heap_limit = 33554432")?;

    let shared = watch.clone();
    db.progress_handler(
        50,
        Some(move || {
            let watch = shared.lock();
            watch.author != Author::Host && Instant::now() > watch.deadline
        }),
    )?;
    let shared = watch.clone();
    db.authorizer(Some(move |context: AuthContext<'_>| {
        let mut watch = shared.lock();
        match objection(&context.action, watch.author) {
            Some(objection) => {
                watch.objection = Some(fault(objection));
                Authorization::Deny
            }
            None => {
                if watch.author == Author::Migration {
                    watch.touched.extend(touch(&context.action));
                }
                Authorization::Allow
            }
        }
    }))
}

fn objection(action: &AuthAction<'_>, author: Author) -> Option<String> {
    use AuthAction::*;
    let migrating = author == Author::Migration;
    let outside = |name: &str| {
        let name = name.to_ascii_lowercase();
        // SQLite reads and writes these on a statement's behalf. Defensive mode keeps the schema itself read-only.
        let bookkeeping = matches!(name.as_str(), "sqlite_master" | "sqlite_temp_master" | "sqlite_schema")
            || (migrating && (name == "sqlite_sequence" || name == "pragma_quick_check"))
            || name.starts_with("sqlite_autoindex_");
        let reserved = name == "dbstat" || [HOST_PREFIX, "sqlite_", "pragma_"].iter().any(|p| name.starts_with(p));
        (reserved && !bookkeeping).then(|| format!("{name} belongs to the host. An app can use only its own tables."))
    };
    match *action {
        _ if author == Author::Host => None,
        Select | Recursive => None,
        Read { table_name, .. } | Insert { table_name } | Update { table_name, .. } | Delete { table_name } => {
            outside(table_name)
        }
        Function { function_name: name } => ["load_extension", "fts3_tokenizer"]
            .iter()
            .any(|banned| name.eq_ignore_ascii_case(banned))
            .then(|| format!("An app cannot use {name}.")),
        CreateTable { table_name: name }
        | DropTable { table_name: name }
        | AlterTable { table_name: name, .. }
        | CreateView { view_name: name }
        | DropView { view_name: name }
        | Reindex { index_name: name }
            if migrating =>
        {
            outside(name)
        }
        CreateIndex { index_name: name, table_name }
        | DropIndex { index_name: name, table_name }
        | CreateTrigger { trigger_name: name, table_name }
        | DropTrigger { trigger_name: name, table_name }
            if migrating =>
        {
            outside(name).or_else(|| outside(table_name))
        }
        // SQLite runs this itself when a column with a constraint is added.
        Pragma { pragma_name: "quick_check", .. } if migrating => None,
        _ => {
            Some("An app cannot use pragmas, transactions, other databases, or temporary or virtual tables.".to_owned())
        }
    }
}

fn touch(action: &AuthAction<'_>) -> Option<(String, Touch)> {
    let (table, touch) = match *action {
        AuthAction::Insert { table_name } | AuthAction::Delete { table_name } => (table_name, Touch::Write),
        AuthAction::Update { table_name, column_name } => (table_name, Touch::Update { column: column_name.into() }),
        AuthAction::DropTable { table_name } => (table_name, Touch::Drop),
        AuthAction::AlterTable { table_name, .. } => (table_name, Touch::Alter),
        _ => return None,
    };
    Some((table.to_owned(), touch))
}
