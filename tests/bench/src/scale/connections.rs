//! Connections: a mailbox that is a program on the official SDK, and the others over HTTP, each with many tools.

use serde_json::{Value, json};
use whittle_e2e::{Mailbox, World};
use whittle_scripted_model::{Received, Turn};

use super::{
    remote::Remote,
    seed::{ANSWER, SCRIPTED},
    size::{CONNECTIONS, Size},
    table::{Column, Job::*, answered},
    whittle,
};
use crate::figures::timed;

const TOOLS: usize = 40;

pub fn seed(world: &World, remote: &Remote, size: Size) {
    Mailbox::add(world, "mail").deliver("Ana", "Lunch", "Are you free on Friday?");
    let tools = Value::from_iter((0..TOOLS).map(tool));
    remote.tools.answer_with(move |request| answer(request, &tools));
    (1..size.of(CONNECTIONS)).for_each(|number| drop(add(world, remote, &format!("service-{number}"))));
}

/// Gives its tools, reviewed.
fn add(world: &World, remote: &Remote, name: &str) -> Value {
    whittle(world, &["connections", "add", name, "--url", &format!("{}/mcp", remote.tools.origin())]);
    whittle(world, &["connections", "review", name, "--suggested"])
}

/// About a kilobyte, as those of the popular servers are.
fn tool(number: usize) -> Value {
    let field = |name| (name, json!({ "type": "string", "description": format!("Only those whose {name} is this.") }));
    let fields = Value::from_iter(["owner", "label", "state", "since", "until", "order", "page"].map(field));
    json!({
        "name": format!("list_{number}"),
        "description": format!("Lists the records of kind {number}. {}", "They come a page at a time. ".repeat(10)),
        "inputSchema": { "type": "object", "properties": fields },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

fn answer(Received { body, .. }: &Received, tools: &Value) -> Turn {
    let (id, params) = (&body["id"], &body["params"]);
    let (key, value) = match body["method"].as_str().unwrap() {
        _ if id.is_null() => return Turn::raw(202, "text/plain", ""),
        "initialize" => {
            let (version, server) = (&params["protocolVersion"], json!({ "name": "service", "version": "1" }));
            ("result", json!({ "protocolVersion": version, "capabilities": { "tools": {} }, "serverInfo": server }))
        }
        "tools/list" => ("result", json!({ "tools": tools })),
        "tools/call" => {
            let text = format!("{} found nothing", params["name"].as_str().unwrap());
            ("result", json!({ "content": [{ "type": "text", "text": text }] }))
        }
        _ => ("error", json!({ "code": -32601, "message": "There is no such method." })),
    };
    Turn::json(200, json!({ "jsonrpc": "2.0", "id": id, key: value }))
}

pub fn time(world: &World, remote: &Remote, column: &mut Column<'_>) {
    let (size, connections) = (column.size, |args: &[&str]| whittle(world, &[&["connections"], args].concat()));
    column.take("connections", Grows, |_| {
        let (all, took) = timed(|| connections(&[]));
        assert_eq!(all.as_array().unwrap().iter().filter(|it| it["state"] == "ok").count(), size.of(CONNECTIONS));
        took
    });
    for (args, expected) in [
        (&["show", "service-1"][..], "records of kind 39."),
        (&["test", "service-1"], r#""state":"ok""#),
        (&["test", "mail"], r#""state":"ok""#),
        (&["call", "service-1", "list_7"], "list_7 found nothing"),
        (&["call", "mail", "list_messages"], "Lunch"),
    ] {
        column.take(&format!("connections {}", args.join(" ")), Fixed, |_| answered(expected, || connections(args)));
    }
    column.take("connections add, review and remove", Fixed, |_| {
        let (tools, took) = timed(|| add(world, remote, "another"));
        assert_eq!(tools.as_array().unwrap().iter().filter(|tool| tool["access"] == "read").count(), TOOLS);
        took + answered("another", || connections(&["remove", "another"]))
    });
    column.take("ask, which finds a tool and uses it", Fixed, |_| {
        remote.model.push([
            Turn::call("find_tools", json!({ "connection": "service-7", "words": "list_7" })),
            Turn::call("use_tool", json!({ "connection": "service-7", "tool": "list_7" })),
            Turn::text(ANSWER),
        ]);
        let took = answered(ANSWER, || whittle(world, &["ask", "--reader", "--model", SCRIPTED, "What is there?"]));
        let told = remote.model.chats().pop().unwrap().body.to_string();
        assert!(told.contains("records of kind 7.") && told.contains("list_7 found nothing"), "{told}");
        took
    });
}
