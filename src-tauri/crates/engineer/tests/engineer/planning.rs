//! Making a plan and editing it.

use serde_json::{Value, json};
use whittle_engineer::{
    Approach, Build, BuildStatus, ChangeStatus, NewBuild, NewChange, Plan, PlanEdit, PlanGo, PlanOwner, StepForm,
    StepId, StepState, Terms,
};
use whittle_scripted_model::Turn;
use whittle_store::config::ModelTier;

use crate::{books::*, world::*};

const CRITERIA: [&str; 2] = ["A new book is listed.", "The home page counts finished books."];

fn step(title: &str, criteria: &[&str], needs: &[u32]) -> Value {
    json!({"title": title, "criteria": criteria, "needs": needs})
}

fn plan(build: &Build) -> &Plan {
    build.work.plan.as_ref().unwrap_or_else(|| panic!("no plan in {build:#?}"))
}

fn titles(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().map(|step| step.title.as_str()).collect()
}

fn edit_plan(world: &World, build: &Build, edit: PlanEdit) -> Result<Build, String> {
    world.engineer.edit_plan(&PlanOwner::Build { build: build.id }, edit).map_err(|error| error.message)?;
    Ok(world.engineer.get(build.id).unwrap())
}

#[test]
fn slips_with_one_reading_cost_no_call_and_every_criterion_ends_in_one_step() {
    let operations = json!([{"name": "mark read()", "effect": "write"}, {"name": "books.create", "effect": "write"}]);
    let steps = json!([
        {"title": "Step 1: Counting", "criteria": ["2", "A new book is listed"], "needs": [1, 2], "operations": operations},
        step("2. Listing", &["1. A new book is listed"], &[]),
        step("Loans", &["A lent book shows who has it."], &[1]),
    ]);
    let criteria = [CRITERIA[0], CRITERIA[1], "Ratings are averaged."];
    let build = World::new([spec_with(json!({"criteria": criteria, "steps": steps}))]).start();
    let plan = plan(&build);
    assert_eq!((titles(plan), build.work.usage.model_calls), (vec!["Listing", "Counting", "Loans"], 1));
    let shared = ["A new book is listed", CRITERIA[1], "A lent book shows who has it.", "Ratings are averaged."];
    assert_eq!(build.spec.as_ref().unwrap().criteria, shared);
    assert!(plan.criteria().map(|it| (it.number, it.text.as_str())).eq((1..).zip(shared)));
    assert_eq!(Vec::from_iter(plan.steps[1].operations.iter().map(|it| &it.name)), ["mark_read"]);
    assert_eq!([plan.steps[0].tier, plan.steps[1].tier], [ModelTier::Light, ModelTier::Standard]);
}

#[test]
fn an_invalid_plan_goes_back_with_every_fault_and_a_change_numbers_on_from_the_apps_criteria() {
    let external = json!([{"name": "look", "effect": "external"}]);
    let reaching = json!({"title": "Covers", "criteria": ["A cover is fetched."], "operations": external});
    let many: Vec<_> = (0..13).map(|n| step("Part", &[&format!("It does {n}.")], &[])).collect();
    let world = World::with_books(
        [
            json!({"steps": [step("Hen", &["A hen."], &[2]), step("Egg", &["An egg."], &[1, 9]), step("Polish", &[], &[]), reaching]}),
            json!({"steps": many}),
            json!({"steps": [reaching], "capabilities": ["Fetch from covers.example"]}),
        ]
        .map(|input| Turn::call("plan", input)),
    );
    let change = world.change(asking("covers"));
    assert_at(&change, ChangeStatus::Planned, 3);
    world.assert_told(1, &["“Hen” depends on “Egg”", "not in the plan", "“Polish” needs a criterion", "no capability"]);
    world.assert_told(2, &["13 steps, and the limit is 12"]);
    let step = &change.work.plan.unwrap().steps[0];
    assert_eq!((step.criteria[0].number, step.tier), (2, ModelTier::Deep));
    assert!(!world.apps.has_draft(&app()).unwrap());
}

