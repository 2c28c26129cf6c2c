//! Traces and Costs with 100,000 runs, over the socket and in the window.

use rusqlite::Connection;
use serde_json::{Value, json};
use whittle_api::{
    Client,
    commands::{ListTraces, ReportCosts},
    wire::Channel,
};
use whittle_e2e::{Window, World};

use crate::figures::{Row, Unit, in_turns, median, timed};

const TARGET: f64 = 100.0;

pub fn with_many_runs() {
    let mut world = World::headless();
    world.json(&["traces"]);
    Client::stop(&world.root()).unwrap();
    fill(&Connection::open(world.root().database()).unwrap(), 100_000);
    // Each with the number of runs on its first page. A search that finds nothing has to read every run.
    let filters = [
        ("no filter", json!({}), 50),
        ("by kind", json!({ "kind": "ask" }), 50),
        ("by app", json!({ "app": "app-7" }), 50),
        ("problems", json!({ "problems": true }), 50),
        ("text, found", json!({ "text": "on food" }), 50),
        ("text, not found", json!({ "text": "rhubarb" }), 0),
        ("accents, not found", json!({ "text": "épinard" }), 0),
        ("all four", json!({ "kind": "ask", "app": "app-7", "problems": true, "text": "rhubarb" }), 0),
    ];

    let host = world.serve();
    let mut client = world.client(Channel::User);
    for (name, filter, count) in &filters {
        let mut list = || {
            let filter = serde_json::from_value(filter.clone()).unwrap();
            let (page, took) = timed(|| client.call(ListTraces { filter, before: None, limit: None }).unwrap());
            assert_eq!(page.runs.len(), *count, "{name}");
            took
        };
        print(&format!("Traces by socket, {name}"), in_turns(9, 1, [&mut list])[0]);
    }
    let mut report = || {
        let (report, took) = timed(|| client.call(ReportCosts { days: 30 }).unwrap());
        assert!(report.total.calls > 10_000);
        took
    };
    print("Costs by socket, 30 days", in_turns(9, 1, [&mut report])[0]);
    Client::stop(&world.root()).unwrap();
    host.finish();

    world.add_display();
    let window = world.open_window();
    window.wait_for_text("Today");
    let traces = |filter: &Value, count| {
        let pair = |(key, value): (&String, &Value)| format!("{key}={}", value.as_str().unwrap_or("1"));
        let query: Vec<_> = filter.as_object().unwrap().iter().map(pair).collect();
        (format!("#/agents/traces?{}", query.join("&")), if count > 0 { ".run-list a" } else { ".traces .empty" })
    };
    for (name, filter, count) in &filters {
        let (address, shown) = traces(filter, *count);
        print(&format!("Traces in window, {name}"), median((0..5).map(|_| opened(&window, &address, shown))));
    }
    print("Costs in window, 30 days", median((0..5).map(|_| opened(&window, "#/agents/costs", ".cost-periods"))));
}

/// The ledger must be empty.
pub fn fill(db: &Connection, runs: usize) {
    db.execute_batch(&format!("create temp table wanted as select {runs} as total; {}", include_str!("ledger.sql")))
        .unwrap();
}

fn print(work: &str, whittle: f64) {
    Row { work, unit: Unit::Milliseconds, whittle, peers: &[], target: TARGET }.print();
}

/// From Today to the frame that holds `shown`. The page is loaded afresh, so no answer is at hand.
fn opened(window: &Window<'_>, address: &str, shown: &str) -> f64 {
    window.script("location.hash = '#/today'; window.stale = true; setTimeout(() => location.reload(), 50)");
    std::thread::sleep(std::time::Duration::from_secs(2));
    window.wait_for_text("Today");
    let script = format!(
        "if (window.stale) throw 'not reloaded';
         const frame = () => new Promise(requestAnimationFrame), start = performance.now();
         location.hash = {address:?};
         while (!document.querySelector({shown:?})) await frame();
         await new Promise((painted) => setTimeout(painted));
         return performance.now() - start"
    );
    let took = window.script(&script);
    took.as_f64().unwrap_or_else(|| panic!("{address}: {took}"))
}
