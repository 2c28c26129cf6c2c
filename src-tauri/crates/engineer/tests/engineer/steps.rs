//! Running a plan: what each step is told, what makes it complete, and what follows when it is not.

use serde_json::{Value, json};
use whittle_engineer::{
    Advice, AppChange, BuildStatus, ChangeStatus, CriterionState, NewChange, PlanDecision, PlanEdit, PlanGo, PlanOwner,
    PlanState, Retry, StepState, Terms, Work,
};
use whittle_gate::RunKind;
use whittle_scripted_model::Turn;

use crate::{books::*, world::*};

/// A step for each figure.
pub fn plan(figures: &[&str]) -> Turn {
    let step =
        |id: &&str| json!({"title": format!("Add {id}"), "criteria": [format!("The figure {id} counts books.")]});
    Turn::call("plan", json!({"steps": Vec::from_iter(figures.iter().map(step))}))
}

pub fn numbered(number: u32, id: &str) -> Value {
    let body = format!("expect(app.page(\"/\").value(\"{id}\")).toBe(0);");
    hunk("examples.ts", "", &format!("example(\"{number}. {id}\", (app) => {{ {body} }});"))
}

pub fn step(number: u32, id: &str) -> Turn {
    told(&format!("Added {id}"), [figure(id), numbered(number, id), criterion(id)])
}

fn spec_of(steps: Value) -> Turn {
    spec_with(json!({"criteria": [], "steps": steps}))
}

pub fn planned_spec() -> Turn {
    spec_of(json!([
        {"title": "List books", "criteria": ["A new book is listed."]},
        {"title": "Count them", "criteria": ["The home page counts finished books."]},
    ]))
}

/// The scaffold lists books by itself.
pub fn listing(more: impl IntoIterator<Item = Value>) -> Turn {
    let files = Vec::from_iter(more.into_iter().chain([examples(&[LISTED])]));
    Turn::call("edit", json!({"summary": "Listed books", "files": files, "already": [1]}))
}

fn talk(replies: usize) -> impl Iterator<Item = Turn> {
    (0..replies).map(|_| Turn::text("I am thinking."))
}

fn owner() -> PlanOwner {
    PlanOwner::Change { app: app() }
}

fn states(work: &Work) -> Vec<StepState> {
    work.plan.iter().flat_map(|plan| &plan.steps).map(|step| step.state).collect()
}

impl World {
    fn go(&self, decision: PlanDecision) -> AppChange {
        self.engineer.run_plan(HERE, &owner(), &PlanGo { decision, ..PlanGo::default() }).unwrap();
        self.rested(self.engineer.change(&app()).map(Option::unwrap))
    }

    fn planned(&self) -> AppChange {
        assert_eq!(self.change(asking("count my books")).status, ChangeStatus::Planned);
        self.go(PlanDecision::Run)
    }
}

#[test]
fn each_step_is_one_fresh_call_in_its_own_run_on_its_own_model_and_the_plan_ends_at_one_review() {
    let world = World::with_books([plan(&["a", "b", "c"]), step(2, "a"), step(3, "b"), step(4, "c")]);
    let live = world.apps.get(&app()).unwrap().release;
    let proposed = world.change(asking("count my books")).work;
    let model = format!("{}:other", proposed.model.route()).parse().ok();
    world
        .engineer
        .edit_plan(&owner(), PlanEdit::Model { step: Some(proposed.plan.unwrap().steps[1].id), model })
        .unwrap();
    let change = world.go(PlanDecision::Run);
    assert_at(&change, ChangeStatus::Review, 4);
    assert_eq!(change.summaries, ["Added a.", "Added b.", "Added c."]);
    let plan = change.work.plan.unwrap();
    assert_eq!(plan.state, PlanState::Finished);
    assert!(plan.steps.iter().all(|step| step.usage.model_calls == 1 && step.criteria[0].state == CriterionState::Met));

    assert_eq!(world.sent(2).len(), 2);
    assert_eq!(world.sent(1)[0], world.sent(3)[0]);
    world
        .assert_told(2, &["The request: count my books", "done:\n- Add a.", "yet:\n- Add c.", "2 of 3: Add b\n3. The"]);
    let chats = world.model.chats();
    assert_eq!(Vec::from_iter(chats.iter().map(|chat| chat.body["model"] == "other")), [false, false, true, false]);
    assert!(chats.iter().all(|chat| !chat.body.to_string().contains(MARKER)));
    assert_eq!(world.gate.ledger.recent(50).unwrap().iter().filter(|run| run.kind == RunKind::Change).count(), 4);
    assert_eq!(world.apps.get(&app()).unwrap().release, live);
}

