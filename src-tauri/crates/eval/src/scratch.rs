//! One trial's own data root. Nothing is supplied to its apps, so whatever they are granted, they reach nothing.

use std::sync::Arc;

use whittle_apps::{Apps, InstallOptions, Installed};
use whittle_gate::Gate;
use whittle_store::{AppId, Code, Error, Result, Root, Store};
use whittle_suite::{Case, Seeded};

use crate::{
    Parts, StageResult,
    person::PLACE,
    shelf::{Folder, clear},
    types::unchecked,
};

pub(crate) struct Scratch {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub apps: Arc<Apps>,
    pub case: &'static Case,
    pub folder: Folder,
    /// From the start, where the case begins with a file.
    pub app: Option<AppId>,
    seeded: Seeded,
}

impl Scratch {
    /// Always new: whatever a stage that was cut short left behind is of no use.
    pub fn new(parts: &Parts, case: &'static Case, folder: Folder) -> Result<Self> {
        clear(&folder.root())?;
        let store = Store::open(Root::locate(Some(folder.root()))?, whittle_suite::clock())?;
        let gate = Gate::open(store.clone())?;
        let apps = Apps::open_with_cache(store.clone(), gate.clone(), Apps::cache_of(&parts.store.root))?;
        let app = case.start(&apps, &folder.0)?;
        Ok(Self { store, gate, apps, case, folder, app, seeded: Seeded::default() })
    }

    /// Makes a stage live from its kept source, with no model.
    pub fn replay(&mut self, stage: usize, app: &AppId) -> Result<()> {
        let options = InstallOptions { accept_data_loss: true, grant: true, classification: None };
        if let Installed::Failed { report } = self.apps.install(PLACE, &self.folder.source(stage, app), options)? {
            return Err(Error::new(Code::CheckFailed, format!("The kept source no longer installs. {report}")));
        }
        self.app = Some(app.clone());
        Ok(())
    }

    /// Counts the rows that survived, runs the hidden checks, and leaves rows in the app for the next change.
    pub fn judge(&mut self, stage: usize, app: &AppId, result: &mut StageResult) {
        (result.checks, result.rows) = match self.case.judge(stage, &self.apps, app, &mut self.seeded) {
            Ok(judgement) => (judgement.checks, Some(judgement.rows)),
            Err(error) => (unchecked(self.case, stage, &error.message), None),
        };
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.apps.close();
        self.gate.ledger.flush();
    }
}
