//! Plans in the real window, from editing the steps to the review.

use serde_json::{Value, json};
use whittle_e2e::{Window, World, wait_until};
use whittle_scripted_model::Turn;

use crate::{
    books::install_books,
    first_review::{APP, figures, planned, steps, with_figures},
    fixtures::{REQUEST, model},
};

/// WebDriver holds a modifier down until the null key.
const ALT_UP: &str = "\u{e00a}\u{e013}\u{e000}";

fn wait_for_steps(window: &Window<'_>, names: &[&str]) {
    let titles: Value = names.iter().map(|name| format!("Count the {name}")).collect();
    let script = "return [...document.querySelectorAll('.plan-title > button')].map((title) => title.innerText)";
    wait_until("the steps to be in that order", || window.script(script) == titles);
}

#[test]
fn a_new_apps_plan_is_edited_followed_in_the_backlog_taken_past_a_failed_step_and_activated_at_its_review() {
    let world = World::desktop();
    let plan = planned(&[("owned", &[]), ("lent", &[1]), ("lost", &[]), ("sold", &[3]), ("read", &[])], json!({}));
    let model = model(&world, [plan]);
    let window = world.open_window();
    window.click("link", "Backlog");
    window.wait_for_text("No plan is open.");
    window.click("button", "Build an app");
    window.fill("Describe the app you want", REQUEST);
    window.click("button", "Build");

    window.click("button", "Move step 2 up");
    window.wait_for_text("so it must come after that");
    window.click("button", "Count the read");
    window.press(ALT_UP);
    wait_for_steps(&window, &["owned", "lent", "lost", "read", "sold"]);
    window.press(ALT_UP);
    wait_for_steps(&window, &["owned", "lent", "read", "lost", "sold"]);
    window.click("button", "Remove step 2");
    window.click("button", "Remove");
    wait_for_steps(&window, &["owned", "read", "lost", "sold"]);
    window.click("button", "Edit step 2");
    window.fill("Note to the engineer", "Put it second");
    window.click("button", "Approve and start");
    window.wait_for_text("Save this step or cancel");
    window.click("button", "Save");
    window.wait_for_text("Your note: Put it second");

    let done = [(1, "owned"), (2, "read")];
    model.push([with_figures(&done[..1]), with_figures(&done).held()]);
    model.push([Turn::call("cannot", json!({ "reason": "Nothing says which are lost." }))]);
    window.click("button", "Approve and start");
    window.click("link", "Backlog");
    window.wait_for_text("1 of 4 steps done");
    window.wait_for_text("Attempt 1 of 2");
    assert!(model.wait_for_chats(3)[2].body.to_string().contains("Put it second"));
    model.release();
    window.wait_for_text("Nothing says which are lost.");
    window.click("button", "Leave it out and go on");
    window.click("link", "Review");

    window.wait_for("heading", "Review Reading Log");
    window.wait_for_text("2 steps left out");
    window.fill("Title", "Only a trial");
    window.click("button", "Add book");
    window.wait_for("gridcell", "Only a trial");
    model.push([with_figures(&[(1, "owned"), (2, "read"), (5, "shelved")])]);
    window.click("button", "Keep working");
    window.fill("Describe the change", "Count the shelved ones too");
    window.click("button", "Send");
    window.wait_for_text("5. shelved counts a book");
    assert_eq!(world.json(&["apps"]), json!([]));
    window.click("button", "Activate");
    window.wait_for_text("Reading Log is live");
    window.wait_for("button", "Add book");
    assert_eq!([world.json(&["sql", APP, "select title from books"]), world.json(&["needs"])], [json!([]), json!([])]);
}

#[test]
fn a_changes_plan_asks_its_question_first_and_shows_a_changed_example_before_it_is_accepted() {
    let world = World::desktop();
    let steps = steps(&[("owned", &[]), ("read", &[1])]);
    let question =
        json!({ "question": "Do loans count?", "choices": ["They do", "They do not"], "recommended": "They do" });
    let model = model(&world, [Turn::call("plan", json!({ "steps": steps, "questions": [question] }))]);
    model.push([Turn::call("plan", json!({ "steps": steps }))]);
    let window = world.open_window();
    window.wait_for("link", "Today");
    install_books(&world);
    window.click("link", "Books");
    window.click("button", "Ask for a change");
    window.fill("Describe the change", "Count what I own and what I have read");
    window.click("button", "Send");
    window.wait_for_text("Do loans count?");
    assert!(!window.text().contains("Start the plan"));
    window.click("button", "They do not");
    window.wait_for("button", "Start the plan");

    let (mut first, mut second) = (figures(&[(1, "owned")]), figures(&[(1, "owned"), (2, "read")]));
    first["retires"] = json!(["a new book is listed"]);
    second["retires"] = json!(["1"]);
    let examples = &mut second["files"][1]["content"];
    *examples = examples.as_str().unwrap().replacen("Emma", "Persuasion", 1).into();
    model.push([Turn::call("edit", first), Turn::call("edit", second)]);
    window.click("button", "Start the plan");
    window.wait_for_text("Changed: 1. owned counts a book");
    window.wait_for_text("Persuasion");
    window.click("button", "Accept and go on");
    window.click("link", "Review");
    window.wait_for("heading", "Review the change to Books");
    window.wait_for_text("Added read");
    assert_eq!(model.turns_left(), 0);
}

#[test]
fn a_plan_is_asked_for_started_in_the_backlog_and_taken_past_its_stops_by_retry_and_revise() {
    let world = World::desktop();
    let declines = || Turn::call("cannot", json!({ "reason": "I do not know what to count." }));
    let (plan, step) = (crate::steps::plan(), crate::steps::step);
    let model = model(&world, [plan, declines(), step(1, "a", "a"), declines(), step(2, "b", "b")]);
    let window = world.open_window();
    window.wait_for("link", "Today");
    install_books(&world);
    window.click("link", "Books");
    window.click("button", "Ask for a change");
    window.fill("Describe the change", "Two figures");
    window.script(
        "const choice = document.querySelector('[aria-label=Planning]');
         choice.value = 'planned';
         choice.dispatchEvent(new Event('change', { bubbles: true }))",
    );
    window.click("button", "Send");
    window.wait_for("button", "Start the plan");
    assert!(!model.chats()[0].body.to_string().contains(r#""name":"edit""#));

    window.click("link", "Backlog");
    window.click("button", "Read its steps, and start");
    window.click("button", "Start the plan");
    window.wait_for_text("Stopped at step 1");
    window.click("button", "Retry");
    window.wait_for_text("Stopped at step 2");
    window.click("button", "Revise");
    window.fill("Note to the engineer", "Count every book");
    window.click("button", "Save");
    window.wait_for_text("Your note: Count every book");
    window.click("button", "Retry");
    window.wait_for("link", "Review");
    assert!(model.chats()[4].body.to_string().contains("Count every book"));
}
