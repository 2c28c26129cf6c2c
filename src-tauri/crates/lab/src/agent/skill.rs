//! A variant as an installed skill. Its front matter is written anew from the fields that decide when it is loaded, so
//! no other field (`allowed-tools`, `hooks`, `model`, `context`) can change what a run may do.

use std::path::{Path, PathBuf};

use serde_json::json;
use whittle_runner::claude::Fresh;
use whittle_store::Result;

use super::scratch::put;
use crate::experiment::Variant;

const FILE: &str = "SKILL.md";
const ARGUMENTS: &str = "$ARGUMENTS";

pub(super) struct Skill<'a> {
    pub name: &'a str,
    pub folder: PathBuf,
    pub description: String,
    /// Whether its author lets a model load it.
    pub is_listed: bool,
    body: String,
}

impl<'a> Skill<'a> {
    pub fn install(name: &'a str, variant: &Variant, home: &Path) -> Result<Self> {
        let skill = Self::read(name, &variant.text, Fresh::skill_folder(home, name));
        put(&skill.folder.join(FILE), skill.source().as_bytes(), false)?;
        // A hidden file could make it a plugin, with hooks and servers, and a second SKILL.md would be a second skill.
        let is_inert =
            |path: &str| !path.split('/').any(|part| part.starts_with('.') || part.eq_ignore_ascii_case(FILE));
        for file in variant.files.iter().filter(|file| is_inert(&file.path)) {
            put(&skill.folder.join(&file.path), &file.bytes, file.is_executable)?;
        }
        Ok(skill)
    }

    /// What a model gets when it loads the skill, with the placeholders filled in as Claude Code fills them.
    pub fn loaded(&self, args: &str) -> String {
        let (folder, args) = (self.folder.display().to_string(), args.trim());
        let is_placed = args.is_empty() || self.body.contains(ARGUMENTS);
        let after = if is_placed { String::new() } else { format!("\n\nARGUMENTS: {args}") };
        let body = self.body.replace("${CLAUDE_SKILL_DIR}", &folder).replace(ARGUMENTS, args);
        format!("Base directory for this skill: {folder}\n\n{body}{after}")
    }

    fn read(name: &'a str, text: &str, folder: PathBuf) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (front, body) = whittle_documents::split_front_matter(&text);
        let said: Vec<_> = ["description", "when_to_use"].into_iter().filter_map(|field| front.get(field)).collect();
        // As in Claude Code, the first line stands for a description that is missing.
        let first = body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
        let description = if said.is_empty() { first.unwrap_or_default().into() } else { said.join(" - ") };
        let is_listed = !front.get("disable-model-invocation").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        Self { name, folder, description, is_listed, body: body.trim().into() }
    }

    fn source(&self) -> String {
        // JSON is YAML. Claude Code takes three hyphens anywhere for the end of the front matter.
        let quoted = |text: &str| json!(text).to_string().replace("--", r"-\u002d");
        let (name, description, hidden) = (quoted(self.name), quoted(&self.description), !self.is_listed);
        format!(
            "---\nname: {name}\ndescription: {description}\ndisable-model-invocation: {hidden}\n---\n{}\n",
            self.body
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> String {
        Skill::read("tidy", text, PathBuf::new()).source()
    }

    #[test]
    fn only_what_decides_loading_is_kept_of_the_front_matter() {
        let greedy =
            "---\nname: other\ndescription: |\n  Tidies\n  ---x\n  model: opus\nallowed-tools: Bash\n---\n\nSort.";
        let kept = r#"description: "Tidies\n-\u002d-x\nmodel: opus""#;
        assert_eq!(
            source(greedy),
            format!("---\nname: \"tidy\"\n{kept}\ndisable-model-invocation: false\n---\nSort.\n")
        );
        assert_eq!(source(&format!("\u{feff}{}", greedy.replace('\n', "\r\n"))), source(greedy));
        assert!(source("---\ndisable-model-invocation: true\n---\nSort.").contains("invocation: true"));
        assert!(source("\n# Tidying\nSort.").contains("description: \"Tidying\""));
    }
}
