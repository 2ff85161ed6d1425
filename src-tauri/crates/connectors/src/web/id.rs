//! Turns a URL into its source id, the only form of it that is ever stored or shown.

use std::collections::HashMap;

use headwater_access::address::{decode, without_secrets};
use headwater_document::{Error, Result};
use percent_encoding::percent_decode_str;
use url::Url;

pub(super) fn has_secret(url: &Url) -> bool {
    without_secrets(url.as_str()) != url.as_str()
}

/// Whether a parameter only tells the site's statistics where a visitor came from.
fn is_tracking(parameter: &str) -> bool {
    const NAMES: &str = "gclid gbraid wbraid dclid gad_source srsltid _ga _gl fbclid igshid msclkid yclid twclid ttclid \
        li_fat_id mc_cid mc_eid mkt_tok _hsenc _hsmi __hstc __hssc __hsfp pk_campaign pk_kwd";
    let name = parameter.split('=').next().unwrap_or_default().to_ascii_lowercase();
    name.starts_with("utm_") || name.starts_with("mtm_") || NAMES.split_whitespace().any(|known| known == name)
}

/// Removes the tracking parameters and the secrets from a URL, or from a path with its query.
pub fn stored_form(url: &str) -> String {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let parameters: Vec<&str> = query.split('&').filter(|one| !one.is_empty() && !is_tracking(one)).collect();
    without_secrets(&format!("{path}{}{}", if parameters.is_empty() { "" } else { "?" }, parameters.join("&")))
}

pub(super) fn source_id(url: &Url) -> String {
    stored_form(&format!("{}{}?{}", url.origin().ascii_serialization(), url.path(), url.query().unwrap_or_default()))
}

/// Resolves the canonical link of the page at `source`. Returns `None` if it is not a web address.
pub fn canonical_url(source: &str, href: &str) -> Option<String> {
    let base = Url::parse(source).ok().filter(|_| is_web(source));
    let url = Url::options().base_url(base.as_ref()).parse(href).ok()?;
    is_web(url.as_str()).then(|| source_id(&url))
}

/// Resolves a link on the page at `base`. Returns `None` if it is not a web address.
pub(super) fn join(base: &Url, href: &str) -> Option<Url> {
    let mut url = base.join(href.trim()).ok().filter(|url| is_web(url.as_str()))?;
    url.set_fragment(None);
    Some(url)
}

/// Parses a pasted list of URLs. A line may hold several, one with spaces in it, or a `#` comment.
pub(super) fn list(text: &str) -> Result<Vec<Url>> {
    let mut urls = Vec::new();
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        let mut entries: Vec<String> = Vec::new();
        for word in line.split_whitespace() {
            match entries.last_mut() {
                Some(entry) if !word.contains("://") => entry.extend([" ", word]),
                Some(entry) => {
                    entry.truncate(entry.trim_end_matches([',', ';', ' ']).len());
                    entries.push(word.into());
                }
                None => entries.push(word.into()),
            }
        }
        for entry in entries {
            // The text is not repeated, since it can hold a secret.
            let invalid = |cause: String| {
                let message = format!("The address on line {} is not a web address: {cause}.", index + 1);
                Error::invalid(message, "Write each in full, such as https://example.org/docs/.")
            };
            if !is_web(&entry) {
                return Err(invalid("it starts with neither http:// nor https://".into()));
            }
            let mut url = Url::parse(&entry).map_err(|cause| invalid(cause.to_string()))?;
            url.set_fragment(None);
            urls.push(url);
        }
    }
    Ok(urls)
}

pub(super) fn by_id(urls: &[String]) -> HashMap<String, Url> {
    urls.iter().filter_map(|url| Url::parse(url).ok()).map(|url| (source_id(&url), url)).collect()
}

