//! Sets a draft against the live release: what is proven, what is new and what is gone. Each side's examples are run
//! on the other's code.

use std::collections::{BTreeMap, BTreeSet};

use whittle_sandbox::Sandbox;

use super::{Comparison, Evidence, ExampleChange, ExampleState, Part, PartKind, diff, script::Script};
use crate::{
    Source,
    check::{EXAMPLES, SAMPLE, Survey, check_fully, survey},
    data::{
        migrate::Migration,
        tokens::{find, statements},
    },
    grants::{Asked, Capability, terms_of},
    manifest::Manifest,
};

/// `applied` says that the migrations of `live` have run on real data, so the draft must keep them as they are.
pub(super) fn compare(sandbox: &Sandbox, live: &Source, draft: &Source, applied: bool) -> Comparison {
    let first = *live == Source::default();
    let migrations = |source| Migration::all(source).unwrap_or_default();
    let new_migrations = migrations(draft).split_off(migrations(live).len().min(migrations(draft).len()));
    let sql = |source| migrations(source).iter().map(|migration| migration.sql.trim()).collect::<Vec<_>>();
    let same_schema = new_migrations.is_empty() && (applied || sql(live) == sql(draft));
    let has_rows = applied && !first;
    let now = check_fully(sandbox, draft, has_rows.then_some(live));
    // With the draft's sample rows where they fit, so that the values on the pages can be compared.
    let scripts = [live, draft].map(Script::of);
    // Without a helper's file every example would fail, whatever the app does.
    let lent = |script: &Script<'_>, to: &Source| {
        let helpers = script.paths().filter(|path| to.get(path).is_none());
        helpers.chain([EXAMPLES]).map(String::from).collect::<Vec<_>>()
    };
    let mut newer = lent(&scripts[1], live);
    newer.extend(same_schema.then(|| SAMPLE.to_owned()));
    let before = survey(sandbox, &borrowing(live, draft, &newer));
    let mut earlier = survey(sandbox, &borrowing(draft, live, &lent(&scripts[0], draft)));
    // They no longer load, as when a helper was renamed. They must not then pass for new ones.
    if earlier.report.examples.is_empty() && live.get(EXAMPLES).is_some() && now.report.passed() {
        earlier.report.examples = survey(sandbox, live).report.examples;
    }

    let examples = examples(&scripts, &now, &before, &earlier);
    let is_proof = |example: &ExampleChange| {
        matches!(example.state, ExampleState::New | ExampleState::Changed)
            && example.passes
            && example.fails_on_live
            && !now.report.examples.iter().any(|result| result.blind && result.name == example.name)
    };
    let same_values = before.values.iter().all(|(id, value)| now.values.get(id).is_none_or(|other| other == value));
    let currency = |source| Manifest::read(source).ok().map(|manifest| manifest.currency());
    let evidence = match () {
        () if examples.iter().any(is_proof) => Evidence::Proven,
        () if same_schema
            && currency(live) == currency(draft)
            && same_values
            && now.statements.is_subset(&before.statements)
            && operations(live, &before) == operations(draft, &now) =>
        {
            Evidence::LookOnly
        }
        () => Evidence::Unproven,
    };
    let is_proven = |migration: &&Migration<'_>| now.proven_migrations.iter().any(|file| file == migration.file);
    let [had, wants] = [live, draft].map(|source| Manifest::read(source).unwrap_or_default());
    let wider = wants.capabilities.beyond(&had.capabilities);
    let is_kept = |old: &Asked| wants.capabilities.all().iter().any(|new| new.id() == old.id);
    Comparison {
        capabilities: wider.iter().map(Capability::asked).collect(),
        terms: terms_of(&wider),
        dropped_capabilities: had.capabilities.asked().into_iter().filter(|old| !is_kept(old)).collect(),
        schedules: wants.schedules.iter().filter(|new| !had.schedules.contains(new)).map(|new| new.words()).collect(),
        first,
        live: live.id(),
        draft: draft.id(),
        evidence,
        examples,
        added: missing(&now, &before, live)
            .into_iter()
            .filter(|part| !(part.kind == PartKind::Operation && part.id.contains('.')))
            .collect(),
        gone: missing(&before, &now, draft),
        unproven_conversions: new_migrations
            .iter()
            .filter(|m| has_rows && converts(m) && !is_proven(m))
            .map(|m| m.file.to_owned())
            .collect(),
        files: diff::files(live, draft),
        report: now.report,
        by_hand: Vec::new(),
        only_by_hand: false,
    }
}

/// `source`, with these files as `other` has them.
fn borrowing(source: &Source, other: &Source, paths: &[String]) -> Source {
    let is_lent = |path: &str| paths.iter().any(|lent| lent == path);
    let own = source.files().filter(|(path, _)| !is_lent(path));
    let files = own.chain(other.files().filter(|(path, _)| is_lent(path)));
    Source::new(files.map(|(path, text)| (path.to_owned(), text.to_owned()))).unwrap_or_default()
}

