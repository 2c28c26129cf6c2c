//! Requests for feeds and pages. Only the address itself is asked for, and never anything that its content names.

use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use tokio_util::sync::CancellationToken;
use url::Url;
use whittle_net::{Fetch, FetchError, Fetched, Limits, Site};
use whittle_store::{Code, Error, Result};
use whittle_web::{
    decode, feed, header,
    html::{self, Piece},
};

use crate::{Research, feeds::Contact};

const LIMITS: Limits = Limits { time: Duration::from_secs(30), bytes: 20 << 20 };
const FEEDS: &str =
    "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5";
const PAGES: &str = "text/html, text/*;q=0.8, */*;q=0.1";
const FEED_TYPES: [&str; 3] = ["application/rss+xml", "application/atom+xml", "application/feed+json"];
const LONGEST_VALIDATOR: usize = 500;

pub(crate) struct Answer {
    pub feed: feed::Feed,
    pub etag: Option<String>,
    pub modified: Option<String>,
}

pub(crate) struct Setback {
    pub error: Error,
    /// The server said that the feed will not come back.
    pub is_gone: bool,
    /// When the server said to ask again.
    pub retry_at: Option<i64>,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self { error, is_gone: false, retry_at: None }
    }
}

pub(crate) enum Page {
    Html(String),
    Feed(Answer),
}

impl Research {
    pub(crate) fn until_stopped<T>(&self, stop: &CancellationToken, work: impl Future<Output = T>) -> Result<T> {
        self.runtime.block_on(stop.run_until_cancelled(work)).ok_or_else(|| Error::new(Code::Cancelled, "Stopped."))
    }

    /// The feed at an address that the person typed, or the one that its page names, and whether that is on their
    /// own network. This is settled here once, so a name that later turns to a private address is refused.
    pub(crate) async fn discover(&self, url: Url) -> Result<(Url, bool, Answer)> {
        let mut contact = Contact { own_network: is_private(&url), ..Contact::default() };
        let mut fetched = self.get(&url, FEEDS, &contact).await;
        if matches!(&fetched, Err(FetchError::Private { host }) if Some(host.as_str()) == url.host_str()) {
            contact.own_network = true;
            fetched = self.get(&url, FEEDS, &contact).await;
        }
        let page = self.accepted(fetched).map_err(|setback| setback.error)?;
        let (url, answer) = match (answer(&page), named_feed(&page)) {
            (Err(_), Some(named)) => {
                contact.own_network &= named.origin() == url.origin();
                let fetched = self.accepted(self.get(&named, FEEDS, &contact).await);
                (named, answer(&fetched.map_err(|setback| setback.error)?)?)
            }
            (answer, _) => (url, answer?),
        };
        Ok((url, contact.own_network, answer))
    }

    /// Nothing, if it has not changed.
    pub(crate) async fn ask(&self, address: &str, contact: &Contact) -> Result<Option<Answer>, Setback> {
        match self.get(&crate::feeds::address(address)?, FEEDS, contact).await {
            Ok(fetched) if fetched.status == 304 => Ok(None),
            fetched => Ok(Some(answer(&self.accepted(fetched)?)?)),
        }
    }

    /// For an address that an agent chose, which never leads to the person's own network.
    pub(crate) async fn page(&self, url: &Url) -> Result<Page> {
        let fetched = self.accepted(self.get(url, PAGES, &Contact::default()).await).map_err(|it| it.error)?;
        let kind = header(&fetched, "content-type").to_ascii_lowercase();
        if let Ok(answer) = answer(&fetched) {
            Ok(Page::Feed(answer))
        } else if kind.contains("html") {
            Ok(Page::Html(decode(&fetched.body, &kind)))
        } else if kind.starts_with("text/") {
            Ok(Page::Html(feed::as_html(&decode(&fetched.body, &kind))))
        } else {
            let message = "That is neither a page nor a feed. Save it in a folder of your library instead.";
            Err(Error::new(Code::Invalid, message))
        }
    }

