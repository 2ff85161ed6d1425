use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

mod layouts;
mod listings;
mod looks;
mod markup;
mod tables;

const PROSE: &str = "Drain the housing before you loosen the cover, because the oil stays hot for an hour.";

fn convert(bytes: &[u8], content_type: Option<&str>) -> Result<Content, Diagnostic> {
    Html.convert(&Input { bytes, content_type, ..Input::default() })
}

fn read(markup: &str) -> Content {
    convert(markup.as_bytes(), None).unwrap()
}

fn on_a_site(content: &str) -> Content {
    let links = "<li><a href=/shop>Spare parts and service plans</a>".repeat(8);
    read(&format!(
        "<div><ul>{links}</ul></div>{content}<div id=cookieBar><p>This site stores cookies. {PROSE}</div><footer>Imprint"
    ))
}

#[test]
fn a_tiny_page_is_kept_whole() {
    let content = read("<title>Note</title><link rel=canonical href=https://example.com/a>Shut <b>the</b>\nvalve.");
    assert_eq!(content.text, "Shut the valve.");
    assert_eq!(content.title.as_deref(), Some("Note"));
    assert_eq!(content.properties.canonical_url.as_deref(), Some("https://example.com/a"));
}

#[test]
fn a_fragment_is_the_headings_id_or_its_nearest_ancestors() {
    let content = read("<p>a<h1 id=top>Guide</h1><p>b</p><section id=oil><div><h2>Oil</h2></div>c</section><h2>End");
    let fragments: Vec<_> = (0..6).map(|n| content.layout.locator_at(n).map(|at| at.value.as_str())).collect();
    assert_eq!(fragments, [None, Some("top"), Some("top"), Some("oil"), Some("oil"), None]);
    assert_eq!(content.layout.section_at(4), Some("Guide > Oil"));
}

#[test]
fn an_article_loses_the_site_around_it_and_keeps_its_heading() {
    let comments = format!("<p>A reader says: {PROSE}").repeat(9);
    let long = PROSE.repeat(4);
    let content = on_a_site(&format!(
        "<div class=sidebar-layout><h1>Pumps</h1><div><p>{PROSE}<p>{long}<div class=related-posts>More</div>\
         <p>{PROSE}</div><div id=comments>{comments}</div></div>"
    ));
    assert_eq!(content.text, format!("# Pumps\n\n{PROSE}\n\n{long}\n\n{PROSE}"));
}

#[test]
fn an_article_in_several_blocks_keeps_its_short_last_one() {
    let body = format!("<p>{PROSE}").repeat(9);
    let content =
        on_a_site(&format!("<div><div class=part1>{body}</div><div class=part2><p>Last: {PROSE}</div></div>"));
    assert!(content.text.ends_with(&format!("Last: {PROSE}")));
}

#[test]
fn a_manual_keeps_its_code_notes_and_short_sections() {
    let content = on_a_site(&format!(
        "<div role=main><section><p>{PROSE}</section><section id=cookies><h2>Cookies<a href=#cookies>¶</a></h2>\
         <div class=highlight-sh><pre><span class=comment># on</span>\n\n  run</pre></div>\
         <aside class=footnote>Rarely.</aside><div><a href=b.html>Seals</a></div></section></div>"
    ));
    assert_eq!(content.text, format!("{PROSE}\n\n## Cookies\n\n```sh\n# on\n \n  run\n```\n\nRarely.\n\nSeals"));
}

#[test]
fn a_cookie_notice_does_not_outweigh_a_page_of_few_words() {
    assert_eq!(on_a_site("<main><h1>Hours</h1><p>Monday to Friday</main>").text, "# Hours\n\nMonday to Friday");
    let text = on_a_site("<h1>Hours</h1><p>Monday to Friday").text;
    assert!(text.ends_with("Monday to Friday") && !text.contains("cookies"), "{text}");
}

#[test]
fn short_sections_survive_beside_a_long_table() {
    let rows = "<tr><td>Bolt<td>9 Nm".repeat(40);
    let content = on_a_site(&format!("<div><h2>Owner</h2><p>Ops<h2>Parts</h2><div><table>{rows}</table></div></div>"));
    assert!(content.text.starts_with("## Owner\n\nOps\n\n## Parts\n\n| Bolt | 9 Nm |"), "{}", content.text);
}

