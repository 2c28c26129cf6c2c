//! The runs that are under way, however long ago they began.

use whittle_store::{Result, RunId};

use crate::{RunFilter, TraceRow, Traces};

impl Traces {
    /// Newest first.
    pub fn running(&self, filter: &RunFilter) -> Result<Vec<TraceRow>> {
        self.gate.ledger.flush();
        let db = self.reader()?;
        // The first condition is the index's own, which lets SQLite use it.
        let mut select = db.prepare(
            "select id from runs indexed by runs_unsettled
             where status in ('running', 'unknown') and status = 'running' order by id desc",
        )?;
        let mut rows = Vec::new();
        for id in select.query_map([], |row| row.get::<_, u32>(0))? {
            let id = id?;
            let only = RunFilter { text: Some(format!("#{id}")), ..filter.clone() };
            rows.extend(self.page(&db, &only, Some(RunId(id + 1)), 1)?.runs);
        }
        Ok(rows)
    }
}
