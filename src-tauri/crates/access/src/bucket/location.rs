//! Parses `s3://bucket/path`, which names the object `path` and everything under `path/`. The path is not decoded.

use headwater_document::{Error, Remedy, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cloud {
    S3,
    Gcs,
    Azure,
}

#[derive(Debug)]
pub struct Location {
    pub cloud: Cloud,
    pub bucket: String,
    /// The key prefix, which is empty or ends in `/`.
    pub prefix: String,
}

fn split(reference: &str) -> Option<(Cloud, &'static str, &str)> {
    let (scheme, rest) = reference.split_once("://")?;
    let clouds = [(Cloud::S3, "s3"), (Cloud::Gcs, "gs"), (Cloud::Azure, "az")];
    let (cloud, scheme) = clouds.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(scheme))?;
    Some((cloud, scheme, rest))
}

/// Returns `None` if the reference is not a bucket's address.
pub fn resolve(reference: &str) -> Option<Result<String>> {
    let (_, scheme, rest) = split(reference)?;
    let location = format!("{scheme}://{}", rest.strip_suffix('/').unwrap_or(rest));
    Some(Location::parse(&location).map(|_| location))
}

impl Location {
    /// The error does not repeat the location, since the wrong part may be a secret.
    pub fn parse(location: &str) -> Result<Self> {
        let (cloud, _, rest) = split(location).ok_or_else(|| Error::internal("a bucket has no scheme"))?;
        let (bucket, prefix) =
            rest.split_once('/').map_or((rest, String::new()), |(name, path)| (name, format!("{path}/")));
        if (rest.contains('@') && bucket.contains([':', '@'])) || is_signed(rest) {
            return Err(Error::invalid(
                "A bucket’s address may not hold a user name, a key or a signature.",
                "Give only the bucket and the path, and keep credentials in the environment or the cloud’s own files.",
            ));
        }
        // Azure's own containers start with a dollar sign.
        let plain = |letter: char| letter.is_ascii_alphanumeric() || "-._$".contains(letter);
        if bucket.is_empty() || bucket.starts_with('.') || !bucket.chars().all(plain) {
            return Err(Error::invalid(
                "The bucket’s name is not valid.",
                Remedy::by(
                    "Write it as s3://bucket/path, gs://bucket/path or az://container/path, and give a server as the endpoint",
                    "--endpoint",
                ),
            ));
        }
        Ok(Self { cloud, bucket: bucket.to_owned(), prefix })
    }

    pub fn itself(&self) -> Option<&str> {
        self.prefix.strip_suffix('/').filter(|name| !name.is_empty())
    }

    pub fn object(&self, key: &str) -> String {
        self.itself().filter(|_| key.is_empty()).map_or_else(|| format!("{}{key}", self.prefix), str::to_owned)
    }
}

fn is_signed(address: &str) -> bool {
    let query = address.split_once('?').map(|(_, query)| query.to_ascii_lowercase()).unwrap_or_default();
    let mut names = query.split('&').filter_map(|pair| Some(pair.split_once('=')?.0));
    names.any(|name| name == "sig" || name.ends_with("signature"))
}

#[cfg(test)]
mod tests {
    use headwater_document::ErrorCode;

    use super::*;

    #[test]
    fn a_reference_loses_one_trailing_slash_and_nothing_else() {
        for (reference, location, object) in [
            ("S3://docs/", "s3://docs", "k"),
            ("gs://docs/a b/%20#?/", "gs://docs/a b/%20#?", "a b/%20#?/k"),
            ("az://$web/me@example.org//", "az://$web/me@example.org/", "me@example.org//k"),
        ] {
            assert_eq!(resolve(reference).unwrap().unwrap(), location);
            assert_eq!(Location::parse(location).unwrap().object("k"), object);
        }
        assert!(resolve("/tmp/s3://docs").is_none());
    }

    #[test]
    fn a_secret_in_a_reference_is_refused_and_not_repeated() {
        for reference in ["s3://id:hunter2@docs", "s3://id:a/hunter2@docs", "az://docs/a?sv=1&sig=hunter2", "s3://"] {
            let error = resolve(reference).unwrap().unwrap_err();
            assert!(error.code == ErrorCode::InvalidArgument && !error.to_string().contains("hunter2"), "{error}");
        }
    }
}
