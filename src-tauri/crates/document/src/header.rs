//! Parses the values of headers such as `Content-Type`.

/// Returns the `name=value` parts of a header, with names in lower case and values unquoted.
pub fn parameters(value: &str) -> impl Iterator<Item = (String, &str)> {
    let pairs = value.split(';').filter_map(|part| part.split_once('='));
    pairs.map(|(name, value)| (name.trim().to_ascii_lowercase(), value.trim().trim_matches('"')))
}

pub fn charset(content_type: &str) -> Option<&str> {
    parameters(content_type).find_map(|(name, label)| (name == "charset").then(|| label.trim_matches('\'')))
}
