//! An app's SQL: how it is split, read and rewritten, and the functions that stand in for SQLite's own.

use rusqlite::Connection;
use serde_json::{Value, json};
use whittle_apps::try_sql;

use crate::input::{accepted, clock, texts};

/// A migration is split where SQLite would split it, and a query that is rewritten is still a query.
pub fn sql(bytes: &[u8]) {
    let [migration, query] = texts(bytes);
    if let Err(error) = try_sql(&migration, "select 1", clock()) {
        assert!(!error.message.contains("holds one statement"), "{error}");
        accepted::<()>(Err(error));
    } else {
        accepted(try_sql(&migration, &query, clock()));
    }
}

/// For ASCII they answer as SQLite's own do.
pub fn like(bytes: &[u8]) {
    let [pattern, text] = texts(bytes).map(|text: String| text.replace(['\0', '\''], ""));
    let (a, b) = (format!("'{text}'"), format!("'{pattern}'"));
    let calls = format!(
        "{a} like {b}, instr({a}, {b}), replace({a}, {b}, '-'), trim({a}, {b}), ltrim({a}, {b}), rtrim({a}, {b})"
    );
    // SQLite matches nothing to a pattern that ends in its escape.
    let query = format!("select json_array({calls}, {a} like {b} || '%' escape '!')");
    if let Some(ours) = accepted(try_sql("", &query, clock())).filter(|_| bytes.is_ascii()) {
        let own: String = Connection::open_in_memory().unwrap().query_row(&query, [], |row| row.get(0)).unwrap();
        assert_eq!(Value::from(ours.rows), json!([[own]]));
    }
}