fn examples([live, draft]: &[Script<'_>; 2], now: &Survey, before: &Survey, earlier: &Survey) -> Vec<ExampleChange> {
    let passed = |survey: &Survey, name: &str| {
        survey.report.examples.iter().find(|example| example.name == name).map(|example| example.passed)
    };
    let mut changes = Vec::new();
    for example in &now.report.examples {
        let name = &example.name;
        let (old, new) = match passed(earlier, name) {
            Some(_) => {
                let (old, new) = (live.example(name), draft.example(name));
                (Some(with_own_helpers(&old, &new.1)), with_own_helpers(&new, &old.1))
            }
            None => (None, draft.example(name).0),
        };
        let state = match &old {
            None => ExampleState::New,
            Some(old) if squeezed(old) == squeezed(&new) && passed(earlier, name) == Some(example.passed) => {
                ExampleState::Same
            }
            Some(_) => ExampleState::Changed,
        };
        let differs = state != ExampleState::Same;
        changes.push(ExampleChange {
            name: name.clone(),
            state,
            passes: example.passed,
            fails_on_live: passed(before, name) != Some(true),
            before: old.filter(|_| differs),
            after: differs.then_some(new),
        });
    }
    let removed = earlier.report.examples.iter().filter(|example| passed(now, &example.name).is_none());
    changes.extend(removed.map(|example| ExampleChange {
        name: example.name.clone(),
        state: ExampleState::Removed,
        passes: example.passed,
        fails_on_live: false,
        before: Some(live.example(&example.name).0),
        after: None,
    }));
    changes
}

/// An example's statement, after those of its helpers that the other side lacks.
fn with_own_helpers((statement, helpers): &(String, BTreeSet<String>), others: &BTreeSet<String>) -> String {
    helpers.difference(others).chain([statement]).cloned().collect::<Vec<_>>().join("\n")
}

/// The top-level statement that holds `quoted` in quotes, going by indentation; or all the code, if there is none.
fn declaration<'a>(code: &'a str, quoted: &str) -> &'a str {
    let spellings =
        ['"', '\'', '`'].map(|quote| format!("{quote}{}{quote}", quoted.replace(quote, &format!("\\{quote}"))));
    let Some(at) = spellings.iter().filter_map(|spelling| code.find(spelling)).min() else { return code };
    let starts = code
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .filter(|&at| code[at..].starts_with(|c: char| c.is_alphabetic() || c == '/'));
    let start = starts.clone().take_while(|&start| start <= at).last().unwrap_or(0);
    code[start..starts.clone().find(|&start| start > at).unwrap_or(code.len())].trim_end()
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

/// Each operation's and reminder's code, by its name.
fn operations<'s>(source: &Source, survey: &'s Survey) -> BTreeMap<&'s str, String> {
    let code = |description: &str| {
        let files = source.code().filter(|(path, text)| *path != EXAMPLES && text.contains(description));
        files.map(|(_, text)| squeezed(declaration(text, description))).collect()
    };
    let own = |name: &str, description| if name.contains('.') { String::new() } else { code(description) };
    let reminders = survey.parts.iter().filter(|part| part.kind == PartKind::Reminder);
    let operations = survey.report.operations.iter().map(|op| (op.name.as_str(), own(&op.name, &op.description)));
    operations.chain(reminders.map(|part| (part.id.as_str(), code(&part.label)))).collect()
}

/// The parts of `one` that `other`, whose source is given, does not have.
fn missing(one: &Survey, other: &Survey, other_source: &Source) -> Vec<Part> {
    if other.report.operations.is_empty() && other.parts.is_empty() && *other_source != Source::default() {
        // It did not load, which its problems say better.
        return Vec::new();
    }
    let has = |kind, id: &str| other.parts.iter().any(|part| part.kind == kind && part.id == id);
    let is_missing = |part: &&Part| match part.id.split_once('#').filter(|_| part.kind == PartKind::Component) {
        // A component may show only with certain rows, or have moved. Those of a page that is gone go without saying.
        Some((page, id)) => {
            let is_written =
                other_source.code().any(|(path, text)| path != EXAMPLES && text.contains(&format!("id=\"{id}\"")));
            has(PartKind::Page, page) && !has(part.kind, &part.id) && !is_written
        }
        None => !has(part.kind, &part.id),
    };
    one.parts.iter().filter(is_missing).cloned().collect()
}

/// Whether it works on rows that are already there. Inserting fixed rows does not.
fn converts(migration: &Migration<'_>) -> bool {
    statements(migration.sql).iter().any(|statement| {
        statement[0].is_any(&["update", "delete", "replace", "with"])
            || (statement[0].is("insert") && find(statement, &["from"]).is_some())
    })
}
