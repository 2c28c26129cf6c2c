//! `whittle projects` and `whittle project`: the list, and what a hub shows and does.

pub(crate) mod text;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_projects::{Domain, Opener, ProjectFolder, ProjectLink};
use whittle_store::{AppId, Code, Error, ProjectId, Result, Root, files::real_path};

use crate::{
    connections,
    launch::reach,
    output::{Output, tell},
    whole,
};

#[derive(Subcommand)]
pub(crate) enum ProjectVerb {
    /// List the projects, with what git says of each
    Projects {
        /// Add this folder, and list only the directories in it
        dir: Option<PathBuf>,
        /// For the folder's projects that have none: work, personal, research, community or none
        #[arg(long, requires = "dir", value_parser = domain)]
        domain: Option<Chosen>,
        /// Stop listing the folder. Nothing in it is touched
        #[arg(long, requires = "dir", conflicts_with = "domain")]
        remove: bool,
    },
    /// Make, show, open or link one project
    Project {
        #[command(subcommand)]
        action: Action,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Make a directory for a new project
    New {
        name: String,
        /// work, personal, research or community
        #[arg(long)]
        domain: Option<Domain>,
        /// Make it a git repository
        #[arg(long)]
        git: bool,
        /// The folder to make it in, which is added if need be
        #[arg(long = "in", value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Show a project's state and links
    Show { project: String },
    /// Show what is uncommitted, or what a commit did
    Diff { project: String, commit: Option<String> },
    /// List the latest commits
    Log {
        project: String,
        #[arg(short = 'n', long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
        count: u32,
    },
    /// Open it in your editor
    Open { project: String },
    /// Open a terminal in it
    Terminal { project: String },
    /// Set its domain: work, personal, research, community or none
    Domain {
        project: String,
        #[arg(value_parser = domain)]
        domain: Chosen,
    },
    /// Link an app or a connection to it
    Link(Link),
    /// Take a link away
    Unlink(Link),
}

#[derive(Args)]
pub(crate) struct Link {
    project: String,
    #[arg(long, required_unless_present = "connection")]
    app: Option<AppId>,
    #[arg(long, conflicts_with = "app")]
    connection: Option<String>,
}

/// A domain, or none.
#[derive(Clone)]
pub(crate) struct Chosen(Option<Domain>);

fn domain(typed: &str) -> Result<Chosen, serde::de::value::Error> {
    (typed != "none").then(|| typed.parse()).transpose().map(Chosen)
}

pub(crate) fn run(root: &Root, verb: ProjectVerb, output: Output) -> Result<ExitCode> {
    let mut host = reach(root)?;
    let (dir, domain) = match verb {
        ProjectVerb::Project { action } => return act(host, action, output),
        ProjectVerb::Projects { dir: Some(dir), remove: true, .. } => {
            let path = whole(&dir)?;
            let is_named = |folder: &ProjectFolder| {
                folder.path == path || real_path(&path).is_ok_and(|it| real_path(&folder.path).ok() == Some(it))
            };
            let unknown = || Error::new(Code::NotFound, format!("{} is not a folder of projects.", path.display()));
            let folder = host.call(ListProjectFolders {})?.into_iter().find(is_named).ok_or_else(unknown)?;
            host.call(RemoveProjectFolder { folder: folder.id })?;
            return output.done(&folder, |it| format!("Removed {}. Nothing in it was touched.", it.path.display()));
        }
        ProjectVerb::Projects { dir, domain, .. } => (dir, domain),
    };
    let only = add(&mut host, dir)?.map(|folder| folder.id);
    if let Some((folder, Chosen(domain))) = only.zip(domain) {
        host.call(SetProjectFolderDomain { folder, domain })?;
    }
    host.call(RefreshProjects { folder: only })?;
    let folders = host.call(ListProjectFolders {})?;
    folders.iter().filter(|_| only.is_none()).filter_map(|folder| folder.fault.as_deref()).for_each(tell);
    let mut projects = host.call(ListProjects {})?;
    projects.retain(|project| only.is_none() || project.folder == only);
    output.done(&projects, |projects| text::list(projects, !folders.is_empty()))
}

fn act(mut host: Client, action: Action, output: Output) -> Result<ExitCode> {
    let linked = matches!(action, Action::Link(_));
    let opener = if matches!(action, Action::Open { .. }) { Opener::Editor } else { Opener::Terminal };
    let project = match action {
        Action::New { name, domain, git, folder } => {
            let folder = add(&mut host, folder)?.map(|folder| folder.id);
            host.call(NewProject { folder, name, domain, git })?
        }
        Action::Show { project } => {
            let project = named(&mut host, &project)?;
            host.call(ReadProject { project })?
        }
        Action::Diff { project, commit } => {
            let project = named(&mut host, &project)?;
            return output.done(&host.call(GetProjectDiff { project, commit })?, text::diff);
        }
        Action::Log { project, count } => {
            let project = named(&mut host, &project)?;
            return output.done(&host.call(ListProjectCommits { project, count })?, |commits| text::log(commits));
        }
        Action::Open { project } | Action::Terminal { project } => {
            let project = named(&mut host, &project)?;
            return output.done(&host.call(OpenProject { project, opener })?, |name| format!("Opened in {name}."));
        }
        Action::Domain { project, domain: Chosen(domain) } => {
            let project = named(&mut host, &project)?;
            host.call(SetProjectDomain { project, domain })?
        }
        Action::Link(link) | Action::Unlink(link) => {
            let project = named(&mut host, &link.project)?;
            let to = match link.app {
                Some(app) => ProjectLink::App(app),
                None => ProjectLink::Connection(connections::find(&mut host, &link.connection.unwrap_or_default())?.id),
            };
            host.call(LinkProject { project, to, linked })?
        }
    };
    output.done(&project, text::show)
}

/// The project that is meant by a name, an id or a path, such as `.`.
pub(crate) fn named(host: &mut Client, typed: &str) -> Result<ProjectId> {
    let path = typed.starts_with('.').then(|| real_path(Path::new(typed)).ok()).flatten();
    let name = path.map_or_else(|| typed.to_owned(), |path| path.display().to_string());
    Ok(host.call(FindProject { name })?.id)
}

fn add(host: &mut Client, dir: Option<PathBuf>) -> Result<Option<ProjectFolder>> {
    let Some(dir) = dir else { return Ok(None) };
    host.call(AddProjectFolder { path: Some(whole(&dir)?) })
}