    async fn get(&self, url: &Url, accept: &str, contact: &Contact) -> Result<Fetched, FetchError> {
        let headers = [
            ("accept", Some(accept)),
            ("if-none-match", contact.etag.as_deref()),
            ("if-modified-since", contact.modified.as_deref()),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
        let request = Fetch { headers, ..Fetch::get(url.clone()) };
        if contact.own_network {
            self.own_network.fetch(request, &[Site::of(url)?], &[], LIMITS).await
        } else {
            self.public.fetch_public(request, LIMITS).await
        }
    }

    fn accepted(&self, fetched: Result<Fetched, FetchError>) -> Result<Fetched, Setback> {
        let fetched = fetched.map_err(failure)?;
        let status = fetched.status;
        let (code, meaning) = match status {
            200..300 => return Ok(fetched),
            401 | 403 => (Code::Refused, "refused the request"),
            404 => (Code::NotFound, "has nothing at that address"),
            410 => (Code::NotFound, "says that it is gone for good"),
            429 => (Code::Unavailable, "asks to be left alone for a while"),
            500.. => (Code::Unavailable, "has a fault of its own"),
            _ => (Code::Invalid, "did not send it"),
        };
        let wait = header(&fetched, "retry-after");
        let after = wait.parse::<u32>().ok().map(|seconds| self.store.clock.now_ms() + i64::from(seconds) * 1000);
        let retry_at = after.or_else(|| Some(DateTimeParser::new().parse_timestamp(wait).ok()?.as_millisecond()));
        let error = Error::new(code, format!("The server {meaning} (status {status})."));
        Err(Setback { error, is_gone: status == 410, retry_at })
    }
}

pub(crate) fn is_private(url: &Url) -> bool {
    Site::of(url).is_ok_and(|site| site.is_private())
}

fn answer(fetched: &Fetched) -> Result<Answer> {
    let feed = feed::read(&fetched.body, header(fetched, "content-type"), Url::parse(&fetched.url).ok().as_ref());
    let message = "That address has no RSS or Atom feed that can be read, and names none. Check the address.";
    // One that could not be sent back would fail every later request.
    let validator = |name| {
        let value = header(fetched, name);
        (value.is_ascii() && (1..=LONGEST_VALIDATOR).contains(&value.len())).then(|| value.to_owned())
    };
    let feed = feed.ok_or_else(|| Error::new(Code::Invalid, message))?;
    Ok(Answer { feed, etag: validator("etag"), modified: validator("last-modified") })
}

fn named_feed(page: &Fetched) -> Option<Url> {
    let kind = header(page, "content-type").to_ascii_lowercase();
    let (base, text) = (Url::parse(&page.url).ok()?, kind.contains("html").then(|| decode(&page.body, &kind))?);
    html::pieces(&text).find_map(|piece| match piece {
        Piece::Open(tag) if tag.name == "link" && FEED_TYPES.contains(&&*tag.attribute("type").to_lowercase()) => {
            base.join(&tag.attribute("href")).ok()
        }
        _ => None,
    })
}

fn failure(error: FetchError) -> Error {
    match error {
        FetchError::Private { .. } | FetchError::NotGranted { .. } => {
            Error::new(Code::Refused, "That leads to your own network, which only an address that you type may reach.")
        }
        FetchError::RedirectNotGranted { from, host } => {
            Error::new(Code::Refused, format!("{from} redirects to {host}. Add that address itself, if you trust it."))
        }
        FetchError::TooLarge { host, limit } => {
            Error::new(Code::Limit, format!("{host} sent more than the {} MB that Whittle reads.", limit >> 20))
        }
        FetchError::Unreachable { .. } | FetchError::Slow { .. } => Error::new(Code::Unavailable, error.to_string()),
        _ => Error::new(Code::Invalid, error.to_string()),
    }
}