#[test]
fn a_step_hears_of_all_that_it_lacks_at_once() {
    let steps = json!([
        {"title": "Rate", "criteria": ["Books are rated.", "Old ones get 1."], "operations": [{"name": "rate", "effect": "write"}]},
        {"title": "More", "criteria": ["There is more."]},
    ]);
    let world = World::with_books([
        Turn::call("plan", json!({"steps": steps})),
        edit([
            hunk("app.tsx", "import { page,", "import { read, page,"),
            hunk("app.tsx", "", "export const rate = read(\"Rate\", {}, () => 1);"),
            hunk("examples.ts", "", &LISTED.replace("1. listed", "2. rated")),
            file("migrations/002_ones.sql", "update books set rating = 1 where rating is null;"),
            file("migrations/003_once.sql", "create unique index one_title on books (title);"),
        ]),
        Turn::call("cannot", json!({"reason": "Titles repeat."})),
    ]);
    let change = world.planned();
    let lacks = ["2's example passes on the source before", "Criterion 3 has no example", "`rate`, made by `write`"];
    world.assert_told(2, &lacks);
    world.assert_told(2, &["SPEC.md does not tell", "002_ones.sql converts stored rows", "You cannot see their rows"]);
    let stop = change.work.plan.clone().unwrap().stop.unwrap();
    assert_at(&change, ChangeStatus::Failed, 3);
    assert!(stop.advice == Advice::Revise && stop.reason.contains("Titles repeat."), "{stop:?}");
}

#[test]
fn a_provider_failure_is_no_attempt_and_a_revert_goes_on_with_the_independent_steps() {
    let steps = json!([
        {"title": "Add a", "criteria": ["It shows a.", "It shows z."]},
        {"title": "Add b", "criteria": ["It shows b."], "needs": [1]},
        {"title": "Add c", "criteria": ["It shows c."]},
    ]);
    let world = World::with_books([Turn::call("plan", json!({"steps": steps})), Turn::error(400, "Out of order")]);
    let work = world.planned().work;
    let plan = work.plan.as_ref().unwrap();
    assert_eq!((plan.state, plan.steps[0].attempts, &plan.stop), (PlanState::Stopped, 0, &None), "{work:#?}");

    world.model.push([step(2, "a")].into_iter().chain(talk(6)));
    let work = world.rested(world.engineer.retry_change(HERE, &app(), &Retry::default())).work;
    let plan = work.plan.as_ref().unwrap();
    assert_eq!((plan.steps[0].attempts, plan.stop.as_ref().unwrap().advice), (2, Advice::Split), "{work:#?}");
    world.assert_told(6, &["Left to mend", "Criterion 3 has no example"]);
    assert!(world.drafted("app.tsx").contains("id=\"a\""));

    world.model.push([step(5, "c")]);
    let change = world.go(PlanDecision::Revert);
    assert_eq!(change.status, ChangeStatus::Review, "{change:#?}");
    assert_eq!(states(&change.work), [StepState::Reverted, StepState::Skipped, StepState::Done]);
    assert_eq!(change.summaries, ["Added c."]);
    assert!(!world.drafted("app.tsx").contains("id=\"a\"") && change.work.needs_reading().is_some());
}

#[test]
fn a_helper_of_an_earlier_step_changes_only_with_the_persons_yes() {
    let helped =
        "const is = (n: unknown) => expect(n).toBe(0);\nexample(\"2. a\", (app) => is(app.page(\"/\").value(\"a\")));";
    let weakening =
        [figure("b"), numbered(3, "b"), criterion("b"), hunk("examples.ts", "(n).toBe(0)", "(n).not.toBe(1)")];
    let owning_up = || Turn::call("edit", json!({"files": [], "retires": ["2"]}));
    let first = told("Added a", [figure("a"), hunk("examples.ts", "", helped), criterion("a")]);
    let world = World::with_books([plan(&["a", "b"]), first, edit(weakening), owning_up()]);
    let change = world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") });
    assert_at(&change, ChangeStatus::Failed, 4);
    world.assert_told(3, &["\"2. a\" has changed", "expect(n).toBe(0)"]);
    let stop = change.work.plan.unwrap().stop.unwrap();
    assert_eq!(stop.advice, Advice::Accept);
    assert!(stop.changed[0].after.as_ref().unwrap().contains("not.toBe(1)"), "{stop:?}");

    world.model.push([owning_up()]);
    assert_at(&world.go(PlanDecision::Run), ChangeStatus::Failed, 5);
    world.assert_told(4, &["must find another way", "\"2. a\" has changed"]);
    let change = world.go(PlanDecision::Accept);
    assert_at(&change, ChangeStatus::Review, 5);
    assert_eq!(states(&change.work), [StepState::Done; 2]);
}

