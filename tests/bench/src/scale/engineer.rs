//! Builds, changes, plans and lessons. The model answers at once, so the time is that of the checks and the records.

use serde_json::{Value, json};
use whittle_e2e::{World, reading_log};
use whittle_scripted_model::Turn;

use super::{
    remote::Remote,
    seed::{BIG, SCRIPTED, install},
    size::{APPS, Size},
    table::{Column, Job::*, answered},
    whittle,
};
use crate::figures::timed;

const LIVE: &str = r#""status":"live""#;
const AT_REVIEW: &str = r#""status":"review""#;
/// One app in so many has a plan that waits.
const PLANNED: usize = 20;
const STEPS: usize = 3;
/// A copy of the tasks app, with its thousand rows.
const SMALL: &str = "changed";

struct Engineer<'a> {
    world: &'a World,
    remote: &'a Remote,
}

impl Engineer<'_> {
    /// The work must take these turns of the model, and no others.
    fn run(&self, turns: impl IntoIterator<Item = Turn>, args: &[&str]) -> Value {
        self.remote.model.push(turns);
        let answer = whittle(self.world, args);
        assert_eq!(self.remote.model.turns_left(), 0, "{answer}");
        answer
    }

    fn ask(&self, turns: impl IntoIterator<Item = Turn>, args: &[&str]) -> Value {
        self.run(turns, &[args, &["--model", SCRIPTED]].concat())
    }

    /// With `repair`, the first edit fails the check, which leaves a case.
    fn build(&self, name: &str, repair: bool) -> Value {
        let broken = json!({ "files": [{ "path": "app.tsx", "content": "export const home = <div />;" }] });
        let broken = repair.then(|| Turn::call("edit", broken));
        let turns = [reading_log::spec_named(name)].into_iter().chain(broken).chain([reading_log::edit()]);
        self.ask(turns, &["build", reading_log::REQUEST, "--yes"])
    }

    fn change(&self, app: &str, edit: Turn, flags: &[&str]) -> Value {
        self.ask([edit], &[&["change", app, "Count the first tasks, for a chart by month"], flags].concat())
    }

    fn plan(&self, app: &str) -> Value {
        let step = |step| json!({ "title": format!("Count {step}"), "criteria": [format!("{step} are counted")] });
        self.change(app, Turn::call("plan", json!({ "steps": Vec::from_iter((1..=STEPS).map(step)) })), &["--plan"])
    }
}

/// `history.sql` copies the build, its case and the change.
pub fn seed(world: &World, remote: &Remote, size: Size) {
    let engineer = Engineer { world, remote };
    assert_eq!(engineer.build("Books", true)["status"], "live");
    install(world, SMALL, 0);
    assert_eq!(engineer.change(SMALL, counting(1, None), &["--yes"])["status"], "live");
    for number in (1..size.of(APPS)).step_by(PLANNED) {
        assert_eq!(engineer.plan(&format!("app-{number}"))["status"], "planned");
    }
}

/// Adds the operation `first_N` to the tasks app, which has those below it, and an example for criterion N.
fn counting(number: usize, migration: Option<&str>) -> Turn {
    let operation = format!(
        "export const first_{number} = read(\"Count\", () => sql`select id from tasks where id <= {number}`.count());\n"
    );
    let example = |n| format!("example(\"{n}. counts\", (app) => {{ expect(app.call(\"first_{n}\")).toBe({n}); }});\n");
    let examples = String::from_iter((1..=number).map(example));
    let mut files = vec![
        json!({ "path": "app.tsx", "hunks": [{ "old": "", "new": operation }] }),
        json!({ "path": "examples.ts", "content": format!("import {{ example, expect }} from \"whittle/test\";\n{examples}") }),
    ];
    files.extend(migration.map(|sql| json!({ "path": "migrations/002_more.sql", "content": sql })));
    Turn::call("edit", json!({ "summary": "Counted them", "files": files }))
}

pub fn time(world: &World, remote: &Remote, column: &mut Column<'_>) {
    let engineer = Engineer { world, remote };
    builds(&engineer, column);
    changes(&engineer, column);
    lessons(&engineer, column);
}

fn builds(engineer: &Engineer<'_>, column: &mut Column<'_>) {
    for (work, name, repair) in [("build --yes", "Books", false), ("build --yes, with a repair", "Novels", true)] {
        column.take(work, Fixed, |turn| {
            let (build, took) = timed(|| engineer.build(&format!("{name} {turn}"), repair));
            answered("Unread", || whittle(engineer.world, &["page", build["app"].as_str().unwrap()]));
            took
        });
    }
}

fn changes(engineer: &Engineer<'_>, column: &mut Column<'_>) {
    let (size, whittle) = (column.size, |args: &[&str]| whittle(engineer.world, args));
    column.take("backlog", Grows, |_| {
        let (plans, took) = timed(|| whittle(&["backlog"]));
        assert_eq!(plans.as_array().unwrap().len(), size.of(APPS).div_ceil(PLANNED));
        took
    });
    column.take("plan show APP", Fixed, |_| answered("3 are counted", || whittle(&["plan", "show", "app-1"])));
    column.take("change APP --plan, and its 3 steps", Fixed, |_| {
        let steps = (1..=STEPS).map(|step| counting(step, None));
        let took = answered("3 are counted", || engineer.plan("app-4"))
            + answered(AT_REVIEW, || engineer.run(steps, &["plan", "start", "app-4"]));
        assert_eq!(whittle(&["call", "app-4", &format!("first_{STEPS}"), "--preview"]), STEPS);
        whittle(&["discard", "app-4"]);
        took
    });
    // These two are tried on a copy of the data.
    column.take("change big, an added column, and discard", Grows, |_| {
        let edit = counting(1, Some("alter table tasks add column note text;"));
        answered(AT_REVIEW, || engineer.change(BIG, edit, &[])) + timed(|| whittle(&["discard", BIG])).1
    });
    for (work, job, app, had) in [("change big --yes, code only", Grows, BIG, 0), ("change APP --yes", Fixed, SMALL, 1)]
    {
        column.take(work, job, |turn| {
            let took = answered(LIVE, || engineer.change(app, counting(had + turn, None), &["--yes"]));
            assert_eq!(whittle(&["call", app, &format!("first_{}", had + turn)]), had + turn);
            took
        });
    }
}

fn lessons(engineer: &Engineer<'_>, column: &mut Column<'_>) {
    for (verb, expected) in [("cases", "has no HTML"), ("mistakes", "has no HTML"), ("turns", "Count the first")] {
        column.take(&format!("lessons {verb}"), Fixed, |_| {
            answered(expected, || whittle(engineer.world, &["lessons", verb]))
        });
    }
    let (cases, mut lesson) = (whittle(engineer.world, &["lessons", "cases"]), Value::Null);
    column.take("lessons distil CASE", Fixed, |turn| {
        let advice = format!("Use a component{}, never an element.", ", always".repeat(turn));
        let said = Turn::text(json!({ "advice": advice, "cues": ["element", "component"] }).to_string());
        let took;
        (lesson, took) = timed(|| engineer.ask([said], &["lessons", "distil", &cases[turn]["id"].to_string()]));
        assert_eq!(lesson["advice"], advice);
        took
    });
    column.take("lessons replay LESSON", Fixed, |_| {
        let both_ways = [reading_log::edit(), reading_log::edit()];
        answered(r#""passed":true"#, || engineer.ask(both_ways, &["lessons", "replay", &lesson["id"].to_string()]))
    });
}
