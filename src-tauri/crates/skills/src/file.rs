//! Reads a `SKILL.md`, and holds it against the Agent Skills specification.

use std::fs;

use whittle_documents::Format;
use whittle_store::{Code, Error, Result, content_hash};

use crate::{
    Skill, SkillText,
    places::{FILE, Found},
};

pub(crate) const MAX_BYTES: usize = 256 << 10;
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
pub(crate) const NAME_RULE: &str = "A name is up to 64 small letters and digits, with single hyphens between words.";

pub(crate) fn is_name(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    name.chars().count() <= MAX_NAME && name.split('-').all(is_word)
}

pub(crate) fn bytes(found: &Found<'_>) -> Result<Vec<u8>> {
    let path = found.file();
    let real = path.canonicalize().map_err(Error::file("read", &path))?;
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

pub(crate) fn too_large() -> Error {
    Error::new(Code::Limit, format!("A {FILE} holds 256 KB at most. Move the details to files beside it."))
}

pub(crate) fn read(found: &Found<'_>) -> Result<SkillText> {
    let bytes = bytes(found)?;
    let source = whittle_documents::decode(&bytes)?;
    let (head, body) = split(&source);
    let front = whittle_documents::text(Format::Markdown, head.as_bytes())?.front_matter;
    let mut facts: Vec<_> = front.0.into_iter().map(|fact| (fact.name, fact.values.join(", "))).collect();
    let mut take = |key| facts.iter().position(|fact| fact.0 == key).map(|at| facts.remove(at).1);
    let (name, description) = (take("name"), take("description").unwrap_or_default());
    let problems = match head.is_empty() {
        true => vec!["It has no front matter. Begin it with a name and a description between two lines of ---.".into()],
        false => problems(&found.name(), name.as_deref(), &description),
    };
    let (skill, body) = (Skill { description, problems, ..found.bare() }, body.to_owned());
    Ok(SkillText { skill, source, body, facts, files: Vec::new(), version: content_hash([bytes]) })
}

fn problems(folder: &str, name: Option<&str>, description: &str) -> Vec<String> {
    let problems = [
        name.filter(|name| *name != folder).map(|name| format!("It is named {name:?}, and its folder {folder:?}.")),
        (!is_name(folder)).then(|| NAME_RULE.into()),
        description.is_empty().then(|| "It has no description, by which an agent would know when to use it.".into()),
        (description.chars().count() > MAX_DESCRIPTION).then(|| "Its description is over 1,024 characters.".into()),
    ];
    problems.into_iter().flatten().collect()
}

/// The front matter with its two fences, or nothing, and then the rest.
fn split(source: &str) -> (&str, &str) {
    let is_fence = |line: &&str| line.trim_end() == "---";
    let lines: Vec<_> = source.split_inclusive('\n').collect();
    let closing = lines.first().filter(|line| is_fence(line)).and_then(|_| lines[1..].iter().position(is_fence));
    source.split_at(closing.map_or(0, |at| lines[..at + 2].iter().map(|line| line.len()).sum()))
}

/// The same text under another name, with its comments and layout as they were.
pub(crate) fn renamed(source: &str, name: &str) -> String {
    let (head, body) = split(source);
    // YAML would read these as a number, a truth value or nothing.
    let is_bare = name.starts_with(char::is_alphabetic) && !["true", "false", "null"].contains(&name);
    let named = if is_bare { format!("name: {name}\n") } else { format!("name: \"{name}\"\n") };
    let Some((_, fields)) = head.split_once('\n') else { return format!("---\n{named}---\n\n{body}") };
    let mut is_in_name = false;
    let others = fields.split_inclusive('\n').filter(|line| {
        is_in_name = line.starts_with("name:") || is_in_name && line.starts_with([' ', '\t']);
        !is_in_name
    });
    format!("---\n{named}{}{body}", others.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_changes_the_name_and_nothing_else() {
        for (before, name, after) in [
            (
                "---\nname: a\n# Why\nx:\n  name: y\n---\nname: z",
                "b",
                "---\nname: b\n# Why\nx:\n  name: y\n---\nname: z",
            ),
            ("---\nname: >\n  a\nx: 1\n---\n", "b", "---\nname: b\nx: 1\n---\n"),
            ("---\nx: 1\n---", "2024", "---\nname: \"2024\"\nx: 1\n---"),
            ("Text\n---\n", "b", "---\nname: b\n---\n\nText\n---\n"),
            ("", "b", "---\nname: b\n---\n\n"),
        ] {
            assert_eq!(renamed(before, name), after);
        }
    }

    #[test]
    fn a_name_is_one_plain_folder() {
        assert!(["pdf", "release-notes-2", "résumé", "翻訳"].into_iter().all(is_name));
        assert!(!["", "..", "a/b", "a\\b", "-a", "a--b", "Pdf", "a b", &"a".repeat(65)].into_iter().any(is_name));
    }
}
