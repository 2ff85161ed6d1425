//! Classifies a URL's parameters by the words of their names and the look of their values.
//!
//! The last word of a name says what it is: `api_token` is a token, and `token_type` is a type.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Content,
    Secret,
    /// A parameter that is not secret, but comes with a signature and changes with it.
    Signing,
    /// A value that may be a secret or the name of a page.
    Ambiguous,
}

/// A name that ends in one of these is a secret's, however its words are joined.
const SECRET_ENDINGS: &str = "password passwd passphrase passcode pwd secret jwt bearer authorization authorisation \
    credential credentials signature hmac csrf xsrf apikey accesskey accesskeyid googleaccessid secretkey privatekey \
    authkey authcode accesscode appkey applicationkey clientkey consumerkey subscriptionkey licensekey licencekey \
    sessionkey sesskey masterkey adminkey signingkey encryptionkey sharedkey developerkey functionskey rlkey \
    resourcekey clientassertion samlresponse oauthverifier hdnts hdnea";
/// Words at the end of a name that are ignored.
const SUFFIXES: &str = "v value confirm confirmation hash b base";
/// Words that make a token a position in a list, or the subject of a page.
const CURSOR_QUALIFIERS: &str = "page next prev previous continuation continue cursor pagination paging start starting skip \
    sync delta resume resumption scroll after before marker offset since from to search query list result results \
    more design";
/// Names whose value can be a signed position, which looks like a credential.
const CURSOR_NAMES: &str = "page cursor after before marker continuation continue";
const BOOLEANS: &str = "true false yes no on off 0 1";
const LOGIN_METHODS: &str = "none required optional basic digest oauth oauth2 oidc saml sso ldap login signup";

/// The signing parameters that follow `x-amz-`, `x-goog-` or `x-oss-`.
const V4_SIGNING: &str = "date expires algorithm signedheaders";
const AZURE_SIGNING: &str =
    "sv ss srt sp se st spr sip sr si sdd ses skoid sktid skt ske sks skv saoid suoid scid rscc rscd rsce rscl rsct";

const TOKEN_PREFIXES: &str = "AIza ya29. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glptt- glft- xoxb- xoxp- \
    xoxa- xoxr- xoxs- xapp- sk_live_ sk_test_ rk_live_ sk-ant- sk-proj- shpat_ dop_v1_ pypi-AgE ATATT";
/// Token prefixes that also start ordinary names.
const SHORT_TOKEN_PREFIXES: &str = "sk- hf_ npm_ SG.";

/// A service whose signing parameters have everyday names. It is known without the signature, which may be gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signer {
    Azure,
    /// CloudFront, or any other service that adds `Expires`.
    CloudFront,
}

impl Signer {
    pub(super) fn of(query: &str) -> Option<Self> {
        let pairs = || query.split('&').filter_map(|parameter| parameter.split_once('='));
        let has = |names: &str| pairs().any(|(name, _)| is_among(&name.to_ascii_lowercase(), names));
        let is_date = |value: &str| value.split('-').map(str::len).eq([4, 2, 2]);
        if pairs().any(|(name, value)| name == "sv" && is_date(value)) && has("se sp sr si") {
            return Some(Self::Azure);
        }
        has("key-pair-id awsaccesskeyid googleaccessid ossaccesskeyid").then_some(Self::CloudFront)
    }
}

