//! Experiments and their files.

mod text;
mod variants;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Subcommand};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_lab::experiment::{ArtifactKind, ExperimentId, ExperimentSetup, InputSetup, Mode};
use whittle_models::ModelId;
use whittle_store::{Classification, Code, Error, Result, Root, files::real_path};

use crate::{args::word, launch::reach, output::Output, projects};

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// List the experiments
    List {
        /// Only this project's, and the general ones
        #[arg(long)]
        project: Option<String>,
    },
    /// Show an experiment, given its name or id
    Show { experiment: String },
    /// List everything that is wrong with an experiment's file, and run nothing
    Check { file: PathBuf },
    /// Make an experiment
    New {
        name: String,
        /// The file that holds the baseline's text. A SKILL.md brings the other files of its folder
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        #[arg(long)]
        project: Option<String>,
        #[command(flatten)]
        kind: Kind,
    },
    /// Change how an experiment is set up
    Set {
        experiment: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Add, change or compare an experiment's variants
    Variant {
        #[command(subcommand)]
        action: variants::Action,
    },
    /// Rename an experiment and its folder
    Rename { experiment: String, name: String },
    /// Move an experiment to a project, or with none make it general
    Move { experiment: String, project: Option<String> },
    /// Delete an experiment's folder and its results, for good
    Delete {
        experiment: String,
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub(crate) struct Kind {
    /// skill, pattern, rule, bot_focus or engineer
    #[arg(long, value_parser = word::<ArtifactKind>)]
    artifact: Option<ArtifactKind>,
    /// prompt or agent
    #[arg(long, value_parser = word::<Mode>)]
    mode: Option<Mode>,
    /// low_sensitive, internal or private_sensitive
    #[arg(long)]
    classification: Option<Classification>,
}

#[derive(Args)]
pub(crate) struct Settings {
    #[command(flatten)]
    kind: Kind,
    /// Its models, in place of those that it has; give it once for each
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<ModelId>,
    /// The model that grades rubrics
    #[arg(long, value_name = "MODEL")]
    grader: Option<ModelId>,
    #[arg(long)]
    repeats: Option<u32>,
    /// Add an input; give it once for each
    #[arg(long = "input", value_name = "TEXT")]
    inputs: Vec<String>,
}

impl Settings {
    fn over(self, mut setup: ExperimentSetup) -> ExperimentSetup {
        setup.inputs.extend(self.inputs.into_iter().map(|text| InputSetup { text, ..InputSetup::default() }));
        ExperimentSetup {
            artifact: self.kind.artifact.unwrap_or(setup.artifact),
            mode: self.kind.mode.unwrap_or(setup.mode),
            classification: self.kind.classification.unwrap_or(setup.classification),
            models: if self.models.is_empty() { setup.models } else { self.models },
            grader: self.grader.or(setup.grader),
            repeats: self.repeats.unwrap_or(setup.repeats),
            ..setup
        }
    }
}

pub(super) fn run(root: &Root, verb: Verb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let project_named =
        |host: &mut Client, typed: Option<String>| typed.map(|it| projects::named(host, &it)).transpose();
    let experiment = match verb {
        Verb::List { project } => {
            let project = project_named(host, project)?;
            let projects = host.call(ListProjectNames {})?;
            return output.done(&host.call(ListExperiments { project })?, |listed| text::list(listed, &projects));
        }
        Verb::Check { file } => {
            let file = std::path::absolute(&file).map_err(Error::file("use", &file))?;
            let problems = host.call(CheckExperiment { file })?;
            return output.report(&problems, |problems| text::checked(problems), problems.is_empty());
        }
        Verb::Variant { action } => return variants::run(host, action, output),
        Verb::Delete { experiment, yes } => {
            let experiment = named(host, &experiment)?;
            if !yes {
                let message = "That deletes its variants, fixtures and results for good. To do so, pass --yes.";
                return Err(Error::new(Code::Unconfirmed, message));
            }
            host.call(RemoveExperiment { experiment })?;
            return output.done(&json!({ "status": "deleted" }), |_| "It is deleted.".into());
        }
        Verb::Show { experiment } => named(host, &experiment)?,
        Verb::New { name, from, project, kind: Kind { artifact, mode, classification } } => {
            let (project, text) = (project_named(host, project)?, from.as_deref().map(read).transpose()?);
            let from = from.filter(|file| file.ends_with("SKILL.md"));
            let artifact = artifact.or(from.as_ref().map(|_| ArtifactKind::Skill));
            let skill = from.filter(|_| artifact == Some(ArtifactKind::Skill)).as_deref().map(folder_of).transpose()?;
            host.call(CreateExperiment { name, artifact, mode, text, skill, project, classification })?.id
        }
        Verb::Set { experiment, settings } => {
            let experiment = named(host, &experiment)?;
            let detail = host.call(GetExperiment { experiment })?;
            let broken = || format!("Mend the experiment's file first.\n{}", text::checked(&detail.problems));
            let setup = settings.over(detail.setup.ok_or_else(|| Error::new(Code::Invalid, broken()))?);
            host.call(SetUpExperiment { experiment, setup, version: detail.version })?.summary.id
        }
        Verb::Rename { experiment, name } => {
            let experiment = named(host, &experiment)?;
            host.call(RenameExperiment { experiment, name })?.id
        }
        Verb::Move { experiment, project } => {
            let (experiment, project) = (named(host, &experiment)?, project_named(host, project)?);
            host.call(MoveExperiment { experiment, project })?.id
        }
    };
    let projects = host.call(ListProjectNames {})?;
    output.done(&host.call(GetExperiment { experiment })?, |detail| text::detail(detail, &projects))
}

/// By its name, in any case, or else its id.
pub(crate) fn named(host: &mut Client, typed: &str) -> Result<ExperimentId> {
    host.call(FindExperiment { name: typed.into() })
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    real_path(file.with_file_name(".")).map_err(Error::file("use", file))
}

fn read(file: &Path) -> Result<String> {
    whittle_documents::decode_exactly(&fs::read(file).map_err(Error::file("read", file))?)
}
