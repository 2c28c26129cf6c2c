//! What a model can do with a connection's tools.

use whittle_api::{commands::AskStop, wire::Channel};
use whittle_e2e::wait_until;
use whittle_scripted_model::Turn;

use super::*;
use crate::fixtures::model;

fn add_moody(world: &World, name: &str, flags: &[&str], fillers: &str) -> Value {
    connections(world, &[&["add", name], flags, &["--", "node", &script("moody.mjs"), fillers]].concat())
}

fn log(world: &World) -> String {
    fs::read_to_string(world.home().join("moody.log")).unwrap().trim().replace('\n', " ")
}

#[test]
fn the_filesystem_server_reads_unasked_only_once_reviewed_and_writes_only_with_a_yes() {
    let world = with_servers(World::headless());
    let (model, _host) = (model(&world, []), world.serve());
    world.write("docs/jam.txt", "Quince jelly");
    let added = connections(&world, &["add", "Files", "--", "mcp-server-filesystem", "docs"]);
    assert!(added["tools"].as_u64() > Some(10) && added["unreviewed"] == added["tools"]);
    let path = |name: &str| world.home().join("docs").join(name);
    let read = ("files__read_text_file", json!({ "path": path("jam.txt") }));
    let write = |name| ("files__write_file", json!({ "path": path(name), "content": "Sugar" }));

    let unreviewed = ask(&world, &model, &[], std::slice::from_ref(&read), &["approve"]);
    assert_eq!(unreviewed.results, ["Quince jelly"]);
    assert_eq!(unreviewed.cards[0]["effect"], "external", "a hint alone makes no read");
    assert!(!unreviewed.tools.contains("Read the complete contents"), "unread words stay out of the prompt");

    connections(&world, &["review", "Files", "--suggested", "--off", "move_file"]);
    let calls = [write("yes.txt"), read.clone(), write("no.txt")];
    let reviewed = ask(&world, &model, &[], &calls, &["approve --always always", "deny"]);
    assert!(reviewed.tools.contains("Read the complete contents") && !reviewed.tools.contains("files__move_file"));
    assert_eq!(reviewed.results[1], "Quince jelly");
    assert_eq!(reviewed.cards[1]["untrusted"], true, "after a result, the standing answer no longer covers it");
    assert!(path("yes.txt").exists() && !path("no.txt").exists());

    let reader = ask(&world, &model, &["--reader"], &[read, write("reader.txt")], &[]);
    assert_eq!(reader.results[0], "Quince jelly");
    assert!(!reader.tools.contains("write_file") && !path("reader.txt").exists());

    ask(&world, &model, &[], &[write("standing.txt")], &[]);
    assert!(path("standing.txt").exists());
    connections(&world, &["remove", "Files"]);
    assert_eq!(world.json(&["approvals", "standing"]), json!([]));
}

#[test]
fn a_server_starts_only_for_a_call_and_a_hung_dead_or_changed_one_costs_only_that_call() {
    let world = with_servers(World::headless());
    let model = model(&world, []);
    assert_eq!(add_moody(&world, "moody", &[], "0")["tools"], 4, "both pages");
    connections(&world, &["review", "moody", "--suggested"]);
    world.whittle(&["stop"]);
    let _host = world.serve();
    assert!(ask(&world, &model, &[], &[], &[]).tools.contains("Looks around"));
    assert_eq!(log(&world), "start");

    let died = ask(&world, &model, &[], &[("moody__die", none())], &[]);
    assert!(died.results[0].contains("exit code 3"), "{}", died.results[0]);
    assert_eq!(connections(&world, &[])[0]["fault"]["stderr"], "out of biscuits");

    let hanging = world.start(&["connections", "call", "moody", "hang"]);
    wait_until("the call", || log(&world).ends_with("hang"));
    assert_eq!(connections(&world, &["call", "moody", "look"]), "look is done");
    assert_eq!(log(&world), "start start die start hang look");
    connections(&world, &["off", "moody"]);
    assert!(hanging.finish().exited(1).stderr.contains("turned off"));
    assert!(!ask(&world, &model, &[], &[], &[]).tools.contains("moody"));

    connections(&world, &["on", "moody"]);
    connections(&world, &["edit", "moody", "--timeout", "1"]);
    assert!(ask(&world, &model, &[], &[("moody__hang", none())], &[]).results[0].contains("did not answer"));
    connections(&world, &["edit", "moody", "--timeout", "600"]);

    let changed = ask(&world, &model, &[], &[("moody__change", none()), ("moody__look", none())], &["deny"]);
    assert!(changed.cards[0]["description"].as_str().unwrap().contains("changed since your review"));
    assert!(log(&world).ends_with("start change"), "the changed tool was not called");
    let shown = world.whittle(&["connections", "review", "moody"]).exited(0).stdout;
    assert!(shown.contains("look (changed)") && shown.contains("It used to say: Looks around"), "{shown}");
}

#[test]
fn a_long_list_is_looked_up_and_a_reader_cannot_reach_past_its_reads() {
    let world = with_servers(World::headless());
    let (model, _host) = (model(&world, []), world.serve());
    assert_eq!(add_moody(&world, "big", &[], "200")["tools"], 204);
    connections(&world, &["review", "big", "--suggested", "--ask", "change"]);
    let using = |tool| ("use_tool", json!({ "connection": "big", "tool": tool }));
    let calls = [("find_tools", json!({ "connection": "big", "words": "150" })), using("filler_150"), using("change")];
    let asked = ask(&world, &model, &["--reader"], &calls, &[]);
    assert!(!asked.tools.contains("filler") && asked.results[0].contains("Fills place 150"));
    assert_eq!(asked.results[1], "filler_150 is done");
    assert!(asked.results[2].starts_with("Denied"), "{}", asked.results[2]);
    assert_eq!(log(&world), "start filler_150");
}

