//! `whittle clones`: the code library, and ingesting it.

mod text;

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;
use whittle_api::{Client, commands::*};
use whittle_clones::{CloneId, CloneKind, CloneOutcome, CloneStage, CodeClone, Freshness};
use whittle_library::EntryCategory;
use whittle_store::{Classification, Code, Error, Result, Root, files::real_path};

use crate::{job::on_interrupt, launch::reach, output::Output};

#[derive(Subcommand)]
pub(crate) enum CloneVerb {
    /// List cloned repositories, ingest them, and keep them fresh
    Clones {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List the clones in a folder, or one clone. Nothing is indexed
    Add { folder: PathBuf },
    /// List the folders that were added
    Folders,
    /// Take a folder's clones off the list and out of the index. No file is touched
    Remove { folder: PathBuf },
    /// Show a clone's reasons, packages and freshness, and what Accept would index
    Show { clone: String },
    /// Confirm the suggested kind, or another. Nothing is indexed
    Confirm {
        #[command(flatten)]
        which: Which,
        #[arg(long)]
        kind: Option<Kind>,
        /// What Accept will index, instead of what the kind selects
        #[arg(long, value_delimiter = ',')]
        categories: Option<Vec<Category>>,
        #[arg(long)]
        classification: Option<Classification>,
    },
    /// Say how many files agents will be able to search, and with --yes index them
    Accept {
        #[command(flatten)]
        which: Which,
        #[arg(long)]
        yes: bool,
    },
    /// Take clones out of the index
    Withdraw(Which),
    /// Fetch, to see which are behind. No file changes
    Check { clones: Vec<String> },
    /// Check every clone on a schedule, such as "daily 08:00"
    Every {
        #[arg(required = true)]
        cadence: Vec<String>,
    },
    /// Fetch and fast-forward
    Update(Which),
    /// Show what a reset to the upstream would lose
    Reset {
        clone: String,
        /// Reset, if the loss is still the one that was shown with this code
        #[arg(long, value_name = "CODE")]
        discard: Option<String>,
    },
    /// Leave a clone out of Needs you until it falls further behind
    Ignore { clone: String },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Which {
    /// Names, ids or paths
    clones: Vec<String>,
    /// Every clone that this applies to
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Kind {
    Tool,
    Collection,
    Library,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Category {
    Docs,
    Examples,
    Source,
    Tests,
}

pub(crate) fn run(root: &Root, CloneVerb::Clones { action }: CloneVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let whole = |path: PathBuf| std::path::absolute(&path).map_err(Error::file("find", &path));
    match action {
        None => host.call(ScanClones {})?,
        Some(Action::Add { folder }) => drop(host.call(AddCloneFolder { path: Some(whole(folder)?) })?),
        Some(Action::Folders) => return output.done(&host.call(ListCloneFolders {})?, |all| text::folders(all)),
        Some(Action::Remove { folder }) => {
            let path = real_path(&folder).or_else(|_| whole(folder))?;
            let found = host.call(ListCloneFolders {})?.into_iter().find(|it| path.as_os_str() == it.path.as_str());
            let unknown = format!("{} was not added. `whittle clones folders` lists those that were.", path.display());
            host.call(RemoveCloneFolder { folder: found.ok_or(Error::new(Code::NotFound, unknown))?.id })?;
        }
        Some(Action::Show { clone }) => {
            // One that is not listed may have been cloned since the last scan.
            let known = one(host, &clone).or_else(|_| host.call(ScanClones {}).and_then(|()| one(host, &clone)))?;
            let clone = host.call(ReadClone { clone: known.id })?;
            let counts = host.call(CountClone { clone: clone.id, categories: clone.categories.clone() }).ok();
            return output.done(&json!({ "clone": clone, "counts": counts }), |_| text::details(&clone, counts));
        }
        Some(Action::Confirm { which, kind, categories, classification }) => {
            let clones = ids(&which.pick(host, |clone| clone.stage == CloneStage::Suggested)?);
            host.call(ConfirmClones { clones: clones.clone(), kind: kind.map(Into::into) })?;
            for clone in clones.into_iter().filter(|_| categories.is_some() || classification.is_some()) {
                let categories = categories.as_ref().map(|all| all.iter().map(|&it| it.into()).collect());
                host.call(ChooseForClone { clone, categories, classification })?;
            }
        }
        Some(Action::Accept { which, yes }) => {
            let clones = which.pick(host, |clone| clone.stage == CloneStage::Confirmed)?;
            return accept(host, &clones, yes, output);
        }
        Some(Action::Withdraw(which)) => {
            let clones = ids(&which.pick(host, |clone| clone.corpus.is_some())?);
            host.call(WithdrawClones { clones })?;
        }
        Some(Action::Check { clones }) => {
            let clones = ids(&Which { all: clones.is_empty(), clones }.pick(host, |_| true)?);
            on_interrupt(root, |host| drop(host.call(StopClones {})))?;
            let outcomes = host.call(CheckClones { clones: clones.clone() })?;
            let mut checked = host.call(ListClones {})?;
            checked.retain(|clone| clones.contains(&clone.id));
            return output.report(&checked, |all| text::list(all), went_well(&outcomes, &clones));
        }
        Some(Action::Every { cadence }) => {
            let set = host.call(AutomationSet {
                work: ScheduledWork::Clones,
                input: None,
                cadence: Some(cadence.join(" ")),
            })?;
            output.show(&set, |set| format!("{}: {}.", set.title, set.words))?;
            return crate::schedules::warn_if_idle(host, true);
        }
        Some(Action::Update(which)) => {
            use Freshness::*;
            let clones = ids(&which.pick(host, |it| matches!(it.freshness, Current | Unchecked | Behind))?);
            on_interrupt(root, |host| drop(host.call(StopClones {})))?;
            let outcomes = host.call(UpdateClones { clones: clones.clone() })?;
            return output.report(&outcomes, |all| text::updated(all), went_well(&outcomes, &clones));
        }
        Some(Action::Reset { clone, discard }) => {
            let CodeClone { id: clone, name, .. } = one(host, &clone)?;
            let Some(seen) = discard else {
                let loss = host.call(GetCloneLoss { clone })?;
                let next =
                    format!("Nothing was reset. To go on: whittle clones reset {} --discard {}", clone.0, loss.seen);
                return output.stopped(&loss, &text::loss(&name, &loss), &Error::new(Code::DataLoss, next));
            };
            return output
                .done(&host.call(ResetClone { clone, seen })?, |it| format!("Reset {name} to {}.", it.target));
        }
        Some(Action::Ignore { clone }) => {
            let clone = one(host, &clone)?.id;
            host.call(IgnoreClone { clone })?;
        }
    }
    output.done(&host.call(ListClones {})?, |all| text::list(all))
}

fn accept(host: &mut Client, clones: &[CodeClone], yes: bool, output: Output) -> Result<ExitCode> {
    let count = |clone: &CodeClone| host.call(CountClone { clone: clone.id, categories: clone.categories.clone() });
    let counts = clones.iter().map(count).collect::<Result<Vec<_>>>()?;
    let rows = clones.iter().zip(&counts).map(|(it, counts)| json!({ "id": it.id, "name": it.name, "counts": counts }));
    let value = json!({ "clones": rows.collect::<Vec<_>>() });
    let offer = |tense| text::offer(tense, clones, &counts);
    if !yes && !clones.is_empty() {
        let unasked = Error::new(Code::Unconfirmed, "Nothing was indexed. Pass --yes to accept.");
        return output.stopped(&value, &offer("will be able to"), &unasked);
    }
    host.call(AcceptClones { clones: ids(clones), wait: true })?;
    output.done(&value, |_| offer("can now"))
}

impl Which {
    fn pick(self, host: &mut Client, applies: impl Fn(&CodeClone) -> bool) -> Result<Vec<CodeClone>> {
        if self.all {
            host.call(ScanClones {})?;
            return Ok(host.call(ListClones {})?.into_iter().filter(applies).collect());
        }
        self.clones.iter().map(|typed| one(host, typed)).collect()
    }
}

fn one(host: &mut Client, typed: &str) -> Result<CodeClone> {
    let (all, path) = (host.call(ListClones {})?, real_path(typed).unwrap_or_default());
    let ways: [&dyn Fn(&CodeClone) -> bool; 4] = [
        &|clone| clone.id.0.to_string() == typed,
        &|clone| clone.name == typed,
        &|clone| clone.name.rsplit('/').next() == Some(typed),
        &|clone| path.as_os_str() == &*clone.path,
    ];
    let found =
        ways.iter().map(|is| all.iter().filter(|clone| is(clone)).collect::<Vec<_>>()).find(|it| !it.is_empty());
    match found.as_deref() {
        Some(&[clone]) => Ok(clone.clone()),
        Some(_) => Err(Error::new(Code::Invalid, format!("Several clones are called {typed:?}. Give its id or path."))),
        None => Err(Error::new(Code::NotFound, format!("There is no clone {typed:?}. `whittle clones` lists them."))),
    }
}

fn ids(clones: &[CodeClone]) -> Vec<CloneId> {
    clones.iter().map(|clone| clone.id).collect()
}

fn went_well(outcomes: &[CloneOutcome], asked: &[CloneId]) -> bool {
    asked.iter().all(|id| outcomes.iter().any(|outcome| outcome.clone == *id && outcome.problem.is_none()))
}

impl From<Kind> for CloneKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Tool => Self::Tool,
            Kind::Collection => Self::Collection,
            Kind::Library => Self::Library,
        }
    }
}

impl From<Category> for EntryCategory {
    fn from(category: Category) -> Self {
        match category {
            Category::Docs => Self::Doc,
            Category::Examples => Self::Example,
            Category::Source => Self::Source,
            Category::Tests => Self::Test,
        }
    }
}
