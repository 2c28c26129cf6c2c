//! An entry as the Markdown that the library keeps. Its words stay words: none becomes a tag, an image or a link.

use jiff::Timestamp;
use whittle_web::{html, quote};

use crate::FeedEntry;

const FENCE: &str = "```";

pub(crate) fn markdown(entry: &FeedEntry, feed: Option<&str>, html: &str) -> String {
    let published = entry.published.and_then(|at| Timestamp::from_millisecond(at).ok()).map(|at| at.to_string());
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
    let (text, mut in_code) = (quote::visible(&html::text(html)), false);
    for line in text.lines() {
        // Code is indented and not fenced, as no line of it can then end it early.
        if line == FENCE {
            in_code = !in_code;
            note += if in_code { "\n" } else { "" };
        } else if in_code {
            note += &format!("    {line}\n");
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
