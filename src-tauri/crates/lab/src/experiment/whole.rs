//! An experiment as it is run: read from its files, checked, and held in memory.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_models::ModelId;
use whittle_store::{Classification, ProjectId, sql_as_number};

use crate::{checks::Check, stand_in::StandIn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ExperimentId(pub u32);

sql_as_number!(ExperimentId);

/// What the variants are variants of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ArtifactKind {
    /// A whole `SKILL.md`.
    Skill,
    #[default]
    Pattern,
    Rule,
    BotFocus,
    /// The engineer's extra instructions.
    Engineer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ExperimentMode")]
pub enum Mode {
    /// A direct call, with the artifact as text.
    #[default]
    Prompt,
    /// An agent loop, which may load the artifact and call tools.
    Agent,
}

/// It has at least one model, input and variant, and no name twice.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    /// None for a file that is not one of the Lab's own.
    pub id: Option<ExperimentId>,
    pub project: Option<ProjectId>,
    pub name: String,
    pub file: PathBuf,
    pub artifact: ArtifactKind,
    /// What the artifact is called where it is used, such as a skill's folder. It is safe as one part of a path.
    pub artifact_name: String,
    pub mode: Mode,
    pub classification: Classification,
    pub models: Vec<ModelId>,
    /// The model that grades rubrics, if the file names one.
    pub grader: Option<ModelId>,
    pub repeats: u32,
    pub inputs: Vec<Input>,
    /// The first is the baseline.
    pub variants: Vec<Variant>,
    /// Those of every input.
    pub checks: Vec<Check>,
    /// The agent's own tools that a run is given.
    pub tools: Vec<String>,
    pub stand_ins: Vec<StandIn>,
    /// The folder, which need not exist. No link in it leads out of the experiment's own.
    pub fixtures: PathBuf,
    /// What was in it.
    pub fixture_files: Files,
}

impl Experiment {
    /// The experiment's checks, and then the input's own.
    pub fn checks_of<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = &'a Check> {
        self.checks.iter().chain(&input.checks)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    pub name: String,
    pub text: String,
    /// What lies beside a skill's `SKILL.md`.
    pub files: Files,
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The one given, or else the start of its text.
    pub name: String,
    pub text: String,
    /// What the person says next, in order.
    pub turns: Vec<String>,
    pub checks: Vec<Check>,
}

/// In the order of their paths.
pub type Files = Arc<[HeldFile]>;

#[derive(Clone, Debug, PartialEq)]
pub struct HeldFile {
    /// Within its folder, which it cannot leave, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}
