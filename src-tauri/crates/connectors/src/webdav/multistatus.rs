//! Reads the answer to a `PROPFIND` at depth 1 (RFC 4918).

use headwater_access::xml::Element;
use percent_encoding::percent_decode_str;

pub(super) const QUESTION: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<d:propfind xmlns:d="DAV:"><d:prop><d:resourcetype/><d:getcontentlength/><d:getetag/><d:getlastmodified/></d:prop></d:propfind>"#;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) is_folder: bool,
    pub(super) bytes: Option<u64>,
    pub(super) etag: String,
    pub(super) modified: String,
    /// The server named it, and would say nothing of it, or its name cannot be asked for exactly.
    pub(super) is_unusable: bool,
}

/// What was asked about, and what is in it.
pub(super) struct Folder {
    pub(super) itself: Entry,
    pub(super) entries: Vec<Entry>,
}

fn is_success(status: &str) -> bool {
    status.split_whitespace().nth(1).is_some_and(|code| code.starts_with('2'))
}

/// An `href` is a path or a whole URL. Some servers leave `#` and `?` in it bare, so it is not parsed as a URL.
fn parts(href: &str) -> Vec<&str> {
    let is_url = !href.starts_with('/') && href.contains("://");
    href.split('/').filter(|part| !part.is_empty()).skip(if is_url { 2 } else { 0 }).collect()
}

fn entry(response: &Element, name: &str) -> Entry {
    let found = response.all("propstat").filter(|group| is_success(group.get("status")));
    let found: Vec<&Element> = found.filter_map(|group| group.child("prop")).collect();
    let text = |name| found.iter().map(|all| all.get(name).trim()).find(|text| !text.is_empty()).unwrap_or_default();
    let decoded = percent_decode_str(name);
    let name = decoded.clone().decode_utf8_lossy().into_owned();
    Entry {
        is_unusable: found.is_empty()
            || decoded.decode_utf8().is_err()
            || name.contains('/')
            || name == "."
            || name == "..",
        name,
        is_folder: found
            .iter()
            .any(|all| all.child("resourcetype").is_some_and(|kind| kind.child("collection").is_some())),
        bytes: text("getcontentlength").parse().ok(),
        // A server that compresses its answers, or has just seen a write, marks the same tag as weak.
        etag: text("getetag").trim_start_matches("W/").trim_matches('"').to_owned(),
        modified: text("getlastmodified").to_owned(),
    }
}

/// Returns `None` unless the answer is whole. A listing that lacks files would have them taken for deleted.
pub(super) fn parse(body: &[u8]) -> Option<Folder> {
    // A server that fails halfway closes the list and adds its error after it.
    let root = Element::parse(body)
        .filter(|root| root.name == "multistatus" && body.trim_ascii_end().ends_with(b"multistatus>"))?;
    let responses: Vec<(Vec<&str>, &Element)> =
        root.all("response").map(|one| (parts(one.get("href").trim_matches(['\n', '\r', '\t'])), one)).collect();
    // A proxy may serve it under another path, so the folder itself is known by being the shortest.
    let depth = responses.iter().map(|(path, _)| path.len()).min()?;
    let (own, inside): (Vec<_>, Vec<_>) = responses.iter().partition(|(path, _)| path.len() == depth);
    // A second answer about the folder itself says that the list was cut short.
    let [(path, response)] = own[..] else { return None };
    let itself = Some(entry(response, path.last().unwrap_or(&""))).filter(|itself| !itself.is_unusable)?;
    let entries = inside.iter().filter(|(path, _)| path.len() == depth + 1).map(|(path, one)| entry(one, path[depth]));
    Some(Folder { itself, entries: entries.collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn response(href: &str, properties: &str) -> String {
        format!(
            "<D:response><D:href>{href}</D:href><D:propstat><D:prop>{properties}</D:prop><D:status>HTTP/1.1 200 OK</D:status></D:propstat>\
            <D:propstat><D:prop><D:getetag>absent</D:getetag></D:prop><D:status>HTTP/1.1 404 Not Found</D:status></D:propstat></D:response>"
        )
    }

    fn listing(responses: &[String]) -> String {
        let folder = response("https://inner.example.org/dav/", "<D:resourcetype><D:collection/></D:resourcetype>");
        format!("<?xml version='1.0'?><D:multistatus xmlns:D='DAV:'>{}{folder}</D:multistatus>\n", responses.concat())
    }

    #[test]
    fn names_are_decoded_once_and_a_plus_is_a_plus() {
        let hrefs = [
            "/dav/a+b%2520.txt",
            "/dav/R&amp;D #1?.txt",
            "http://h/dav/%C3%A9/",
            "/dav/a%2Fb",
            "/dav/%E9",
            "/dav/%2E%2E",
        ];
        let folder =
            parse(listing(&hrefs.map(|href| response(href, "<D:getetag>W/&quot;7&quot;</D:getetag>"))).as_bytes())
                .unwrap();
        let names: Vec<_> =
            folder.entries.iter().filter(|one| !one.is_unusable).map(|one| (&*one.name, &*one.etag)).collect();
        assert_eq!(names, [("a+b%20.txt", "7"), ("R&D #1?.txt", "7"), ("é", "7")]);
        assert!(folder.itself.is_folder && folder.itself.etag.is_empty() && folder.entries.len() == 6);
    }

    #[test]
    fn a_listing_that_is_not_whole_is_none() {
        let whole = listing(&[response("/dav/a.txt", "")]);
        let cut_short =
            "<D:response><D:href>/dav/</D:href><D:status>HTTP/1.1 507 Insufficient Storage</D:status></D:response>";
        assert!(parse(whole.as_bytes()).is_some());
        for body in [
            &whole[..whole.len() - 30],
            &(whole.clone() + "Internal Server Error"),
            &listing(&[cut_short.into()]),
            "<html></html>",
        ] {
            assert!(parse(body.as_bytes()).is_none(), "{body}");
        }
    }
}
