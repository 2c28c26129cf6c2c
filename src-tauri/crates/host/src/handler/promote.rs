//! Promoting a variant, and bringing things into the Lab.

mod adopt;
mod runs;
mod sources;

use std::path::Path;

use whittle_api::commands::*;
use whittle_lab::{
    experiment::ExperimentSummary,
    promote::{MadeCommit, Promotion, SkillsRepository},
};
use whittle_store::Result;

use super::Session;
use crate::Dialog;

impl PromoteCommands for Session<'_> {
    fn skills_repository(&self, _: GetSkillsRepository) -> Result<Option<SkillsRepository>> {
        self.host.lab.skills_repository()
    }

    fn skills_repository_choose(&self, args: ChooseSkillsRepository) -> Result<Option<SkillsRepository>> {
        let chosen = self.at_path(args.folder, Dialog::Folder { title: "Choose the skills repository" }, |folder| {
            self.host.lab.choose_skills_repository(Some(&folder))?;
            self.host.lab.skills_repository()
        });
        Ok(chosen?.flatten())
    }

    fn skills_repository_forget(&self, _: ForgetSkillsRepository) -> Result<()> {
        self.host.lab.choose_skills_repository(None)
    }

    fn promotion(&self, GetPromotion { experiment, variant }: GetPromotion) -> Result<Promotion> {
        self.host.lab.promotion(experiment, &variant, is_secret)
    }

    fn promote(&self, Promote { experiment, variant, choice }: Promote) -> Result<MadeCommit> {
        self.host.lab.promote(experiment, &variant, choice, is_secret)
    }

    fn adoption(&self, GetAdoption { experiment, variant }: GetAdoption) -> Result<Option<Adoption>> {
        Ok(self.plan_adoption(experiment, &variant)?.map(|(adoption, _)| adoption))
    }

    fn adopt(&self, Adopt { experiment, variant, confirmed }: Adopt) -> Result<Adoption> {
        self.adopt_variant(experiment, &variant, confirmed)
    }

    fn lab_open(&self, OpenInLab { source }: OpenInLab) -> Result<OpenedInLab> {
        self.open_in_lab(&source)
    }

    fn run_input(&self, GetRunInput { run }: GetRunInput) -> Result<RunInput> {
        Ok(self.input_of(run)?.0)
    }

    fn run_input_add(&self, args: AddRunInput) -> Result<ExperimentSummary> {
        self.add_run_input(args)
    }
}

fn is_secret(path: &str, text: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    whittle_library::is_secret(Path::new(name)) || whittle_library::without_secrets(text.into()) != text
}
