//! `webdav+https://USER@HOST/PATH`. A refusal repeats nothing of it, since it may hold a password.

use headwater_access::address::decode;
use headwater_document::{Error, Remedy, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use url::{Position, Url};

const PREFIX: &str = "webdav+";
/// A location is escaped only so far that it parses to itself again, so that source ids stay readable.
const IN_LOCATION: &[char] = &['%', '#', '?', '@', '\\'];
/// Some servers take a bare `+` or `;` in a path for something else.
const IN_REQUEST: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub(super) struct Address {
    /// The scheme, the user, the host and the port.
    server: Url,
    /// The decoded names of the folders down to the root.
    folders: Vec<String>,
}

impl Address {
    /// Also returns the password, if the text holds one.
    pub(super) fn parse(text: &str) -> Result<(Self, Option<String>)> {
        let invalid = |fault: &str| {
            let remedy = Remedy::by(
                "Write it as webdav+https://USER@HOST/PATH, and give the password apart",
                "--secret-env or --ask-secret",
            );
            Error::invalid(format!("The WebDAV address {fault}."), remedy)
        };
        let url =
            text.get(PREFIX.len()..).filter(|rest| !rest.trim().contains('\n')).and_then(|rest| Url::parse(rest).ok());
        let mut server = url.ok_or_else(|| invalid("cannot be read"))?;
        if server.query().is_some() || server.fragment().is_some() {
            return Err(invalid(
                "holds a ? or a #, as a page of the server’s web interface does. In a name, write those as %3F and %23",
            ));
        }
        let parts: Vec<&str> = server.path().split('/').filter(|part| !part.is_empty()).collect();
        // In `user:12/34@host`, the password's start has been taken for a port.
        if server.port().is_some() && parts.first().is_some_and(|first| first.contains('@')) {
            return Err(invalid(
                "seems to hold a password with a / in it. If the @ is part of a folder’s name, write it as %40",
            ));
        }
        let (folders, password) = (parts.into_iter().map(decode).collect(), server.password().map(decode));
        server.set_password(None).map_err(|()| invalid("has no host"))?;
        Ok((Self { server, folders }, password.filter(|password| !password.is_empty())))
    }

    /// Returns the form that is stored, and that source ids start with.
    pub(super) fn location(&self) -> String {
        let escape = |c: char| match c {
            _ if IN_LOCATION.contains(&c) || c.is_control() => {
                percent_encode(c.to_string().as_bytes(), NON_ALPHANUMERIC).collect()
            }
            _ => c.to_string(),
        };
        let path: String =
            self.folders.iter().flat_map(|name| ["/".to_owned()].into_iter().chain(name.chars().map(escape))).collect();
        // A space at the end would be trimmed.
        let path = path.strip_suffix(' ').map_or(path.clone(), |rest| format!("{rest}%20"));
        format!("{PREFIX}{}{path}", &self.server[..Position::BeforePath])
    }

    pub(super) fn user(&self) -> String {
        decode(self.server.username())
    }

    /// Returns the root's own name, or else the host's.
    pub(super) fn name(&self) -> String {
        self.folders.last().map_or(self.server.host_str().unwrap_or_default(), String::as_str).to_owned()
    }

    /// Returns the URL of a key, without the user. A folder's key ends in `/`.
    pub(super) fn url(&self, key: &str) -> Url {
        let parts = self.folders.iter().map(String::as_str).chain(Some(key).filter(|key| !key.is_empty()));
        let mut url = self.server.clone();
        url.set_path(&utf8_percent_encode(&parts.collect::<Vec<_>>().join("/"), IN_REQUEST).to_string());
        // It fails only for a URL with no host.
        let _ = url.set_username("");
        url
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn a_location_has_no_password_and_parses_to_itself() {
        for (typed, location, password) in [
            ("WEBDAV+HTTPS://Cloud.example.org:443/", "webdav+https://cloud.example.org", None),
            ("webdav+http://ann:hu%2Fsh@nas:5005/a//b/", "webdav+http://ann@nas:5005/a/b", Some("hu/sh")),
            (
                "webdav+https://ann@example.org@cloud/files/ann@example.org/Fee%20rules",
                "webdav+https://ann%40example.org@cloud/files/ann%40example.org/Fee rules",
                None,
            ),
            ("webdav+https://cloud/100%25 é+%23%3F%20", "webdav+https://cloud/100%25 é+%23%3F%20", None),
        ] {
            let (address, found) = Address::parse(typed).unwrap();
            assert_eq!((&*address.location(), found.as_deref()), (location, password));
            assert_eq!(Address::parse(location).unwrap().0.location(), location);
        }
    }

    #[test]
    fn a_key_is_escaped_whole_and_the_user_is_left_out() {
        let (address, _) = Address::parse("webdav+https://ann@cloud/Fee rules").unwrap();
        assert_eq!(address.url("a+b/100%#?.txt").as_str(), "https://cloud/Fee%20rules/a%2Bb/100%25%23%3F.txt");
    }

    #[test]
    fn a_misplaced_password_is_refused_and_not_repeated() {
        for rest in
            ["ann:12/hush@cloud/a", "ann:hu/sh@cloud", "ann:12#hush@cloud", "cloud/a?token=hush", "a/\nhttps://hush"]
        {
            let error = Address::parse(&format!("webdav+https://{rest}")).err().unwrap().to_string();
            assert!(!error.contains("hush") && !error.contains("hu/sh"), "{error}");
        }
    }
}
