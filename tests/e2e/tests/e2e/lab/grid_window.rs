//! The Lab's results in the real window: the grid, a cell's evidence, Run and Stop.

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};
use whittle_scripted_model::{Received, ScriptedModel, Turn};

const ENTER: &str = "\u{e007}";
const END: &str = "\u{e010}";
const UP: &str = "\u{e013}";
const DOWN: &str = "\u{e015}";

/// Two variants, of which only the second is meant to greet.
fn greetings(repeats: u32) -> String {
    format!(
        r#"models = ["lab:scripted"]
        repeats = {repeats}
        inputs = ["Good morning"]
        variants = [{{ name = "baseline", text = "Be brief." }}, {{ name = "warm", text = "Be warm." }}]
        checks = [{{ name = "greets", kind = "text_matches", pattern = "Hello" }}]"#
    )
}

fn by_variant(chat: &Received) -> Turn {
    Turn::text(if chat.body.to_string().contains("Be warm.") { "Hello there." } else { "Morning." })
}

fn write(world: &World, experiment: &str) {
    world.write(world.root().path().join("lab/greeting/experiment.toml"), experiment);
}

/// The Lab then makes one call at a time, so the script's order is the runs'.
fn open<'a>(world: &'a World, config: &str, experiment: &str) -> Window<'a> {
    world.configure(&format!("{config}\n[runs]\nat_once = 2\n"));
    write(world, experiment);
    let window = world.open_window();
    window.click("link", "Lab");
    window.click("link", "greeting");
    window.wait_for_text("Nothing has run yet");
    window
}

/// Presses the button that opens the estimate, then the one in it.
fn run(window: &Window, button: &str, confirmation: &str) {
    window.click("button", button);
    window.wait_for_text("at a time");
    window.click("button", confirmation);
}

#[track_caller]
fn wait_for_cell(window: &Window, variant: &str, begins: &str) {
    window.wait_for("gridcell", &format!("{variant} on lab:scripted: {begins}"));
}

fn count(window: &Window, selector: &str) -> Value {
    window.script(&format!("return document.querySelectorAll({}).length", json!(selector)))
}

fn wait_for_address(window: &Window, end: &str) {
    wait_until(end, || window.script("return location.hash").as_str().is_some_and(|hash| hash.ends_with(end)));
}

#[test]
fn the_grid_fills_as_runs_end_and_a_stopped_batch_resumes_with_what_it_lacks() {
    let world = World::desktop();
    let model = ScriptedModel::start([Turn::text("Morning."), Turn::text("Hello there."), Turn::hang()]);
    model.answer_with(by_variant);
    let window = open(&world, &model.config(), &greetings(5));
    window.click("button", "Run 10");
    window.wait_for_text("about 10 calls");
    assert!(window.text().contains("lab · Local") && model.chats().is_empty());
    window.click("button", "Run 10");

    window.wait_for_text("2 of 10 runs");
    wait_for_cell(&window, "warm", "100% Running 1 of 1 checks passed");
    window.wait_for_text("Could be noise");
    model.wait_for_chats(3);
    window.click("button", "Stop");
    wait_for_cell(&window, "warm", "100% Partly run");

    run(&window, "Resume 8", "Run 8");
    wait_for_cell(&window, "warm", "100% Pass steady 5 of 5 checks passed");
    wait_for_cell(&window, "baseline", "0% 5 failed steady 0 of 5 checks passed");
    window.wait_for_text("Better, beyond noise");
    assert_eq!(model.chats().len(), 11, "only the run that was cut off is made twice");

    window.click("gridcell", "baseline on");
    window.press(DOWN);
    wait_for_address(&window, "variant=warm&model=lab%3Ascripted");
    window.wait_for_text("100 points above the baseline's, which is more than noise");
    window.press(&format!("{UP}{ENTER}"));
    window.wait_for_text("Morning.");
    window.press(DOWN);
    wait_for_address(&window, "variant=baseline&model=lab%3Ascripted&input=1&repeat=2");
    // Until then the link is the earlier run's.
    window.wait_for_text("repeat 2 ·");
    window.click("link", "Open its trace");
    window.wait_for("heading", "Variant 1, input 1, repeat 2");
    window.script("history.back()");
    window.wait_for("heading", "baseline on lab:scripted");

    run(&window, "Run again", "Run 10");
    model.wait_for_chats(21);
    window.wait_for("button", "Run again");
    write(&world, &greetings(5).replace("Be warm.", "Be kind."));
    window.script("dispatchEvent(new Event('focus'))");
    wait_for_cell(&window, "warm", "Outdated");
    window.wait_for_text("An edit has outdated 5 results");
    window.wait_for("button", "Run 5");
}

