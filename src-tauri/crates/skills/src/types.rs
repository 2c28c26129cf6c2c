//! What is told of a skill.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::ProjectId;

/// A hash of its folder's path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SkillId(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Skill {
    pub id: SkillId,
    /// Its folder's.
    pub name: String,
    pub description: String,
    /// None for one of the person's own.
    pub project: Option<ProjectId>,
    /// "User", or the project's name.
    pub scope: String,
    /// Of its `SKILL.md`.
    pub path: String,
    /// Why an agent may pass it over.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SkillText {
    pub skill: Skill,
    /// The whole file.
    pub source: String,
    /// The Markdown after the front matter.
    pub body: String,
    /// The rest of the front matter, such as `allowed-tools`.
    pub facts: Vec<(String, String)>,
    /// The first few of the other files in its folder.
    pub files: Vec<String>,
    /// Give it back to save, so that an edit made elsewhere is not overwritten.
    pub version: String,
}
