//! One page: fetched from a public address, turned to text, and given out a part at a time.

use std::{cmp::Reverse, sync::LazyLock, time::Duration};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use regex::bytes::Regex;
use serde_json::Value;
use url::Url;
use whittle_gate::WebTarget;
use whittle_net::{Fetch, FetchError, Fetched, Limits, Site};
use whittle_store::{Code, Error, Result};

use crate::{Asker, Web, header, html, quote};

const LONGEST_ADDRESS: usize = 2_000;
const LIMITS: Limits = Limits { time: Duration::from_secs(30), bytes: 5 << 20 };
/// In bytes: about 2,000 tokens.
const PART: usize = 8_000;
/// What `find` weighs at once.
const PASSAGE: usize = 1_000;
/// A longer list of records shows its shape by its first few.
const LONGEST_LIST: usize = 50;
const RECORDS_KEPT: usize = 3;
const ACCEPT: &str = "text/markdown, text/html;q=0.9, application/json;q=0.9, text/*;q=0.8, */*;q=0.1";

static CHARSET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i-u)(?:charset|<\?xml[^>]*encoding)\s*=\s*["']?([\w-]+)"#).expect("a pattern"));

#[derive(Debug)]
pub struct Page {
    /// Where the last redirect led.
    url: String,
    /// An API's refusal shows its shape too, so it is a page like any other.
    status: u16,
    text: String,
}

/// The address as it would be sent, which is plain ASCII. No name is looked up, as that alone can carry a message out.
pub fn address(text: &str) -> Result<Url> {
    let invalid = |message: &str| Error::new(Code::Invalid, message);
    let mut url = Url::parse(text).map_err(|_| invalid("That is not a whole address. One begins with https://."))?;
    url.set_fragment(None);
    if Site::of(&url).map_err(|cause| invalid(&cause.to_string()))?.is_private() {
        return Err(private());
    }
    if url.as_str().len() > LONGEST_ADDRESS {
        return Err(Error::new(Code::Limit, format!("An address may have {LONGEST_ADDRESS} characters.")));
    }
    Ok(url)
}

fn private() -> Error {
    Error::new(Code::Refused, "That leads to a private address. Only pages on the public internet can be read.")
}

impl Web {
    pub fn read(&self, asker: Asker<'_>, url: &str) -> Result<Page> {
        let (config, url) = (self.config_if_on()?, address(url)?);
        self.send(asker, &config, WebTarget::Page { address: url.as_str() }, async |_| {
            let request = Fetch { headers: vec![("accept".into(), ACCEPT.into())], ..Fetch::get(url.clone()) };
            Page::of(&self.surroundings.guard.fetch_public(request, LIMITS).await.map_err(failure)?)
        })
    }
}

/// Without the host, which a redirect may have chosen.
fn failure(error: FetchError) -> Error {
    let (code, what) = match error {
        FetchError::Private { .. } | FetchError::NotGranted { .. } | FetchError::RedirectNotGranted { .. } => {
            return private();
        }
        FetchError::Redirect { why, .. } => (Code::Refused, format!("sent a redirect that is not followed: {why}")),
        FetchError::Unreachable { cause, .. } => (Code::Unavailable, format!("could not be reached: {cause}")),
        FetchError::Slow { limit, .. } => (Code::Limit, format!("took over {} seconds", limit.as_secs())),
        FetchError::TooLarge { limit, .. } => (Code::Limit, format!("is over {} MB", limit >> 20)),
        error => return Error::new(Code::Invalid, error.to_string()),
    };
    Error::new(code, format!("The page {what}. Try another."))
}

impl Page {
    fn of(fetched: &Fetched) -> Result<Self> {
        let kind = header(fetched, "content-type").to_ascii_lowercase();
        let text = decode(&fetched.body, &kind);
        let start = text[..text.floor_char_boundary(1_024)].trim_start().to_ascii_lowercase();
        let is_media = ["image/", "audio/", "video/", "font/", "application/pdf"].iter().any(|it| kind.starts_with(it));
        if is_media || start.contains('\0') || start.starts_with("%pdf-") {
            return Err(Error::new(
                Code::Invalid,
                "That is not text. Only HTML, JSON, XML and plain text can be read.",
            ));
        }
        let is_html = kind.contains("html") || kind.is_empty() && start.contains("<html");
        let text = match serde_json::from_str::<Value>(&text) {
            Ok(mut json) => {
                if text.len() > PART {
                    shorten(&mut json);
                }
                json.to_string()
            }
            Err(_) if is_html => html::text(&text),
            Err(_) => text,
        };
        Ok(Self { url: quote::line(&fetched.url, 300), status: fetched.status, text: quote::visible(text.trim()) })
    }

    /// For a model. Parts count from 1.
    pub fn part(&self, number: usize) -> String {
        let parts = split(&self.text, PART);
        match (number.checked_sub(1).and_then(|at| parts.get(at)), parts.len()) {
            (_, 0) => self.quoted("", " It has no text, and may need a browser's scripts. Try another page."),
            (Some(part), 1) => self.quoted(part, ""),
            (Some(part), all) => {
                self.quoted(part, &format!(" It is part {number} of {all}: use `find` or `part` for more."))
            }
            (None, all) => format!("There is no part {number}. They go from 1 to {all}."),
        }
    }

    /// For a model: the passages that have most of these words, in the page's order.
    pub fn find(&self, words: &str) -> String {
        let (words, passages) = (words.to_lowercase(), split(&self.text, PASSAGE));
        let mut ranked = Vec::new();
        for (at, passage) in passages.iter().map(|passage| passage.to_lowercase()).enumerate() {
            let count = words.split_whitespace().take(10).filter(|word| passage.contains(word)).count();
            ranked.extend((count > 0).then_some((Reverse(count), at)));
        }
        if ranked.is_empty() || self.text.len() <= PART {
            let note = if ranked.is_empty() { "The page has none of those words.\n" } else { "" };
            return format!("{note}{}", self.part(1));
        }
        ranked.sort();
        // What follows a heading or a name is usually what was wanted.
        let mut chosen: Vec<_> = ranked.iter().take(PART / PASSAGE / 2).flat_map(|(_, at)| [*at, at + 1]).collect();
        chosen.sort_unstable();
        chosen.dedup();
        let runs = chosen.chunk_by(|a, b| a + 1 == *b);
        let runs = runs.map(|run| run.iter().filter_map(|at| passages.get(*at).copied()).collect::<String>());
        let note = format!(" These are the best of {} passages that have your words.", ranked.len());
        self.quoted(&runs.collect::<Vec<_>>().join("\n[…]\n"), &note)
    }

    fn quoted(&self, text: &str, note: &str) -> String {
        quote::untrusted(&format!("{} (status {})\n{}", self.url, self.status, text.trim_end())) + note
    }
}

/// By its byte-order mark, its header, what it says of itself, or else its bytes.
pub fn decode(bytes: &[u8], kind: &str) -> String {
    let named = |bytes| Encoding::for_label(&CHARSET.captures(bytes)?[1]);
    // Only markup names its own charset, and bytes that spell a name out in ASCII are not UTF-16.
    let own = || named(&bytes[..bytes.len().min(1_024)]).filter(|_| kind.contains("ml")).map(Encoding::output_encoding);
    let encoding = named(kind.as_bytes()).or_else(own).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let sample = &bytes[..bytes.len().min(256 << 10)];
        detector.feed(sample, sample.len() == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    });
    encoding.decode(bytes).0.into_owned()
}

fn shorten(json: &mut Value) {
    match json {
        Value::Array(items) => {
            if items.len() > LONGEST_LIST && items[0].is_object() {
                let more = format!("… and {} more", items.len() - RECORDS_KEPT);
                items.truncate(RECORDS_KEPT);
                items.push(more.into());
            }
            items.iter_mut().for_each(shorten);
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

/// Into pieces of at most `most` bytes, which end with a line where one is near.
fn split(mut text: &str, most: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let head = &text[..text.floor_char_boundary(most)];
        let after = |mark| head.rfind(mark).map(|at| at + 1).filter(|end| *end > most / 2 && head.len() < text.len());
        let (piece, rest) = text.split_at(['\n', ',', ' '].into_iter().find_map(after).unwrap_or(head.len()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}
