//! The address guard: a page on the web must not be able to steer Headwater into the user's network.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::{net::lookup_host, time::timeout};
use url::{Host, Url};

use super::Failure;

/// Behind a proxy, outside names often do not resolve at all.
const LOOKUP_BESIDE_PROXY: Duration = Duration::from_secs(2);

/// Hands the client only addresses that it has checked, so a second answer cannot differ from the first.
pub(super) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = only_public(lookup_host((name.as_str(), 0)).await?.collect())?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

fn only_public(addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, Failure> {
    let private = addresses.iter().map(SocketAddr::ip).find(|&address| is_private(address));
    private.map_or(Ok(addresses), |address| Err(Failure::Private(address)))
}

/// Checks what the resolver never sees: an address in the URL itself, and a name that a proxy looks up.
pub(super) async fn check(url: &Url, proxied: bool) -> Result<(), Failure> {
    match (literal(url), url.domain()) {
        (Some(address), _) if is_private(address) => Err(Failure::Private(address)),
        (None, Some(name)) if proxied => match timeout(LOOKUP_BESIDE_PROXY, lookup_host((name, 0))).await {
            Ok(Ok(addresses)) => only_public(addresses.collect()).map(drop),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(name) => {
            (name.trim_end_matches('.').rsplit('.').next() == Some("localhost")).then(|| Ipv4Addr::LOCALHOST.into())
        }
    }
}

/// Whether the host is a loopback or link-local address.
pub fn is_on_this_link(url: &Url) -> bool {
    literal(url).is_some_and(|address| match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_link_local(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unicast_link_local(),
    })
}

fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_private_v4(address),
        IpAddr::V6(address) => match embedded_v4(address) {
            Some(carried) => is_private_v4(carried),
            // All public addresses are in 2000::/3.
            None => address.segments()[0] & 0xe000 != 0x2000,
        },
    }
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    // “This network”, carrier-grade NAT, protocol assignments, benchmarks, and multicast with all above it.
    let reserved = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    reserved || address.is_private() || address.is_loopback() || address.is_link_local()
}

fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    let (high, low) = match address.segments() {
        // Compatible, mapped, translated, NAT64, ISATAP, 6to4 and Teredo.
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2000..=0x3fff, _, _, _, 0 | 0x200, 0x5efe, high, low]
        | [0x2002, high, low, ..] => (high, low),
        [0x2001, 0, .., high, low] => (!high, !low),
        _ => return None,
    };
    Some((u32::from(high) << 16 | u32::from(low)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(host: &str) -> bool {
        literal(&Url::parse(&format!("http://{host}/")).unwrap()).is_some_and(is_private)
    }

    #[test]
    fn addresses_that_are_not_on_the_internet_are_refused_however_they_are_written() {
        let hosts = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 \
            192.168.1.1 169.254.169.254 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 localhost LOCALHOST. a.localhost \
            [::1] [::] [fe80::1] [fc00::1] [fd00:ec2::254] [fec0::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] \
            [::10.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:c0a8:101::1] \
            [2001:0:4136:e378:8000:63bf:80ff:fffe] [2600::5efe:10.0.0.1]";
        assert_eq!(hosts.split_whitespace().find(|host| !refused(host)), None);
    }

    #[test]
    fn public_addresses_pass() {
        let hosts = "8.8.8.8 172.32.0.1 100.128.0.1 [2606:4700::1111] [::ffff:8.8.8.8] [64:ff9b::8.8.8.8] \
            [2002:808:808::1] localhost.example";
        assert_eq!(hosts.split_whitespace().find(|host| refused(host)), None);
    }

    #[test]
    fn one_private_address_among_a_names_addresses_refuses_the_name() {
        let (public, private): (SocketAddr, SocketAddr) = ("8.8.8.8:0".parse().unwrap(), "10.0.0.1:0".parse().unwrap());
        assert_eq!(only_public(vec![public]), Ok(vec![public]));
        assert_eq!(only_public(vec![public, private]), Err(Failure::Private(private.ip())));
    }

    #[test]
    fn the_resolver_gives_the_client_no_private_address() {
        let resolved = crate::http::runtime().block_on(PublicOnly.resolve("localhost".parse().unwrap()));
        assert!(matches!(resolved.err().unwrap().downcast_ref(), Some(Failure::Private(_))));
    }
}
