//! An experiment's file given by its path, which need not be in the Lab's folder.

use std::{collections::HashMap, path::Path};

use whittle_apps::{Problem, suggest};
use whittle_models::ModelId;
use whittle_store::{Error, Result, files::real_path};

use super::{
    Experiment,
    fault::{Fault, Harm, offer},
    files::{self, EXPERIMENT},
    read::Reading,
    shelf::Record,
};
use crate::Lab;

impl Lab {
    /// As [`Self::experiment`], for a file, or a folder that holds an `experiment.toml`.
    pub fn experiment_at(&self, path: &Path) -> Result<Experiment> {
        self.read_at(path)?.runnable()
    }

    /// Everything that would keep it from being run. It also asks each route for its models.
    pub fn problems_at(&self, path: &Path) -> Result<Vec<Problem>> {
        let mut reading = self.read_at(path)?;
        let mut routes = HashMap::new();
        for (key, model) in &reading.named_models {
            // A route that does not answer is no fault of the file's.
            let list = || self.parts.runtime.block_on(self.parts.models.list(model.route())).unwrap_or_default();
            let listed = routes.entry(model.route()).or_insert_with(list);
            if let Some(fix) = misspelling(model, &listed.iter().map(|it| it.id.model()).collect::<Vec<_>>()) {
                let message = format!("Route {} lists no model {:?}.", model.route(), model.model());
                reading.faults.push(Fault { fix: Some(fix), ..Fault::new(Harm::Wrong, key, message) });
            }
        }
        Ok(reading.problems(&reading.experiment.file.display().to_string(), true))
    }

    fn read_at(&self, path: &Path) -> Result<Reading> {
        let given = if path.is_dir() { path.join(EXPERIMENT) } else { path.into() };
        let source = files::read(&given)?;
        let real = |path: &Path| real_path(path).map_err(Error::file("find", path));
        let folder = real(given.parent().filter(|folder| folder.is_dir()).unwrap_or(".".as_ref()))?;
        let (file, target) = (folder.join(given.file_name().unwrap_or_default()), real(&given)?);
        let _held = self.editing.lock();
        let holds = |record: &Record| {
            real(&self.folder(record)).is_ok_and(|own| file.starts_with(&own) || target.starts_with(&own))
        };
        let around = self.records()?.into_iter().find(holds);
        let is_own = |record: &&Record| real(&self.folder(record).join(EXPERIMENT)).is_ok_and(|own| own == target);
        if let Some(record) = around.as_ref().filter(is_own) {
            return self.read(record, &self.setting(true));
        }
        let name = folder.file_name().filter(|_| file.ends_with(EXPERIMENT)).or(file.file_stem());
        let mut reading = Reading::of(&file, &name.unwrap_or_default().to_string_lossy(), source, &self.setting(true));
        // Another file in an experiment's folder can name the same variants.
        if let Some(record) = around {
            let held = self.read(&record, &self.setting(false))?.experiment.classification;
            reading.experiment.classification = reading.experiment.classification.max(held);
            reading.experiment.project = record.project;
        }
        Ok(reading)
    }
}

/// Routes also answer to names that they do not list, such as one without its tag or date. So only a near miss counts.
fn misspelling(model: &ModelId, listed: &[&str]) -> Option<String> {
    let is_alias = |name: &&str| {
        let rest = name.strip_prefix(model.model().trim_end_matches("-latest"));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '-', '@']))
    };
    let fix = suggest(model.model(), listed);
    (!listed.iter().any(is_alias) && listed.iter().any(|name| offer(name) == fix)).then_some(fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_miss_of_a_listed_model_is_a_misspelling() {
        let listed = ["qwen3:8b", "llama3.2:latest", "claude-sonnet-4-5-20250929"];
        let fix = |name: &str| misspelling(&format!("lab:{name}").parse().unwrap(), &listed);
        assert_eq!(fix("qwne3:8b").unwrap(), "Did you mean qwen3:8b?");
        for known in ["qwen3:8b", "llama3.2", "claude-sonnet-4-5", "claude-sonnet-4-5-latest", "anything"] {
            assert_eq!(fix(known), None, "{known}");
        }
    }
}