pub(crate) fn is_web(text: &str) -> bool {
    let scheme = text.split_once("://").map_or("", |(scheme, _)| scheme);
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

/// Returns the path and query, or the whole id if the source is not on the root's origin.
pub(crate) fn key(root: &str, source: &str) -> String {
    if origin(source) == origin(root) { &source[origin(root).len()..] } else { source }.to_owned()
}

pub(crate) fn of_key(root: &str, key: &str) -> String {
    if key.starts_with('/') { [origin(root), key].concat() } else { key.to_owned() }
}

/// Returns the URL's path, decoded as a glob would spell it.
pub(crate) fn plain_path(url: &str) -> String {
    decode(&without_secrets(without_query(&url[origin(url).len()..])))
}

/// Decodes a glob's percent escapes. Returns `None` if they are not UTF-8.
pub(super) fn plain_glob(glob: &str) -> Option<String> {
    let mut safe = glob.to_owned();
    for (escape, class) in [("%5B", "[[]"), ("%7B", "[{]"), ("%7D", "[}]"), ("%5C", "?")] {
        safe = safe.replace(escape, class).replace(&escape.to_lowercase(), class);
    }
    percent_decode_str(&safe).decode_utf8().ok().map(Into::into)
}

pub fn origin(source: &str) -> &str {
    let rest = without_scheme(source);
    &source[..source.len() - rest.len() + rest.find('/').unwrap_or(rest.len())]
}

pub(crate) fn without_scheme(source: &str) -> &str {
    source.strip_prefix("https://").or_else(|| source.strip_prefix("http://")).unwrap_or(source)
}

pub(crate) fn without_query(source: &str) -> &str {
    source.split_once('?').map_or(source, |(before, _)| before)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(url: &str) -> String {
        source_id(&Url::parse(url).unwrap())
    }

    #[test]
    fn secrets_are_never_stored_in_a_source_id() {
        let names = "signature SIG Token access_token apiKey API_KEY X-Amz-Signature x-amz-credential \
            X-Amz-Security-Token X-Amz-Date X-Amz-Expires X-Amz-Algorithm X-Amz-SignedHeaders X-Goog-Signature \
            X-Goog-Credential x-goog-date X-GOOG-EXPIRES X-Goog-Algorithm X-Goog-SignedHeaders %74oken";
        for name in names.split_whitespace() {
            assert_eq!(id(&format!("https://example.org/a?v=2&{name}=hush&b")), "https://example.org/a?v=2&b");
        }
        assert_eq!(id("HTTPS://ann:hush@Example.org:443/a?token=hush#hush"), "https://example.org/a");
    }

    #[test]
    fn secrets_are_never_stored_from_a_url_inside_a_parameter() {
        assert_eq!(id("https://a.example/c?next=%2Fa%3Ftoken%3Dhush%26v%3D2"), "https://a.example/c?next=%2Fa%3Fv%3D2");
        assert!(!id("https://a.example/c?next=%2Fb%3Fto%3D%252Fa%253Fsig%253Dhush").contains("hush"));
    }

    #[test]
    fn tracking_parameters_are_no_part_of_a_source_id() {
        assert_eq!(id("https://example.org/a?UTM_Source=mail&id=2&fbclid=x"), "https://example.org/a?id=2");
        assert_eq!(id("https://example.org/a?gclid=x"), "https://example.org/a");
    }

    #[test]
    fn other_parameters_stay_as_they_were_written() {
        let url = "http://example.org:8080/a%20b?z=a+b%2Fc&tokens=2&date=1&x-amz-meta=1";
        assert_eq!(id(url), url);
    }

    #[test]
    fn a_list_is_read_as_people_paste_it() {
        let urls =
            list("https://a.example/1, https://a.example/2\r\n\r\n# old\r\n https://a.example/my file.pdf#p ").unwrap();
        assert_eq!(urls.iter().map(Url::path).collect::<Vec<_>>(), ["/1", "/2", "/my%20file.pdf"]);
    }

    #[test]
    fn a_bad_line_is_named_by_its_number_and_not_repeated() {
        for bad in ["ftp://a.example/?token=hush", "https://[hush/", "hush.example"] {
            let message = list(&format!("https://a.example/\r\n\r\n{bad}")).unwrap_err().message;
            assert!(message.contains("line 3") && !message.contains("hush"), "{message}");
        }
    }

    #[test]
    fn a_canonical_link_is_made_absolute_and_loses_its_secrets() {
        assert_eq!(canonical_url("https://a.example/b/c", "d?sig=hush").unwrap(), "https://a.example/b/d");
        assert_eq!(canonical_url("/saved/page.html", "https://a.example/d").unwrap(), "https://a.example/d");
        assert_eq!(canonical_url("/saved/page.html", "d"), None);
        assert_eq!(canonical_url("https://a.example/", "javascript:alert(1)"), None);
    }
}
