//! Decides who may ask the service what.

use std::{env, net::SocketAddr};

use headwater_engine::{Error, Result};
use hyper::{
    HeaderMap, StatusCode,
    header::{AUTHORIZATION, HOST, HeaderValue, ORIGIN},
};
use subtle::ConstantTimeEq;
use url::{Host, Url};

pub(super) struct Guard {
    token: Option<String>,
    is_on_loopback: bool,
}

impl Guard {
    pub(super) fn new(address: SocketAddr, token_env: Option<&str>) -> Result<Self> {
        // The name is not repeated, since it may be the token itself.
        let unset = || {
            Error::invalid(
                "The variable that --token-env names is not set or is empty.",
                "Set it to a long random text.",
            )
        };
        let read = |name| env::var(name).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let token = token_env.map(|name| read(name).ok_or_else(unset)).transpose()?;
        let is_on_loopback = address.ip().to_canonical().is_loopback();
        if token.is_none() && !is_on_loopback {
            let message = format!("Other computers can reach {address}, and no token is set.");
            return Err(Error::invalid(message, "Give --token-env, or listen on 127.0.0.1."));
        }
        Ok(Self { token, is_on_loopback })
    }

    /// `gives_text` says that the answer may hold documents. A refusal comes with a sentence for the caller.
    pub(super) fn check(&self, headers: &HeaderMap, gives_text: bool) -> Result<(), (StatusCode, &'static str)> {
        if !headers.get_all(ORIGIN).iter().all(|origin| is_loopback("", origin)) {
            return Err((StatusCode::FORBIDDEN, "Pages of other sites may not call this service."));
        }
        // A site can point its own name at 127.0.0.1, but its requests still carry that name.
        let is_local = self.is_on_loopback && headers.get(HOST).is_none_or(|host| is_loopback("http://", host));
        let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        match (&self.token, given) {
            _ if is_local && !gives_text => Ok(()),
            (Some(token), Some(given)) if token.as_bytes().ct_eq(given.as_bytes()).into() => Ok(()),
            (Some(_), _) => Err((StatusCode::UNAUTHORIZED, "Send the token, as “Authorization: Bearer TOKEN”.")),
            (None, _) => {
                Err((StatusCode::UNAUTHORIZED, "This needs a token. Start `headwater watch` with --token-env."))
            }
        }
    }
}

fn is_loopback(scheme: &str, address: &HeaderValue) -> bool {
    let url = address.to_str().ok().and_then(|address| Url::parse(&format!("{scheme}{address}")).ok());
    match url.as_ref().and_then(Url::host) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(is_on_loopback: bool, gives_text: bool, headers: &[(&'static str, &'static str)]) -> u16 {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let guard = Guard { token: Some("s3cret".into()), is_on_loopback };
        guard.check(&headers, gives_text).map_or_else(|(status, _)| status.as_u16(), |()| 200)
    }

    #[test]
    fn only_figures_that_are_asked_for_on_loopback_by_its_own_name_need_no_token() {
        for host in ["127.0.0.1:7420", "localhost:7420", "[::1]:7420"] {
            let asked = |on_loopback, text| status(on_loopback, text, &[("host", host)]);
            assert_eq!([asked(true, false), asked(true, true), asked(false, false)], [200, 401, 401]);
        }
        assert_eq!(status(true, false, &[("host", "localhost.example.org")]), 401);
    }

    #[test]
    fn the_whole_token_opens_everything_but_not_to_another_site() {
        let asked = |token, origin| status(false, true, &[("authorization", token), ("origin", origin)]);
        assert_eq!(asked("bearer s3cret", "http://localhost:6274"), 200);
        assert_eq!(
            ["Bearer s3cre", "Bearer s3cret1", "Basic s3cret"].map(|token| asked(token, "http://localhost")),
            [401; 3]
        );
        assert_eq!(["https://example.org", "null"].map(|origin| asked("Bearer s3cret", origin)), [403; 2]);
    }

    #[test]
    fn an_address_that_others_can_reach_is_refused_without_a_token() {
        assert!(
            ["0.0.0.0:1", "[::]:1", "192.0.2.1:1"]
                .iter()
                .all(|address| Guard::new(address.parse().unwrap(), None).is_err())
        );
        assert!(Guard::new("127.0.0.1:1".parse().unwrap(), None).is_ok());
    }
}
