//! Parses a table's location: the database's URL, with no password, and with `table=schema.name` last in its query.

use std::fmt;

use headwater_access::{
    address::{self, decode},
    postgres::{Settings, identifier, parameter},
};
use headwater_document::{Error, Remedy, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use crate::{Place, Root};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_');

#[derive(Clone)]
pub(super) struct TableName {
    pub(super) schema: String,
    pub(super) name: String,
}

/// `table` overrides the table that the URL names.
pub(super) fn resolve(reference: &str, table: Option<&str>) -> Result<Place> {
    let mut url = url(&format!("postgresql://{}", reference.split_once("://").unwrap_or_default().1))?;
    let password = address::take(&mut url, &["password"]);
    Settings::parse(&url, &["table"])?;
    let table = table.map(str::to_owned).or_else(|| parameter(&url, "table"));
    let table = TableName::parse(&table.unwrap_or_default())?.to_string();
    address::take(&mut url, &["table"]);
    let kept = url.query().map(|query| format!("{query}&")).unwrap_or_default();
    url.set_query(Some(&format!("{kept}table={}", utf8_percent_encode(&table, ESCAPED))));
    Ok(Place { password, ..Root::new(&super::POSTGRES, url.into()).into() })
}

/// Returns `schema.name`, as source ids have it.
pub(super) fn table_of(location: &str) -> String {
    decode(location.rsplit('=').next().unwrap_or_default())
}

pub(super) fn parse(location: &str) -> Result<(Settings, TableName)> {
    Ok((Settings::parse(&url(location)?, &["table"])?, TableName::parse(&table_of(location))?))
}

fn url(text: &str) -> Result<Url> {
    address::parse(text).ok_or_else(|| {
        let remedy = "Write it as postgresql://user@host:port/database, with signs such as # and / percent-encoded.";
        Error::invalid("The PostgreSQL address cannot be read.", remedy)
    })
}

impl TableName {
    fn parse(text: &str) -> Result<Self> {
        let whole = || match take_name(text.trim())? {
            (name, "") => Some(Self { schema: "public".into(), name }),
            (schema, rest) => match take_name(rest.strip_prefix('.')?)? {
                (name, "") => Some(Self { schema, name }),
                _ => None,
            },
        };
        whole().ok_or_else(|| {
            let message = match text {
                "" => "A PostgreSQL connector follows one table, and none is named.".into(),
                _ => format!("“{text}” is not the name of one table."),
            };
            let remedy = Remedy::by(r#"Name it as in SQL, such as orders or sales."Open Orders""#, "--table");
            Error::invalid(message, remedy)
        })
    }

    /// Always quotes, since a plain name may be a keyword.
    pub(super) fn sql(&self) -> String {
        format!("{}.{}", identifier(&self.schema), identifier(&self.name))
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |name: &str| {
            let is_plain = name.chars().all(|c| is_bare(c) && !c.is_ascii_uppercase());
            if is_plain { name.to_owned() } else { identifier(name) }
        };
        write!(out, "{}.{}", shown(&self.schema), shown(&self.name))
    }
}

fn is_bare(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn take_name(text: &str) -> Option<(String, &str)> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(quoted) = rest.strip_prefix('"') {
        let (part, after) = quoted.split_once('"')?;
        parts.push(part);
        rest = after;
    }
    let (name, rest) = if parts.is_empty() {
        let (name, rest) = text.split_at(text.find(|c| !is_bare(c)).unwrap_or(text.len()));
        (name.to_ascii_lowercase(), rest)
    } else {
        (parts.join("\""), rest)
    };
    (!name.is_empty() && !name.contains('\0')).then_some((name, rest))
}

#[cfg(test)]
mod tests {
    use headwater_document::ErrorCode;

    use super::*;

    #[test]
    fn a_table_is_named_as_in_sql_and_its_location_resolves_to_itself() {
        for (given, shown) in [
            ("Orders", "public.orders"),
            (r#""sales"."orders""#, "sales.orders"),
            (r#"Sales."A.b ""c"" =&%""#, r#"sales."A.b ""c"" =&%""#),
        ] {
            let reference = "postgres://ann:p%40ss@db/shop?table=other&sslmode=require";
            let place = resolve(reference, Some(given)).unwrap();
            let location = place.root.location;
            assert_eq!((table_of(&location).as_str(), place.password.as_deref()), (shown, Some("p@ss")));
            assert!(location.starts_with("postgresql://ann@db/shop?sslmode=require&table="), "{location}");
            assert_eq!(resolve(&location, None).unwrap().root.location, location);
        }
    }

    #[test]
    fn a_password_with_a_bare_slash_is_not_kept_as_the_databases_name() {
        let error = resolve("postgresql://ann:12/hunter2@db", Some("t")).err().unwrap();
        assert!(error.code == ErrorCode::InvalidArgument && !error.to_string().contains("hunter2"));
    }

    #[test]
    fn what_is_not_one_table_is_refused() {
        for table in ["", "a.b.c", "a,b", "a b", "\"a", "\"\"", "a.", "a;"] {
            let error = resolve("postgresql://ann@db/shop", Some(table)).err().unwrap();
            assert_eq!(error.code, ErrorCode::InvalidArgument, "{table}");
        }
    }
}
