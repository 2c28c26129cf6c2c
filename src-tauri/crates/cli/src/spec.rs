//! The engineer's questions and specs, laid out for a terminal.

use serde_json::json;
use whittle_engineer::{Question, Spec, SpecField};

pub(crate) fn question(question: &Question) -> String {
    let mut text = format!("\nQuestion {} of at most {}: {}\n", question.number, question.limit, question.text);
    for (number, choice) in (1..).zip(&question.choices) {
        let mark = if *choice == question.recommended { " (recommended)" } else { "" };
        text += &format!("  {number}. {choice}{mark}\n");
    }
    if !question.reason.is_empty() {
        text += &format!("  {}\n", question.reason);
    }
    text
}

pub(crate) fn spec(spec: &Spec) -> String {
    let records = spec
        .records
        .iter()
        .map(|record| format!("{}: {}", record.name, record.fields.iter().map(field).collect::<Vec<_>>().join(", ")));
    let sections = [
        ("Records", records.collect()),
        ("Pages", spec.pages.iter().map(|page| format!("{}: {}", page.title, page.shows)).collect()),
        ("Approving it lets the app", spec.capabilities.asked().iter().map(ToString::to_string).collect()),
        ("Schedules, off until you turn them on", spec.schedules.iter().map(|schedule| schedule.words()).collect()),
        ("Done when", spec.criteria.clone()),
        ("Left out", spec.non_goals.clone()),
    ];
    let mut text = format!("\n{}\n{}\n", spec.name, spec.purpose);
    for (heading, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!("\n{heading}\n");
        text.extend(items.iter().map(|item| format!("  - {item}\n")));
    }
    text
}

fn field(field: &SpecField) -> String {
    let kind = match &field.references {
        Some(record) => format!("one of {record}"),
        None if !field.choices.is_empty() => field.choices.join(" / "),
        None => json!(field.kind).as_str().unwrap_or_default().into(),
    };
    format!("{} ({kind}{})", field.name, if field.required { ", required" } else { "" })
}
