//! The list of apps is kept apart from their databases, so a crash can leave it one release behind.

use whittle_store::Result;

use crate::{Apps, data::rewind::Glance};

impl Apps {
    /// Looks only at the databases that were left open, which still have their log.
    pub(crate) fn relist_after_crash(&self) -> Result<()> {
        for id in self.ids()? {
            let path = self.data_path(&id);
            if path.with_extension("db-wal").exists()
                && path.metadata().is_ok_and(|file| file.len() > 0)
                && let Some(app) = self.find(&id)?
                && Glance::at(&path).is_ok_and(|live| live.release != app.release)
                && let Err(error) = self.start(&app.id)
            {
                tracing::warn!(app = %app.id, %error, "could not list an app");
            }
        }
        Ok(())
    }
}
