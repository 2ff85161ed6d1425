//! Sends the two requests that reading a share takes, and says what a refusal means. The password goes only to the
//! root's own scheme, host and port.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use headwater_access::{
    address::without_secrets,
    http::{
        self, Failure, Method, Reach, Request, Response, StatusCode,
        header::{self, HeaderMap, HeaderValue},
    },
    retry::{is_transient, retry, retry_after},
};
use headwater_document::{Error, ErrorCode, Remedy, Result, limits::MIB};
use url::Url;

use super::{
    address::Address,
    multistatus::{self, Folder},
};

const ATTEMPTS: u32 = 3;
const REDIRECTS: usize = 5;
/// About half a million entries in one folder.
const LISTING_BYTES: u64 = 256 * MIB;
const CHECK_ADDRESS: &str =
    "Give the server’s WebDAV address. In Nextcloud and ownCloud it ends in /remote.php/dav/files/USER.";

pub(super) struct Client {
    root: Url,
    has_user: bool,
    login: Option<HeaderValue>,
}

pub(super) struct Download {
    pub(super) bytes: Vec<u8>,
    /// The server's time, as its `Date` header has it.
    pub(super) now: String,
    pub(super) is_html: bool,
}

pub(super) enum Fault {
    Network(Failure),
    Refused(StatusCode, HeaderMap),
    Moved(Url),
    /// The answer is no listing, or not a whole one.
    Garbled,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Network(failure)
    }
}

impl Fault {
    pub(super) fn status(&self) -> Option<u16> {
        if let Self::Refused(status, _) = self { Some(status.as_u16()) } else { None }
    }

    /// Returns the pause before another attempt, or `None` if one would fail the same way.
    fn pause(&self) -> Option<Duration> {
        match self {
            // A server that has hung once would only cost the same time again.
            Self::Network(failure) => {
                (failure.is_transient() && *failure != Failure::TimedOut).then_some(Duration::ZERO)
            }
            Self::Refused(status, headers) => is_transient(*status).then(|| retry_after(headers).unwrap_or_default()),
            Self::Moved(_) | Self::Garbled => None,
        }
    }
}

impl Client {
    pub(super) fn new(address: &Address, password: Option<String>) -> Result<Self> {
        let user = address.user();
        let login = password.map(|password| {
            let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")));
            let mut value = HeaderValue::from_str(&basic).map_err(Error::internal)?;
            value.set_sensitive(true);
            Result::<_>::Ok(value)
        });
        Ok(Self { root: address.url(""), has_user: !user.is_empty(), login: login.transpose()? })
    }

