//! Ignore rules, as git reads them. The `ignore` crate's own walk would open whatever is named `.gitignore`, and in a
//! stranger's repository that can be a link to a device that never ends.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// In bytes.
const LARGEST: u64 = 1 << 20;

/// The rules that hold where a walk is, outermost first, each with the depth of its folder.
pub(crate) struct Rules(Vec<(usize, Gitignore)>);

impl Rules {
    /// Those above `folder` hold only as far up as its repository goes. Nothing, if any cannot be understood.
    pub fn at(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().position(|above| above.join(".git").exists());
        let mut rules = Self(Vec::new());
        if let Some(top) = top.and_then(|top| folder.ancestors().nth(top)) {
            rules.0.push((0, GitignoreBuilder::new(top).build_global().0));
        }
        let above: Vec<_> = folder.ancestors().take(top.unwrap_or(0) + 1).collect();
        above.into_iter().rev().all(|folder| rules.enter(folder, 0)).then_some(rules)
    }

    /// Takes on the folder's own rules. False if they cannot be understood, and then nothing in it is safe to list.
    pub fn enter(&mut self, folder: &Path, depth: usize) -> bool {
        let mut builder = None;
        for file in [".git/info/exclude", ".gitignore", ".ignore"].map(|name| folder.join(name)) {
            match file.symlink_metadata() {
                Ok(about) if about.len() > LARGEST => return false,
                // Git, too, passes over a line that is no pattern, and follows no link.
                Ok(about) if about.is_file() => {
                    let Ok(text) = std::fs::read(&file) else { return false };
                    let builder = builder.get_or_insert_with(|| GitignoreBuilder::new(folder));
                    let text = String::from_utf8_lossy(&text);
                    text.trim_start_matches('\u{feff}').lines().for_each(|line| drop(builder.add_line(None, line)));
                }
                _ => {}
            }
        }
        builder.is_none_or(|builder| builder.build().map(|rules| self.0.push((depth, rules))).is_ok())
    }

    /// Ask in the order of a walk, as this drops the rules of the folders that it has left.
    pub fn ignore(&mut self, path: &Path, depth: usize, is_folder: bool) -> bool {
        self.0.retain(|(of, _)| *of < depth);
        let mut verdicts = self.0.iter().rev().map(|(_, rules)| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
