//! Keeps the answer to a slow query, such as a chart's, until a table that it reads is written.

use std::time::{Duration, Instant};

use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::Result;

use super::{
    label,
    plain::reads,
    shelf::{self, Held},
};
use crate::data::{Data, Sql, tokens::tokens};

/// Far less than a frame must take to be kept, as an answer is small.
const SLOW: Duration = Duration::from_millis(5);
/// These functions give what the database does not decide.
const UNSTEADY: [&str; 4] = ["random", "randomblob", "_whittle_shows", "_whittle_found"];

/// The first `most` rows of a query.
pub(crate) fn recall(data: &Data, sql: &Sql, most: usize) -> Result<Vec<Vec<Value>>> {
    let label = || label(data, sql, (sql, most));
    let now = data.mark()?;
    if shelf::holds_any(data.id())
        && let Some(now) = &now
        && let Some((Held::Answer(rows), then)) = shelf::take(&label())
        && let Some(written) = data.written(&then, now)?
        && !written.iter().any(|(table, _)| reads(&data.schema, &sql.sql, table))
    {
        shelf::put(label(), Held::Answer(rows.clone()), now.clone());
        return Ok(rows);
    }
    let start = Instant::now();
    let rows = data.rows(sql, Effect::Read, most)?.rows;
    let texts = || data.schema.views.iter().map(|(_, view)| view).chain([&sql.sql]);
    let is_steady = || !texts().flat_map(|text| tokens(text)).any(|token| UNSTEADY.iter().any(|it| token.names(it)));
    if let Some(now) = now.filter(|_| start.elapsed() > SLOW && is_steady()) {
        shelf::put(label(), Held::Answer(rows.clone()), now);
    }
    Ok(rows)
}

/// The first column of the first row, or null.
pub(crate) fn recall_value(data: &Data, sql: &Sql) -> Result<Value> {
    Ok(recall(data, sql, 1)?.into_iter().flatten().next().unwrap_or_default())
}
