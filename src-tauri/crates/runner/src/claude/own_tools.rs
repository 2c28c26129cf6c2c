//! What a call to one of Claude Code's own tools, or to one of the person's servers, amounts to at the gate.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;
use whittle_gate::{Effect, Trust};
use whittle_store::{Classification, files::real_path};

const ROOT_IS_CLOSED: &str = "That would reach into Whittle's data folder, which only Whittle's own tools may use. \
    Use those, or name a folder that does not hold it.";
const SENDS_FILE: &str = "This is outside the conversation's folder. What it finds is sent to Claude, in the cloud.";
const RUNS_AS_YOU: &str = "A command can read or change anything that you can, private apps included. \
    What it prints is sent to Claude, in the cloud.";

pub(super) const NOTHING_NEW: (Classification, Trust) = (Classification::LowSensitive, Trust::Trusted);

#[derive(Debug, PartialEq)]
pub(super) struct Verdict {
    pub effect: Effect,
    pub description: &'static str,
    /// With one, even a read asks.
    pub warning: Option<&'static str>,
    /// What its result counts as.
    pub brings: (Classification, Trust),
}

/// Both paths are canonical, and the conversation's folder is inside the root.
pub(super) struct Bounds {
    pub root: PathBuf,
    pub folder: PathBuf,
}

impl Bounds {
    /// An error is a refusal that no answer could lift. `here` is where relative paths begin.
    pub fn judge(&self, tool: &str, input: &Value, here: &Path) -> Result<Verdict, &'static str> {
        const WEB: (Classification, Trust) = (Classification::LowSensitive, Trust::Untrusted);
        // The person's files have the classification that their apps start with, and anybody may have written them.
        const MACHINE: (Classification, Trust) = (Classification::Internal, Trust::Untrusted);
        let text = |field: &str| input[field].as_str().unwrap_or_default();
        let (effect, description, warning, brings) = match tool {
            "Glob" if text("pattern").starts_with(['/', '~', '{']) || text("pattern").contains("..") => {
                return Err("Give the folder as `path`, and a pattern that stays inside it.");
            }
            "Read" | "Glob" | "Grep" => {
                let path = if tool == "Read" { text("file_path") } else { text("path") };
                match self.is_in_folder(here, path)? {
                    true => (Effect::Read, "Read the conversation's folder", None, NOTHING_NEW),
                    false => (Effect::Read, "Read your files", Some(SENDS_FILE), MACHINE),
                }
            }
            "Write" | "Edit" => match self.is_in_folder(here, text("file_path"))? {
                true => (Effect::Write, "Write a file in the conversation's folder", None, NOTHING_NEW),
                false => (Effect::External, "Write one of your files", None, MACHINE),
            },
            "Bash" => (Effect::External, "Run a command", Some(RUNS_AS_YOU), MACHINE),
            "WebFetch" => (Effect::External, "Fetch a web page", None, WEB),
            "WebSearch" => (Effect::External, "Search the web", None, WEB),
            "Skill" => (Effect::Read, "Use one of your skills", None, NOTHING_NEW),
            _ => (Effect::External, "Use a tool from your Claude Code settings", None, MACHINE),
        };
        Ok(Verdict { effect, description, warning, brings })
    }

    fn is_in_folder(&self, here: &Path, path: &str) -> Result<bool, &'static str> {
        // Claude Code trims a path, expands `~` and drops `..` before it follows links.
        let plain = !path.starts_with('~') && path.trim() == path;
        let path = here.join(path);
        let real = resolve(&path).filter(|_| plain && !path.components().any(|part| part == Component::ParentDir));
        let real = real.ok_or("Give the whole path, with no `~`, `..` or broken link in it.")?;
        if real.starts_with(&self.folder) {
            Ok(true)
        } else if real.starts_with(&self.root) || self.root.starts_with(&real) {
            Err(ROOT_IS_CLOSED)
        } else {
            Ok(false)
        }
    }
}

/// Follows links as far as the path exists.
fn resolve(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    Some(real_path(existing).ok()?.join(path.strip_prefix(existing).ok()?))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_conversations_folder_is_read_unasked_and_the_root_is_never_reached() {
        let home = tempfile::tempdir().unwrap();
        let home = real_path(home.path()).unwrap();
        let bounds = Bounds { root: home.join("root"), folder: home.join("root/conversations/1") };
        fs::create_dir_all(&bounds.folder).unwrap();
        symlink(&bounds.root, bounds.folder.join("up")).unwrap();
        symlink(bounds.root.join("new.toml"), bounds.folder.join("broken")).unwrap();
        let judge =
            |tool, input| bounds.judge(tool, &input, &bounds.folder).map(|it| (it.effect, it.warning.is_some()));

        assert_eq!(judge("Read", json!({ "file_path": "notes/a.md" })), Ok((Effect::Read, false)));
        assert_eq!(judge("Grep", json!({ "pattern": "a" })), Ok((Effect::Read, false)));
        assert_eq!(judge("Write", json!({ "file_path": "a.md" })), Ok((Effect::Write, false)));
        assert_eq!(judge("Read", json!({ "file_path": home.join("a.md") })), Ok((Effect::Read, true)));
        assert_eq!(judge("Edit", json!({ "file_path": home.join("a.md") })), Ok((Effect::External, false)));
        for (tool, input) in [
            ("Read", json!({ "file_path": home.join("root/whittle.db") })),
            ("Read", json!({ "file_path": home.join("root/conversations/12/a.md") })),
            ("Read", json!({ "file_path": "up/whittle.db" })),
            ("Read", json!({ "file_path": "none/../../../whittle.db" })),
            ("Write", json!({ "file_path": "broken" })),
            ("Grep", json!({ "pattern": "a", "path": home })),
            ("Grep", json!({ "pattern": "a", "path": "~" })),
            ("Glob", json!({ "pattern": "../../**" })),
            ("Glob", json!({ "pattern": "/**" })),
        ] {
            assert!(judge(tool, input.clone()).is_err(), "{tool} {input}");
        }
    }
}