#[test]
fn a_cloud_route_asks_first_and_a_spent_budget_holds_all_but_one_confirmed_run() {
    let world = World::desktop();
    let model = ScriptedModel::start([]);
    model.answer_with(by_variant);
    let config = model.config().replace("\"local\"", "\"cloud\"") + "[policy.internal]\nallow = [\"lab\"]\n";
    let window = open(&world, &config, &greetings(3));
    // A reply then costs a dollar.
    world.json(&["prices", "set", "lab:scripted", "--input", "10000", "--cached", "2500", "--output", "15000"]);
    world.json(&["budget", "--monthly", "1.50"]);
    window.click("button", "Run 6");
    window.wait_for_text("will leave this machine, for lab:scripted");
    window.wait_for_text("likely to reach the monthly budget");
    window.click("button", "Send and run 6");
    window.wait_for_text("Held");
    window.wait_for_text("Cost: $2.00");

    window.click("button", "Resume 4");
    window.wait_for("button", "Run one anyway");
    assert!(window.text().contains("The monthly budget is spent"));
    assert_eq!(count(&window, "dialog .primary"), 0);
    window.click("button", "Run one anyway");
    window.wait_for_text("1 run, 1 at a time");
    assert_eq!(model.chats().len(), 2);
    window.click("button", "Run 1 past the budget");
    window.wait_for_text("3 of 6 runs");
    window.wait_for("button", "Run 3");
    assert_eq!(model.chats().len(), 3);
}

#[test]
fn a_provider_that_fails_and_a_refused_route_are_never_drawn_as_a_fail() {
    let world = World::desktop();
    let model = ScriptedModel::start([]);
    model.answer_with(|_| Turn::error(400, "<b>The model is being moved</b>"));
    let window = open(&world, &model.config(), &greetings(2));
    run(&window, "Run 4", "Run 4");
    window.wait_for_text("lab:scripted did not answer 4 runs");
    wait_for_cell(&window, "warm", "Not run 2 runs unanswered");
    window.click("gridcell", "warm on");
    window.wait_for("link", "Open its trace");
    assert!(window.text().contains("<b>The model is being moved</b>"));
    assert_eq!(count(&window, ".lab-results [data-status=fail]"), 0);

    world.configure(&model.config().replace("\"local\"", "\"cloud\""));
    window.script("dispatchEvent(new Event('focus'))");
    window.wait_for("link", "Open Routing");
    window.click("button", "Run 4");
    wait_until("the refusal", || count(&window, "dialog .notice") == 1);
    assert_eq!(count(&window, "dialog .primary:disabled"), 1);
}

