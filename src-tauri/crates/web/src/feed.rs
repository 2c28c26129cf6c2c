//! A feed as plain items, whose values can be stored as they are.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use feed_rs::{
    model::{Entry, FeedType, Link, Text},
    parser::Builder,
};
use jiff::Timestamp;
use quick_xml::events::Event;
use regex::{Captures, Regex};
use serde::Serialize;
use url::Url;
use whittle_locale::clip;
use whittle_store::content_hash;

use crate::{html, page::decode};

const MAX_ITEMS: usize = 1000;
const MAX_DEPTH: u32 = 100;
const MAX_SUMMARY_CHARS: usize = 500;
const MAX_CONTENT_CHARS: usize = 50_000;

/// An `&` with whatever reference it begins, or a part in which it means nothing.
static AMPERSAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<!\[CDATA\[.*?(?:\]\]>|$)|&(?:#?[A-Za-z0-9]{1,32};)?").expect("a pattern"));

#[derive(Serialize)]
pub struct Feed {
    pub title: String,
    pub description: String,
    pub link: Option<String>,
    pub items: Vec<Item>,
}

#[derive(Default, Serialize)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub link: Option<String>,
    pub author: Option<String>,
    /// To the second, in UTC.
    pub published: Option<String>,
    pub summary: String,
    pub content: String,
    /// The content, whole and with its markup.
    #[serde(skip)]
    pub html: String,
}

/// `content_type` is the header, or empty.
pub fn read(bytes: &[u8], content_type: &str, address: Option<&Url>) -> Option<Feed> {
    let text = xml_text(bytes, content_type);
    let text = if text.starts_with('{') { text } else { Some(mended(&text)).filter(|xml| is_safe(xml.as_bytes()))? };
    // The parser's own ids change with an item's title, and are random for one with no link.
    let parser = Builder::new().base_uri(address).id_generator(|_, _, _| String::new()).build();
    let feed = parser.parse(text.as_bytes()).ok()?;
    // RSS has no way to say which its descriptions are, and most are HTML.
    let says_type = matches!(feed.feed_type, FeedType::Atom | FeedType::JSON);
    let mut items: Vec<_> = feed.entries.iter().take(MAX_ITEMS).map(|entry| item(entry, says_type, address)).collect();
    give_ids(&mut items, &feed.entries);
    let mut ids = HashSet::new();
    Some(Feed {
        title: line(&plain(feed.title.as_ref())),
        description: line(&html::plain(&markup(feed.description.as_ref(), says_type))),
        link: link(&feed.links, address),
        items: items.into_iter().filter(|item| ids.insert(item.id.clone())).collect(),
    })
}

/// Decoded, and without the declaration, by which a parser would decode it again.
pub fn xml_text(bytes: &[u8], content_type: &str) -> String {
    let charset = content_type.split_once(';').map_or("", |(_, parameters)| parameters);
    let markup = if bytes.trim_ascii_start().starts_with(b"<?xml") { "xml" } else { "" };
    let text = decode(bytes, &format!("{markup};{charset}"));
    let text = text.trim_start();
    let declared = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    declared.map_or(text, |(_, rest)| rest).to_owned()
}

/// Many feeds leave an `&` unescaped, which other readers forgive.
fn mended(xml: &str) -> String {
    AMPERSAND
        .replace_all(xml, |found: &Captures<'_>| if &found[0] == "&" { "&amp;" } else { &found[0] }.to_owned())
        .into()
}

/// The parser follows some nested elements by recursion, and changes its encoding at any declaration.
fn is_safe(bytes: &[u8]) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_reader(bytes), 0_u32);
    reader.config_mut().check_end_names = false;
    while depth <= MAX_DEPTH && reader.buffer_position() < bytes.len() as u64 {
        let before = reader.buffer_position();
        match reader.read_event() {
            Ok(Event::Decl(_)) => return false,
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            _ if reader.buffer_position() == before => break,
            _ => {}
        }
    }
    depth <= MAX_DEPTH
}

fn item(entry: &Entry, says_type: bool, address: Option<&Url>) -> Item {
    let (title, link) = (line(&plain(entry.title.as_ref())), link(&entry.links, address));
    let moment = entry.published.or(entry.updated).and_then(|moment| Timestamp::from_second(moment.timestamp()).ok());
    let published = moment.map(|moment| format!("{moment:.0}"));
    let described = || entry.media.iter().find_map(|media| media.description.as_ref());
    let summary = markup(entry.summary.as_ref().or_else(described), says_type);
    let html = entry.content.as_ref().and_then(|content| {
        let body = content.body.as_deref()?;
        Some(if content.content_type.as_str() == "text/plain" { as_html(body) } else { body.to_owned() })
    });
    let html = html.filter(|html| !html.trim().is_empty()).unwrap_or_else(|| summary.clone());
    let summary = html::plain(&summary);
    let content = entry.content.as_ref().and_then(|content| {
        let body = content.body.as_deref()?;
        Some(if content.content_type.as_str() == "text/plain" { body.trim().to_owned() } else { html::plain(body) })
    });
    let content = content.unwrap_or_else(|| summary.clone());
    let summary = line(if summary.is_empty() { &content } else { &summary });
    let id = entry.id.trim().to_owned();
    // RSS has one text for an author, which the parser takes for a mail address.
    let author = entry.authors.iter().find_map(|author| author.name.as_deref().or(author.email.as_deref())).map(line);
    Item { id, title, link, author, published, summary, content: clip(&content, MAX_CONTENT_CHARS), html }
}

/// To those that have none. A changelog's items all have one link, so it counts together with the date, or else the
/// title. The rest may be edited, so it counts only between items that are otherwise alike.
fn give_ids(items: &mut [Item], entries: &[Entry]) {
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (item, entry) in items.iter_mut().zip(entries).filter(|(item, _)| item.id.is_empty()) {
        let id = match (&item.link, entry.published) {
            (Some(link), Some(date)) => content_hash([link, &date.timestamp().to_string()]),
            (Some(link), None) => content_hash([link, if item.title.is_empty() { &item.summary } else { &item.title }]),
            (None, _) => content_hash([&item.title, item.published.as_ref().unwrap_or(&item.summary)]),
        };
        alike.entry(id).or_default().push(item);
    }
    for (id, items) in alike {
        let is_shared = items.len() > 1;
        for item in items {
            item.id = if is_shared { content_hash([&id, &item.title, &item.summary]) } else { id.clone() };
        }
    }
}

/// Only a web address, so that a `link text` column takes it.
fn link(links: &[Link], base: Option<&Url>) -> Option<String> {
    let pages = links.iter().filter(|link| link.rel.as_deref().is_none_or(|rel| rel == "alternate"));
    let whole = pages.filter(|link| !link.href.trim().is_empty());
    let mut whole = whole.filter_map(|link| Url::options().base_url(base).parse(link.href.trim()).ok());
    whole.find(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}

/// For a title, in which `<` is most often just that.
fn plain(text: Option<&Text>) -> String {
    match text {
        Some(text) if text.content_type.as_str().contains("html") => html::plain(&text.content),
        text => text.map(|text| html::plain(&text.content.replace('<', "&lt;"))).unwrap_or_default(),
    }
}

/// A description, as HTML.
fn markup(text: Option<&Text>, says_type: bool) -> String {
    match text {
        Some(text) if says_type && text.content_type.as_str() == "text/plain" => as_html(&text.content),
        text => text.map(|text| text.content.clone()).unwrap_or_default(),
    }
}

/// Text that keeps its lines.
pub fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>\n")
}

fn line(text: &str) -> String {
    clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_SUMMARY_CHARS)
}