#[test]
fn what_is_said_while_the_steps_run_gets_a_turn_after_them_which_keeps_their_examples() {
    let world = World::with_books([
        plan(&["a", "b"]),
        step(2, "a").held(),
        step(3, "b"),
        edit([hunk("examples.ts", "2. a", "2. x")]),
    ]);
    world.model.push([edit([hunk("examples.ts", "2. x", "2. a"), figure("c"), example("c"), criterion("c")])]);
    let started = world.engineer.start_change(
        HERE,
        &app(),
        NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") },
    );
    world.model.wait_for_chats(2);
    world.engineer.send_change(HERE, &app(), message("and c too")).unwrap();
    world.model.release();
    assert_at(&world.rested(started), ChangeStatus::Review, 5);
    world.assert_told(3, &["The request: and c too"]);
    world.assert_told(4, &["\"2. a\" is gone"]);
}

#[test]
fn a_criterion_that_the_scaffold_meets_traps_no_step_and_a_schedule_waits_for_its_own() {
    let steps = json!([
        {"title": "List books", "criteria": ["A new book is listed."]},
        {"title": "Count them", "criteria": ["It counts finished books."], "operations": [{"name": "tidy", "effect": "write"}]},
    ]);
    let schedules = json!([{"operation": "tidy", "every": "30 minutes"}]);
    let tidy = "import { write } from \"whittle\";\nexport const tidy = write(\"Tidy\", {}, () => 1);";
    let world = World::new([
        spec_with(json!({"criteria": [], "steps": steps, "schedules": schedules})),
        edit([examples(&[LISTED])]),
        Turn::call("edit", json!({"files": [], "already": [1]})),
        edit([stat("finished"), hunk("app.tsx", "", tidy), hunk("examples.ts", "", COUNTED)]),
    ]);
    let build = world.build();
    assert_eq!((build.status, build.work.usage.model_calls), (BuildStatus::Review, 4), "{build:#?}");
    world.assert_told(2, &["1 problem", "`already`"]);
    assert!(build.criteria.iter().all(|criterion| criterion.state == CriterionState::Met));
    assert!(build.summaries[0].contains("Criterion 1 was met before this step."));
    assert!(world.apps.draft(&build.app.unwrap()).unwrap().get("app.toml").unwrap().contains("tidy"));
    assert!(world.apps.list().unwrap().is_empty());
}

#[test]
fn a_new_app_whose_step_was_left_out_says_so_in_its_spec_and_can_be_activated() {
    let steps = json!([
        {"title": "Tidy", "criteria": ["It is tidy."], "operations": [{"name": "tidy", "effect": "write"}]},
        {"title": "Count them", "criteria": ["It counts finished books."]},
    ]);
    let schedules = json!([{"operation": "tidy", "every": "30 minutes"}]);
    let world = World::new([spec_with(json!({"criteria": [], "steps": steps, "schedules": schedules}))]);
    let id = world.start().id;
    world.engineer.edit_plan(&PlanOwner::Build { build: id }, PlanEdit::KeepGoing { on: true }).unwrap();
    world.model.push(talk(6).chain([edit([stat("finished"), examples(&[COUNTED])])]));
    let build = world.settled(world.engineer.approve(HERE, id));
    assert_eq!((build.status, states(&build.work)), (BuildStatus::Review, vec![StepState::Reverted, StepState::Done]));
    world.engineer.activate_build(HERE, id, None).unwrap();
    let live = world.apps.live_source(&build.app.unwrap()).unwrap();
    assert!(live.get("SPEC.md").unwrap().contains("left out: 1.") && !live.get("app.toml").unwrap().contains("tidy"));
}

