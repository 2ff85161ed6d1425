use super::*;

/// The text of a slide whose one graphic links to the part `data`.
fn graphic(graphic: &str, data: &str) -> String {
    let frame =
        format!("<p:graphicFrame><a:graphic><a:graphicData>{graphic}</a:graphicData></a:graphic></p:graphicFrame>");
    let parts = [("slide", page(&frame)), ("_rels/slide.rels", links(&[("any", "data")])), ("data", data.into())];
    let content = show(&["slide"], &parts);
    assert_eq!(content.diagnostics, []);
    content.text
}

fn points(values: &[(u8, &str)]) -> String {
    values.iter().map(|(index, value)| format!("<pt idx='{index}'><v>{value}</v></pt>")).collect()
}

#[test]
fn a_merged_cell_is_read_once() {
    let cell = |merge: &str, text: &str| format!("<a:tc {merge}><a:txBody>{{[{text}]}}</a:txBody></a:tc>");
    let rows = [cell("gridSpan='2'", "Wide") + &cell("hMerge='1'", "stale"), cell("", "1") + &cell("", "2")];
    let table = format!("<a:tbl><a:tr>{}</a:tr></a:tbl>", rows.join("</a:tr><a:tr>"));
    assert_eq!(graphic(&table, ""), "| Wide |  |\n| --- | --- |\n| 1 | 2 |");
}

#[test]
fn a_chart_is_its_title_and_a_table_of_its_values() {
    let numbers = |format: &str, values: &[(u8, &str)]| {
        format!("<numRef><numCache><formatCode>{format}</formatCode>{}</numCache></numRef>", points(values))
    };
    let days = numbers("m/d/yyyy", &[(0, "45292"), (1, "45293")]);
    let series =
        |name: &str, values: String| format!("<ser><tx><v>{name}</v></tx><cat>{days}</cat><val>{values}</val></ser>");
    let chart = format!(
        "<chartSpace><chart><title><tx><rich>{{[Rain]}}</rich></tx></title><plotArea><barChart>{}{}</barChart></plotArea></chart></chartSpace>",
        series("mm", numbers("General", &[(0, "4.4000000000000004"), (1, "2")])),
        series("Chance", numbers("0%", &[(1, "0.07")])),
    );
    assert_eq!(
        graphic("<c:chart r:id='data'/>", &chart),
        "Rain\n\n| Category | mm | Chance |\n| --- | --- | --- |\n| 2024-01-01 | 4.4 |  |\n| 2024-01-02 | 2 | 7% |"
    );
}

#[test]
fn a_chart_of_the_newer_kind_is_a_table_too() {
    let chart = "<chartSpace><chartData><data id='0'><strDim><lvl><pt idx='0'>Rent</pt></lvl></strDim>\
        <numDim><lvl><pt idx='0'>-30</pt></lvl></numDim></data></chartData>\
        <chart><series><tx><txData><v>Change</v></txData></tx><dataId val='0'/></series></chart></chartSpace>";
    assert_eq!(graphic("<cx:chart r:id='data'/>", chart), "| Category | Change |\n| --- | --- |\n| Rent | -30 |");
}

#[test]
fn smartart_is_its_outline_even_when_its_links_loop() {
    let point = |name: &str| format!("<pt modelId='{name}'><t>{{[{name}]}}</t></pt>");
    let link = |(from, to, order): (&str, &str, u8)| format!("<cxn srcId='{from}' destId='{to}' srcOrd='{order}'/>");
    let model = format!(
        "<dataModel><ptLst>{}<pt modelId='root' type='doc'/></ptLst><cxnLst>{}</cxnLst></dataModel>",
        ["Ship", "Sketch", "Plan"].map(point).concat(),
        [("root", "Ship", 1), ("root", "Plan", 0), ("Plan", "Sketch", 0), ("Sketch", "Plan", 0)].map(link).concat(),
    );
    assert_eq!(graphic("<dgm:relIds r:dm='data'/>", &model), "- Plan\n  - Sketch\n- Ship");
}
