//! The scaffold passes the check for any spec that can be approved.

use fastrand::Rng;
use serde_json::{Value, json};
use whittle_engineer::{BuildStatus, CriterionState};
use whittle_scripted_model::Turn;

use crate::world::*;

const NAMES: &[&str] = &[
    "books",
    "book",
    "Order",
    "group",
    "select",
    "table",
    "index",
    "values",
    "class",
    "default",
    "page",
    "sql",
    "home",
    "app",
    "id",
    "name",
    "created_at",
    "updatedAt",
    "true",
    "rowid",
    "2nd place",
    "sqlite_master",
    "__proto__",
    "constructor",
    "a`b${c}",
    "it's \"x\"",
    "current_date",
    "count",
    "s",
    "book_id",
    "x_id_id",
    "length",
    "then",
    "check",
];
const TEXTS: &[&str] = &[
    "Plain",
    "it's",
    "\"quoted\"",
    "`${x}`",
    "back\\slash",
    "two\nlines",
    "</Text>{}",
    "a, b)",
    "-- c; /*",
    "日本 🌱",
    "7",
    "?1",
];
const TYPES: &[&str] = &[
    "image",
    "link",
    "rating",
    "time",
    "tags",
    "text",
    "markdown",
    "integer",
    "real",
    "money",
    "boolean",
    "date",
    "datetime",
    "file",
    "choice",
    "reference",
    "reference",
];

fn pick(rng: &mut Rng, from: &[&'static str]) -> &'static str {
    from[rng.usize(..from.len())]
}

fn any_spec(rng: &mut Rng) -> Turn {
    let names: Vec<_> = (0..rng.usize(1..5)).map(|_| pick(rng, NAMES)).collect();
    let field = |rng: &mut Rng| {
        let kind = pick(rng, TYPES);
        let pool = if kind == "integer" { &["1", "2", "-3"] } else { TEXTS };
        let choices: Vec<_> = (0..rng.usize(..4)).map(|_| pick(rng, pool)).collect();
        let references = (kind == "reference").then(|| pick(rng, &names));
        json!({"name": pick(rng, NAMES), "type": kind, "required": rng.bool(), "choices": choices, "references": references})
    };
    let mut record = |name| json!({"name": name, "fields": (0..rng.usize(..9)).map(|_| field(rng)).collect::<Value>()});
    let records: Value = names.iter().map(&mut record).collect();
    let currency = pick(rng, &["JPY", "eur", ""]);
    spec_with(json!({"name": pick(rng, TEXTS), "purpose": pick(rng, TEXTS), "currency": currency, "records": records}))
}

#[test]
fn the_scaffold_of_any_spec_passes_the_check_and_proves_no_criterion() {
    let world = World::new([]);
    let seeds = std::env::var("WHITTLE_TEST_SEEDS").map_or(25, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        // The least of edits has the engineer check the scaffold, and say what it found.
        let touch = edit([file("unused.ts", "export {};\n")]);
        world.model.push([
            any_spec(&mut Rng::with_seed(seed)),
            touch,
            Turn::call("cannot", json!({"reason": "Enough."})),
        ]);
        let build = world.build();
        let source = world.apps.draft(build.app.as_ref().unwrap_or_else(|| panic!("seed {seed}: {build:#?}"))).unwrap();
        let files: String = source.files().map(|(path, text)| format!("--- {path}\n{text}")).collect();
        let told = world.sent(world.model.chats().len() - 1).pop().unwrap();
        assert!(told.starts_with("Saved. The check passes"), "seed {seed}:\n{files}\n{told}");
        assert_eq!(build.status, BuildStatus::Failed);
        assert!(build.criteria.iter().all(|criterion| criterion.state == CriterionState::NotShown));
    }
}
