//! Making, renaming, moving and deleting an experiment.

use std::fs;

use rusqlite::params;
use whittle_models::RoutingVerdict;
use whittle_store::{Change, Classification, Code, Error, ProjectId, Result};

use super::{
    ArtifactKind, Beginning, ExperimentId, ExperimentSetup, ExperimentSummary, document,
    files::{self, EXPERIMENT},
    names,
    read::Reading,
    shelf,
};
use crate::Lab;

const BASELINE: &str = "variants/baseline.md";
/// Where a skill's other files are kept.
const BESIDE: &str = "skill";

impl Lab {
    /// It starts with the default model, if that may see it. Its folder is made aside, so no one meets half of it.
    pub fn create(&self, new: Beginning) -> Result<ExperimentSummary> {
        let _held = self.editing.lock();
        let name = self.free_name(&new.name, None)?;
        let shelf = self.shelf();
        let aside = fs::create_dir_all(&shelf).and_then(|()| tempfile::tempdir_in(&shelf));
        let aside = aside.map_err(Error::file("write in", &shelf))?;
        let made = aside.path().join(name);
        let artifact_name = names::slug(new.artifact_name.as_deref().unwrap_or(name), "artifact");
        let text = match new.artifact == ArtifactKind::Skill && new.text.is_empty() {
            true => format!("---\nname: \"{artifact_name}\"\ndescription: What it does, and when to use it.\n---\n\n"),
            false => new.text,
        };
        files::write(&made.join(BASELINE), &text)?;
        new.files.iter().try_for_each(|file| file.write_in(&made.join(BESIDE)))?;
        let Beginning { artifact, mode, classification, inputs, checks, .. } = new;
        let source = format!(
            "artifact = {}\nartifact_name = \"{artifact_name}\"\n{}mode = {}\nclassification = \"{classification}\"\n\
             models = []\nrepeats = 3\n\n# The first is the baseline.\n\
             variants = [\n  {{ name = \"baseline\", file = \"{BASELINE}\" }},\n]\n\ninputs = []\n\nchecks = []\n",
            document::value(artifact)?,
            if new.files.is_empty() { String::new() } else { format!("files = \"{BESIDE}\"\n") },
            document::value(mode)?,
        );
        let outline = Reading::of(&made.join(EXPERIMENT), name, source, &self.setting(false));
        let default = self.parts.models.preview(None, classification);
        let may_see = matches!(default.verdict, RoutingVerdict::Allowed | RoutingVerdict::Confirm);
        let models = default.model.filter(|_| may_see).into_iter().collect();
        let source = self.source_with(&outline, &ExperimentSetup { models, inputs, checks, ..outline.setup()? })?;
        files::write(&made.join(EXPERIMENT), &source)?;
        let id = self.insert(name, &shelf::mark(&made)?, new.project, classification, new.origin.as_deref())?;
        fs::rename(&made, shelf.join(name)).map_err(Error::file("write in", &shelf))?;
        self.changed(id)
    }

    /// The nearest name to any text that no experiment has.
    pub fn unused_name(&self, text: &str) -> Result<String> {
        let taken = self.folder_names()?;
        Ok(names::unused(&names::nearest_folder(text), ' ', |name| taken.iter().any(|other| names::same(name, other))))
    }

    fn free_name<'a>(&self, name: &'a str, own: Option<&str>) -> Result<&'a str> {
        let name = names::of_folder(name)?;
        if self.folder_names()?.iter().any(|other| names::same(name, other) && Some(other.as_str()) != own) {
            let message = format!("There is an experiment called {name} already. Choose another name.");
            return Err(Error::new(Code::Conflict, message).on_field("name"));
        }
        Ok(name)
    }

    pub fn rename(&self, id: ExperimentId, name: &str) -> Result<ExperimentSummary> {
        let _held = self.editing.lock();
        let record = self.record(id)?;
        let (name, from) = (self.free_name(name, Some(&record.name))?, self.folder(&record));
        // After a crash between the two, the folder's key leads to its record.
        fs::rename(&from, self.shelf().join(name)).map_err(Error::file("rename", &from))?;
        self.set_name(id, name)?;
        self.changed(id)
    }

    /// Its runs go with it. `least` is the classification that work in that project starts at.
    pub fn move_to(
        &self,
        id: ExperimentId,
        project: Option<ProjectId>,
        least: Option<Classification>,
    ) -> Result<ExperimentSummary> {
        let _held = self.editing.lock();
        self.raise(id, least.unwrap_or(Classification::LowSensitive))?;
        self.parts.store.db.lock().execute("update experiments set project = ? where id = ?", params![project, id])?;
        self.parts.store.changes.announce(Change::Runs);
        self.changed(id)
    }

    /// Its folder and its results, for good. Its runs stay in Traces.
    pub fn remove(&self, id: ExperimentId) -> Result<()> {
        self.stop(id);
        let _held = self.editing.lock();
        let folder = self.folder(&self.record(id)?);
        // The record goes last, so that nothing is left behind without its classification.
        fs::remove_dir_all(&folder).map_err(Error::file("delete", &folder))?;
        self.parts.store.db.lock().execute("delete from experiments where id = ?", [id])?;
        self.parts.store.changes.announce(Change::Experiments);
        Ok(())
    }

    pub(super) fn changed(&self, id: ExperimentId) -> Result<ExperimentSummary> {
        self.parts.store.changes.announce(Change::Experiments);
        self.summary(id)
    }
}
