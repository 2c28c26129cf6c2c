//! The skills, and the folders in which they are looked for.

use std::{ffi::OsStr, path::Path};

use whittle_api::commands::*;
use whittle_projects::Project;
use whittle_skills::{Skill, SkillScope, SkillText};
use whittle_store::{Code, Error, ProjectId, Result};

use super::Session;

impl SkillCommands for Session<'_> {
    fn skills(&self, ListSkills { project }: ListSkills) -> Result<Vec<Skill>> {
        let scopes = match project {
            Some(project) => vec![of_user()?, of_project(self.host.projects.get(project)?)],
            None => self.skill_scopes()?,
        };
        Ok(self.host.skills.list(&scopes))
    }

    fn skill(&self, GetSkill { skill }: GetSkill) -> Result<SkillText> {
        self.host.skills.read(&self.skill_scopes()?, &skill)
    }

    fn skill_save(&self, SaveSkill { skill, source, version }: SaveSkill) -> Result<Skill> {
        self.host.skills.save(&self.skill_scopes()?, &skill, &source, &version)
    }

    fn skill_create(&self, CreateSkill { name, description, project }: CreateSkill) -> Result<Skill> {
        self.host.skills.create(&self.skill_destination(project)?, &name, &description)
    }

    fn skill_duplicate(&self, DuplicateSkill { skill, name, project }: DuplicateSkill) -> Result<Skill> {
        self.host.skills.duplicate(&self.skill_scopes()?, &skill, &self.skill_destination(project)?, &name)
    }
}

impl Session<'_> {
    fn skill_scopes(&self) -> Result<Vec<SkillScope>> {
        Ok([of_user()?].into_iter().chain(self.host.projects.list()?.into_iter().map(of_project)).collect())
    }

    fn skill_destination(&self, project: Option<ProjectId>) -> Result<SkillScope> {
        let Some(project) = project else { return of_user() };
        let project = self.host.projects.get(project)?;
        // Otherwise a project that has gone would be made again.
        project.path.metadata().map_err(Error::file("find", &project.path))?;
        Ok(of_project(project))
    }
}

fn of_user() -> Result<SkillScope> {
    let home =
        std::env::home_dir().ok_or_else(|| Error::new(Code::Unavailable, "There is no home folder. Set HOME."))?;
    let claude = whittle_programs::environment().get(OsStr::new("CLAUDE_CONFIG_DIR"));
    Ok(SkillScope::of_user(&home, claude.map(Path::new)))
}

fn of_project(project: Project) -> SkillScope {
    SkillScope::of_project(project.id, project.name, &project.path)
}
