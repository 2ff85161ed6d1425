use super::*;

fn level(depth: u8, format: &str, pattern: &str, more: &str) -> String {
    format!(
        r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{pattern}"/>{more}</w:lvl>"#
    )
}

/// Lists 1 and 2 share the levels, and list 3 starts them again at 7.
fn numbering(levels: &[String]) -> String {
    let list = |id: u8, more: &str| format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="0"/>{more}</w:num>"#);
    let restart = r#"<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>"#;
    let lists = [list(1, ""), list(2, ""), list(3, restart)].concat();
    format!(r#"<w:abstractNum w:abstractNumId="0">{}</w:abstractNum>{lists}"#, levels.concat())
}

fn items(items: &[(u8, u8)]) -> String {
    let item = |(list, depth): &(u8, u8)| {
        format!(r#"{{<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr></w:pPr>[x]}}"#)
    };
    items.iter().map(item).collect()
}

#[test]
fn an_inner_level_starts_again_under_each_outer_item() {
    let lists = numbering(&[
        level(0, "decimal", "%1.", ""),
        level(1, "lowerLetter", "%1(%2)", ""),
        level(2, "bullet", "o", ""),
    ]);
    let body = items(&[(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1)]);
    assert_eq!(text(&body, &[("numbering", &lists)]), "1. x\n  1(a) x\n  1(b) x\n    - x\n2. x\n  2(a) x");
}

#[test]
fn lists_of_one_definition_count_on_unless_one_restarts() {
    let lists = numbering(&[level(0, "decimal", "%1.", "")]);
    let body = items(&[(1, 0), (0, 0), (2, 0), (3, 0), (3, 0)]);
    assert_eq!(text(&body, &[("numbering", &lists)]), "1. x\n\nx\n\n2. x\n7. x\n8. x");
}

#[test]
fn a_legal_level_shows_digits_and_a_level_can_refuse_to_restart() {
    let inner = level(1, "decimalZero", "%1.%2", r#"<w:isLgl/><w:lvlRestart w:val="0"/>"#);
    let lists = numbering(&[level(0, "upperRoman", "Article %1", ""), inner]);
    let body = items(&[(1, 0), (1, 1), (1, 0), (1, 1)]);
    assert_eq!(text(&body, &[("numbering", &lists)]), "Article I x\n  1.01 x\nArticle II x\n  2.02 x");
}

#[test]
fn a_heading_takes_its_number_through_its_style() {
    let lists = numbering(&[level(0, "decimal", "%1", ""), level(1, "decimal", "%1.%2", r#"<w:pStyle w:val="B"/>"#)]);
    let styles = r#"<w:style w:styleId="A"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
        <w:style w:styleId="B"><w:name w:val="heading 2"/><w:basedOn w:val="A"/></w:style>"#;
    let body = [styled("A", "Scope"), styled("B", "Terms")].concat();
    assert_eq!(text(&body, &[("numbering", &lists), ("styles", styles)]), "# 1 Scope\n\n## 1.1 Terms");
}

#[test]
fn a_deleted_item_takes_no_number() {
    let lists = numbering(&[level(0, "decimal", "%1.", "")]);
    let deleted = items(&[(1, 0)]).replace("</w:pPr>[x]", "<w:rPr><w:del/></w:rPr></w:pPr><w:del>[x]</w:del>");
    assert_eq!(text(&(deleted + &items(&[(1, 0)])), &[("numbering", &lists)]), "1. x");
}

#[test]
fn a_definition_that_points_to_a_list_style_uses_its_levels() {
    let lists = numbering(&[level(0, "upperLetter", "%1)", "")])
        + r#"<w:abstractNum w:abstractNumId="5"><w:numStyleLink w:val="Steps"/></w:abstractNum>
        <w:num w:numId="9"><w:abstractNumId w:val="5"/></w:num>"#;
    let styles = r#"<w:style w:styleId="Steps"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>"#;
    assert_eq!(text(&items(&[(9, 0)]), &[("numbering", &lists), ("styles", styles)]), "A) x");
}
