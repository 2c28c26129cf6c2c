//! Which build this is, and updating it.

use whittle_api::commands::*;
use whittle_store::Result;

use super::Session;
use crate::updates;

impl UpdateCommands for Session<'_> {
    fn about(&self, _: GetAbout) -> Result<AboutBuild> {
        Ok(updates::about(self.host))
    }

    fn update_check(&self, _: UpdateCheck) -> Result<AboutBuild> {
        updates::check(self.host).map(|()| updates::about(self.host))
    }

    fn update_daily_set(&self, UpdateDailySet { on }: UpdateDailySet) -> Result<()> {
        updates::set_daily(self.host, on)
    }

    fn update_install(&self, UpdateInstall { version, interrupt, job }: UpdateInstall) -> Result<()> {
        updates::install(self.host, &version, interrupt, job.as_deref())
    }

    fn update_stop(&self, _: UpdateStop) -> Result<()> {
        self.host.updates.stop_download();
        Ok(())
    }
}
