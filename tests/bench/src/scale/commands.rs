//! The commands that need nothing made ready for them.

use whittle_e2e::World;

use super::{
    seed::{ANSWER, BIG, GRID, LONG, OLD},
    size::*,
    table::{Column, Job, Job::*, answered},
    whittle,
};
use crate::figures::timed;

/// What the answer must be.
#[derive(Clone, Copy)]
enum Answer {
    /// JSON with this in it.
    Has(&'static str),
    /// A list of as many as the size has of this amount.
    Lists(usize),
}
use Answer::*;

/// `{turn}` stands for the number of the sample. Reads come first, while the amounts are as they were seeded.
#[rustfmt::skip]
const COMMANDS: &[(Job, &[&str], Answer)] = &[
    (Fixed, &["status"], Has(r#""running":true"#)),
    (Grows, &["today"], Has("Send report")),
    (Grows, &["today", "--project", "project-1"], Has(r#""sentence""#)),
    (Grows, &["needs"], Has("Pay invoice 1\"")),
    (Grows, &["systems"], Has("Automations")),
    (Grows, &["doctor"], Has("App big")),
    (Grows, &["apps"], Has("Tasks of big")),
    (Fixed, &["page", "app-0"], Has("Task number 1\"")),
    (Fixed, &["page", BIG], Has("Task number 1\"")),
    (Fixed, &["call", BIG, "list", r#"{"after":5000}"#], Has("Task 5020")),
    (Fixed, &["sql", BIG, "select title from tasks where id = 5000"], Has("Task 5000")),
    (Grows, &["sql", BIG, "select max(minutes) as most from tasks"], Has(r#""most":89"#)),
    (Grows, &["releases", OLD], Lists(RELEASES)),
    (Grows, &["snapshots", OLD], Has("daily")),
    (Grows, &["prune"], Has(r#""deleted":false"#)),
    (Fixed, &["grants", OLD], Has(r#""permissions":[]"#)),
    (Fixed, &["field", "list", BIG], Has("Minutes")),
    (Fixed, &["conversations"], Has("food in week 1?")),
    (Grows, &["conversations", "list", "rhubarb"], Has("[]")),
    (Grows, &["conversations", "show", LONG], Has("groceries in week 2?")),
    (Fixed, &["memory"], Has("Likes tea number 1")),
    (Fixed, &["traces"], Has("Variant 2, input 1")),
    (Fixed, &["traces", "--kind", "schedule"], Has("every feed")),
    (Fixed, &["traces", "--app", "app-3"], Has("entries.update")),
    (Fixed, &["traces", "--problems"], Has("feeds.test")),
    (Grows, &["traces", "--project", "project-1"], Has(r#""runs":[]"#)),
    (Grows, &["traces", "--search", "rhubarb"], Has(r#""runs":[]"#)),
    (Fixed, &["traces", "show", "400"], Has("entries.list")),
    (Grows, &["traces", "settings"], Has("2000000")),
    (Fixed, &["friction"], Has(r#""days":7"#)),
    (Fixed, &["costs"], Has("model-4")),
    (Fixed, &["budget"], Has("estimated")),
    (Fixed, &["approvals"], Has("[]")),
    (Grows, &["bot"], Lists(BOTS)),
    (Fixed, &["bot", "show", "Bot 1"], Has("Nothing was raised")),
    (Fixed, &["bot", "history", "Bot 1"], Has("Nothing was raised")),
    (Grows, &["items"], Has("Pay invoice 1\"")),
    (Fixed, &["items", "show", "1"], Has("Pay invoice")),
    (Grows, &["items", "hidden"], Has("Pay invoice 2\"")),
    (Grows, &["tasks"], Has("Pay invoice 10\"")),
    (Grows, &["automations"], Lists(SCHEDULES)),
    (Fixed, &["automations", "history", "1"], Has("succeeded")),
    (Grows, &["workflow", "list"], Lists(WORKFLOWS)),
    (Fixed, &["workflow", "runs", "Workflow 1"], Has("succeeded")),
    (Fixed, &["lessons"], Has("as in case 1.")),
    (Grows, &["commitments"], Has("Send report 50\"")),
    (Grows, &["commitments", "--done"], Has("Send report 1\"")),
    (Grows, &["week"], Has("overdue")),
    (Grows, &["inbox"], Has("idea 50\"")),
    (Grows, &["inbox", "--filed"], Has("idea 1\"")),
    (Grows, &["projects"], Lists(PROJECTS)),
    (Fixed, &["project", "show", "project-1"], Has("First")),
    (Grows, &["skills"], Lists(SKILLS)),
    (Fixed, &["skills", "show", "skill-1"], Has("Does job 1.")),
    (Grows, &["library"], Has("notes")),
    (Fixed, &["library", "entries", "notes"], Has("Note 0")),
    (Grows, &["library", "index"], Has(r#""read":0"#)),
    (Fixed, &["search", "topic7"], Has("Note 7")),
    (Grows, &["search", "the"], Has("Note ")),
    (Grows, &["search", "th*"], Has("Note ")),
    (Grows, &["lab", "list"], Lists(EXPERIMENTS)),
    (Fixed, &["lab", "show", "Experiment 1"], Has("Be warm.")),
    (Grows, &["lab", "results", GRID], Has("names it")),

    (Fixed, &["call", BIG, "tasks.update", r#"{"id":{turn},"owner":"Ada {turn}"}"#], Has("Ada {turn}")),
    (Fixed, &["capture", "-c", "internal", "Thought {turn}"], Has("Thought {turn}")),
    (Fixed, &["commitments", "add", "Ring {turn} on Friday"], Has("Ring {turn}")),
    (Fixed, &["memory", "add", "Has {turn} cats"], Has("Has {turn} cats")),
    (Fixed, &["ask", "And in March?"], Has(ANSWER)),
    (Fixed, &["ask", "--conversation", LONG, "And in March?"], Has(ANSWER)),
    (Fixed, &["bot", "run", "Bot {turn}"], Has(r#""outcome":"quiet""#)),
    (Fixed, &["automations", "run", "1"], Has("succeeded")),
    (Fixed, &["workflow", "run", "Workflow 1"], Has("Task number 20 (Person 6)")),
    (Fixed, &["lab", "run", "Experiment 1"], Has("names it")),
];

pub fn time(world: &World, column: &mut Column<'_>) {
    let size = column.size;
    for &(job, args, answer) in COMMANDS {
        column.take(&args.join(" ").replace("{turn}", "N"), job, |turn| {
            let filled = |text: &str| text.replace("{turn}", &turn.to_string());
            let args = Vec::from_iter(args.iter().map(|arg| filled(arg)));
            let run = || whittle(world, &Vec::from_iter(args.iter().map(String::as_str)));
            match answer {
                Has(text) => answered(&filled(text), run),
                Lists(amount) => {
                    let (all, took) = timed(run);
                    assert_eq!(all.as_array().unwrap().len(), size.of(amount), "{args:?}");
                    took
                }
            }
        });
    }
}
