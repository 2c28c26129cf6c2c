//! Where skills are kept.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use whittle_store::{ProjectId, content_hash, files::real_path};

use crate::{Skill, SkillId};

pub(crate) const FILE: &str = "SKILL.md";
/// Each keeps skills in its `skills` folder. A new skill goes to the first.
const AGENTS: [&str; 4] = [".claude", ".agents", ".codex", ".cursor"];

/// The person's own skills, or one project's.
pub struct SkillScope {
    project: Option<ProjectId>,
    name: String,
    shelves: [PathBuf; AGENTS.len()],
}

pub(crate) struct Found<'a> {
    pub scope: &'a SkillScope,
    pub folder: PathBuf,
}

impl SkillScope {
    /// `claude` is where the person has moved Claude Code's folder to, if they have.
    pub fn of_user(home: &Path, claude: Option<&Path>) -> Self {
        let mut shelves = shelves(home);
        if let Some(moved) = claude.filter(|moved| moved.is_absolute()) {
            shelves[0] = moved.join("skills");
        }
        Self { project: None, name: "User".into(), shelves }
    }

    pub fn of_project(project: ProjectId, name: String, folder: &Path) -> Self {
        Self { project: Some(project), name, shelves: shelves(folder) }
    }

    /// By name. Installers link one skill into several agents' folders, and it is given once.
    pub(crate) fn skills(&self) -> Vec<Found<'_>> {
        let folders = self.shelves.iter().flat_map(|shelf| fs::read_dir(shelf).into_iter().flatten().flatten());
        let folders = folders.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut found: Vec<_> = folders.map(|entry| Found { scope: self, folder: entry.path() }).collect();
        // The real folder comes before a link to it.
        found.sort_by_cached_key(|found| (found.name().to_lowercase(), found.folder.is_symlink()));
        let mut seen = HashSet::new();
        found.retain(|found| real_path(found.file()).is_ok_and(|file| seen.insert(file)));
        found
    }

    /// Where a new skill goes: beside `near` if that is in this scope.
    pub(crate) fn shelf(&self, near: Option<&Path>) -> &Path {
        self.shelves.iter().find(|shelf| Some(shelf.as_path()) == near).unwrap_or(&self.shelves[0])
    }

    /// What has that name already, which need not be a skill.
    pub(crate) fn holder_of(&self, name: &str) -> Option<PathBuf> {
        self.shelves.iter().map(|shelf| shelf.join(name)).find(|path| path.symlink_metadata().is_ok())
    }
}

fn shelves(base: &Path) -> [PathBuf; AGENTS.len()] {
    AGENTS.map(|agent| base.join(agent).join("skills"))
}

impl Found<'_> {
    pub fn id(&self) -> SkillId {
        SkillId(content_hash([self.folder.as_os_str().as_encoded_bytes()])[..12].into())
    }

    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    /// All that is known without reading it.
    pub fn bare(&self) -> Skill {
        Skill {
            id: self.id(),
            name: self.name(),
            description: String::new(),
            project: self.scope.project,
            scope: self.scope.name.clone(),
            path: self.file().display().to_string(),
            problems: Vec::new(),
        }
    }
}
