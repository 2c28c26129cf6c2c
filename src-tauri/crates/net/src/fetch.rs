//! Requests on behalf of code or a model that is not trusted. Each stays within its reach, at every redirect.

use std::{error::Error, net::SocketAddr, sync::OnceLock, time::Duration};

use reqwest::{
    Client, Method, Response, StatusCode,
    header::{self, HeaderMap, HeaderName, HeaderValue},
    redirect::Policy,
};
use url::Url;

use crate::{
    BadSite, CONNECT_WITHIN, Fault, Resolver, Secret, SecretPlace, Site, USER_AGENT, address::PublicOnly,
    secret::Scrubber,
};

const METHODS: [Method; 6] = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
/// These steer the connection, the host, or the shape of the answer. A range could cut an echoed secret in two.
const OUR_HEADERS: &str = "accept-charset accept-encoding connection content-length expect forwarded host keep-alive \
    range te trailer transfer-encoding upgrade user-agent via x-host x-http-method x-http-method-override \
    x-method-override";
const MAX_REDIRECTS: usize = 5;
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_SENT_BYTES: usize = 5 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For the whole of it, redirects and body included.
    pub time: Duration,
    /// Of the body, once decompressed.
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), bytes: 10 << 20 }
    }
}

#[derive(Clone, Debug)]
pub struct Fetch {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

impl Fetch {
    pub fn get(url: Url) -> Self {
        Self { method: "GET".into(), url, headers: Vec::new(), body: None }
    }
}

/// An answer, with every secret that was sent hidden.
#[derive(Debug)]
pub struct Fetched {
    pub status: u16,
    /// Where the last redirect led.
    pub url: String,
    /// By lower-case name.
    pub headers: Vec<(String, String)>,
    /// Uncompressed, in the charset that it was sent in.
    pub body: Vec<u8>,
}

/// No sentence holds more of an address than its host, since the rest may hold a secret or the person's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Address(#[from] BadSite),
    #[error("{0}")]
    Invalid(String),
    #[error("{host} has not been granted.")]
    NotGranted { host: String },
    #[error("{from} redirects to {host}, which has not been granted.")]
    RedirectNotGranted { from: String, host: String },
    #[error("{host} leads to a private address, which is reached only where that address itself is granted.")]
    Private { host: String },
    #[error("{host} sent a redirect that is not followed: {why}.")]
    Redirect { host: String, why: &'static str },
    #[error("A secret is never sent unencrypted over the internet. Use https for {host}.")]
    Unencrypted { host: String },
    #[error("Could not reach {host}: {cause}. Check the address and your connection.")]
    Unreachable { host: String, cause: String },
    #[error("{host} did not finish answering within {} seconds. Try again later.", .limit.as_secs())]
    Slow { host: String, limit: Duration },
    #[error("{host} sent more than {} MB. Ask it for less at once.", .limit >> 20)]
    TooLarge { host: String, limit: usize },
}

/// Where a request and its redirects may go.
#[derive(Clone, Copy)]
enum Reach<'a> {
    Granted(&'a [Site]),
    Public,
}

impl Reach<'_> {
    fn covers(self, site: &Site, url: &Url) -> bool {
        match self {
            Self::Granted(granted) => granted.iter().any(|site| site.covers(url)),
            Self::Public => !site.is_private(),
        }
    }
}

pub struct Guard {
    /// With none, a name may lead anywhere.
    resolver: Option<Resolver>,
    pinned: Vec<(String, SocketAddr)>,
    /// Made on first use, since loading certificates is slow.
    client: OnceLock<reqwest::Result<Client>>,
}

impl Guard {
    pub fn new(resolver: Resolver) -> Self {
        Self { resolver: Some(resolver), ..Self::for_own_server() }
    }

    /// For a server that the person configured, whose name may lead into their own network.
    pub fn for_own_server() -> Self {
        Self { resolver: None, pinned: Vec::new(), client: OnceLock::new() }
    }

    /// Lets a test stand a server of its own in for a public name. No setting leads here.
    #[must_use]
    pub fn pinning(mut self, name: &str, address: SocketAddr) -> Self {
        self.pinned.push((name.into(), address));
        self
    }

    /// Reaches any site on the internet, and no private address however it is named.
    pub async fn fetch_public(&self, fetch: Fetch, limits: Limits) -> Result<Fetched, FetchError> {
        self.follow(fetch, Reach::Public, &[], limits).await
    }

