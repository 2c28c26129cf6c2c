//! Which addresses belong to the public internet, and a resolver that gives out no others.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    sync::{Arc, LazyLock},
};

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use crate::FetchError;

/// IANA's special-purpose ranges. Of IPv6 only `2000::/3` is public at all, which leaves out mapped and NAT64
/// addresses; 6to4 and Teredo lie within it, and can carry any IPv4 address.
static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
     192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
     ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20"
        .split_whitespace()
        .map(|range| range.parse().expect("a range"))
        .collect()
});

pub(crate) fn is_public(address: IpAddr) -> bool {
    !SPECIAL.iter().any(|range| range.contains(&address))
}

/// Finds a name's addresses. It may block.
pub type Resolver = Arc<dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync>;

pub fn system_resolver() -> Resolver {
    Arc::new(|name| Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect()))
}

/// The client's only resolver, so the addresses that are checked are the very ones that it connects to.
pub(crate) struct PublicOnly(pub Resolver);

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.0.clone();
        Box::pin(async move {
            let found = tokio::task::spawn_blocking(move || checked(name.as_str(), &resolver)).await??;
            Ok(Box::new(found.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

fn checked(name: &str, resolver: &Resolver) -> Result<Vec<IpAddr>, FetchError> {
    // It is granted as an address is, so no resolver has a say in what it means.
    if name == "localhost" {
        return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    let unknown = |_| FetchError::Unreachable { host: name.into(), cause: "its name could not be looked up".into() };
    let found = resolver(name).map_err(unknown)?;
    if found.iter().copied().all(is_public) { Ok(found) } else { Err(FetchError::Private { host: name.into() }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(text: &str) -> Vec<IpAddr> {
        text.split_whitespace().map(|address| address.parse().unwrap()).collect()
    }

    #[test]
    fn special_ranges_are_not_public_and_their_neighbours_are() {
        let special = "0.0.0.0 10.255.0.1 100.64.0.0 100.127.255.255 127.9.9.9 169.254.1.1 172.31.0.1 192.168.1.1
            198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 ::ffff:11.0.0.1 64:ff9b::a00:1
            64:ff9b:1::1 2001::1 2002:7f00:1::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        assert!(addresses(special).into_iter().all(|address| !is_public(address)));
        assert!(addresses("11.0.0.1 100.128.0.0 172.32.0.1 223.255.255.1 2a00::1").into_iter().all(is_public));
    }

    #[test]
    fn one_private_address_among_a_names_answers_refuses_them_all() {
        let check =
            |answer: &'static str| checked("a.test", &(Arc::new(move |_: &str| Ok(addresses(answer))) as Resolver));
        assert_eq!(check("11.0.0.1 2a00::1"), Ok(addresses("11.0.0.1 2a00::1")));
        assert_eq!(check("11.0.0.1 10.0.0.1"), Err(FetchError::Private { host: "a.test".into() }));
    }
}
