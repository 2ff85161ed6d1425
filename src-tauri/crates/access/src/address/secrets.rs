//! Takes the secrets out of a URL. What stays keeps its order and spelling.
//!
//! A secret that only opens a page goes, so that the page has one address however it is signed. One that may also
//! choose the page is replaced by a digest, so that two pages never become one.

use headwater_document::RawHash;
use url::form_urlencoded;

use super::{
    decode,
    kinds::{self, Kind, Signer},
};

/// How deep a URL is looked for inside the parameters of another.
const MAX_NESTING: u8 = 4;

/// Removes the secrets from a URL, a path with its query, or a file name.
pub fn without_secrets(url: &str) -> String {
    Cleaner::default().url(url, MAX_NESTING)
}

/// Ignores parts that are of no use alone, such as the date of a signature.
pub fn holds_secret(url: &str) -> bool {
    let mut cleaner = Cleaner::default();
    cleaner.url(url, MAX_NESTING);
    cleaner.found_secret
}

/// Removes the secrets from the URLs in a message, which may be JSON.
pub fn text_without_secrets(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || "“”\"\\".contains(c);
    let clean = |piece: &str| {
        let url = piece.trim_end_matches(is_gap).trim_end_matches(['.', ',', ':', ';']);
        if url.contains(['/', ';']) { without_secrets(url) + &piece[url.len()..] } else { piece.to_owned() }
    };
    text.split_inclusive(is_gap).map(clean).collect()
}

#[derive(Default)]
struct Cleaner {
    found_secret: bool,
}

impl Cleaner {
    fn url(&mut self, url: &str, depth: u8) -> String {
        let (rest, fragment) = split(url, '#');
        let (address, query) = split(rest, '?');
        let mut clean = self.address(address);
        for (mark, part) in [('?', query), ('#', fragment)] {
            let Some(part) = part else { continue };
            let kept = self.query(part, depth);
            if part.is_empty() || !kept.is_empty() {
                clean.push(mark);
                clean.push_str(&kept);
            }
        }
        clean
    }

    fn address(&mut self, address: &str) -> String {
        let host_at = address.find("://").filter(|&at| !address[..at].contains('/')).map_or(0, |at| at + 3);
        let (scheme, mut rest) = address.split_at(host_at);
        if let Some(at) = split(rest, '/').0.rfind('@').filter(|_| host_at > 0) {
            (rest, self.found_secret) = (&rest[at + 1..], true);
        }
        let segments: Vec<String> = rest.split('/').filter_map(|segment| self.segment(segment)).collect();
        [scheme, &segments.join("/")].concat()
    }

    fn segment(&mut self, segment: &str) -> Option<String> {
        if kinds::is_session_segment(segment) {
            self.found_secret = true;
            return None;
        }
        let mut parts = segment.split(';');
        let name = parts.next().unwrap_or_default();
        let mut clean = if kinds::is_credential(name) { self.digest(name) } else { name.to_owned() };
        for kept in parts.filter_map(|parameter| self.parameter(parameter, None, 0)) {
            clean.extend([";", &kept]);
        }
        Some(clean)
    }

    fn query(&mut self, query: &str, depth: u8) -> String {
        let signer = Signer::of(query);
        let clean = |group: &str| {
            let kept: Vec<String> =
                parameters(group).into_iter().filter_map(|one| self.parameter(one, signer, depth)).collect();
            (!kept.is_empty()).then(|| kept.join(";"))
        };
        query.split('&').filter_map(clean).collect::<Vec<_>>().join("&")
    }

    fn parameter(&mut self, parameter: &str, signer: Option<Signer>, depth: u8) -> Option<String> {
        let (name, value) = split(parameter, '=');
        let value = decode(value.unwrap_or_default());
        match kinds::of(&decode(name), &value, signer) {
            Kind::Signing => None,
            Kind::Secret => {
                self.found_secret = true;
                None
            }
            Kind::Ambiguous => Some(format!("{name}={}", self.digest(&value))),
            Kind::Content if depth > 0 && value.contains(['/', '?']) => {
                let inner = self.url(&value, depth - 1);
                let encoded = || form_urlencoded::byte_serialize(inner.as_bytes()).collect::<String>();
                Some(if inner == value { parameter.to_owned() } else { format!("{name}={}", encoded()) })
            }
            Kind::Content => Some(parameter.to_owned()),
        }
    }

    /// Replaces a secret by a short hash. The secret must be too long to be guessed from it.
    fn digest(&mut self, secret: &str) -> String {
        self.found_secret = true;
        format!("~{}", &RawHash::of(secret).to_string()[..12])
    }
}