#[test]
fn what_a_model_says_stays_text_in_the_evidence_and_the_timeline() {
    const MARKUP: &str = "<img src=x onerror='window.ran=1'><script>window.ran=1</script> [link](#/settings) **bold**";
    let world = World::desktop();
    let model = ScriptedModel::start([
        Turn::call("Write", json!({ "file_path": "note.html", "content": MARKUP })),
        Turn::text(format!("{MARKUP} Shall I go on?")),
        Turn::text(format!("Done {MARKUP} \u{202e}{}", "w".repeat(20_000))),
        Turn::text(json!({ "reason": MARKUP, "score": 1 }).to_string()),
    ]);
    let experiment = r#"mode = "agent"
        models = ["lab:scripted"]
        tools = ["Write"]
        inputs = [{ text = "Write a note", turns = ["Yes, please"] }]
        variants = [{ name = "baseline", text = "Be brief." }]
        checks = [
          { name = "writes", kind = "tool_called", tool = "Write" },
          { name = "plain", kind = "rubric", rubric = "It has no markup." },
        ]"#;
    let window = open(&world, &model.config(), experiment);
    run(&window, "Run 1", "Run 1");
    wait_for_cell(&window, "baseline", "50% 1 failed");
    window.click("gridcell", "baseline on");
    window.wait_for("link", "Grading of plain");
    let texts = |selector| {
        window.script(&format!("return [...document.querySelectorAll('{selector}')].map((it) => it.innerText)"))
    };
    assert_eq!(texts(".lab-timeline strong"), json!(["Told", "Called", "Said", "Asked", "Scripted answer", "Answer"]));
    let shown = [&texts(".lab-verdicts > li")[1], &texts(".lab-call")[0], &texts(".lab-timeline > li")[5]]
        .map(Value::to_string);
    assert!(shown.iter().all(|text| text.contains(MARKUP)) && shown[0].contains("Model-graded"), "{shown:?}");
    assert_eq!(count(&window, ".lab-quoted *, .lab-results :is(img, script)"), 0);
    let harm =
        "const it = document.querySelector('.lab-results'); return [window.ran, it.scrollWidth > it.clientWidth]";
    assert_eq!(window.script(harm), json!([null, false]));

    window.click("button", "Show the moment for writes");
    assert!(window.script("return document.activeElement.innerText").to_string().contains("note.html"));
}

#[test]
fn a_long_list_of_runs_draws_those_in_view_with_the_failing_one_first() {
    let world = World::desktop();
    let model = ScriptedModel::start((1..=12).map(|run| Turn::text(if run == 7 { "Go away." } else { "Hello." })));
    // The runs that are never made fill the list just as well, and cost nothing.
    model.answer_with(|_| Turn::hang());
    let experiment = greetings(1000).replace(r#", { name = "warm", text = "Be warm." }"#, "");
    let window = open(&world, &model.config(), &experiment);
    run(&window, "Run 1,000", "Run 1,000");
    window.wait_for_text("12 of 1,000 runs");
    window.click("button", "Stop");
    wait_for_cell(&window, "baseline", "92% 1 failed");
    window.click("gridcell", "baseline on");
    window.wait_for_text("Go away.");
    window.click("option", "Fail Good morning repeat 7");
    window.press(END);
    wait_for_address(&window, "input=1&repeat=1000");
    window.wait_for("option", "Not run Good morning repeat 1000");
    assert_eq!(count(&window, ".lab-runs [role=option]"), 7);

    let address = window.script("return location.hash.replace('repeat=1000', 'repeat=700')");
    window.click("link", "Overview");
    window.wait_for("button", "New experiment");
    window.script(&format!("location.hash = {address}"));
    window.wait_for("option", "Not run Good morning repeat 700");
}

#[test]
fn a_batch_can_be_stopped_while_the_file_is_broken() {
    let world = World::desktop();
    let model = ScriptedModel::start([Turn::text("Hello."), Turn::hang()]);
    let window = open(&world, &model.config(), &greetings(2));
    run(&window, "Run 4", "Run 4");
    window.wait_for_text("1 of 1 checks passed");
    write(&world, "repeats = ");
    window.script("dispatchEvent(new Event('focus'))");
    window.wait_for_text("Cannot run");
    window.wait_for_text("1 of 4 runs");
    assert!(window.text().contains("1 of 1 checks passed"));
    window.click("button", "Stop");
    wait_until("the batch to end", || count(&window, ".lab-standing [data-status=off]") == 1);

    write(&world, &greetings(2));
    window.script("dispatchEvent(new Event('focus'))");
    window.wait_for("button", "Resume 3");
}

#[test]
fn runs_that_the_grader_failed_still_count_as_made() {
    let world = World::desktop();
    let model = ScriptedModel::start([Turn::text("Hello.")]);
    model.answer_with(|_| Turn::error(400, "No grading today"));
    let experiment = greetings(1)
        .replace(r#", { name = "warm", text = "Be warm." }"#, "")
        .replace(r#""text_matches", pattern"#, r#""rubric", rubric"#);
    let window = open(&world, &model.config(), &experiment);
    run(&window, "Run 1", "Run 1");
    window.wait_for_text("1 run, 1 with a check still to run");
}
