//! What last changed in an app's source, with no check and no preview.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{AppId, Result};

use super::{FileDiff, diff};
use crate::Apps;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LatestChange {
    /// What the live release was asked for. Nothing where these are a draft's changes.
    pub request: Option<String>,
    pub files: Vec<FileDiff>,
}

impl Apps {
    /// The draft against the live release, or with no draft, the live release against the one before it.
    pub fn latest_change(&self, app: &AppId) -> Result<LatestChange> {
        let live = self.live_source(app)?;
        // A workspace on a drive that is unplugged still leaves the releases.
        if let Some(draft) = self.draft(app).ok().filter(|draft| *draft != live) {
            return Ok(LatestChange { request: None, files: diff::files(&live, &draft) });
        }
        let mut releases = self.releases(app)?.into_iter();
        let request = releases.next().map(|live| live.request);
        let before = match releases.next() {
            Some(before) => self.describe(app.into(), |running| running.data.source_of(&before.release))?,
            None => None,
        };
        Ok(LatestChange { request, files: diff::files(&before.unwrap_or_default(), &live) })
    }
}
