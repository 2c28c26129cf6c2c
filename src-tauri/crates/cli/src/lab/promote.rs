//! Promoting a variant, and bringing things into the Lab.

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand};
use whittle_api::commands::*;
use whittle_lab::promote::{MadeCommit, PlannedCommit, PromoteChoice, Promotion, SkillsRepository};
use whittle_library::EntryId;
use whittle_repos::{RepoDiff, RepoPatch};
use whittle_store::{Code, Error, Result, Root, RunId};

use super::experiments::named;
use crate::{
    bots,
    follow::{Follower, on_terminal},
    launch::reach,
    output::{Output, indent, tell},
    projects, skills,
};

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Open something of yours in the Lab. The second time, it gives the same experiment
    #[command(subcommand)]
    Open(Source),
    /// Make a run an input of an experiment, whose classification rises to the run's
    AddRun {
        run: u32,
        /// The experiment. Without it, a new one is made
        #[arg(long, value_name = "EXPERIMENT")]
        to: Option<String>,
        /// The name of the new experiment
        #[arg(long, conflicts_with = "to")]
        name: Option<String>,
        /// Use these words in place of the run's
        #[arg(long)]
        text: Option<String>,
    },
    /// Commit a variant on a new branch of the skills repository
    Promote {
        #[command(flatten)]
        which: Which,
        /// The new branch's name
        #[arg(long)]
        branch: Option<String>,
    },
    /// Make a variant the focus of its bot, or the engineer's extra instructions
    Adopt(Which),
    /// Show or choose the skills repository
    Repository {
        folder: Option<PathBuf>,
        /// Forget it. Nothing in it is touched
        #[arg(long, conflicts_with = "folder")]
        forget: bool,
    },
}

#[derive(Args)]
pub(crate) struct Which {
    experiment: String,
    variant: String,
    /// Only show what would be written
    #[arg(long)]
    dry_run: bool,
    /// Go on despite a warning, such as that this machine is marked work
    #[arg(long)]
    yes: bool,
}

#[derive(Subcommand)]
pub(crate) enum Source {
    /// A skill, in agent mode
    Skill { skill: String },
    /// An entry of the library, by the id that a search gives
    Pattern { entry: EntryId },
    /// A bot's focus
    Bot { bot: String },
    /// The engineer's extra instructions
    Engineer,
}

pub(super) fn run(root: &Root, verb: Verb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    match verb {
        Verb::Open(source) => {
            let source = match source {
                Source::Skill { skill } => ArtifactSource::Skill { skill: skills::find(&mut host, &skill, None)?.id },
                Source::Pattern { entry } => ArtifactSource::Entry { entry },
                Source::Bot { bot } => ArtifactSource::Bot { bot: bots::find(&mut host, &bot)? },
                Source::Engineer => ArtifactSource::Engineer,
            };
            output.done(&host.call(OpenInLab { source })?, opened)
        }
        Verb::AddRun { run, to, name, text } => {
            let (run, experiment) = (RunId(run), to.map(|to| named(&mut host, &to)).transpose()?);
            let found = text.is_none().then(|| host.call(GetRunInput { run })).transpose()?;
            output.done(&host.call(AddRunInput { run, text, experiment, name })?, |it| {
                let found = found.map(|found| format!("{}\n{}", found.about, indent(&found.text)));
                format!("Added an input to {}, which is {}.\n{}", it.name, it.classification, found.unwrap_or_default())
            })
        }
        Verb::Promote { which, branch } => {
            let (experiment, variant) = (named(&mut host, &which.experiment)?, which.variant.clone());
            let mut promotion = host.call(GetPromotion { experiment, variant: variant.clone() })?;
            let Promotion { commit: Some(commit), .. } = &mut promotion else {
                return Err(promotion.refusal.unwrap_or_else(|| Error::new(Code::Internal, "Nothing was planned.")));
            };
            commit.branch = branch.unwrap_or_else(|| commit.branch.clone());
            let (shown, has_warning) = (planned(commit), !commit.warnings.is_empty());
            let (branch, seen) = (Some(commit.branch.clone()), Some(commit.seen.clone()));
            if which.dry_run {
                return output.done(&promotion, |_| shown);
            }
            let choice = PromoteChoice { branch, seen, confirmed: which.confirm(root, &shown, has_warning, output)? };
            output.done(&host.call(Promote { experiment, variant, choice })?, promoted)
        }
        Verb::Adopt(which) => {
            let (experiment, variant) = (named(&mut host, &which.experiment)?, which.variant.clone());
            let adoption = host.call(GetAdoption { experiment, variant: variant.clone() })?;
            // With nothing to show, the host says why.
            let confirmed = match adoption.filter(|adoption| adoption.refusal.is_none()) {
                Some(adoption) if which.dry_run => return output.done(&adoption, replaced),
                Some(adoption) => which.confirm(root, &replaced(&adoption), adoption.warning.is_some(), output)?,
                None => false,
            };
            let adopted = host.call(Adopt { experiment, variant, confirmed })?;
            output.done(&adopted, |adopted| format!("Replaced {}.", adopted.what))
        }
        Verb::Repository { folder, forget } => {
            if let Some(folder) = folder {
                let folder = std::path::absolute(&folder).map_err(Error::file("use", &folder))?;
                host.call(ChooseSkillsRepository { folder: Some(folder) })?;
            } else if forget {
                host.call(ForgetSkillsRepository {})?;
            }
            output.done(&host.call(GetSkillsRepository {})?, |chosen| repository(chosen.as_ref()))
        }
    }
}

