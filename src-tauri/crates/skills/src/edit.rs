//! Saving, making and duplicating skills.

use std::{fs, path::Path};

use whittle_store::{Change, Code, Error, Result, content_hash, files::replace};

use crate::{
    Skill, SkillId, SkillScope, Skills, copy, file, find, front,
    places::{FILE, Found},
};

impl Skills {
    /// It is written as UTF-8, with the line ends that it had.
    pub fn save(&self, scopes: &[SkillScope], id: &SkillId, source: &str, version: &str) -> Result<Skill> {
        let found = find(scopes, id)?;
        let before = file::bytes(&found)?;
        if content_hash([&before]) != version {
            return Err(Error::new(
                Code::Conflict,
                "The file was changed elsewhere after you began. Nothing was saved.",
            ));
        }
        if source.trim().is_empty() {
            return Err(Error::new(Code::Invalid, "The new text is empty, so the skill was left as it was."));
        }
        let count = |end| before.iter().filter(|byte| **byte == end).count();
        let line_end = if count(b'\r') * 2 > count(b'\n') { "\r\n" } else { "\n" };
        let text = source.replace("\r\n", "\n").replace('\n', line_end);
        if text.len() > file::MAX_BYTES {
            return Err(file::too_large());
        }
        replace(&found.file(), &text).map_err(Error::file("write", &found.file()))?;
        self.changed(&found)
    }

    pub fn create(&self, to: &SkillScope, name: &str, description: &str) -> Result<Skill> {
        if description.trim().is_empty() {
            return Err(Error::new(Code::Invalid, "Say what it does, and when to use it.").on_field("description"));
        }
        if description.trim().chars().count() > file::MAX_DESCRIPTION {
            let message = "A description holds 1,024 characters at most. Put the rest in the instructions.";
            return Err(Error::new(Code::Invalid, message).on_field("description"));
        }
        // A JSON string is a YAML one too.
        let description = serde_json::to_string(description.trim())?;
        let source = format!("---\ndescription: {description}\n---\n\n# {}\n", name.trim());
        self.add(to, name, &source, None)
    }

    /// Copies its scripts and references too.
    pub fn duplicate(&self, scopes: &[SkillScope], id: &SkillId, to: &SkillScope, name: &str) -> Result<Skill> {
        let original = find(scopes, id)?;
        self.add(to, name, &file::read(&original)?.source, Some(&original.folder))
    }

    /// The folder is made aside and then moved into place, so no agent meets half of it.
    fn add(&self, to: &SkillScope, name: &str, source: &str, original: Option<&Path>) -> Result<Skill> {
        let name = name.trim();
        if !file::is_name(name) {
            return Err(Error::new(Code::Invalid, file::NAME_RULE).on_field("name"));
        }
        if let Some(holder) = to.holder_of(name) {
            let message = format!("{} is there already. Choose another name.", holder.display());
            return Err(Error::new(Code::Conflict, message).on_field("name"));
        }
        let shelf = to.shelf(original.and_then(Path::parent));
        let found = Found { scope: to, folder: shelf.join(name) };
        let aside = fs::create_dir_all(shelf).and_then(|()| tempfile::tempdir_in(shelf));
        let aside = aside.map_err(Error::file("write in", shelf))?;
        let made = aside.path().join(name);
        fs::create_dir(&made).map_err(Error::file("write in", shelf))?;
        original.map(|original| copy::copy_other_files(original, &made)).transpose()?;
        let written = fs::write(made.join(FILE), front::renamed(source, name));
        written.and_then(|()| fs::rename(&made, &found.folder)).map_err(Error::file("write", &found.folder))?;
        self.changed(&found)
    }

    fn changed(&self, found: &Found<'_>) -> Result<Skill> {
        self.store.changes.announce(Change::Skills);
        Ok(file::read(found)?.skill)
    }
}
