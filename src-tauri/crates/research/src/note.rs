//! An entry as the Markdown that the library keeps.

use jiff::Timestamp;
use whittle_web::quote;

use crate::FeedEntry;

/// In bytes. Only markup that is nested to swell comes near it.
const LONGEST: usize = 2 << 20;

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
    // A JSON string is a YAML one.
    let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}\n", serde_json::json!(value?))));
    let text = whittle_documents::markdown_of(html, quote::visible);
    format!("---\n{}---\n\n{}\n", String::from_iter(facts), &text[..text.floor_char_boundary(LONGEST)])
}
