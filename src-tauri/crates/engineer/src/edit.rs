//! The model's one way to change a draft: several files at once, all or nothing.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_apps::Source;
use whittle_gate::Caller;
use whittle_locale::line;
use whittle_runner::{Step, ToolError, Waste};
use whittle_store::{AppId, Result};

use crate::{
    LogLevel,
    hunk::Hunk,
    job::Job,
    proof::Failure,
    records::Record,
    scaffold::{SAMPLE_FILE, SPEC_FILE},
};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Edit {
    /// What this does, in a short sentence for someone who does not program.
    #[serde(default)]
    summary: String,
    files: Vec<FileEdit>,
    /// Any part of the request that Whittle cannot do, and why, for the person. Say it once, and never fake it.
    not_done: Option<String>,
    /// Only in a change or a step.
    #[serde(default)]
    pub retires: Vec<String>,
    /// Only in a step.
    #[serde(default)]
    pub already: Vec<u32>,
}

/// Give one of content, hunks and delete.
#[derive(Debug, Deserialize, JsonSchema)]
struct FileEdit {
    path: String,
    /// The whole file.
    content: Option<String>,
    /// Applied in order.
    #[serde(default)]
    hunks: Vec<Hunk>,
    #[serde(default)]
    delete: bool,
}

impl<S: Record> Job<S> {
    /// The edited source, or everything that is wrong with the edit. `rules` adds the caller's own objections.
    pub fn fit(
        &self,
        edit: &Edit,
        before: &Source,
        rules: impl FnOnce(&Source) -> Vec<String>,
    ) -> Result<Source, ToolError> {
        let (after, mut faults) = edit.apply(before);
        faults.extend(rules(&after));
        faults.extend(self.sight.lock().objections(edit, before, &after));
        if faults.is_empty() && after != *before {
            self.leave_undone(edit)?;
            return Ok(after);
        }
        let lessons = self.edit_refused(before, &faults).map(|lessons| format!("\n\n{lessons}")).unwrap_or_default();
        let faults =
            if faults.is_empty() { "The edit leaves every file as it was.".into() } else { faults.join("\n\n") };
        self.setback("An edit did not fit, so nothing was changed.", &faults)?;
        let text = format!("No file was changed. Mend this and send all of it again.\n\n{faults}");
        Err(ToolError::Short { text: format!("{text}{lessons}"), kind: Some(text), why: Waste::Misfit })
    }

    fn leave_undone(&self, edit: &Edit) -> Result<()> {
        let names = |part: &String| edit.retires.iter().any(|given| given.contains(' ') && part.starts_with(given));
        for part in self.state()?.work().not_done.iter().filter(|part| names(part)) {
            self.update(|state| state.work().not_done.retain(|other| other != part))?;
            self.log(LogLevel::Info, format!("The engineer takes this back: {part}"), None)?;
        }
        let part = line(edit.not_done.as_deref().unwrap_or_default(), 600);
        // Some models fill in every property.
        let is_blank = ["", "none", "nothing", "n/a", "null"].contains(&part.to_lowercase().trim_end_matches('.'));
        if is_blank || self.state()?.work().not_done.contains(&part) {
            return Ok(());
        }
        self.log(LogLevel::Warn, format!("Not done: {part}"), None)?;
        self.update(|state| state.work().not_done.push(part))
    }

    /// Makes one commit, and gives what is on disk, with any edit made meanwhile in another editor.
    pub fn save(&self, caller: Caller, app: &AppId, before: &Source, after: &Source, summary: &str) -> Result<Source> {
        self.unless_stopped()?;
        let saved = self.engineer.apps.save_draft_from(caller, app, before, after, summary)?;
        self.sight.lock().wrote(before, after);
        self.edit_saved(&saved);
        self.log(LogLevel::Info, format!("{summary}."), Some(&changes(before, after)))?;
        Ok(saved)
    }

    /// The result of an edit that was saved and leaves work to do. With no `failure`, it is on its way.
    pub fn falls_short<T>(
        &self,
        summary: &str,
        headline: String,
        details: &str,
        failure: Option<Failure>,
        reading: Option<String>,
    ) -> Result<Step<T>, ToolError> {
        self.update(|state| state.work().tried.push(format!("{summary}. {headline} {}", line(details, 200))))?;
        let lessons = self.edit_judged(failure.as_ref().map_or(&[], |failure| &failure.problems));
        let help: String = [lessons, reading].iter().flatten().flat_map(|help| ["\n\n", help]).collect();
        let text = format!("Saved. {headline}\n\n{details}{help}");
        self.log(if failure.is_some() { LogLevel::Warn } else { LogLevel::Info }, headline, Some(details))?;
        let (kind, why) = failure.map_or((None, Waste::Proof), |Failure { kind, why, .. }| (Some(kind), why));
        Err(ToolError::Short { text, kind, why })
    }
}

