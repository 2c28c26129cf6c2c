//! Clones, in words.

use whittle_clones::{CloneFolder, CloneOutcome, CloneStage, CodeClone, Loss, LostFileKind};
use whittle_library::CategoryCounts;
use whittle_locale::counted;

use crate::{
    output::{indent, one_line, table},
    text::moment,
};

const NONE: &str = "No clones. `whittle clones add DIR` lists those in a folder.";

fn counts(CategoryCounts { docs, examples, source, tests }: CategoryCounts) -> String {
    let main = [counted(docs, "doc"), counted(examples, "example"), counted(source, "source file")].join(", ");
    if tests > 0 { format!("{main}, {}", counted(tests, "test")) } else { main }
}

fn stage(clone: &CodeClone) -> &'static str {
    match clone.stage {
        CloneStage::Reading => "reading",
        CloneStage::Suggested => "suggested",
        CloneStage::Confirmed => "confirmed",
        CloneStage::Accepted => "accepted",
    }
}

fn reasons(clone: &CodeClone) -> String {
    let Some(suggestion) = &clone.suggestion else { return String::new() };
    let reasons = suggestion.reasons.join(" ");
    if suggestion.kind == clone.kind { reasons } else { format!("Suggested {}: {reasons}", suggestion.kind.word()) }
}

pub(super) fn list(clones: &[CodeClone]) -> String {
    if clones.is_empty() {
        return NONE.into();
    }
    let row = |clone: &CodeClone| {
        let (edits, why) = (clone.edits.clone().unwrap_or_default(), clone.problem.clone());
        let (id, kind) = (clone.id.0.to_string(), clone.kind.word().into());
        let why = why.unwrap_or_else(|| reasons(clone));
        vec![id, clone.name.clone(), kind, stage(clone).into(), clone.standing.clone(), edits, why]
    };
    let heads = ["id", "name", "kind", "stage", "freshness", "edits", "why"].map(String::from).to_vec();
    table([heads].into_iter().chain(clones.iter().map(row)))
}

pub(super) fn folders(folders: &[CloneFolder]) -> String {
    let rows = folders.iter().map(|folder| vec![folder.path.clone(), counted(folder.clones, "clone")]);
    if folders.is_empty() { NONE.into() } else { table(rows) }
}

pub(super) fn details(clone: &CodeClone, offered: Option<CategoryCounts>) -> String {
    let facts = [
        ("Name", Some(clone.name.clone())),
        ("Folder", Some(clone.path.clone())),
        ("Remote", clone.remote.clone()),
        ("Branch", clone.branch.clone()),
        ("Freshness", Some(clone.standing.clone())),
        ("Checked", clone.checked_at.map(moment)),
        ("Edits", clone.edits.clone()),
        ("Problem", clone.problem.clone()),
        ("Kind", Some(format!("{}, {}", clone.kind.word(), stage(clone)))),
        ("Why", Some(reasons(clone))),
        ("Classification", Some(clone.classification.to_string())),
        ("Searchable", clone.indexed.map(counts)),
        ("Accept gives", offered.filter(|_| clone.stage != CloneStage::Accepted).map(counts)),
    ];
    let packages = clone.suggestion.iter().flat_map(|suggestion| &suggestion.packages);
    let packages = table(packages.map(|it| vec![it.name.clone(), it.kind.word().into(), it.folder.clone()]));
    let facts = table(facts.into_iter().filter_map(|(label, fact)| Some(vec![label.into(), fact?])));
    if packages.is_empty() { facts } else { format!("{facts}Packages\n{}", indent(&packages)) }
}

pub(super) fn offer(tense: &str, clones: &[CodeClone], each: &[CategoryCounts]) -> String {
    if clones.is_empty() {
        return "No clone is waiting to be accepted. `whittle clones confirm` comes first.".into();
    }
    let rows =
        clones.iter().zip(each).map(|(it, each)| vec![it.name.clone(), it.classification.to_string(), counts(*each)]);
    format!("Agents {tense} search:\n{}", indent(&table(rows)))
}

pub(super) fn updated(outcomes: &[CloneOutcome]) -> String {
    let row = |outcome: &CloneOutcome| {
        let said = match (&outcome.problem, outcome.commits) {
            (Some(problem), _) => problem.clone(),
            (None, 0) => "Up to date.".into(),
            (None, commits) => format!("Updated by {}.", counted(commits, "commit")),
        };
        vec![outcome.name.clone(), said]
    };
    if outcomes.is_empty() { "No clone was updated.".into() } else { table(outcomes.iter().map(row)) }
}

pub(super) fn loss(name: &str, loss: &Loss) -> String {
    let commits = loss.commits.iter().map(|commit| vec![commit.id.clone(), commit.summary.clone()]);
    let files = loss.files.iter().map(|file| {
        let what = match file.kind {
            LostFileKind::Edited => "edited",
            LostFileKind::Added => "added",
            LostFileKind::Deleted => "deleted",
            LostFileKind::Overwritten => "untracked",
        };
        vec![what.into(), file.path.clone()]
    });
    let (name, lost) = (one_line(name), indent(&table(commits.chain(files))));
    let (commits, files) = (counted(loss.commit_count, "commit"), counted(loss.file_count, "file"));
    format!("Resetting {name} to {} would lose {commits} and your changes to {files}.\n{lost}", loss.target)
}
