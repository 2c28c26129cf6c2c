//! Checks the card and the intents that `app.toml` names.

use toml::Spanned;
use whittle_gate::Effect;

use crate::{
    Kind, Problem,
    input::Input,
    manifest::{FILE, Intent},
    problem::suggest,
    running::Running,
    view::Node,
};

const MAX_INTENTS: usize = 5;
const MAX_LABEL: usize = 40;

/// A card that fails to render is reported with the other pages.
pub(crate) fn problems(empty: &Running, sampled: Option<&Running>) -> Vec<Problem> {
    let manifest = &empty.release.manifest;
    let card = manifest.card.as_ref().and_then(|path| card(path, empty, sampled));
    let intents = (0..manifest.intents.len()).filter_map(|at| intent(&manifest.intents, at, empty));
    card.into_iter().chain(intents).collect()
}

fn wrong(app: &Running, value: &Spanned<String>, message: String, fix: &str) -> Option<Problem> {
    let text = app.release.source.get(FILE).unwrap_or_default();
    Some(Problem::at_offset(FILE, text, value.span().start, message).fix(fix.to_owned()))
}

fn card(value: &Spanned<String>, empty: &Running, sampled: Option<&Running>) -> Option<Problem> {
    let path = value.get_ref();
    if !empty.routes.iter().any(|route| route.path == *path && route.stands_alone()) {
        let fix = "Write `card = \"/card\"`, and add `export const card = page(\"/card\", \"Title\", () => …)`.";
        return wrong(empty, value, format!("{path} is not a page that opens with no parameter."), fix);
    }
    let pages: Vec<_> = [empty].into_iter().chain(sampled).filter_map(|app| app.render(path).ok()).collect();
    let part = pages.iter().flat_map(|page| Node::walk(&page.children)).find_map(too_large)?;
    let fix = "Give the card a page of its own, with a few Stat or Progress components or a short List.";
    wrong(empty, value, format!("The card {path} has a {part}, which does not fit on Today."), fix)
}

fn too_large(node: &Node) -> Option<&'static str> {
    match node {
        Node::Tabs { .. } => Some("row of tabs"),
        Node::Table(_)
        | Node::Form(_)
        | Node::Chart(_)
        | Node::Board(_)
        | Node::Calendar(_)
        | Node::Pivot(_)
        | Node::Filter(_) => node.drawn().map(|drawn| drawn.name().0),
        _ => None,
    }
}

fn intent(all: &[Intent], at: usize, app: &Running) -> Option<Problem> {
    let Intent { label, run, field } = &all[at];
    if at >= MAX_INTENTS {
        return wrong(app, label, format!("An app has at most {MAX_INTENTS} intents."), "Keep the most useful.");
    }
    let is_taken = all[..at].iter().any(|other| other.label.get_ref() == label.get_ref());
    if is_taken || !(1..=MAX_LABEL).contains(&label.get_ref().trim().chars().count()) {
        let message = format!("Each intent needs a label of its own, of 1 to {MAX_LABEL} characters.");
        return wrong(app, label, message, "Say what it does, as in \"Save as a note\".");
    }
    let operation = match app.operation(run.get_ref()) {
        Ok(operation) => operation,
        Err(error) => return wrong(app, run, error.message, "Name an exported operation, or TABLE.create."),
    };
    let name = &operation.name;
    if operation.effect == Effect::Read {
        return wrong(app, run, format!("{name} only reads, so it would keep nothing."), "Name a write.");
    }
    let texts: Vec<_> = operation.inputs.iter().filter(|(_, input)| takes_text(input)).map(|(name, _)| name).collect();
    if !texts.contains(&field.get_ref()) {
        let message = format!("{name} has no input {} that takes any text.", field.get_ref());
        return wrong(app, field, message, &suggest(field.get_ref(), texts));
    }
    let (unasked, _) =
        operation.inputs.iter().find(|(_, input)| input.is_required() && (input.kept || input.fields.is_some()))?;
    let message = format!("{name} needs {unasked}, which a form cannot ask for.");
    wrong(app, run, message, "Write an operation that takes plain inputs, and z.ref(\"table\") for a row.")
}

fn takes_text(input: &Input) -> bool {
    matches!(input.kind, Kind::Text | Kind::Markdown | Kind::Link)
        && input.choices.is_empty()
        && input.references.is_none()
        && input.item.is_none()
        && input.fields.is_none()
}
