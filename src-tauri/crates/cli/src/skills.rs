//! `whittle skills`: the `SKILL.md` files of the person and of their projects.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Subcommand;
use whittle_api::{Client, commands::*};
use whittle_skills::{MAX_BYTES, Skill, too_large};
use whittle_store::{Code, Error, ProjectId, Result, Root, files::read_start};

use crate::{
    launch::reach,
    output::{Output, table},
};

const MOST_DESCRIBED: usize = 80;

#[derive(Subcommand)]
pub(crate) enum SkillVerb {
    /// List your skills and those of your projects, or change one
    Skills {
        #[command(subcommand)]
        action: Option<Action>,
        /// List only this project's beside your own, or put a new skill or a copy in it
        #[arg(long, global = true)]
        project: Option<String>,
    },
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Print a skill, given its name, SCOPE/NAME or id
    Show { skill: String },
    /// Make a skill
    New { name: String, description: String },
    /// Replace a skill's text with a file's
    Edit { skill: String, file: PathBuf },
    /// Copy a skill and its files under another name
    Duplicate { skill: String, name: String },
}

pub(crate) fn run(root: &Root, SkillVerb::Skills { action, project }: SkillVerb, output: Output) -> Result<ExitCode> {
    let host = &mut reach(root)?;
    let project = project.map(|typed| crate::projects::named(host, &typed)).transpose()?;
    let saved = match action {
        None => return output.done(&host.call(ListSkills { project })?, |skills| list(skills)),
        Some(Action::Show { skill }) => {
            let skill = find(host, &skill, project)?.id;
            return output.done(&host.call(GetSkill { skill })?, |text| text.source.clone());
        }
        Some(Action::New { name, description }) => host.call(CreateSkill { name, description, project })?,
        Some(Action::Edit { skill, file }) => {
            let source = text_of(&file)?;
            let skill = find(host, &skill, project)?.id;
            let version = host.call(GetSkill { skill: skill.clone() })?.version;
            host.call(SaveSkill { skill, source, version })?
        }
        Some(Action::Duplicate { skill, name }) => {
            let skill = find(host, &skill, None)?.id;
            host.call(DuplicateSkill { skill, name, project })?
        }
    };
    output.done(&saved, |skill| format!("Saved {}\n{}", skill.path, warnings(skill)))
}

pub(crate) fn find(host: &mut Client, typed: &str, project: Option<ProjectId>) -> Result<Skill> {
    let mut skills = host.call(ListSkills { project })?;
    skills.retain(|skill| skill.name == typed || skill.id.0 == typed || long_name(skill).eq_ignore_ascii_case(typed));
    if skills.len() > 1 {
        let each = table(skills.iter().map(|skill| vec![skill.id.0.clone(), long_name(skill), skill.path.clone()]));
        return Err(Error::new(
            Code::Invalid,
            format!("Several skills are called {typed}. Give one of these:\n{each}"),
        ));
    }
    skills.pop().ok_or_else(|| Error::new(Code::NotFound, format!("There is no skill {typed}. See `whittle skills`.")))
}

fn text_of(path: &Path) -> Result<String> {
    let bytes = read_start(path, MAX_BYTES as u64 + 1).map_err(Error::file("read", path))?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    whittle_documents::decode_exactly(&bytes)
}

fn long_name(skill: &Skill) -> String {
    format!("{}/{}", skill.scope, skill.name)
}

fn warnings(skill: &Skill) -> String {
    skill.problems.iter().map(|problem| format!("{}  {}: {problem}\n", crate::text::WARN, long_name(skill))).collect()
}

fn list(skills: &[Skill]) -> String {
    if skills.is_empty() {
        return "No skills yet. `whittle skills new NAME DESCRIPTION` makes one.".into();
    }
    let row = |Skill { name, scope, description, .. }: &Skill| {
        let line = description.lines().next().unwrap_or_default();
        let more = if line.len() < description.len() || line.chars().count() > MOST_DESCRIBED { "…" } else { "" };
        vec![name.clone(), scope.clone(), line.chars().take(MOST_DESCRIBED).collect::<String>() + more]
    };
    table(skills.iter().map(row)) + &skills.iter().map(warnings).collect::<String>()
}
