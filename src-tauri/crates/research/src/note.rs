//! An entry as the Markdown that the library keeps. Its words stay words: none becomes a tag, an image or a wiki link.

use jiff::Timestamp;
use whittle_web::{html, quote};

use crate::FeedEntry;

const FENCE: &str = "```";

pub(crate) fn markdown(entry: &FeedEntry, feed: Option<&str>, html: &str) -> String {
    let published =
        entry.published.and_then(|at| Timestamp::from_millisecond(at).ok()).map(|at| at.strftime("%F").to_string());
    let facts = [
        ("title", Some(entry.title.as_str())),
        ("feed", feed),
        ("author", entry.author.as_deref()),
        ("published", published.as_deref()),
        ("source", entry.link.as_deref()),
    ];
    let mut note = String::from("---\n");
    // A JSON string is a YAML one.
    note.extend(facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", serde_json::json!(value?)))));
    note += "---\n";
    let text = quote::visible(&html::text(html));
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line == FENCE {
            let code = Vec::from_iter(lines.by_ref().take_while(|line| *line != FENCE)).join("\n");
            // Longer than any that the code holds, so none can end it early.
            let fence = "`".repeat(code.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            note += &format!("\n{fence}\n{code}\n{fence}\n");
        } else {
            note += &format!("\n{}\n", inert(line.trim()));
        }
    }
    note
}

fn inert(line: &str) -> String {
    let mut inert = String::with_capacity(line.len());
    let parts: Vec<_> = line.split('`').collect();
    for (at, part) in parts.iter().enumerate() {
        let is_code = at % 2 == 1 && at + 1 < parts.len() && !part.is_empty();
        if is_code {
            // Two spans that touch would be read as one with a longer fence.
            inert += &format!("{}`{part}`", if inert.ends_with('`') { " " } else { "" });
            continue;
        }
        for character in part.chars() {
            inert.extend(r"\<[*_~".contains(character).then_some('\\'));
            inert.push(character);
        }
    }
    inert
}
