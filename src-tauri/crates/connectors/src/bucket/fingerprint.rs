//! Packs an object's listed metadata into the fingerprint that a checkpoint stores.

use headwater_access::bucket::api::Object;
use headwater_document::RawHash;

use crate::Fingerprint;

pub(super) fn of(object: &Object) -> Fingerprint {
    let mut tags: Vec<String> = object.tags.iter().map(|(key, value)| format!("{key}\0{value}")).collect();
    tags.sort();
    let tags = if tags.is_empty() { String::new() } else { RawHash::of(tags.join("\0")).to_string() };
    let Object { version, checksum, bytes, modified, etag, .. } = object;
    Fingerprint(format!("{version}\n{checksum}\n{bytes}\n{modified}\n{}\n{tags}", etag.trim_matches('"')).into())
}

pub(super) struct Listed<'a> {
    pub(super) etag: &'a [u8],
    pub(super) modified: &'a [u8],
    pub(super) tagged: bool,
}

impl<'a> From<&'a Fingerprint> for Listed<'a> {
    fn from(fingerprint: &'a Fingerprint) -> Self {
        let mut fields = fingerprint.0.rsplit(|&byte| byte == b'\n');
        let tagged = fields.next().is_some_and(|tags| !tags.is_empty());
        Self { tagged, etag: fields.next().unwrap_or_default(), modified: fields.next().unwrap_or_default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_field_that_differs_changes_the_fingerprint() {
        let edits: [fn(&mut Object); 6] = [
            |object| object.version.push('1'),
            |object| object.checksum.push('1'),
            |object| object.bytes += 1,
            |object| object.modified.push('1'),
            |object| object.etag.push('1'),
            |object| object.tags.push(Default::default()),
        ];
        for edit in edits {
            let mut object = Object::default();
            edit(&mut object);
            assert_ne!(of(&object), of(&Object::default()));
        }
    }
}
