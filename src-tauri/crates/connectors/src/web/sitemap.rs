//! Reads one sitemap: XML or a URL a line, plain or gzipped.

use std::{borrow::Cow, io::Read};

use flate2::read::MultiGzDecoder;
use headwater_document::{limits::MIB, wording};
use quick_xml::{Reader, events::Event};
use serde::Deserialize;

use super::id;

/// The protocol's own limit, packed or not.
pub(super) const LARGEST: u64 = 50 * MIB;
const GZIP: &[u8] = &[0x1f, 0x8b];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Sitemap {
    #[serde(rename = "url")]
    pub(super) pages: Vec<Entry>,
    #[serde(rename = "sitemap")]
    pub(super) sitemaps: Vec<Entry>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    /// The URL, which may be relative.
    pub(super) loc: String,
}

/// Errors never quote the sitemap, since an entry can hold a secret.
pub(super) fn parse(bytes: &[u8]) -> Result<Sitemap, String> {
    let bytes = unpack(bytes)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let text = text.trim();
    if id::is_web(text) {
        let pages = text.lines().filter(|line| !line.trim().is_empty()).map(|line| Entry { loc: line.into() });
        return Ok(Sitemap { pages: pages.collect(), sitemaps: Vec::new() });
    }
    // Any other XML would read as a sitemap with no pages, and so as a site that was emptied.
    if !has_sitemap_root(text) {
        return Err("it starts with neither <urlset> nor <sitemapindex>".into());
    }
    quick_xml::de::from_str(text).map_err(|_| "its XML is cut off or not well formed".into())
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if !bytes.starts_with(GZIP) {
        return Ok(bytes.into());
    }
    let mut plain = Vec::new();
    MultiGzDecoder::new(bytes).take(LARGEST + 1).read_to_end(&mut plain).map_err(|_| "its gzip data is damaged")?;
    if plain.len() as u64 > LARGEST {
        return Err(format!("it unpacks to more than {}", wording::size(LARGEST)));
    }
    Ok(plain.into())
}

fn has_sitemap_root(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                let name = root.local_name();
                return ["urlset", "sitemapindex"].iter().any(|known| name.as_ref() == *known);
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn pages(bytes: &[u8]) -> Vec<String> {
        parse(bytes).unwrap().pages.into_iter().map(|entry| entry.loc.trim().to_owned()).collect()
    }

    #[test]
    fn entries_are_read_however_the_xml_is_written() {
        let xml = "\u{feff}\n<?xml version='1.0'?><!-- made today --><s:urlset xmlns:s='x' xmlns:image='y'>\
            <s:url><s:loc> a?b=1&amp;c=2 </s:loc><image:image><image:loc>a.png</image:loc></image:image></s:url>\
            <s:url><s:lastmod>2026</s:lastmod><s:loc><![CDATA[b&c]]></s:loc></s:url></s:urlset>";
        assert_eq!(pages(xml.as_bytes()), ["a?b=1&c=2", "b&c"]);
        assert_eq!(pages(b"https://a.example/1\r\n\r\nhttps://a.example/2\r\n").len(), 2);
    }

    #[test]
    fn an_error_page_or_half_a_sitemap_is_not_an_empty_one() {
        for text in ["<html><body>Down</body></html>", "", "Not found", "<urlset><url><loc>a</loc></url>"] {
            assert!(parse(text.as_bytes()).is_err(), "{text}");
        }
    }

    #[test]
    fn a_sitemap_that_unpacks_past_the_limit_is_refused() {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&vec![b' '; MIB as usize]).unwrap();
        assert!(parse(&packer.finish().unwrap().repeat(51)).unwrap_err().contains("50 MiB"));
    }
}
