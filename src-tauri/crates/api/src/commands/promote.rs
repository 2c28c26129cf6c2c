//! Promoting a variant, and bringing things into the Lab.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_items::BotId;
use whittle_lab::{
    experiment::{ExperimentId, ExperimentSummary},
    promote::{MadeCommit, PromoteChoice, Promotion, SkillsRepository},
};
use whittle_library::EntryId;
use whittle_repos::RepoPatch;
use whittle_skills::SkillId;
use whittle_store::{Classification, Error, RunId};

use crate::table::commands;

/// Something of the person's that can be an experiment's baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum ArtifactSource {
    Skill {
        skill: SkillId,
    },
    /// A pattern in the library.
    Entry {
        entry: EntryId,
    },
    /// Its focus.
    Bot {
        bot: BotId,
    },
    /// Its extra instructions.
    Engineer,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenedInLab {
    pub experiment: ExperimentSummary,
    pub is_new: bool,
    /// The source has been edited since, and no variant has its present text.
    pub is_behind: bool,
}

/// Putting a variant to use as a bot's focus, or as the engineer's extra instructions.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Adoption {
    pub target: ArtifactSource,
    /// What is replaced, in words.
    pub what: String,
    /// The text that is replaced.
    pub before: String,
    pub patch: RepoPatch,
    /// With one, adopting needs `confirmed`.
    pub warning: Option<String>,
    pub refusal: Option<Error>,
}

/// A run, as an experiment's input.
#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunInput {
    pub text: String,
    /// Whether these are the words that the run was given. Otherwise Whittle wrote them.
    pub is_recovered: bool,
    /// Where they are from.
    pub about: String,
    /// The experiment's rises to it.
    pub classification: Classification,
}

commands! {
    PromoteCommands:

    skills_repository: GetSkillsRepository {} -> Option<SkillsRepository>;
    skills_repository_choose: ChooseSkillsRepository { folder: Option<PathBuf> } -> Option<SkillsRepository>;
    /// Nothing on disk is touched.
    skills_repository_forget: ForgetSkillsRepository {} -> ();

    /// What `promote` would do.
    promotion: GetPromotion { experiment: ExperimentId, variant: String } -> Promotion;
    promote: Promote { experiment: ExperimentId, variant: String, choice: PromoteChoice } -> MadeCommit;
    /// What `adopt` would do. Nothing, if the artifact is not one that Whittle itself uses.
    adoption: GetAdoption { experiment: ExperimentId, variant: String } -> Option<Adoption>;
    adopt: Adopt { experiment: ExperimentId, variant: String, confirmed: bool } -> Adoption;

    /// Gives its experiment, which is made the first time.
    lab_open: OpenInLab { source: ArtifactSource } -> OpenedInLab;
    run_input: GetRunInput { run: RunId } -> RunInput;
    /// With no `experiment` it makes one, which `name` can name. With no `text` it takes that of `run_input`.
    run_input_add: AddRunInput { run: RunId, text: Option<String>, experiment: Option<ExperimentId>, name: Option<String> } -> ExperimentSummary;
}
