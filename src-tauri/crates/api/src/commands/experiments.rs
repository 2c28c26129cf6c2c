//! Experiments and their files.

use std::path::PathBuf;

use whittle_apps::{DiffLine, Problem};
use whittle_lab::{
    agent::AgentTool,
    experiment::{
        ArtifactKind, ExperimentDetail, ExperimentId, ExperimentSetup, ExperimentSummary, FixtureText, Mode,
        VariantText,
    },
};
use whittle_store::{Classification, ProjectId};

use crate::table::commands;

commands! {
    ExperimentCommands:

    /// By name: those of `project` and the general ones, or all.
    experiments: ListExperiments { project: Option<ProjectId> } -> Vec<ExperimentSummary>;
    /// By its name, in any case, or its number.
    experiment_find: FindExperiment { name: String } -> ExperimentId;
    experiment: GetExperiment { experiment: ExperimentId } -> ExperimentDetail;
    /// With no `project`, it is general. `text` is the baseline's, and `skill` the folder that it is the `SKILL.md` of.
    experiment_create: CreateExperiment {
        name: String,
        artifact: Option<ArtifactKind>,
        mode: Option<Mode>,
        text: Option<String>,
        skill: Option<PathBuf>,
        project: Option<ProjectId>,
        classification: Option<Classification>
    } -> ExperimentSummary;
    experiment_rename: RenameExperiment { experiment: ExperimentId, name: String } -> ExperimentSummary;
    /// With no `project`, it becomes general.
    experiment_move: MoveExperiment { experiment: ExperimentId, project: Option<ProjectId> } -> ExperimentSummary;
    /// Its folder and its results, for good. The person has been asked.
    experiment_remove: RemoveExperiment { experiment: ExperimentId } -> ();
    experiment_reveal: RevealExperiment { experiment: ExperimentId } -> ();
    /// The only way to lower its classification. A refusal names its field.
    experiment_set_up: SetUpExperiment { experiment: ExperimentId, setup: ExperimentSetup, version: String } -> ExperimentDetail;
    /// It is saved even with problems, which the answer lists.
    experiment_source_save: SaveExperimentSource { experiment: ExperimentId, source: String, version: String } -> ExperimentDetail;
    /// Everything that would keep a file from being run.
    experiment_check: CheckExperiment { file: PathBuf } -> Vec<Problem>;
    /// The names that `tools` takes, and why any is absent on this machine.
    agent_tools: ListAgentTools {} -> Vec<AgentTool>;

    /// A copy of `from`, or else of the baseline, unless there is a `text`.
    variant_add: AddVariant { experiment: ExperimentId, name: Option<String>, from: Option<String>, text: Option<String> } -> VariantText;
    /// Fails with `conflict` if it has changed since `version`.
    variant_save: SaveVariant { experiment: ExperimentId, variant: String, text: String, version: String } -> VariantText;
    variant_rename: RenameVariant { experiment: ExperimentId, variant: String, name: String } -> VariantText;
    /// Its file too. The person has been asked.
    variant_remove: RemoveVariant { experiment: ExperimentId, variant: String } -> ();
    /// Puts it first.
    variant_make_baseline: MakeBaseline { experiment: ExperimentId, variant: String } -> ();
    /// The runs of lines in which it differs from the baseline.
    variant_diff: DiffVariant { experiment: ExperimentId, variant: String } -> Vec<Vec<DiffLine>>;

    fixture: GetFixture { experiment: ExperimentId, name: String } -> FixtureText;
    /// With no `version`, it is a new one.
    fixture_save: SaveFixture { experiment: ExperimentId, name: String, text: String, version: Option<String> } -> FixtureText;
    fixture_remove: RemoveFixture { experiment: ExperimentId, name: String } -> ();
}
