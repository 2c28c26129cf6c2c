//! HTML, read as a stream of tags. Only those that are listed here become elements, and no attribute is copied.

use html5gum::{StartTag, Token, Tokenizer, naive_next_state};

use crate::{Kind, builder::Builder, tree::Align};

/// Left out, with all that is in them.
const SKIPPED: [&str; 15] = [
    "script",
    "style",
    "template",
    "svg",
    "noscript",
    "iframe",
    "select",
    "button",
    "textarea",
    "nav",
    "title",
    "rt",
    "rp",
    "noembed",
    "annotation",
];
/// Blocks that have no look of their own.
const EDGES: [&str; 16] = [
    "div", "section", "article", "main", "header", "footer", "aside", "figure", "details", "address", "form",
    "fieldset", "center", "dl", "body", "p",
];
const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
const CELLS: [&str; 2] = ["td", "th"];
/// The parts of a ruby note, which are the only ones left out that need no end tag.
const READINGS: [&str; 2] = ["rt", "rp"];

pub(crate) fn read(html: &str, out: &mut Builder) {
    let mut tokens = Tokenizer::new(html);
    // The element that is being left out, and how many of its name are open.
    let mut skipped: Option<(String, usize)> = None;
    while let Some(Ok(token)) = tokens.next()
        && !out.is_full()
    {
        if skipped.as_ref().is_some_and(|(name, _)| READINGS.contains(&&**name)) && ends_reading(&token) {
            skipped = None;
        }
        match token {
            Token::StartTag(tag) => {
                // In a book's XHTML, `<title/>` and `<script/>` are whole.
                if let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing) {
                    tokens.set_state(state);
                }
                let name = String::from_utf8_lossy(&tag.name);
                match &mut skipped {
                    // A book's cover is a picture within a drawing.
                    Some(_) if name == "image" => out.picture(&attribute(&tag, "xlink:href"), "", None),
                    Some((left_out, open)) => *open += usize::from(*left_out == name && !tag.self_closing),
                    None if SKIPPED.contains(&&*name) => skipped = (!tag.self_closing).then(|| (name.into(), 1)),
                    None => open(&name, &tag, out),
                }
            }
            Token::EndTag(tag) => match (&mut skipped, String::from_utf8_lossy(&tag.name)) {
                (Some((left_out, 1)), name) if *left_out == name => skipped = None,
                (Some((left_out, open)), name) => *open -= usize::from(*left_out == name),
                (None, name) => close(&name, out),
            },
            Token::String(text) => match (&skipped, String::from_utf8_lossy(&text)) {
                (Some((name, _)), text) if name == "title" => drop(out.document.title.get_or_insert(text.into())),
                (Some(_), _) => {}
                (None, text) if out.is_in("pre") => out.verbatim(&text),
                (None, text) => out.words(&text),
            },
            _ => {}
        }
    }
}

/// The next part of its ruby does, and so does the edge of the ruby or of a block.
fn ends_reading(token: &Token) -> bool {
    let name = match token {
        Token::StartTag(tag) => String::from_utf8_lossy(&tag.name),
        Token::EndTag(tag) => String::from_utf8_lossy(&tag.name),
        _ => return false,
    };
    [&READINGS[..], &["ruby", "rb", "rtc", "tr"], &EDGES, &CELLS].iter().any(|names| names.contains(&&*name))
        || element(&name).is_some_and(|(_, kind)| kind.is_block())
}

/// Whether a tag of this name, in the midst of Markdown, is markup. `Vec<String>` is not.
pub(crate) fn is_known(name: &str) -> bool {
    let unseen =
        ["a", "img", "br", "hr", "span", "font", "small", "abbr", "picture", "source", "wbr", "tbody", "thead"];
    element(name).is_some() || [&EDGES[..], &CELLS, &unseen, &["tr"]].iter().any(|names| names.contains(&name))
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into()).unwrap_or_default()
}

