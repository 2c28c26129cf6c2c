//! A host that can be granted, and the addresses that the grant covers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::address::is_public;

/// `api.rates.test`, `*.rates.test` and `api.rates.test:8443` are reached by https alone. `http://blog.test` allows
/// plain http too, as does a private address such as `127.0.0.1:8080`, which seldom has a certificate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Site {
    host: Host,
    /// Covers the names below `host`, and not `host` itself.
    wildcard: bool,
    /// Without one, the scheme's own.
    port: Option<u16>,
    plain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSite {
    #[error("That is not a host. Write one like api.example.com, *.example.com or 192.168.1.20:8080, with no path.")]
    Spelling,
    #[error("Only http and https addresses can be reached.")]
    Scheme,
    #[error("An address cannot hold a user name or password. Keep those in a secret.")]
    Userinfo,
}

impl Site {
    /// The least that covers this address.
    pub fn of(url: &Url) -> Result<Self, BadSite> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(BadSite::Scheme);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(BadSite::Userinfo);
        }
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if url.domain().is_some_and(|name| name.len() > 253 || !name.split('.').all(is_label)) {
            return Err(BadSite::Spelling);
        }
        let host = url.host().ok_or(BadSite::Spelling)?.to_owned();
        let site = Self { host, wildcard: false, port: url.port(), plain: url.scheme() == "http" };
        Ok(Self { plain: site.plain || site.is_private(), ..site })
    }

    pub fn covers(&self, url: &Url) -> bool {
        let Ok(asked) = Self::of(url) else { return false };
        let host = match (&self.host, &asked.host) {
            (Host::Domain(parent), Host::Domain(name)) if self.wildcard => {
                name.strip_suffix(parent.as_str()).is_some_and(|start| start.ends_with('.'))
            }
            (granted, asked) => granted == asked,
        };
        let port = self.port.map_or(asked.port.is_none(), |port| url.port_or_known_default() == Some(port));
        host && port && (self.plain || !asked.plain)
    }

    /// Whether it is on this computer or the person's own network.
    pub fn is_private(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => !is_public((*address).into()),
            Host::Ipv6(address) => !is_public((*address).into()),
        }
    }

    /// Whether it allows https alone.
    pub fn is_encrypted(&self) -> bool {
        !self.plain
    }
}

impl FromStr for Site {
    type Err = BadSite;

    fn from_str(text: &str) -> Result<Self, BadSite> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
        let rest = rest.strip_suffix('/').unwrap_or(rest).to_lowercase();
        let (wildcard, rest) = rest.strip_prefix("*.").map_or((false, rest.as_str()), |rest| (true, rest));
        let url = Url::parse(&format!("{scheme}://{rest}")).map_err(|_| BadSite::Spelling)?;
        let site = Self { wildcard, ..Self::of(&url)? };
        let is_plainly_spelled = match &site.host {
            Host::Domain(name) => !rest.contains('%') && (!wildcard || name.contains('.')),
            // `0x7f.1` is 127.0.0.1, which nobody who read it would know.
            Host::Ipv4(address) => !wildcard && rest.split(':').next() == Some(&address.to_string()),
            Host::Ipv6(_) => !wildcard,
        };
        let is_more = rest.contains(|c: char| "/\\?#@".contains(c) || c.is_whitespace() || c.is_control());
        if is_plainly_spelled && !is_more { Ok(site) } else { Err(BadSite::Spelling) }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Read back as https, 443 would be dropped as that scheme's own port.
        let scheme = if self.plain && (!self.is_private() || self.port == Some(443)) { "http://" } else { "" };
        write!(f, "{scheme}{}{}", if self.wildcard { "*." } else { "" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl TryFrom<String> for Site {
    type Error = BadSite;

    fn try_from(text: String) -> Result<Self, BadSite> {
        text.parse()
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(site: &str, covered: &str, refused: &str) {
        let site: Site = site.parse().unwrap();
        assert_eq!(site.to_string().parse(), Ok(site.clone()));
        for (addresses, expected) in [(covered, true), (refused, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(site.covers(&address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_name_covers_itself_by_https_on_one_port() {
        check(
            "API.rates.test",
            "https://api.rates.test/a?b https://API.rates.test:443 https://api%2erates.test",
            r"http://api.rates.test https://api.rates.test:8443 https://x.api.rates.test https://api.rates.test.
              https://api.rates.test@evil.test https://me@api.rates.test https://evil.test\@api.rates.test
              https://api.rates.test.evil.test ftp://api.rates.test wss://api.rates.test file:///api.rates.test",
        );
        check("rates.test:8443", "https://rates.test:8443", "https://rates.test http://rates.test:8443");
        check("http://blog.test", "http://blog.test https://blog.test", "http://blog.test:443 http://blog.test:22");
    }

    #[test]
    fn a_wildcard_covers_only_whole_names_below_it() {
        let refused = "https://rates.test https://evilrates.test https://.rates.test http://a.rates.test";
        check("*.rates.test", "https://a.rates.test https://a.b.rates.test", refused);
    }

    #[test]
    fn a_private_address_covers_one_port_however_it_is_spelled() {
        check(
            "127.0.0.1:8080",
            "http://127.0.0.1:8080 https://127.0.0.1:8080 http://0x7f.1:8080 http://2130706433:8080",
            "http://127.0.0.1 http://127.0.0.1:8081 http://127.0.0.2:8080 http://localhost:8080
             http://[::ffff:127.0.0.1]:8080 http://0:8080",
        );
        check("[::1]", "http://[0::1] https://[::1]", "http://[::1]:22");
        check("http://10.0.0.1:443", "http://10.0.0.1:443", "http://10.0.0.1");
    }

    #[test]
    fn what_would_mislead_a_reader_is_no_site() {
        let odd = ["", "*", "*.test", "a.*.test", "*.127.0.0.1", "0x7f.1", "2130706433", "127.1", "0177.0.0.1"];
        let more =
            ["a.test/path", "a.test?q", "good.test@evil.test", "a.test.", "ftp://a.test", "a\n.test", "%61.test"];
        for text in odd.into_iter().chain(more) {
            assert!(text.parse::<Site>().is_err(), "{text}");
        }
        assert_eq!("bücher.test".parse::<Site>().unwrap().to_string(), "xn--bcher-kva.test");
    }
}
