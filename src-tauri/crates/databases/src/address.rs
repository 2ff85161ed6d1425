//! Where a database is. A refusal repeats nothing of the address, since it may hold a password.

use std::path::PathBuf;

use headwater_access::{address, postgres::Settings};
use headwater_document::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

const SQLITE: &str = "sqlite://";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DatabaseKind {
    Sqlite,
    Postgresql,
}

/// A parsed address. It has no `Debug`, since it can hold a secret.
pub struct Address {
    pub kind: DatabaseKind,
    /// The URL, with its password removed.
    pub url: String,
    pub password: Option<String>,
}

impl Address {
    /// A path is taken for a SQLite file, and `in_full` makes it absolute.
    pub fn parse(typed: &str, in_full: impl Fn(&str) -> Result<PathBuf>) -> Result<Self> {
        let typed = typed.trim();
        // A SQLite file must exist already, so an ambiguous text counts as a path only if that file is there.
        let is_path = !typed.contains("://") && (!typed.contains(['@', '=']) || in_full(typed)?.is_file());
        if let Some(path) = sqlite_path(typed).or(is_path.then_some(typed)).filter(|path| !path.is_empty()) {
            let url = format!("{SQLITE}{}", in_full(path)?.display());
            return Ok(Self { kind: DatabaseKind::Sqlite, url, password: None });
        }
        let mut url = url(typed)?;
        let password = address::take(&mut url, &["password"]);
        Settings::parse(&url, &[])?;
        Ok(Self { kind: DatabaseKind::Postgresql, url: url.into(), password })
    }
}

pub(crate) fn sqlite_path(url: &str) -> Option<&str> {
    url.strip_prefix(SQLITE)
}

pub(crate) fn url(text: &str) -> Result<Url> {
    address::parse(text).filter(|url| matches!(url.scheme(), "postgresql" | "postgres")).ok_or_else(|| {
        let remedy = "Write sqlite:///path or postgresql://user@host:port/name, and give a password with --key-env.";
        Error::invalid("That is not the address of a SQLite or PostgreSQL database.", remedy)
    })
}
