//! Commitments and captures as lines.

use whittle_inbox::{Capture, Commitment, DueState, Filed, Week, titled};
use whittle_projects::ProjectName;
use whittle_store::ProjectId;

use crate::{
    output::{indent, table},
    text::moment,
};

pub(crate) fn commitments(all: &[Commitment], projects: &[ProjectName]) -> String {
    table(all.iter().map(|Commitment { id, text, due, project, done_at, .. }| {
        let due = due.as_ref().map_or(String::new(), |due| match (due.state, done_at) {
            (DueState::Overdue, None) => format!("{} (overdue)", due.label),
            _ => due.label.clone(),
        });
        let tick = if done_at.is_some() { "[x]" } else { "[ ]" };
        vec![id.0.to_string(), tick.into(), due, within(text, *project, projects)]
    }))
}

pub(crate) fn captures(all: &[Capture], projects: &[ProjectName]) -> String {
    table(all.iter().map(|Capture { id, text, classification, project, at, filed, .. }| {
        let became = filed.as_ref().map_or(String::new(), |filed| format!("  → {}", made(filed)));
        vec![
            id.0.to_string(),
            moment(*at),
            classification.to_string(),
            within(&titled(text).0, *project, projects) + &became,
        ]
    }))
}

pub(super) fn week(Week { span, overdue, days, next }: &Week, projects: &[ProjectName]) -> String {
    let days = days.iter().map(|(due, list)| (due.date.as_str(), list));
    let groups = [("Overdue", overdue)].into_iter().chain(days).chain([("Next week", next)]);
    let groups: Vec<_> = groups
        .filter(|(_, list)| !list.commitments.is_empty())
        .map(|(title, list)| format!("{title}\n{}", indent(&commitments(&list.commitments, projects))))
        .collect();
    format!("{span}\n\n{}", if groups.is_empty() { "Nothing is due this week.".into() } else { groups.join("\n\n") })
}

pub(super) fn commitment(Commitment { id, text, due, .. }: &Commitment) -> String {
    let due = due.as_ref().map_or("with no date".into(), |due| format!("due {}", due.date));
    format!("commitment {}, “{text}”, {due}", id.0)
}

pub(super) fn made(filed: &Filed) -> String {
    match filed {
        Filed::Commitment { commitment } => format!("commitment {}", commitment.0),
        Filed::Note { entry } => format!("note {entry}"),
        Filed::Row { app } => format!("a row in {app}"),
        Filed::Idea => "an app idea".into(),
    }
}

fn within(text: &str, project: Option<ProjectId>, projects: &[ProjectName]) -> String {
    let known = projects.iter().find(|known| Some(known.id) == project);
    known.map_or(text.into(), |known| format!("{text}  ({})", known.name))
}
