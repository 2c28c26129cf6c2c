//! The engineer's questions and specs, laid out for a terminal.

use whittle_engineer::{Plan, Question, Spec, SpecField};
use whittle_store::word_for;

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

/// What a typed line means as an answer. Where the choices are themselves numbers, the number means itself.
pub(crate) fn chosen(question: &Question, line: String) -> String {
    let numbered = line.parse::<usize>().ok().and_then(|number| question.choices.get(number.checked_sub(1)?));
    match numbered {
        _ if line.is_empty() => question.recommended.clone(),
        Some(choice) if !question.choices.contains(&line) => choice.clone(),
        _ => line,
    }
}

/// With a plan, the criteria stand in its steps.
pub(crate) fn spec(spec: &Spec, plan: Option<&Plan>) -> String {
    let records = spec
        .records
        .iter()
        .map(|record| format!("{}: {}", record.name, record.fields.iter().map(field).collect::<Vec<_>>().join(", ")));
    let sections = [
        ("Records", records.collect()),
        ("Pages", spec.pages.iter().map(|page| format!("{}: {}", page.title, page.shows)).collect()),
        ("Reminders", spec.reminders.clone()),
        ("Approving it lets the app", spec.capabilities.asked().iter().map(ToString::to_string).collect()),
        ("Schedules, off until you turn them on", spec.schedules.iter().map(|schedule| schedule.words()).collect()),
        ("Done when", if plan.is_some() { Vec::new() } else { spec.criteria.clone() }),
        ("Left out", spec.non_goals.clone()),
    ];
    let mut text = format!("\n{}\n{}\n", spec.name, spec.purpose);
    for (heading, items) in sections.iter().filter(|(_, items)| !items.is_empty()) {
        text += &format!("\n{heading}\n");
        text.extend(items.iter().map(|item| format!("  - {item}\n")));
    }
    text + &plan.map(crate::plans::text::steps).unwrap_or_default()
}

fn field(field: &SpecField) -> String {
    let kind = match &field.references {
        Some(record) => format!("one of {record}"),
        None if !field.choices.is_empty() => field.choices.join(" / "),
        None => word_for(field.kind),
    };
    format!("{} ({kind}{})", field.name, if field.required { ", required" } else { "" })
}
