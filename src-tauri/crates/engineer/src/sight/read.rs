//! The `read` tool: several files and ranges at once, and nothing twice.

use std::{marker::PhantomData, ops::Range};

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_apps::Source;
use whittle_locale::line;
use whittle_runner::{Step, Tool, ToolError, Waste};
use whittle_store::AppId;

use super::{Part, Sight};
use crate::{job::Job, records::Record};

/// Past this many answers, the rest are only counted.
const MOST_NOTES: usize = 40;

pub struct Read<'a, S, T>(&'a Job<S>, &'a AppId, PhantomData<T>);

impl<'a, S, T> Read<'a, S, T> {
    pub fn new(job: &'a Job<S>, app: &'a AppId) -> Self {
        Self(job, app, PhantomData)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// Such as "app.tsx" or "app.tsx:40-90".
    #[serde(default)]
    files: Vec<String>,
    /// Gives every declaration that holds this text.
    find: Option<String>,
}

impl<S: Record, T> Tool for Read<'_, S, T> {
    type Input = Wanted;
    type Output = T;
    const NAME: &'static str = "read";
    const DESCRIPTION: &'static str = "Read source that you were not shown.";
    const EXAMPLE: &'static str = r#"{"files": ["sample.sql", "app.tsx:40-90"], "find": "due_date"}"#;
    const WASTE: Option<Waste> = Some(Waste::Read);

    fn run(&self, wanted: Wanted) -> Result<Step<T>, ToolError> {
        let source = self.0.engineer.apps.draft(self.1)?;
        self.0.sight.lock().read(&source, &wanted).map(Step::Continue)
    }
}

impl Sight {
    fn read(&mut self, source: &Source, Wanted { files, find }: &Wanted) -> Result<String, ToolError> {
        let (mut ranges, mut notes) = (Vec::new(), Vec::new());
        for name in files {
            match range(source, name) {
                Ok(range) => ranges.push(range),
                Err(fault) => notes.push(format!("{}: {fault}", line(name, 200))),
            }
        }
        if let Some(find) = find.as_ref().map(|find| find.to_lowercase()).filter(|find| !find.trim().is_empty()) {
            let (parts, named) = (source.files().flat_map(|(path, text)| Part::all(path, text)), ranges.len());
            let holders = parts.filter(|part| part.text.to_lowercase().contains(&find));
            ranges.extend(holders.map(|part| (part.path, part.lines)));
            notes.extend((ranges.len() == named).then(|| format!("No file holds {:?}.", line(&find, 200))));
        } else if ranges.is_empty() {
            notes.push("Name a file in `files`, or some text in `find`.".into());
            return Err(ToolError::Malformed(listed(Vec::new(), notes)));
        }
        let (mut texts, mut left) = (Vec::new(), self.room);
        for (path, lines) in ranges {
            let text = source.get(path).unwrap_or_default();
            let numbers = |lines: &Range<usize>| format!("{}-{}", lines.start + 1, lines.end);
            let known = self.known(path, text);
            if !known.given[lines.clone()].contains(&false) {
                notes.push(format!("{path}:{} is unchanged since you were shown it above.", numbers(&lines)));
                continue;
            }
            // It goes on from what it has, so that asking again for a long file gives its next part.
            let start = lines.start + known.given[lines.clone()].iter().take_while(|given| **given).count();
            if start > lines.start {
                notes.push(format!(
                    "{path}:{} is unchanged since you were shown it above.",
                    numbers(&(lines.start..start))
                ));
            }
            let fits = |row: &&str| {
                let fits = left > 0;
                left = left.saturating_sub(row.len() + 1);
                fits
            };
            let rows: Vec<_> = text.lines().take(lines.end).skip(start).take_while(fits).collect();
            let given = start..start + rows.len();
            if given.end < lines.end {
                notes.push(format!("{path}:{} did not fit. Read it next.", numbers(&(given.end..lines.end))));
            }
            if !rows.is_empty() {
                known.give(given.clone());
                texts.push(format!(
                    "<file path=\"{path}\" lines=\"{}\">\n{}\n</file>",
                    numbers(&given),
                    rows.join("\n")
                ));
                let is_read = |part: &&Part<'_>| part.lines.start < given.end && given.start < part.lines.end;
                self.in_hand.extend(Part::all(path, text).iter().filter(is_read).map(Part::key));
            }
        }
        Ok(listed(texts, notes))
    }
}

fn listed(mut texts: Vec<String>, notes: Vec<String>) -> String {
    let more = notes.len().saturating_sub(MOST_NOTES);
    texts.extend(notes.into_iter().take(MOST_NOTES).chain((more > 0).then(|| format!("…and {more} more."))));
    texts.join("\n")
}

/// The lines are from 0. A range may be open, or run past the end.
fn range<'a>(source: &'a Source, name: &str) -> Result<(&'a str, Range<usize>), String> {
    let (path, span) = name.trim().trim_start_matches("./").split_once(':').unwrap_or((name.trim(), "-"));
    let Some((path, text)) = source.files().find(|(known, _)| *known == path.trim_start_matches("./")) else {
        return Err(crate::edit::no_such_file(source));
    };
    let (count, (first, last)) = (text.lines().count(), span.split_once('-').unwrap_or((span, span)));
    let number = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse::<usize>().ok() };
    match (number(first, 1), number(last, count)) {
        _ if count == 0 => Err("it is empty.".into()),
        (Some(first), Some(last)) if first.max(1) <= last.min(count) => Ok((path, first.max(1) - 1..last.min(count))),
        _ => Err(format!("its lines are 1-{count}.")),
    }
}