#[test]
fn plans_on_two_apps_run_side_by_side() {
    let world = World::with_books([plan(&["a", "b"]), Turn::hang()]);
    world
        .engineer
        .start_change(HERE, &app(), NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") })
        .unwrap();
    world.model.wait_for_chats(2);
    world.model.push([planned_spec(), listing([]), edit([stat("finished"), hunk("examples.ts", "", COUNTED)])]);
    assert_eq!(world.build().status, BuildStatus::Review);
    let change = world.engineer.change(&app()).unwrap().unwrap();
    assert!(change.work.working && states(&change.work) == [StepState::Running, StepState::Waiting]);
}

fn declines() -> Turn {
    Turn::call("cannot", json!({"reason": "I do not know what to count."}))
}

#[test]
fn a_retry_runs_the_step_on_the_model_that_it_names_even_where_that_is_the_changes_own() {
    let world = World::with_books([plan(&["a", "b"]), declines(), step(2, "a"), step(3, "b")]);
    let config = world.model.config().replace("[models]", "[models]\nlight = \"lab:small\"");
    std::fs::write(world.store.root.config(), config).unwrap();
    let retry = Retry { model: Some(world.planned().work.model), confirmed: false };
    assert_at(&world.rested(world.engineer.retry_change(HERE, &app(), &retry)), ChangeStatus::Review, 4);
    let models = Vec::from_iter(world.model.chats().iter().map(|chat| chat.body["model"].clone()));
    assert_eq!(models, ["scripted", "small", "scripted", "small"]);
}

#[test]
fn continue_starts_a_waiting_plan_and_a_message_is_heard_after_every_step_was_left_out() {
    let world = World::with_books([plan(&["a", "b"]), declines(), declines(), adds("c")]);
    world.change(asking("count"));
    world.engineer.edit_plan(&owner(), PlanEdit::KeepGoing { on: true }).unwrap();
    let send = |text| world.rested(world.engineer.send_change(HERE, &app(), message(text)));
    assert_eq!(states(&send("continue").work), [StepState::Reverted; 2]);
    assert_at(&send("count all of them"), ChangeStatus::Review, 4);
    world.assert_told(3, &["count all of them"]);
}

#[test]
fn a_second_plan_does_not_hide_what_the_first_left_out() {
    let world = World::with_books([plan(&["a", "b"]), step(2, "a"), declines(), plan(&["c"]), step(3, "c")]);
    world.planned();
    world.go(PlanDecision::Revert);
    world.rested(world.engineer.send_change(HERE, &app(), message("and c")));
    let change = world.go(PlanDecision::Run);
    assert_at(&change, ChangeStatus::Review, 5);
    assert_eq!(change.work.not_done, ["Add b, which an earlier plan left out."]);
}

#[test]
fn a_step_that_is_removed_after_the_start_takes_its_schedule_out_of_the_draft() {
    let steps = json!([
        {"title": "Count them", "criteria": ["It counts finished books."]},
        {"title": "Tidy", "criteria": ["It is tidy."], "operations": [{"name": "tidy", "effect": "write"}]},
    ]);
    let schedules = json!([{"operation": "tidy", "every": "30 minutes"}]);
    let counted = edit([stat("finished"), examples(&[&COUNTED.replace("2. ", "1. ")])]);
    let world = World::new([spec_with(json!({"criteria": [], "steps": steps, "schedules": schedules})), counted]);
    world.model.push([declines()]);
    let build = world.build();
    let (owner, step) = (PlanOwner::Build { build: build.id }, build.work.plan.unwrap().stop.unwrap().step);
    world.engineer.edit_plan(&owner, PlanEdit::Remove { step, dependants: false }).unwrap();
    world.settled(world.engineer.retry(HERE, build.id, &Retry::default()));
    let review = world.engineer.review_build(HERE, build.id, false).unwrap().unwrap();
    assert!(review.can_activate(), "{}", review.comparison.report);
}

#[test]
fn a_new_apps_plan_outlives_a_crash_and_so_does_its_first_activation() {
    let world = World::new([planned_spec(), listing([]), Turn::hang()]);
    let id = world.engineer.approve(HERE, world.start().id).unwrap().id;
    world.model.wait_for_chats(3);
    let world = world.after_crash([edit([stat("finished"), hunk("examples.ts", "", COUNTED)])]);
    world.engineer.resume_plans().unwrap();
    let build = world.until(id, |build| !build.work.working);
    assert_eq!((build.status, world.model.chats().len()), (BuildStatus::Review, 1), "{build:#?}");

    // All that an activation does before it closes the build.
    let app = build.app.unwrap();
    let draft = world.apps.review(HERE, &app, false).unwrap().unwrap().comparison.draft;
    world.apps.activate_draft(HERE, &app, &draft, Default::default(), "The first release").unwrap();
    let world = world.after_crash([]);
    assert_eq!(world.engineer.get(id).unwrap().status, BuildStatus::Live);
    assert!(world.engineer.backlog().unwrap().is_empty() && world.apps.get(&app).is_ok());
}

#[test]
fn a_yes_does_not_outlast_a_stop() {
    let world = World::with_books([plan(&["a", "b"]), declines(), step(2, "a"), step(3, "b")]);
    world.change(NewChange { terms: Terms { yes: true, ..Terms::default() }, ..asking("count") });
    assert_at(&world.go(PlanDecision::Run), ChangeStatus::Review, 4);
}

#[test]
fn a_mistake_that_a_second_attempt_mends_is_a_case_that_starts_before_the_mistake() {
    let wrong = on_home("<Stat id=\"a\" label=\"A\" query={sql`select count(*) from bookz`} />");
    let world = World::with_books([plan(&["a", "b"]), edit([wrong, numbered(2, "a"), criterion("a")])]);
    world.model.push(talk(3).chain([edit([hunk("app.tsx", "bookz", "books")]), step(3, "b")]));
    assert_at(&world.planned(), ChangeStatus::Review, 7);
    let lessons = world.engineer.lessons();
    let case = lessons.case(lessons.cases().unwrap()[0].id).unwrap();
    assert!(!case.scene.unwrap().files["app.tsx"].contains("bookz"));
}
