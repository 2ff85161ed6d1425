use headwater_document::Content;

use crate::pdf::sketch::{Sketch, document};

const XS: [f32; 3] = [50.0, 200.0, 300.0];
const HEADER: &str = "| Part | Count | Price |\n| --- | --- | --- |\n";
const MORE: [[&str; 3]; 3] = [["Pin", "7", "0.20"], ["Cog", "31", "9.00"], ["Rope", "5", "4.10"]];

fn table(page: Sketch, top: f32, rows: &[[&str; 3]]) -> Sketch {
    rows.iter().zip(0u8..).fold(page, |page, (row, at)| page.row(&XS, top + 14.0 * f32::from(at), row))
}

fn after_a_table(top: f32, next: Sketch) -> Content {
    let rows = [["Part", "Count", "Price"], ["Paddle", "24", "18.50"], ["Hoop", "2", "140.00"]];
    document([table(Sketch::new(), top, &rows), next], &[])
}

#[test]
fn a_table_that_runs_over_a_page_end_has_its_header_on_both_pages() {
    let Content { text, layout, .. } = after_a_table(700.0, table(Sketch::new(), 90.0, &MORE));
    assert_eq!(layout.row_boxes.iter().map(|table| table.rects.len()).collect::<Vec<_>>(), [3, 4]);
    assert!(text.contains(&format!("140.00 |\n\n{HEADER}| Pin | 7 | 0.20 |")), "{text}");
}

#[test]
fn a_table_with_heads_of_its_own_keeps_them() {
    for heads in [["Tool", "Age", "Worth"], ["Tool", "2022", "2023"]] {
        let text = after_a_table(700.0, table(Sketch::new(), 90.0, &[heads, MORE[0], MORE[1]])).text;
        assert_eq!(text.matches(HEADER).count(), 1, "{text}");
    }
}

#[test]
fn a_title_or_room_left_on_the_page_before_starts_a_new_table() {
    let titled = after_a_table(700.0, table(Sketch::new().text(50.0, 70.0, "Tools."), 100.0, &MORE));
    let early = after_a_table(300.0, table(Sketch::new(), 90.0, &MORE));
    assert_eq!([titled, early].map(|content| content.text.matches(HEADER).count()), [1, 1]);
}

#[test]
fn a_table_of_other_words_or_under_bold_figures_is_a_new_one() {
    let staff = [["Ann", "Sales", "Leeds"], ["Bo", "Stores", "Hull"]];
    for (head, is_bold) in [(["Maker", "Ware", "Land"], false), (["Size", "38", "39"], true)] {
        let first = Sketch::new().bold(true).row(&XS, 686.0, &["Name", "Team", "Town"]).bold(false);
        let next = Sketch::new().bold(is_bold).row(&XS, 76.0, &head).bold(false);
        let text = document([table(first, 700.0, &staff), table(next, 90.0, &MORE)], &[]).text;
        assert_eq!(text.matches("| Name |").count(), 1, "{text}");
    }
}

#[test]
fn a_triangle_of_figures_under_years_is_no_bar_chart() {
    let page = Sketch::new().row(&XS[1..], 100.0, &["2021", "2022"]).row(&XS[..2], 114.0, &["2021", "100"]);
    let text = page.row(&XS, 128.0, &["2022", "110", "200"]).read();
    assert!(text.contains("| 2022 | 110 | 200 |"), "{text}");
}
