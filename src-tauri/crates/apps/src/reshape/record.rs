//! Which parts of a draft were made by hand. It is kept beside the draft, where no edit of the source can write it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use whittle_store::{AppId, Error, ReleaseId, Result, files::replace};

use crate::{Apps, Comparison, ExampleState, Source};

#[derive(Default, Serialize, Deserialize)]
struct Record {
    edits: Vec<Edit>,
    /// Live releases and drafts between which only such edits differ. It is written before the draft is, so it holds
    /// the draft as it was too.
    alone: Vec<(ReleaseId, ReleaseId)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Edit {
    pub file: String,
    pub sql: String,
    pub summary: String,
}

impl Apps {
    fn record_path(&self, app: &AppId) -> PathBuf {
        self.store.root.app(app).join("by_hand.json")
    }

    /// Without it, the draft gets the review of any other.
    fn record(&self, app: &AppId, live: &Source, draft: &Source) -> Record {
        let bytes = std::fs::read(self.record_path(app)).unwrap_or_default();
        let mut record: Record = serde_json::from_slice(&bytes).unwrap_or_default();
        record.edits.retain(|edit| live.get(&edit.file).is_none() && draft.get(&edit.file) == Some(&edit.sql));
        record.alone.retain(|ids| *ids == (live.id(), draft.id()));
        record
    }

    pub(super) fn waiting_edits(&self, app: &AppId, draft: &Source) -> Result<Vec<String>> {
        Ok(self.record(app, &self.live_source(app)?, draft).edits.into_iter().map(|edit| edit.summary).collect())
    }

    pub(super) fn record_edit(&self, app: &AppId, before: &Source, after: &Source, edit: Edit) -> Result<()> {
        let (live, path) = (self.live_source(app)?, self.record_path(app));
        let mut record = self.record(app, &live, before);
        record.alone.extend((*before == live || !record.alone.is_empty()).then(|| (live.id(), after.id())));
        record.edits.push(edit);
        replace(&path, serde_json::to_vec(&record)?).map_err(Error::file("write", &path))
    }

    /// Code wrote these migrations and carried the examples along, so neither needs proof.
    pub(crate) fn credit_edits_by_hand(&self, app: &AppId, live: &Source, draft: &Source, seen: &mut Comparison) {
        let Record { edits, alone } = self.record(app, live, draft);
        seen.unproven_conversions.retain(|file| edits.iter().all(|edit| edit.file != *file));
        seen.by_hand = edits.into_iter().map(|edit| edit.summary).collect();
        seen.only_by_hand = !alone.is_empty();
        for example in seen.examples.iter_mut().filter(|example| !alone.is_empty() && example.passes) {
            if example.state == ExampleState::Changed {
                (example.state, example.before, example.after) = (ExampleState::Same, None, None);
            }
        }
    }
}