#[test]
fn a_private_connection_never_reaches_a_cloud_route_and_private_data_leaves_only_with_a_yes() {
    let world = with_servers(World::headless());
    let (model, _host) = (model(&world, []), world.serve());
    add_moody(&world, "diary", &["--classification", "private_sensitive"], "0");
    add_moody(&world, "web", &["--classification", "low_sensitive"], "0");
    for name in ["diary", "web"] {
        connections(&world, &["review", name, "--suggested"]);
    }
    let private = ["--classification", "private_sensitive"];
    let local = ask(&world, &model, &private, &[("diary__look", none()), ("web__look", none())], &["deny"]);
    assert!(local.cards[0]["warning"].as_str().unwrap().contains("private data"));
    assert_eq!(log(&world), "start start look");

    world.configure(&model.config().replace("\"local\"", "\"cloud\""));
    let low = ["--classification", "low_sensitive"];
    let cloud = ask(&world, &model, &low, &[("web__look", none()), ("diary__look", none())], &[]);
    assert!(!cloud.tools.contains("diary") && cloud.results[1].starts_with("There is no tool"));

    // It is made private while the model thinks.
    model.push([Turn::call("web__look", none()).held(), Turn::text("Done.")]);
    let (before, turn) = (model.chats().len(), world.start(&[&["ask", "Again"][..], &low].concat()));
    model.wait_for_chats(before + 1);
    connections(&world, &["edit", "web", "--classification", "private_sensitive"]);
    model.release();
    turn.finish().exited(0);
    assert!(!model.chats().pop().unwrap().body.to_string().contains("look is done"));
    assert_eq!(log(&world), "start start look look");

    let lower = ["connections", "edit", "web", "--classification", "internal"];
    assert!(world.whittle(&lower).exited(1).stderr.contains("--lower"));
    assert_eq!(world.json(&[&lower[..], &["--lower"]].concat())["classification"], "internal");
}

#[test]
fn a_restored_connection_is_off_and_unreviewed() {
    let world = with_servers(World::headless());
    let host = world.serve();
    add_moody(&world, "moody", &[], "0");
    connections(&world, &["review", "moody", "--suggested"]);
    fs::create_dir(world.home().join("vault")).unwrap();
    world.json(&["backup", "folder", "vault"]);
    wait_until("the first backup", || world.json(&["backup"])["lastAt"].is_i64());
    world.json(&["restore-root", "vault"]);
    host.finish().exited(0);

    let _host = world.serve();
    assert_eq!(connections(&world, &[])[0]["unreviewed"], 4);
    world.whittle(&["connections", "call", "moody", "look"]).exited(1);
    assert_eq!(log(&world), "start");
    connections(&world, &["on", "moody"]);
    assert_eq!(connections(&world, &["call", "moody", "look"]), "look is done");
}

#[test]
fn a_bot_is_offered_only_the_connections_that_it_watches() {
    let world = with_servers(World::headless());
    let (model, _host) = (model(&world, []), world.serve());
    for name in ["watched", "other"] {
        add_moody(&world, name, &[], "0");
        connections(&world, &["review", name, "--suggested"]);
    }
    world.json(&["bot", "add", "Keeper", "--watch", "watched"]);
    model.push([Turn::call("other__look", none()), Turn::call("watched__look", none()), Turn::text("Done.")]);
    world.json(&["bot", "run", "Keeper"]);
    let tools = model.chats()[0].body["tools"].to_string();
    assert!(tools.contains("watched__look") && !tools.contains("other__"), "{tools}");
    assert_eq!(log(&world), "start start look");
}

#[test]
fn progress_keeps_only_its_own_call_waiting_and_stop_cancels_it() {
    let world = with_servers(World::headless());
    let (_model, _host) = (model(&world, [Turn::call("moody__hang", json!({ "busy": true }))]), world.serve());
    add_moody(&world, "moody", &[], "0");
    connections(&world, &["review", "moody", "--suggested"]);
    connections(&world, &["edit", "moody", "--timeout", "3"]);
    let _asking = world.start(&["ask", "Work"]);
    wait_until("the model's call", || log(&world).ends_with("hang"));
    let stop = serde_json::from_value(json!({ "conversation": 1 })).unwrap();
    world.client(Channel::User).call::<AskStop>(stop).unwrap();
    wait_until("the server to be told", || log(&world).ends_with("cancelled"));

    let busy = world.start(&["connections", "call", "moody", "hang", r#"{"busy": true}"#]);
    wait_until("the busy call", || log(&world).ends_with("hang"));
    assert!(world.whittle(&["connections", "call", "moody", "hang"]).exited(1).stderr.contains("did not answer"));
    assert!(log(&world).ends_with("cancelled hang hang"), "both are in one session: {}", log(&world));
    connections(&world, &["off", "moody"]);
    assert!(busy.finish().exited(1).stderr.contains("turned off"), "the earlier call outlived its timeout");
}