    /// A redirect is an answer too.
    async fn send(&self, mut request: Request) -> Result<Result<Response, Url>, Fault> {
        let url = request.url().clone();
        if url.origin() == self.root.origin() {
            request.headers_mut().extend(self.login.clone().map(|login| (header::AUTHORIZATION, login)));
        }
        // The user named this host. Another, which the server names, must not lead into a private network.
        let reach = if url.host() == self.root.host() { Reach::Anywhere } else { Reach::Public };
        let response = http::send(request, reach).await?;
        let location = response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection());
        match location.and_then(|value| url.join(&String::from_utf8_lossy(value.as_bytes())).ok()) {
            Some(target) => Ok(Err(target)),
            None if response.status().is_success() => Ok(Ok(response)),
            None => Err(Fault::Refused(response.status(), response.headers().clone())),
        }
    }

    /// Lists a folder, or describes a file.
    pub(super) async fn list(&self, url: &Url) -> Result<Folder, Fault> {
        let ask = |url: &Url| {
            let mut request = Request::new(Method::from_bytes(b"PROPFIND").expect("it is a token"), url.clone());
            request.headers_mut().insert("depth", HeaderValue::from_static("1"));
            request
                .headers_mut()
                .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/xml; charset=utf-8"));
            *request.body_mut() = Some(multistatus::QUESTION.into());
            self.send(request)
        };
        let attempt = || async {
            let mut answer = ask(url).await?;
            // Apache wants a slash after a folder's name. Behind a proxy it may name the wrong scheme or host for that.
            if answer.as_ref().is_err_and(|target| target.path().ends_with('/') && !url.path().ends_with('/')) {
                answer = ask(&Url::parse(&format!("{url}/")).map_err(|_| Fault::Garbled)?).await?;
            }
            multistatus::parse(&http::body(answer.map_err(Fault::Moved)?, LISTING_BYTES).await?).ok_or(Fault::Garbled)
        };
        retry(ATTEMPTS, attempt, |outcome| outcome.as_ref().err()?.pause()).await
    }

    /// Some servers send the caller on to their storage for a file.
    pub(super) async fn get(&self, url: &Url, limit: u64) -> Result<Download, Fault> {
        let attempt = || async {
            let mut url = url.clone();
            for _ in 0..REDIRECTS {
                match self.send(Request::new(Method::GET, url)).await? {
                    Ok(response) => {
                        let text = |name| {
                            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
                        };
                        let (now, is_html) =
                            (text(header::DATE).to_owned(), text(header::CONTENT_TYPE).starts_with("text/html"));
                        return Ok(Download { bytes: http::body(response, limit).await?, now, is_html });
                    }
                    Err(target) => url = target,
                }
            }
            Err(Fault::Moved(url))
        };
        retry(ATTEMPTS, attempt, |outcome: &Result<_, Fault>| outcome.as_ref().err()?.pause()).await
    }

    /// Says what a fault at the root means. The server's own words are never repeated.
    pub(super) fn error(&self, fault: Fault) -> Error {
        let (code, message, remedy): (_, &str, Remedy) = match &fault {
            Fault::Network(failure @ Failure::Tls(_)) => {
                let error = Error::from(failure.clone());
                return Error { remedy: error.remedy.then(". If the port speaks plain HTTP, write webdav+http://."), ..error };
            }
            Fault::Network(failure) => return failure.clone().into(),
            Fault::Moved(target) => {
                let place = without_secrets(&format!("{}{}", target.origin().ascii_serialization(), target.path()));
                let remedy = Remedy::by("If the share has moved there, give that address", "`headwater edit --root`");
                let remedy = remedy.then("; if that is a login page, give the server’s WebDAV address and an app password.");
                return Error::new(ErrorCode::RootUnavailable, format!("The server sends Headwater on to {place}."), remedy);
            }
            Fault::Garbled => (ErrorCode::BadAnswer, "The server’s answer is not a whole WebDAV listing", CHECK_ADDRESS.into()),
            Fault::Refused(status, headers) => match status.as_u16() {
                401 => self.login_refused(headers),
                403 => (ErrorCode::AccessDenied, "The server does not let this user list the folder", "Have the folder shared with the user, and WebDAV allowed for them.".into()),
                404 | 410 => (ErrorCode::RootUnavailable, "The server has no such folder or file", "Check the path and its letter case, or point the connector at the folder’s new place; its documents are kept. In Nextcloud and ownCloud a path starts with /remote.php/dav/files/USER.".into()),
                429 => (ErrorCode::Unreachable, "The server is being asked too often, or has seen too many wrong passwords", "Wait a few minutes, check the password, and sync again.".into()),
                _ if is_transient(*status) => (ErrorCode::Unreachable, "The server is in trouble, or in maintenance", "Sync again later.".into()),
                _ => (ErrorCode::BadAnswer, "The server does not speak WebDAV at this address", CHECK_ADDRESS.into()),
            },
        };
        let status = fault.status().map(|status| format!(" ({status})")).unwrap_or_default();
        Error::new(code, format!("{message}{status}."), remedy)
    }

    fn login_refused(&self, headers: &HeaderMap) -> (ErrorCode, &'static str, Remedy) {
        let ways = headers
            .get_all(header::WWW_AUTHENTICATE)
            .iter()
            .map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase());
        let ways: String = ways.collect();
        let (message, remedy) = if !ways.is_empty() && !ways.contains("basic") {
            (
                "The server wants a kind of login that Headwater does not have, such as Digest or NTLM",
                "Have it allow Basic authentication over HTTPS, or mount the share and add it as a folder.".into(),
            )
        } else if !self.has_user {
            (
                "The server wants a login, and the address names no user",
                "Put the user name and @ before the host.".into(),
            )
        } else if self.login.is_none() {
            ("The server wants a password", Remedy::by("Give the connector one", "--secret-env or --ask-secret"))
        } else {
            (
                "The server refused the user name or the password",
                Remedy::by("Give the password again", "--secret-env or --ask-secret")
                    .then(". With two-factor login, make an app password on the server."),
            )
        };
        (ErrorCode::Credentials, message, remedy)
    }
}
