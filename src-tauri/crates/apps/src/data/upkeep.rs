//! What the host does on every write, whoever makes it: validate types, keep `created_at` and `updated_at`, and note
//! rows for undo. The triggers are temporary, so the stored schema stays the app's own.

use rusqlite::{Connection, functions::FunctionFlags};
use whittle_store::{Code, Error};

use super::{
    guard::Shared,
    schema::{Schema, Table},
    tokens::{literal, quote},
    undo::{self, Notes},
};
use crate::{Kind, kind::MAX_STARS, locale::label};

/// Defines `_whittle_valid(column, kind, nullable, value)`, which stops the statement at a value that does not fit. A
/// rating has the top of its scale as a fifth argument.
pub(super) fn install(db: &Connection, watch: &Shared) -> rusqlite::Result<()> {
    [4, 5].into_iter().try_for_each(|count| define_valid(db, count, watch.clone()))
}

fn define_valid(db: &Connection, count: i32, watch: Shared) -> rusqlite::Result<()> {
    db.create_scalar_function("_whittle_valid", count, FunctionFlags::SQLITE_INNOCUOUS, move |context| {
        let kind = Kind::STORED.get(context.get::<u32>(1)? as usize).copied().unwrap_or_default();
        let (value, stars) = (context.get_raw(3), if count == 5 { context.get(4)? } else { MAX_STARS });
        if kind.admits(value, stars) && (value != rusqlite::types::ValueRef::Null || context.get(2)?) {
            return Ok(true);
        }
        let column: String = context.get(0)?;
        let message = format!("{} must be {}.", label(&column), kind.expectation_within(stars));
        let error = Error::new(Code::Constraint, message);
        watch.lock().objection = Some(error.clone().on_field(column));
        Err(rusqlite::Error::UserFunctionError(error.into()))
    })
}

/// SQL that validates each column of `row`, which is `new` or the table's own name.
pub(super) fn validation(table: &Table, row: &str) -> String {
    let checks = table.columns.iter().filter(|column| !column.generated).map(|column| {
        let kind = Kind::STORED.iter().position(|&kind| kind == column.kind).unwrap_or_default();
        let stars = if column.kind == Kind::Rating { format!(", {}", column.stars) } else { String::new() };
        // SQLite lets a key that is not an integer be null.
        format!(
            "_whittle_valid({}, {kind}, {}, {row}.{}{stars})",
            literal(&column.name),
            u8::from(!column.key),
            quote(&column.name)
        )
    });
    checks.collect::<Vec<_>>().join(", ")
}

pub(super) fn begin(db: &Connection, schema: &Schema) -> rusqlite::Result<()> {
    // Nobody undoes anything in a check's database.
    let is_on_disk = db.path().is_some_and(|path| !path.is_empty());
    let mut sql = String::new();
    for (number, table) in schema.tables.iter().enumerate().filter(|(_, table)| table.keys().next().is_some()) {
        let name = quote(&table.name);
        let mut trigger = |job: &str, event: &str, when: &str, body: &str| {
            sql +=
                &format!("create temp trigger _whittle_{job}_{number} {event} on main.{name} {when} begin {body} end;");
        };
        let check = format!("select {};", validation(table, "new"));
        let same_row: Vec<_> = table.keys().map(|key| format!("{0} = new.{0}", quote(&key.name))).collect();
        let stamp =
            |column: &str| format!("update {name} set {column} = current_timestamp where {}", same_row.join(" and "));

        // One trigger, because the order of several is not defined.
        let mut inserted = check.clone();
        if is_on_disk {
            let notes = Notes::of(db, table)?;
            trigger("inserting", "before insert", "", &notes.before_insert);
            trigger("updating", "before update", "", &notes.before_update);
            trigger("deleting", "before delete", "", &notes.before_delete);
            inserted += &notes.after_insert;
        }
        for column in super::schema::TIMESTAMPS.into_iter().filter(|column| table.column(column).is_some()) {
            inserted += &format!("{} and new.{column} is null;", stamp(column));
        }
        trigger("inserted", "after insert", "", &inserted);
        trigger("updated", "after update", "", &check);
        if table.column("updated_at").is_some() {
            let when = "when new.updated_at is old.updated_at and new.updated_at is not current_timestamp";
            trigger("stamp", "after update", when, &(stamp("updated_at") + ";"));
        }
    }
    db.execute_batch(&sql)
}

/// For a migration, after which no earlier step could be undone.
pub(super) fn end(db: &Connection) -> rusqlite::Result<()> {
    undo::forget(db)?;
    suspend(db)
}

pub(super) fn suspend(db: &Connection) -> rusqlite::Result<()> {
    let mut triggers = db.prepare("select name from sqlite_temp_schema where type = 'trigger'")?;
    let names: Vec<String> = triggers.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    names.iter().try_for_each(|name| db.execute_batch(&format!("drop trigger temp.{}", quote(name))))
}

/// For rows that come validated and stamped, and that undo knows by their range.
pub(super) fn suspend_inserts(db: &Connection, schema: &Schema, table: &Table) -> rusqlite::Result<()> {
    let number = schema.tables.iter().position(|other| other.name == table.name).unwrap_or_default();
    db.execute_batch(&format!(
        "drop trigger if exists temp._whittle_inserting_{number}; drop trigger if exists temp._whittle_inserted_{number}"
    ))
}
