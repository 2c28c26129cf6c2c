//! What the ledger knows of a model's run beyond any other: what it was granted, where it goes, and what it has read.

use rusqlite::params;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Classification, Result, RunId, config::Location};

use crate::{Ledger, NewRun, RunKind, Tier, Trust, ledger::Commit};

/// The source of every run of Ask, which standing answers take for one asker.
pub const ASK: u32 = 0;

/// Why the routing policy let a run begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RoutingDecision")]
pub struct Decision {
    pub location: Location,
    /// As the run began. The run's own may have risen since.
    pub classification: Classification,
    /// The person's yes to a cloud route was needed, and given.
    pub confirmed: bool,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct ModelRun {
    pub tier: Tier,
    pub untrusted: bool,
    /// The asker whose lasting answers cover it. With none, it is neither covered by one nor offered one.
    pub source: Option<u32>,
    pub conversation: Option<u32>,
    /// The id of the build or change that it works on.
    pub subject: Option<u32>,
    pub decision: Decision,
}

impl Ledger {
    /// It reaches the disk with its first model call, so that the first token waits for one sync and not two.
    pub fn begin_model(&self, run: &NewRun, model: &ModelRun) -> Result<RunId> {
        let ModelRun { tier, untrusted, source, conversation, subject, decision } = model;
        let (decision, source) = (serde_json::to_string(decision)?, source.filter(|_| run.kind != RunKind::Task));
        self.write_run(Commit::Quick, |db| {
            let id = run.insert(db, source, self.store.clock.now_ms(), None)?;
            let sql =
                "update runs set tier = ?, untrusted = ?, conversation = ?, subject = ?, decision = ? where id = ?";
            db.prepare_cached(sql)?.execute(params![tier, untrusted, conversation, subject, decision, id.0])?;
            Ok(id)
        })
    }

    /// Records what a run is about to read. Neither its classification nor its distrust ever falls.
    pub fn raise(&self, run: RunId, classification: Classification, trust: Trust) -> Result<()> {
        self.write(Commit::Quick, |db| {
            let before: Option<Classification> =
                db.query_row("select classification from runs where id = ?", [run.0], |row| row.get(0))?;
            let values = params![before.max(Some(classification)), trust == Trust::Untrusted, run.0];
            db.execute("update runs set classification = ?, untrusted = untrusted or ? where id = ?", values)?;
            Ok(())
        })
    }
}
