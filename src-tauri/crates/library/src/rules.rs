//! Ignore rules, as git reads them. The `ignore` crate's own walk would open whatever is named `.gitignore`, and in a
//! stranger's repository that can be a link to a device that never ends.

use std::path::Path;

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};

use crate::walk::is_data_root;

/// In bytes.
const LARGEST: u64 = 1 << 20;

/// No file has it, so only a rule for every name matches it.
const ANY_NAME: &str = "\0\0\0\0\0\0\0\0";

#[derive(Default)]
pub(crate) struct Rules(Vec<Layer>);

/// The rules of one folder. Those that hold where a walk is are kept outermost first.
struct Layer {
    depth: usize,
    rules: Gitignore,
    /// The rule that is passed over.
    waived: Option<String>,
}

impl Rules {
    /// Those above `folder` hold only as far up as its repository goes, and never in the data root. Nothing, if any
    /// cannot be understood.
    pub fn at(folder: &Path) -> Option<Self> {
        let mut rules = Self::default();
        let top = folder.ancestors().find(|above| above.join(".git").exists());
        if let Some(top) = top.filter(|_| !folder.ancestors().any(is_data_root)) {
            rules.push(0, GitignoreBuilder::new(top).build_global().0);
            let above: Vec<_> = folder.ancestors().skip(1).take_while(|above| above.starts_with(top)).collect();
            above.into_iter().rev().all(|above| rules.enter(above, 0)).then_some(())?;
        }
        // The person chose this folder, so an outer rule against all of it, as `*` is among dotfiles, does not hold.
        for layer in &mut rules.0 {
            if let Match::Ignore(rule) = layer.rules.matched(folder.join(ANY_NAME), false) {
                layer.waived = Some(rule.original().into());
            }
        }
        rules.enter(folder, 0).then_some(rules)
    }

    fn push(&mut self, depth: usize, rules: Gitignore) {
        self.0.push(Layer { depth, rules, waived: None });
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
        builder.is_none_or(|builder| builder.build().map(|rules| self.push(depth, rules)).is_ok())
    }

    /// Ask in the order of a walk, as this drops the rules of the folders that it has left.
    pub fn ignore(&mut self, path: &Path, depth: usize, is_folder: bool) -> bool {
        self.0.retain(|layer| layer.depth < depth);
        let mut verdicts = self.0.iter().rev().map(|layer| match layer.rules.matched(path, is_folder) {
            Match::Ignore(rule) if layer.waived.as_deref() == Some(rule.original()) => Match::None,
            verdict => verdict,
        });
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
