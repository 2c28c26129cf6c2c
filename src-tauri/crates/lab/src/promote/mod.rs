//! A variant, committed on a new branch of the skills repository.

mod files;
mod place;
mod repository;
mod results;
mod types;
mod words;

use files::Written;
pub use files::is_same_text;
pub use types::*;
use whittle_repos::{NewCommit, NewFile, Tip};
use whittle_store::{
    Classification, Code, Error, Result,
    config::{LocalRouting, Machine},
    content_hash,
};

use crate::{
    Lab,
    experiment::{Experiment, ExperimentId, Variant},
};

/// Whether a file, by its path and its text, seems to hold a key or a password.
pub type SecretTest = fn(&str, &str) -> bool;

struct Plan {
    tip: Tip,
    files: Vec<NewFile>,
    shown: PlannedCommit,
}

impl Lab {
    /// Writes nothing.
    pub fn promotion(&self, id: ExperimentId, variant: &str, is_secret: SecretTest) -> Result<Promotion> {
        let experiment = self.draft(id)?;
        let variant = experiment.variant(variant)?;
        let results = self.results_of(id, &variant.name);
        let (commit, refusal) = match self.plan_commit(&experiment, variant, &results, is_secret) {
            Ok(plan) => (Some(plan.shown), None),
            Err(refusal) => (None, Some(refusal)),
        };
        Ok(Promotion { results, commit, refusal })
    }

    pub fn promote(
        &self,
        id: ExperimentId,
        variant: &str,
        choice: PromoteChoice,
        is_secret: SecretTest,
    ) -> Result<MadeCommit> {
        let experiment = self.draft(id)?;
        let variant = experiment.variant(variant)?;
        let results = self.results_of(id, &variant.name);
        let Plan { tip, files, shown } = self.plan_commit(&experiment, variant, &results, is_secret)?;
        if choice.seen.is_some_and(|seen| seen != shown.seen) {
            let message = "The variant or the repository has changed since it was shown. Look again, then commit.";
            return Err(Error::new(Code::Conflict, message));
        }
        if !shown.warnings.is_empty() && !choice.confirmed {
            return Err(Error::new(Code::Unconfirmed, format!("{} Confirm to go on.", shown.warnings.join(" "))));
        }
        let branch = choice.branch.map_or(shown.branch, |typed| typed.trim().to_owned());
        let at_ms = self.parts.store.clock.now_ms();
        let commit = tip.commit(&NewCommit { branch: &branch, files: &files, message: &shown.message, at_ms })?;
        let paths = files.into_iter().map(|file| file.path).collect();
        Ok(MadeCommit { repository: shown.repository, branch, commit, paths })
    }

    fn plan_commit(
        &self,
        experiment: &Experiment,
        variant: &Variant,
        results: &[VariantResult],
        is_secret: SecretTest,
    ) -> Result<Plan> {
        if variant.text.trim().is_empty() {
            return Err(Error::new(Code::Invalid, "This variant is empty. Write it first, or promote another."));
        }
        let (folder, tip) = self.tip()?;
        let (repository, base) = (folder.display().to_string(), repository::base(&tip));
        let Written { path, is_new, files, patches, mut notes } =
            Written::of(&tip, experiment, &experiment.variants[0], variant)?;
        if files.is_empty() {
            let message = format!("There is nothing to commit, as {path} on {base} is this variant already.");
            return Err(Error::new(Code::Conflict, message));
        }
        if tip.author().is_none() {
            notes.push("Git has no user.name and user.email here, so Whittle will be the author.".into());
        }

        let pushed = tip.remote().map(|remote| format!("A push would send it to {remote}."));
        let mut warnings = Vec::new();
        if LocalRouting::load(&self.parts.store.root)?.is_some_and(|local| local.machine == Some(Machine::Work)) {
            warnings.push("This machine is marked work, so the text may belong to your employer.".into());
        }
        if experiment.classification == Classification::PrivateSensitive {
            warnings.push("This experiment is private, and a repository keeps its text for good.".into());
        }
        let secrets = files.iter().filter(|file| is_secret(&file.path, &String::from_utf8_lossy(&file.bytes)));
        warnings.extend(secrets.map(|file| format!("{} seems to hold a key or a password.", file.path)));
        if !warnings.is_empty() {
            warnings.extend(pushed);
        } else if experiment.classification == Classification::Internal {
            notes.extend(pushed.map(|pushed| format!("This experiment is internal. {pushed}")));
        }

        // The message is left out, as its figures move while a batch runs.
        let about = [repository.clone(), tip.id().unwrap_or_default(), warnings.concat()];
        let written = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let seen = content_hash(about.iter().map(String::as_bytes).chain(written));
        let branch = tip.free_branch(&words::branch(&experiment.artifact_name, &variant.name));
        let message = words::message(experiment, &variant.name, is_new, results);
        let shown = PlannedCommit { repository, base, branch, message, patches, notes, warnings, seen };
        Ok(Plan { tip, files, shown })
    }
}

impl Experiment {
    pub fn variant(&self, name: &str) -> Result<&Variant> {
        self.variants.iter().find(|variant| variant.name == name).ok_or_else(|| {
            let names = Vec::from_iter(self.variants.iter().map(|variant| variant.name.as_str())).join(", ");
            Error::new(
                Code::NotFound,
                format!("{} has no variant {name:?} that can be read. It has: {names}.", self.name),
            )
        })
    }
}
