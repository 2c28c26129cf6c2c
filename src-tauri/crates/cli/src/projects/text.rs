//! Projects, worded for a terminal.

use whittle_apps::{DiffLine, FileDiff};
use whittle_projects::Project;
use whittle_repos::{RepoCommit, RepoDiff, RepoFileKind, RepoLine, RepoPatch, RepoStatus};

use crate::{
    output::{one_line, table},
    review,
    text::moment,
};

pub(super) fn list(projects: &[Project], has_folders: bool) -> String {
    if projects.is_empty() {
        return match has_folders {
            true => "No directories were found. `whittle project new NAME` makes one.".into(),
            false => "No projects yet. `whittle projects DIR` adds the folder that holds them.".into(),
        };
    }
    let heads = ["PROJECT", "BRANCH", "STATE", "UPSTREAM", "LAST COMMIT", "DOMAIN", "CONNECTIONS", "REMOTE"];
    let row = |project: &Project| {
        let status = project.status.clone().unwrap_or_default();
        vec![
            project.name.clone(),
            branch(&status),
            project.summary.clone(),
            drift(&status),
            status.last_commit.map(|commit| moment(commit.at)).unwrap_or_default(),
            project.domain.map(|domain| domain.to_string()).unwrap_or_default(),
            connections(project),
            project.origin.clone().unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = projects.iter().map(row).collect();
    let used: Vec<_> = (0..heads.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let rows = [heads.map(String::from).to_vec()].into_iter().chain(rows);
    let fault = |project: &Project| {
        let fault = project.status.as_ref()?.fault.as_ref()?;
        Some(format!("\n{}", one_line(&format!("{}: {fault}.", project.name))))
    };
    table(rows.map(|row| used.iter().map(|&at| row[at].clone()).collect()))
        + &projects.iter().filter_map(fault).collect::<String>()
}

pub(super) fn show(project: &Project) -> String {
    let status = project.status.clone().unwrap_or_default();
    let apps: Vec<_> = project.apps.iter().map(|app| app.as_str()).collect();
    let facts = [
        ("Project", Some(project.name.clone())),
        ("Folder", Some(project.path.display().to_string())),
        ("State", Some(project.summary.clone())),
        ("Cause", status.fault.clone()),
        ("Branch", Some(branch(&status))),
        ("Worktree of", status.worktree_of.clone()),
        ("Upstream", status.upstream.as_ref().map(|upstream| format!("{}, {}", upstream.name, drift(&status)))),
        ("Last commit", status.last_commit.as_ref().map(|commit| commit_row(commit).join("  "))),
        ("Remote", status.remote.clone()),
        ("Domain", project.domain.map(|domain| domain.to_string())),
        ("Classification", project.classification.map(|default| format!("{default}, by default"))),
        ("Apps", Some(apps.join(", "))),
        ("Connections", Some(connections(project))),
    ];
    table(facts.into_iter().filter_map(|(name, fact)| Some(vec![name.into(), fact.filter(|it| !it.is_empty())?])))
}

pub(super) fn log(commits: &[RepoCommit]) -> String {
    if commits.is_empty() { "No commits yet.".into() } else { table(commits.iter().map(commit_row)) }
}

pub(crate) fn diff(RepoDiff { patches, more }: &RepoDiff) -> String {
    let patch = |RepoPatch { file, hunks, note }: &RepoPatch| {
        let kind = match file.kind {
            RepoFileKind::Added => "added".into(),
            RepoFileKind::Modified => "modified".into(),
            RepoFileKind::Deleted => "deleted".into(),
            RepoFileKind::Renamed => format!("renamed from {}", file.from.as_deref().unwrap_or_default()),
            RepoFileKind::Untracked => "untracked".into(),
            RepoFileKind::Conflicted => "conflicted".into(),
        };
        let line = |line: &RepoLine| DiffLine { before: line.before, after: line.after, text: line.text.clone() };
        let path = one_line(&format!("{} ({kind}, +{} -{})", file.path, file.added, file.removed));
        let hunks = hunks.iter().map(|hunk| hunk.iter().map(line).collect()).collect();
        review::diff(&FileDiff { path, hunks })
            + &note.as_ref().map(|it| format!("{:8}{it}\n\n", "")).unwrap_or_default()
    };
    match (patches.iter().map(patch).collect::<String>(), more) {
        (text, _) if text.is_empty() => "No changes.".into(),
        (text, 0) => text,
        (text, more) => format!("{text}And {more} more, not shown."),
    }
}

fn commit_row(commit: &RepoCommit) -> Vec<String> {
    vec![commit.short_id().into(), moment(commit.at), commit.author.clone(), commit.summary.clone()]
}

fn branch(status: &RepoStatus) -> String {
    let detached = status.last_commit.as_ref().filter(|_| status.detached);
    let name = detached.map(|commit| format!("detached at {}", commit.short_id())).or(status.branch.clone());
    name.unwrap_or_default() + if status.worktree_of.is_some() { " (worktree)" } else { "" }
}

fn drift(status: &RepoStatus) -> String {
    match status.upstream.as_ref().map(|upstream| (upstream.gone, upstream.ahead, upstream.behind)) {
        None => String::new(),
        Some((true, ..)) => "gone".into(),
        Some((_, 0, 0)) => "up to date".into(),
        Some((_, ahead, 0)) => format!("{ahead} ahead"),
        Some((_, 0, behind)) => format!("{behind} behind"),
        Some((_, ahead, behind)) => format!("{ahead} ahead, {behind} behind"),
    }
}

fn connections(project: &Project) -> String {
    project.connections.iter().map(|connection| connection.name.as_str()).collect::<Vec<_>>().join(", ")
}
