//! Reads a `SKILL.md`, and holds it against the Agent Skills specification.

use std::fs;

use whittle_documents::Format;
use whittle_store::{Code, Error, Result, content_hash, files::real_path};

use crate::{
    Skill, SkillText, front,
    places::{FILE, Found},
};

pub const MAX_BYTES: usize = 256 << 10;
const MAX_NAME: usize = 64;
pub(crate) const MAX_DESCRIPTION: usize = 1024;
pub(crate) const NAME_RULE: &str = "A name is up to 64 small letters and digits, with single hyphens between words.";

pub(crate) fn is_name(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    name.chars().count() <= MAX_NAME && name.split('-').all(is_word)
}

pub(crate) fn bytes(found: &Found<'_>) -> Result<Vec<u8>> {
    let path = found.file();
    let real = real_path(&path).map_err(Error::file("read", &path))?;
    let about = real.metadata().map_err(Error::file("read", &path))?;
    // A stranger's repository could otherwise have Edit show, and overwrite, any file of the person's.
    if !about.is_file() || !real.to_string_lossy().to_lowercase().ends_with(&FILE.to_lowercase()) {
        return Err(Error::new(Code::Denied, format!("Its {FILE} leads to something else, so it is not opened.")));
    }
    if about.len() > MAX_BYTES as u64 {
        return Err(too_large());
    }
    fs::read(&real).map_err(Error::file("read", &path))
}

pub fn too_large() -> Error {
    Error::new(Code::Limit, format!("A {FILE} holds 256 KB at most. Move the details to files beside it."))
}

pub(crate) fn read(found: &Found<'_>) -> Result<SkillText> {
    let bytes = bytes(found)?;
    let source = whittle_documents::decode_exactly(&bytes)?;
    let (head, body) = front::split(&source);
    let known = whittle_documents::text(Format::Markdown, head.trim_start().as_bytes())?.front_matter;
    let mut facts: Vec<_> = known.0.into_iter().map(|fact| (fact.name, fact.values.join(", "))).collect();
    let mut take = |key| facts.iter().position(|fact| fact.0 == key).map(|at| facts.remove(at).1);
    let (name, description) = (take("name"), take("description").unwrap_or_default());
    let problems = match front::fault(&source) {
        Some(fault) => vec![fault],
        None => problems(&found.name(), name.as_deref(), &description),
    };
    let (skill, body) = (Skill { description, problems, ..found.bare() }, body.to_owned());
    Ok(SkillText { skill, source, body, facts, files: Vec::new(), version: content_hash([bytes]) })
}

fn problems(folder: &str, name: Option<&str>, description: &str) -> Vec<String> {
    let problems = [
        name.is_none().then(|| format!("It has no name. Add `name: {folder}` to its front matter.")),
        name.filter(|name| *name != folder).map(|name| format!("It is named {name:?}, and its folder {folder:?}.")),
        (!is_name(folder)).then(|| NAME_RULE.into()),
        description.is_empty().then(|| "It has no description, by which an agent would know when to use it.".into()),
        (description.chars().count() > MAX_DESCRIPTION).then(|| "Its description is over 1,024 characters.".into()),
    ];
    problems.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_plain_folder() {
        assert!(["pdf", "release-notes-2", "résumé", "翻訳"].into_iter().all(is_name));
        assert!(!["", "..", "a/b", "a\\b", "-a", "a--b", "Pdf", "a b", &"a".repeat(65)].into_iter().any(is_name));
    }
}