#[test]
fn the_person_can_force_a_plan_or_forbid_one() {
    let planned =
        || spec_with(json!({"steps": [step("List", &CRITERIA[..1], &[]), step("Count", &CRITERIA[1..], &[])]}));
    let world = World::with_books([planned(), spec(), planned(), adds("total")]);
    let start = |approach| {
        world.settled(
            world.engineer.start(HERE, NewBuild { terms: Terms { approach, ..Terms::default() }, ..request(false) }),
        )
    };
    let direct = start(Some(Approach::Direct));
    assert!(direct.work.plan.is_none() && direct.spec.unwrap().criteria == CRITERIA);
    assert_eq!(titles(plan(&start(Some(Approach::Planned)))), ["List", "Count"]);
    world.assert_told(2, &["asked for a plan"]);
    let step = &world.model.chats()[0].body["tools"][1]["function"]["parameters"]["properties"]["steps"]["items"];
    assert_eq!(step["properties"]["operations"]["items"]["properties"]["effect"]["enum"][1], "write", "{step}");
    assert_at(
        &world.change(NewChange {
            terms: Terms { approach: Some(Approach::Direct), ..Terms::default() },
            ..asking("count")
        }),
        ChangeStatus::Review,
        1,
    );
    assert!(!world.model.chats()[3].body["tools"].to_string().contains(r#""name":"plan""#));
}

#[test]
fn a_removed_step_leaves_the_spec_with_all_that_only_it_needed_and_the_model_hears_of_it() {
    let external = json!([{"name": "fetchCovers", "effect": "external"}]);
    let covers = json!({"title": "Covers", "criteria": ["A cover is fetched."], "operations": external});
    let world = World::new([
        spec_with(json!({
            "criteria": [],
            "capabilities": {"hosts": [{"host": "covers.example", "reason": "Covers"}]},
            "schedules": [{"operation": "fetchCovers", "every": "day 09:00"}],
            "reminders": ["A book with no cover"],
            "steps": [covers, step("Nagging", &["A missing cover is reminded of."], &[1]), step("Books", &CRITERIA, &[])],
        })),
        spec(),
    ]);
    let build = world.start();
    assert_eq!([build.capabilities.len(), build.schedules.len()], [1, 1], "{build:#?}");
    let build = edit_plan(&world, &build, PlanEdit::Remove { step: StepId(1), dependants: true }).unwrap();
    let spec = build.spec.as_ref().unwrap();
    assert!(spec.criteria == CRITERIA && spec.non_goals == ["Covers", "Nagging"], "{spec:#?}");
    assert!(spec.reminders.is_empty() && build.capabilities.is_empty() && build.schedules.is_empty());
    let last = edit_plan(&world, &build, PlanEdit::Remove { step: StepId(3), dependants: false });
    assert!(last.unwrap_err().contains("at least one step"));
    world.settled(world.engineer.reply(build.id, "Call it Shelf"));
    assert!(world.sent(1).concat().contains("They removed “Covers”"));
}

#[test]
fn a_removed_step_takes_its_own_reminder_and_no_other() {
    let steps = [
        step("Books", &CRITERIA, &[]),
        step("Loans", &["An overdue loan shows in Needs you."], &[]),
        step("Club", &["I am reminded the day before a meeting."], &[]),
    ];
    let reminders = ["A loan that is overdue", "A meeting, a day ahead"];
    for (removed, left) in [(1, &reminders[..]), (2, &reminders[1..]), (3, &reminders[..1])] {
        let world = World::new([spec_with(json!({"criteria": [], "reminders": reminders, "steps": steps}))]);
        let removal = PlanEdit::Remove { step: StepId(removed), dependants: false };
        assert_eq!(edit_plan(&world, &world.start(), removal).unwrap().spec.unwrap().reminders, left);
    }
}

#[test]
fn continue_neither_approves_a_spec_nor_costs_a_call() {
    let world = World::new([crate::steps::planned_spec()]);
    let refused = world.engineer.send(HERE, world.start().id, "continue").unwrap_err();
    assert!(refused.message.contains("waits for your approval") && world.model.chats().len() == 1, "{refused}");
}

#[test]
fn any_run_of_edits_keeps_dependencies_behind_and_the_spec_in_step() {
    let criteria: Vec<_> = (0..16).map(|n| format!("It does thing {n}.")).collect();
    let steps = (0..).zip(criteria.chunks(4)).map(|(n, own)| json!({"title": format!("Part {n}"), "criteria": own}));
    let world = World::new([spec_with(json!({"criteria": [], "steps": Vec::from_iter(steps)}))]);
    let (mut build, mut random, mut applied) = (world.start(), fastrand::Rng::with_seed(8), 0);
    for round in 0..200 {
        let steps = &plan(&build).steps;
        let [step, other] = [(); 2].map(|()| &steps[random.usize(..steps.len())]);
        let text = if random.u8(..4) == 0 { other.criteria[0].text.clone() } else { format!("New thing {round}.") };
        let (criteria, depends_on) = (Some(vec![text, format!("Also {round}.")]), Some(vec![other.id]));
        let form = StepForm { title: Some(format!("Round {round}")), criteria, depends_on, ..StepForm::default() };
        let edit = match random.u8(..5) {
            0 => PlanEdit::Add { step: form },
            1 => PlanEdit::Revise { step: step.id, to: form },
            2 => PlanEdit::Move { step: step.id, to: random.u32(..14) },
            3 => PlanEdit::Remove { step: step.id, dependants: random.u8(..4) == 0 },
            _ => PlanEdit::Split { step: step.id },
        };
        match edit_plan(&world, &build, edit) {
            Ok(edited) => (build, applied) = (edited, applied + 1),
            Err(_) => assert_eq!(world.engineer.get(build.id).unwrap().work.plan, build.work.plan),
        }
        let (plan, spec) = (plan(&build), build.spec.as_ref().unwrap());
        assert!(plan.criteria().map(|it| (it.number, &it.text)).eq((1..).zip(&spec.criteria)));
        assert_eq!(std::collections::HashSet::<&String>::from_iter(&spec.criteria).len(), spec.criteria.len());
        assert!(plan.steps.len() <= 12);
        for (index, step) in plan.steps.iter().enumerate() {
            assert_eq!(plan.number(step.id), Some(index + 1));
            assert!(step.depends_on.iter().all(|&id| plan.number(id).unwrap() <= index));
        }
    }
    assert!((50..180).contains(&applied), "{applied}");
}

#[test]
fn a_new_apps_step_is_split_after_a_stop_and_its_plan_ends_at_a_review() {
    let counts = |number: u32, id: &str| {
        let figure =
            format!("<Stat id=\"{id}\" label=\"{id}\" query={{sql`select count(finished) from books`}} /></Row>");
        let example =
            COUNTED.replace("2. counted", &format!("{number}. {id}")).replace("\"done\"", &format!("\"{id}\""));
        let import = "import { example, expect } from \"whittle/test\";\n";
        let examples = if number == 1 {
            file("examples.ts", &format!("{import}{example}"))
        } else {
            hunk("examples.ts", "", &example)
        };
        edit([hunk("app.tsx", "</Row>", &figure), examples])
    };
    let steps = json!([
        step("First", &["One is counted."], &[]),
        step("Rest", &["Two is counted.", "Three is counted."], &[1])
    ]);
    let declines = Turn::call("cannot", json!({"reason": "It is too much."}));
    let world =
        World::new([spec_with(json!({"criteria": [], "steps": steps})), counts(1, "one"), counts(2, "half"), declines]);
    let build = world.settled(world.engineer.approve(HERE, world.start().id));
    assert_eq!(plan(&build).stop.as_ref().map(|stop| stop.step), Some(StepId(2)), "{build:#?}");

    assert!(edit_plan(&world, &build, PlanEdit::Split { step: StepId(1) }).unwrap_err().contains("is done"));
    assert!(edit_plan(&world, &build, PlanEdit::Move { step: StepId(2), to: 1 }).unwrap_err().contains("from 2 to 2"));
    edit_plan(&world, &build, PlanEdit::Split { step: StepId(2) }).unwrap();
    let to = StepForm { criteria: Some(vec!["Three is shown.".into()]), ..StepForm::default() };
    edit_plan(&world, &build, PlanEdit::Revise { step: StepId(3), to }).unwrap();
    world.model.push([counts(2, "two"), counts(3, "three")]);
    world.engineer.run_plan(HERE, &PlanOwner::Build { build: build.id }, &PlanGo::default()).unwrap();

    let build = world.until(build.id, |build| !build.work.working);
    assert_eq!(build.status, BuildStatus::Review, "{build:#?}");
    assert!(plan(&build).steps.iter().all(|step| step.state == StepState::Done));
    let draft = world.apps.draft(build.app.as_ref().unwrap()).unwrap();
    assert!(
        !draft.get("app.tsx").unwrap().contains("half") && draft.get("SPEC.md").unwrap().contains("3. Three is shown.")
    );
}
