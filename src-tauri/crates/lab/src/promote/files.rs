//! The files that a variant would add to a repository or change in it. It removes none.

use whittle_repos::{NewFile, RepoPatch, Tip, patch_between};
use whittle_store::Result;

use super::place::{self, Place};
use crate::experiment::{Experiment, Variant};

const BOM: &str = "\u{feff}";
/// In characters.
const LONGEST_LIST: usize = 300;

#[derive(Default)]
pub(super) struct Written {
    /// Of the variant's text, whether or not that differs.
    pub path: String,
    pub is_new: bool,
    pub files: Vec<NewFile>,
    pub patches: Vec<RepoPatch>,
    pub notes: Vec<String>,
}

impl Written {
    pub fn of(tip: &Tip, experiment: &Experiment, baseline: &Variant, variant: &Variant) -> Result<Self> {
        let Place { path, namesakes } = place::find(tip, experiment, &baseline.text)?;
        let held = tip.read(&path)?;
        let mut written = Self { path: path.clone(), is_new: held.is_none(), ..Self::default() };
        if !namesakes.is_empty() {
            written.notes.push(format!("Of the same name, and left alone: {}.", namesakes.join(", ")));
        }
        if variant != baseline && held.as_ref().is_some_and(|held| !is_same_text(held, baseline.text.as_bytes())) {
            written.notes.push("The repository's copy is not the baseline, so read what the diff takes away.".into());
        }
        let folder = path[..path.rfind('/').map_or(0, |at| at + 1)].to_owned();
        let bytes = spelled_like(held.as_deref(), &variant.text).into_bytes();
        written.add(held, NewFile { path, bytes, is_executable: false })?;

        let (mut kept, mut ignored) = (Vec::new(), Vec::new());
        for file in variant.files.iter() {
            let path = format!("{folder}{}", file.path);
            match tip.read(&path)? {
                // A skill is copied from a working tree, with its caches and its local settings.
                None if tip.ignores(&path)? => ignored.push(path),
                // The variant did not touch it, and the repository's may be the newer.
                Some(held) if baseline.files.contains(file) => {
                    kept.extend((!is_same_text(&held, &file.bytes)).then_some(path));
                }
                held => {
                    written.add(held, NewFile { path, bytes: file.bytes.clone(), is_executable: file.is_executable })?
                }
            }
        }
        if !kept.is_empty() {
            written.notes.push(format!("Not as they were in the Lab's runs, and left alone: {}.", kept.join(", ")));
        }
        if !ignored.is_empty() {
            let names = whittle_locale::line(&ignored.join(", "), LONGEST_LIST);
            written.notes.push(format!("Ignored by the repository, and left out: {names}."));
        }
        Ok(written)
    }

    fn add(&mut self, held: Option<Vec<u8>>, file: NewFile) -> Result<()> {
        if !held.as_ref().is_some_and(|held| is_same_text(held, &file.bytes)) {
            self.patches.push(patch_between(&file.path, held.as_deref(), &file.bytes)?);
            self.files.push(file);
        }
        Ok(())
    }
}

/// However an editor saved them.
pub fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    match (str::from_utf8(one), str::from_utf8(other)) {
        (Ok(one), Ok(other)) => plain(one) == plain(other),
        _ => one == other,
    }
}

fn plain(text: &str) -> String {
    format!("{}\n", text.trim_start_matches(BOM).replace("\r\n", "\n").trim_end_matches('\n'))
}

/// With the line ends and mark of the file that it replaces, so that only the edited lines differ.
fn spelled_like(held: Option<&[u8]>, text: &str) -> String {
    let held = String::from_utf8_lossy(held.unwrap_or_default());
    let mark = if held.starts_with(BOM) { BOM } else { "" };
    let end = if held.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{mark}{}", plain(text).replace('\n', end))
}
