//! The one guarded HTTP client. [`Net`] serves addresses that the person configured: it never waits for ever, never
//! follows a redirect, which could carry a key or a prompt elsewhere, and never puts a proxy between Whittle and
//! this machine. [`Guard`] serves addresses that an app or a model chose.

mod address;
mod fetch;
mod secret;
mod shapes;
mod site;

use std::{collections::HashMap, error::Error, io, net::IpAddr, time::Duration};

use parking_lot::Mutex;
use reqwest::{Client, Response, Url, redirect::Policy};

pub use address::{Resolver, system_resolver};
pub use fetch::{Fetch, FetchError, Fetched, Guard, Limits};
pub use secret::{Scrubber, Secret, SecretPlace};
pub use shapes::KEY_SHAPES;
pub use site::{BadSite, Site};

const USER_AGENT: &str = concat!("whittle/", env!("CARGO_PKG_VERSION"));
const CONNECT_WITHIN: Duration = Duration::from_secs(10);
/// The most that one response may hold.
pub const MAX_BODY_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unreachable(String),
    #[error("it sent nothing for too long")]
    Silent,
    #[error("the connection broke")]
    Broken,
    #[error("it sent more than {} MB", MAX_BODY_BYTES >> 20)]
    TooLarge,
}

impl From<&reqwest::Error> for Fault {
    fn from(error: &reqwest::Error) -> Self {
        if error.is_connect() || error.is_builder() {
            // The outer errors only repeat the address. The innermost says what happened.
            let mut causes = std::iter::successors(Some(error as &dyn Error), |&error| error.source());
            let innermost = causes.clone().last().unwrap_or(error);
            let plain = match innermost.downcast_ref().map(io::Error::kind) {
                Some(io::ErrorKind::ConnectionRefused) => Some("nothing is listening there"),
                _ => causes.find_map(|cause| cause.downcast_ref()).map(why_insecure),
            };
            Self::Unreachable(plain.map_or_else(|| innermost.to_string(), Into::into))
        } else if error.is_timeout() {
            Self::Silent
        } else {
            Self::Broken
        }
    }
}

/// The systems' TLS libraries share no codes, so this goes by their wording.
fn why_insecure(error: &native_tls::Error) -> &'static str {
    let text = error.to_string().to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    if has(&["expired", "not yet valid", "validity period"]) {
        "its certificate is out of date, or this machine's clock is wrong"
    } else if has(&["mismatch", "not match"]) {
        "its certificate is for another host"
    } else if has(&["certificate"]) {
        "this machine does not trust its certificate"
    } else {
        "it does not answer by https, or not in a way that is still safe"
    }
}

/// Clients are made on first use, since loading certificates is slow, and then kept for their connections.
#[derive(Default)]
pub struct Net {
    clients: Mutex<HashMap<(bool, Duration), Client>>,
}

impl Net {
    /// A client for requests to `url`'s host, which gives up once no byte at all has come for `silence`.
    pub fn client(&self, url: &Url, silence: Duration) -> Result<Client, Fault> {
        let direct = is_loopback(url);
        let mut clients = self.clients.lock();
        if let Some(client) = clients.get(&(direct, silence)) {
            return Ok(client.clone());
        }
        let builder = Client::builder()
            .user_agent(USER_AGENT)
            .redirect(Policy::none())
            .connect_timeout(CONNECT_WITHIN)
            .read_timeout(silence);
        let client = if direct { builder.no_proxy() } else { builder }.build().map_err(|error| Fault::from(&error))?;
        clients.insert((direct, silence), client.clone());
        Ok(client)
    }
}

/// Whether the address names this machine. Only literal addresses and `localhost` count: DNS can change its mind.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>().map(|address| address.to_canonical());
    host == "localhost" || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}

/// A response's body, up to [`MAX_BODY_BYTES`].
pub struct Body {
    response: Response,
    unread: Vec<u8>,
    received: usize,
}

impl Body {
    pub fn new(response: Response) -> Self {
        Self { response, unread: Vec::new(), received: 0 }
    }

    pub async fn text(mut self) -> Result<String, Fault> {
        while self.receive().await? {}
        Ok(String::from_utf8_lossy(&self.unread).into_owned())
    }

    /// The next line as soon as it is whole, or `None` at the end.
    pub async fn line(&mut self) -> Result<Option<String>, Fault> {
        let mut searched = 0;
        let end = loop {
            if let Some(found) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + found + 1;
            }
            searched = self.unread.len();
            if !self.receive().await? {
                break searched;
            }
        };
        Ok((end > 0).then(|| String::from_utf8_lossy(self.unread.drain(..end).as_slice()).into_owned()))
    }

    async fn receive(&mut self) -> Result<bool, Fault> {
        let Some(chunk) = self.response.chunk().await.map_err(|error| Fault::from(&error))? else { return Ok(false) };
        self.received += chunk.len();
        if self.received > MAX_BODY_BYTES {
            return Err(Fault::TooLarge);
        }
        self.unread.extend_from_slice(&chunk);
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use whittle_scripted_model::{ScriptedModel, Turn};

    use super::*;

    async fn body_of(server: &ScriptedModel) -> Body {
        let url = server.url().parse().unwrap();
        let client = Net::default().client(&url, Duration::from_secs(60)).unwrap();
        Body::new(client.post(url).send().await.unwrap())
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let check = |host: &str| is_loopback(&format!("http://{host}/").parse().unwrap());
        assert!(["127.0.0.1:1", "127.8.0.1", "LOCALHOST", "[::1]", "[::ffff:127.0.0.1]"].into_iter().all(check));
        assert!(!["localhost.example.com", "127.0.0.1.example.com", "192.168.0.2"].into_iter().any(check));
    }

    #[tokio::test]
    async fn the_last_line_needs_no_line_end() {
        let server = ScriptedModel::start([Turn::raw(200, "text/plain", "één\ntwee")]);
        let mut body = body_of(&server).await;
        let lines = [body.line().await, body.line().await, body.line().await];
        assert_eq!(lines, [Ok(Some("één\n".into())), Ok(Some("twee".into())), Ok(None)]);
    }

    #[tokio::test]
    async fn a_body_may_reach_the_cap_and_not_pass_it() {
        let turn = |length| Turn::raw(200, "text/plain", "x".repeat(length));
        let server = ScriptedModel::start([turn(MAX_BODY_BYTES), turn(MAX_BODY_BYTES + 1)]);
        assert_eq!(body_of(&server).await.text().await.map(|text| text.len()), Ok(MAX_BODY_BYTES));
        assert_eq!(body_of(&server).await.text().await.err(), Some(Fault::TooLarge));
    }
}
