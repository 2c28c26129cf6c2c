//! Experiments as text.

use whittle_apps::{DiffLine, FileDiff, Problem};
use whittle_lab::experiment::{ExperimentDetail, ExperimentSummary, VariantText};
use whittle_projects::ProjectName;
use whittle_store::word_for;

use crate::{output::table, text::WARN};

pub(super) fn list(experiments: &[ExperimentSummary], projects: &[ProjectName]) -> String {
    if experiments.is_empty() {
        return "No experiments yet. `whittle lab new NAME` makes one.".into();
    }
    let heads = ["name", "project", "artifact", "mode", "classification", "variants", "inputs", "models"];
    let row = |it: &ExperimentSummary| {
        let words = [
            it.name.clone(),
            project(it, projects),
            word_for(it.artifact),
            word_for(it.mode),
            word_for(it.classification),
        ];
        words.into_iter().chain([it.variants, it.inputs, it.models].map(|count| count.to_string())).collect()
    };
    let problem = |it: &ExperimentSummary| Some(format!("{WARN}  {}/{}\n", it.name, it.problem.as_ref()?));
    table([heads.map(String::from).to_vec()].into_iter().chain(experiments.iter().map(row)))
        + &experiments.iter().filter_map(problem).collect::<String>()
}

pub(super) fn detail(detail: &ExperimentDetail, projects: &[ProjectName]) -> String {
    let ExperimentDetail { summary, setup, .. } = detail;
    let mut facts = vec![
        ("Folder", vec![detail.folder.clone()]),
        ("Project", vec![project(summary, projects)]),
        ("Artifact", vec![format!("{}, in {} mode", word_for(summary.artifact), word_for(summary.mode))]),
        ("Classification", vec![word_for(summary.classification)]),
        ("Variants", detail.variants.iter().map(|it| format!("{} ({})", it.name, home(it))).collect()),
    ];
    if let Some(setup) = setup {
        let own = summary.checks as usize - setup.checks.len();
        let checks = setup.checks.iter().map(|check| format!("{}: {}", check.name, check.sentence()));
        let checks = checks.chain((own > 0).then(|| format!("{own} of single inputs")));
        facts.push(("Models", setup.models.iter().map(ToString::to_string).collect()));
        facts.push(("Inputs", vec![summary.inputs.to_string()]));
        facts.push(("Repeats", vec![setup.repeats.to_string()]));
        facts.push(("Checks", checks.collect()));
    }
    let rows = facts.into_iter().flat_map(|(label, values)| {
        let values = if values.is_empty() { vec!["none".into()] } else { values };
        values.into_iter().enumerate().map(move |(at, value)| vec![if at == 0 { label } else { "" }.into(), value])
    });
    let refusals = detail.routing.iter().filter_map(|routing| routing.reason.clone());
    let warnings = refusals.chain(detail.problems.iter().map(Problem::to_string));
    format!("{}\n{}{}", summary.name, table(rows), warnings.map(|it| format!("{WARN}  {it}\n")).collect::<String>())
}

pub(super) fn checked(problems: &[Problem]) -> String {
    match problems {
        [] => "It is ready to run.".into(),
        _ => problems.iter().map(|problem| format!("{problem}\n")).collect(),
    }
}

pub(super) fn diff(variant: &VariantText, hunks: &[Vec<DiffLine>]) -> String {
    if hunks.is_empty() {
        return "It is the same as the baseline.".into();
    }
    crate::review::diff(&FileDiff { path: home(variant).into(), hunks: hunks.to_vec() })
}

/// The file that holds its text.
pub(super) fn home(variant: &VariantText) -> &str {
    variant.file.as_deref().unwrap_or("experiment.toml")
}

fn project(experiment: &ExperimentSummary, projects: &[ProjectName]) -> String {
    let project = projects.iter().find(|project| Some(project.id) == experiment.project);
    project.map_or("general", |project| &project.name).into()
}
