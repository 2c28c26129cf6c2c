//! Where Open may lead, and when two links name the same thing.

use std::ops::Range;

use url::Url;
use whittle_store::{AppId, Code, Error, Result};

use crate::Link;

const LONGEST: usize = 2000;
const PAGES: &str = "whittle://apps/";
/// No list is named by a word this long, while slugs and ids without a digit are.
const LONG_NAME: usize = 16;
/// A number among these is taken for a year. If it is an id after all, only its title stops a repeat.
const YEARS: Range<u16> = 2020..2050;
/// Parameters that say how a link was reached or how it is shown. So does any that starts with `utm_`.
const INCIDENTAL: &[&str] =
    &["authuser", "fbclid", "gclid", "hl", "lang", "limit", "mc_cid", "mc_eid", "offset", "page", "sort", "usp"];

impl Link {
    /// From an `http` or `https` address, or `whittle://apps/APP/PATH`.
    pub fn parse(text: &str) -> Result<Self> {
        let refuse = |problem: &str| Error::new(Code::Invalid, problem).on_field("link");
        let text = text.trim();
        if text.len() > LONGEST {
            return Err(refuse(&format!("A link has {LONGEST} characters at most. Give a shorter one, or none.")));
        }
        if let Some(rest) = text.strip_prefix(PAGES) {
            let (app, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
            return Ok(Self::page(app.parse()?, path));
        }
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| {
            refuse("A link starts with https://, http:// or whittle://apps/. Give one that does, or none.")
        })?;
        // `https://bank.example@elsewhere.example` reads as one site and leads to another.
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("A link cannot hold a name or password before its site. Leave it out."));
        }
        // As Punycode, so that a letter from another script cannot pass for a Latin one.
        let host = url.host_str().unwrap_or_default();
        let site = host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host).to_owned();
        Ok(Self::Web { url: url.into(), site })
    }

    pub fn page(app: AppId, path: &str) -> Self {
        Self::Page { app, path: format!("/{}", whittle_locale::line(path, LONGEST).trim_start_matches('/')) }
    }

    /// What [`Self::parse`] reads.
    pub fn address(&self) -> String {
        match self {
            Self::Web { url, .. } => url.clone(),
            Self::Page { app, path } => format!("{PAGES}{app}{path}"),
        }
    }

    /// One spelling for all links to one thing, such as a message or a row. A link to an inbox or a list has none, or
    /// the second thing found there would be taken for a repeat.
    pub(crate) fn key(&self) -> Option<String> {
        let url = Url::parse(&self.address()).ok()?;
        let (place, skipped) = match self {
            Self::Web { site, .. } => (format!("{site}:{}", url.port().unwrap_or_default()), 0),
            Self::Page { app, .. } => (app.to_string(), 1),
        };
        let path: Vec<_> = segments(url.path()).into_iter().skip(skipped).collect();
        let mut query: Vec<_> = url.query_pairs().collect();
        query.retain(|(name, _)| !name.starts_with("utm_") && !INCIDENTAL.contains(&name.as_ref()));
        query.sort();
        let fragment = Some(segments(url.fragment().unwrap_or_default())).filter(|parts| ends_in_id(parts));
        let has_id = query.iter().any(|(name, value)| is_id_parameter(&name.to_lowercase(), value));
        (ends_in_id(&path) || has_id || fragment.is_some())
            .then(|| format!("{place}/{}?{query:?}#{}", path.join("/"), fragment.unwrap_or_default().join("/")))
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn ends_in_id(segments: &[&str]) -> bool {
    match segments {
        // The number of an account, as in `/mail/u/0`.
        [] | [.., "u", _] => false,
        // A month or a day, as in `/2027/01/15`.
        [.., year, month] if is_period(&format!("{year}-{month}")) => false,
        [.., year, month, day] if is_period(&format!("{year}-{month}-{day}")) => false,
        [.., last] => is_id(last),
    }
}

/// `?paid=no` and `?unread=1` are filters.
fn is_id_parameter(name: &str, value: &str) -> bool {
    (name.ends_with("id") && !name.ends_with("paid")) || (is_id(value) && !matches!(value, "0" | "1"))
}

fn is_id(text: &str) -> bool {
    !is_period(text) && (text.len() >= LONG_NAME || text.contains(|c: char| c.is_ascii_digit()))
}

/// Such as `2027`, `2027-01`, `2027-01-15` or `2027-Q1`, by which lists are named.
fn is_period(text: &str) -> bool {
    let mut parts = text.split('-');
    let is_part = |part: &str| part.len() <= 2 && part.trim_start_matches(['q', 'Q']).parse::<u8>().is_ok();
    parts.next().and_then(|year| year.parse().ok()).is_some_and(|year| YEARS.contains(&year)) && parts.all(is_part)
}
