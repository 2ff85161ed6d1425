//! The tags, roles and names that mark the furniture around a page's content.

use scraper::node::Element;

use super::element::{Kind, attribute, has_word};

const ROLES: &[&str] = &[
    "navigation",
    "banner",
    "contentinfo",
    "complementary",
    "search",
    "dialog",
    "alertdialog",
    "menu",
    "menubar",
    "toolbar",
];

/// Whether the element says that it is furniture. A wrapper of the content may say so too.
pub(super) fn is_marked(element: &Element, kind: Kind) -> bool {
    let is_note = || any_word(element, "class", is_note_word) || any_word(element, "role", is_note_word);
    match element.name() {
        "html" | "body" | "main" => false,
        "nav" | "dialog" => true,
        // One that unfolds a section is that section's title.
        "button" => attribute(element, "aria-expanded").is_none(),
        "aside" | "footer" => !is_note(),
        _ if has_word(element, "role", ROLES) => true,
        "article" | "code" | "pre" | "td" | "th" | "tr" | "dt" | "dd" | "h1" => false,
        _ if matches!(kind, Kind::Heading(_)) && element.id().is_some() => false,
        name => {
            // The id of a section is made from its title, which may be “Cookies”.
            let is_titled = matches!(name, "section" | "span" | "a" | "li")
                || attribute(element, "class").is_some_and(|class| class.starts_with("sect"));
            // Only as the first word: reference manuals call their own text `doc-comment`.
            let is_comment = attribute(element, "class").is_some_and(|class| {
                class.split(' ').any(|name| name.starts_with("comment") && !name.starts_with("commentar"))
            });
            let is_named = any_word(element, "class", is_furniture_word)
                || (!is_titled && any_word(element, "id", is_furniture_word));
            (is_comment || is_named) && !is_note()
        }
    }
}

fn is_note_word(word: &str) -> bool {
    matches!(word, "footnote" | "footnotes" | "note" | "admonition" | "callout" | "warning" | "tip")
}

fn is_furniture_word(word: &str) -> bool {
    const WORDS: &[&str] = &[
        "nav",
        "navbar",
        "navbox",
        "navheader",
        "menu",
        "toc",
        "pager",
        "ad",
        "ads",
        "tags",
        "meta",
        "author",
        "bio",
        "share",
        "shares",
        "social",
        "promo",
        "popup",
        "modal",
        "comments",
        "noprint",
        "skip",
        "credit",
        "signup",
        "rating",
        "popular",
        "trending",
        "gallery",
        "toolbar",
        "catlinks",
        "login",
        "cta",
    ];
    const PARTS: &[&str] = &[
        "navigation",
        "breadcrumb",
        "sidebar",
        "footer",
        "masthead",
        "pagination",
        "cookie",
        "consent",
        "gdpr",
        "related",
        "recommend",
        "newsletter",
        "subscri",
        "advert",
        "sponsor",
        "sharing",
        "byline",
        "commentlist",
        "teaser",
        "dropdown",
    ];
    WORDS.contains(&word) || PARTS.iter().any(|part| word.contains(part))
}

/// Whether a word of the attribute passes `test`, in lower case: `siteNav-top` has three.
fn any_word(element: &Element, name: &str, test: fn(&str) -> bool) -> bool {
    let mut word = String::new();
    let names = attribute(element, name).unwrap_or("").split_ascii_whitespace();
    // These describe the content's topic or its surroundings.
    let describes = |name: &str| ["tag-", "category-", "has-", "no-", "with-"].iter().any(|p| name.starts_with(p));
    names.filter(|name| !describes(name)).any(|name| {
        let mut after_lower = false;
        name.chars().chain([' ']).any(|c| {
            let ends_word = !c.is_ascii_alphabetic() || (after_lower && c.is_ascii_uppercase());
            let found = ends_word && !word.is_empty() && test(&word);
            if ends_word {
                word.clear();
            }
            word.extend(c.is_ascii_alphabetic().then_some(c.to_ascii_lowercase()));
            after_lower = c.is_ascii_lowercase();
            found
        })
    })
}