    /// `secrets` go to the origin of the first address, and only for as long as the redirects stay there.
    pub async fn fetch(
        &self,
        fetch: Fetch,
        granted: &[Site],
        secrets: &[Secret],
        limits: Limits,
    ) -> Result<Fetched, FetchError> {
        self.follow(fetch, Reach::Granted(granted), secrets, limits).await
    }

    async fn follow(
        &self,
        fetch: Fetch,
        reach: Reach<'_>,
        secrets: &[Secret],
        limits: Limits,
    ) -> Result<Fetched, FetchError> {
        let mut hop = Hop::first(fetch, reach, secrets)?;
        let (host, scrubber) = (hop.site.to_string(), Scrubber::of(secrets));
        let follow = async {
            for _ in 0..=MAX_REDIRECTS {
                let response = self.send(&hop).await?;
                let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
                match response.headers().get(header::LOCATION).filter(|_| is_redirect) {
                    Some(location) => hop = hop.next(response.status(), location, reach, &scrubber)?,
                    None => return receive(response, &hop, &scrubber, limits.bytes).await,
                }
            }
            Err(FetchError::Redirect { host: hop.site.to_string(), why: "there are too many" })
        };
        tokio::time::timeout(limits.time, follow).await.unwrap_or(Err(FetchError::Slow { host, limit: limits.time }))
    }

    async fn send(&self, hop: &Hop<'_>) -> Result<Response, FetchError> {
        let client = self.client.get_or_init(|| {
            let mut builder = Client::builder();
            if let Some(resolver) = &self.resolver {
                builder = builder.dns_resolver(PublicOnly(resolver.clone()));
            }
            (self.pinned.iter().fold(builder, |builder, (name, address)| builder.resolve(name, *address)))
                .user_agent(USER_AGENT)
                // A proxy resolves names itself, where no address can be checked.
                .no_proxy()
                .redirect(Policy::none())
                .retry(reqwest::retry::never())
                // No connection is shared between apps, or left for a timer to close.
                .pool_max_idle_per_host(0)
                .connect_timeout(CONNECT_WITHIN)
                .build()
        });
        let client = client.as_ref().map_err(|error| hop.failure(error))?;
        let (mut url, mut headers) = (hop.url.clone(), hop.headers.clone());
        for Secret { place, value } in hop.secrets {
            match place {
                SecretPlace::Query { name } => drop(url.query_pairs_mut().append_pair(name, value)),
                SecretPlace::Header { name, prefix } => {
                    let (name, mut value) = header_of(name, &format!("{prefix}{value}"))?;
                    value.set_sensitive(true);
                    headers.insert(name, value);
                }
            }
        }
        let mut request = client.request(hop.method.clone(), url).headers(headers);
        if let Some(body) = &hop.body {
            request = request.body(body.clone());
        }
        request.send().await.map_err(|error| hop.failure(&error))
    }
}

/// One request that has been checked. Its address and headers hold no secret yet.
struct Hop<'a> {
    site: Site,
    url: Url,
    method: Method,
    headers: HeaderMap,
    body: Option<String>,
    secrets: &'a [Secret],
}

