//! What follows the files in the first message of a change, made from source and the person's words alone.

use whittle_apps::Source;

use crate::{AppChange, ChangeMessage};

/// `answered` is how many of the requests the draft has been edited for.
pub fn brief(change: &AppChange, answered: usize, live: &Source, schema: &str, draft: &Source) -> String {
    let applied: Vec<_> = migrations(live).map(|(path, _)| path).collect();
    let mut parts = vec![format!("<schema of=\"the live release\">\n{}\n</schema>", schema.trim())];
    let seeds: Vec<_> = migrations(live).flat_map(|(_, sql)| seeds(sql)).collect();
    if !seeds.is_empty() {
        let seeds = seeds.join(";\n");
        parts.push(format!("Applied migrations inserted these rows, so examples start with them:\n{seeds};"));
    }
    let next = migrations(draft).chain(migrations(live)).filter_map(|(path, _)| number(path)).max().unwrap_or(0) + 1;
    let applied = if applied.is_empty() { "none".into() } else { applied.join(", ") };
    parts.push(format!("Applied migrations: {applied}. The next is migrations/{next:03}_name.sql."));
    if draft != live {
        let text = "The files above are a draft that is not live yet. Keep what it already changes. Any migration \
                    among them is not applied, so edit that one where you can, rather than add the next.";
        parts.push(text.into());
    }
    let (earlier, new) = change.requests.split_at(answered);
    parts.extend(earlier.iter().map(|message| format!("The draft was made for this request: {}", said(message))));
    if !change.summaries.is_empty() {
        parts.push(format!("You have told the person: {}", change.summaries.join(" ")));
    }
    parts.extend(change.work.recalled());
    parts.extend(new.iter().map(|message| format!("The request: {}", said(message))));
    parts.join("\n\n")
}

pub fn said(message: &ChangeMessage) -> String {
    let pointed = message.pointed.iter().map(|pointed| format!("\nThey point at {}.", pointed.described()));
    let error = message.outline.iter().map(|outline| format!("\nThe error, without their values: {outline}"));
    message.request.clone() + &pointed.chain(error).collect::<String>()
}

pub fn migrations(source: &Source) -> impl Iterator<Item = (&str, &str)> {
    source.files().filter(|(path, _)| path.starts_with("migrations/") && path.ends_with(".sql"))
}

fn number(path: &str) -> Option<u64> {
    path.strip_prefix("migrations/")?.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
}

/// The statements that insert rows of their own, which the schema does not show.
fn seeds(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(";\n").map(|statement| statement.trim().trim_end_matches(';')).filter(|statement| {
        let code = statement.lines().filter(|line| !line.trim_start().starts_with("--"));
        let code = code.collect::<Vec<_>>().join(" ").to_lowercase();
        code.trim_start().starts_with("insert") && code.contains("values") && !code.contains("new.")
    })
}
