//! The library as text.

use whittle_library::{Corpus, EntryPage, IndexPass, IndexProgress, LibraryEntry, LibraryHit, LibraryResults};
use whittle_locale::counted;

use crate::output::{one_line, table};

pub(super) const EMPTY: &str = "The library is empty. Add a folder with `whittle library add DIR`.";

pub(super) fn corpora(corpora: &[Corpus]) -> String {
    let row = |corpus: &Corpus| {
        let Corpus { id, name, kind, classification, counts, folder, .. } = corpus;
        let pass = corpus.last_pass.clone().unwrap_or_default();
        let state = match corpus.indexing {
            Some(IndexProgress { done, total }) => format!("Indexing, {done} of {total}"),
            None if pass.stopped => "Stopped".into(),
            None => pass.problem.unwrap_or_default(),
        };
        vec![
            id.0.to_string(),
            name.clone(),
            kind.to_string(),
            classification.to_string(),
            counted(counts.total(), "file"),
            folder.clone(),
            state,
        ]
    };
    if corpora.is_empty() { EMPTY.into() } else { table(corpora.iter().map(row)) }
}

pub(super) fn progress(corpus: &Corpus) -> Option<String> {
    let IndexProgress { done, total } = corpus.indexing.filter(|progress| progress.total > 0)?;
    Some(format!("{}: {done} of {}", one_line(&corpus.name), counted(total, "file")))
}

pub(super) fn passes(corpora: &[Corpus]) -> String {
    let line = |Corpus { id, name, kind, classification, counts, skipped, last_pass, .. }: &Corpus| {
        let IndexPass { read, unchanged, removed, stopped, problem, .. } = last_pass.clone().unwrap_or_default();
        let mut line =
            format!("{name} ({kind}, {classification}): {} can be searched. ", counted(counts.total(), "file"));
        line += &problem.unwrap_or_else(|| format!("{read} read, {unchanged} unchanged, {removed} removed."));
        if *skipped > 0 {
            line += &format!(" {skipped} skipped: `whittle library entries {} --state skipped` says why.", id.0);
        }
        if stopped {
            line += " Indexing was stopped. `whittle library index` goes on with it.";
        }
        one_line(&line) + "\n"
    };
    if corpora.is_empty() { EMPTY.into() } else { corpora.iter().map(line).collect() }
}

pub(super) fn results(LibraryResults { hits, total, partial, .. }: &LibraryResults) -> String {
    let hit = |LibraryHit { entry, snippet, line, symbol }: &LibraryHit| {
        let LibraryEntry { id, title, corpus_name, path, tier, .. } = entry;
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let tier = tier.as_ref().map(|tier| format!("  tier {tier}")).unwrap_or_default();
        let snippet: String = snippet.iter().map(|part| &*part.text).collect();
        let heading = format!("{id}  {}  ({corpus_name}: {path}{line}){tier}", symbol.as_ref().unwrap_or(title));
        format!("{}\n    {}\n\n", one_line(&heading), one_line(&snippet))
    };
    let count = match hits.len() as u32 {
        0 => "Nothing was found.".into(),
        shown if shown < *total => format!("{shown} of {}. Pass --limit for more.", counted(*total, "file")),
        _ => format!("{}.", counted(*total, "file")),
    };
    let rest = if *partial { " Some files are still being indexed." } else { "" };
    hits.iter().map(hit).collect::<String>() + &count + rest
}

pub(super) fn entries(entries: &[LibraryEntry]) -> String {
    table(entries.iter().map(|LibraryEntry { id, state, category, path, tier, problem, .. }| {
        let note = problem.clone().or(tier.clone()).unwrap_or_default();
        vec![id.to_string(), state.to_string(), category.to_string(), path.clone(), note]
    }))
}

pub(super) fn page(page: &EntryPage, offset: u32) -> String {
    let next = offset.saturating_add(page.entries.len() as u32);
    let more = if next < page.total { format!(" Pass --offset {next} for more.") } else { String::new() };
    format!("{}{}.{more}", entries(&page.entries), counted(page.total, "file"))
}
