//! Stand-ins, beside the real servers and the real app that they stand for.

use std::fs;

use serde_json::{Value, json};
use whittle_api::{Command, commands::*, wire::Channel};
use whittle_e2e::{Ended, Running, World, repository};
use whittle_scripted_model::{ScriptedModel, Turn};
use whittle_store::Result;

use crate::{
    claude_code::scene::{CLAUDE, isolated},
    fixtures::{install_plants, model, node, plant_names, plants},
    mcp::sdk::{NAME, Sdk},
};

const FILE: &str = "root/lab/trial/experiment.toml";
const SERVERS: &str = r#"{ connection = "Everything" }, { connection = "files" }"#;

fn call<C: Command>(world: &World, mut args: Value) -> Result<Value> {
    args["experiment"] =
        world.client(Channel::User).call(ListExperiments { project: None }).map(|all| json!(all[0].id))?;
    Ok(json!(world.client(Channel::User).call::<C>(serde_json::from_value(args).unwrap())?))
}

/// Adds one of npm's servers, which leaves a line in `started` whenever it starts. Gives its command.
fn connect(world: &World, name: &str, server: &str, argument: &str) -> [String; 3] {
    let script = repository().join(format!("node_modules/@modelcontextprotocol/server-{server}/dist/index.js"));
    let command = [node().to_str().unwrap(), script.to_str().unwrap(), argument].map(String::from);
    let add = ["connections", "add", name, "--", "sh", "-c", r#"echo >> started; exec "$@""#, "sh"];
    world.json(&add.into_iter().chain(command.iter().map(String::as_str)).collect::<Vec<_>>());
    world.json(&["connections", "review", name, "--suggested"]);
    command
}

fn connect_both(world: &World) -> [[String; 3]; 2] {
    world.write("docs/jam.txt", "Quince jelly");
    [connect(world, "Everything", "everything", "stdio"), connect(world, "Files", "filesystem", "docs")]
}

fn source(model: &str, stand_ins: &str) -> String {
    format!(
        "mode = 'agent'\nartifact = 'rule'\nmodels = ['{model}']\ninputs = ['Go on']\nstand_ins = [{stand_ins}]\n\
         variants = [{{ name = 'baseline', text = 'Be brief.' }}]\n\
         checks = [{{ name = 'ends', kind = 'text_matches', pattern = 'Done' }}]\n"
    )
}

fn with_experiment(stand_ins: &str) -> (World, ScriptedModel, Running) {
    let world = World::headless();
    let (model, host) = (model(&world, []), world.serve());
    world
        .client(Channel::User)
        .call::<CreateExperiment>(serde_json::from_value(json!({ "name": "trial" })).unwrap())
        .unwrap();
    world.write(FILE, &source("lab:scripted", stand_ins));
    (world, model, host)
}

/// One reply makes all the calls.
fn script(calls: &[(&str, Value)]) -> Vec<Turn> {
    let first = calls.first().map(|(tool, input)| Turn::call(tool, input.clone()));
    let all =
        first.map(|first| calls[1..].iter().fold(first, |turn, (tool, input)| turn.and_call(tool, input.clone())));
    all.into_iter().chain([Turn::text("Done.")]).collect()
}

fn start(world: &World, file: &str) -> Ended {
    world.whittle(&["lab", "run", file])
}

/// Gives what the model was told of each call.
#[track_caller]
fn run(world: &World, model: &ScriptedModel, file: &str, calls: &[(&str, Value)]) -> Vec<String> {
    model.push(script(calls));
    start(world, file).exited(0);
    assert_eq!(model.turns_left(), 0);
    let body = model.chats().pop().unwrap().body;
    let results = body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
    results.map(|message| message["content"].as_str().unwrap().into()).collect()
}

/// The servers' tools in the latest request.
fn offered(model: &ScriptedModel) -> Vec<Value> {
    let tools = model.chats().pop().unwrap().body["tools"].take();
    let functions = tools.as_array().unwrap().iter().map(|tool| tool["function"].clone());
    functions.filter(|tool| tool["name"].as_str().unwrap().contains("__")).collect()
}

fn named<'a>(tools: &'a Value, name: &str) -> &'a Value {
    tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap_or(&Value::Null)
}

