//! The `SKILL.md` files of the person and of their projects. They stay where coding agents look for them, and are
//! read afresh each time, so there is no copy to go stale. Nothing in a skill is ever run.

mod copy;
mod edit;
mod file;
mod front;
mod places;
mod types;

use std::{collections::HashSet, sync::Arc};

pub use file::{MAX_BYTES, too_large};
use places::Found;
pub use places::SkillScope;
pub use types::{Skill, SkillId, SkillText};
use whittle_store::{Code, Error, Result, Store};

pub struct Skills {
    store: Arc<Store>,
}

impl Skills {
    pub fn new(store: Arc<Store>) -> Arc<Self> {
        Arc::new(Self { store })
    }

    /// Scope by scope, and within each by name. One that cannot be read is a row with a problem.
    pub fn list(&self, scopes: &[SkillScope]) -> Vec<Skill> {
        let describe = |found: Found<'_>| match file::read(&found) {
            Ok(text) => text.skill,
            Err(error) => Skill { problems: vec![error.message], ..found.bare() },
        };
        // A home folder can be a project too.
        let mut seen = HashSet::new();
        scopes
            .iter()
            .flat_map(SkillScope::skills)
            .filter(|found| seen.insert(found.folder.clone()))
            .map(describe)
            .collect()
    }

    pub fn read(&self, scopes: &[SkillScope], id: &SkillId) -> Result<SkillText> {
        let found = find(scopes, id)?;
        Ok(SkillText { files: copy::other_files(&found.folder), ..file::read(&found)? })
    }
}

fn find<'a>(scopes: &'a [SkillScope], id: &SkillId) -> Result<Found<'a>> {
    let found = scopes.iter().flat_map(SkillScope::skills).find(|found| found.id() == *id);
    found.ok_or_else(|| Error::new(Code::NotFound, "That skill is no longer there. It was moved or removed."))
}
