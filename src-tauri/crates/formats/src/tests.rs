//! What every format tells besides its text: the author, the date and the links.

use headwater_document::{Content, Time};

use crate::{by_name, ooxml::tests::convert, package::tests::zip};

const URL: &str = "https://example.org/fees";
const CORE: &str = "<c><creator>Accounts</creator><created>2001-01-01</created><modified>2024-03-01</modified></c>";
const META: &str = "<d><meta><initial-creator>Accounts</initial-creator><date>2024-03-01T00:00:00</date></meta></d>";

pub(crate) fn assert_described(content: &Content, case: &str) {
    let Content { text, properties, layout, .. } = content;
    assert_eq!(
        (properties.author.as_deref(), properties.date),
        (Some("Accounts"), Time::parse("2024-03-01")),
        "{case}"
    );
    let links: Vec<_> = layout.links.iter().map(|link| (&text[link.start..link.end], &*link.url)).collect();
    assert_eq!(links, [("the fees", URL)], "{case}: {text}");
    assert!(!text.contains(URL), "{case}: {text}");
}

fn relationships(inner: &[(&str, &str)]) -> String {
    let outer = format!(r#"<Relationship Id="url" Type="x/hyperlink" Target="{URL}" TargetMode="External"/></"#);
    crate::ooxml::tests::links(inner).replace("</", &outer)
}

/// A package whose main part is `main`, which links to `part`.
fn office(main: &str, (kind, part): (&str, &str)) -> Vec<u8> {
    zip(&[
        ("_rels/.rels", &*relationships(&[("officeDocument", "main"), ("core-properties", "core")])),
        ("_rels/main.rels", &relationships(&[(kind, "part")])),
        ("_rels/part.rels", &relationships(&[])),
        ("core", CORE),
        ("main", main),
        ("part", part),
    ])
}

#[test]
fn each_format_gives_its_author_date_and_links() {
    let word = |inner: &str| {
        office(&format!("<w:document><w:body><w:p>{inner}</w:p></w:body></w:document>"), ("theme", "<t/>"))
    };
    let open = |body: String| zip(&[("content.xml", &*format!("<d><body>{body}</body></d>")), ("meta.xml", META)]);
    let (run, anchor) = ("<w:r><w:t>the fees</w:t></w:r>", format!(r#"<p>See <a href="{URL}">the fees</a>.</p>"#));
    let slide = r#"<p:sld><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:rPr><a:hlinkClick r:id="url"/></a:rPr>
        <a:t>the fees</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"#;
    let sheet = r#"<worksheet><sheetData><row><c r="A1" t="inlineStr"><is><t>the fees</t></is></c></row></sheetData>
        <hyperlinks><hyperlink ref="A1" r:id="url"/></hyperlinks></worksheet>"#;
    let book = r#"<package><metadata><creator>Accounts</creator><date>2024-03-01</date></metadata>
        <manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/></spine></package>"#;
    let container = r#"<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>"#;
    let cases: [(&str, Vec<u8>); 10] = [
        ("markdown", format!("---\nauthor: Accounts\ndate: 2024-03-01\n---\nSee [the fees]({URL}).").into()),
        ("html", format!("<meta name=author content=Accounts><meta name=date content=2024-03-01>{anchor}").into()),
        ("eml", format!("From: Accounts\nDate: 1 Mar 2024 01:00 +0100\nContent-Type: text/html\n\n{anchor}").into()),
        ("docx", word(&format!(r#"<w:hyperlink r:id="url">{run}</w:hyperlink>"#))),
        ("docx", word(&format!(r#"<w:fldSimple w:instr='HYPERLINK "{URL}"'>{run}</w:fldSimple>"#))),
        (
            "pptx",
            office(
                r#"<p:presentation><p:sldIdLst><p:sldId r:id="part"/></p:sldIdLst></p:presentation>"#,
                ("slide", slide),
            ),
        ),
        (
            "xlsx",
            office(r#"<workbook><sheets><sheet name="A" r:id="part"/></sheets></workbook>"#, ("worksheet", sheet)),
        ),
        ("odt", open(format!("<text>{anchor}</text>"))),
        (
            "ods",
            open(format!(
                "<spreadsheet><table><table-row><table-cell>{anchor}</table-cell></table-row></table></spreadsheet>"
            )),
        ),
        ("epub", zip(&[("META-INF/container.xml", container), ("book.opf", book), ("a.xhtml", &anchor)])),
    ];
    for (name, bytes) in cases {
        assert_described(&convert(by_name(name).unwrap(), &bytes), name);
    }
}

#[test]
fn a_link_is_placed_on_its_own_words_and_one_that_runs_code_is_dropped() {
    let page = "<p>Look here or <a href=a.html>here</a>, <a href=javascript:go()>now</a> or <a href=#top>above</a>.";
    let links = convert(by_name("html").unwrap(), page.as_bytes()).layout.links;
    assert_eq!(links.iter().map(|link| (link.start, &*link.url)).collect::<Vec<_>>(), [(13, "a.html")]);
}

#[test]
fn a_link_in_a_table_stays_in_its_cell_though_other_cells_hold_its_words() {
    for row in ["<td>A PDF guide<td>LINK", "<td>LINK<td>A PDF guide", "<td>PDF guide<td>LINK"] {
        let rows: String = (0..3).map(|n| format!("<tr><td>{n}{}", row.replace("LINK", "<a href=a>PDF</a>"))).collect();
        let page = format!("<table><tr><th>Part<th>One<th>Other{rows}</table>");
        let Content { text, layout, .. } = convert(by_name("html").unwrap(), page.as_bytes());
        let cells: Vec<usize> = text.match_indices("| PDF |").map(|(at, _)| at + 2).collect();
        assert_eq!(layout.links.iter().map(|link| link.start).collect::<Vec<_>>(), cells, "{text}");
    }
}

#[test]
fn front_matter_is_read_as_site_generators_write_it() {
    for fields in [
        "date: 2019-01-01 01:00:00 +0100\nauthor:\n  name: Ann Lee\n  email: ann@example.org",
        "date: 2019-01-01 00:00 UTC # draft\nauthors:\n  - name: Ann Lee\n    url: /ann",
        "date: 2019\nauthors: [Ann Lee]",
    ] {
        let found = convert(by_name("markdown").unwrap(), format!("---\n{fields}\n---\nText.").as_bytes()).properties;
        assert_eq!((found.date, found.author.as_deref()), (Time::parse("2019-01-01"), Some("Ann Lee")), "{fields}");
    }
}

#[test]
fn a_page_is_dated_by_its_linked_data() {
    let page = r#"<script type="application/ld+json">{"datePublished": "2015-07-24"}</script><p>News."#;
    assert_eq!(convert(by_name("html").unwrap(), page.as_bytes()).properties.date, Time::parse("2015-07-24"));
}
