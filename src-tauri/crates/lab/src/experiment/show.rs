//! Finding experiments and reading them. Nothing is kept, so an edit made elsewhere holds from the next call.

use std::path::PathBuf;

use whittle_apps::suggest;
use whittle_store::{Code, Error, ProjectId, Result};

use super::{
    Experiment, ExperimentDetail, ExperimentId, ExperimentSummary, Fixture, VariantText,
    files::{self, EXPERIMENT},
    read::Reading,
    shelf::Record,
};
use crate::Lab;

impl Lab {
    /// By name: those of `project` and the general ones, or all.
    pub fn experiments(&self, project: Option<ProjectId>) -> Result<Vec<ExperimentSummary>> {
        let (_held, setting) = (self.editing.lock(), self.setting(false));
        let is_shown = |record: &&Record| project.is_none() || record.project.is_none() || record.project == project;
        let records = self.records()?;
        records.iter().filter(is_shown).map(|record| Ok(summary(record, &self.read(record, &setting)?))).collect()
    }

    pub fn find(&self, typed: &str) -> Result<ExperimentId> {
        let all = self.records()?;
        let found = all.iter().find(|it| it.name == typed);
        let found = found.or_else(|| all.iter().find(|it| it.name.to_lowercase() == typed.to_lowercase()));
        let found = found.or_else(|| all.iter().find(|it| typed.parse() == Ok(it.id.0)));
        found.map(|found| found.id).ok_or_else(|| {
            let fix = suggest(typed, all.iter().map(|it| &it.name));
            Error::new(Code::NotFound, format!("There is no experiment {typed:?}. {fix}"))
        })
    }

    pub fn of_origin(&self, origin: &str) -> Result<Option<ExperimentId>> {
        Ok(self.records()?.iter().find(|record| record.origin.as_deref() == Some(origin)).map(|record| record.id))
    }

    /// Ready to run. The error holds every problem, each with its line.
    pub fn experiment(&self, id: ExperimentId) -> Result<Experiment> {
        self.open(id, true)?.1.runnable()
    }

    /// Read whole, though it may not be ready to run.
    pub fn draft(&self, id: ExperimentId) -> Result<Experiment> {
        self.open(id, true)?.1.draft()
    }

    pub fn summary(&self, id: ExperimentId) -> Result<ExperimentSummary> {
        self.open(id, false).map(|(record, reading)| summary(&record, &reading))
    }

    pub fn detail(&self, id: ExperimentId) -> Result<ExperimentDetail> {
        let (record, reading) = self.open(id, true)?;
        let Experiment { models, classification, variants, fixture_files, .. } = &reading.experiment;
        let fixtures = fixture_files.iter();
        Ok(ExperimentDetail {
            summary: summary(&record, &reading),
            folder: self.folder(&record).display().to_string(),
            version: files::version(&reading.source),
            setup: reading.setup().ok(),
            variants: (0..variants.len()).map(|index| variant_text(&reading, index)).collect(),
            fixtures: fixtures
                .map(|file| Fixture { name: file.path.clone(), bytes: file.bytes.len() as u32 })
                .collect(),
            routing: models.iter().map(|model| self.parts.models.preview(Some(model), *classification)).collect(),
            problems: reading.problems(EXPERIMENT, false),
            source: reading.source,
        })
    }

    pub fn folder_of(&self, id: ExperimentId) -> Result<PathBuf> {
        Ok(self.folder(&self.record(id)?))
    }
}

fn summary(record: &Record, reading: &Reading) -> ExperimentSummary {
    let Experiment { artifact, mode, classification, variants, models, inputs, checks, .. } = &reading.experiment;
    ExperimentSummary {
        id: record.id,
        name: record.name.clone(),
        project: record.project,
        classification: *classification,
        origin: record.origin.clone(),
        artifact: *artifact,
        mode: *mode,
        variants: variants.len() as u32,
        models: models.len() as u32,
        inputs: inputs.len() as u32,
        checks: (checks.len() + inputs.iter().map(|input| input.checks.len()).sum::<usize>()) as u32,
        problem: reading.problems(EXPERIMENT, false).into_iter().next(),
    }
}

pub(super) fn variant_text(reading: &Reading, index: usize) -> VariantText {
    let variant = &reading.experiment.variants[index];
    VariantText {
        name: variant.name.clone(),
        text: variant.text.clone(),
        file: reading.variant_files[index].clone(),
        files: variant.files.iter().map(|file| file.path.clone()).collect(),
        version: files::version(&variant.text),
    }
}
