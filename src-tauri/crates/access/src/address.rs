//! Parses server addresses as users type them, and removes any password, which must not be stored.

mod kinds;
mod secrets;

use std::path::Path;

use percent_encoding::percent_decode_str;
use url::Url;

pub use self::secrets::{holds_secret, text_without_secrets, without_secrets};

/// Returns `None` for an invalid URL, or if a password with a bare `/`, `?` or `#` spilled into a later part.
pub fn parse(text: &str) -> Option<Url> {
    let is_misread = |url: &Url| {
        url.fragment().is_some() || url.path().contains('@') || url.query_pairs().any(|(name, _)| name.contains('@'))
    };
    Url::parse(text).ok().filter(|url| !is_misread(url))
}

/// Removes the password and the parameters named `names`, in any letter case, and returns the last secret removed.
pub fn take(url: &mut Url, names: &[&str]) -> Option<String> {
    let mut secret = url.password().map(decode);
    // This fails only for a URL with no host, which has no password either.
    let _ = url.set_password(None);
    let query = url.query().unwrap_or_default().to_owned();
    let mut kept = Vec::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((name, value)) if names.contains(&&*decode(name).to_lowercase()) => secret = Some(decode(value)),
            _ => kept.push(pair),
        }
    }
    url.set_query(Some(&*kept.join("&")).filter(|query| !query.is_empty()));
    secret.filter(|secret| !secret.is_empty())
}

/// Whether a text that is no URL is a mistyped one, or libpq's `host=… password=…`, and so no path either.
pub fn is_connection_string(text: &str) -> bool {
    let has_setting = text
        .split([' ', ';'])
        .any(|word| ["host=", "dbname="].iter().any(|name| word.to_lowercase().starts_with(name)));
    let login = text.split_once('@').map(|(login, _)| login).filter(|login| login.contains(':'));
    let is_relative = !Path::new(text).is_absolute();
    text.to_lowercase().contains("password=")
        || login.is_some_and(|login| is_relative || login.contains("//"))
        || (is_relative && has_setting)
}

/// Returns the scheme, user, host and port. A password for one server must not follow an address to another.
pub fn server_of(url: &str) -> Vec<&str> {
    url.split(['/', '?']).take(3).collect()
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_that_would_be_read_as_another_part_is_refused() {
        for typed in ["pg://ann:12/hunter2@db", "pg://ann:12#hunter2@db/docs", "pg://ann:12?hunter2@db"] {
            assert_eq!(parse(typed), None, "{typed}");
        }
        assert!(parse("pg://ann:12%2Fhunter2@db/a%40b?user=ann@db").is_some());
    }

    #[test]
    fn a_connection_string_is_told_from_a_path() {
        for typed in [
            "host=db dbname=shop",
            "Server=db;Password=hunter2",
            "postgres//ann:hunter2@db",
            "ann:hunter2@db",
            "//ann:hunter2@db",
            "db/rag?password=hunter2",
        ] {
            assert!(is_connection_string(typed), "{typed}");
        }
        for typed in ["shop.db", "year=2026/shop.db", "mail@home/archive", "./host=db"] {
            assert!(!is_connection_string(typed), "{typed}");
        }
    }
}