#[test]
fn a_documents_own_contents_list_does_not_make_it_a_site() {
    let contents = "<p><a href=#duties>Duties of the night shift</a>".repeat(9);
    let body = format!("<p>{PROSE}").repeat(30);
    let text = read(&format!("<div><p>Policy{contents}</div><div class=a>{body}</div><div><p>Annex</div>")).text;
    assert!(text.starts_with("Policy") && text.ends_with("Annex"), "{text}");
}

#[test]
fn class_names_that_only_resemble_furniture_lose_no_text() {
    let content = on_a_site(&format!(
        "<main><h2 id=oil class=belowNavbar>Oil</h2><p>{PROSE}<div class=doc-comment>Hot</div><p class=author-note>Old"
    ));
    assert!(content.text.starts_with(&format!("## Oil\n\n{PROSE}\n\nHot\n\nOld")), "{}", content.text);
}

#[test]
fn lists_keep_their_numbers_and_depth() {
    assert_eq!(read("<ol start=3><li><p>Drain<ul><li>slowly</ul><li>Fill</ol>").text, "3. Drain\n  - slowly\n4. Fill");
}

#[test]
fn spanned_cells_stay_in_their_columns() {
    let content = read("<table><tr><th colspan=2>Part<th>Nm<tr><td rowspan=2>Bolt<td>M6<td>9<tr><td>M8<td><p>22<p>dry");
    assert_eq!(content.text, "| Part |  | Nm |\n| --- | --- | --- |\n| Bolt | M6 | 9 |\n| Bolt | M8 | 22 dry |");
}

#[test]
fn a_layout_table_reads_as_paragraphs() {
    assert_eq!(read("<table><tr><td><h1>Pumps</h1><td>One<br><br>Two<tr><td>End").text, "# Pumps\n\nOne\n\nTwo\n\nEnd");
}

#[test]
fn hidden_text_is_dropped_and_raised_or_struck_text_is_marked() {
    let content = read("<script>a</script><p hidden>b<p style='display: none'>c<p>10<sup>3</sup> at <del>9</del> 8");
    assert_eq!(content.text, "10^3 at ~~9~~ 8");
}

#[test]
fn the_content_type_outranks_a_declared_charset() {
    let page = b"<meta http-equiv=Content-Type content='text/html; charset=iso-8859-15'>5 \xa4";
    assert_eq!(convert(page, None).unwrap().text, "5 €");
    assert_eq!(convert(page, Some("text/html; charset=windows-1252")).unwrap().text, "5 ¤");
    assert_eq!(convert(b"<meta charset=utf-16>Oil", None).unwrap().text, "Oil");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    assert_eq!(read(&format!("{}Deep", "<div>".repeat(parse::MAX_DEPTH - 5))).text, "Deep");
    for depth in [parse::MAX_DEPTH, 1_000_000] {
        assert_eq!(convert("<div>".repeat(depth).as_bytes(), None).unwrap_err().code, Code::ContentTooLarge);
    }
}

#[test]
fn a_page_that_scripts_fill_says_so() {
    for shown in ["", "Loading…", "<noscript>Turn on scripts.</noscript>", "<p>Please enable JavaScript to go on."] {
        let page = format!("<div id=app>{shown}</div><script src=a.js></script>");
        assert!(convert(page.as_bytes(), None).unwrap_err().message.contains("scripts"), "{shown}");
    }
    assert_eq!(read("Shut the valve.<script src=a.js></script>").text, "Shut the valve.");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_tag_soup_gives_text_or_a_diagnostic(
        markup in "(</?(html|main|nav|table|tr|td|th|ol|li|h1|pre|a|b|br|svg)( id=x| hidden| rowspan=3| colspan=2)?>|[a é]{0,70}){0,40}"
    ) {
        let content = convert(markup.as_bytes(), None).unwrap_or_else(Content::failed);
        prop_assert!(!content.text.is_empty() || !content.diagnostics.is_empty());
        let paragraphs = Content::paragraph_spans(&content.text).count();
        prop_assert!(content.layout.locators.iter().all(|located| located.paragraph < paragraphs));
    }
}
