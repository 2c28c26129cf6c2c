//! The processor time that Whittle takes with bots and schedules on and nothing due.

use std::{collections::HashMap, fs, path::PathBuf, thread, time::Duration};

use serde_json::json;
use whittle_api::Client;
use whittle_e2e::{Mailbox, World};
use whittle_scripted_model::{ScriptedModel, Turn};

use crate::{
    figures::{Row, Unit},
    tasks,
};

/// Long enough for the start, the tray, the sandbox and the first upkeep to be over.
const SETTLED: Duration = Duration::from_secs(15);
const WATCHED: Duration = Duration::from_secs(60);
const TARGET_PERCENT: f64 = 0.1;

pub fn with_bots_on() {
    let (mut world, model) = (World::headless(), ScriptedModel::start([]));
    world.configure(&model.config());
    let mail = Mailbox::add(&world, "Mail");
    for (number, cadence) in ["30 minutes", "hourly", "1 week"].into_iter().enumerate() {
        tasks::install(&world, number);
        world.json(&["automations", "set", &tasks::id(number), "list", cadence, "--input", r#"{"after": 0}"#]);
        world.json(&["bot", "add", &format!("Bot {number}"), "--watch", &tasks::id(number), "--watch", "Mail", "--on"]);
    }
    world.json(&["bot", "add", "Inbox", "--watch", "Mail", "--on"]);
    // A check-in leaves the mail server running, and an item in Needs you.
    let check_in = |world: &World, bot: &str| {
        let (title, id) = (format!("Answer {bot}"), mail.deliver("ada@example.com", bot, "By Friday, please."));
        let raise = Turn::call("raise_item", json!({ "title": title, "why": "Ada waits.", "source": "Mail" }));
        model.push([Turn::call("mail__read_message", json!({ "id": id })), raise, Turn::text("That is all.")]);
        assert_eq!(world.json(&["bot", "run", bot])["raised"], 1);
    };
    Client::stop(&world.root()).unwrap();
    let host = world.serve();
    check_in(&world, "Inbox");
    measure(&world, "Idle CPU, no window", host.pid());
    Client::stop(&world.root()).unwrap();

    world.add_display();
    let host = world.start(&[]);
    world.wait_for_window("Whittle");
    check_in(&world, "Bot 0");
    measure(&world, "Idle CPU, window open", host.pid());
    assert_eq!(model.chats().len(), 6, "no bot went to the model by itself");
}

fn measure(world: &World, work: &str, pid: u32) {
    thread::sleep(SETTLED);
    let before = nanoseconds(pid);
    thread::sleep(WATCHED);
    let used: u64 = nanoseconds(pid).iter().map(|(thread, now)| now - before.get(thread).unwrap_or(&0)).sum();
    let all = world.json(&["automations"]);
    assert!(all.as_array().unwrap().iter().all(|it| it["state"] == "on" && it["status"] == "not_run"), "{all}");
    let bots = world.json(&["bot"]);
    assert_eq!(bots.as_array().unwrap().iter().filter(|bot| bot["next"].is_i64()).count(), 4, "{bots}");
    let whittle = used as f64 / WATCHED.as_nanos() as f64 * 100.0;
    Row { work, unit: Unit::Percent, whittle, peers: &[], target: TARGET_PERCENT }.print();
}

/// For each thread of a process and of all that it started. The process's own total counts only in steps of 10 ms.
fn nanoseconds(pid: u32) -> HashMap<PathBuf, u64> {
    let mut all = HashMap::new();
    for thread in fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten().map(|entry| entry.path()) {
        let Ok(figures) = fs::read_to_string(thread.join("schedstat")) else { continue };
        for child in fs::read_to_string(thread.join("children")).unwrap_or_default().split_whitespace() {
            all.extend(nanoseconds(child.parse().unwrap()));
        }
        all.insert(thread, figures.split(' ').next().unwrap().parse().unwrap());
    }
    all
}
