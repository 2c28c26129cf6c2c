//! Where a file's links and pictures lead. An address is judged here, once, and the tree gets only the verdict.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::{Kind, builder::Builder};

const LONGEST_ADDRESS: usize = 8_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    /// A file near this one. `path` may be only its name, with or without the extension, as in a wiki link.
    File { path: String, anchor: Option<String> },
    /// A picture in the same book.
    Packed(String),
    /// A picture that is spelled out in the file.
    Inline { name: String, bytes: Vec<u8> },
}

impl Builder {
    /// Nothing for an address that may not be followed, whose words then stay plain.
    pub fn link(&mut self, address: &str) -> Option<Kind> {
        if address.len() > LONGEST_ADDRESS {
            return None;
        }
        if let Some(url) = absolute(address) {
            return matches!(url.scheme(), "http" | "https" | "mailto").then(|| Kind::Web { url: url.into() });
        }
        let (path, fragment) = relative(address);
        match &self.chapter {
            Some(chapter) => Some(Kind::Jump { anchor: anchor(Some(&beside(chapter, &path)), &fragment) }),
            None => Some(self.file_link(&path, &fragment)),
        }
    }

    pub fn file_link(&mut self, path: &str, fragment: &str) -> Kind {
        let anchor = anchor(None, fragment);
        if path.is_empty() {
            return Kind::Jump { anchor };
        }
        let anchor = Some(anchor).filter(|anchor| !anchor.is_empty());
        Kind::Link { reference: self.refer(Reference::File { path: path.to_owned(), anchor }) }
    }

    pub fn picture(&mut self, address: &str, alt: &str, width: Option<u16>) {
        let alt = whittle_locale::line(alt, 200);
        let reference = match (absolute(address), &self.chapter) {
            (Some(url), _) if url.scheme() == "data" => {
                let Some((kind, data)) = url.path().split_once(";base64,") else { return };
                let ending = ["png", "jpeg", "gif", "webp", "svg"].into_iter().find(|ending| kind.contains(ending));
                let name = format!("picture.{}", ending.unwrap_or("bin"));
                Reference::Inline { name, bytes: BASE64_STANDARD.decode(data).unwrap_or_default() }
            }
            (Some(url), _) => return self.leaf(Kind::Remote { alt, host: url.host_str().unwrap_or_default().into() }),
            (None, _) if address.trim().is_empty() => return,
            (None, Some(chapter)) => Reference::Packed(beside(chapter, &relative(address).0)),
            (None, None) => Reference::File { path: relative(address).0, anchor: None },
        };
        let reference = self.refer(reference);
        self.leaf(Kind::Picture { reference, alt, width });
    }

    /// Writes text with `put`, and makes a link of each bare address in it.
    pub fn linking(&mut self, mut text: &str, put: fn(&mut Self, &str)) {
        while let Some(start) = text.find("http") {
            let rest = &text[start..];
            let mut address = &rest[..4];
            if rest.starts_with("http://") || rest.starts_with("https://") {
                address = rest.split(|c: char| c.is_whitespace() || "<>\"，。）".contains(c)).next().unwrap_or(rest);
                let is_bracketed = address.contains('(');
                address = address.trim_end_matches(|c| ".,;:!?']".contains(c) || (c == ')' && !is_bracketed));
            }
            put(self, &text[..start]);
            match Url::parse(address) {
                Ok(url) if !self.is_in("a") && address.len() <= LONGEST_ADDRESS => {
                    self.wrap(Kind::Web { url: url.into() }, address)
                }
                _ => put(self, address),
            }
            text = &rest[address.len()..];
        }
        put(self, text);
    }
}

fn absolute(address: &str) -> Option<Url> {
    let address = address.trim();
    if address.starts_with("//") { Url::parse(&format!("https:{address}")) } else { Url::parse(address) }.ok()
}

/// The path and the fragment.
pub(crate) fn relative(address: &str) -> (String, String) {
    let (path, fragment) = address.trim().split_once('#').unwrap_or((address.trim(), ""));
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    (decoded(path.split('?').next().unwrap_or(path)).replace('\\', "/"), decoded(fragment))
}

/// The name within a book of `path`, as `file` spells it.
pub(crate) fn beside(file: &str, path: &str) -> String {
    if path.is_empty() {
        return file.to_owned();
    }
    let mut steps: Vec<_> = if path.starts_with('/') { Vec::new() } else { file.split('/').collect() };
    steps.pop();
    for step in path.split('/') {
        match step {
            ".." => drop(steps.pop()),
            "." | "" => {}
            step => steps.push(step),
        }
    }
    steps.join("/")
}

/// One spelling for a heading's words, an id and a link to either: `Getting started` is `getting-started`.
pub(crate) fn anchor(chapter: Option<&str>, id: &str) -> String {
    let kept = id.trim().chars().take(200).filter(|c| !c.is_ascii_punctuation() || "-_".contains(*c));
    let slug: String = kept.flat_map(char::to_lowercase).map(|c| if c.is_whitespace() { '-' } else { c }).collect();
    chapter.map_or(slug.clone(), |chapter| format!("{chapter}#{slug}"))
}
