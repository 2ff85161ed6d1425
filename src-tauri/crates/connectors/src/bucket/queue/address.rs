//! Parses a queue's URL, such as `https://sqs.eu-west-1.amazonaws.com/123456789012/docs-events`.

use headwater_access::{bucket::location::Cloud, cloud};
use headwater_document::{Error, Result};
use url::Url;

#[derive(Clone, Debug)]
pub(in crate::bucket) struct Address {
    pub(super) url: Url,
    pub(super) name: String,
}

impl Address {
    /// Errors never quote the text, which may hold a secret.
    pub(in crate::bucket) fn parse(text: &str, of: Cloud) -> Result<Self> {
        if of != Cloud::S3 {
            let remedy = "Leave out --queue, and give the connector a schedule such as --every 15m.";
            return Err(Error::invalid("Only an S3 bucket can be followed by a queue.", remedy));
        }
        let named = |url: Url| {
            let (account, name) = url.path().trim_matches('/').rsplit_once('/')?;
            let is_plain = !account.is_empty() && cloud::is_host_label(name.trim_end_matches(".fifo"));
            is_plain.then(|| Self { name: name.to_owned(), url: url.clone() })
        };
        cloud::endpoint(text).ok().and_then(named).ok_or_else(|| {
            Error::invalid(
                "The queue must be given by its URL, with no user name, password or query.",
                "Write it as https://sqs.REGION.amazonaws.com/ACCOUNT/NAME, which `aws sqs get-queue-url` prints.",
            )
        })
    }

    /// Returns `None` for a host that names no region, such as an emulator's.
    pub(super) fn region(&self) -> Option<&str> {
        let labels: Vec<&str> = self.url.domain()?.split('.').collect();
        if labels == ["queue", "amazonaws", "com"] {
            return Some("us-east-1");
        }
        let is_region = |label: &str| label.contains('-') && label.ends_with(|c: char| c.is_ascii_digit());
        labels.windows(2).find_map(|pair| match *pair {
            ["sqs" | "sqs-fips", region] | [region, "queue"] if is_region(region) => Some(region),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_region_comes_from_the_host() {
        for (host, region) in [
            ("sqs.eu-west-1.amazonaws.com", Some("eu-west-1")),
            ("sqs.cn-north-1.amazonaws.com.cn", Some("cn-north-1")),
            ("vpce-0a-1.sqs.us-gov-west-1.vpce.amazonaws.com", Some("us-gov-west-1")),
            ("ap-south-1.queue.amazonaws.com", Some("ap-south-1")),
            ("queue.amazonaws.com", Some("us-east-1")),
            ("sqs.example.org", None),
            ("127.0.0.1:5000", None),
        ] {
            let address = Address::parse(&format!("https://{host}/123456789012/events"), Cloud::S3).unwrap();
            assert_eq!(address.region(), region, "{host}");
        }
    }
}
