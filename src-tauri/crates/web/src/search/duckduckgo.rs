//! DuckDuckGo's page of results for browsers with no script. It is no API, so a page that is not understood is an
//! error, and never "nothing found".

use url::{Url, form_urlencoded};
use whittle_net::Fetch;
use whittle_store::{Code, Result};

use super::{Hit, Search};
use crate::html::{self, Piece};

const TURNED_AWAY: &str =
    "takes this machine for a bot, which can last an hour. Try later, or choose SearXNG or Brave in Settings";

pub(super) async fn search(search: &Search<'_>) -> Result<Vec<Hit>> {
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs([("q", search.query), ("b", "")]).finish();
    let headers = vec![("content-type".into(), "application/x-www-form-urlencoded".into())];
    let request = Fetch { method: "POST".into(), url: search.endpoint.url.clone(), headers, body: Some(form) };
    let fetched = search.fetch(request, &[]).await?;
    match (fetched.status, read(&String::from_utf8_lossy(&fetched.body), &search.endpoint.url)) {
        // A challenge is meant for a person, so it is neither answered nor retried.
        (202 | 403 | 418 | 429, _) | (_, Reply::Challenge) => Err(search.failed(Code::Limit, TURNED_AWAY)),
        (200, Reply::Results(hits)) => Ok(hits),
        _ => Err(search.not_understood(&fetched)),
    }
}

enum Reply {
    Results(Vec<Hit>),
    Challenge,
    Other,
}

fn read(page: &str, base: &Url) -> Reply {
    let (mut hits, mut is_advert, mut says_none) = (Vec::<Hit>::new(), false, false);
    // The element whose text is being taken, and whether that is a title.
    let mut taking: Option<(String, bool)> = None;
    for piece in html::pieces(page) {
        match piece {
            Piece::Open(tag) if tag.attribute("id") == "challenge-form" => return Reply::Challenge,
            Piece::Open(tag) if tag.has_class("no-results") => says_none = true,
            Piece::Open(tag) if tag.has_class("result") => is_advert = tag.has_class("result--ad"),
            Piece::Open(tag) if tag.has_class("result__a") && !is_advert => {
                hits.push(Hit { url: target(&tag.attribute("href"), base).unwrap_or_default(), ..Hit::default() });
                taking = Some((tag.name, true));
            }
            Piece::Open(tag) if tag.has_class("result__snippet") && !is_advert => taking = Some((tag.name, false)),
            Piece::Open(_) => {}
            Piece::Close(name) => taking = taking.filter(|(open, _)| *open != name),
            Piece::Text(text) => match (hits.last_mut(), &taking) {
                (Some(hit), Some((_, true))) => hit.title += &text,
                (Some(hit), Some((_, false))) => hit.snippet += &text,
                _ => {}
            },
        }
    }
    if hits.is_empty() && !says_none { Reply::Other } else { Reply::Results(hits) }
}

/// A link may lead by way of DuckDuckGo's own redirect.
fn target(link: &str, base: &Url) -> Option<String> {
    let url = base.join(link).ok()?;
    let wrapped = url.query_pairs().find(|(name, _)| url.path() == "/l/" && name == "uddg");
    Some(wrapped.map_or_else(|| url.to_string(), |(_, target)| target.into_owned()))
}