pub(super) fn of(name: &str, value: &str, signer: Option<Signer>) -> Kind {
    let words = words(name);
    let (joined, last) = (words.concat(), words.last().map_or("", String::as_str));
    let is_small = is_among(&value.to_ascii_lowercase(), BOOLEANS) || (value.len() <= 6 && is_number(value));
    let secret_if = |is_secret: bool| if is_secret { Kind::Secret } else { Kind::Content };
    if is_credential(name) {
        Kind::Secret
    } else if is_signing(&joined, value, signer) {
        Kind::Signing
    } else if let Some(stem) = last.strip_suffix("token") {
        let qualifier = if stem.is_empty() { words.iter().rev().nth(1).map_or("", String::as_str) } else { stem };
        let is_meant = |place: &str| qualifier == place || (place.len() > 3 && qualifier.ends_with(place));
        secret_if(!CURSOR_QUALIFIERS.split(' ').any(is_meant))
    } else if SECRET_ENDINGS.split(' ').any(|ending| joined.ends_with(ending)) || last == "sig" {
        secret_if(words.len() == 1 || !is_among(&value.to_ascii_lowercase(), BOOLEANS))
    } else if joined.contains("sessionid") || joined.ends_with("sessid") {
        secret_if(!is_small)
    } else if is_among(last, CURSOR_NAMES) {
        Kind::Content
    } else if is_credential(value) || (last.ends_with("auth") && is_random(value)) {
        Kind::Secret
    } else if is_among(last, "auth pass pw otp") {
        // A one-time code has six digits.
        let is_choice = (is_small && value.len() < 6) || is_among(&value.to_ascii_lowercase(), LOGIN_METHODS);
        secret_if(!is_choice)
    } else if is_among(last, "session sess sid") && is_random(value) {
        if is_uuid(value) { Kind::Ambiguous } else { Kind::Secret }
    } else if is_among(&joined, "key code ticket userkey accountkey servicekey") && is_random(value) && !is_uuid(value)
    {
        Kind::Ambiguous
    } else {
        Kind::Content
    }
}

fn is_signing(joined: &str, value: &str, signer: Option<Signer>) -> bool {
    let of_v4 = ["xamz", "xgoog", "xoss"].iter().find_map(|prefix| joined.strip_prefix(prefix));
    of_v4.is_some_and(|rest| is_among(rest, V4_SIGNING))
        || is_among(joined, "oauthnonce oauthtimestamp oauthsignaturemethod oauthversion")
        || (joined == "expires" && value.len() == 10 && is_number(value))
        || signer.is_some_and(|signer| match signer {
            Signer::Azure => is_among(joined, AZURE_SIGNING),
            Signer::CloudFront => is_among(joined, "expires policy keypairid"),
        })
}

fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    let mut words: Vec<String> = spaced.split_whitespace().map(str::to_owned).collect();
    while words.len() > 1 && words.last().is_some_and(|last| is_among(last, SUFFIXES)) {
        words.pop();
    }
    // A capital in the wrong place, as in `toKen`, splits no word.
    if words.concat().ends_with("token") && words.last().is_some_and(|last| !last.ends_with("token")) {
        return vec![words.concat()];
    }
    words
}

/// Whether a value is a credential whatever its parameter is named.
pub(super) fn is_credential(value: &str) -> bool {
    let is_token = |text: &str| text.len() >= 12 && text.chars().all(is_token_char);
    let after = |prefixes: &'static str| prefixes.split(' ').filter_map(|prefix| value.strip_prefix(prefix));
    let has_long_run = |text: &str| text.split(['-', '_', '.']).any(|run| run.len() >= 20);
    let is_aws_id = |rest: &str| rest.len() == 16 && rest.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    (value.starts_with("eyJ") && value.matches('.').count() >= 2 && is_token(value))
        || after(TOKEN_PREFIXES).any(is_token)
        || after(SHORT_TOKEN_PREFIXES).any(|rest| is_token(rest) && has_long_run(rest))
        || after("AKIA ASIA").any(|rest| is_aws_id(rest) && rest.contains(|c: char| c.is_ascii_digit()))
        || ["Bearer ", "Bearer+"].iter().filter_map(|scheme| value.strip_prefix(scheme)).any(is_random)
}

/// Without cookies, ASP.NET keeps the session in the path: `/(S(…))/`.
pub(super) fn is_session_segment(segment: &str) -> bool {
    segment.starts_with('(') && segment.ends_with("))") && (segment.contains("S(") || segment.contains("F("))
}

/// Words and dates change between letters, capitals and digits far less often than random text does.
fn is_random(value: &str) -> bool {
    let is_turn = |pair: &&[u8]| {
        let (one, next) = (pair[0], pair[1]);
        let are_both_plain = one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric();
        are_both_plain
            && (one.is_ascii_digit() != next.is_ascii_digit()
                || (one.is_ascii_lowercase() && next.is_ascii_uppercase()))
    };
    let is_hex = value.chars().all(|c| c.is_ascii_hexdigit()) && !is_number(value);
    value.len() >= 16
        && value.chars().all(|c| is_token_char(c) || "+/".contains(c))
        && (is_hex || value.as_bytes().windows(2).filter(is_turn).count() * 5 >= value.len())
}

fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.=".contains(c)
}

fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn is_number(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_digit())
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|one| one == word)
}