impl<'a> Hop<'a> {
    fn first(fetch: Fetch, reach: Reach<'_>, secrets: &'a [Secret]) -> Result<Self, FetchError> {
        let Fetch { method, url, headers, body } = fetch;
        let site = Site::of(&url)?;
        if !reach.covers(&site, &url) {
            return Err(FetchError::NotGranted { host: site.to_string() });
        }
        if !secrets.is_empty() && !site.is_encrypted() && !site.is_private() {
            return Err(FetchError::Unencrypted { host: url.host_str().unwrap_or_default().into() });
        }
        let invalid = |message: &str| FetchError::Invalid(message.into());
        let method = METHODS.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(&method));
        let method = method.ok_or_else(|| invalid("The method must be GET, HEAD, POST, PUT, PATCH or DELETE."))?;
        let head = url.as_str().len() + headers.iter().map(|(name, value)| name.len() + value.len() + 4).sum::<usize>();
        if head > MAX_HEAD_BYTES || body.as_ref().is_some_and(|body| body.len() > MAX_SENT_BYTES) {
            return Err(invalid("A request may hold 16 KB of address and headers, and 5 MB of body. Send less."));
        }
        // Dropped rather than refused, as a browser does, so that code written for `fetch` elsewhere works.
        let headers = headers.iter().filter(|(name, _)| !is_ours(name)).map(|(name, value)| header_of(name, value));
        Ok(Self {
            site,
            url: without(secrets, url),
            method,
            headers: headers.collect::<Result<_, _>>()?,
            body,
            secrets,
        })
    }

    fn next(
        mut self,
        status: StatusCode,
        location: &HeaderValue,
        reach: Reach<'_>,
        scrubber: &Scrubber,
    ) -> Result<Self, FetchError> {
        let from = self.site.to_string();
        let refuse = |why| FetchError::Redirect { host: from.clone(), why };
        let url = self.url.join(&String::from_utf8_lossy(location.as_bytes())).ok();
        let url = without(self.secrets, url.ok_or_else(|| refuse("it is not an address"))?);
        let site = Site::of(&url).map_err(|_| refuse("it is not a plain http or https address"))?;
        if self.url.scheme() == "https" && url.scheme() == "http" {
            return Err(refuse("it leads from https to http"));
        }
        if url.origin() != self.url.origin() {
            if scrubber.finds(url.as_str()) {
                return Err(refuse("it would take a secret to another host"));
            }
            // A server on the internet must not steer requests into the person's own network.
            if site.is_private() && !self.site.is_private() {
                return Err(refuse("it leads from the internet to a private address"));
            }
            self.secrets = &[];
            self.headers.remove(header::AUTHORIZATION);
            self.headers.remove(header::COOKIE);
        }
        if !reach.covers(&site, &url) {
            return Err(FetchError::RedirectNotGranted { from, host: site.to_string() });
        }
        if matches!(
            (status.as_u16(), self.method.as_str()),
            (301 | 302, "POST") | (303, "POST" | "PUT" | "PATCH" | "DELETE")
        ) {
            (self.method, self.body) = (Method::GET, None);
            self.headers.remove(header::CONTENT_TYPE);
        }
        Ok(Self { site, url, ..self })
    }

    fn failure(&self, error: &reqwest::Error) -> FetchError {
        let mut causes = std::iter::successors(Some(error as &(dyn Error + 'static)), |&error| error.source());
        let ours = causes.find_map(|cause| cause.downcast_ref::<FetchError>()).cloned();
        ours.unwrap_or_else(|| FetchError::Unreachable {
            host: self.site.to_string(),
            cause: Fault::from(error).to_string(),
        })
    }
}

/// Takes out the parameters that carry secrets, which a redirect often repeats.
fn without(secrets: &[Secret], mut url: Url) -> Url {
    let is_secret = |pair: &str| {
        let named = url::form_urlencoded::parse(pair.as_bytes()).next().unwrap_or_default().0;
        secrets.iter().any(|secret| matches!(&secret.place, SecretPlace::Query { name } if *name == named))
    };
    let kept = url.query().unwrap_or_default().split('&').filter(|pair| !is_secret(pair)).collect::<Vec<_>>().join("&");
    url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
    url.set_fragment(None);
    url
}

fn is_ours(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    OUR_HEADERS.split(' ').any(|ours| ours == name) || name.starts_with("proxy-") || name.starts_with("x-forwarded-")
}

fn header_of(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), FetchError> {
    let header = HeaderName::try_from(name).ok().filter(|_| !is_ours(name)).zip(HeaderValue::try_from(value).ok());
    header
        .ok_or_else(|| FetchError::Invalid("A header cannot be sent. Check its name, and that it is one line.".into()))
}

async fn receive(
    mut response: Response,
    hop: &Hop<'_>,
    scrubber: &Scrubber,
    limit: usize,
) -> Result<Fetched, FetchError> {
    let too_large = || FetchError::TooLarge { host: hop.site.to_string(), limit };
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| hop.failure(&error))? {
        if body.len() + chunk.len() > limit {
            return Err(too_large());
        }
        body.extend_from_slice(&chunk);
    }
    // A cookie can be a session that the secret opened.
    let headers =
        response.headers().iter().filter(|(name, _)| *name != header::SET_COOKIE).map(|(name, value)| {
            (scrubber.text(name.as_str()), scrubber.text(&String::from_utf8_lossy(value.as_bytes())))
        });
    Ok(Fetched {
        status: response.status().as_u16(),
        url: scrubber.text(hop.url.as_str()),
        headers: headers.collect(),
        body: scrubber.bytes(&body),
    })
}

#[cfg(test)]
mod tests;
