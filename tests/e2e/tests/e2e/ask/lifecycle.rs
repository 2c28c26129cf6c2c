//! Turns that are steered, stopped, queued, cut off or very long.

use whittle_e2e::wait_until;

use super::*;

fn states(world: &World) -> Vec<String> {
    let all = world.json(&["conversations"]);
    let mut all: Vec<_> = all.as_array().unwrap().iter().collect();
    all.sort_by_key(|conversation| conversation["id"].as_u64());
    all.iter().map(|conversation| conversation["state"].as_str().unwrap().into()).collect()
}

#[test]
fn a_second_message_steers_the_turn_under_way() {
    let (world, model, _host) = hosted([Turn::text("In March, 40.").held(), Turn::text("In April, 50.")]);
    let first = world.start(&["ask", "March?"]);
    model.wait_for_chats(1);
    let second = begin(&world, &["-c", "No, April"]);
    wait_until("it to be taken", || world.json(&["conversations"])[0]["steering"] == json!(["No, April"]));
    model.release();
    assert_eq!(first.finish().exited(0).stdout, "In March, 40.\nIn April, 50.\n");
    assert_eq!(second.finish().exited(0).json()["answer"], "In April, 50.");
    assert_eq!(thread(&world, "1"), ["March?", "In March, 40.", "No, April", "In April, 50.", "end"]);
}

#[test]
fn stop_ends_an_answer_a_question_and_a_fetch() {
    let (world, model, _host) =
        hosted([Turn::text("Once upon a time there was a fern").paused(), plant("Weed"), refresh()]);
    let site = install_news(&world, Turn::raw(200, "text/plain", "Late").held());
    let stopped = |turn: Running| {
        world.json(&["conversations", "stop", "1"]);
        assert_eq!(turn.finish().exited(1).json()["error"]["code"], "cancelled");
    };
    let mut answering = world.start(&["ask", "A story"]);
    answering.wait_for_output("Once");
    answering.signal("INT");
    assert_eq!(answering.finish().exited(1).stdout.matches("Once").count(), 1);

    let asking = begin(&world, &["-c", "A plant"]);
    question(&world);
    assert!(last_sent(&model).contains("Once"));
    stopped(asking);
    assert_eq!([world.json(&["approvals"]), plant_names(&world)], [json!([]), json!([])]);

    let fetching = begin(&world, &["-c", "The news"]);
    answer(&world, "approve");
    wait_until("the fetch", || site.connections() == 1);
    stopped(fetching);
    assert!(world.json(&["conversations", "show", "1"]).to_string().contains("The operation was stopped"));
    assert_eq!(model.chats().len(), 3);
}

#[test]
fn three_run_at_once_and_the_rest_in_the_order_that_they_came() {
    let (world, model, _host) = hosted(std::iter::repeat_n(Turn::hang(), 6));
    let mut turns = Vec::new();
    for number in 1..=6 {
        turns.push(begin(&world, &[&format!("Number {number}")]));
        model.wait_for_chats(number.min(3));
        wait_until("its place", || number <= 3 || states(&world).get(number - 1).is_some_and(|it| it == "queued"));
    }
    assert_eq!(states(&world), ["working", "working", "working", "queued", "queued", "queued"]);
    assert_eq!(model.chats().len(), 3);

    world.json(&["conversations", "stop", "2"]);
    model.wait_for_chats(4);
    world.configure(&format!("{}[runs]\nat_once = 4", model.config()));
    turns.push(begin(&world, &["Number 7"]));
    model.wait_for_chats(5);
    world.json(&["conversations", "stop", "1"]);
    model.wait_for_chats(6);
    assert_eq!([3, 4, 5].map(|reply| told(&model, reply)), ["Number 4", "Number 5", "Number 6"]);
    wait_until("the last to wait", || states(&world).get(6).is_some_and(|it| it == "queued"));
}

#[test]
fn a_host_that_is_stopped_or_killed_closes_its_turns_and_a_retry_repeats_nothing() {
    for signal in ["TERM", "KILL"] {
        let (world, model, host) = hosted([plant("Fern"), plant("Ivy")]);
        one_at_a_time(&world, &model);
        let asking = begin(&world, &["Plant two"]);
        answer(&world, "approve");
        let run = question(&world)["run"].to_string();
        let queued = begin(&world, &["Wait"]);
        wait_until("the queue", || states(&world) == ["working", "queued"]);
        host.signal(signal);
        host.finish();
        asking.finish().exited(1);
        queued.finish().exited(1);

        let _host = world.serve();
        assert_eq!(thread(&world, "1"), ["Plant two", "call_app: succeeded", "call_app: denied", "end unavailable"]);
        assert_eq!(thread(&world, "2"), ["Wait", "end unavailable"]);
        assert!(!world.whittle(&["traces", "show", &run]).exited(0).stdout.contains("running"));
        assert_eq!((world.json(&["needs"]), model.chats().len()), (json!([]), 2), "no model starts by itself");

        model.push([plant("Ivy"), Turn::text("Both."), Turn::text("Here.")]);
        let retry = begin(&world, &["--conversation", "1", "--retry"]);
        answer(&world, "approve");
        retry.finish().exited(0);
        assert!(model.chats()[2].body.to_string().contains("Fern"));
        assert_eq!(plant_names(&world), json!([{ "name": "Fern" }, { "name": "Ivy" }]));
        world.json(&["ask", "--conversation", "2", "--retry"]);
        assert!(told(&model, 4).starts_with("Wait"));
    }
}

#[test]
fn a_call_that_a_crash_cut_off_is_reported_and_not_repeated() {
    let (world, model, host) = hosted([refresh(), Turn::text("It may have.")]);
    let site = install_news(&world, Turn::raw(200, "text/plain", "Late").held());
    let turn = begin(&world, &["The news"]);
    answer(&world, "approve --always");
    wait_until("the fetch", || site.connections() == 1);
    host.signal("KILL");
    host.finish();
    turn.finish().exited(1);

    assert_eq!(world.json(&["needs"])[0]["title"], "A call by Ask may not have finished");
    assert_eq!(thread(&world, "1"), ["The news", "call_app: unknown", "end unavailable"]);
    world.json(&["ask", "-c", "--retry"]);
    assert!(told(&model, 1).contains("may or may not have run") && site.connections() == 1);
}

#[test]
fn a_long_conversation_with_long_attachments_stays_within_the_window() {
    const WINDOW: usize = 6_000;
    let (world, model, _host) = hosted([]);
    world.configure(&model.config().replace("location", &format!("num_ctx = {WINDOW}\nlocation")));
    let rows: String = (0..100).map(|row| format!("{row} {}\n", "leaf ".repeat(40))).collect();
    world.write("plants.csv", &format!("name\n{rows}"));
    world.json(&["import", "plants", "plants", "plants.csv"]);
    model.push(std::iter::repeat_n(Turn::text("Noted."), 30));
    world.json(&["ask", "Part 0.", "--app", "plants", "--page", "/"]);
    for part in 1..12 {
        world.json(&["ask", "-c", &format!("Part {part}. {}", "word ".repeat(600))]);
    }
    let longest = model.chats().iter().map(|chat| chat.body.to_string().len()).max().unwrap();
    assert!(longest < WINDOW * 3 && last_sent(&model).contains("Part 11."), "{longest}");
    let thread = thread(&world, "1");
    assert!(thread.contains(&"notice".into()) && thread.iter().filter(|it| it.starts_with("Part")).count() == 12);
}
