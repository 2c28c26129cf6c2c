//! A tool's result as text. What is not text is named, so that a model knows of it and is not sent its bytes.

use serde_json::Value;

use crate::bounded_text;

pub(super) fn text(result: &Value) -> String {
    let parts = result["content"].as_array().map(Vec::as_slice).unwrap_or_default();
    let mut lines: Vec<_> = parts.iter().map(part).collect();
    // A server that gives text gives the same data in it.
    if !result["structuredContent"].is_null() && parts.iter().all(|part| part["type"] != "text") {
        lines.push(result["structuredContent"].to_string());
    }
    let text = lines.join("\n");
    if text.trim().is_empty() { "The tool gave an empty result.".into() } else { text }
}

pub(super) fn bounded(text: &str) -> String {
    bounded_text(text, "Ask for less at a time.").join("\n")
}

fn part(part: &Value) -> String {
    let field = |of: &Value, name: &str| of[name].as_str().unwrap_or_default().to_owned();
    let unshown = |what: &str, of: &Value, data: &str| {
        let kilobytes = (of[data].as_str().map_or(0, str::len) * 3 / 4).div_ceil(1000);
        format!("[{what}, {}, {kilobytes} KB, not shown]", of["mimeType"].as_str().unwrap_or("of unknown type"))
    };
    let resource = &part["resource"];
    match part["type"].as_str().unwrap_or_default() {
        "text" => field(part, "text"),
        "image" => unshown("An image", part, "data"),
        "audio" => unshown("A sound", part, "data"),
        "resource" if resource["text"].is_string() => {
            format!("[{}]\n{}", field(resource, "uri"), field(resource, "text"))
        }
        "resource" => unshown(&field(resource, "uri"), resource, "blob"),
        "resource_link" => {
            format!("[A link to {}: {}] {}", field(part, "name"), field(part, "uri"), field(part, "description"))
        }
        _ => "[Something that Whittle cannot show]".into(),
    }
}
