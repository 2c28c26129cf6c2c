//! The file tools of Whittle's own loop. Nothing else runs in the folder during a call, so a path that was admitted
//! stays so. Errors go into the ledger, so they name no path.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ignore::{WalkBuilder, overrides::OverrideBuilder};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use whittle_runner::claude::Confines;
use whittle_store::{Code, Error, Result};

const MAX_BYTES: u64 = 8 << 20;
const MAX_FOUND: usize = 200;
const MAX_LINE: usize = 300;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Read {
    file_path: String,
    /// The line to start at.
    offset: Option<usize>,
    /// How many lines.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Write {
    file_path: String,
    content: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Edit {
    file_path: String,
    /// It must be there exactly once, unless `replace_all`.
    old_string: String,
    new_string: String,
    #[serde(default)]
    replace_all: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Glob {
    /// Such as `**/*.md`.
    pattern: String,
    /// The folder to look in.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Grep {
    /// A regular expression.
    pattern: String,
    /// The file or folder to look in.
    path: Option<String>,
    /// Only files that match this.
    glob: Option<String>,
}

pub(super) fn read(confines: Confines<'_>, Read { file_path, offset, limit }: Read) -> Result<String> {
    let text = text_of(&admitted(confines, "Read", &file_path)?)?;
    let lines = text.split_inclusive('\n').skip(offset.unwrap_or(0).saturating_sub(1));
    Ok(or(lines.take(limit.unwrap_or(usize::MAX)).collect(), "(Empty.)"))
}

pub(super) fn write(confines: Confines<'_>, Write { file_path, content }: Write) -> Result<String> {
    let path = admitted(confines, "Write", &file_path)?;
    if path.exists() && !path.is_file() {
        return Err(invalid("That is not a plain file."));
    }
    path.parent().map(fs::create_dir_all).transpose().and_then(|_| fs::write(&path, content)).map_err(failed)?;
    Ok(format!("Wrote {file_path}."))
}

pub(super) fn edit(confines: Confines<'_>, edit: Edit) -> Result<String> {
    let Edit { file_path, old_string, new_string, replace_all } = edit;
    let path = admitted(confines, "Edit", &file_path)?;
    let text = text_of(&path)?;
    match text.matches(&old_string).count() {
        count if count == 0 || old_string.is_empty() => Err(invalid("The file does not have `old_string`.")),
        2.. if !replace_all => Err(invalid("`old_string` is there more than once. Give more of it.")),
        count if count.saturating_mul(new_string.len()) as u64 > MAX_BYTES => Err(invalid("That would add over 8 MB.")),
        _ => fs::write(path, text.replace(&old_string, &new_string)).map_err(failed),
    }?;
    Ok(format!("Edited {file_path}."))
}

pub(super) fn glob(confines: Confines<'_>, Glob { pattern, path }: Glob) -> Result<String> {
    let found = walk(&admitted(confines, "Glob", &path.unwrap_or_default())?, Some(&pattern))?;
    Ok(listed(found.map(|path| shown(confines, &path))))
}

pub(super) fn grep(confines: Confines<'_>, Grep { pattern, path, glob }: Grep) -> Result<String> {
    let pattern = Regex::new(&pattern).map_err(|_| invalid("`pattern` is not a regular expression."))?;
    let found = walk(&admitted(confines, "Grep", &path.unwrap_or_default())?, glob.as_deref())?;
    Ok(listed(found.flat_map(|path| {
        let (name, text) = (shown(confines, &path), text_of(&path).unwrap_or_default());
        let lines = (1..).zip(text.lines()).filter(|(_, line)| pattern.is_match(line)).take(MAX_FOUND + 1);
        lines
            .map(|(number, line)| format!("{name}:{number}:{}", whittle_locale::line(line, MAX_LINE)))
            .collect::<Vec<_>>()
    })))
}

fn admitted(confines: Confines<'_>, tool: &str, path: &str) -> Result<PathBuf> {
    // A denial would drop the reply's other calls, which a check has to see.
    confines.admit(tool, &json!({ "file_path": path, "path": path })).map_err(invalid)?;
    Ok(confines.folder.join(path))
}

/// Plain files only: it follows no link.
fn walk(from: &Path, pattern: Option<&str>) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let mut only = OverrideBuilder::new(from);
    let only = pattern
        .map(|pattern| only.add(pattern.trim_start_matches("./")).map(drop))
        .transpose()
        .and_then(|_| only.build());
    let only = only.map_err(|_| invalid("That is not a pattern for file names."))?;
    let entries = WalkBuilder::new(from).standard_filters(false).overrides(only).sort_by_file_name(Ord::cmp).build();
    Ok(entries.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(|it| it.into_path()))
}

fn text_of(path: &Path) -> Result<String> {
    let about = path.metadata().map_err(failed)?;
    if !about.is_file() || about.len() > MAX_BYTES {
        return Err(invalid("That is not a plain file of up to 8 MB."));
    }
    whittle_documents::decode(&fs::read(path).map_err(failed)?)
}

fn shown(confines: Confines<'_>, path: &Path) -> String {
    path.strip_prefix(confines.folder).unwrap_or(path).display().to_string()
}

fn listed(found: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<_> = found.take(MAX_FOUND + 1).collect();
    if let Some(extra) = lines.get_mut(MAX_FOUND) {
        *extra = "(There are more.)".into();
    }
    or(lines.join("\n"), "Nothing was found.")
}

/// Some providers refuse an empty result.
fn or(text: String, otherwise: &str) -> String {
    if text.is_empty() { otherwise.into() } else { text }
}

fn invalid(message: &str) -> Error {
    Error::new(Code::Invalid, message)
}

fn failed(cause: io::Error) -> Error {
    invalid(&format!("That failed: {}.", cause.kind()))
}