impl Edit {
    pub const DESCRIPTION: &str = "Change any number of files, all or nothing, and run the check.";
    pub const EXAMPLE: &str = concat!(
        r#"{"summary": "Books have notes.", "files": ["#,
        r#"{"path": "migrations/002_notes.sql", "content": "alter table books add column notes text;\n"}, "#,
        r#"{"path": "app.tsx", "hunks": [{"old": "select id, title", "new": "select id, title, notes"}]}]}"#,
    );

    /// Whether it overwrites or removes all of that file.
    pub fn replaces(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path() == path && file.hunks.is_empty())
    }

    /// It changes no file, and only says something of the draft as it stands.
    pub fn only_declares(&self) -> bool {
        self.files.is_empty() && !(self.retires.is_empty() && self.already.is_empty())
    }

    /// One line, with no full stop at its end.
    pub fn summary(&self) -> Option<String> {
        Some(line(&self.summary, 400).trim_end_matches('.').to_owned()).filter(|summary| !summary.is_empty())
    }

    pub fn apply(&self, source: &Source) -> (Source, Vec<String>) {
        let mut edited = source.clone();
        let mut faults = Vec::new();
        for file in &self.files {
            let path = file.path();
            if let Err(found) = file.apply(path, &mut edited) {
                faults.extend(found.iter().map(|fault| format!("{path}: {fault}")));
            }
        }
        let has_rows = |sql: &str| sql.to_lowercase().contains("insert");
        if source.get(SAMPLE_FILE).is_some_and(has_rows) && !edited.get(SAMPLE_FILE).is_some_and(has_rows) {
            faults.push(format!("{SAMPLE_FILE}: it must keep some rows, as the check draws every page with them."));
        }
        (edited, faults)
    }
}

impl FileEdit {
    fn path(&self) -> &str {
        self.path.strip_prefix("./").unwrap_or(&self.path)
    }

    fn apply(&self, path: &str, source: &mut Source) -> Result<(), Vec<String>> {
        let fault = |text: &str| vec![text.to_owned()];
        let missing = |source: &Source| fault(&no_such_file(source));
        // Some models fill in every property, so an empty `content` beside another choice is no choice.
        let content = self.content.as_ref().filter(|text| !text.is_empty() || self.hunks.is_empty() && !self.delete);
        let text = match (content, self.hunks.as_slice(), self.delete) {
            (Some(content), [], false) => content.clone(),
            (None, [], true) => return if source.remove(path) { Ok(()) } else { Err(missing(source)) },
            (None, hunks @ [_, ..], false) => {
                let mut text = source.get(path).ok_or_else(|| missing(source))?.to_owned();
                let mut faults = Vec::new();
                for (hunk, number) in hunks.iter().zip(1..) {
                    faults.extend(hunk.apply(&mut text).err().map(|fault| format!("hunk {number} {fault}")));
                }
                if !faults.is_empty() {
                    return Err(faults);
                }
                text
            }
            _ => return Err(fault("give exactly one of `content`, `hunks` (a list of { old, new }) and `delete`.")),
        };
        source.set(path, text).map_err(|error| vec![error.message])
    }
}

pub fn no_such_file(source: &Source) -> String {
    let paths: Vec<_> = source.files().map(|(path, _)| path).collect();
    format!("there is no such file. The files are {}.", paths.join(", "))
}

/// Files as the model reads them, the spec first.
pub fn shown<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut files: Vec<_> = files.collect();
    files.sort_by_key(|(path, _)| *path != SPEC_FILE);
    let files = files.iter().map(|(path, text)| format!("<file path=\"{path}\">\n{}\n</file>", text.trim_end()));
    files.collect::<Vec<_>>().join("\n\n")
}

/// A line for each file that differs, such as `app.tsx  +12 -3`.
pub fn changes(before: &Source, after: &Source) -> String {
    let added = after.files().filter(|(path, _)| before.get(path).is_none());
    let mut lines = Vec::new();
    for (path, _) in before.files().chain(added).filter(|(path, _)| before.get(path) != after.get(path)) {
        let (old, new) = (before.get(path).unwrap_or_default(), after.get(path).unwrap_or_default());
        let diff = similar::TextDiff::from_lines(old, new);
        let count = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
        lines.push(format!("{path}  +{} -{}", count(similar::ChangeTag::Insert), count(similar::ChangeTag::Delete)));
    }
    lines.join("\n")
}