fn split(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Some servers set parameters apart with semicolons. One that no `name=` follows is a part of a value.
fn parameters(group: &str) -> Vec<&str> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, _) in group.match_indices(';') {
        if split(&group[at + 1..], ';').0.contains('=') {
            all.push(&group[start..at]);
            start = at + 1;
        }
    }
    all.push(&group[start..]);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    const JWT: &str = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.aHVzaGh1c2hodXNo";
    const RANDOM: &str = "9f2c41d07be35a68c1e94b7d20a3f586";

    fn assert_goes(parameters: &str) {
        let clean = without_secrets(&format!("https://a.example/p?v=2&{parameters}&b"));
        assert_eq!(clean, "https://a.example/p?v=2&b", "{parameters}");
    }

    #[test]
    fn secrets_are_never_stored_however_their_names_are_joined() {
        let names = "private_token password passwd pwd pass user%5Bpassword%5D Password2 password_confirmation \
            client_secret clientSecret SECRET auth_token authtoken api-key apiKey APIKEY X-Api-Key jwt authorization \
            auth sessionid session_id PHPSESSID JSESSIONID ASP.NET_SessionId ASPSESSIONIDQQGG access_key secret_key \
            AWSAccessKeyId subscription-key page_access_token refresh_token _csrf oauth_signature credentials \
            __token__ api_key_v2 sesskey hmac";
        names.split_whitespace().for_each(|name| assert_goes(&format!("{name}=hush4711")));
    }

    #[test]
    fn secrets_are_never_stored_when_only_their_value_shows_them() {
        for prefix in ["AIza", "ghp_", "glpat-", "xoxb-", "sk-", "sk_live_", "hf_", "ya29.", "Bearer%20", "Bearer+"] {
            assert_goes(&format!("key={prefix}{RANDOM}"));
            assert_goes(&format!("t={prefix}{RANDOM}"));
        }
        format!("{JWT} t={JWT} tempauth={RANDOM} session={RANDOM} sid={RANDOM}").split(' ').for_each(assert_goes);
    }

    #[test]
    fn a_signed_url_has_one_form_with_or_without_its_signature() {
        for signing in [
            "sv=2024-11-04&sr=b&sp=r&st=2026-01-01T00%3A00Z&se=2026-01-02T00%3A00Z&spr=https",
            "Policy=eyJTdGF0ZW1lbnQ_&Key-Pair-Id=K2JCJ",
            "Expires=1767225600&Key-Pair-Id=K2JCJ",
        ] {
            assert_goes(signing);
            assert_goes(&format!("{signing}&Signature=hush&sig=hush"));
            assert!(!holds_secret(&format!("/p?{signing}")) && holds_secret(&format!("/p?{signing}&sig=hush")));
        }
    }

    #[test]
    fn parameters_that_choose_a_page_stay() {
        let kept = format!(
            "page_token={RANDOM} next_token=a nextPageToken=a pagetoken=a $skiptoken=a continuation-token=a \
            resumptionToken=a page_token={JWT} cursor={JWT} keyword=token author=ann authority=eu key=ABC-12 \
            key=Annual_Report_2024_final key=reports/2024/a.pdf sort_key=name spaceKey=DOC monkey=1 code=DE \
            session=2024 session=spring-2024 session_id=42 sid=7 tokens=2 token_type=bearer token_id=5 secretary=bo \
            password_policy=strict has_password=true pass=2 bypass=x compass=n auth=saml policy=privacy expires=2027 \
            sp=1 se=2 sv=1 id={RANDOM} q=sk-learn-tutorial-for-beginners q=ghp_ a=1;b=2 next=/a?b=c&&d"
        );
        for parameter in kept.split_whitespace() {
            let url = format!("https://a.example/p;v=1/@ann?{parameter}");
            assert_eq!(without_secrets(&url), url);
        }
    }

    #[test]
    fn what_may_be_a_secret_or_a_pages_name_is_neither_kept_nor_merged() {
        for url in [format!("/p?key={RANDOM}"), format!("/p?code={RANDOM}"), format!("/get/{JWT}9f/a.pdf")] {
            let clean = without_secrets(&url);
            assert!(!clean.contains(RANDOM) && !clean.contains(JWT), "{clean}");
            assert_ne!(clean, without_secrets(&url.replace("9f", "8e")));
            assert_eq!(without_secrets(&clean), clean);
        }
    }

    #[test]
    fn secrets_are_never_stored_from_any_part_of_a_url() {
        for (url, clean) in [
            ("https://ann:hush@a.example/p", "https://a.example/p"),
            ("/a;jsessionid=HUSH.node1/b.pdf;v=2;JSESSIONID=hush?c", "/a/b.pdf;v=2?c"),
            ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
            ("/p?id=1;password=hu;sh;page=2", "/p?id=1;page=2"),
            ("/p?to=https%3A%2F%2Fann%3Ahush%40b.example%2F%23access_token%3Dhush", "/p?to=https%3A%2F%2Fb.example%2F"),
        ] {
            assert_eq!(without_secrets(url), clean);
        }
    }

    #[test]
    fn a_message_loses_only_the_secrets_of_its_urls() {
        let message = "“a.example/p;jsessionid=hush” has no page under https://a.example/?v=2&pwd=hush. Is it a/b?";
        assert_eq!(text_without_secrets(message), "“a.example/p” has no page under https://a.example/?v=2. Is it a/b?");
    }
}
