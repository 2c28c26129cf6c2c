//! What is told of an experiment, and what is given to make or change one.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::Problem;
use whittle_models::{ModelId, RoutingPreview};
use whittle_store::{Classification, ProjectId};

use super::{ArtifactKind, ExperimentId, Mode};
use crate::{checks::Check, stand_in::StandIn};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExperimentSummary {
    pub id: ExperimentId,
    /// Its folder's.
    pub name: String,
    /// None for a general one.
    pub project: Option<ProjectId>,
    pub classification: Classification,
    pub origin: Option<String>,
    pub artifact: ArtifactKind,
    pub mode: Mode,
    pub variants: u32,
    pub models: u32,
    pub inputs: u32,
    pub checks: u32,
    /// The first thing that is wrong with its files.
    pub problem: Option<Problem>,
}

/// As much as could be read, however broken its files are.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExperimentDetail {
    pub summary: ExperimentSummary,
    pub folder: String,
    /// The text of `experiment.toml`.
    pub source: String,
    /// Give it back to save the source or the setup, so that an edit made elsewhere is not overwritten.
    pub version: String,
    /// None while the file has a part that cannot be read.
    pub setup: Option<ExperimentSetup>,
    /// The first is the baseline.
    pub variants: Vec<VariantText>,
    pub fixtures: Vec<Fixture>,
    /// What the policy says of each of its models.
    pub routing: Vec<RoutingPreview>,
    /// What is wrong. Having no models or inputs yet is not.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct VariantText {
    pub name: String,
    pub text: String,
    /// None if its text is in `experiment.toml`.
    pub file: Option<String>,
    /// The other files of a skill.
    pub files: Vec<String>,
    /// Give it back to save, so that an edit made elsewhere is not overwritten.
    pub version: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Fixture {
    /// Within the fixtures folder.
    pub name: String,
    pub bytes: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FixtureText {
    pub text: String,
    /// Give it back to save, so that an edit made elsewhere is not overwritten.
    pub version: String,
}

/// All of `experiment.toml` but its variants.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExperimentSetup {
    pub artifact: ArtifactKind,
    pub mode: Mode,
    pub classification: Classification,
    pub models: Vec<ModelId>,
    pub grader: Option<ModelId>,
    pub repeats: u32,
    pub inputs: Vec<InputSetup>,
    pub checks: Vec<Check>,
    pub tools: Vec<String>,
    pub stand_ins: Vec<StandIn>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct InputSetup {
    pub name: Option<String>,
    /// With a `file` it is that file's text, and is not saved.
    pub text: String,
    pub file: Option<String>,
    pub turns: Vec<String>,
    pub checks: Vec<Check>,
}

/// What [`crate::Lab::create`] takes.
#[derive(Clone, Debug, Default)]
pub struct Beginning {
    pub name: String,
    pub project: Option<ProjectId>,
    pub classification: Classification,
    pub origin: Option<String>,
    pub artifact: ArtifactKind,
    /// By default it is made from `name`.
    pub artifact_name: Option<String>,
    pub mode: Mode,
    /// The baseline's. An empty one for a skill becomes the outline of a `SKILL.md`.
    pub text: String,
    /// A skill's other files, as [`super::files_beside`] reads them.
    pub files: super::Files,
    pub inputs: Vec<InputSetup>,
    pub checks: Vec<Check>,
}
