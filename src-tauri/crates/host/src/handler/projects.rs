//! The projects and their hubs.

use whittle_api::commands::*;
use whittle_projects::{OpenerChoices, Project, ProjectFolder, ProjectName};
use whittle_repos::{RepoChanges, RepoCommit, RepoDiff, RepoPatch};
use whittle_store::Result;

use super::Session;
use crate::Dialog;

impl ProjectCommands for Session<'_> {
    fn projects(&self, _: ListProjects) -> Result<Vec<Project>> {
        self.host.projects.list()
    }

    fn project_names(&self, _: ListProjectNames) -> Result<Vec<ProjectName>> {
        self.host.projects.names()
    }

    fn projects_refresh(&self, RefreshProjects { folder }: RefreshProjects) -> Result<()> {
        self.host.projects.refresh(folder)
    }

    fn project_folders(&self, _: ListProjectFolders) -> Result<Vec<ProjectFolder>> {
        self.host.projects.folders()
    }

    fn project_folder_add(&self, AddProjectFolder { path }: AddProjectFolder) -> Result<Option<ProjectFolder>> {
        let dialog = Dialog::Folder { title: "Choose the folder that holds your projects" };
        self.at_path(path, dialog, |path| self.host.projects.add_folder(&path))
    }

    fn project_folder_remove(&self, RemoveProjectFolder { folder }: RemoveProjectFolder) -> Result<()> {
        self.host.projects.remove_folder(folder)
    }

    fn project_folder_domain(&self, args: SetProjectFolderDomain) -> Result<ProjectFolder> {
        self.host.projects.set_folder_domain(args.folder, args.domain)
    }

    fn project(&self, GetProject { project }: GetProject) -> Result<Project> {
        self.host.projects.get(project)
    }

    fn project_read(&self, ReadProject { project }: ReadProject) -> Result<Project> {
        self.host.projects.read(project)
    }

    fn project_find(&self, FindProject { name }: FindProject) -> Result<Project> {
        self.host.projects.find(&name)
    }

    fn project_new(&self, NewProject { folder, name, domain, git }: NewProject) -> Result<Project> {
        self.host.projects.create(folder, &name, domain, git)
    }

    fn project_domain(&self, SetProjectDomain { project, domain }: SetProjectDomain) -> Result<Project> {
        self.host.projects.set_domain(project, domain)
    }

    fn project_link(&self, LinkProject { project, to, linked }: LinkProject) -> Result<Project> {
        self.host.projects.link(project, &to, linked)
    }

    fn project_commits(&self, ListProjectCommits { project, count }: ListProjectCommits) -> Result<Vec<RepoCommit>> {
        whittle_repos::log(&self.host.projects.get(project)?.path, count as usize)
    }

    fn project_changes(&self, GetProjectChanges { project, commit }: GetProjectChanges) -> Result<RepoChanges> {
        whittle_repos::changes(&self.host.projects.get(project)?.path, commit.as_deref())
    }

    fn project_patch(&self, GetProjectPatch { project, commit, file }: GetProjectPatch) -> Result<RepoPatch> {
        whittle_repos::patch(&self.host.projects.get(project)?.path, commit.as_deref(), &file)
    }

    fn project_diff(&self, GetProjectDiff { project, commit }: GetProjectDiff) -> Result<RepoDiff> {
        whittle_repos::diff(&self.host.projects.get(project)?.path, commit.as_deref())
    }

    fn project_open(&self, OpenProject { project, opener }: OpenProject) -> Result<String> {
        self.host.projects.launch(opener, &self.host.projects.get(project)?.path)
    }

    fn project_reveal(&self, RevealProject { project }: RevealProject) -> Result<()> {
        self.host.desktop()?.show_folder(&self.host.projects.get(project)?.path)
    }

    fn project_opener(&self, GetProjectOpener { opener }: GetProjectOpener) -> Result<OpenerChoices> {
        self.host.projects.opener(opener)
    }

    fn project_opener_choose(&self, ChooseProjectOpener { opener, name }: ChooseProjectOpener) -> Result<()> {
        self.host.projects.choose_opener(opener, &name)
    }
}
