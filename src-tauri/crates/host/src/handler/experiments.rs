//! Experiments and their files.

use std::path::Path;

use whittle_api::commands::*;
use whittle_apps::{DiffLine, Problem};
use whittle_lab::{
    agent::{self, AgentTool},
    experiment::{
        Beginning, ExperimentDetail, ExperimentId, ExperimentSummary, FixtureText, VariantText, files_beside,
    },
};
use whittle_store::{Classification, ProjectId, Result};

use super::Session;

impl ExperimentCommands for Session<'_> {
    fn experiments(&self, ListExperiments { project }: ListExperiments) -> Result<Vec<ExperimentSummary>> {
        self.host.lab.experiments(project)
    }

    fn experiment_find(&self, FindExperiment { name }: FindExperiment) -> Result<ExperimentId> {
        self.host.lab.find(&name)
    }

    fn experiment(&self, GetExperiment { experiment }: GetExperiment) -> Result<ExperimentDetail> {
        self.host.lab.detail(experiment)
    }

    fn experiment_create(&self, new: CreateExperiment) -> Result<ExperimentSummary> {
        let CreateExperiment { name, artifact, mode, text, skill, project, classification } = new;
        let skill = skill.map(|folder| self.named(folder)).transpose()?;
        self.host.lab.create(Beginning {
            name,
            project,
            classification: classification.or(self.starts_at(project)?).unwrap_or_default(),
            artifact: artifact.unwrap_or_default(),
            mode: mode.unwrap_or_default(),
            text: text.unwrap_or_default(),
            artifact_name: skill.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into()),
            files: skill.as_deref().map(files_beside).transpose()?.unwrap_or_default(),
            ..Beginning::default()
        })
    }

    fn experiment_rename(&self, RenameExperiment { experiment, name }: RenameExperiment) -> Result<ExperimentSummary> {
        self.host.lab.rename(experiment, &name)
    }

    fn experiment_move(&self, MoveExperiment { experiment, project }: MoveExperiment) -> Result<ExperimentSummary> {
        self.host.lab.move_to(experiment, project, self.starts_at(project)?)
    }

    fn experiment_remove(&self, RemoveExperiment { experiment }: RemoveExperiment) -> Result<()> {
        self.host.lab.remove(experiment)
    }

    fn experiment_reveal(&self, RevealExperiment { experiment }: RevealExperiment) -> Result<()> {
        self.host.desktop()?.show_folder(&self.host.lab.folder_of(experiment)?)
    }

    fn experiment_set_up(&self, args: SetUpExperiment) -> Result<ExperimentDetail> {
        self.host.lab.set_up(args.experiment, &args.setup, &args.version)
    }

    fn experiment_source_save(&self, args: SaveExperimentSource) -> Result<ExperimentDetail> {
        self.host.lab.save_source(args.experiment, &args.source, &args.version)
    }

    fn experiment_check(&self, CheckExperiment { file }: CheckExperiment) -> Result<Vec<Problem>> {
        self.host.lab.problems_at(&self.named(file)?)
    }

    fn agent_tools(&self, _: ListAgentTools) -> Result<Vec<AgentTool>> {
        Ok(agent::tools())
    }

    fn variant_add(&self, AddVariant { experiment, name, from, text }: AddVariant) -> Result<VariantText> {
        self.host.lab.add_variant(experiment, name.as_deref(), from.as_deref(), text.as_deref())
    }

    fn variant_save(&self, SaveVariant { experiment, variant, text, version }: SaveVariant) -> Result<VariantText> {
        self.host.lab.save_variant(experiment, &variant, &text, &version)
    }

    fn variant_rename(&self, RenameVariant { experiment, variant, name }: RenameVariant) -> Result<VariantText> {
        self.host.lab.rename_variant(experiment, &variant, &name)
    }

    fn variant_remove(&self, RemoveVariant { experiment, variant }: RemoveVariant) -> Result<()> {
        self.host.lab.remove_variant(experiment, &variant)
    }

    fn variant_make_baseline(&self, MakeBaseline { experiment, variant }: MakeBaseline) -> Result<()> {
        self.host.lab.make_baseline(experiment, &variant)
    }

    fn variant_diff(&self, DiffVariant { experiment, variant }: DiffVariant) -> Result<Vec<Vec<DiffLine>>> {
        self.host.lab.diff(experiment, &variant)
    }

    fn fixture(&self, GetFixture { experiment, name }: GetFixture) -> Result<FixtureText> {
        self.host.lab.fixture(experiment, &name)
    }

    fn fixture_save(&self, SaveFixture { experiment, name, text, version }: SaveFixture) -> Result<FixtureText> {
        self.host.lab.save_fixture(experiment, &name, &text, version.as_deref())
    }

    fn fixture_remove(&self, RemoveFixture { experiment, name }: RemoveFixture) -> Result<()> {
        self.host.lab.remove_fixture(experiment, &name)
    }
}

impl Session<'_> {
    /// The classification that a project's domain gives new work. Fails if there is no such project.
    fn starts_at(&self, project: Option<ProjectId>) -> Result<Option<Classification>> {
        project.map_or(Ok(None), |project| Ok(self.host.projects.get(project)?.classification))
    }
}
