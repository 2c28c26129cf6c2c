//! Checks the capabilities and schedules that `app.toml` lists.

use whittle_gate::Effect;
use whittle_store::Cadence;

use super::ProposedSchedule;
use crate::{Problem, manifest::FILE, running::Running};

const MOST_SCHEDULES: usize = 10;

const SHAPES: [&str; 7] = [
    r#"hosts = [{ host = "api.example.com", reason = "…" }]"#,
    r#"addresses = { reason = "…" }"#,
    r#"secrets = [{ name = "api_key", label = "API key", host = "api.example.com", query = "key", reason = "…" }]"#,
    r#"folders = [{ name = "reports", write = true, reason = "…" }]"#,
    r#"notify = { reason = "…" }"#,
    r#"model = { daily_tokens = 50000, reason = "…" }"#,
    r#"apps = [{ app = "ledger", operation = "entries.create", reason = "…" }]"#,
];

/// How to write the entry in which the manifest could not be read, if it is a capability.
pub(crate) fn shape_at(text: &str, offset: usize) -> Option<String> {
    let end = text.get(offset..)?.find('\n').map_or(text.len(), |more| offset + more);
    let key = text[..end].lines().rev().find_map(|line| {
        let key = line.trim_start().trim_start_matches('[').trim_start_matches("capabilities.");
        let key = key.split([' ', '=', ']']).next()?;
        (line.starts_with('[') || SHAPES.iter().any(|shape| shape.starts_with(&format!("{key} =")))).then_some(key)
    })?;
    SHAPES.iter().find(|shape| shape.starts_with(&format!("{key} ="))).map(|shape| format!("Write `{shape}`."))
}

pub(crate) fn problems(app: &Running) -> Vec<Problem> {
    let (manifest, text) = (&app.release.manifest, app.release.source.get(FILE).unwrap_or_default());
    let at = |section: &str, near: &str, message: String, fix: String| {
        let start = text.find(section).unwrap_or_default();
        Problem::at_offset(FILE, text, start + text[start..].find(near).unwrap_or_default(), message).fix(fix)
    };
    let faults = manifest.capabilities.faults().into_iter();
    let mut problems: Vec<_> = faults.map(|fault| at("[capabilities", &fault.near, fault.message, fault.fix)).collect();
    for (number, proposed) in manifest.schedules.iter().enumerate() {
        let found = schedule(app, proposed, &manifest.schedules[..number]);
        let near = format!("\"{}\"", proposed.operation);
        problems.extend(found.map(|(message, fix)| at("schedules", &near, message, fix.to_owned())));
    }
    problems
}

fn schedule(
    app: &Running,
    proposed: &ProposedSchedule,
    earlier: &[ProposedSchedule],
) -> Option<(String, &'static str)> {
    let name = &proposed.operation;
    if earlier.len() >= MOST_SCHEDULES || earlier.iter().any(|other| other.operation == *name) {
        let message = format!("An app proposes at most {MOST_SCHEDULES} schedules, and one for each operation.");
        return Some((message, "Remove this one."));
    }
    if let Err(error) = proposed.every.parse::<Cadence>() {
        return Some((error.message, "Write it like `every = \"30 minutes\"` or `every = \"friday 17:00\"`."));
    }
    let operation = match app.operation(name) {
        Ok(operation) => operation,
        Err(error) => return Some((error.message, "Name an exported `write` or `external`.")),
    };
    if operation.effect == Effect::Read {
        return Some((format!("{name} only reads, so a schedule would do nothing."), "Name a `write` or `external`."));
    }
    let (needed, _) = operation.inputs.iter().find(|(_, input)| input.is_required())?;
    Some((format!("{name} needs {needed}, which a schedule cannot give."), "Schedule an operation with no input."))
}