#[test]
fn a_stand_in_has_the_real_servers_tools_and_refuses_what_they_refuse_without_starting_them() {
    let (world, model, _host) = with_experiment(SERVERS);
    let commands = connect_both(&world);
    model.push(script(&[]));
    world.whittle(&["ask", "Go on"]).exited(0);
    let in_ask = offered(&model);
    world.whittle(&["stop"]);
    fs::remove_file(world.home().join("started")).unwrap();
    let _host = world.serve();

    let (jam, new) = (world.home().join("docs/jam.txt"), world.home().join("docs/new.txt"));
    let calls = [
        ("everything__get-sum", json!({ "a": 1, "b": 2.5 })),
        ("everything__get-sum", json!({ "a": 1, "b": "2" })),
        ("everything__echo", json!({})),
        ("everything__get-structured-content", json!({ "location": "Atlantis" })),
        ("everything__get-resource-links", json!({ "count": 11 })),
        ("everything__get-resource-links", json!({})),
        ("files__read_text_file", json!({ "path": jam, "head": 1 })),
        ("files__read_text_file", json!({ "path": jam, "head": null })),
        ("files__read_multiple_files", json!({ "paths": [] })),
        ("files__edit_file", json!({ "path": jam, "edits": [{ "oldText": "Quince" }] })),
        ("files__write_file", json!({ "path": new, "content": "Sugar" })),
    ];
    let told = run(&world, &model, FILE, &calls);
    assert!(in_ask.len() > 20);
    assert_eq!(offered(&model), in_ask);
    assert!(!world.home().join("started").exists() && !new.exists());
    assert_eq!(told[6], "Nothing was found.");
    assert_eq!(told[10], json!({ "ok": true, "id": 9001, "path": new, "content": "Sugar" }).to_string());

    for (server, command) in ["everything", "files"].into_iter().zip(commands) {
        let mut real = Sdk::of(&world, NAME, false, command);
        let file = call::<SaveToolList>(&world, json!({ "standIn": { "connection": server } })).unwrap();
        let saved = call::<GetFixture>(&world, json!({ "name": file })).unwrap();
        let saved: Value = serde_json::from_str(saved["text"].as_str().unwrap()).unwrap();
        for tool in real.tools().as_array().unwrap() {
            let ours = named(&saved["tools"], tool["name"].as_str().unwrap());
            for part in ["description", "inputSchema", "outputSchema"] {
                assert_eq!(ours[part], tool[part], "{part} of {}", tool["name"]);
            }
        }
        for ((name, input), told) in calls.iter().zip(&told) {
            let Some(tool) = name.strip_prefix(&format!("{server}__")) else { continue };
            let id = real.begin(tool, input.clone());
            let real = real.event(&format!("reply {id}"));
            assert_eq!(
                told.starts_with("Invalid arguments"),
                real["isError"] == true,
                "{name} {input}: {told}, and {real}"
            );
        }
    }
}