impl Which {
    /// Shows what is about to be written, and gives whether the person has said yes to its warning.
    fn confirm(&self, root: &Root, shown: &str, has_warning: bool, output: Output) -> Result<bool> {
        let asks = has_warning && !self.yes;
        if !output.json || asks {
            tell(shown.trim_end());
        }
        if !asks {
            return Ok(self.yes);
        }
        if !on_terminal() {
            return Err(Error::new(Code::Unconfirmed, "That needs your confirmation. Pass --yes to go on."));
        }
        let mut follower = Follower::open(root, false)?;
        follower.ask("Go on? [y/N] ");
        follower.agrees("Nothing was written.").map(|()| true)
    }
}

fn opened(OpenedInLab { experiment, is_new, is_behind }: &OpenedInLab) -> String {
    let verb = if *is_new { "Made the experiment" } else { "It is in the experiment" };
    let behind = if *is_behind { " It has been edited since, and no variant has its present text." } else { "" };
    format!("{verb} {}, which is {}.{behind}", experiment.name, experiment.classification)
}

fn diff(patches: &[RepoPatch]) -> String {
    projects::text::diff(&RepoDiff { patches: patches.to_vec(), more: 0 })
}

fn planned(
    PlannedCommit { repository, base, branch, message, patches, notes, warnings, .. }: &PlannedCommit,
) -> String {
    let mut lines = vec![format!("In {repository}, on a new branch {branch}, from {base}:\n")];
    lines.extend([indent(message) + "\n", diff(patches).trim_end().to_owned() + "\n"]);
    lines.extend(notes.iter().cloned().chain(warnings.iter().map(|warning| format!("Warning: {warning}"))));
    lines.join("\n")
}

fn promoted(MadeCommit { branch, commit, .. }: &MadeCommit) -> String {
    format!("Committed {} to the new branch {branch}. Nothing was checked out or pushed.", &commit[..7])
}

fn replaced(Adoption { patch, warning, .. }: &Adoption) -> String {
    diff(std::slice::from_ref(patch)) + &warning.as_ref().map(|it| format!("Warning: {it}")).unwrap_or_default()
}

fn repository(chosen: Option<&SkillsRepository>) -> String {
    match chosen {
        None => "No skills repository is chosen. `whittle lab repository DIR` chooses one.".into(),
        Some(SkillsRepository { folder, base: Some(base), .. }) => {
            format!("{folder}\nA new branch starts from {base}.")
        }
        Some(SkillsRepository { folder, problem, .. }) => {
            format!("{folder}\n{}", problem.as_deref().unwrap_or_default())
        }
    }
}
