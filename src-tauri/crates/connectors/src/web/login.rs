//! Tells a login page from a page that has moved, so that it never takes the place of good text.

use url::Url;

use super::{
    client::{Outcome, Visit},
    id,
    page::Page,
};

/// An ordinary page may have a login box or be named after logins, but then it also has something to say.
const LITTLE_TEXT: usize = 600;

pub(super) fn is_wall(asked: &Url, visit: &Visit) -> bool {
    let page = match &visit.outcome {
        Outcome::Read(page) => Some(&**page),
        _ => None,
    };
    let outline = page.and_then(|page| page.outline.as_ref());
    let has_password_field = outline.is_some_and(|outline| outline.asks_for_password);
    if is_login_url(asked) {
        false
    } else if is_login_url(&visit.url) {
        let says_little = outline.is_none_or(|outline| outline.text_bytes < LITTLE_TEXT);
        has_password_field || (says_little && (visit.diverted || page.is_none()))
    } else {
        visit.diverted && page.is_some_and(is_only_a_form)
    }
}

pub(super) fn is_only_a_form(page: &Page) -> bool {
    page.outline.as_ref().is_some_and(|outline| outline.asks_for_password && outline.text_bytes < LITTLE_TEXT)
}

pub(super) fn is_login_url(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().split('.').next().unwrap_or_default();
    let has_parameter = |wanted: &str| url.query_pairs().any(|(name, _)| name == wanted);
    ["login", "signin", "sso", "accounts", "auth"].contains(&host)
        || has_parameter("SAMLRequest")
        || has_parameter("redirect_uri")
        || names_action(url, &["login", "logon", "signin", "sso"])
}

/// Following such a link would end the session that the user's cookie stands for.
pub(super) fn logs_out(url: &Url) -> bool {
    names_action(url, &["logout", "logoff", "signout"])
}

/// Looks at the last part of the path, and at the parameters that wikis keep their actions in.
fn names_action(url: &Url, actions: &[&str]) -> bool {
    let last = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let named = url.query_pairs().filter(|(name, _)| ["action", "do", "title"].contains(&&**name));
    named.map(|(_, value)| value).chain([last.into()]).any(|text| {
        let stem = text.split(['.', ';']).next().unwrap_or_default().to_ascii_lowercase().replace(['-', '_'], "");
        let word = ["special:user", "user", "wp"].iter().find_map(|prefix| stem.strip_prefix(prefix)).unwrap_or(&stem);
        actions.contains(&word)
    })
}

/// Returns where a redirect ended, without the parameters that only say where to go back to.
pub(super) fn landing(asked: &Url, ended: &Url) -> String {
    let others = ended.query_pairs().filter(|(_, value)| !value.contains(asked.path()));
    let query: String = others.map(|(name, value)| format!("&{name}={value}")).collect();
    format!("{}{query}", id::without_query(&id::source_id(ended)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse("https://wiki.example/").unwrap().join(text).unwrap()
    }

    #[test]
    fn login_pages_are_known_by_name_and_pages_about_logins_are_not() {
        let logins = "/login /users/sign_in /login.action?to=a /wp-login.php /index.php?title=Special:UserLogin \
            /Account/LogOn/ //sso.example/x /idp?SAMLRequest=a /doku.php?do=login";
        assert_eq!(logins.split_whitespace().find(|text| !is_login_url(&url(text))), None);
        let others = "/docs/login/errors /how-to-login /cataloginfo /search?q=login /users";
        assert_eq!(others.split_whitespace().find(|text| is_login_url(&url(text))), None);
    }

    #[test]
    fn the_way_back_does_not_make_two_landings_differ() {
        assert_eq!(landing(&url("/a"), &url("/gate?to=%2Fa")), landing(&url("/b"), &url("/gate?to=/b")));
        assert_ne!(landing(&url("/a"), &url("/view?id=1")), landing(&url("/b"), &url("/view?id=2")));
    }
}