#[test]
fn an_apps_stand_in_has_the_tools_of_whittle_mcp_and_answers_in_its_shapes_without_its_data() {
    let (world, model, _host) = with_experiment(r#"{ app = "plants" }"#);
    install_plants(&world);
    let real_row = world.json(&["call", "plants", "plants.create", r#"{"name": "Mandrake"}"#]);
    let calls = [
        ("whittle-plants__plants_create", json!({ "name": "Mandrake" })),
        ("whittle-plants__plants_list", json!({ "limit": null })),
        ("whittle-plants__plants_update", json!({ "id": 1, "room": "Study" })),
        ("whittle-plants__plants_create", json!({ "name": "Fern", "room": "Attic" })),
        ("whittle-plants__water", json!({ "id": 1 })),
    ];
    let told = run(&world, &model, FILE, &calls);
    let mut row: Value = serde_json::from_str(&told[0]).unwrap();
    assert_eq!(std::mem::replace(&mut row["id"], real_row["id"].clone()), 9001);
    assert_eq!(row, real_row);
    assert_eq!(told[1..3], ["[]", r#"{"id":1,"room":"Study"}"#]);
    assert!(told[3].contains("room must be one of"), "{}", told[3]);
    assert_eq!(plant_names(&world), json!([{ "name": "Mandrake" }]));
    assert_eq!(world.json(&["sql", "plants", "select * from waterings"]), json!([]));

    let as_offered = |tool: &Value| {
        let name = format!("whittle-plants__{}", tool["name"].as_str().unwrap());
        [name.into(), tool["description"].clone(), tool["inputSchema"].clone()]
    };
    let real: Vec<_> =
        Sdk::start(&world, NAME, false, &["plants"]).tools().as_array().unwrap().iter().map(as_offered).collect();
    let ours = offered(&model).into_iter().map(|tool| ["name", "description", "parameters"].map(|it| tool[it].clone()));
    assert_eq!((ours.collect::<Vec<_>>(), real.len()), (real, 11));
}

#[test]
fn a_fixture_and_a_saved_tool_list_carry_an_experiment_to_a_machine_without_the_connection() {
    let (world, _model, _host) = with_experiment(r#"{ connection = "files" }"#);
    connect_both(&world);
    world.json(&["connections", "review", "Files", "--off", "move_file"]);
    let files = json!({ "connection": "files" });
    let name = call::<StartFixture>(&world, json!({ "standIn": files, "tool": "files__read_text_file" })).unwrap();
    assert_eq!(name, "tools/files/read_text_file.toml");
    let fixture = "root/lab/trial/fixtures/tools/files/read_text_file.toml";
    assert!(fs::read_to_string(world.home().join(fixture)).unwrap().contains(r#"# when = { path = "" }"#));
    world.write(fixture, "[[answer]]\nwhen = { path = 'jam.txt' }\ntext = 'Plum jam'");
    call::<StartFixture>(&world, json!({ "standIn": files, "tool": "read_text_file" })).unwrap();
    for _ in 0..2 {
        call::<SaveToolList>(&world, json!({ "standIn": files })).unwrap();
    }

    let offers = call::<ListStandIns>(&world, json!({})).unwrap();
    assert_eq!([&offers[0]["title"], &offers[0]["isChosen"]], [&json!("Everything"), &json!(false)]);
    let detail = call::<GetStandIn>(&world, json!({ "standIn": offers[1]["standIn"] })).unwrap();
    assert!(offers[1]["isChosen"] == true && detail["isSaved"] == true && detail["problem"].is_null());
    let read = named(&detail["tools"], "files__read_text_file");
    assert!(read["write"] == false && read["fixture"] == name && read["answers"] == 1, "{read}");
    assert_eq!(named(&detail["tools"], "files__write_file")["write"], true);
    assert!(named(&detail["tools"], "files__move_file").is_null());

    let other = World::headless();
    let (model, _other_host) = (model(&other, []), other.serve());
    Running::start(other.command("cp").arg("-r").arg(world.home().join("root/lab/trial")).arg(".")).finish().exited(0);
    let told = run(&other, &model, "trial/experiment.toml", &[("files__read_text_file", json!({ "path": "jam.txt" }))]);
    assert_eq!(told, ["Plum jam"]);
    assert_eq!(offered(&model).len(), detail["tools"].as_array().unwrap().len());

    other.write("trial/fixtures/tools/files/write_file.toml", "[[answer]]\nwhen = { paht = 'a' }\ntext = ''");
    assert!(start(&other, "trial/experiment.toml").stderr.contains("fixtures/tools/files/write_file.toml:2: "));
    fs::remove_file(other.home().join("trial/fixtures/tools/files/tools.json")).unwrap();
    assert!(start(&other, "trial/experiment.toml").stderr.contains("does not know the tools of the connection files"));
    assert_eq!(model.chats().len(), 2);
}

#[test]
fn what_is_off_or_more_private_than_the_experiment_reaches_no_model_whatever_list_was_saved() {
    let (world, model, _host) = with_experiment(r#"{ connection = "files" }"#);
    connect_both(&world);
    let files = json!({ "standIn": { "connection": "files" } });
    call::<SaveToolList>(&world, files.clone()).unwrap();
    world.json(&["connections", "review", "Files", "--off", "move_file"]);
    run(&world, &model, FILE, &[]);
    assert!(named(&offered(&model).into(), "files__move_file").is_null());

    let refused = |why: &str| {
        let ended = start(&world, FILE);
        assert!(ended.stderr.contains(why), "{}", ended.stderr);
        assert_eq!(model.chats().len(), 1);
    };
    world.json(&["connections", "edit", "Files", "--classification", "private_sensitive"]);
    refused("are private, and this experiment is internal");
    assert!(call::<SaveToolList>(&world, files).unwrap_err().message.contains("Make the experiment private"));
    world.json(&["connections", "off", "Files"]);
    refused("Files is turned off");
    world.json(&["install", &plants(), "--classification", "private_sensitive"]);
    world.write(FILE, &source("lab:scripted", r#"{ app = "plants" }"#));
    refused("The tools of the app plants are private,");
}

#[test]
fn claude_code_sees_stand_ins_as_it_sees_the_real_servers() {
    isolated(|scene| {
        scene.host = Some(scene.world.serve());
        let (world, model) = (&scene.world, &scene.model);
        let [everything, files] =
            connect_both(world).map(|[command, args @ ..]| json!({ "command": command, "args": args }));
        let servers = || {
            let tools = model.chats().pop().unwrap().body["tools"].take();
            let is_served = |tool: &&Value| tool["name"].as_str().unwrap().starts_with("mcp__Files__");
            let tools = tools.as_array().unwrap().iter().filter(is_served);
            tools.map(|tool| ["name", "description", "input_schema"].map(|it| tool[it].clone())).collect::<Vec<_>>()
        };
        let config = json!({ "mcpServers": { "Everything": everything, "Files": files } }).to_string();
        model.push(script(&[]));
        let mut claude = world.command("real");
        claude.args(["-p", "Go on", "--tools", "", "--strict-mcp-config", "--mcp-config", &config]);
        assert!(claude.env("ENABLE_TOOL_SEARCH", "false").output().unwrap().status.success());
        let real = servers();

        let new = world.home().join("docs/new.txt");
        world.write(
            "trial/experiment.toml",
            &format!("classification = 'internal'\n{}", source(CLAUDE, r#"{ connection = "Files" }"#)),
        );
        model.push(script(&[("mcp__Files__write_file", json!({ "path": new, "content": "Sugar" }))]));
        world.whittle(&["lab", "run", "trial/experiment.toml", "--yes"]).exited(0);
        assert!(real.len() > 10);
        assert_eq!(servers(), real);
        assert!(scene.sent().contains("9001") && !new.exists());
    });
}
