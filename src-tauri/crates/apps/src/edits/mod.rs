//! Acting on many rows at once. Each row goes through the app's own operation, as it would alone, and the lot is one
//! transaction and one step to undo.

mod cells;
mod names;
mod paste;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_gate::{Caller, Effect};
use whittle_store::{Code, Error, Result};

pub use paste::{Onto, Paste, PasteColumn};

use crate::{
    Apps, Target,
    builtin::Verb,
    running::{Operation, Running},
    view::{Object, Submission},
};

/// More could not be kept for undo.
pub const MAX_EDITED_ROWS: usize = 10_000;
const MAX_TIME: Duration = Duration::from_secs(60);

/// One row's part in an action on many.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RowSubmission {
    /// What to call the row if it is refused.
    pub name: String,
    pub submission: Submission,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Edited {
    /// How many rows that were there already were acted on.
    pub changed: u32,
    pub added: u32,
    /// The labels of pasted columns that were left alone, because they are computed or hold files.
    pub skipped: Vec<String>,
    pub undoable: bool,
}

impl Apps {
    /// Carries out one action for each of some rows, or for none of them.
    pub fn submit_many<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        rows: &[RowSubmission],
    ) -> Result<Edited> {
        let app = app.into();
        within_limit(rows.len())?;
        let name = rows.first().map(|row| &row.submission.operation);
        let name = name
            .filter(|&name| rows.iter().all(|row| row.submission.operation == *name))
            .ok_or_else(|| Error::new(Code::Invalid, "Give at least one row, and the same operation for each."))?;
        let (inputs, addresses, release) = self.describe(app, |running| {
            running.for_many(name)?;
            let inputs = rows.iter().map(|row| running.input_of(&row.submission)).collect::<Result<Vec<_>>>()?;
            let typed =
                rows.iter().zip(&inputs).map(|(row, input)| running.submitted_addresses(&row.submission, input));
            // One form serves all the rows, so what the page offered for any of them was not typed.
            let addresses = typed.reduce(|all, typed| all.into_iter().filter(|it| typed.contains(it)).collect());
            Ok((inputs, addresses.unwrap_or_default(), running.release.id.clone()))
        })?;
        let edited = self.pass(caller, app, Some(&release), name, Effect::Write, &json!(inputs), |running, _| {
            let operation = running.for_many(name)?;
            let deletes = matches!(operation.builtin, Some((_, Verb::Delete)));
            running.all_or_none(&operation.description, |batch| {
                for (row, input) in rows.iter().zip(&inputs) {
                    match batch.call(name, input.clone()) {
                        // It went with an earlier one.
                        Err(error) if deletes && error.code == Code::NotFound => {}
                        done => done.map_err(|error| at(&format!("“{}”", row.name), error))?,
                    }
                }
                Ok(Edited { changed: rows.len() as u32, ..Edited::default() })
            })
        })?;
        self.grant_typed(caller, app, &addresses).map(|()| edited)
    }
}

/// Makes calls inside one open transaction.
struct Batch<'a> {
    running: &'a Running,
    started: Instant,
}

impl Batch<'_> {
    fn call(&self, name: &str, input: Object) -> Result<()> {
        let running = self.running;
        if self.started.elapsed() > MAX_TIME {
            let message = format!("This took over {} seconds. Take fewer rows at a time.", MAX_TIME.as_secs());
            return Err(Error::new(Code::Limit, message));
        }
        running.begin_call();
        let operation = running.for_many(name)?;
        let input = running.validate(&operation.inputs, &input.into())?;
        running.perform(operation, input).map_err(|failure| failure.outlined(&running.release.source, None))?;
        let message = "Up to here is more than could be undone in one step. Take fewer rows at a time.";
        if running.data.outgrew_step() { Err(Error::new(Code::Limit, message)) } else { Ok(()) }
    }
}

impl Running {
    /// What an `external` did for one row could not be taken back when the next failed.
    fn for_many(&self, name: &str) -> Result<&Operation> {
        let operation = self.operation(name)?;
        let message = || format!("“{}” cannot be undone, so it takes one row at a time.", operation.description);
        (operation.effect == Effect::Write).then_some(operation).ok_or_else(|| Error::new(Code::Invalid, message()))
    }

    fn all_or_none(&self, description: &str, work: impl FnOnce(&Batch<'_>) -> Result<Edited>) -> Result<Edited> {
        self.begin_call();
        let before = self.data.last_step()?;
        let batch = Batch { running: self, started: Instant::now() };
        let edited = self.data.as_one_step(description, || self.data.atomically(|| work(&batch)))?;
        Ok(Edited { undoable: self.data.last_step()? != before, ..edited })
    }
}

fn within_limit(rows: usize) -> Result<()> {
    let message = "At most 10,000 rows can be changed at once. Take fewer at a time, or import a file to add more.";
    (rows <= MAX_EDITED_ROWS).then_some(()).ok_or_else(|| Error::new(Code::Limit, message))
}

/// Says where a refusal was met.
fn at(place: &str, error: Error) -> Error {
    let stop = if error.message.ends_with(['.', '!', '?']) { "" } else { "." };
    Error { message: format!("{place}: {}{stop} Nothing was changed.", error.message), ..error }
}
