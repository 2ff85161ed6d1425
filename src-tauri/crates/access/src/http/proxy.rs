//! Decides whether a request goes through a proxy. Variables such as `HTTPS_PROXY` come first, and then the settings of
//! Windows or macOS, of which `hyper-util` reads only a part.

use std::sync::LazyLock;

use hyper_util::client::proxy::matcher::Matcher;
use url::Url;

use super::is_on_this_link;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Route {
    Direct,
    /// Direct, and only to public addresses.
    Guarded,
    /// Through the proxy that `reqwest` finds by itself.
    Proxy,
    PlainProxy(String),
}

impl Route {
    pub(super) fn to(url: &Url) -> Self {
        static MATCHERS: LazyLock<[Matcher; 2]> = LazyLock::new(|| [Matcher::from_env(), Matcher::from_system()]);
        Self::by(url, &MATCHERS[0], &MATCHERS[1])
    }

    /// `with_system` has the variables too.
    fn by(url: &Url, variables: &Matcher, with_system: &Matcher) -> Self {
        // A proxy cannot reach this computer's own addresses, and the libraries make no exception for them.
        let Some(origin) = url.origin().ascii_serialization().parse().ok().filter(|_| !is_on_this_link(url)) else {
            return Self::Direct;
        };
        if variables.intercept(&origin).is_some() {
            return Self::Proxy;
        }
        // The usual exceptions, `<local>` on Windows and `*.local` on macOS, are among what is not read.
        let is_intranet = url.domain().is_some_and(|name| !name.contains('.') || name.ends_with(".local"));
        match with_system.intercept(&origin).filter(|_| !is_intranet).map(|proxy| proxy.uri().to_string()) {
            None => Self::Direct,
            // Windows's `https=host:port` is a plain proxy for HTTPS sites, but is read as one that speaks TLS.
            Some(proxy) => {
                proxy.strip_prefix("https:").map_or(Self::Proxy, |rest| Self::PlainProxy(format!("http:{rest}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(url: &str, variable: &str, system: &str) -> Route {
        let with_system = Matcher::builder().all(if variable.is_empty() { system } else { variable }).build();
        Route::by(&url.parse().unwrap(), &Matcher::builder().all(variable).build(), &with_system)
    }

    #[test]
    fn only_a_variable_can_name_a_proxy_that_speaks_tls() {
        assert_eq!(
            route("https://example.org/", "", "https://proxy:8080/"),
            Route::PlainProxy("http://proxy:8080/".into())
        );
        assert_eq!(route("https://example.org/", "https://proxy:8080/", ""), Route::Proxy);
        assert_eq!(route("https://example.org/", "", "proxy:8080"), Route::Proxy);
    }

    #[test]
    fn intranet_names_bypass_the_proxy_of_the_system_and_loopback_bypasses_any() {
        assert_eq!(
            ["http://ollama:11434/", "http://nas.local/"].map(|url| route(url, "", "proxy:8080")),
            [Route::Direct, Route::Direct]
        );
        assert_eq!(route("http://ollama:11434/", "proxy:8080", ""), Route::Proxy);
        assert_eq!(route("http://127.0.0.1:11434/", "proxy:8080", ""), Route::Direct);
    }
}
