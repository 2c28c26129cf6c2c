//! The skills.

use whittle_skills::{Skill, SkillId, SkillText};
use whittle_store::ProjectId;

use crate::table::commands;

commands! {
    SkillCommands:

    /// The person's own, and then those of `project`, or of every project.
    skills: ListSkills { project: Option<ProjectId> } -> Vec<Skill>;
    skill: GetSkill { skill: SkillId } -> SkillText;
    skill_save: SaveSkill { skill: SkillId, source: String, version: String } -> Skill;
    /// With no `project`, it is the person's own.
    skill_create: CreateSkill { name: String, description: String, project: Option<ProjectId> } -> Skill;
    /// `project` is where the copy goes.
    skill_duplicate: DuplicateSkill { skill: SkillId, name: String, project: Option<ProjectId> } -> Skill;
}
