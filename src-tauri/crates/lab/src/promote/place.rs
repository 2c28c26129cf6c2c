//! Where an artifact belongs in a repository: where it is already, or else beside its like.

use std::collections::BTreeMap;

use whittle_repos::Tip;
use whittle_store::Result;

use super::files::is_same_text;
use crate::experiment::{ArtifactKind, Experiment, names::slug};

const SKILL: &str = "SKILL.md";

pub(super) struct Place {
    pub path: String,
    /// Other files that could be the same artifact.
    pub namesakes: Vec<String>,
}

pub(super) fn find(tip: &Tip, experiment: &Experiment, baseline: &str) -> Result<Place> {
    let (name, shelf) = (experiment.artifact_name.as_str(), shelf(experiment.artifact));
    // An experiment knows "Code review" and "code_review" as code-review.
    let is_name = |other: &str| slug(other, other) == slug(name, name);
    let read = |path: &str| tip.read(path).ok().flatten();
    let is_baseline = |path: &str| read(path).is_some_and(|held| is_same_text(&held, baseline.as_bytes()));
    let (mut found, new): (Vec<_>, _) = if experiment.artifact == ArtifactKind::Skill {
        let skills = tip.paths(|file| file.eq_ignore_ascii_case(SKILL))?;
        let new = format!("{}{name}/{SKILL}", commonest_shelf(&skills).unwrap_or(&format!("{shelf}/")));
        let is_it = |path: &String| match path.rsplit('/').nth(1) {
            Some(folder) => is_name(folder),
            // The repository is one skill.
            None => read(path).is_some_and(|held| name_in(&String::from_utf8_lossy(&held)).is_some_and(is_name)),
        };
        (skills.into_iter().filter(is_it).collect(), new)
    } else {
        // A name alone is too little here: a pattern called "readme" is not the README.
        let is_it = |path: &String| path.split('/').any(|part| part == shelf) || is_baseline(path);
        let named = tip.paths(|other| other.strip_suffix(".md").is_some_and(is_name))?;
        (named.into_iter().filter(is_it).collect(), format!("{shelf}/{name}.md"))
    };
    // A real file comes before a link to it.
    found.sort_by_cached_key(|path| (!is_baseline(path), read(path).is_none(), path.matches('/').count()));
    let mut found = found.into_iter();
    let path = found.next().unwrap_or(new);
    Ok(Place { path, namesakes: found.filter(|path| read(path).is_some()).collect() })
}

fn shelf(artifact: ArtifactKind) -> &'static str {
    match artifact {
        ArtifactKind::Skill => "skills",
        ArtifactKind::Pattern => "patterns",
        ArtifactKind::Rule => "rules",
        ArtifactKind::BotFocus => "bots",
        ArtifactKind::Engineer => "engineer",
    }
}

/// With its last slash. It is empty where skills lie at the top.
fn commonest_shelf(skills: &[String]) -> Option<&str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (folder, _) in skills.iter().filter_map(|path| path.rsplit_once('/')) {
        *counts.entry(&folder[..folder.rfind('/').map_or(0, |at| at + 1)]).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(shelf, _)| shelf)
}

fn name_in(skill: &str) -> Option<&str> {
    skill.lines().find_map(|line| line.strip_prefix("name:"))
}
