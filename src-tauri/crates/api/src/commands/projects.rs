//! The projects and their hubs.

use std::path::PathBuf;

use whittle_projects::{
    Domain, Opener, OpenerChoices, Project, ProjectFolder, ProjectFolderId, ProjectLink, ProjectName,
};
use whittle_repos::{RepoChanges, RepoCommit, RepoDiff, RepoPatch};
use whittle_store::ProjectId;

use crate::table::commands;

commands! {
    ProjectCommands:

    /// By name, as last read.
    projects: ListProjects {} -> Vec<Project>;
    project_names: ListProjectNames {} -> Vec<ProjectName>;
    /// Answers once every project has been read. Rows are announced as they fill.
    projects_refresh: RefreshProjects { folder: Option<ProjectFolderId> } -> ();

    project_folders: ListProjectFolders {} -> Vec<ProjectFolder>;
    project_folder_add: AddProjectFolder { path: Option<PathBuf> } -> Option<ProjectFolder>;
    /// Nothing on disk is touched.
    project_folder_remove: RemoveProjectFolder { folder: ProjectFolderId } -> ();
    project_folder_domain: SetProjectFolderDomain { folder: ProjectFolderId, domain: Option<Domain> } -> ProjectFolder;

    /// As last read.
    project: GetProject { project: ProjectId } -> Project;
    /// Asks git again.
    project_read: ReadProject { project: ProjectId } -> Project;
    /// By its name, path or id.
    project_find: FindProject { name: String } -> Project;
    project_new: NewProject { folder: Option<ProjectFolderId>, name: String, domain: Option<Domain>, git: bool } -> Project;
    project_domain: SetProjectDomain { project: ProjectId, domain: Option<Domain> } -> Project;
    project_link: LinkProject { project: ProjectId, to: ProjectLink, linked: bool } -> Project;

    project_commits: ListProjectCommits { project: ProjectId, count: u32 } -> Vec<RepoCommit>;
    /// The files of a commit, or with none, those that are uncommitted.
    project_changes: GetProjectChanges { project: ProjectId, commit: Option<String> } -> RepoChanges;
    /// `file` is an id from `project_changes`.
    project_patch: GetProjectPatch { project: ProjectId, commit: Option<String>, file: String } -> RepoPatch;
    project_diff: GetProjectDiff { project: ProjectId, commit: Option<String> } -> RepoDiff;

    /// Gives the name of the program.
    project_open: OpenProject { project: ProjectId, opener: Opener } -> String;
    /// Opens it in the file manager.
    project_reveal: RevealProject { project: ProjectId } -> ();
    project_opener: GetProjectOpener { opener: Opener } -> OpenerChoices;
    project_opener_choose: ChooseProjectOpener { opener: Opener, name: String } -> ();
}
