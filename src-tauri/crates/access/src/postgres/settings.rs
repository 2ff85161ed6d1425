//! Parses a `postgresql://` URL. Errors repeat nothing of it, since it may hold a password.

use std::{env, path::PathBuf, time::Duration};

use headwater_document::{Error, Result};
use tokio_postgres::config::ChannelBinding;
use url::Url;

use crate::address::decode;

const PARAMETERS: [&str; 8] =
    ["sslmode", "sslrootcert", "channel_binding", "connect_timeout", "host", "user", "options", "application_name"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SslMode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// A name, an address, or the folder of a Unix socket.
    pub host: String,
    pub port: u16,
    pub user: String,
    pub database: String,
    pub ssl_mode: SslMode,
    /// A file of issuers, or `system`.
    pub ssl_root_cert: Option<PathBuf>,
    pub channel_binding: ChannelBinding,
    pub connect_timeout: Duration,
    pub options: Option<String>,
    pub application_name: String,
}

impl Settings {
    /// `own` names the parameters that the caller reads itself, with [`parameter`]. A password is not read.
    pub fn parse(url: &Url, own: &[&str]) -> Result<Self> {
        if url.query_pairs().any(|(name, _)| !PARAMETERS.contains(&&*name) && !own.contains(&&*name)) {
            let known = [own, &PARAMETERS].concat().join(", ");
            return Err(invalid("has a parameter that Headwater does not know", &format!("Use only {known}.")));
        }
        let form = "Write it as postgresql://user@host:port/database.";
        let written = |text: &str| Some(decode(text)).filter(|text| !text.is_empty());
        let host = parameter(url, "host").or_else(|| written(url.host_str()?.trim_matches(['[', ']'])));
        let host = host.filter(|host| !host.contains(',')).ok_or_else(|| invalid("must name one host", form))?;
        let login = || ["PGUSER", "USER", "USERNAME"].into_iter().find_map(|name| env::var(name).ok());
        let user = parameter(url, "user").or_else(|| written(url.username())).or_else(login);
        let user = user.ok_or_else(|| invalid("names no user", form))?;
        let path = url.path().trim_matches('/');
        if path.contains('/') {
            return Err(invalid("has more than a database in its path", form));
        }
        let ssl_root_cert = parameter(url, "sslrootcert").map(PathBuf::from);
        if ssl_root_cert.as_ref().is_some_and(|path| !path.has_root() && path.as_os_str() != "system") {
            return Err(invalid("has an sslrootcert that depends on the current folder", "Give the file’s full path."));
        }
        Ok(Self {
            port: url.port().unwrap_or(5432),
            database: written(path).unwrap_or_else(|| user.clone()),
            ssl_mode: ssl_mode(url)?,
            ssl_root_cert,
            channel_binding: match parameter(url, "channel_binding").as_deref() {
                None | Some("prefer") => ChannelBinding::Prefer,
                Some("disable") => ChannelBinding::Disable,
                Some("require") => ChannelBinding::Require,
                Some(_) => return Err(invalid("has an unknown channel_binding", "Use disable, prefer or require.")),
            },
            connect_timeout: match parameter(url, "connect_timeout").map_or(Ok(10), |seconds| seconds.parse()) {
                Ok(seconds @ 1..=3600) => Duration::from_secs(seconds),
                _ => return Err(invalid("has a connect_timeout that cannot be used", "Give 1 to 3600 seconds.")),
            },
            options: parameter(url, "options"),
            application_name: parameter(url, "application_name").unwrap_or_else(|| "Headwater".into()),
            host,
            user,
        })
    }
}

fn ssl_mode(url: &Url) -> Result<SslMode> {
    // Anyone can get a certificate from a public issuer, so only the name in it proves anything.
    let public = parameter(url, "sslrootcert").as_deref() == Some("system");
    match (parameter(url, "sslmode").as_deref(), public) {
        (Some("verify-full"), _) | (None, true) => Ok(SslMode::VerifyFull),
        (Some(_), true) => Err(invalid("has sslrootcert=system with a weak sslmode", "Use sslmode=verify-full.")),
        (Some("disable"), _) => Ok(SslMode::Disable),
        (Some("prefer") | None, _) => Ok(SslMode::Prefer),
        (Some("require"), _) => Ok(SslMode::Require),
        (Some("verify-ca"), _) => Ok(SslMode::VerifyCa),
        _ => Err(invalid("has an unknown sslmode", "Use disable, prefer, require, verify-ca or verify-full.")),
    }
}

/// Returns the last parameter of that name. Unlike in a form, `+` is not a space.
pub fn parameter(url: &Url, name: &str) -> Option<String> {
    let mut pairs = url.query()?.rsplit('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.find(|(found, _)| decode(found) == name).map(|(_, value)| decode(value))
}

fn invalid(fault: &str, remedy: &str) -> Error {
    Error::invalid(format!("The PostgreSQL address {fault}."), remedy)
}

#[cfg(test)]
mod tests {
    use headwater_document::ErrorCode;

    use super::*;

    fn parse(url: &str) -> Result<Settings> {
        Settings::parse(&url.parse().unwrap(), &["table"])
    }

    #[test]
    fn an_address_is_read_as_libpq_reads_it() {
        let full = parse("postgresql://a%40b@[::1]:6432/my%20db?sslrootcert=system&options=a+b&table=t").unwrap();
        assert_eq!((&*full.user, &*full.host, full.port, &*full.database), ("a@b", "::1", 6432, "my db"));
        assert_eq!((full.ssl_mode, full.options.as_deref()), (SslMode::VerifyFull, Some("a+b")));
        let bare = parse("postgresql://ann@%2Frun%2Fpg").unwrap();
        assert_eq!((&*bare.host, bare.port, &*bare.database, bare.ssl_mode), ("/run/pg", 5432, "ann", SslMode::Prefer));
    }

    #[test]
    fn what_would_be_misread_is_refused() {
        for rest in [
            "h/db?ssl=1",
            "h/db?sslmode=on",
            "h/db?sslmode=require&sslrootcert=system",
            "h/db?sslrootcert=ca.crt",
            "a,b/db",
            "h/db/t",
        ] {
            assert_eq!(parse(&format!("postgresql://ann@{rest}")).unwrap_err().code, ErrorCode::InvalidArgument);
        }
    }
}
