//! Encodes a row's key for its source id: the values, with commas between them.

use percent_encoding::{percent_decode_str, percent_encode_byte};

/// An empty key would mean the root itself.
const EMPTY: &str = "\"\"";

pub(super) fn join(values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    values.into_iter().map(|value| escape(value.as_ref())).collect::<Vec<_>>().join(",")
}

pub(super) fn split(key: &str) -> impl Iterator<Item = Vec<u8>> {
    key.split(',').map(|value| if value == EMPTY { Vec::new() } else { percent_decode_str(value).collect() })
}

/// A slash would make one row look like a folder of others.
fn escape(value: &[u8]) -> String {
    let mut escaped = String::from(if value.is_empty() { EMPTY } else { "" });
    for chunk in value.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_control() || matches!(c, '%' | ',' | '/' | '"') {
                escaped.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
            } else {
                escaped.push(c);
            }
        }
        escaped.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
    }
    escaped
}
