//! Runs as a file of JSON lines, written a page at a time so that memory does not grow with the ledger.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use ts_rs::TS;
use whittle_store::{Code, Error, Result, files::real_path};

use crate::{RunFilter, Traces, trace};

const PAGE: u32 = 500;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ExportedRuns {
    pub file: String,
    pub runs: u32,
}

impl Traces {
    /// One run to a line, newest first, with all of its spans. The file lands whole or not at all.
    /// `go_on` is told the fraction that is done, and stops the export with an error.
    pub fn export(
        &self,
        filter: &RunFilter,
        file: &Path,
        mut go_on: impl FnMut(f32) -> Result<()>,
    ) -> Result<ExportedRuns> {
        let failed = |cause: io::Error| Error::file("write", file)(cause);
        let folder = real_path(file.parent().unwrap_or(file)).map_err(failed)?;
        if folder.starts_with(real_path(self.store.root.path()).map_err(failed)?) {
            return Err(Error::new(Code::Invalid, "That is inside Whittle's data root. Choose another folder."));
        }
        // It would be replaced, not written to.
        if file.symlink_metadata().is_ok_and(|there| !there.is_file()) {
            return Err(Error::new(Code::Invalid, format!("{} is not a plain file. Name a file.", file.display())));
        }
        self.gate.ledger.flush();
        let (db, mut before, mut runs) = (self.reader()?, None, 0);
        let ends = "select coalesce((select min(id) from runs), 0), coalesce((select max(id) from runs), 0)";
        let (first, last): (u32, u32) = db.query_row(ends, [], |row| row.try_into())?;
        let mut lines = BufWriter::new(NamedTempFile::new_in(folder).map_err(failed)?);
        loop {
            let page = self.page(&db, filter, before, PAGE)?;
            for run in page.runs {
                let mut line = serde_json::to_vec(&trace::complete(&db, run, u32::MAX)?)?;
                line.push(b'\n');
                lines.write_all(&line).map_err(failed)?;
                runs += 1;
            }
            let Some(next) = page.next else { break };
            go_on(last.saturating_sub(next.0) as f32 / (last - first + 1) as f32)?;
            before = Some(next);
        }
        let written = lines.into_inner().map_err(|cause| failed(cause.into_error()))?;
        written.as_file().sync_all().map_err(failed)?;
        written.persist(file).map_err(|cause| failed(cause.error))?;
        Ok(ExportedRuns { file: file.display().to_string(), runs })
    }
}
