//! A channel's address and token, which are both secrets: no message here repeats either.

use reqwest::Url;
use whittle_store::{Code, Error, Result, keychain::Key};

use crate::Service;

const MAX_TOPIC: usize = 64;

pub(crate) struct Address {
    pub url: Url,
    pub token: Option<Key>,
}

impl Address {
    pub fn read(service: Service, address: &str, token: Option<&str>) -> Result<Self> {
        let refuse = |field, message: &str| Error::new(Code::Invalid, message).on_field(field);
        let whole = Url::parse(address.trim()).ok().filter(|_| !address.trim().contains(char::is_whitespace));
        let url = whole
            .ok_or_else(|| refuse("address", "That is not an address. Paste the whole of it, from https:// on."))?;
        if url.scheme() != "https" && !(url.scheme() == "http" && whittle_net::is_loopback(&url)) {
            return Err(refuse("address", "Use an https address. Plain http would show your pings to the network."));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("address", "Take the user and password out of the address. For ntfy, give a token."));
        }
        if service == Service::Ntfy && topic(&url).is_none() {
            return Err(refuse("address", "End the address with the topic: up to 64 letters, digits, - and _."));
        }
        let token = token.filter(|token| !token.trim().is_empty()).map(|token| Key::try_from(token.to_owned()));
        if token.is_some() && service != Service::Ntfy {
            return Err(refuse("token", &format!("{service} takes no token. Its address is all that it needs.")));
        }
        let not_a_token = |_| refuse("token", "That is not a token. Paste it alone: one word, which starts with tk_.");
        Ok(Self { url, token: token.transpose().map_err(not_a_token)? })
    }
}

/// Splits an ntfy address into its server and its topic.
pub(crate) fn topic(url: &Url) -> Option<(Url, &str)> {
    let (folder, topic) = url.path().trim_end_matches('/').rsplit_once('/')?;
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    let mut server = url.clone();
    server.set_path(&format!("{folder}/"));
    ((1..=MAX_TOPIC).contains(&topic.len()) && topic.bytes().all(is_allowed)).then_some((server, topic))
}