/// Its kind, and the name under which it is open.
fn element(name: &str) -> Option<(&'static str, Kind)> {
    Some(match name {
        "b" | "strong" => ("b", Kind::Strong),
        "i" | "em" | "cite" | "dfn" | "var" | "u" | "ins" => ("i", Kind::Emphasis),
        "s" | "del" | "strike" => ("s", Kind::Struck),
        "code" | "kbd" | "samp" | "tt" => ("code", Kind::Mono),
        "mark" => ("mark", Kind::Highlight),
        "sub" => ("sub", Kind::Below),
        "sup" => ("sup", Kind::Above),
        "pre" => ("pre", Kind::Code),
        "blockquote" => ("blockquote", Kind::Quote),
        "dd" => ("dd", Kind::Quote),
        "dt" | "summary" | "caption" | "figcaption" | "legend" => ("caption", Kind::Caption),
        "ul" | "menu" => ("list", Kind::List { start: None }),
        "ol" => ("list", Kind::List { start: Some(1) }),
        "li" => ("li", Kind::Item),
        "table" => ("table", Kind::Table),
        _ => ("h", Kind::Heading { level: HEADINGS.iter().position(|heading| *heading == name)? as u8 + 1 }),
    })
}

fn open(name: &str, tag: &StartTag<()>, out: &mut Builder) {
    let get = |name| attribute(tag, name);
    match name {
        // Highlighters wrap each word and line of code in an element of its own.
        _ if out.is_in("pre") => return out.verbatim(if name == "br" { "\n" } else { "" }),
        "br" => out.leaf(Kind::Break),
        "hr" => out.leaf(Kind::Rule),
        "img" => out.picture(&get("src"), &get("alt"), get("width").trim_end_matches("px").parse().ok()),
        "input" if get("type") == "checkbox" && out.is_in("li") => {
            out.leaf(Kind::Task { done: tag.attributes.contains_key(&b"checked"[..]) });
        }
        "a" if !tag.self_closing && !get("href").is_empty() => {
            out.close("a");
            if let Some(kind) = out.link(&get("href")) {
                out.open("a", kind);
            }
        }
        "tr" if out.is_in("table") => {
            out.close_within(&["tr"], &["table"]);
            out.open("tr", Kind::Row);
        }
        "td" | "th" if out.is_in("table") => {
            out.close_within(&["td"], &["table"]);
            let span = |name| get(name).parse().unwrap_or(1).clamp(1, 50);
            let align = [("center", Align::Center), ("right", Align::End)].into_iter().find(|a| a.0 == get("align"));
            let (head, align) = (name == "th", align.map(|(_, align)| align));
            out.open("td", Kind::Cell { head, columns: span("colspan"), rows: span("rowspan"), align });
            if tag.self_closing {
                out.close("td");
            }
        }
        "ol" => out.open("list", Kind::List { start: Some(get("start").parse().unwrap_or(1)) }),
        _ => match element(name).filter(|_| !tag.self_closing) {
            Some((open, kind)) => {
                // These need no end tag.
                match name {
                    "li" => drop(out.close_within(&["li"], &["list", "table"])),
                    "dt" | "dd" => drop(out.close_within(&["dd"], &["dl", "table"])),
                    _ => {}
                }
                out.open(open, kind);
            }
            None if EDGES.contains(&name) || CELLS.contains(&name) => out.edge(),
            None => {}
        },
    }
    for id in [get("id"), if name == "a" { get("name") } else { String::new() }] {
        if !id.is_empty() {
            out.anchor(&id);
        }
    }
}

fn close(name: &str, out: &mut Builder) {
    match (name, element(name)) {
        ("pre", _) => out.close("pre"),
        _ if out.is_in("pre") => out.verbatim(if name == "div" && !out.ends_line() { "\n" } else { "" }),
        ("a", _) => out.close("a"),
        ("table", _) => out.close("table"),
        ("tr", _) => drop(out.close_within(&["tr"], &["table"])),
        ("td" | "th", _) => drop(out.close_within(&["td"], &["table"])),
        ("dl", _) => drop(out.close_within(&["dd"], &["table"])),
        (_, Some((open, kind))) => {
            let was_open = out.close_within(&[open], &["table"]);
            if kind.is_block() && !was_open {
                out.edge();
            }
        }
        _ if EDGES.contains(&name) => out.edge(),
        _ => {}
    }
}
