//! Each tool of `whittle mcp`, with a person who approves at once.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Stdio},
    thread,
};

use serde_json::{Value, json};
use whittle_api::{
    Subscription,
    commands::{AnswerApprovals, AttendApprovals, ListApprovals},
    wire::Channel,
};
use whittle_e2e::{World, executable};
use whittle_store::{Change, Error};

use super::{
    seed::{BIG, code},
    table::{Column, Job::*, answered},
    whittle,
};

const CLIENT: &str = "Benchmark";
const CHANGED: &str = "app-0";

pub fn time(world: &World, column: &mut Column<'_>) {
    whittle(world, &["clients", "allow", CLIENT]);
    approve_everything(world);
    column.take("mcp: start, and list the tools", Fixed, |_| {
        answered("describe_app", || Server::start(world, &[]).ask("tools/list", json!({})))
    });
    column.take("mcp big: start, and list the tools", Fixed, |_| {
        answered("tasks_update", || Server::start(world, &[BIG]).ask("tools/list", json!({})))
    });

    let mut server = Server::start(world, &[]);
    let entry = &whittle(world, &["search", "topic3"])["hits"][0]["id"];
    let call = |operation, input| json!({ "app": BIG, "operation": operation, "input": input });
    for (job, work, input, expected) in [
        (Grows, "list_apps", json!({}), "Expenses"),
        (Fixed, "describe_app", json!({ "app": BIG }), "minutes"),
        (Fixed, "call, a read", call("tasks.list", json!({ "offset": 5000, "limit": 20 })), "Task 5001"),
        (Fixed, "call, an approved write", call("tasks.update", json!({ "id": 9, "owner": "Bo" })), "Bo"),
        (Fixed, "reference", json!({}), "Table"),
        (Fixed, "read_source", json!({ "app": BIG, "path": "app.tsx" }), "Summarise tasks"),
        (Fixed, "search_library", json!({ "query": "topic3" }), "Note 3"),
        (Fixed, "read_library", json!({ "entry": entry }), "topic3"),
        (Fixed, "start_app", json!({ "name": "Reading" }), "reading-"),
    ] {
        let tool = work.split(',').next().unwrap();
        column.take(&format!("mcp: {work}"), job, |_| answered(expected, || server.tool(tool, &input)));
    }

    let edit = |server: &mut Server, edition| {
        let files = [json!({ "path": "app.tsx", "content": code(edition) })];
        answered("passed", || server.tool("edit_draft", &json!({ "app": CHANGED, "summary": "More", "files": files })))
    };
    column.take("mcp: edit_draft", Fixed, |turn| edit(&mut server, turn));
    column.take("mcp: activate_draft", Fixed, |turn| {
        edit(&mut server, 100 + turn);
        let took = answered("live", || server.tool("activate_draft", &json!({ "app": CHANGED, "summary": "More" })));
        assert_eq!(whittle(world, &["call", CHANGED, "edition"]), 100 + turn);
        took
    });
}

/// Until the host stops.
fn approve_everything(world: &World) {
    let (mut person, changes) = (world.client(Channel::User), Subscription::open(&world.root()).unwrap());
    person.call(AttendApprovals {}).unwrap();
    thread::spawn(move || {
        for _ in changes.filter(|change| *change == Change::Approvals) {
            let approvals = Vec::from_iter(person.call(ListApprovals {})?.iter().map(|approval| approval.id));
            if !approvals.is_empty() {
                person.call(AnswerApprovals { approvals, approve: true, always: None })?;
            }
        }
        Ok::<_, Error>(())
    });
}

struct Server {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    asked: u32,
}

impl Server {
    fn start(world: &World, args: &[&str]) -> Self {
        let mut command = world.command(executable("whittle"));
        let mut process = command.arg("mcp").args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { lines: BufReader::new(process.stdout.take().unwrap()).lines(), process, asked: 0 };
        let client = json!({ "name": CLIENT, "version": "1" });
        server.ask("initialize", json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }));
        server.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    fn send(&mut self, message: Value) {
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.asked += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.asked, "method": method, "params": params }));
        let mut messages = self.lines.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let mut answer = messages.find(|message| message["id"] == self.asked).unwrap();
        assert!(answer["error"].is_null() && answer["result"]["isError"] != true, "{params}: {answer}");
        answer["result"].take()
    }

    fn tool(&mut self, name: &str, input: &Value) -> Value {
        self.ask("tools/call", json!({ "name": name, "arguments": input }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
